#include "render/schedule.h"

#include <string.h>

#include "render/draw.h"
#include "render/storage.h"
#include "render/targets.h"
#include "render/visibility/run.h"
#include "scene/cameras/world.h"

/* Below this, the ways of saving work on a picture cost more than they save. */
enum { FEWEST_PIXELS = 400000 };

static int faces_of(const struct step *step)
{
    return step->desc.target.cube ? CUBE_FACES : 1;
}

/* Running the vertex shaders twice has to cost less than resolving the background would. */
static bool is_worth_measuring(const struct step *step, const struct gpu_target_desc *target)
{
    enum { PIXELS_FOR_A_VERTEX = 50, PIXELS_FOR_A_DRAW = 10000 };
    double cost = FEWEST_PIXELS;
    for (size_t i = 0; i < step->draw_count; i++) {
        const struct draw *draw = &step->draws[i];
        double vertices = (double)draw->mesh->vertices.rows * fmax((double)draw_object(draw)->instances.rows, 1);
        cost += draw->mesh->kind == MESH_FULLSCREEN && !draw->instance->built_in
                    ? INFINITY
                    : PIXELS_FOR_A_DRAW + vertices * PIXELS_FOR_A_VERTEX;
    }
    return cost < (double)target->width * target->height;
}

static void draw_tiles(struct plan *plan, const struct step *step, struct gpu_target *target,
                       struct builtin_state *state, struct arena *poses)
{
    int columns = step->desc.target.atlas_columns, side = state->size.width / columns;
    for (int tile = 0; tile < step->desc.target.atlas_tiles; tile++) {
        state->viewpoint = framing_viewpoint(&plan->framing, step, state, tile);
        gpu_target_viewport(target, (struct rect){tile % columns * side, tile / columns * side, side, side});
        draws_issue(plan, step, state, poses);
    }
}

/* Such a target is cleared only when the replay starts. */
static bool keeps_pixels(const struct step *step)
{
    return step->desc.dispatch.on && step->replayed && !step->spare && (step->loads_itself || !step->desc.target.image);
}

static struct builtin_state state_for(const struct plan *plan, const struct step *step)
{
    const struct view *view = &plan->view;
    bool windowed = step->desc.target.sizing == SIZE_OF_WINDOW;
    struct size size = windowed ? view->resolution : (struct size){step->fitted.width, step->fitted.height};
    return (struct builtin_state){
        .time = view->time,
        .frame = view_frame(view),
        .fps = view->fps,
        .size = size,
        .window = windowed ? targets_window(step, plan->window) : window_whole(size),
        .setup = plan->setup,
        .extent = &plan->framing.extent,
        .lighting = &plan->lighting,
        .turn = camera_turn(&plan->framing.extent, step->desc.camera.unturned ? 0 : world_angle(view)),
    };
}

static void draw_step(struct plan *plan, struct step *step, struct arena *poses)
{
    struct gpu_target *target = step->spare ? step->spare : step->target;
    const struct gpu_target_desc *desc = gpu_target_desc(target);
    struct builtin_state state = state_for(plan, step);
    for (int face = 0; face < faces_of(step); face++) {
        state.viewpoint = framing_viewpoint(&plan->framing, step, &state, face);
        if (is_worth_measuring(step, desc) && gpu_target_measure(target))
            draws_issue(plan, step, &state, poses);
        if (!keeps_pixels(step))
            gpu_target_begin(target, face, step->desc.target.clear.raw);
        if (step->desc.target.clear_depth && !step->desc.dispatch.on)
            gpu_target_clear_depth(target, (float)*step->desc.target.clear_depth);
        if (step->desc.dispatch.on)
            draws_dispatch(plan, step, state);
        else if (step->desc.target.atlas_tiles)
            draw_tiles(plan, step, target, &state, poses);
        else
            draws_issue(plan, step, &state, poses);
        if (!step->desc.output)
            gpu_target_end(target);
    }
    if (step->spare) {
        step->spare = step->target;
        step->target = target;
    }
}

static bool draw_deferred(struct plan *plan, struct step *step, struct arena *poses, struct error *err)
{
    struct builtin_state state = state_for(plan, step);
    state.viewpoint = framing_viewpoint(&plan->framing, step, &state, 0);
    struct image *out = &plan->frame->images[step->desc.channel], *scratch = &plan->cache->device->scratch;
    if (step->desc.output && step->desc.image_format != IMAGE_16_BIT)
        return deferred_run(plan, step, &state, poses, out, err);
    return deferred_run(plan, step, &state, poses, scratch, err) &&
           (!step->desc.output || image_convert(scratch, IMAGE_16_BIT, out, err));
}

