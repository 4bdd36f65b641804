#include "model/model.h"

#include "base/text.h"

mat4s model_compose(vec3s translation, versors rotation, vec3s scale)
{
    mat4s turned = glms_quat_mat4(glms_quat_normalize(rotation));
    return glms_mat4_mul(glms_translate_make(translation), glms_scale(turned, scale));
}

struct model_node model_node_identity(const char *name, int parent)
{
    return (struct model_node){name, parent, glms_mat4_identity(), .scale = glms_vec3_one(),
                               .rotation = glms_quat_identity()};
}

void model_node_decompose(struct model_node *node)
{
    vec4s translation;
    mat4s rotation;
    glms_decompose(node->matrix, &translation, &rotation, &node->scale);
    node->translation = glms_vec3(translation);
    node->rotation = glms_mat4_quat(rotation);
}

const struct model *model_from_mesh(struct arena *arena, const struct mesh *mesh)
{
    struct single {
        struct model model;
        struct model_node node;
        struct part part;
        struct surface surface;
    } *single = arena_zeroed(arena, 1, sizeof *single);
    single->surface.mesh = *mesh;
    single->part.surface = &single->surface;
    single->node = model_node_identity("", -1);
    single->model =
        (struct model){.up = AXIS_Y, .nodes = &single->node, .node_count = 1, .parts = &single->part, .part_count = 1};
    return &single->model;
}

bool model_is_recentred(const struct model *model)
{
    return model->origin[0] != 0 || model->origin[1] != 0 || model->origin[2] != 0;
}

bool model_find_clip(const struct model *model, const char *wanted, const struct clip **out, struct error *err)
{
    *out = !wanted && model->clip_count ? model->clips : NULL;
    if (!wanted || !model->path)
        return true;
    double index;
    for (size_t i = model->clip_count; i-- > 0;)
        if (text_equal(model->clips[i].name, wanted))
            *out = &model->clips[i];
    if (!*out && text_to_number(wanted, &index) && index >= 0 && index < (double)model->clip_count &&
        index == floor(index))
        *out = &model->clips[(size_t)index];
    if (*out || text_equal(wanted, "none"))
        return true;
    error_at(err, IN_FILE(model->path), "the model has no animation `%s`", wanted);
    for (size_t i = 0; i < model->clip_count; i++)
        error_add_detail(err, "%zu: %s", i, model->clips[i].name);
    return error_hint(err, model->clip_count ? "give one of these names or numbers" : "it has no clips at all");
}
