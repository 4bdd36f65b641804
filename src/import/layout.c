#include "import/layout.h"

enum { SAMPLES = 8 }; /* of each part's vertices */

static vec3s sample(const struct model *model, const mat4s *matrices, size_t index)
{
    const struct part *part = &model->parts[index / SAMPLES];
    const struct mesh *mesh = &part->surface->mesh;
    vec3s point = vec3_at(mesh->points, mesh->vertices.rows * (index % SAMPLES) / SAMPLES);
    point = part->instance ? glms_mat4_mulv3(*part->instance, point, 1) : point;
    return glms_mat4_mulv3(matrices[part->node], point, 1);
}

struct layout layout_find(const struct model *model, struct arena *arena)
{
    mat4s *matrices = arena_zeroed(arena, model->node_count, sizeof *matrices);
    for (size_t i = 0; i < model->node_count; i++) {
        const struct model_node *node = &model->nodes[i];
        matrices[i] = node->parent < 0 ? node->matrix : glms_mat4_mul(matrices[node->parent], node->matrix);
    }
    struct layout layout = {matrices};
    size_t count = model->part_count * SAMPLES;
    for (size_t i = 0; i < count; i++)
        layout.middle = glms_vec3_muladds(sample(model, matrices, i), 1 / (float)count, layout.middle);
    for (size_t i = 0; i < count; i++)
        layout.spread += glms_vec3_distance(sample(model, matrices, i), layout.middle) / (float)count;
    return layout;
}

double layout_distance(const struct layout *layout, int node)
{
    return fmaxf(glms_vec3_distance(glms_vec3(layout->matrices[node].col[3]), layout->middle), layout->spread);
}
