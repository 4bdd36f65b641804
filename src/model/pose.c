#include "model/pose.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/text.h"
#include "model/dual_quaternion.h"

static void apply_track(const struct track *track, double time, struct model_node *node, struct arena *arena)
{
    if (track->path == TRACK_WEIGHTS) {
        float *weights = arena_zeroed(arena, track->size, sizeof *weights);
        track_sample(track, time, weights);
        node->weights = weights;
        node->weight_count = track->size;
        return;
    }
    float *const members[] = {node->translation.raw, node->rotation.raw, node->scale.raw};
    track_sample(track, time, members[track->path]);
    node->matrix = model_compose(node->translation, node->rotation, node->scale);
}

/* A copy of the nodes, animated, with each matrix leading to the model's space. */
static const struct model_node *pose_nodes(const struct model *model, const struct clip *clip, double time,
                                           struct arena *arena)
{
    struct model_node *nodes = arena_copy(arena, model->nodes, model->node_count, sizeof *nodes);
    if (clip && clip->evaluate)
        clip->evaluate(clip->data, time, nodes, arena);
    for (size_t i = 0; clip && !clip->evaluate && i < clip->track_count; i++) {
        const struct track *track = &clip->tracks[i];
        apply_track(track, time, &nodes[track->node], arena);
    }
    for (size_t i = 0; i < model->node_count; i++)
        if (nodes[i].parent >= 0)
            nodes[i].matrix = glms_mat4_mul(nodes[nodes[i].parent].matrix, nodes[i].matrix);
    return nodes;
}

static void add_offsets(float *sum, size_t size, const struct attribute *offsets, float weight, size_t rows)
{
    size_t width = (size_t)offsets->size;
    for (size_t i = 0; i < rows; i++)
        for (size_t c = 0; c < width; c++)
            sum[i * size + c] += weight * offsets->values[i * width + c];
}

/* Leaves an attribute that no target changes as it is. */
static void morph_attribute(const struct surface *surface, const struct model_node *node, struct attribute *attribute,
                            struct arena *arena)
{
    size_t rows = surface->mesh.vertices.rows, size = (size_t)attribute->size;
    bool positions = text_equal(attribute->name, ATTRIBUTE_POSITION);
    float *sum = NULL;
    for (size_t i = 0; i < surface->target_count; i++) {
        const struct morph_target *target = &surface->targets[i];
        float weight = i < node->weight_count ? node->weights[i] : target->weight;
        const struct attribute *offsets = NULL;
        for (size_t k = 0; k < target->offset_count; k++)
            offsets = text_equal(target->offsets[k].name, attribute->name) ? &target->offsets[k] : offsets;
        size_t displaced = positions ? target->displacement_count : 0;
        if (weight == 0 || !(offsets || displaced))
            continue;
        sum = sum ? sum : arena_copy(arena, attribute->values, rows * size, sizeof *sum);
        if (offsets)
            add_offsets(sum, size, offsets, weight, rows);
        for (size_t k = 0; k < displaced; k++) {
            const struct displacement *given = &target->displacements[k];
            vec3_store(sum, given->vertex, glms_vec3_muladds(given->offset, weight, vec3_at(sum, given->vertex)));
        }
    }
    attribute->values = sum ? sum : attribute->values;
}

/* At the first vertex of each group, the sum of the normals of the faces round it. */
static vec3s *sum_faces(const struct surface *surface, const float *points)
{
    const struct mesh *mesh = &surface->mesh;
    vec3s *sums = memory_zeroed(mesh->vertices.rows, sizeof *sums);
    for (const uint32_t *corner = mesh->indices; corner < mesh->indices + mesh->index_count; corner += 3) {
        vec3s first = vec3_at(points, corner[0]);
        vec3s face = glms_vec3_cross(glms_vec3_sub(vec3_at(points, corner[1]), first),
                                     glms_vec3_sub(vec3_at(points, corner[2]), first));
        for (size_t c = 0; c < 3; c++) {
            vec3s *sum = &sums[surface->normal_groups[corner[c]]];
            *sum = glms_vec3_add(*sum, face);
        }
    }
    return sums;
}

/* Turning the normals, in place of making new ones, keeps those that an artist has set. */
static void turn_normals(const struct surface *surface, struct mesh *deformed, struct arena *arena)
{
    size_t rows = deformed->vertices.rows;
    vec3s *before = sum_faces(surface, surface->mesh.points), *after = sum_faces(surface, deformed->points);
    float *normals =
        arena_copy(arena, attributes_find(&deformed->vertices, ATTRIBUTE_NORMAL)->values, rows, sizeof(vec3s));
    for (size_t i = 0; i < rows; i++) {
        vec3s from = vec3_unit(before[surface->normal_groups[i]]), to = vec3_unit(after[surface->normal_groups[i]]);
        if (!glms_vec3_eqv(from, to) && !glms_vec3_eq(from, 0) && !glms_vec3_eq(to, 0))
            vec3_store(normals, i, glms_quat_rotatev(glms_quat_from_vecs(from, to), vec3_at(normals, i)));
    }
    attributes_put(&deformed->vertices, ATTRIBUTE_NORMAL, 3, normals);
    free(before);
    free(after);
}

