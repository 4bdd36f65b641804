#include "render/gl/issue.h"

#include <stdlib.h>
#include <string.h>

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

/* The same for an attribute that takes a built-in value for each instance. One alone needs no buffer. */
static struct gpu_buffer *feed_rows(struct gpu *gpu, const struct builtin *builtin,
                                    const struct gpu_variable *attribute, struct builtin_state state,
                                    const struct posed_instance *instances, size_t count, struct gpu_feed *feed)
{
    *feed = (struct gpu_feed){.size = attribute->columns * attribute->rows, .per_instance = true};
    float *rows = count > 1 ? memory_resize(NULL, count, (size_t)feed->size * sizeof *rows) : NULL;
    float *next = rows ? rows : feed->constant;
    for (size_t i = 0; i < count; i++) {
        posing_select(&state, &instances[i]);
        mat4s value = builtin->get(&state);
        for (int column = 0; column < attribute->columns; column++, next += attribute->rows)
            memcpy(next, value.raw[column], (size_t)attribute->rows * sizeof *next);
    }
    struct gpu_buffer *buffer = rows ? gpu_buffer_create(gpu, rows, (size_t)(next - rows) * sizeof *rows) : NULL;
    free(rows);
    feed->buffer = buffer;
    return buffer;
}

static bool is_mirrored(const struct graph_draw *draw, const struct builtin_state *state)
{
    return (draw->mesh->kind != MESH_FULLSCREEN && matrix_determinant(state->model) < 0) != draw->planned->y_down;
}

/* How many of the instances one call can draw. The state is the first one's. */
static size_t count_alike(const struct graph_draw *draw, struct builtin_state state,
                          const struct posed_instance *instances, size_t count)
{
    enum { MOST_IN_A_CALL = 4096 };
    bool mirrored = is_mirrored(draw, &state);
    size_t alike = 1;
    for (; draw->instanced && !draw->per_instance && alike < count && alike < MOST_IN_A_CALL; alike++) {
        const struct posed_instance *next = &instances[alike];
        posing_select(&state, next);
        if (next->draw != instances->draw || next->cull != instances->cull || next->indices || instances->indices ||
            next->part->mesh != instances->part->mesh || is_mirrored(draw, &state) != mirrored)
            break;
    }
    return alike;
}

static void issue(const struct graph *graph, const struct graph_draw *draw, const struct builtin_state *state,
                  const struct posed_instance *instance, size_t alike)
{
    enum { MOST_ATTRIBUTES = 64 }; /* twice what any driver links */
    struct gpu *gpu = graph_device(graph)->gpu;
    struct gpu_feed feeds[MOST_ATTRIBUTES];
    struct gpu_buffer *made[MOST_ATTRIBUTES];
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    size_t count = interface->attribute_count;
    for (size_t i = 0; i < count; i++) {
        const struct attribute_source *source = &draw->attribute_sources[i];
        made[i] = source->builtin
                      ? feed_rows(gpu, source->builtin, &interface->attributes[i], *state, instance, alike, &feeds[i])
                      : feed_for(gpu, source, instance->part, &feeds[i]);
    }

    const struct mesh *mesh = draw->mesh;
    const struct draw_range chosen = {mesh_has_surface(mesh) ? DRAW_TRIANGLES : mesh->ranges[0].mode, 0,
                                      instance->index_count};
    struct gpu_buffer *indices =
        instance->indices ? gpu_buffer_create(gpu, instance->indices, chosen.count * sizeof *instance->indices) : NULL;
    const mat4s model_view = glms_mat4_mul(state->viewpoint.view, state->model);
    const float id[4] = {-1, (float)instance->id, 0, 1};
    gpu_draw(draw->program, &(struct gpu_draw){
                                .feeds = feeds,
                                .indices = indices         ? indices
                                           : mesh->indices ? scene_cache_buffer(graph->plan->cache, mesh->indices,
                                                                                mesh->index_count, false)
                                                           : NULL,
                                .ranges = indices ? &chosen : mesh->ranges,
                                .range_count = indices ? 1 : mesh->range_count,
                                .vertex_count = mesh->vertices.rows,
                                .instances = draw->instanced ? alike : draw_object(draw)->instances.rows,
                                .cull = instance->cull,
                                .depth = draw->planned->depth,
                                .blend = draw->blend,
                                .state = draw->planned->state,
                                .patch = draw->patch,
                                .constant = draw->planned->writes_id ? id : NULL,
                                .mirrored = is_mirrored(draw, state),
                                .model_view = (const float *)&model_view,
                                .projection = (const float *)&state->viewpoint.projection,
                            });
    for (size_t i = 0; i < count; i++)
        gpu_buffer_destroy(made[i]);
    gpu_buffer_destroy(indices);
}

static void adapt_matrices(const struct draw *draw, struct builtin_state *state)
{
    struct viewpoint *viewpoint = &state->viewpoint;
    if (draw->in_clip_space)
        state->model = viewpoint->view = viewpoint->projection = glms_mat4_identity();
    if (draw->on_unit_quad)
        state->model =
            glms_scale(glms_translate_make((vec3s){{-1, draw->upside_down ? 1 : -1, 0}}), (vec3s){{2, 2, 1}});
    if (!draw->y_down)
        return;
    const mat4s flip = glms_scale_make((vec3s){{1, -1, 1}});
    state->model = glms_mat4_mul(flip, draw->upside_down ? glms_mat4_mul(state->model, flip) : state->model);
    viewpoint->view = glms_mat4_mul(flip, glms_mat4_mul(viewpoint->view, flip));
    viewpoint->projection = glms_mat4_mul(viewpoint->projection, flip);
    viewpoint->eye.y *= -1;
}

void issue_instances(struct graph *graph, const struct graph_step *step, struct builtin_state state,
                     const struct posed_instance *instances, size_t count)
{
    const struct viewpoint viewpoint = state.viewpoint;
    const double frame = state.frame;
    for (size_t i = 0, alike = 0; i < count; i += alike) {
        const struct graph_draw *draw = graph_draw_of(step, &instances[i]);
        state.viewpoint = viewpoint;
        if (draw->issuer) {
            for (alike = 1; i + alike < count && graph_draw_of(step, &instances[i + alike])->issuer == draw->issuer;)
                alike++;
            draw->issuer(graph, step, &state, instances + i, alike);
            continue;
        }
        posing_select(&state, &instances[i]);
        adapt_matrices(draw->planned, &state);
        double period = draw_object(draw)->frame_period;
        state.frame = period ? frame - period * floor(frame / period) : frame;
        uniforms_set(graph, step, draw, &state);
        alike = count_alike(draw, state, instances + i, count - i);
        issue(graph, draw, &state, instances + i, alike);
    }
}

void issue_dispatch(const struct graph *graph, const struct graph_step *step, struct builtin_state state)
{
    const struct graph_draw *draw = step->draws;
    const int *each = gpu_program_interface(draw->program)->group_size;
    const int covering[] = {(state.size.width + each[0] - 1) / each[0], (state.size.height + each[1] - 1) / each[1], 1};
    state.model = state.turn;
    uniforms_set(graph, step, draw, &state);
    gpu_dispatch(draw->program, step->desc.dispatch.groups ? step->desc.dispatch.groups : covering);
}
