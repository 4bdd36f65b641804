#include "render/graph/uniforms.h"

#include <stdlib.h>

#include "render/graph/playback.h"

static struct size size_of(const struct texture_use *use)
{
    const struct gpu_target_desc *target = use->step ? gpu_target_desc(use->step->target) : NULL;
    return target ? (struct size){target->width, target->height} : use->size;
}

static double depth_of(const struct texture_use *use)
{
    return !use->texture ? 0 : use->step ? 1 : use->layers;
}

static struct gpu_texture *texture_of(const struct texture_use *use)
{
    if (!use->step)
        return use->playback ? use->playback->uploaded : use->uploaded;
    return use->step->desc.bake ? use->step->baked : gpu_target_texture(use->step->target, use->output);
}

static struct gpu_texture *image_of(const struct graph_step *step, const struct texture_use *use)
{
    return use->step == step && step->spare ? gpu_target_texture(step->spare, use->output) : texture_of(use);
}

static void compute_uniform(const struct graph *graph, const struct uniform_source *source,
                            const struct gpu_variable *uniform, const struct builtin_state *state, double *out)
{
    if (source->builtin) {
        struct builtin_state each = *state;
        for (; each.element < uniform->count; each.element++)
            builtin_fit(source->builtin->get(&each), uniform, each.element, out);
    } else if (source->seen_by) {
        struct viewpoint viewpoint =
            framing_viewpoint(&graph->posing.framing, source->seen_by->planned,
                              (struct size){source->seen_by->fitted.width, source->seen_by->fitted.height}, state, 0);
        mat4s matrix = glms_mat4_mul(viewpoint.projection, viewpoint.view);
        if (source->seen_by->desc.camera.unturned)
            matrix = glms_mat4_mul(matrix, matrix_rigid_inverse(state->turn));
        for (int i = 0; i < uniform->count; i++)
            builtin_fit(matrix, uniform, i, out);
    } else if (source->times) {
        for (int i = 0; i < uniform->count; i++)
            out[i] = playback_time(graph, source->uses[i].texture);
    } else {
        for (int i = 0; i < uniform->count; i++) {
            struct size size = size_of(&source->uses[i]);
            for (int row = 0; row < uniform->rows; row++)
                *out++ = row == 0 ? size.width : row == 1 ? size.height : depth_of(&source->uses[i]);
        }
    }
}

static void set_computed(const struct graph *graph, const struct graph_draw *draw, size_t index,
                         const struct builtin_state *state)
{
    const struct gpu_variable *uniform = &gpu_program_interface(draw->program)->uniforms[index];
    double *values = memory_zeroed((size_t)uniform->count, 16 * sizeof *values);
    compute_uniform(graph, &draw->uniform_sources[index], uniform, state, values);
    gpu_program_set(draw->program, index, values);
    free(values);
}

void uniforms_set(const struct graph *graph, const struct graph_step *step, const struct graph_draw *draw,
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
            set_computed(graph, draw, i, state);
        }
    }
}
