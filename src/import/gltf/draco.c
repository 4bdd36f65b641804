/* Primitives that KHR_draco_mesh_compression has packed. */
#include <errno.h>

#include "base/system/module.h"
#include "import/gltf/draco_module.h"
#include "import/gltf/reader.h"

MODULE_EMBED(embedded, DRACO_MODULE);

#define DRACO_FUNCTIONS(X) \
    X(draco_module_decode) X(draco_module_indices) X(draco_module_attribute) X(draco_module_destroy)

LIBRARY_DEFINE(module, DRACO_FUNCTIONS);

static bool open_module(struct error *err)
{
    return module_open(
        &embedded, (struct library){NULL, "models compressed with Draco", "libdraco-dev", module_names, &module}, err);
}

/* The module fails alike for damage and for want of memory. Only the second sets errno. */
static bool ran_out(struct gltf_reader *reader)
{
    if (errno != ENOMEM || reader->failed)
        return false;
    importer_out_of_memory(reader->importer);
    return reader->failed = true;
}

struct draco_geometry *gltf_draco_decode(struct gltf_reader *reader, struct gltf_item packed, struct mesh *mesh)
{
    struct bytes bytes;
    if (!gltf_view_bytes(reader, gltf_require(reader, packed, "bufferView", "bufferViews"), &bytes) ||
        (reader->failed = !open_module(reader->importer->err)))
        return NULL;
    size_t triangles = 0;
    errno = 0;
    struct draco_geometry *draco = module.draco_module_decode(bytes.data, bytes.size, &triangles);
    if (!draco && !ran_out(reader))
        gltf_damaged(reader, packed, "its Draco data cannot be decoded");
    if (triangles && gltf_afford(reader, packed, triangles, 3 * sizeof *mesh->indices)) {
        mesh->index_count = triangles * 3;
        uint32_t *indices = arena_zeroed(reader->arena, mesh->index_count, sizeof *indices);
        module.draco_module_indices(draco, indices);
        mesh->indices = indices;
    }
    return draco;
}

bool gltf_draco_rows(struct gltf_reader *reader, struct draco_geometry *draco, struct gltf_item packed,
                     const char *name, struct gltf_rows *out)
{
    size_t id = gltf_whole(reader, gltf_member(packed, "attributes"), name, SIZE_MAX);
    struct draco_attribute attribute;
    if (id == SIZE_MAX)
        return !reader->failed;
    errno = 0;
    if (!module.draco_module_attribute(draco, (uint32_t)id, &attribute))
        return !ran_out(reader) && gltf_damaged(reader, packed, "its Draco data has no %s", name);
    *out = (struct gltf_rows){attribute.data, attribute.count, attribute.size, attribute.stride,
                              (enum gltf_component)attribute.component};
    return true;
}

void gltf_draco_destroy(struct draco_geometry *draco)
{
    if (draco)
        module.draco_module_destroy(draco);
}
