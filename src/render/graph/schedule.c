#include "render/graph/schedule.h"

#include <math.h>

#include "render/graph/bake.h"
#include "render/graph/playback.h"
#include "render/graph/storage.h"
#include "render/graph/targets.h"

static bool run_step(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err)
{
    bool ok = playback_update(graph, step, err) &&
              (step->desc.bake ? bake_run(graph, step, err) : step->back_end->run(graph, step, frame, err));
    step->ran_at = ++graph->clock;
    return ok;
}

static bool is_stale(const struct graph *graph, const struct graph_step *step)
{
    if (step->desc.bake && !step->is_input)
        return false;
    bool stale = !step->ran_at || step->desc.output || graph_has_changed(graph, step->desc.reruns, step->ran_at);
    for (size_t i = 0; i < step->input_count; i++)
        stale |= step->inputs[i]->ran_at > step->ran_at;
    return stale;
}

static void begin_run(struct graph *graph, const struct view *view, struct window window)
{
    unsigned changes = posing_begin(&graph->posing, view, window);
    graph->clock++;
    for (int change = 0; change < CHANGE_COUNT; change++)
        graph->changed_at[change] = changes & AFTER(change) ? graph->clock : graph->changed_at[change];
}

/* With no frame it is a replay, which runs the replayed steps, and those that they may read since they never change. */
static bool run_steps(struct graph *graph, const struct view *view, struct window window, struct frame *frame,
                      struct error *err)
{
    begin_run(graph, view, window);
    bool has_edges = frame && graph->plan->edges_step;
    if (has_edges)
        edges_start(&graph->edges, &graph->posing, graph->threads > 1);
    bool ok = !frame || !graph->back_end->begin_frame || graph->back_end->begin_frame(graph, err);
    for (struct graph_step *step = graph->steps; ok && step < graph->steps + graph->step_count; step++) {
        bool constant = !step->desc.reruns && !step->input_count && !step->desc.output;
        if (step->replayed ? !frame : (frame || constant) && is_stale(graph, step))
            ok = run_step(graph, step, frame, err);
    }
    if (has_edges)
        edges_draw(graph->edges, ok ? &frame->images[CHANNEL_COLOR] : NULL);
    posing_end(&graph->posing);
    return ok;
}

static bool can_resume(const struct replay *replay, const struct view *view, bool uses_view)
{
    const struct view *old = &replay->view;
    return replay->frames_done > 0 && old->fps == view->fps && size_equal(old->resolution, view->resolution) &&
           (!uses_view || (old->angle == view->angle && view_same_camera(old, view)));
}

static void rewind_replay(struct graph *graph)
{
    for (size_t i = 0; i < graph->step_count; i++) {
        struct graph_step *step = &graph->steps[i];
        step->cut = step->replayed ? NULL : step->cut;
        if (step->replayed) {
            gpu_texture_destroy(step->baked);
            step->baked = NULL;
        }
        for (int face = 0; step->replayed && step->target && face < step_faces(&step->desc.target); face++) {
            gpu_target_begin(step->target, face,
                             graph_keeps_pixels(step) ? step->desc.target.clear.raw : (float[4]){0});
            gpu_target_end(step->target);
        }
    }
    storage_rewind(graph);
    graph->replay.frames_done = 0;
}

/* Gives the primed steps a frame before the first. Each needs all that it reads to have had one. */
static bool prime(struct graph *graph, struct view view, struct window window, struct error *err)
{
    view.time = 0;
    begin_run(graph, &view, window);
    uint64_t start = graph->clock;
    bool ok = true;
    for (struct graph_step *step = graph->steps; ok && step < graph->steps + graph->step_count; step++) {
        bool ready = step->replayed && step->desc.primed;
        for (size_t i = 0; i < step->input_count; i++)
            ready &= step->inputs[i]->ran_at > start;
        ok = !ready || run_step(graph, step, NULL, err);
    }
    posing_end(&graph->posing);
    return ok;
}

bool schedule_check_time(const struct graph *graph, const struct view *view, struct error *err)
{
    for (size_t i = 0; view_frame(view) > SCHEDULE_MAX_REPLAYED && i < graph->step_count; i++) {
        if (graph->steps[i].replayed && isinf(graph->memory)) {
            error_at(err, NOWHERE, "frame %.0f is past the limit of %d for a scene with feedback", view_frame(view),
                     SCHEDULE_MAX_REPLAYED);
            return error_hint(err, "lower --time, --duration or --fps: every frame before it would have to be drawn");
        }
    }
    return true;
}

/* Later frames are then wrong too, and not worth drawing. */
static bool is_replay_cut(const struct graph *graph)
{
    for (size_t i = 0; i < graph->step_count; i++)
        if (graph->steps[i].replayed && graph->steps[i].cut)
            return true;
    return false;
}

/* Brings the replayed steps to the view's frame: on from where they are if that gives the same, or else from the
 * first frame that can bear on it. */
static bool replay(struct graph *graph, const struct view *view, struct window window, struct error *err)
{
    bool needed = false, uses_view = false, primes = false;
    for (size_t i = 0; i < graph->step_count; i++) {
        needed |= graph->steps[i].replayed;
        primes |= graph->steps[i].replayed && graph->steps[i].desc.primed;
        uses_view |= graph->steps[i].replayed && graph->steps[i].uses_view;
    }
    double last = fmax(view_frame(view), 0);
    if (!needed)
        return true;
    if (!schedule_check_time(graph, view, err))
        return false;
    if (!can_resume(&graph->replay, view, uses_view) || graph->replay.frames_done > last + 1)
        rewind_replay(graph);
    if (primes && graph->replay.frames_done == 0 && !prime(graph, *view, window, err))
        return false;
    graph->replay.view = *view;
    graph->replay.frames_done = fmax(graph->replay.frames_done, last - graph->memory);
    while (graph->replay.frames_done <= last && !is_replay_cut(graph)) {
        graph->replay.view.time = graph->replay.frames_done++ / view->fps;
        if (!run_steps(graph, &graph->replay.view, window, NULL, err))
            return false;
    }
    return true;
}

bool schedule_run(struct graph *graph, const struct view *view, struct window window, struct frame *frame,
                  struct warnings *warnings, struct error *err)
{
    if (!targets_fit(graph, view, window, warnings, err) || !replay(graph, view, window, err))
        return false;
    uint64_t start = graph->clock;
    frame->stats = (struct frame_stats){0};
    if (!run_steps(graph, view, window, frame, err))
        return false;
    frame->top = window.area.y;
    frame->camera = posing_camera(&graph->posing);
    for (size_t i = 0; i < graph->step_count; i++)
        frame->stats.steps_run += graph->steps[i].ran_at > start;
    return !graph_needs_driver(graph) || gpu_check(graph_device(graph)->gpu, err);
}
