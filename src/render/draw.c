#include "render/draw.h"

#include <stdlib.h>

static struct size size_of(const struct texture_use *use)
{
    const struct gpu_target_desc *target = use->step ? gpu_target_desc(use->step->target) : NULL;
    return target ? (struct size){target->width, target->height} : use->size;
}

static double depth_of(const struct texture_use *use)
{
    return !use->texture ? 0 : use->step || use->texture->cube ? 1 : (double)use->texture->bitmap_count;
}

static struct gpu_texture *texture_of(const struct texture_use *use)
{
    if (!use->step)
        return use->uploaded;
    return use->step->desc.bake ? use->step->baked : gpu_target_texture(use->step->target, use->output);
}

static struct gpu_texture *image_of(const struct step *step, const struct texture_use *use)
{
    return use->step == step && step->spare ? gpu_target_texture(step->spare, use->output) : texture_of(use);
}

static void compute_uniform(const struct plan *plan, const struct uniform_source *source,
                            const struct gpu_variable *uniform, const struct builtin_state *state, double *out)
{
    if (source->builtin) {
        struct builtin_state each = *state;
        for (; each.element < uniform->count; each.element++)
            builtin_fit(source->builtin->get(&each), uniform, each.element, out);
    } else if (source->seen_by) {
        struct viewpoint viewpoint = framing_viewpoint(&plan->framing, source->seen_by, state, 0);
        mat4s matrix = glms_mat4_mul(viewpoint.projection, viewpoint.view);
        if (source->seen_by->desc.camera.unturned)
            matrix = glms_mat4_mul(matrix, matrix_rigid_inverse(state->turn));
        for (int i = 0; i < uniform->count; i++)
            builtin_fit(matrix, uniform, i, out);
    } else {
        for (int i = 0; i < uniform->count; i++) {
            struct size size = size_of(&source->uses[i]);
            for (int row = 0; row < uniform->rows; row++)
                *out++ = row == 0 ? size.width : row == 1 ? size.height : depth_of(&source->uses[i]);
        }
    }
}

void draw_use_program(const struct plan *plan, const struct step *step, const struct draw *draw,
                      const struct builtin_state *state)
{
    struct gpu_program *program = draw->program;
    const struct gpu_interface *interface = gpu_program_interface(program);
    gpu_program_use(program);
    for (size_t i = 0; i < interface->storage_block_count; i++)
        gpu_program_set_storage(program, i, draw->storages[i] ? draw->storages[i]->buffer : NULL);
    for (size_t i = 0; i < interface->uniform_count; i++) {
        const struct gpu_variable *uniform = &interface->uniforms[i];
        const struct uniform_source *source = &draw->uniform_sources[i];
        if (uniform->scalar == GPU_SAMPLER) {
            for (int element = 0; element < uniform->count; element++) {
                const struct texture_use *use = &source->uses[element];
                gpu_program_set_texture(program, i, element, texture_of(use),
                                        use->texture ? &use->texture->sampling : NULL);
            }
        } else if (uniform->scalar == GPU_IMAGE) {
            gpu_program_set_image(program, i, image_of(step, source->uses));
        } else if (source->values) {
            gpu_program_set(program, i, source->values);
        } else if (uniform->scalar != GPU_UNSUPPORTED) {
            double *values = memory_zeroed((size_t)uniform->count, 16 * sizeof *values);
            compute_uniform(plan, source, uniform, state, values);
            gpu_program_set(program, i, values);
            free(values);
        }
    }
}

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

const struct posed_part *draw_pose(const struct draw *draw, double time, struct arena *poses)
{
    struct instance *instance = draw->instance;
    if (!instance->pose.parts) {
        struct moment moment = moment_at(instance->given->moment, time);
        instance->pose = moment_pose(instance->given->object, &moment, poses);
    }
    return &instance->pose.parts[draw->part];
}

static void issue(struct plan *plan, const struct step *step, const struct draw *draw, const struct posed_part *part,
                  struct builtin_state state, struct gpu_draw desc)
{
    enum { MOST_ATTRIBUTES = 64 }; /* twice what any driver links */
    struct gpu_program *program = draw->program;
    state.model = glms_mat4_mul(state.turn, part->transform);
    if (draw->in_clip_space)
        state.model = state.viewpoint.view = state.viewpoint.projection = glms_mat4_identity();
    draw_use_program(plan, step, draw, &state);

