/* Primitives that KHR_draco_mesh_compression has packed. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/system/library.h"
#include "import/gltf/draco_module.h"
#include "import/gltf/reader.h"

/* The build makes the module first, and names its file. */
__asm__(".pushsection .rodata\n"
        "draco_module_start: .incbin \"" DRACO_MODULE "\"\n"
        "draco_module_end:\n"
        ".popsection");
extern const char draco_module_start[] __attribute__((visibility("hidden")));
extern const char draco_module_end[] __attribute__((visibility("hidden")));

#define DRACO_FUNCTIONS(X) \
    X(draco_module_decode) X(draco_module_indices) X(draco_module_attribute) X(draco_module_destroy)

LIBRARY_DEFINE(module, DRACO_FUNCTIONS);

/* The loader takes only a path, so the module gets a file in memory, which stays open. */
static struct {
    pthread_once_t once;
    char path[32];
    int failure; /* a value of errno */
} unpacked = {PTHREAD_ONCE_INIT};

static void unpack(void)
{
    size_t size = (uintptr_t)draco_module_end - (uintptr_t)draco_module_start;
    int fd = memfd_create("glshot-draco", MFD_CLOEXEC);
    ssize_t written = fd < 0 ? -1 : write(fd, draco_module_start, size);
    unpacked.failure = written < 0 ? errno : (size_t)written < size ? EFBIG : 0;
    snprintf(unpacked.path, sizeof unpacked.path, "/proc/self/fd/%d", fd);
}

static bool open_module(struct error *err)
{
    pthread_once(&unpacked.once, unpack);
    if (unpacked.failure)
        return error_machine(err, "cannot unpack the Draco decoder: %s", strerror(unpacked.failure));
    return library_open(
        &(struct library){unpacked.path, "models compressed with Draco", "libdraco-dev", module_names, &module}, err);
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
