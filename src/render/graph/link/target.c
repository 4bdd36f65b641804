/* A step's programs against its target, and both against the driver. */
#include "glsl/analyse/qualifiers.h"
#include "render/graph/link/sources.h"

/* In one dispatch. Software takes minutes over so many. */
#define MOST_INVOCATIONS 1073741824.0

static bool compile(struct graph *graph, struct graph_draw *draw, struct error *err)
{
    static const struct {
        enum shader_stage stage;
        enum gpu_feature feature;
    } needs[] = {
        {STAGE_TESS_EVALUATION, GPU_TESSELLATION}, {STAGE_GEOMETRY, GPU_GEOMETRY}, {STAGE_COMPUTE, GPU_COMPUTE}};
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (draw->shader->glsl.texts[needs[i].stage] &&
            !gpu_require(graph_device(graph)->gpu, needs[i].feature, draw_object(draw)->shader.place, err))
            return false;
    draw->program = scene_cache_program(graph->plan->cache, draw->shader, err);
    struct device *device = graph_device(graph);
    if (!draw->program || !draw->shader->glsl.long_stages || !gpu_info(device->gpu)->llvmpipe)
        return draw->program != NULL;
    struct gpu_program *watched =
        device_watched_program(device, draw->shader->digest, &draw->shader->glsl, draw->program);
    graph->watches_loops = true;
    graph->unwatched = watched ? graph->unwatched : draw;
    draw->program = watched ? watched : draw->program;
    return true;
}

static void choose_format(struct step_target *target, int output, enum gpu_texel texel, enum pixel_format declared)
{
    enum pixel_format *format = output ? &target->more.formats[output - 1] : &target->format;
    if (!(target->open_formats >> output & 1))
        return;
    target->open_formats &= ~(1U << output);
    *format = declared != FORMAT_COUNT  ? declared
              : texel == GPU_TEXEL_INT  ? FORMAT_RGBA32I
              : texel == GPU_TEXEL_UINT ? FORMAT_RGBA32UI
                                        : *format;
}

static bool link_output(struct graph *graph, struct graph_step *step, const struct graph_draw *draw,
                        const struct gpu_output *output, struct error *err)
{
    struct step_target *target = &step->desc.target;
    enum gpu_texel texel = output->scalar == GPU_INT    ? GPU_TEXEL_INT
                           : output->scalar == GPU_UINT ? GPU_TEXEL_UINT
                                                        : GPU_TEXEL_FLOAT;
    if (output->location <= target->more.count && texel == GPU_TEXEL_FLOAT && step->desc.built_in)
        return true;
    struct place place = link_place(draw, output->name, &graph->arena);
    for (int i = 0; target->names && !step->desc.built_in && i <= target->more.count; i++) {
        if (i == output->location || !text_equal(target->names[i], output->name))
            continue;
        error_at(err, place, "output `%s` has location %d, but is number %d of the pass's `outputs`", output->name,
                 output->location, i);
        return error_hint(err, "list them in the order of their locations, from 0");
    }
    if (output->location > target->more.count || step->desc.built_in) {
        warnings_note(&graph->warnings, WARNING_OUTPUT_UNUSED, place,
                      "the picture takes a float output at location 0; a pass takes those that its `outputs` lists",
                      "nothing takes output `%s`", output->name);
        return true;
    }
    choose_format(target, output->location, texel, FORMAT_COUNT);
    enum pixel_format format = step_format(target, output->location);
    if (texel == link_texel(format))
        return true;
    error_at(err, place, "output `%s` is of type %s, but pass `%s` holds it as %s", output->name,
             texel == GPU_TEXEL_INT    ? "int"
             : texel == GPU_TEXEL_UINT ? "uint"
                                       : "float",
             step->desc.name, format_facts[format].name);
    return error_hint(err, "declare it as %svec4, or change the format", link_texel_prefix(link_texel(format)));
}

static bool link_dispatch(struct graph *graph, struct graph_step *step, struct error *err)
{
    const struct graph_draw *draw = step->draws;
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    for (size_t i = 0; i < interface->uniform_count; i++) {
        const struct gpu_variable *image = &interface->uniforms[i];
        struct texture_use use = {0};
        if (image->scalar == GPU_IMAGE && !link_find_image(graph, step, draw, image, &use, err))
            return false;
        if (use.step == step)
            choose_format(&step->desc.target, use.output, image->texel,
                          qualifiers_find(&draw->shader->glsl, "uniform", image->name).format);
    }
    choose_format(&step->desc.target, 0, GPU_TEXEL_FLOAT, FORMAT_R8); /* nothing writes it, so the smallest will do */
    const int *groups = step->desc.dispatch.groups, *most = gpu_info(graph_device(graph)->gpu)->max_groups;
    double invocations = 1;
    for (int axis = 0; groups && axis < 3; axis++) {
        invocations *= (double)groups[axis] * interface->group_size[axis];
        if (groups[axis] <= most[axis])
            continue;
        error_at(err, step->desc.place, "%d groups along %c are past the driver's limit of %d", groups[axis],
                 "xyz"[axis], most[axis]);
        return error_hint(err, "`dispatch` counts work groups, not invocations; raise the shader's local size");
    }
    if (invocations <= MOST_INVOCATIONS)
        return true;
    error_at(err, step->desc.place, "a dispatch of %.0f invocations is past the limit of %.0f", invocations,
             MOST_INVOCATIONS);
    return error_hint(err, "`dispatch` counts work groups, each of %dx%dx%d invocations", interface->group_size[0],
                      interface->group_size[1], interface->group_size[2]);
}