/* For one small picture, most of a large map is out of reach. It costs little to find out which parts are not. */
static bool build_maps(struct plan *plan, struct arena *poses, struct error *err)
{
    enum { TEXELS_FOR_A_PIXEL = 8 };
    struct size size = plan->view.resolution;
    bool in_part = plan->one_frame && !plan->windowed &&
                   mapped_pictures_new_texels(&plan->mapped_pictures) / TEXELS_FOR_A_PIXEL >
                       (size_t)size.width * (size_t)size.height;
    for (size_t i = 0; in_part && i < plan->step_count; i++) {
        struct builtin_state state = state_for(plan, plan->steps[i]);
        if (!plan->steps[i]->desc.deferred)
            continue;
        state.viewpoint = framing_viewpoint(&plan->framing, plan->steps[i], &state, 0);
        if (!deferred_mark(plan, plan->steps[i], &state, poses, err))
            return false;
    }
    return mapped_pictures_build(&plan->mapped_pictures, in_part, plan->cache->assets, plan->threads, err);
}

/* A replayed step's earlier frames live on in it. */
static void note_cut_loops(struct step *step)
{
    step->cut = step->replayed ? step->cut : NULL;
    for (size_t i = 0; i < step->draw_count; i++)
        if (gpu_program_take_cut(step->draws[i].program))
            step->cut = &step->draws[i];
}

static bool run_step(struct plan *plan, struct step *step, struct arena *poses, struct error *err)
{
    step->ran_at = ++plan->clock;
    if (step->desc.deferred)
        return draw_deferred(plan, step, poses, err);
    if (!step->desc.bake) {
        storage_prepare(plan, step);
        draw_step(plan, step, poses);
        note_cut_loops(step);
        return true;
    }
    for (size_t i = 0; i < step->draw_count; i++)
        draw_pose(&step->draws[i], plan->view.time, poses);
    gpu_texture_destroy(step->baked);
    step->baked = step->desc.bake(plan->cache, step, step->desc.data, err);
    return step->baked != NULL;
}

static bool is_stale(const struct plan *plan, const struct step *step)
{
    bool stale = (!step->ran_at && !step->desc.varyings) || step->desc.output;
    for (int change = 0; change < CHANGE_COUNT; change++)
        stale |= step->desc.reruns & AFTER(change) && plan->changed_at[change] > step->ran_at;
    for (size_t i = 0; i < step->input_count; i++)
        stale |= step->inputs[i]->ran_at > step->ran_at;
    return stale;
}

static bool same_view(const struct view *a, const struct view *b)
{
    return a->angle == b->angle && view_same_camera(a, b);
}

static void note_changes(struct plan *plan, const struct view *view, struct window window)
{
    const bool changed[CHANGE_COUNT] = {
        [CHANGE_TIME] = plan->view.time != view->time || plan->view.fps != view->fps,
        [CHANGE_EXTENT] = framing_update(&plan->framing, plan->setup, plan->steps, plan->step_count, view),
        [CHANGE_VIEW] = !same_view(&plan->view, view) || (plan->setup->model_camera && plan->view.time != view->time),
        [CHANGE_WINDOW] = memcmp(&plan->window, &window, sizeof window) != 0,
    };
    plan->clock++;
    for (int change = 0; change < CHANGE_COUNT; change++)
        plan->changed_at[change] = changed[change] ? plan->clock : plan->changed_at[change];
    plan->view = *view;
    plan->window = window;
    lighting_place(plan->setup, &plan->framing.camera, view->time,
                   camera_turn(&plan->framing.extent, world_angle(view)), &plan->lighting);
}

/* A replay runs the replayed steps, and those that they may read since they never change. */
static bool run_steps(struct plan *plan, const struct view *view, struct window window, bool replaying,
                      struct error *err)
{
    struct arena poses = {0};
    note_changes(plan, view, window);
    bool ok = replaying || build_maps(plan, &poses, err);
    for (size_t i = 0; ok && i < plan->step_count; i++) {
        struct step *step = plan->steps[i];
        bool constant = !step->desc.reruns && !step->input_count && !step->desc.output;
        if (step->replayed ? replaying : (!replaying || constant) && is_stale(plan, step))
            ok = run_step(plan, step, &poses, err);
    }
    for (size_t i = 0; i < plan->instance_count; i++)
        plan->instances[i]->pose.parts = NULL;
    arena_finish(&poses);
    return ok;
}

static bool can_resume(const struct replay *replay, const struct view *view, bool uses_view)
{
    const struct view *old = &replay->view;
    return replay->frames_done > 0 && old->fps == view->fps && size_equal(old->resolution, view->resolution) &&
           (!uses_view || same_view(old, view));
}

static void rewind_replay(struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++) {
        struct step *step = plan->steps[i];
        step->cut = step->replayed ? NULL : step->cut;
        for (int face = 0; step->replayed && face < faces_of(step); face++) {
            gpu_target_begin(step->target, face, keeps_pixels(step) ? step->desc.target.clear.raw : (float[4]){0});
            gpu_target_end(step->target);
        }
    }
    storage_rewind(plan);
    plan->replay.frames_done = 0;
}

