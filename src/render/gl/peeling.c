#include "render/gl/peeling.h"

#include <limits.h>
#include <stdlib.h>

#include "render/gl/bsp.h"
#include "render/gl/issue.h"

int peeling_samples(const struct graph *graph, const struct graph_step *step)
{
    const struct step_target *target = &step->desc.target;
    int wanted = target->samples ? target->samples : graph->samples, samples = 4; /* drivers round up */
    int most = gpu_info(graph->gpu)->has[GPU_SAMPLE_MASKS] ? gpu_max_samples(graph->gpu, target->format) : 1;
    while (samples < wanted && samples < most && samples < GPU_MOST_LAYERED_SAMPLES)
        samples *= 2;
    return wanted > 1 && most > 1 ? samples : 1;
}

void peeling_add(struct effect *effect, const struct graph *graph, const struct graph_step *step)
{
    effect_define(effect, "LAYERS", text_format(effect->arena, "%d", step->layer_samples));
    if (step->layer_samples > 1)
        effect->shader.version = gpu_info(graph->gpu)->desktop ? "430" : "310 es";
    effect->other_samplers += GPU_LAYER_SAMPLERS;
}

struct layered {
    struct graph *graph;
    const struct graph_step *step;
    struct gpu_target *target;
    struct builtin_state state;
    const struct posed_instance *instances;
    size_t count;
};

/* The step as it is with each layered draw's stand-in. */
static struct graph_step for_depths(const struct graph_step *step)
{
    struct graph_step copy = *step;
    copy.draws = memory_zeroed(step->draw_count, sizeof *copy.draws);
    for (size_t i = step->planned->list.count; i < step->draw_count; i++)
        copy.draws[step->draws[i].planned - step->planned->list.draws] = step->draws[i];
    return copy;
}

/* Glass lets light through even where its alpha is 1. */
static bool may_hide(const struct posed_instance *instance)
{
    const struct material_use *use = &instance->draw->group->use;
    return (use->material.color[3] >= 1 || instance->draw->by_coverage) && !material_is_glass(use);
}

static void issue_pass(void *user, enum gpu_layer_pass pass)
{
    const struct layered *all = user;
    if (pass == GPU_LAYER_BLEND) {
        issue_instances(all->graph, all->step, all->state, all->instances, all->count);
        return;
    }
    struct graph_step step = for_depths(all->step);
    for (size_t first = 0, end = 0; first < all->count; first = ++end) {
        while (end < all->count && (pass == GPU_LAYER_FIND || may_hide(&all->instances[end])))
            end++;
        issue_instances(all->graph, &step, all->state, all->instances + first, end - first);
    }
    free(step.draws);
}

static void draw_leaf(void *user, const struct posed_instance *instances, size_t count, bool flat)
{
    struct layered *leaf = user;
    leaf->instances = instances;
    leaf->count = count;
    /* Thousands of lines can meet in one pixel, and each layer there would draw them all again. */
    enum { MOST_LAYERS_OF_LINES = 16 };
    unsigned most = UINT_MAX;
    for (size_t i = 0; i < count; i++)
        most = mesh_has_surface(instances[i].draw->mesh) ? most : MOST_LAYERS_OF_LINES;
    /* A scene's pass may be read for its depths, and only peeling writes those of opaque texels. */
    gpu_target_draw_layers(leaf->target, flat && leaf->step->desc.built_in ? 1 : most, issue_pass, leaf);
}

static bool is_peeled(const struct graph_step *step, const struct posed_instance *instance)
{
    return instance->draw->layered && !graph_draw_of(step, instance)->issuer;
}

void peeling_issue(struct graph *graph, const struct graph_step *step, struct gpu_target *target,
                   struct builtin_state state, const struct posed_instance *instances, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool peeled = is_peeled(step, &instances[first]);
        while (end < count && is_peeled(step, &instances[end]) == peeled)
            end++;
        if (peeled)
            bsp_visit(state, instances + first, end - first, draw_leaf, &(struct layered){graph, step, target, state});
        else
            issue_instances(graph, step, state, instances + first, end - first);
    }
}
