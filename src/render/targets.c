#include "render/targets.h"

struct window targets_window(const struct step *step, struct window window)
{
    return (struct window){window.area, step->desc.target.enlarged ? window.scale : 1};
}

static struct size scaled(struct size size, double scale)
{
    return (struct size){(int)fmax(round(size.width * scale), 1), (int)fmax(round(size.height * scale), 1)};
}

/* Shaders that count texels would read a smaller texture wrongly. */
static bool counts_texels(const struct plan *plan)
{
    for (size_t s = 0; s < plan->step_count; s++) {
        for (size_t i = 0; i < plan->steps[s]->draw_count; i++) {
            const struct draw *draw = &plan->steps[s]->draws[i];
            if (draw->shader && !text_starts_with(draw->shader->glsl.path, EFFECT_SHADERS) &&
                (glsl_find(&draw->shader->glsl, "texelFetch").file || plan->steps[s]->desc.target.image))
                return true;
        }
    }
    return false;
}

/* A texture cannot be tiled, so one that follows a very large picture has to be smaller. */
static struct size size_of_picture(const struct plan *plan, const struct step *step, struct size picture,
                                   struct warnings *warnings)
{
    const struct step_target *target = &step->desc.target;
    picture = target->measure ? target->measure(plan, step->desc.data, picture) : picture;
    double longest = fmax(picture.width, picture.height), limit = gpu_info(plan->cache->device->gpu)->max_size;
    if (target->longest_side)
        return scaled(picture, fmin(target->scale, fmin(target->longest_side, limit) / longest));
    if (round(longest * target->scale) <= limit || counts_texels(plan))
        return scaled(picture, target->scale);
    struct size size = scaled(picture, limit / longest);
    warnings_note(warnings, WARNING_APPROXIMATED, step->desc.place, "give it a `scale` or a `resolution` within that",
                  "pass `%s` is drawn at %dx%d, since the driver's limit is %.0f pixels a side", step->desc.name,
                  size.width, size.height, limit);
    return size;
}

static bool reads_itself(const struct step *step)
{
    for (size_t i = 0; i < step->input_count; i++)
        if (step->inputs[i] == step)
            return true;
    return false;
}

/* These two outlast the plan, and only grow. */
static bool fit_batch_targets(struct device *device, struct step *step, struct gpu_target_desc desc, struct error *err)
{
    bool made = false;
    if (device->varyings && gpu_target_desc(device->varyings)->height > desc.height)
        desc.height = gpu_target_desc(device->varyings)->height;
    bool ok = device_fit_target(device, &device->varyings, &desc, &made, err);
    step->target = device->varyings;
    desc.height = BATCH_HEIGHT;
    return ok && device_fit_target(device, &device->shaded, &desc, &made, err);
}

/* Without them, more samples change nothing. */
static bool has_edges(const struct step *step)
{
    for (size_t i = 0; i < step->draw_count; i++) {
        const struct draw *draw = &step->draws[i];
        if (draw->mesh->kind != MESH_FULLSCREEN || draw->in_clip_space || draw->instance->built_in)
            return true;
    }
    return false;
}

static bool fit_target(struct device *device, struct step *step, struct gpu_target_desc desc, struct warnings *warnings,
                       struct error *err)
{
    if (step->desc.varyings)
        return fit_batch_targets(device, step, desc, err);
    int most = desc.samples > 1 ? gpu_max_samples(device->gpu, desc.format) : 1;
    if (desc.samples > most && (desc.read || !step->desc.built_in) && has_edges(step))
        warnings_note(warnings, WARNING_APPROXIMATED, NOWHERE,
                      "lower --samples, or see `glshot info` for other devices",
                      "%d samples are wanted, but the driver offers %d", desc.samples, most);
    desc.samples = desc.samples > most ? most : desc.samples;
    step->ran_at = step->desc.deferred && desc.samples != step->fitted.samples ? 0 : step->ran_at;
    step->fitted = desc;
    if (step->desc.deferred && !step_has_forward_draws(step) &&
        (step->desc.output || step->desc.deferred == DEFERRED_FRONT))
        return true;
    desc.samples = step->desc.deferred ? 1 : desc.samples;
    bool made = false;
    struct gpu_target **target = step->desc.output ? &device->outputs[step->desc.channel] : &step->target;
    bool ok = device_fit_target(device, target, &desc, &made, err) &&
              (!reads_itself(step) || device_fit_target(device, &step->spare, &desc, &made, err));
    step->target = *target;
    step->ran_at = made ? 0 : step->ran_at;
    return ok || error_relocate(err, step->desc.place);
}

struct size targets_size(const struct plan *plan, const struct step *step, const struct view *view,
                         struct window window, struct warnings *warnings)
{
    if (step->desc.target.sizing == SIZE_OF_PICTURE)
        return size_of_picture(plan, step, view->resolution, warnings);
    if (step->desc.target.sizing == SIZE_OF_WINDOW)
        return scaled((struct size){window.area.width, window.area.height}, targets_window(step, window).scale);
    return step->desc.target.size;
}

bool targets_fit(struct plan *plan, const struct view *view, struct window window, struct warnings *warnings,
                 struct error *err)
{
    for (size_t i = 0; i < plan->step_count; i++) {
        struct step *step = plan->steps[i];
        const struct step_target *target = &step->desc.target;
        struct size size = targets_size(plan, step, view, window, warnings);
        struct gpu_target_desc desc = {size.width,
                                       size.height,
                                       target->samples ? target->samples : view->samples,
                                       target->format,
                                       target->cube,
                                       .opaque = step->desc.output && lroundf(target->clear.w * 255) == 255,
                                       .read = step->desc.output,
                                       .image = target->image,
                                       .more = target->more};
        if (!step->desc.bake && !fit_target(plan->cache->device, step, desc, warnings, err))
            return false;
    }
    return true;
}
