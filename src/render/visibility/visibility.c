#include "render/visibility/visibility.h"

#include <math.h>
#include <stdlib.h>

#include "image/origin.h"
#include "render/gl/forward.h"
#include "render/gl/issue.h"
#include "render/visibility/channels.h"
#include "render/visibility/prepare.h"
#include "render/visibility/raster/raster.h"
#include "render/visibility/shade.h"
#include "render/visibility/workspace.h"

static bool suits(const struct plan *plan, const struct gpu_info *gpu)
{
    const struct instances *instances = plan->instances;
    for (size_t i = 0; i < instances->group_count; i++)
        if (!gpu->llvmpipe || !prepare_can_rasterise(&instances->groups[i]))
            return false;
    double triangles = 0;
    for (size_t i = 0; i < instances->count; i++)
        triangles += (double)mesh_triangle_count(&instances->groups[instances->items[i].group].use.surface->mesh);
    return triangles > 0 && triangles < RASTER_MAX_TRIANGLES;
}

static bool copies_channel(const struct step_desc *desc)
{
    return desc->output && desc->use == USE_OTHER;
}

static bool takes(const struct step *step)
{
    return step->desc.use != USE_OTHER || copies_channel(&step->desc);
}

/* The geometry step writes its channels straight to the frame, which leaves nothing to those that would copy them. */
static bool prepare_channels(struct graph *graph, struct graph_step *step, struct error *err)
{
    bool needs_driver = graph_find_step(graph, STEP_GEOMETRY, true)->back_end != graph->back_end;
    if (step->desc.use == USE_CHANNELS && !prepare_geometry(graph, step, &needs_driver, err))
        return false;
    if (needs_driver) {
        step->back_end = &forward_back_end;
        return forward_prepare(graph, step, err);
    }
    step->draw_count = 0;
    step->target_need = TARGET_NONE;
    step->desc.output = true; /* so it runs for every frame */
    return true;
}

static bool prepare(struct graph *graph, struct graph_step *step, struct error *err)
{
    prepare_step(graph, step);
    if (step->desc.use == USE_CHANNELS || copies_channel(&step->desc))
        return prepare_channels(graph, step, err);

    /* The driver draws the background, and takes the result where other steps read it. */
    bool background = step->draw_count && step->draws->shader;
    bool sampled = !step->desc.output && step->desc.use != USE_DEPTH;
    step->target_need = background || sampled ? TARGET_OF_ONE_SAMPLE : TARGET_NONE;
    if (step->desc.target.format == FORMAT_RGBA16F) /* the rasteriser has no halves */
        step->desc.target.format = FORMAT_RGBA32F;

    for (size_t i = 0; i < step->draw_count; i++)
        if (!step->draws[i].shader && !prepare_draw(graph, step, &step->draws[i], err))
            return false;
    return true;
}

/* One step in one frame. */
struct step_run {
    struct graph *graph;
    const struct graph_step *step;
    struct workspace *workspace;
    struct builtin_state state;
    struct posed_instance *instances;
    size_t background_count, count; /* the background's instances come first */
};

static struct step_run step_run_begin(struct graph *graph, const struct graph_step *step)
{
    struct step_run run = {graph, step, graph_device(graph)->workspace, graph_step_state(graph, step)};
    run.instances = posing_list(&graph->posing, step->planned, &run.state, &run.count);
    while (run.background_count < run.count && run.instances[run.background_count].draw->shader)
        run.background_count++;
    return run;
}

static void rasterise(const struct step_run *run, struct framebuffer *framebuffer, struct rect area, bool marking)
{
    shade_instances(&(struct shade_request){run->graph, run->step, run->state, run->instances + run->background_count,
                                            run->count - run->background_count, framebuffer, area, marking});
}

static bool draw_background(const struct step_run *run, struct image *image, struct error *err)
{
    const struct graph_step *step = run->step;
    const float *clear = step->desc.target.clear.raw;
    if (step->cannot_blend)
        return gpu_require(graph_device(run->graph)->gpu, GPU_FLOAT_BLEND, NOWHERE, err);
    if (run->background_count) {
        gpu_target_begin(step->target, 0, clear);
        issue_instances(run->graph, step, run->state, run->instances, run->background_count);
        return gpu_target_read_premultiplied(step->target, image, err);
    }
    if (!image_allocate(image, step->fitted.width, step->fitted.height,
                        step->fitted.format == FORMAT_RGBA8 ? IMAGE_8_BIT : IMAGE_FLOAT, err))
        return false;
    uint8_t levels[4];
    for (int c = 0; c < 4; c++)
        levels[c] = (uint8_t)lroundf(clear[c] * 255);
    image_fill(image, (struct rect){0, 0, image->width, image->height},
               image->format == IMAGE_FLOAT ? (const void *)clear : levels);
    return true;
}

/* `area` counts from the bottom left, as the texture does. */
static void upload(const struct graph_step *step, const struct image *image, struct rect area)
{
    for (int y = area.y; area.width && y < area.y + area.height; y++)
        gpu_texture_write(gpu_target_texture(step->target, 0), (struct rect){area.x, y, area.width, 1},
                          (const float *)image_at(image, area.x, image->height - 1 - y));
    gpu_target_end(step->target);
}

