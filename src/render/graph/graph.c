#include "render/graph/graph.h"

#include <stdlib.h>

void graph_add_steps(struct graph *graph)
{
    const struct plan *plan = graph->posing.plan = graph->plan;
    graph->step_count = plan->step_count;
    graph->steps = arena_zeroed(&graph->arena, plan->step_count, sizeof *graph->steps);
    for (size_t s = 0; s < plan->step_count; s++) {
        const struct step *planned = plan->steps[s];
        size_t count = planned->desc.bake ? 0 : planned->list.count;
        struct graph_draw *draws = arena_zeroed(&graph->arena, count, sizeof *draws);
        for (size_t i = 0; i < count; i++) {
            const struct draw *draw = &planned->list.draws[i];
            draws[i] = (struct graph_draw){draw,           draw->shader,       draw->uniforms,
                                           draw->textures, .mesh = draw->mesh, .blend = draw->blend};
        }
        graph->steps[s] = (struct graph_step){planned, planned->desc, draws, count};
        if (planned->desc.bake_source)
            graph_add_input(&graph->steps[s], &graph->steps[planned->desc.bake_source->index]);
    }
}

bool graph_set_effect(const struct graph_step *step, struct graph_draw *draw, const struct effect *effect,
                      bool rasterised, struct error *err)
{
    draw->uniforms = effect->uniforms;
    draw->textures = effect->textures;
    draw->shader = plan_read_shader(step->planned, draw->planned, effect, rasterised, err);
    return draw->shader != NULL;
}

void graph_add_input(struct graph_step *step, struct graph_step *input)
{
    input->is_input = true;
    for (size_t i = 0; i < step->input_count; i++)
        if (step->inputs[i] == input)
            return;
    POINTER_PUSH(step->inputs, step->input_count) = input;
}

struct graph_step *graph_find_step(const struct graph *graph, const char *name, bool built_in)
{
    const struct step *planned = plan_find_step(graph->plan, name, built_in);
    return planned ? &graph->steps[planned->index] : NULL;
}

struct builtin_state graph_step_state(const struct graph *graph, const struct graph_step *step)
{
    return posing_state(&graph->posing, step->planned, (struct size){step->fitted.width, step->fitted.height});
}

bool graph_has_changed(const struct graph *graph, unsigned changes, uint64_t since)
{
    bool changed = false;
    for (int change = 0; change < CHANGE_COUNT; change++)
        changed |= changes & AFTER(change) && graph->changed_at[change] > since;
    return changed;
}

bool graph_needs_desktop(const struct graph *graph)
{
    for (const struct graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++)
        for (size_t i = 0; i < step->draw_count; i++)
            if (step->draws[i].shader->glsl.desktop)
                return true;
    return false;
}

const struct graph_draw *graph_find_cut(const struct graph *graph)
{
    for (size_t i = 0; i < graph->step_count; i++)
        if (graph->steps[i].cut)
            return graph->steps[i].cut;
    return graph->unwatched;
}

static void finish_playback(void *playback)
{
    gpu_texture_destroy(((struct playback *)playback)->uploaded);
}

void graph_finish(struct graph *graph)
{
    if (graph->prepared)
        graph->back_end->finish(graph);
    for (size_t i = 0; i < graph->step_count; i++) {
        struct graph_step *step = &graph->steps[i];
        if (step->back_end && step->back_end->finish_step)
            step->back_end->finish_step(step);
        free(step->inputs);
        free(step->storage_uses);
        free(step->playbacks);
        gpu_target_destroy(step->desc.output ? NULL : step->target); /* an output's is the device's */
        gpu_target_destroy(step->spare);
        gpu_texture_destroy(step->desc.bake_key.size ? NULL : step->baked); /* and so is one with a key */
    }
    for (size_t i = 0; i < graph->storage_count; i++) {
        gpu_buffer_destroy(graph->storages[i].buffer);
        gpu_buffer_destroy(graph->storages[i].saved);
    }
    map_finish(&graph->playbacks, finish_playback);
    warnings_finish(&graph->warnings);
    edges_destroy(graph->edges);
    posing_finish(&graph->posing);
    arena_finish(&graph->arena);
    *graph = (struct graph){0};
}
