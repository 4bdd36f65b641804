/* Buffer views that EXT_meshopt_compression or KHR_meshopt_compression has packed. */
#include <meshoptimizer.h>

#include "base/system/library.h"
#include "import/gltf/reader.h"

#define MESHOPT_FUNCTIONS(X)       \
    X(meshopt_decodeVertexBuffer)  \
    X(meshopt_decodeIndexBuffer)   \
    X(meshopt_decodeIndexSequence) \
    X(meshopt_decodeFilterOct) X(meshopt_decodeFilterQuat) X(meshopt_decodeFilterExp)

LIBRARY_DEFINE(meshopt, MESHOPT_FUNCTIONS);

/* What a decoder returns for a first byte that it does not know. That byte is a kind and a version, four bits each. */
enum { UNKNOWN_HEADER = -1 };

/* The COLOR filter, which older libraries lack: YCoCg, and an alpha whose highest set bit gives the precision. */
static void decode_colours(void *data, size_t count, size_t stride)
{
    uint8_t *bytes = data;
    uint16_t *words = data;
    bool wide = stride == 8;
    for (size_t i = 0; i < count * 4; i += 4) {
        int luma = wide ? words[i] : bytes[i], alpha = wide ? words[i + 3] : bytes[i + 3], most = 1;
        int orange = wide ? (int16_t)words[i + 1] : (int8_t)bytes[i + 1];
        int green = wide ? (int16_t)words[i + 2] : (int8_t)bytes[i + 2];
        while (most < alpha)
            most = most * 2 + 1;
        const int rgba[] = {luma + orange - green, luma + green, luma - orange - green,
                            (alpha * 2 & most) | (alpha & 1)};
        for (size_t c = 0; c < 4; c++) {
            float share = glm_clamp_zo((float)rgba[c] / (float)most);
            if (wide)
                words[i + c] = (uint16_t)lroundf(share * UINT16_MAX);
            else
                bytes[i + c] = (uint8_t)lroundf(share * UINT8_MAX);
        }
    }
}

static bool unfilter(struct gltf_reader *reader, struct gltf_item packed, void *data, size_t count, size_t stride)
{
    const struct {
        const char *name;
        void (*apply)(void *data, size_t count, size_t stride);
        bool fits;
    } filters[] = {{"OCTAHEDRAL", meshopt.meshopt_decodeFilterOct, stride == 4 || stride == 8},
                   {"QUATERNION", meshopt.meshopt_decodeFilterQuat, stride == 8},
                   {"EXPONENTIAL", meshopt.meshopt_decodeFilterExp, stride % 4 == 0},
                   {"COLOR", decode_colours, stride == 4 || stride == 8}};
    const char *name = json_text_at(packed.json, "filter");
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (text_equal(name, filters[i].name) && filters[i].fits) {
            filters[i].apply(data, count, stride);
            return true;
        }
    }
    return !*name || text_equal(name, "NONE") ||
           gltf_damaged(reader, packed, "meshopt has no filter \"%s\" for a stride of %zu", name, stride);
}

static bool use_fallback(struct gltf_reader *reader, struct gltf_item view, int version, struct bytes *out)
{
    struct gltf_item buffer = gltf_require(reader, view, "buffer", "buffers");
    if (gltf_member(buffer, "uri").json || (buffer.index == 0 && reader->chunk.data))
        return gltf_buffer_range(reader, view, out);
    return gltf_refuse_until_converted(
        reader,
        text_format(reader->scratch,
                    "bufferViews[%zu] is in version %d of meshopt's encoding, which is newer than this machine's "
                    "library, and has no fallback",
                    view.index, version),
        "gltfpack -noq -kn -km -i", "-o converted.glb");
}

bool gltf_meshopt_decode(struct gltf_reader *reader, struct gltf_item view, struct gltf_item packed, struct bytes *out)
{
    const struct library library = {SONAME_meshoptimizer, "models compressed with meshopt", "libmeshoptimizer-dev",
                                    meshopt_names, &meshopt};
    size_t count = gltf_whole(reader, packed, "count", 0), stride = gltf_whole(reader, packed, "byteStride", 0);
    struct bytes source;
    if (!gltf_buffer_range(reader, packed, &source) ||
        (reader->failed = !library_open(&library, reader->importer->err)))
        return false;
    /* The library asserts what `fits` checks. */
    const struct mode {
        const char *name;
        int (*decode)(void *out, size_t count, size_t stride, const unsigned char *data, size_t size);
        int kind;
        bool fits;
    } modes[] = {{"ATTRIBUTES", meshopt.meshopt_decodeVertexBuffer, 0xa, stride && stride % 4 == 0 && stride <= 256},
                 {"TRIANGLES", meshopt.meshopt_decodeIndexBuffer, 0xe, (stride == 2 || stride == 4) && count % 3 == 0},
                 {"INDICES", meshopt.meshopt_decodeIndexSequence, 0xd, stride == 2 || stride == 4}},
      *mode = NULL;
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        mode = text_equal(json_text_at(packed.json, "mode"), modes[i].name) ? &modes[i] : mode;
    if (!mode || !mode->fits || !source.size)
        return gltf_damaged(reader, view, "its meshopt `mode`, `count` and `byteStride` do not agree");
    if (!gltf_afford(reader, view, count, stride))
        return false;
    uint8_t *data = arena_zeroed(reader->scratch, count, stride);
    int status = mode->decode(data, count, stride, source.data, source.size);
    if (status == UNKNOWN_HEADER && *source.data >> 4 == mode->kind)
        return use_fallback(reader, view, *source.data & 0xf, out);
    if (status != 0)
        return gltf_damaged(reader, view, "its meshopt data cannot be decoded");
    *out = (struct bytes){data, count * stride};
    return unfilter(reader, packed, data, count, stride);
}