static bool link_patches(struct graph *graph, struct graph_draw *draw, struct error *err)
{
    const struct object *object = draw_object(draw);
    if (!draw->shader->glsl.texts[STAGE_TESS_EVALUATION])
        return true;
    draw->patch = object->patch ? object->patch : 3;
    int most = gpu_info(graph_device(graph)->gpu)->max_patch;
    if (draw->patch > most)
        return error_at(err, object->place, "a patch of %d vertices is past the driver's limit of %d", draw->patch,
                        most);
    if (draw->patch == 3 && mesh_has_surface(draw->mesh))
        draw->mesh = scene_cache_mesh(graph->plan->cache, draw->mesh, MESH_AS_TRIANGLES);
    for (size_t i = 0; i < draw->mesh->range_count; i++) {
        if (draw->mesh->ranges[i].count % (size_t)draw->patch == 0)
            continue;
        error_at(err, object->place, "%zu vertices cannot make whole patches of %d", draw->mesh->ranges[i].count,
                 draw->patch);
        return error_hint(err, "a primitive or a model file takes `patch: 3`");
    }
    return true;
}

/* What a pass imposes is known only here. */
static bool check_object(const struct object *object, struct error *err)
{
    if (object->patch && !object->shader.stages[STAGE_TESS_EVALUATION])
        return error_at(err, object->place, "`patch` needs a shader with `tess_evaluation`");
    if ((object->vertex_buffers.count || object->instance_buffers.count) && !object->shader.stages[STAGE_VERTEX])
        return error_at(err, object->place, "attributes from buffers need a shader with `vertex`");
    return true;
}

static bool check_formats(struct graph *graph, const struct graph_step *step, struct error *err)
{
    const struct gpu *gpu = graph_device(graph)->gpu;
    const struct step_target *target = &step->desc.target;
    if (target->more.count >= gpu_info(gpu)->max_outputs)
        return error_at(err, step->desc.place, "%d outputs are past the driver's limit of %d", target->more.count + 1,
                        gpu_info(gpu)->max_outputs);
    for (int i = 0; !step->desc.built_in && i <= target->more.count; i++)
        if (format_facts[step_format(target, i)].kind == NUMBER_FLOAT &&
            !gpu_require(gpu, GPU_FLOAT_TARGETS, step->desc.place, err))
            return false;
    return true;
}

/* Without the feature, an opaque picture is drawn unblended, which is right if all that shows in it proves opaque. */
bool link_blending(struct graph *graph, struct graph_step *step, struct error *err)
{
    const struct gpu *gpu = graph_device(graph)->gpu;
    const struct step_target *target = &step->desc.target;
    bool wide = false, opaque = step->desc.output && target->clear.w == 1;
    for (int i = 0; i <= target->more.count; i++)
        wide |= format_facts[step_format(target, i)].kind == NUMBER_FLOAT &&
                format_facts[step_format(target, i)].bits == 32;
    for (size_t i = 0; wide && !gpu_info(gpu)->has[GPU_FLOAT_BLEND] && i < step->draw_count; i++) {
        const struct graph_draw *draw = &step->draws[i];
        bool mixes = draw->blend == BLEND_ADD || draw->blend == BLEND_CUSTOM;
        if (draw->blend == BLEND_REPLACE || draw->blend == BLEND_NONE || draw->blend == BLEND_STRAIGHT ||
            (opaque && draw->blend == BLEND_PREMULTIPLY) ||
            (!mixes && gpu_program_interface(draw->program)->lacks_alpha))
            continue;
        if (!opaque || draw->blend != BLEND_ALPHA || graph->needs_blending)
            return gpu_require(gpu, GPU_FLOAT_BLEND, step->desc.built_in ? draw_object(draw)->place : step->desc.place,
                               err);
        step->cannot_blend = true;
    }
    return true;
}

bool link_target(struct graph *graph, struct graph_step *step, struct error *err)
{
    for (size_t n = 0; n < step->draw_count; n++) {
        struct graph_draw *draw = &step->draws[n];
        if (!check_object(draw_object(draw), err) || !compile(graph, draw, err) || !link_patches(graph, draw, err))
            return false;
        const struct gpu_interface *interface = gpu_program_interface(draw->program);
        for (size_t i = 0; i < interface->output_count; i++)
            if (!link_output(graph, step, draw, &interface->outputs[i], err))
                return false;
        graph->needs_blending |= draw->blend == BLEND_CUSTOM || draw->planned->state.hidden;
    }
    return (!step->desc.dispatch.on || link_dispatch(graph, step, err)) && check_formats(graph, step, err);
}