/* One matrix for each vertex. A vertex that no joint moves has `otherwise`. */
static mat4s *blend_joints(const struct surface *surface, const mat4s *joints, mat4s otherwise, struct arena *scratch)
{
    size_t rows = surface->mesh.vertices.rows;
    mat4s *matrices = arena_zeroed(scratch, rows, sizeof *matrices);
    for (size_t i = 0; i < surface->influence_count; i++) {
        const struct influence *influence = &surface->influences[i];
        mat4s *sum = &matrices[influence->vertex];
        for (int column = 0; column < 4; column++)
            sum->col[column] =
                glms_vec4_muladds(joints[influence->joint].col[column], influence->weight, sum->col[column]);
    }
    for (size_t i = 0; i < rows; i++) {
        float total = matrices[i].m33;
        matrices[i] = total > 0 ? glms_mat4_scale(matrices[i], 1 / total) : otherwise;
    }
    return matrices;
}

/* What a joint does to normals. It has the joint's own size, so that joints count for as much as in positions. */
static mat4s joint_for_normals(mat4s joint)
{
    double size = cbrt(matrix_determinant(joint));
    mat4s matrix = size != 0 ? glms_mat4_scale(matrix_for_normals(joint), (float)(size * size)) : joint;
    matrix.m33 = 1;
    return matrix;
}

/* A skin's joints in one pose, as they are or mirrored, for all the parts that share the skin. Each list has one more
 * place, for the node that carries a part, which a vertex with no weights follows. */
struct palette {
    mat4s *joints, *for_normals;
    bool even; /* the joints only turn, move and scale evenly, and so do the same to normals */
};

struct posed_skin {
    float *signs; /* -1 for a joint that is a mirror image */
    struct palette palettes[2];
};

/* What the parts of one pose share. */
struct posing {
    const struct model_node *nodes;
    bool only_points;
    struct map skins;
    struct arena scratch;
};

static mat4s joint_matrix(const struct posing *posing, const struct joint *joint)
{
    return glms_mat4_mul(posing->nodes[joint->node].matrix, joint->inverse_bind);
}

static struct posed_skin *pose_skin(struct posing *posing, const struct skin *skin)
{
    void **slot = map_slot(&posing->skins, &(uintptr_t){(uintptr_t)skin}, sizeof(uintptr_t));
    if (*slot)
        return *slot;
    struct posed_skin posed = {arena_zeroed(&posing->scratch, skin->joint_count, sizeof(float))};
    for (size_t i = 0; i < skin->joint_count; i++)
        posed.signs[i] = glm_signf((float)cbrt(matrix_determinant(joint_matrix(posing, &skin->joints[i]))));
    return *slot = ARENA_CLONE(&posing->scratch, posed);
}

/* Whether mirror images carry most of the weight. */
static bool is_mirrored(const struct surface *surface, const float *signs)
{
    double sum = 0;
    for (size_t i = 0; i < surface->influence_count; i++)
        sum += signs[surface->influences[i].joint] * surface->influences[i].weight;
    return sum < 0;
}

/* Returns whether the joint is even. */
static bool palette_set(struct palette *palette, size_t index, mat4s joint)
{
    palette->joints[index] = joint;
    palette->for_normals[index] = joint_for_normals(joint);
    bool even = true;
    for (int c = 0; c < 3; c++)
        even &= glms_vec4_distance(palette->for_normals[index].col[c], joint.col[c]) <=
                1e-3F * glms_vec4_norm(joint.col[c]);
    return even;
}

static void palette_make(struct palette *palette, struct posing *posing, const struct skin *skin, mat4s mirror)
{
    *palette = (struct palette){arena_zeroed(&posing->scratch, skin->joint_count + 1, sizeof(mat4s)),
                                arena_zeroed(&posing->scratch, skin->joint_count + 1, sizeof(mat4s)), true};
    for (size_t i = 0; i < skin->joint_count; i++)
        palette->even &= palette_set(palette, i, glms_mat4_mul(mirror, joint_matrix(posing, &skin->joints[i])));
}

static void skin_attribute(struct mesh *mesh, const char *name, const mat4s *matrices, float w, struct arena *arena)
{
    const struct attribute *attribute = attributes_find(&mesh->vertices, name);
    if (!attribute)
        return;
    size_t size = (size_t)attribute->size;
    float *values = arena_copy(arena, attribute->values, mesh->vertices.rows * size, sizeof *values);
    for (size_t i = 0; i < mesh->vertices.rows; i++) {
        vec3s moved = glms_mat4_mulv3(matrices[i], vec3_at(values + i * size, 0), w);
        vec3_store(values + i * size, 0, w == 0 ? vec3_unit(moved) : moved);
    }
    attributes_put(&mesh->vertices, name, attribute->size, values);
}

