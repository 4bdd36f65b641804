/* Puts meshes on their nodes, with their skins. */
#include <string.h>

#include "import/gltf/reader.h"

enum { MOST_PARTS = 4000000 };

struct part_list {
    struct part *items;
    size_t count, vertices;
};

static const struct skin *read_skin(struct gltf_reader *reader, struct gltf_item given)
{
    struct skin *skin = &reader->skins[given.index];
    if (skin->joints)
        return skin;
    size_t count = gltf_count(reader, given, "joints");
    struct gltf_item accessor = gltf_follow(reader, given, "inverseBindMatrices", "accessors");
    struct gltf_floats matrices = {0};
    if (accessor.json && gltf_read_floats(reader, accessor, NULL, 16, 16, reader->scratch, &matrices)) {
        if (matrices.count < count)
            gltf_damaged(reader, given, "it has %zu inverse bind matrices for %zu joints", matrices.count, count);
        if (!gltf_floats_bounded(&matrices))
            gltf_damaged(reader, given, "an inverse bind matrix holds NaN, or a number past the limit of 1e15");
    }
    struct joint *joints = arena_zeroed(reader->arena, count, sizeof *joints);
    for (size_t i = 0; i < count; i++) {
        struct gltf_item node = gltf_lookup(reader, gltf_element(given, "joints", i), reader->document, "nodes");
        if (reader->failed)
            break;
        joints[i] = (struct joint){reader->node_numbers[node.index], glms_mat4_identity()};
        if (matrices.values)
            memcpy(joints[i].inverse_bind.raw, matrices.values + i * 16, sizeof joints[i].inverse_bind.raw);
    }
    *skin = (struct skin){joints, count};
    return skin;
}

static void add_part(struct gltf_reader *reader, struct part_list *parts, struct part part)
{
    parts->vertices += part.surface->mesh.vertices.rows;
    if (parts->count < MOST_PARTS && parts->vertices <= MESH_MAX_VERTICES)
        *ARRAY_PUSH(parts->items, parts->count) = part;
    else
        gltf_refuse(reader, "export it with fewer vertices or instances",
                    "the model is past the limit of %d meshes or %d vertices", MOST_PARTS, MESH_MAX_VERTICES);
}

static void add_parts(struct gltf_reader *reader, struct part_list *parts, int number)
{
    struct gltf_item node = reader->placed[number].item;
    struct gltf_item given = gltf_follow(reader, node, "mesh", "meshes");
    if (!given.json)
        return;
    const struct gltf_mesh *mesh = gltf_read_mesh(reader, given);
    struct gltf_item skin = gltf_follow(reader, node, "skin", "skins");
    struct gltf_instances instances = gltf_read_instances(reader, node);
    for (size_t i = 0; i < mesh->count && !reader->failed; i++) {
        const struct gltf_primitive *primitive = &mesh->primitives[i];
        struct part part = {number, &primitive->surface};
        part.skin = skin.json && primitive->joints_needed ? read_skin(reader, skin) : NULL;
        if (part.skin && part.skin->joint_count < primitive->joints_needed)
            gltf_damaged(reader, node, "its mesh names joint %zu, but its skin has %zu", primitive->joints_needed - 1,
                         part.skin->joint_count);
        if (!instances.count)
            add_part(reader, parts, part);
        for (size_t k = 0; k < instances.count && !reader->failed; k++) {
            part.instance = &instances.matrices[k];
            add_part(reader, parts, part);
        }
    }
}

void gltf_read_parts(struct gltf_reader *reader)
{
    struct model *model = reader->importer->model;
    struct part_list parts = {0};
    for (size_t i = 0; i < model->node_count && !reader->failed; i++)
        if (reader->placed[i].visible)
            add_parts(reader, &parts, (int)i);
    model->parts = arena_adopt(reader->arena, parts.items);
    model->part_count = parts.count;
}