    struct gpu_feed feeds[MOST_ATTRIBUTES];
    struct gpu_buffer *made[MOST_ATTRIBUTES];
    size_t count = gpu_program_interface(program)->attribute_count;
    for (size_t i = 0; i < count; i++)
        made[i] = feed_for(plan->cache->device->gpu, &draw->attribute_sources[i], part, &feeds[i]);
    const struct mesh *mesh = draw->mesh;
    mat4s model_view = glms_mat4_mul(state.viewpoint.view, state.model);
    desc.feeds = feeds;
    desc.indices = mesh->indices ? scene_cache_buffer(plan->cache, mesh->indices, mesh->index_count, false) : NULL;
    desc.ranges = mesh->ranges;
    desc.range_count = mesh->range_count;
    desc.vertex_count = mesh->vertices.rows;
    desc.instances = draw_object(draw)->instances.rows;
    desc.mirrored = mesh->kind != MESH_FULLSCREEN && matrix_determinant(state.model) < 0;
    desc.model_view = (const float *)&model_view;
    desc.projection = (const float *)&state.viewpoint.projection;
    gpu_draw(program, &desc);
    for (size_t i = 0; i < count; i++)
        gpu_buffer_destroy(made[i]);
}

static int further_first(const void *a, const void *b)
{
    const struct ordered_draw *first = a, *second = b;
    if (first->depth != second->depth)
        return first->depth < second->depth ? -1 : 1;
    if (first->draw != second->draw)
        return first->draw < second->draw ? -1 : 1;
    return first->cull == CULL_FRONT ? -1 : 1;
}

struct ordered_draw *draws_in_order(const struct step *step, const struct builtin_state *state, struct arena *poses,
                                    size_t *count)
{
    struct ordered_draw *order = memory_zeroed(2 * step->draw_count, sizeof *order), *next = order;
    for (const struct draw *draw = step->draws; draw < step->draws + step->draw_count; draw++)
        if (!draw->sorted)
            *next++ = (struct ordered_draw){draw, draw_pose(draw, state->time, poses), draw->cull};
    struct ordered_draw *sorted = next;
    mat4s to_eye = glms_mat4_mul(state->viewpoint.view, state->turn);
    for (const struct draw *draw = step->draws; draw < step->draws + step->draw_count; draw++) {
        if (!draw->sorted)
            continue;
        const struct posed_part *part = draw_pose(draw, state->time, poses);
        float depth = glms_mat4_mulv3(glms_mat4_mul(to_eye, part->transform), draw->centre, 1).z;
        /* The far side of a two-sided surface goes first. */
        if (draw->cull == CULL_NONE && mesh_has_surface(draw->mesh))
            *next++ = (struct ordered_draw){draw, part, CULL_FRONT, depth};
        *next++ = (struct ordered_draw){draw, part, draw->cull == CULL_NONE ? CULL_BACK : draw->cull, depth};
    }
    qsort(sorted, (size_t)(next - sorted), sizeof *sorted, further_first);
    *count = (size_t)(next - order);
    return order;
}

static struct gpu_draw state_of(const struct draw *draw, enum cull cull)
{
    return (struct gpu_draw){.cull = cull,
                             .depth = draw->depth,
                             .blend = draw->blend,
                             .state = draw->state,
                             .patch = draw->patch,
                             .constant = draw->constant};
}

void draws_issue(struct plan *plan, const struct step *step, const struct builtin_state *state, struct arena *poses)
{
    size_t count;
    struct ordered_draw *order = draws_in_order(step, state, poses, &count);
    for (size_t i = 0; i < count; i++)
        if (!order[i].draw->deferred)
            issue(plan, step, order[i].draw, order[i].part, *state, state_of(order[i].draw, order[i].cull));
    free(order);
}

void draws_dispatch(struct plan *plan, const struct step *step, struct builtin_state state)
{
    const struct draw *draw = step->draws;
    const int *each = gpu_program_interface(draw->program)->group_size;
    const int covering[] = {(state.size.width + each[0] - 1) / each[0], (state.size.height + each[1] - 1) / each[1], 1};
    state.model = state.turn;
    draw_use_program(plan, step, draw, &state);
    gpu_dispatch(draw->program, step->desc.dispatch.groups ? step->desc.dispatch.groups : covering);
}
