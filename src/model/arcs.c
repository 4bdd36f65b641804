#include "model/arcs.h"

/* A chord whose ends' normals differ by an angle lies an eighth of that times its length from its arc. */
vec3s arc_sagitta(const struct posed_part *part, uint32_t a, uint32_t b)
{
    const struct mesh *mesh = &part->surface->mesh;
    const struct attribute *normals = part->surface->edges ? attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL) : NULL;
    if (!normals)
        return glms_vec3_zero();
    vec3s first = vec3_at(normals->values, a), second = vec3_at(normals->values, b);
    vec3s chord = glms_vec3_sub(vec3_at(mesh->points, a), vec3_at(mesh->points, b));
    return glms_vec3_scale(vec3_unit(glms_vec3_add(first, second)),
                           glms_vec3_dot(glms_vec3_sub(first, second), chord) / 8);
}

/* Of the chords, and then of the arcs, which are taken as parabolas. */
static void widen(const struct posed_part *part, uint32_t a, uint32_t b, vec3s low[2], vec3s high[2])
{
    vec3s from = glms_mat4_mulv3(part->transform, vec3_at(part->mesh->points, a), 1),
          to = glms_mat4_mulv3(part->transform, vec3_at(part->mesh->points, b), 1),
          sagitta = glms_mat4_mulv3(part->transform, arc_sagitta(part, a, b), 0), peak = from;
    for (int c = 0; c < 3; c++) {
        float way = to.raw[c] - from.raw[c], bulge = 4 * sagitta.raw[c], share = (1 + way / bulge) / 2;
        peak.raw[c] += fabsf(way) < fabsf(bulge) ? share * (way + (1 - share) * bulge) : 0;
    }
    for (int i = 0; i < 2; i++) {
        low[i] = glms_vec3_minv(low[i], i ? glms_vec3_minv(from, peak) : from);
        high[i] = glms_vec3_maxv(high[i], i ? glms_vec3_maxv(from, peak) : from);
    }
}

vec3s arcs_extra_size(const struct model *model)
{
    bool curved = false;
    for (size_t i = 0; i < model->part_count; i++)
        curved |= model->parts[i].surface->edges != NULL;
    if (!curved)
        return glms_vec3_zero();
    struct arena arena = {0};
    const struct pose pose = pose_points(model, NULL, 0, glms_mat4_identity(), &arena);
    vec3s low[] = {glms_vec3_fill(INFINITY), glms_vec3_fill(INFINITY)},
          high[] = {glms_vec3_fill(-INFINITY), glms_vec3_fill(-INFINITY)};
    for (const struct posed_part *part = pose.parts; part < pose.parts + model->part_count; part++) {
        for (const struct draw_range *range = part->mesh->ranges; range < part->mesh->ranges + part->mesh->range_count;
             range++) {
            for (size_t i = 0, total = mesh_primitive_count(range); i < total; i++) {
                uint32_t corners[3];
                for (int count = mesh_primitive(part->mesh, range, i, corners), c = 0; c < count; c++)
                    widen(part, corners[c], corners[(c + 1) % count], low, high);
            }
        }
    }
    arena_finish(&arena);
    return glms_vec3_add(glms_vec3_sub(high[1], high[0]), glms_vec3_sub(low[0], low[1]));
}
