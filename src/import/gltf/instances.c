/* EXT_mesh_gpu_instancing. */
#include <string.h>

#include "import/gltf/reader.h"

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
