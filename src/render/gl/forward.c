#include "render/gl/forward.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/origin.h"
#include "render/gl/issue.h"
#include "render/gl/peeling.h"
#include "render/graph/storage.h"
#include "render/material/shading.h"

/* Below this, the ways of saving work on a picture cost more than they save. */
enum { FEWEST_PIXELS = 400000 };

/* With fewer instances, another shader would cost more than their draw calls. Their matrices take 11 of the 16
 * attributes that every driver has. */
static bool suits_instancing(const struct draw *draw, struct varyings varyings)
{
    enum { FEWEST_INSTANCES = 64, SPARE_ATTRIBUTES = 5 };
    int attributes = 1 + varyings.normals + varyings.tangents + varyings.colours + __builtin_popcount(varyings.uv_sets);
    return draw->group->count >= FEWEST_INSTANCES && attributes <= SPARE_ATTRIBUTES &&
           object_is_plain(draw->given->object) && draw->mesh->kind == MESH_ORDINARY && draw->mesh->range_count == 1;
}

static bool prepare_material(struct graph *graph, const struct graph_step *step, struct graph_draw *draw,
                             bool for_layers, struct error *err)
{
    static const char *const uv_macros[] = {"TEXCOORD", "TEXCOORD1", "TEXCOORD2", "TEXCOORD3"};
    const struct material *material = &draw->planned->group->use.material;
    enum material_output output = draw->planned->output;
    struct effect effect = {.shader.stages[STAGE_VERTEX] = EFFECT_SHADERS "material/surface.vert",
                            .arena = &graph->arena};
    effect_define_if(&effect, "LINEAR_COLORS", material->linear_vertex_colours);
    effect_define_if(&effect, "MASKED", material->alpha == ALPHA_MASK);
    if (output_is_behind_glass(output) || output == OUTPUT_NORMAL || output == OUTPUT_ALBEDO) {
        effect_define(&effect, "TESTS_NEAREST", "1");
        effect_set_texture(&effect, "u_nearest",
                           effect_step_texture(output_is_lit(output) ? STEP_GLASS_DEPTH : STEP_GEOMETRY, true));
    }
    if (draw->planned->layered && step->layer_samples)
        peeling_add(&effect, graph, step);

    struct varyings varyings;
    if (!shading_add(&effect, &(struct shading_request){step->planned, draw->planned, .for_layers = for_layers},
                     &varyings, err))
        return false;
    for (size_t set = 0; set < COUNT_OF(uv_macros); set++)
        effect_define_if(&effect, uv_macros[set], varyings.uv_sets >> set & 1);
    draw->instanced = for_layers ? draw->instanced : suits_instancing(draw->planned, varyings);
    effect_define_if(&effect, "INSTANCED", draw->instanced);
    return graph_set_effect(step, draw, &effect, true, err);
}

/* Each layered draw gets a second, which finds its layers. */
static void add_layer_searches(struct graph *graph, struct graph_step *step)
{
    size_t count = step->draw_count;
    struct graph_draw *draws = arena_zeroed(&graph->arena, 2 * count, sizeof *draws);
    step->draws = memcpy(draws, step->draws, count * sizeof *draws);
    for (size_t i = 0; i < count; i++)
        if (draws[i].planned->layered && !draws[i].issuer)
            draws[step->draw_count++] = draws[i];
    step->layer_samples = peeling_samples(graph, step);
}

bool forward_prepare(struct graph *graph, struct graph_step *step, struct error *err)
{
    bool layered = false;
    for (size_t i = 0; i < step->draw_count; i++)
        layered |= step->draws[i].planned->layered;
    graph->heeds_gpu |= layered;
    if (layered && graph->gpu)
        add_layer_searches(graph, step);
    for (size_t i = 0; i < step->draw_count; i++) {
        struct graph_draw *draw = &step->draws[i];
        /* The two must place their vertices by the same code. */
        draw->instanced = step->draws[draw->planned - step->planned->list.draws].instanced;
        if (!draw->shader && !prepare_material(graph, step, draw, i >= step->planned->list.count, err))
            return error_relocate(err, draw_object(draw)->place);
    }
    return true;
}

/* Running the vertex shaders twice has to cost less than resolving the background would. */
static bool is_worth_measuring(const struct graph_step *step, const struct posed_instance *instances, size_t count)
{
    enum { PIXELS_FOR_A_VERTEX = 50, PIXELS_FOR_A_DRAW = 10000 };
    double cost = FEWEST_PIXELS;
    for (size_t i = 0; i < count; i++) {
        const struct graph_draw *draw = graph_draw_of(step, &instances[i]);
        double vertices = (double)draw->mesh->vertices.rows * fmax((double)draw_object(draw)->instances.rows, 1);
        cost += draw->issuer || (draw->mesh->kind == MESH_FULLSCREEN && draw->planned->group)
                    ? INFINITY
                    : PIXELS_FOR_A_DRAW + vertices * PIXELS_FOR_A_VERTEX;
    }
    return cost < (double)step->fitted.width * step->fitted.height;
}

