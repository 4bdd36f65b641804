#include "render/frame.h"

#include "render/call.h"
#include "render/framing.h"

/* Below this, the ways of saving work on a picture cost more than they save. */
enum { FEWEST_PIXELS = 400000 };

static int scaled(int side, double scale)
{
    return (int)fmax(round(side * scale), 1);
}

static struct gpu_target_desc describe_target(const struct step *step, const struct view *view)
{
    const struct pass *pass = step->pass;
    struct size size = view->resolution;
    if (!pass)
        return (struct gpu_target_desc){size.width,
                                        size.height,
                                        view->samples,
                                        FORMAT_RGBA8,
                                        .opaque = lroundf(view->background.colour[3] * 255) == 255,
                                        .read = true};
    if (pass_gives(pass, PASS_RESOLUTION))
        size = pass->resolution;
    else
        size = (struct size){scaled(size.width, pass->scale), scaled(size.height, pass->scale)};
    return (struct gpu_target_desc){size.width, size.height, pass->samples, pass->format,
                                    .cube = pass_gives(pass, PASS_CUBE)};
}

static bool reads_itself(const struct plan *plan, const struct step *step)
{
    return step->role == STEP_PASS && (step->reads >> (step - plan->passes) & 1);
}

static bool fit_targets(struct plan *plan, const struct view *view, struct warnings *warnings, struct error *err)
{
    struct device *device = plan->store->device;
    for (struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        struct gpu_target_desc desc = describe_target(step, view);
        int most = desc.samples > 1 ? gpu_max_samples(device->gpu, desc.format) : 1;
        if (desc.samples > most) {
            warnings_note(warnings, ERROR_WARNING, NOWHERE, "lower --samples, or see `glshot info` for other devices",
                          "%d samples are wanted, but the driver offers %d", desc.samples, most);
            desc.samples = most;
        }
        if (!device_fit_target(device, step->pass ? &step->target : &device->picture, &desc, err) ||
            (reads_itself(plan, step) && !device_fit_target(device, &step->spare, &desc, err)))
            return error_relocate(err, step->pass ? step->pass->place : NOWHERE);
    }
    return true;
}

static vec4s background_of(const struct step *step, const struct view *view)
{
    const float *colour = view->background.colour;
    if (step->pass && (step->pass->covers || pass_gives(step->pass, PASS_BACKGROUND)))
        colour = step->pass->background;
    return (vec4s){{colour[0] * colour[3], colour[1] * colour[3], colour[2] * colour[3], colour[3]}};
}

static int faces_of(const struct gpu_target *target)
{
    return gpu_target_desc(target)->cube ? CUBE_FACES : 1;
}

/* Running the vertex shaders twice has to cost less than resolving the background would. */
static bool is_worth_measuring(const struct step *step, const struct gpu_target_desc *target)
{
    enum { PIXELS_FOR_A_VERTEX = 50, PIXELS_FOR_A_CALL = 10000 };
    double cost = FEWEST_PIXELS;
    for (size_t i = 0; i < step->call_count; i++) {
        const struct call *call = &step->calls[i];
        double vertices = (double)call->mesh->vertices.rows * fmax((double)call->actor->object->instances.rows, 1);
        cost += call->mesh->kind == MESH_FULLSCREEN && !call->actor->prop
                    ? INFINITY
                    : PIXELS_FOR_A_CALL + vertices * PIXELS_FOR_A_VERTEX;
    }
    return cost < (double)target->width * target->height;
}

static void draw_step(struct plan *plan, struct step *step, const struct view *view, struct arena *poses)
{
    struct gpu_target *target = !step->pass ? plan->store->device->picture : step->spare ? step->spare : step->target;
    const struct gpu_target_desc *desc = gpu_target_desc(target);
    /* The shadow is worked out before the turn, and turns with the ground. */
    bool depth_only = step->role == STEP_UNDERSIDE || step->role == STEP_TOPSIDE;
    struct builtin_state state = {
        .time = view->time,
        .frame = view_frame(view),
        .fps = view->fps,
        .size = {desc->width, desc->height},
        .model = camera_turn(&plan->extent, depth_only ? 0 : view->angle),
    };
    framing_ground(plan, state.model, &state);
    for (int face = 0; face < faces_of(target); face++) {
        state.viewpoint = framing_viewpoint(plan, step, face);
        if (is_worth_measuring(step, desc) && gpu_target_measure(target))
            calls_draw(plan, step, &state, false, poses);
        gpu_target_begin(target, face, background_of(step, view).raw);
        calls_draw(plan, depth_only ? &plan->steps[plan->step_count - 1] : step, &state, depth_only, poses);
        if (step->pass)
            gpu_target_end(target);
    }
    if (step->spare) {
        step->spare = step->target;
        step->target = target;
    }
    step->drawn = true;
}

