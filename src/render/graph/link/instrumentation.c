/* What a plan's instrumentation changes in a draw. */
#include "render/graph/link/sources.h"

/* Black would hide most faults, and make some of its own. Two samplers get different pictures, as a transition needs.
 */
static void feed_samplers(struct graph *graph, struct graph_draw *draw)
{
    static const char *const pictures[] = {EMBEDDED_ROOT "scenes/assets/steel.png",
                                           EMBEDDED_ROOT "scenes/assets/copper.png"};
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    for (size_t i = 0, fed = 0; i < interface->uniform_count; i++) {
        const struct gpu_variable *sampler = &interface->uniforms[i];
        const struct entry *given = entries_find(&draw->textures, sampler->name);
        if (sampler->scalar != GPU_SAMPLER || sampler->shape != GPU_2D || sampler->texel != GPU_TEXEL_FLOAT ||
            sampler->array || (given && !given->is_parameter) || entries_find(&draw_object(draw)->bind, sampler->name))
            continue;
        struct bitmap bitmap = {.path = pictures[fed++ % COUNT_OF(pictures)]};
        struct entry entry = {sampler->name, .texture = texture_from_bitmap(&graph->arena, bitmap, NOWHERE)};
        draw->textures =
            entries_merge(&graph->arena, (struct entries){ARENA_CLONE(&graph->arena, entry), 1}, draw->textures);
    }
}

void link_instrumentation(struct graph *graph, const struct graph_step *step, struct graph_draw *draw)
{
    const struct instrumentation *instrumentation = &graph->plan->instrumentation;
    if (!draw->planned->shader || !draw->planned->group)
        return;
    if (instrumentation->way && graph->plan->setup->scene->is_shader)
        feed_samplers(graph, draw);
    bool mixes =
        object_gives(draw_object(draw), OBJECT_BLEND) && (draw->blend == BLEND_ADD || draw->blend == BLEND_CUSTOM);
    if (instrumentation->values == VALUES_WRITTEN && step->desc.output && step->desc.channel == CHANNEL_COLOR && !mixes)
        draw->blend = BLEND_STRAIGHT;
}

const double *link_instrumentation_sites(struct graph *graph, const struct graph_draw *draw)
{
    const struct instrumentation *instrumentation = &graph->plan->instrumentation;
    bool on = !instrumentation->shader.size || digest_equal(instrumentation->shader, draw->shader->digest);
    const double values[] = {(double)instrumentation->first, on ? (double)instrumentation->end : 0,
                             instrumentation->answer, 1};
    return arena_copy(&graph->arena, values, COUNT_OF(values), sizeof *values);
}

/* They rise from one uniform to the next in the first set, and fall in the second, so any two are in order in one. */
const double *link_unset_values(struct graph *graph, const struct graph_draw *draw, const struct gpu_variable *uniform)
{
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    int set = graph->plan->instrumentation.stand_ins, size = uniform->rows * uniform->columns;
    if (!set || uniform->scalar == GPU_BOOL)
        return uniform->initial;
    double *values = arena_zeroed(&graph->arena, (size_t)uniform->count, (size_t)size * sizeof *values);
    double place = (double)(uniform - interface->uniforms) / (double)interface->uniform_count;
    for (int i = 0; i < uniform->count * size; i++) {
        int row = i % size % uniform->rows, column = i % size / uniform->rows;
        double share = (place + (row + 0.5) / 4 / (double)interface->uniform_count) / 2;
        values[i] = uniform->columns > 1           ? row == column
                    : uniform->scalar != GPU_FLOAT ? 2
                    : set == 1                     ? 0.3 + share
                                                   : 0.8 - share;
    }
    return values;
}
