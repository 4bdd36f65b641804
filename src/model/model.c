#include "model/model.h"

#include <stdlib.h>

#include "base/text.h"

mat4s model_compose(vec3s translation, versors rotation, vec3s scale)
{
    mat4s turned = glms_quat_mat4(glms_quat_normalize(rotation));
    return glms_mat4_mul(glms_translate_make(translation), glms_scale(turned, scale));
}

struct model_node model_node_identity(const char *name, int parent)
{
    return (struct model_node){name, parent, .matrix = glms_mat4_identity(), .scale = glms_vec3_one(),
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

/* From each vertex through its copies, to 0. */
static uint32_t *chain_copies(const struct surface *surface, size_t rows, const uint32_t *sources)
{
    uint32_t *next = memory_zeroed(surface->mesh.vertices.rows, sizeof *next);
    for (size_t copy = rows; copy < surface->mesh.vertices.rows; copy++) {
        next[copy] = next[sources[copy - rows]];
        next[sources[copy - rows]] = (uint32_t)copy;
    }
    return next;
}

static void copy_influences(struct surface *surface, const uint32_t *next, struct arena *arena)
{
    struct influence *all = NULL;
    size_t count = 0;
    for (size_t i = 0; i < surface->influence_count; i++) {
        struct influence influence = surface->influences[i];
        do
            *ARRAY_PUSH(all, count) = influence;
        while ((influence.vertex = next[influence.vertex]));
    }
    surface->influences = arena_adopt(arena, all);
    surface->influence_count = count;
}

static void copy_displacements(struct morph_target *target, const uint32_t *next, struct arena *arena)
{
    struct displacement *all = NULL;
    size_t count = 0;
    for (size_t i = 0; i < target->displacement_count; i++) {
        struct displacement displacement = target->displacements[i];
        do
            *ARRAY_PUSH(all, count) = displacement;
        while ((displacement.vertex = next[displacement.vertex]));
    }
    target->displacements = arena_adopt(arena, all);
    target->displacement_count = count;
}

/* For an optional list with four bytes for each vertex. */
static const void *with_copies(const void *values, size_t rows, const uint32_t *sources, size_t copies,
                               struct arena *arena)
{
    struct attribute attribute = {.size = 1, .values = values};
    if (values)
        attribute_append_copies(&attribute, rows, sources, copies, arena);
    return attribute.values;
}

/* After copies have been appended to the first `rows` of its vertices. */
static void copy_deformation(struct surface *surface, size_t rows, const uint32_t *sources, struct arena *arena)
{
    size_t copies = surface->mesh.vertices.rows - rows;
    if (!copies)
        return;
    uint32_t *next = chain_copies(surface, rows, sources);
    copy_influences(surface, next, arena);
    struct morph_target *targets = arena_copy(arena, surface->targets, surface->target_count, sizeof *targets);
    for (struct morph_target *target = targets; target < targets + surface->target_count; target++) {
        struct attribute *offsets = arena_copy(arena, target->offsets, target->offset_count, sizeof *offsets);
        for (size_t i = 0; i < target->offset_count; i++)
            attribute_append_copies(&offsets[i], rows, sources, copies, arena);
        target->offsets = offsets;
        copy_displacements(target, next, arena);
    }
    surface->targets = targets;
    surface->dual_quaternion = with_copies(surface->dual_quaternion, rows, sources, copies, arena);
    surface->normal_groups = with_copies(surface->normal_groups, rows, sources, copies, arena);
    free(next);
}

/* Gives each corner a vertex of its own, with its triangle's normal. */
static void make_facets(struct surface *surface, struct arena *arena)
{
    struct mesh *mesh = &surface->mesh;
    const uint32_t *given;
    size_t rows = mesh->vertices.rows, copies = 0, count = mesh_triangles(mesh, arena, &given);
    uint32_t *corners = arena_zeroed(arena, count * 3, sizeof *corners),
             *sources = memory_zeroed(count * 3, sizeof *sources);
    bool *used = memory_zeroed(rows, sizeof *used);
    for (size_t i = 0; i < count * 3; i++) {
        corners[i] = used[given[i]] ? (uint32_t)(rows + copies) : given[i];
        if (used[given[i]])
            sources[copies++] = given[i];
        used[given[i]] = true;
    }
    mesh_append_copies(mesh, sources, copies, arena);
    mesh_set_triangles(mesh, corners, count);
    mesh_make_normals(mesh, arena);
    copy_deformation(surface, rows, sources, arena);
    free(sources);
    free(used);
}

const struct surface *model_surface_with_tangents(const struct surface *surface, const struct tangent_space *space,
                                                  struct arena *arena)
{
    struct surface *made = ARENA_CLONE(arena, *surface);
    if (surface->flat && !space->keeps_vertices) {
        make_facets(made, arena);
        made->flat = false;
        made->made_facets = true;
    }
    size_t rows = made->mesh.vertices.rows;
    copy_deformation(made, rows, tangents_make(&made->mesh, space, arena), arena);
    struct tangent_space again = *space;
    again.keeps_vertices = true;
    made->made_tangents = ARENA_CLONE(arena, again);
    return made;
}

mat4s model_upright(enum axis up)
{
    static const mat4s upright[] = {
        [AXIS_X] = {{{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
        [AXIS_Y] = {GLM_MAT4_IDENTITY_INIT},
        [AXIS_Z] = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}},
    };
    return upright[up];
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