static bool is_due(const struct plan *plan, const struct step *step, const struct view *view)
{
    if (step->role == STEP_ENVIRONMENT)
        return !step->drawn;
    if (step->role == STEP_PASS || step->role == STEP_PICTURE)
        return !step->replayed;
    return plan->shadow_time != view->time || plan->shadow_fps != view->fps || plan->store->scene->passes.count;
}

static void draw_steps(struct plan *plan, const struct view *view, bool replaying)
{
    struct arena poses = {0};
    framing_update(plan, view);
    for (struct step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        if (replaying && step->role != STEP_ENVIRONMENT ? step->replayed : is_due(plan, step, view))
            draw_step(plan, step, view, &poses);
    plan->shadow_time = replaying ? NAN : view->time;
    plan->shadow_fps = view->fps;
    for (size_t i = 0; i < plan->actor_count; i++)
        plan->actors[i]->pieces = NULL;
    arena_finish(&poses);
}

static bool can_resume(const struct replay *replay, const struct view *view, bool uses_view)
{
    const struct view *old = &replay->view;
    return replay->frames_done > 0 && old->fps == view->fps && old->resolution.width == view->resolution.width &&
           old->resolution.height == view->resolution.height &&
           (!uses_view || (old->angle == view->angle && old->elevation == view->elevation && old->zoom == view->zoom &&
                           old->fit == view->fit));
}

static void rewind_passes(struct plan *plan)
{
    for (struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        for (int face = 0; step->replayed && face < faces_of(step->target); face++) {
            gpu_target_begin(step->target, face, (float[4]){0});
            gpu_target_end(step->target);
        }
    }
    plan->replay.frames_done = 0;
}

/* Brings the feedback passes to the view's frame: on from where they are if that gives the same, or else from 0. */
static bool replay(struct plan *plan, const struct view *view, struct error *err)
{
    bool needed = false, uses_view = false;
    for (size_t i = 0; i < plan->step_count; i++) {
        needed |= plan->steps[i].replayed;
        uses_view |= plan->steps[i].replayed && plan->steps[i].uses_view;
    }
    double last = fmax(view_frame(view), 0);
    if (!needed)
        return true;
    if (last > FRAME_MAX_REPLAYED) {
        error_at(err, NOWHERE, "frame %.0f is past the limit of %d for a scene with feedback", last,
                 FRAME_MAX_REPLAYED);
        return error_hint(err, "lower --time or --fps: every frame before it would have to be drawn");
    }
    if (!can_resume(&plan->replay, view, uses_view) || plan->replay.frames_done > last + 1)
        rewind_passes(plan);
    plan->replay.view = *view;
    while (plan->replay.frames_done <= last) {
        plan->replay.view.time = plan->replay.frames_done++ / view->fps;
        draw_steps(plan, &plan->replay.view, true);
    }
    return true;
}

bool frame_draw(struct plan *plan, const struct view *view, struct image *out, struct warnings *warnings,
                struct error *err)
{
    if (!fit_targets(plan, view, warnings, err) || !replay(plan, view, err))
        return false;
    /* The bet takes a shader variant of its own, so it pays only over several large pictures. */
    struct gpu_target *picture = plan->store->device->picture;
    bool worth_it =
        plan->steps[plan->step_count - 1].drawn && view->resolution.width * view->resolution.height >= FEWEST_PIXELS;
    bool betting = gpu_target_bet_on_opaque(picture, worth_it && !plan->needs_blending);
    draw_steps(plan, view, false);
    if (!gpu_target_read(picture, out, err))
        return false;
    if (!betting || out->opaque)
        return true;
    plan->needs_blending = true;
    return frame_draw(plan, view, out, warnings, err);
}
