#include "render/gl/issue.h"

#include "render/graph/uniforms.h"

/* A feed, and the buffer that was made for it if this frame's pose has changed its values. */
static struct gpu_buffer *feed_for(struct gpu *gpu, const struct attribute_source *input, const struct posed_part *part,
                                   struct gpu_feed *feed)
{
    *feed = input->feed;
    if (!input->name || part->mesh == &part->surface->mesh)
        return NULL;
    const struct attribute *posed = attributes_find(&part->mesh->vertices, input->name);
    if (!posed || posed->values == attributes_find(&part->surface->mesh.vertices, input->name)->values)
        return NULL;
    struct gpu_buffer *buffer =
        gpu_buffer_create(gpu, posed->values, part->mesh->vertices.rows * (size_t)posed->size * sizeof(float));
    feed->buffer = buffer;
    return buffer;
}

static void issue(const struct graph *graph, const struct graph_draw *draw, const struct posed_instance *instance,
                  const struct builtin_state *state)
{
    enum { MOST_ATTRIBUTES = 64 }; /* twice what any driver links */
    struct gpu_feed feeds[MOST_ATTRIBUTES];
    struct gpu_buffer *made[MOST_ATTRIBUTES];
    size_t count = gpu_program_interface(draw->program)->attribute_count;
    for (size_t i = 0; i < count; i++)
        made[i] = feed_for(graph_device(graph)->gpu, &draw->attribute_sources[i], instance->part, &feeds[i]);

    const struct mesh *mesh = draw->mesh;
    const mat4s model_view = glms_mat4_mul(state->viewpoint.view, state->model);
    const float id[4] = {-1, (float)instance->id, 0, 1};
    gpu_draw(draw->program, &(struct gpu_draw){
                                .feeds = feeds,
                                .indices = mesh->indices ? scene_cache_buffer(graph->plan->cache, mesh->indices,
                                                                              mesh->index_count, false)
                                                         : NULL,
                                .ranges = mesh->ranges,
                                .range_count = mesh->range_count,
                                .vertex_count = mesh->vertices.rows,
                                .instances = draw_object(draw)->instances.rows,
                                .cull = instance->cull,
                                .depth = draw->planned->depth,
                                .blend = draw->blend,
                                .state = draw->planned->state,
                                .patch = draw->patch,
                                .constant = draw->planned->writes_id ? id : NULL,
                                .mirrored = mesh->kind != MESH_FULLSCREEN && matrix_determinant(state->model) < 0,
                                .model_view = (const float *)&model_view,
                                .projection = (const float *)&state->viewpoint.projection,
                            });
    for (size_t i = 0; i < count; i++)
        gpu_buffer_destroy(made[i]);
}

void issue_instances(const struct graph *graph, const struct graph_step *step, struct builtin_state state,
                     const struct posed_instance *instances, size_t count)
{
    const struct viewpoint viewpoint = state.viewpoint;
    for (size_t i = 0; i < count; i++) {
        const struct graph_draw *draw = graph_draw_of(step, &instances[i]);
        posing_select(&state, &instances[i]);
        state.viewpoint = viewpoint;
        if (draw->planned->in_clip_space)
            state.model = state.viewpoint.view = state.viewpoint.projection = glms_mat4_identity();
        /* gpu_draw may use a program of its own to finish what a user's shader drew. */
        if (i && instances[i - 1].draw == instances[i].draw && !draw->planned->shader && draw->blend != BLEND_NONE)
            uniforms_set_instance(graph, draw, &state);
        else
            uniforms_set_all(graph, step, draw, &state);
        issue(graph, draw, &instances[i], &state);
    }
}

void issue_dispatch(const struct graph *graph, const struct graph_step *step, struct builtin_state state)
{
    const struct graph_draw *draw = step->draws;
    const int *each = gpu_program_interface(draw->program)->group_size;
    const int covering[] = {(state.size.width + each[0] - 1) / each[0], (state.size.height + each[1] - 1) / each[1], 1};
    state.model = state.turn;
    uniforms_set_all(graph, step, draw, &state);
    gpu_dispatch(draw->program, step->desc.dispatch.groups ? step->desc.dispatch.groups : covering);
}
