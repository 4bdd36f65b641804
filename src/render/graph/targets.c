#include "render/graph/targets.h"

static struct size scaled(struct size size, double scale)
{
    return (struct size){(int)fmax(round(size.width * scale), 1), (int)fmax(round(size.height * scale), 1)};
}

/* Shaders that count texels would read a smaller texture wrongly. */
static bool counts_texels(const struct graph *graph)
{
    for (size_t s = 0; s < graph->step_count; s++) {
        for (size_t i = 0; i < graph->steps[s].draw_count; i++) {
            const struct graph_draw *draw = &graph->steps[s].draws[i];
            if (!text_starts_with(draw->shader->glsl.path, EFFECT_SHADERS) &&
                (glsl_find(&draw->shader->glsl, "texelFetch").file || graph->steps[s].desc.target.image))
                return true;
        }
    }
    return false;
}

/* A texture cannot be tiled, so one that follows a very large picture has to be smaller. */
static struct size size_of_picture(const struct graph *graph, const struct graph_step *step, struct size picture,
                                   struct warnings *warnings)
{
    const struct step_target *target = &step->desc.target;
    picture = target->measure ? target->measure(graph->plan, step->desc.data, picture) : picture;
    double longest = fmax(picture.width, picture.height), limit = gpu_info(graph_device(graph)->gpu)->max_size;
    if (target->longest_side)
        return scaled(picture, fmin(target->scale, fmin(target->longest_side, limit) / longest));
    if (round(longest * target->scale) <= limit || counts_texels(graph))
        return scaled(picture, target->scale);
    struct size size = scaled(picture, limit / longest);
    warnings_note(warnings, WARNING_APPROXIMATED, step->desc.place, "give it a `scale` or a `resolution` within that",
                  "pass `%s` is drawn at %dx%d, since the driver's limit is %.0f pixels a side", step->desc.name,
                  size.width, size.height, limit);
    return size;
}

static bool reads_itself(const struct graph_step *step)
{
    for (size_t i = 0; i < step->input_count; i++)
        if (step->inputs[i] == step)
            return true;
    return false;
}

/* Without them, more samples change nothing. */
static bool has_edges(const struct graph_step *step)
{
    for (size_t i = 0; i < step->draw_count; i++) {
        const struct graph_draw *draw = &step->draws[i];
        if (draw->mesh->kind != MESH_FULLSCREEN || draw->planned->in_clip_space || !draw->planned->group)
            return true;
    }
    return false;
}

static bool fit_target(struct device *device, struct graph_step *step, struct gpu_target_desc desc,
                       struct warnings *warnings, struct error *err)
{
    int most = desc.samples > 1 ? gpu_max_samples(device->gpu, desc.format) : 1;
    most = step->layer_samples && step->layer_samples < most ? step->layer_samples : most;
    if (desc.samples > most && (desc.read || !step->desc.built_in) && has_edges(step))
        warnings_note(warnings, WARNING_APPROXIMATED, NOWHERE,
                      "lower --samples, or see `glshot info` for other devices",
                      "%d samples are wanted, but the driver offers %d", desc.samples, most);
    desc.samples = desc.samples > most ? most : desc.samples;
    step->ran_at = desc.samples != step->fitted.samples ? 0 : step->ran_at;
    step->fitted = desc;
    if (step->target_need == TARGET_NONE)
        return true;
    desc.samples = step->target_need == TARGET_OF_ONE_SAMPLE ? 1 : desc.samples;

    bool made = false;
    struct gpu_target **target = step->desc.output ? &device->outputs[step->desc.channel] : &step->target;
    bool ok = device_fit_target(device, target, &desc, &made, err) &&
              (!reads_itself(step) || device_fit_target(device, &step->spare, &desc, &made, err));
    step->target = *target;
    step->ran_at = made ? 0 : step->ran_at;
    return ok || error_relocate(err, step->desc.place);
}

struct size targets_size(const struct graph *graph, const struct graph_step *step, const struct view *view,
                         struct window window, struct warnings *warnings)
{
    if (step->desc.target.sizing == SIZE_OF_PICTURE)
        return size_of_picture(graph, step, view->resolution, warnings);
    if (step->desc.target.sizing == SIZE_OF_WINDOW)
        return scaled((struct size){window.area.width, window.area.height},
                      step_window(&step->desc.target, window).scale);
    return step->desc.target.size;
}

bool targets_fit(struct graph *graph, const struct view *view, struct window window, struct warnings *warnings,
                 struct error *err)
{
    for (size_t i = 0; i < graph->step_count; i++) {
        struct graph_step *step = &graph->steps[i];
        const struct step_target *target = &step->desc.target;
        struct size size = targets_size(graph, step, view, window, warnings);
        struct gpu_target_desc desc = {size.width,
                                       size.height,
                                       target->samples ? target->samples : view->samples,
                                       target->format,
                                       target->cube,
                                       .opaque = step->desc.output && lroundf(target->clear.w * 255) == 255 &&
                                                 graph->plan->instrumentation.values != VALUES_WRITTEN,
                                       .read = step->desc.output,
                                       .image = target->image,
                                       .more = target->more,
                                       .layered = step->layer_samples > 0};
        if (!step->desc.bake && !fit_target(graph_device(graph), step, desc, warnings, err))
            return false;
    }
    return true;
}
