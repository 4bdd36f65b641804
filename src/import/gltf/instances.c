/* EXT_mesh_gpu_instancing. */
#include <string.h>

#include "import/gltf/reader.h"

/* Many copies of a small mesh are merged, since a draw would cost more than its vertices. A few are not, so that they
 * are still sorted for blending. */
enum { FEWEST_MERGED = 256, LARGEST_MERGED = 256 };

struct gltf_instances gltf_read_instances(struct gltf_reader *reader, struct gltf_item node)
{
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    struct gltf_item attributes = gltf_member(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    struct gltf_floats parts[COUNT_OF(names)] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct gltf_item accessor = gltf_follow(reader, attributes, names[i], "accessors");
        size_t size = i == 1 ? 4 : 3;
        if (!accessor.json || !gltf_read_floats(reader, accessor, NULL, size, size, reader->scratch, &parts[i]))
            continue;
        if (!parts[i].count || (count && count != parts[i].count) || !gltf_floats_bounded(&parts[i]))
            gltf_damaged(reader, node, "%s does not have a finite value for each instance", names[i]);
        count = parts[i].count;
    }
    if (gltf_member(attributes, "_COLOR_0").json)
        gltf_warn(reader, WARNING_APPROXIMATED, NULL,
                  "the model gives its instances a _COLOR_0, and is drawn without it");
    if (!count || !gltf_afford(reader, node, count, sizeof(mat4s)))
        return (struct gltf_instances){0};
    mat4s *matrices = arena_zeroed(reader->arena, count, sizeof *matrices);
    for (size_t i = 0; i < count; i++) {
        versors rotation = glms_quat_identity();
        if (parts[1].values)
            memcpy(rotation.raw, parts[1].values + i * 4, sizeof rotation.raw);
        matrices[i] = model_compose(parts[0].values ? vec3_at(parts[0].values, i) : glms_vec3_zero(), rotation,
                                    parts[2].values ? vec3_at(parts[2].values, i) : glms_vec3_one());
    }
    return (struct gltf_instances){matrices, count};
}

static const float *repeat_attribute(const struct attribute *attribute, size_t rows, struct gltf_instances instances,
                                     struct arena *arena)
{
    size_t size = (size_t)attribute->size;
    bool position = text_equal(attribute->name, ATTRIBUTE_POSITION);
    bool normal = text_equal(attribute->name, ATTRIBUTE_NORMAL),
         tangent = text_equal(attribute->name, ATTRIBUTE_TANGENT);
    float *values = arena_zeroed(arena, instances.count * rows * size, sizeof *values), *row = values;
    for (size_t i = 0; i < instances.count; i++) {
        mat4s matrix = normal ? matrix_for_normals(instances.matrices[i]) : instances.matrices[i];
        bool mirrored = tangent && matrix_determinant(matrix) < 0;
        memcpy(row, attribute->values, rows * size * sizeof *values);
        for (size_t v = 0; v < rows; v++, row += size) {
            if (position)
                vec3_store(row, 0, glms_mat4_mulv3(matrix, vec3_at(row, 0), 1));
            else if (normal || tangent)
                vec3_store(row, 0, vec3_unit(glms_mat4_mulv3(matrix, vec3_at(row, 0), 0)));
            if (mirrored)
                row[3] = -row[3];
        }
    }
    return values;
}

static const uint32_t *repeat_indices(const struct mesh *mesh, struct gltf_instances instances, struct arena *arena)
{
    size_t count = mesh->ranges[0].count;
    uint32_t *indices = arena_zeroed(arena, instances.count * count, sizeof *indices), *out = indices;
    for (size_t i = 0; i < instances.count; i++) {
        bool reversed = mesh_has_surface(mesh) && matrix_determinant(instances.matrices[i]) < 0;
        for (size_t k = 0; k < count; k++) {
            size_t corner = reversed ? k - k % 3 + (2 - k % 3) : k;
            *out++ = (uint32_t)(i * mesh->vertices.rows + (mesh->indices ? mesh->indices[corner] : corner));
        }
    }
    return indices;
}

const struct surface *gltf_merge_instances(struct gltf_reader *reader, struct gltf_item node,
                                           const struct surface *surface, struct gltf_instances instances)
{
    const struct mesh *one = &surface->mesh;
    size_t rows = one->vertices.rows, words = one->ranges[0].count;
    /* A volume's thickness is scaled by the transform of its draw. */
    if (instances.count < FEWEST_MERGED || rows > LARGEST_MERGED || surface->target_count ||
        surface->material->thickness > 0 || rows * instances.count > MESH_MAX_VERTICES)
        return NULL;
    for (size_t i = 0; i < one->vertices.count; i++)
        words += rows * (size_t)one->vertices.items[i].size;
    if (!gltf_afford(reader, node, instances.count, words * sizeof(float)))
        return NULL;
    struct surface *merged = ARENA_CLONE(reader->arena, *surface);
    struct mesh *all = &merged->mesh;
    for (size_t i = 0; i < one->vertices.count; i++)
        all->vertices.items[i].values = repeat_attribute(&one->vertices.items[i], rows, instances, reader->arena);
    all->vertices.rows *= instances.count;
    all->points = attributes_find(&all->vertices, ATTRIBUTE_POSITION)->values;
    all->indices = repeat_indices(one, instances, reader->arena);
    all->index_count = all->ranges[0].count *= instances.count;
    return merged;
}