bool schedule_check_time(const struct plan *plan, const struct view *view, struct error *err)
{
    for (size_t i = 0; view_frame(view) > SCHEDULE_MAX_REPLAYED && i < plan->step_count; i++) {
        if (plan->steps[i]->replayed) {
            error_at(err, NOWHERE, "frame %.0f is past the limit of %d for a scene with feedback", view_frame(view),
                     SCHEDULE_MAX_REPLAYED);
            return error_hint(err, "lower --time, --duration or --fps: every frame before it would have to be drawn");
        }
    }
    return true;
}

/* Later frames are then wrong too, and not worth drawing. */
static bool is_replay_cut(const struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i]->replayed && plan->steps[i]->cut)
            return true;
    return false;
}

/* Brings the replayed steps to the view's frame: on from where they are if that gives the same, or else from 0. */
static bool replay(struct plan *plan, const struct view *view, struct window window, struct error *err)
{
    bool needed = false, uses_view = false;
    for (size_t i = 0; i < plan->step_count; i++) {
        needed |= plan->steps[i]->replayed;
        uses_view |= plan->steps[i]->replayed && plan->steps[i]->uses_view;
    }
    double last = fmax(view_frame(view), 0);
    if (!needed)
        return true;
    if (!schedule_check_time(plan, view, err))
        return false;
    if (!can_resume(&plan->replay, view, uses_view) || plan->replay.frames_done > last + 1)
        rewind_replay(plan);
    plan->replay.view = *view;
    while (plan->replay.frames_done <= last && !is_replay_cut(plan)) {
        plan->replay.view.time = plan->replay.frames_done++ / view->fps;
        if (!run_steps(plan, &plan->replay.view, window, true, err))
            return false;
    }
    return true;
}

static const struct step *colour_output(const struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i]->desc.output && plan->steps[i]->desc.channel == CHANNEL_COLOR)
            return plan->steps[i];
    return NULL;
}

/* Leaving blending out takes a shader variant of its own, so it pays only over several large pictures. */
static bool assume_opaque(const struct plan *plan, const struct step *step)
{
    const struct gpu_target_desc *desc = gpu_target_desc(step->target);
    return gpu_target_assume_opaque(step->target, plan->cannot_blend ||
                                                      (step->ran_at && desc->width * desc->height >= FEWEST_PIXELS &&
                                                       desc->format == FORMAT_RGBA8 && !plan->needs_blending));
}

static bool read_output(const struct step *step, struct image *out, struct error *err)
{
    /* Only colour has an alpha between 0 and 1. */
    bool (*read)(struct gpu_target *, struct image *, struct error *) =
        step->desc.channel == CHANNEL_COLOR ? gpu_target_read : gpu_target_read_premultiplied;
    if (step->desc.image_format != IMAGE_16_BIT)
        return read(step->target, out, err);
    struct image floats = {0};
    bool ok = read(step->target, &floats, err) && image_convert(&floats, IMAGE_16_BIT, out, err);
    image_finish(&floats);
    return ok;
}

bool schedule_run(struct plan *plan, const struct view *view, struct window window, struct frame *frame,
                  struct warnings *warnings, struct error *err)
{
    if (!targets_fit(plan, view, window, warnings, err) || !replay(plan, view, window, err))
        return false;
    const struct step *colour = plan->deferred ? NULL : colour_output(plan);
    plan->frame = frame;
    uint64_t start = plan->clock;
    frame->stats = (struct frame_stats){.assumed_opaque = colour && assume_opaque(plan, colour)};
    if (!run_steps(plan, view, window, false, err))
        return false;
    frame->stats.resolved = colour ? gpu_target_area(colour->target) : (struct rect){0};
    frame->top = window.area.y;
    frame->camera = world_pinhole(plan->setup, &plan->framing.viewpoint,
                                  camera_turn(&plan->framing.extent, world_angle(view)), view->resolution);
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct step *step = plan->steps[i];
        frame->stats.steps_run += step->ran_at > start;
        if (step->desc.output && !step->desc.deferred && !read_output(step, &frame->images[step->desc.channel], err))
            return false;
    }
    const struct gpu *gpu = plan->cache->device->gpu;
    if (!frame->stats.assumed_opaque || frame->images[CHANNEL_COLOR].opaque || plan_find_cut(plan))
        return gpu_check(plan->cache->device->gpu, err);
    if (plan->cannot_blend)
        return gpu_require(gpu, GPU_FLOAT_BLEND, IN_FILE(plan->setup->scene->path), err);
    plan->needs_blending = true;
    return schedule_run(plan, view, window, frame, warnings, err);
}
