#include "render/call.h"

#include <stdlib.h>

#include "render/framing.h"

static struct size size_of(const struct texture_use *use)
{
    const struct gpu_target_desc *target = use->step ? gpu_target_desc(use->step->target) : NULL;
    return target ? (struct size){target->width, target->height} : use->size;
}

static void work_out(const struct plan *plan, const struct binding *binding, const struct gpu_variable *uniform,
                     const struct builtin_state *state, double *out)
{
    if (binding->builtin) {
        builtin_fit(binding->builtin->get(state), uniform, out);
    } else if (binding->seen_by) {
        struct viewpoint viewpoint = framing_viewpoint(plan, binding->seen_by, 0);
        builtin_fit(glms_mat4_mul(viewpoint.projection, viewpoint.view), uniform, out);
    } else {
        for (int i = 0; i < uniform->count; i++) {
            struct size size = size_of(&binding->uses[i]);
            for (int row = 0; row < uniform->rows; row++)
                *out++ = row == 0 ? size.width : row == 1 ? size.height : 1;
        }
    }
}

static void set_uniforms(const struct plan *plan, const struct call *call, const struct builtin_state *state)
{
    struct gpu_program *program = call->shader->program;
    const struct gpu_interface *interface = gpu_program_interface(program);
    for (size_t i = 0; i < interface->uniform_count; i++) {
        const struct gpu_variable *uniform = &interface->uniforms[i];
        const struct binding *binding = &call->bindings[i];
        if (uniform->scalar == GPU_SAMPLER) {
            for (int element = 0; element < uniform->count; element++) {
                const struct texture_use *use = &binding->uses[element];
                gpu_program_set_texture(program, i, element,
                                        use->step ? gpu_target_texture(use->step->target, use->texture->depth)
                                                  : use->uploaded,
                                        use->texture ? &use->texture->sampling : NULL);
            }
        } else if (binding->values) {
            gpu_program_set(program, i, binding->values);
        } else if (uniform->scalar != GPU_UNSUPPORTED) {
            double *values = memory_zeroed((size_t)uniform->count, 16 * sizeof *values);
            work_out(plan, binding, uniform, state, values);
            gpu_program_set(program, i, values);
            free(values);
        }
    }
}

/* A feed, and the buffer that was made for it if this frame's pose has changed its values. */
static struct gpu_buffer *feed_for(struct gpu *gpu, const struct input *input, const struct piece *piece,
                                   struct gpu_feed *feed)
{
    *feed = input->feed;
    if (!input->name || piece->mesh == &piece->surface->mesh)
        return NULL;
    const struct attribute *posed = attributes_find(&piece->mesh->vertices, input->name);
    if (!posed || posed->values == attributes_find(&piece->surface->mesh.vertices, input->name)->values)
        return NULL;
    struct gpu_buffer *buffer =
        gpu_buffer_create(gpu, posed->values, piece->mesh->vertices.rows * (size_t)posed->size * sizeof(float));
    feed->buffer = buffer;
    return buffer;
}

static const struct piece *piece_of(const struct call *call, double time, struct arena *poses)
{
    struct actor *actor = call->actor;
    if (!actor->pieces) {
        struct moment moment = framing_moment(actor, time);
        actor->pieces = pose_object(actor->object, &moment, poses);
    }
    return &actor->pieces[call->part];
}

static void issue(struct plan *plan, const struct call *call, const struct piece *piece, struct builtin_state state,
                  struct gpu_draw draw)
{
    enum { MOST_ATTRIBUTES = 64 }; /* twice what any driver links */
    struct gpu_program *program = call->shader->program;
    state.model = glms_mat4_mul(state.model, piece->transform);
    if (call->in_clip_space)
        state.model = state.viewpoint.view = state.viewpoint.projection = glms_mat4_identity();
    gpu_program_use(program);
    set_uniforms(plan, call, &state);

    struct gpu_feed feeds[MOST_ATTRIBUTES];
    struct gpu_buffer *made[MOST_ATTRIBUTES];
    size_t count = gpu_program_interface(program)->attribute_count;
    for (size_t i = 0; i < count; i++)
        made[i] = feed_for(plan->store->device->gpu, &call->inputs[i], piece, &feeds[i]);
    const struct mesh *mesh = call->mesh;
    mat4s model_view = glms_mat4_mul(state.viewpoint.view, state.model);
    draw.feeds = feeds;
    draw.indices = mesh->indices ? store_buffer(plan->store, mesh->indices, mesh->index_count, false) : NULL;
    draw.ranges = mesh->ranges;
    draw.range_count = mesh->range_count;
    draw.vertex_count = mesh->vertices.rows;
    draw.instances = call->actor->object->instances.rows;
    draw.mirrored = mesh->kind != MESH_FULLSCREEN && matrix_determinant(state.model) < 0;
    draw.model_view = (const float *)&model_view;
    draw.projection = (const float *)&state.viewpoint.projection;
    gpu_draw(program, &draw);
    for (size_t i = 0; i < count; i++)
        gpu_buffer_destroy(made[i]);
}

struct postponed {
    const struct call *call;
    float depth;
};

static int further_first(const void *a, const void *b)
{
    const struct postponed *first = a, *second = b;
    if (first->depth != second->depth)
        return first->depth < second->depth ? -1 : 1;
    return first->call < second->call ? -1 : 1;
}

static struct gpu_draw state_of(const struct call *call, enum cull cull)
{
    return (struct gpu_draw){.cull = cull, .depth = call->depth, .blend = call->blend};
}

void calls_draw(struct plan *plan, const struct step *step, const struct builtin_state *state, bool depth_only,
                struct arena *poses)
{
    struct postponed *later = NULL;
    size_t later_count = 0;
    mat4s to_eye = glms_mat4_mul(state->viewpoint.view, state->model);
    for (size_t i = 0; i < step->call_count; i++) {
        const struct call *call = &step->calls[i];
        const struct piece *piece = piece_of(call, state->time, poses);
        if (depth_only && call->mesh->kind != MESH_FULLSCREEN)
            issue(plan, call, piece, *state, (struct gpu_draw){.blend = BLEND_REPLACE});
        else if (!depth_only && !call->sorted)
            issue(plan, call, piece, *state, state_of(call, call->cull));
        else if (!depth_only)
            *ARRAY_PUSH(later, later_count) =
                (struct postponed){call, glms_mat4_mulv3(glms_mat4_mul(to_eye, piece->transform), call->centre, 1).z};
    }
    if (later)
        qsort(later, later_count, sizeof *later, further_first);
    for (size_t i = 0; i < later_count; i++) {
        const struct call *call = later[i].call;
        const struct piece *piece = piece_of(call, state->time, poses);
        /* The far side of a two-sided surface goes first. */
        if (call->cull == CULL_NONE && mesh_has_surface(call->mesh))
            issue(plan, call, piece, *state, state_of(call, CULL_FRONT));
        issue(plan, call, piece, *state, state_of(call, call->cull == CULL_NONE ? CULL_BACK : call->cull));
    }
    free(later);
}