/* Returns the way from the skinned vertices to the model's space. That is the identity, unless the joints mirror the
 * mesh: the mirror is then left to this transform, which is what tells a draw that front faces wind the other way. */
static mat4s skin(const struct part *part, struct posing *posing, struct mesh *mesh, struct arena *arena)
{
    struct arena scratch = {0};
    size_t count = part->skin->joint_count;
    struct posed_skin *posed = pose_skin(posing, part->skin);
    bool mirrored = is_mirrored(part->surface, posed->signs);
    mat4s mirror = glms_scale_make((vec3s){{mirrored ? -1 : 1, 1, 1}});
    struct palette *palette = &posed->palettes[mirrored];
    if (!palette->joints)
        palette_make(palette, posing, part->skin, mirror);
    bool even = palette_set(palette, count, glms_mat4_mul(mirror, posing->nodes[part->node].matrix)) && palette->even;
    mat4s *matrices = blend_joints(part->surface, palette->joints, palette->joints[count], &scratch);
    if (part->surface->dual_quaternion)
        dual_quaternion_blend(part->surface, palette->joints, count, matrices);
    skin_attribute(mesh, ATTRIBUTE_POSITION, matrices, 1, arena);
    skin_attribute(mesh, ATTRIBUTE_TANGENT, matrices, 0, arena);
    if (!even && !posing->only_points) {
        matrices = blend_joints(part->surface, palette->for_normals, palette->for_normals[count], &scratch);
        if (part->surface->dual_quaternion)
            dual_quaternion_blend(part->surface, palette->for_normals, count, matrices);
    }
    skin_attribute(mesh, ATTRIBUTE_NORMAL, matrices, 0, arena);
    arena_finish(&scratch);
    return mirror;
}

static struct posed_part pose_part(const struct part *part, struct posing *posing, struct arena *arena)
{
    const struct model_node *nodes = posing->nodes;
    const struct surface *surface = part->surface;
    struct posed_part posed = {surface, &surface->mesh, nodes[part->node].matrix};
    if (part->instance)
        posed.transform = glms_mat4_mul(posed.transform, *part->instance);
    if (!surface->target_count && !part->skin)
        return posed;
    struct mesh *deformed = ARENA_CLONE(arena, surface->mesh);
    if (posing->only_points)
        deformed->vertices = (struct attributes){
            deformed->vertices.rows, {*attributes_find(&deformed->vertices, ATTRIBUTE_POSITION)}, 1};
    bool morphed = false;
    for (size_t i = 0; i < deformed->vertices.count; i++) {
        morph_attribute(surface, &nodes[part->node], &deformed->vertices.items[i], arena);
        morphed |= deformed->vertices.items[i].values != surface->mesh.vertices.items[i].values;
    }
    deformed->points = attributes_find(&deformed->vertices, ATTRIBUTE_POSITION)->values;
    if (morphed && !posing->only_points && surface->normal_groups)
        turn_normals(surface, deformed, arena);
    if (morphed && !posing->only_points && surface->made_tangents && !surface->made_facets)
        tangents_make(deformed, surface->made_tangents, arena);
    if (part->skin) {
        mat4s mirror = skin(part, posing, deformed, arena);
        posed.transform = part->instance ? glms_mat4_mul(*part->instance, mirror) : mirror;
        if (part->skin->to_node)
            posed.transform =
                glms_mat4_mul(glms_mat4_mul(nodes[part->node].matrix, *part->skin->to_node), posed.transform);
    }
    deformed->points = attributes_find(&deformed->vertices, ATTRIBUTE_POSITION)->values;
    if (surface->made_facets && !posing->only_points) {
        mesh_make_normals(deformed, arena);
        tangents_make(deformed, surface->made_tangents, arena);
    }
    posed.mesh = deformed;
    return posed;
}

static struct pose pose_parts(const struct model *model, struct posing posing, mat4s placement, struct arena *arena)
{
    struct posed_part *parts = arena_zeroed(arena, model->part_count, sizeof *parts);
    for (size_t i = 0; i < model->part_count; i++) {
        parts[i] = pose_part(&model->parts[i], &posing, arena);
        /* A hidden part keeps its place in the list, and shrinks to a point. */
        if (posing.nodes[model->parts[i].node].hidden)
            parts[i].transform = glms_scale_uni(parts[i].transform, 0);
        parts[i].transform = glms_mat4_mul(placement, parts[i].transform);
    }
    map_finish(&posing.skins, NULL);
    arena_finish(&posing.scratch);
    return (struct pose){parts, posing.nodes, placement};
}

struct pose pose_model(const struct model *model, const struct clip *clip, double time, mat4s placement,
                       struct arena *arena)
{
    return pose_parts(model, (struct posing){pose_nodes(model, clip, time, arena)}, placement, arena);
}

struct pose pose_points(const struct model *model, const struct clip *clip, double time, mat4s placement,
                        struct arena *arena)
{
    return pose_parts(model, (struct posing){pose_nodes(model, clip, time, arena), true}, placement, arena);
}
