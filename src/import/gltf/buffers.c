/* Bytes from URIs, buffers and buffer views. */
#include <stdlib.h>
#include <string.h>

#include "import/gltf/reader.h"

static bool load_file(struct gltf_reader *reader, const char *uri, struct bytes *out)
{
    struct importer *importer = reader->importer;
    struct buffer file = {0};
    const char *path;
    import_find_file(importer, uri_file(reader->importer, uri), &path);
    reader->failed = !inputs_load(&importer->assets->inputs, path, IMPORT_MAX_FILE_SIZE, IN_FILE(importer->path), &file,
                                  importer->err);
    reader->bytes_read += out->size = file.size;
    out->data = arena_adopt(reader->scratch, buffer_take(&file));
    return !reader->failed;
}

static bool load_buffer(struct gltf_reader *reader, struct gltf_item buffer, struct bytes *out)
{
    const char *uri = json_text_at(buffer.json, "uri");
    if (!*uri) {
        *out = reader->chunk;
        return (buffer.index == 0 && out->data) || gltf_damaged(reader, buffer, "it has no `uri` and no binary chunk");
    }
    if (!text_starts_with(uri, "data:"))
        return load_file(reader, uri, out);
    *out = uri_decode_data(uri, reader->scratch);
    return out->data || gltf_damaged(reader, buffer, "its `uri` is not valid base64");
}

bool gltf_buffer_range(struct gltf_reader *reader, struct gltf_item range, struct bytes *out)
{
    struct gltf_item buffer = gltf_require(reader, range, "buffer", "buffers");
    size_t offset = gltf_whole(reader, range, "byteOffset", 0), size = gltf_whole(reader, range, "byteLength", 0);
    if (reader->failed)
        return false;
    struct bytes *whole = &reader->buffers[buffer.index];
    if (!whole->data && !load_buffer(reader, buffer, whole))
        return false;
    if (offset + size > whole->size)
        return gltf_damaged(reader, range, "it ends at byte %zu of buffers[%zu], which has %zu", offset + size,
                            buffer.index, whole->size);
    *out = (struct bytes){whole->data + offset, size};
    return true;
}

bool gltf_view_bytes(struct gltf_reader *reader, struct gltf_item view, struct bytes *out)
{
    if (reader->failed)
        return false;
    struct bytes *bytes = &reader->views[view.index];
    struct gltf_item packed = gltf_extension(view, "KHR_meshopt_compression");
    packed = packed.json ? packed : gltf_extension(view, "EXT_meshopt_compression");
    bool ok = bytes->data ||
              (packed.json ? gltf_meshopt_decode(reader, view, packed, bytes) : gltf_buffer_range(reader, view, bytes));
    *out = *bytes;
    return ok;
}
