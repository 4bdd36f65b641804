#include "render/inspect/blank.h"

#include "render/material/material.h"
#include "scene/cameras/world.h"

/* A driver may round the colour that it clears to either way. */
static const float LEVELS_OF_ROUNDING = 1.5F;

/* `top_level` is that of the precision to which they must agree. */
static bool has_colour(const struct image *image, const float colour[4], float top_level)
{
    float first[4];
    image_get(image, 0, 0, first);
    bool same = fabsf(first[3] - colour[3]) * top_level <= LEVELS_OF_ROUNDING;
    for (int c = 0; c < 3; c++)
        same &= fabsf(first[c] - colour[c]) * colour[3] * top_level <= LEVELS_OF_ROUNDING;
    return same && image_is_blank(image);
}

static bool is_background(const struct image *image, const struct view *view)
{
    vec4s linear = view_linear_background(view);
    for (int c = 0; c < 3 && linear.raw[3] > 0; c++)
        linear.raw[c] /= linear.raw[3];
    return has_colour(image, image->format == IMAGE_FLOAT ? linear.raw : view->background.colour, UINT8_MAX);
}

/* As a share of the picture. Zero unless all of it is in view. It is negative from behind. */
static double area_in_view(mat4s to_clip, const float *points, const uint32_t *corners)
{
    double x[3], y[3];
    for (int i = 0; i < 3; i++) {
        vec4s clip = glms_mat4_mulv(to_clip, glms_vec4(vec3_at(points, corners[i]), 1));
        if (!(fabsf(clip.x) < clip.w && fabsf(clip.y) < clip.w && fabsf(clip.z) < clip.w))
            return 0;
        x[i] = clip.x / clip.w;
        y[i] = clip.y / clip.w;
    }
    return ((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 8;
}

/* Takes the area of the part's triangles off `wanted`, and stops when none is left. */
static void cover(const struct graph *graph, const struct posed_part *part, bool double_sided, double *wanted)
{
    const struct framing *framing = &graph->posing.framing;
    mat4s model = glms_mat4_mul(camera_turn(&framing->extent, world_angle(&graph->posing.view)), part->transform);
    mat4s to_clip = glms_mat4_mul(glms_mat4_mul(framing->viewpoint.projection, framing->viewpoint.view), model);
    double front = matrix_determinant(model) < 0 ? -1 : 1;
    struct arena arena = {0};
    const uint32_t *corners;
    size_t count = part->mesh->points ? mesh_triangles(part->mesh, &arena, &corners) : 0;
    for (size_t i = 0; *wanted > 0 && i < count; i++) {
        double area = area_in_view(to_clip, part->mesh->points, corners + 3 * i) * front;
        *wanted -= double_sided ? fabs(area) : fmax(area, 0);
    }
    arena_finish(&arena);
}

/* Only then do the mesh and the camera say where it shows. */
static bool is_drawn_plainly(const struct material_use *use)
{
    return object_is_plain(use->object) && !object_is_fullscreen(use->object) &&
           !object_gives(use->object, OBJECT_CULL) &&
           (!material_has_holes(use) || use->material.color[3] > fmax(use->material.alpha_cutoff, 0.5));
}

/* Whether triangles that face the camera cover a few pixels. The first that are tried mostly do. */
static bool has_surface_in_view(const struct graph *graph)
{
    enum { PIXELS = 4 };
    double wanted = PIXELS / ((double)graph->posing.view.resolution.width * graph->posing.view.resolution.height);
    const struct instances *instances = graph->plan->instances;
    struct posing posing = {.view = graph->posing.view};
    for (const struct instance *each = instances->items; wanted > 0 && each < instances->items + instances->count;
         each++) {
        const struct material_use *use = &instances->groups[each->group].use;
        if (is_drawn_plainly(use))
            cover(graph, &posing_objects(&posing, instances)[each->object].parts[each->part],
                  use->material.double_sided, &wanted);
    }
    posing_finish(&posing);
    return wanted <= 0;
}

static bool has_backdrop(const struct view *view)
{
    return view->background.environment || view->shadow;
}

static bool has_other_channel(const struct frame_desc *desc, const struct frame *strip)
{
    for (enum channel channel = CHANNEL_COLOR + 1; channel < CHANNEL_COUNT; channel++)
        if (desc->outputs.channels & CHANNEL_BIT(channel) && !image_is_blank(&strip->images[channel]))
            return true;
    return false;
}

enum strip_content blank_classify(const struct frame_desc *desc, const struct frame *strip)
{
    const struct image *colour = &strip->images[CHANNEL_COLOR];
    if (desc->view.pass || has_other_channel(desc, strip)) /* a pass holds numbers, any of which may be right */
        return STRIP_SHOWS;
    if (!(desc->outputs.channels & CHANNEL_BIT(CHANNEL_COLOR)))
        return STRIP_BARE;
    if (has_backdrop(&desc->view))
        return image_is_blank(colour) ? STRIP_BARE : STRIP_VARIES;
    return is_background(colour, &desc->view) ? STRIP_BARE : STRIP_SHOWS;
}

bool blank_ruled_out(const struct frame_desc *desc, const struct frame *frame, const struct graph *graph)
{
    enum strip_content content = blank_classify(desc, frame);
    content = content > frame->above ? content : frame->above;
    return content == STRIP_SHOWS || (content == STRIP_VARIES && graph && has_surface_in_view(graph));
}

/* It ends the drawing at the first strip that shows anything. */
static bool is_bare(void *user, const struct frame *strip, struct error *err)
{
    (void)err;
    const struct image *image = &strip->images[CHANNEL_COLOR];
    return has_colour(image, user, image->format == IMAGE_8_BIT ? UINT8_MAX : UINT16_MAX);
}

void blank_make_test(const struct request *request, const struct view *view, struct request *test)
{
    /* A bare shader has drawn something however faint that is. */
    *test = (struct request){request->scene,
                             request->settings,
                             .outputs.colour_format = request->scene->is_shader ? IMAGE_16_BIT : IMAGE_8_BIT,
                             .window = request->window,
                             .on_strip = is_bare,
                             .user = test->settings.background.colour,
                             .on_slow_work = request->on_slow_work,
                             .on_progress = request->on_progress,
                             .more_frames = request->more_frames};
    /* What covers any sample, and is not wholly clear, differs from this background or else from the view's own. */
    const float green = view->background.colour[1] > 0.5F ? 0.25F : 0.75F;
    test->settings.background = (struct background){{0.375F, green, 0.625F, 1}};
    test->settings.shadow_strength = 0; /* the shadow stays on, since a fitted camera may leave room for it */
    test->settings.given |= VIEW_BIT(background) | VIEW_BIT(shadow_strength);
}

bool blank_may_be_dark(const struct frame_desc *desc, const struct frame *frame)
{
    return desc->view.trace && desc->outputs.channels & CHANNEL_BIT(CHANNEL_COLOR) &&
           (!frame || has_colour(&frame->images[CHANNEL_COLOR], (float[]){0, 0, 0, 1}, UINT8_MAX));
}

static bool has_own_shader(const struct scene *scene)
{
    bool any = false;
    for (size_t i = 0; i < scene->objects.count; i++)
        any |= object_has_own_shader(&scene->objects.items[i]);
    return any;
}

bool blank_may_be_nan(const struct frame_desc *desc, const struct frame *frame)
{
    const struct image *image = frame ? &frame->images[CHANNEL_COLOR] : NULL;
    if (desc->view.pass || !(desc->outputs.channels & CHANNEL_BIT(CHANNEL_COLOR)) ||
        desc->outputs.colour_format == IMAGE_FLOAT || !has_own_shader(desc->setup->scene))
        return false;
    const float *background = desc->view.background.colour, rounding = LEVELS_OF_ROUNDING / UINT8_MAX;
    size_t black = 0, bare = 0, edges = 0;
    for (int y = 0; image && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            vec4s pixel;
            image_get(image, x, y, pixel.raw);
            vec3s over = glms_vec3_sub(glms_vec3(pixel), vec3_at(background, 0));
            if (glms_vec3_max(over) > rounding)
                return false;
            ++*(glms_vec3_eq(glms_vec3(pixel), 0) ? &black : glms_vec3_min(over) >= -rounding ? &bare : &edges);
        }
        if (edges > bare) /* an outline is thinner than what lies round it */
            return false;
    }
    return !image || black > edges;
}

static bool is_bare_or_nan(void *user, const struct frame *strip, struct error *err)
{
    (void)err;
    struct nan_test *test = user;
    const struct image *image = &strip->images[CHANNEL_COLOR];
    vec4s background = view_linear_background(&test->request.settings);
    for (const float *pixel = image->floats; pixel < image->floats + 4 * image_area(image); pixel += 4) {
        bool nan = isnan(pixel[0]) || isnan(pixel[1]) || isnan(pixel[2]) || isnan(pixel[3]);
        test->found |= nan;
        for (int c = 0; c < 3; c++)
            if (nan ? pixel[c] > 0 : fabsf(pixel[c] - background.raw[c]) * UINT8_MAX > LEVELS_OF_ROUNDING)
                return false;
    }
    return true;
}

void blank_make_nan_test(const struct request *request, const struct view *view, struct nan_test *test)
{
    blank_make_test(request, view, &test->request);
    test->request.outputs.colour_format = IMAGE_FLOAT;
    test->request.on_strip = is_bare_or_nan;
    test->request.user = test;
    test->found = false;
}
