/* Bytes from URIs, buffers and buffer views. */
#include <resolv.h>
#include <stdlib.h>
#include <string.h>

#include "import/gltf/reader.h"

struct gltf_bytes gltf_decode_uri(const char *uri, struct arena *arena)
{
    static const char mark[] = ";base64,";
    const char *comma = strchr(uri, ','), *base64 = strstr(uri, mark);
    if (!comma)
        return (struct gltf_bytes){0};
    if (!base64 || base64 > comma) {
        char *plain = arena_strdup(arena, comma + 1);
        return (struct gltf_bytes){(const uint8_t *)plain, text_unescape(plain)};
    }
    size_t room = strlen(comma) / 4 * 3 + 4;
    uint8_t *bytes = arena_zeroed(arena, room, 1);
    int size = b64_pton(comma + 1, bytes, room);
    if (size < 0) {
        /* Browsers also take it escaped, or without its padding. */
        char *text = memory_zeroed(strlen(comma) + 2, 1);
        size_t length = text_unescape(memcpy(text, comma + 1, strlen(comma)));
        for (size_t pads = 0; size < 0 && pads <= 2; pads++) {
            memset(text + length, '=', pads);
            text[length + pads] = '\0';
            size = b64_pton(text, bytes, room);
        }
        free(text);
    }
    return size < 0 ? (struct gltf_bytes){0} : (struct gltf_bytes){bytes, (size_t)size};
}

const char *gltf_uri_file(struct gltf_reader *reader, const char *uri)
{
    char *plain = arena_strdup(reader->scratch, uri);
    const char *path;
    /* Some exporters write a name as it is, even with a percent sign in it. */
    if (text_unescape(plain) != strlen(uri) && !import_find_file(reader->importer, plain, &path) &&
        import_find_file(reader->importer, uri, &path))
        return uri;
    return plain;
}

static bool load_file(struct gltf_reader *reader, const char *uri, struct gltf_bytes *out)
{
    struct importer *importer = reader->importer;
    struct buffer file = {0};
    const char *path;
    import_find_file(importer, gltf_uri_file(reader, uri), &path);
    reader->failed = !inputs_load(&importer->assets->inputs, path, IMPORT_MAX_FILE_SIZE, IN_FILE(importer->path), &file,
                                  importer->err);
    reader->bytes_read += out->size = file.size;
    out->data = arena_adopt(reader->scratch, buffer_take(&file));
    return !reader->failed;
}

static bool load_buffer(struct gltf_reader *reader, struct gltf_item buffer, struct gltf_bytes *out)
{
    const char *uri = json_text_at(buffer.json, "uri");
    if (!*uri) {
        *out = reader->chunk;
        return (buffer.index == 0 && out->data) || gltf_damaged(reader, buffer, "it has no `uri` and no binary chunk");
    }
    if (!text_starts_with(uri, "data:"))
        return load_file(reader, uri, out);
    *out = gltf_decode_uri(uri, reader->scratch);
    return out->data || gltf_damaged(reader, buffer, "its `uri` is not valid base64");
}

bool gltf_buffer_range(struct gltf_reader *reader, struct gltf_item range, struct gltf_bytes *out)
{
    struct gltf_item buffer = gltf_require(reader, range, "buffer", "buffers");
    size_t offset = gltf_whole(reader, range, "byteOffset", 0), size = gltf_whole(reader, range, "byteLength", 0);
    if (reader->failed)
        return false;
    struct gltf_bytes *whole = &reader->buffers[buffer.index];
    if (!whole->data && !load_buffer(reader, buffer, whole))
        return false;
    if (offset + size > whole->size)
        return gltf_damaged(reader, range, "it ends at byte %zu of buffers[%zu], which has %zu", offset + size,
                            buffer.index, whole->size);
    *out = (struct gltf_bytes){whole->data + offset, size};
    return true;
}

bool gltf_view_bytes(struct gltf_reader *reader, struct gltf_item view, struct gltf_bytes *out)
{
    if (reader->failed)
        return false;
    struct gltf_bytes *bytes = &reader->views[view.index];
    struct gltf_item packed = gltf_extension(view, "KHR_meshopt_compression");
    packed = packed.json ? packed : gltf_extension(view, "EXT_meshopt_compression");
    bool ok = bytes->data ||
              (packed.json ? gltf_meshopt_decode(reader, view, packed, bytes) : gltf_buffer_range(reader, view, bytes));
    *out = *bytes;
    return ok;
}
