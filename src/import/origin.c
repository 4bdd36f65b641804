/* Models that lie so far from the origin that floats cannot hold their shape. */
#include "import/importer.h"
#include "model/pose.h"

/* A model's size as a share of its distance. At the first, rounding to 24 bits begins to show in its shading; at the
 * second, the model spans only about a thousand steps. */
#define FAR 1e-3F
#define ROUNDED 1e-4F

/* Of the first part's vertices, which is enough to show that most models are not far. */
static vec3s some_span(const struct model *model)
{
    const struct mesh *mesh = &model->parts->surface->mesh;
    return glms_vec3_sub(vec3_at(mesh->points, 0), vec3_at(mesh->points, mesh->vertices.rows / 2));
}

static bool vertices_are_rounded(const struct model *model)
{
    vec3s low = vec3_at(model->parts->surface->mesh.points, 0), high = low;
    if (glms_vec3_norm(some_span(model)) > glms_vec3_norm(low) * ROUNDED)
        return false;
    for (size_t i = 0; i < model->part_count; i++)
        mesh_widen_bounds(&model->parts[i].surface->mesh, &low, &high);
    float size = glms_vec3_distance(low, high);
    return size > 0 && size < glms_vec3_norm(low) * ROUNDED;
}

/* The size of the model at rest, as a share of the distance to where its nodes put its first part. */
static float size_for_distance(const struct model *model, vec3s *centre, struct arena *arena)
{
    struct model first = *model;
    first.part_count = 1;
    const struct posed_part *parts = pose_model(&first, NULL, 0, glms_mat4_identity(), arena).parts;
    *centre = glms_mat4_mulv3(parts->transform, vec3_at(parts->mesh->points, 0), 1);
    float distance = glms_vec3_norm(*centre);
    if (!(glms_vec3_norm(glms_mat4_mulv3(parts->transform, some_span(model), 0)) < distance * FAR) ||
        !(distance < MAX_COORDINATE) || glms_vec3_norm(glms_vec3(parts->transform.col[3])) < distance / 2)
        return 1;
    parts = pose_model(model, NULL, 0, glms_mat4_identity(), arena).parts;
    vec3s low = *centre, high = low;
    for (const struct posed_part *part = parts; part < parts + model->part_count; part++) {
        for (size_t i = 0; i < part->mesh->vertices.rows; i++) {
            vec3s point = glms_mat4_mulv3(part->transform, vec3_at(part->mesh->points, i), 1);
            low = glms_vec3_minv(low, point);
            high = glms_vec3_maxv(high, point);
        }
    }
    return glms_vec3_distance(low, high) / distance;
}

static bool a_root_travels(const struct model *model)
{
    for (const struct clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (size_t i = 0; i < clip->track_count; i++)
            if (clip->tracks[i].path == TRACK_TRANSLATION && model->nodes[clip->tracks[i].node].parent < 0)
                return true;
    return false;
}

static void move_roots(struct model *model, vec3s centre, struct arena *arena)
{
    struct model_node *nodes = arena_copy(arena, model->nodes, model->node_count, sizeof *nodes);
    for (int c = 0; c < 3; c++) {
        model->origin[c] = centre.raw[c];
        for (struct model_node *node = nodes; node < nodes + model->node_count; node++)
            if (node->parent < 0)
                node->translation.raw[c] = node->matrix.raw[3][c] -= centre.raw[c];
    }
    model->nodes = nodes;
}

void import_settle_origin(struct importer *importer)
{
    struct model *model = importer->model;
    if (!model->parts->surface->mesh.vertices.rows)
        return;
    vec3s centre;
    float share = size_for_distance(model, &centre, &importer->scratch);
    bool moves = share < FAR && !importer->keep_coordinates && !(model->clip_count && a_root_travels(model));
    if (moves)
        move_roots(model, centre, importer->arena);
    if ((share < ROUNDED && !moves) || vertices_are_rounded(model))
        importer_warn(importer, WARNING_APPROXIMATED, "move it to the origin before exporting",
                      "the model lies so far from the origin, for its size, that its shape is rounded");
}