static void begin_face(const struct graph_step *step, struct gpu_target *target, int face)
{
    if (!graph_keeps_pixels(step))
        gpu_target_begin(target, face, step->desc.target.clear.raw);
    if (step->desc.target.clear_depth && !step->desc.dispatch.on)
        gpu_target_clear_depth(target, (float)*step->desc.target.clear_depth);
}

/* A face is one of a cube or of an atlas, or else the whole target. */
static void draw_face(struct graph *graph, const struct graph_step *step, struct gpu_target *target, int face)
{
    const struct step_target *shape = &step->desc.target;
    struct size size = {step->fitted.width, step->fitted.height};
    struct builtin_state state = graph_step_state(graph, step);
    if (face)
        state.viewpoint = framing_viewpoint(&graph->posing.framing, step->planned, size, &state, face);
    size_t count;
    struct posed_instance *instances = posing_list(&graph->posing, step->planned, &state, &count);

    if (!shape->atlas_tiles && is_worth_measuring(step, instances, count) && gpu_target_measure(target))
        issue_instances(graph, step, state, instances, count);
    if (!shape->atlas_tiles || !face)
        begin_face(step, target, face);
    if (shape->atlas_tiles) {
        int columns = shape->atlas_columns, side = size.width / columns;
        gpu_target_viewport(target, (struct rect){face % columns * side, face / columns * side, side, side});
    }
    if (step->desc.dispatch.on)
        issue_dispatch(graph, step, state);
    else
        peeling_issue(graph, step, target, state, instances, count);
    if (!step->desc.output && face + 1 >= shape->atlas_tiles)
        gpu_target_end(target);
    free(instances);
}

/* A replayed step's earlier frames live on in it. */
static void note_cut_loops(struct graph_step *step)
{
    step->cut = step->replayed ? step->cut : NULL;
    for (size_t i = 0; i < step->draw_count; i++)
        if (gpu_program_take_cut(step->draws[i].program))
            step->cut = &step->draws[i];
}

static void draw_step(struct graph *graph, struct graph_step *step)
{
    const struct step_target *shape = &step->desc.target;
    struct gpu_target *target = step->spare ? step->spare : step->target;
    storage_prepare(graph, step);
    for (int face = 0; face < (shape->atlas_tiles ? shape->atlas_tiles : step_faces(shape)); face++)
        draw_face(graph, step, target, face);
    if (step->spare) {
        step->spare = step->target;
        step->target = target;
    }
    note_cut_loops(step);
}

static bool read_output(const struct graph_step *step, struct image *out, struct error *err)
{
    /* Only colour has an alpha between 0 and 1. */
    bool (*read)(struct gpu_target *, struct image *, struct error *) =
        step->desc.channel == CHANNEL_COLOR && step->planned->plan->instrumentation.values != VALUES_WRITTEN
            ? gpu_target_read
            : gpu_target_read_premultiplied;
    if (step->desc.image_format != IMAGE_16_BIT)
        return read(step->target, out, err);
    struct image floats = {0};
    bool ok = read(step->target, &floats, err) && image_convert(&floats, IMAGE_16_BIT, out, err);
    image_finish(&floats);
    return ok;
}

/* Leaving blending out takes a shader variant of its own, so it pays only over several large pictures. */
static bool draw_colour(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err)
{
    struct image *image = &frame->images[CHANNEL_COLOR];
    bool pays = step->ran_at && step->fitted.width * step->fitted.height >= FEWEST_PIXELS &&
                step->fitted.format == FORMAT_RGBA8 && !graph->needs_blending;
    frame->stats.assumed_opaque = gpu_target_assume_opaque(step->target, pays || step->cannot_blend);
    draw_step(graph, step);
    frame->stats.resolved = gpu_target_area(step->target);
    if (!read_output(step, image, err))
        return false;
    if (!frame->stats.assumed_opaque || image->opaque || graph_find_cut(graph))
        return true;
    if (step->cannot_blend)
        return gpu_require(graph_device(graph)->gpu, GPU_FLOAT_BLEND, IN_FILE(graph->plan->setup->scene->path), err);
    graph->needs_blending = true;
    return draw_colour(graph, step, frame, err);
}

bool forward_run(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err)
{
    if (step->desc.output && step->desc.channel == CHANNEL_COLOR)
        return draw_colour(graph, step, frame, err);
    draw_step(graph, step);
    return !step->desc.output || read_output(step, &frame->images[step->desc.channel], err);
}

const struct back_end forward_back_end = {ORIGIN_FORWARD, .prepare = forward_prepare, .run = forward_run};
