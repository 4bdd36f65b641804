/* An image takes the first of: the pass that `textures` gives it, its own pass's texture of that name, another's. */
#include "glsl/analyse/qualifiers.h"
#include "render/graph/link/sources.h"

static int output_named(const struct graph_step *step, const char *name)
{
    const struct step_target *target = &step->desc.target;
    for (int i = 0; target->names && i <= target->more.count; i++)
        if (text_equal(target->names[i], name))
            return i;
    return text_equal(step->desc.name, name) ? 0 : -1;
}

bool link_find_image(struct graph *graph, struct graph_step *step, const struct graph_draw *draw,
                     const struct gpu_variable *image, struct texture_use *use, struct error *err)
{
    const struct entry *entry = entries_find(&draw->textures, image->name);
    const struct texture *texture = entry ? entry->texture : NULL;
    if (image->array || (texture && !texture->pass))
        return true;
    if (texture) {
        struct pass_output output;
        if (texture->depth || texture->straight)
            return error_at(err, texture->place, "`%s` is an image, so it takes neither `depth` nor `straight`",
                            image->name);
        if (!passes_find_output(&graph->plan->setup->passes, texture->pass, texture->output, texture->place, &output,
                                err))
            return false;
        *use = (struct texture_use){.step = graph_find_step(graph, output.pass->name, false), .output = output.index};
    }
    for (size_t i = 0; !use->step && i <= graph->step_count; i++) {
        struct graph_step *tried = i ? &graph->steps[i - 1] : step;
        int output = tried->desc.built_in ? -1 : output_named(tried, image->name);
        if (output >= 0)
            *use = (struct texture_use){.step = tried, .output = output};
    }
    return true;
}

static bool check_binding(const struct graph_draw *draw, const struct gpu_variable *image, struct place place,
                          struct error *err)
{
    for (const struct gpu_variable *other = gpu_program_interface(draw->program)->uniforms; other < image; other++) {
        if (other->scalar != GPU_IMAGE || other->binding != image->binding)
            continue;
        error_at(err, place, "images `%s` and `%s` both have binding %d", other->name, image->name, image->binding);
        return error_hint(err, "give each its own, as in layout(rgba32f, binding = %d)", image->binding + 1);
    }
    return true;
}

static bool report_unfed(struct graph *graph, const struct graph_step *step, const struct graph_draw *draw,
                         const struct gpu_variable *image, struct place place, struct error *err)
{
    const char *hint = text_format(&graph->arena,
                                   "name it after a pass or an output, or add `textures: {%s: {pass: NAME}}`; "
                                   "a file needs a sampler, and an array of images is not fed",
                                   image->name);
    if (!glsl_may_read(&draw->shader->glsl, image->name, -1))
        return true;
    if (!step->desc.dispatch.on) {
        bool written = qualifiers_find(&draw->shader->glsl, "uniform", image->name).writeonly;
        warnings_note(&graph->warnings, written ? WARNING_OUTPUT_UNUSED : WARNING_INPUT_UNFED, place, hint,
                      "no pass feeds image `%s`", image->name);
        return true;
    }
    error_at(err, place, "no pass feeds image `%s`", image->name);
    return error_hint(err, "%s", hint);
}

bool link_image(struct graph *graph, struct graph_step *step, struct graph_draw *draw, const struct gpu_variable *image,
                struct uniform_source *source, struct error *err)
{
    struct texture_use *use = arena_zeroed(&graph->arena, 1, sizeof *use);
    struct place place = link_place(draw, image->name, &graph->arena);
    source->uses = use;
    if (!link_find_image(graph, step, draw, image, use, err))
        return false;
    if (!use->step)
        return report_unfed(graph, step, draw, image, place, err);
    struct step_target *target = &use->step->desc.target;
    struct qualifiers qualifiers = qualifiers_find(&draw->shader->glsl, "uniform", image->name);
    enum pixel_format format = step_format(target, use->output);
    const char *pass = use->step->desc.name;
    if (target->cube || format_facts[format].kind == NUMBER_SRGB)
        return error_at(err, place, "pass `%s` is %s, which `%s` cannot take as an image", pass,
                        target->cube ? "a cube map" : "sRGB", image->name);
    if (image->texel != link_texel(format) || (qualifiers.format != FORMAT_COUNT && qualifiers.format != format)) {
        error_at(err, place, "image `%s` is declared as %s, but pass `%s` is %s", image->name,
                 qualifiers.format != FORMAT_COUNT ? format_facts[qualifiers.format].name : image->type, pass,
                 format_facts[format].name);
        return error_hint(err, "change the one or the other; a compute pass with no `format` takes its shader's");
    }
    if (use->step == step ? !step->desc.dispatch.on : !qualifiers.readonly) {
        error_at(err, place, "`%s` is an image of pass `%s`, which only %s", image->name, pass,
                 use->step == step ? "other passes can take" : "that pass may write");
        return error_hint(err, use->step == step ? "read it with a sampler"
                                                 : "declare it `readonly`; a buffer may be written by several passes");
    }
    target->image = true;
    if (use->step == step)
        step->loads_itself |= !qualifiers.writeonly;
    else
        graph_add_input(step, use->step);
    return check_binding(draw, image, place, err);
}