static void draw_objects(struct step_run *run, struct image *image)
{
    enum { FILTER_REACH = 2 };
    const struct graph_step *step = run->step;
    struct workspace *workspace = run->workspace;
    struct framebuffer *framebuffer = step->desc.use == USE_DEPTH ? &workspace->front : &workspace->framebuffer;
    framebuffer_begin(framebuffer, image, step->fitted.samples > 1 ? MOST_SAMPLES : 1);
    struct rect whole = {0, 0, image->width, image->height}, area = whole;
    const int *x = workspace->front.reach[0], *y = workspace->front.reach[1];
    if (step->desc.use == USE_UNDER_DEPTH)
        area =
            rect_intersect(area, (struct rect){x[0] - FILTER_REACH, y[0] - FILTER_REACH,
                                               x[1] - x[0] + 2 * FILTER_REACH + 1, y[1] - y[0] + 2 * FILTER_REACH + 1});
    rasterise(run, framebuffer, area, false);
    if (step->desc.use == USE_DEPTH)
        return;
    framebuffer_resolve(framebuffer, step->fitted.opaque);
    image->opaque = step->fitted.opaque;
    if (!step->desc.output)
        upload(step, image, area);
    else if (!image->opaque)
        image_unpremultiply(image, whole);
}

static bool run_image(struct graph *graph, const struct graph_step *step, struct frame *frame, struct error *err)
{
    struct step_run run = step_run_begin(graph, step);
    struct image *out = step->desc.output ? &frame->images[step->desc.channel] : NULL;
    struct image *image = out && step->desc.image_format != IMAGE_16_BIT ? out : &run.workspace->scratch;
    bool ok = draw_background(&run, image, err);
    if (ok)
        draw_objects(&run, image);
    free(run.instances);
    return ok && gpu_check(graph_device(graph)->gpu, err) &&
           (!out || image == out || image_convert(image, IMAGE_16_BIT, out, err));
}

/* NULL if this back end draws no such output. */
static const struct graph_step *find_output(const struct graph *graph, bool of_channels)
{
    for (const struct graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++)
        if (step->back_end == graph->back_end && step->desc.output &&
            (of_channels ? step->desc.use == USE_CHANNELS
                         : step->desc.channel == CHANNEL_COLOR && step->desc.use == USE_WHOLE))
            return step;
    return NULL;
}

/* The geometry step needs no driver, so it runs beside the colour's where there is one. */
static bool run_step(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err)
{
    const struct graph_step *colour = find_output(graph, false), *geometry = find_output(graph, true);
    if (copies_channel(&step->desc) || (step == geometry && colour))
        return true;
    if (!geometry || (step != colour && step != geometry))
        return run_image(graph, step, frame, err);
    struct channels_run channels;
    if (!channels_start(&channels, graph, geometry, frame, colour && graph->threads > 1, err))
        return false;
    bool ok = !colour || run_image(graph, colour, frame, err);
    channels_finish(&channels);
    return ok;
}

/* Others peel by its depths, so where its maps can cut it, it is really drawn. */
static bool run_front_early(struct graph *graph, struct graph_step *step, struct error *err)
{
    struct mapped_images needed = {0};
    const struct visibility_draw *draws = step->prepared;
    for (const struct visibility_draw *draw = draws; draw < draws + step->draw_count; draw++)
        for (size_t i = 0; draw->raster.discards && i < draw->maps.count; i++)
            mapped_images_add(&needed, draw->maps.items[i].image);
    bool ok = mapped_images_build(&needed, false, graph->plan->cache->assets, graph->threads, err);
    mapped_images_finish(&needed);
    return ok && run_step(graph, step, NULL, err);
}

/* Goes through the step without shading, and flags the blocks of its maps that it will read. */
static bool mark_step(struct graph *graph, struct graph_step *step, struct error *err)
{
    if (step->desc.use == USE_DEPTH)
        return run_front_early(graph, step, err);
    struct workspace *workspace = graph_device(graph)->workspace;
    struct image *image = &workspace->scratch;
    if (!image_resize(image, step->fitted.width, step->fitted.height, err))
        return false;
    struct rect whole = {0, 0, image->width, image->height};
    image_fill(image, whole, (uint8_t[4]){0});
    framebuffer_begin(&workspace->framebuffer, image, step->fitted.samples > 1 ? MOST_SAMPLES : 1);
    struct step_run run = step_run_begin(graph, step);
    rasterise(&run, &workspace->framebuffer, whole, true);
    free(run.instances);
    return true;
}

/* For one small picture, most of a large map is out of reach. It costs little to find out which parts are not. */
static bool begin_frame(struct graph *graph, struct error *err)
{
    enum { TEXELS_FOR_A_PIXEL = 8 };
    struct visibility_graph *prepared = graph->prepared;
    if (!workspace_fit(graph, err))
        return false;
    struct size size = graph->posing.view.resolution;
    bool in_part =
        graph->one_frame && !graph->plan->windowed &&
        mapped_images_new_texels(&prepared->mipmaps) / TEXELS_FOR_A_PIXEL > (size_t)size.width * (size_t)size.height;
    for (struct graph_step *step = graph->steps; in_part && step < graph->steps + graph->step_count; step++)
        if (step->back_end == graph->back_end && !copies_channel(&step->desc) && !mark_step(graph, step, err))
            return false;
    return mapped_images_build(&prepared->mipmaps, in_part, graph->plan->cache->assets, graph->threads, err);
}

const struct back_end visibility_back_end = {ORIGIN_VISIBILITY, suits,          takes,
                                             prepare,           run_step,       .prepared = prepare_start_decoding,
                                             begin_frame,       prepare_finish, .heeds_small = true};
