/* Finds a file's JSON and its binary chunk, and parses the JSON. */
#include <string.h>

#include "import/gltf/reader.h"

enum { GLB_HEADER = 12, GLB_CHUNK_HEADER = 8 };

struct text {
    char *at, *end;
};

static bool find_chunks(struct gltf_reader *reader, struct text *json)
{
    const struct buffer *file = &reader->importer->file;
    size_t end = import_uint32_at(file->data + 8);
    /* Some writers miscount the whole, so it is the chunks that are checked. */
    end = end < file->size ? end : file->size;
    *json = (struct text){0};
    for (size_t at = GLB_HEADER; at + GLB_CHUNK_HEADER <= end && !reader->chunk.data;) {
        size_t size = import_uint32_at(file->data + at);
        char *kind = file->data + at + 4, *data = kind + 4;
        if (size > file->size - at - GLB_CHUNK_HEADER)
            return gltf_damaged(reader, reader->document, "the chunk at byte %zu has %zu bytes, but only %zu follow",
                                at, size, file->size - at - GLB_CHUNK_HEADER);
        if (!json->at && memcmp(kind, "JSON", 4) == 0)
            *json = (struct text){data, data + size};
        else if (memcmp(kind, "BIN", 4) == 0)
            reader->chunk = (struct bytes){(const uint8_t *)data, size};
        at += GLB_CHUNK_HEADER + size;
    }
    return json->at || gltf_damaged(reader, reader->document, "it has no JSON chunk");
}

/* Past the string that starts at `at`, or past that one character. */
static char *after_token(char *at, const char *end)
{
    if (*at++ != '"')
        return at;
    while (at < end && *at != '"')
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at + (at < end);
}

static char *after_value(char *at, const char *end)
{
    for (size_t depth = 0; at < end && (depth || !strchr(",]}", *at)); at = after_token(at, end))
        depth += (size_t)(*at == '[' || *at == '{') - (size_t)(*at == ']' || *at == '}');
    return at;
}

/* Programs keep things in `extras` that Jansson refuses: 1e999, NaN, half a surrogate pair. This writes 0 over each
 * such value, and moves nothing else. */
static void blank_extras(struct text text)
{
    static const char key[] = "\"extras\"";
    while (text.at < text.end) {
        const char *token = text.at;
        text.at = after_token(text.at, text.end);
        if ((size_t)(text.at - token) != strlen(key) || memcmp(token, key, strlen(key)) != 0)
            continue;
        text.at += strspn(text.at, " \t\r\n");
        if (text.at >= text.end || *text.at != ':')
            continue;
        char filler = '0';
        for (const char *end = after_value(++text.at, text.end); text.at < end; text.at++) {
            if (*text.at != '\n') {
                *text.at = filler;
                filler = ' ';
            }
        }
    }
}

static json_t *parse(struct text text, json_error_t *problem)
{
    return json_loadb(text.at, (size_t)(text.end - text.at),
                      JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, problem);
}

static bool check_version(struct gltf_reader *reader, json_t *document)
{
    const json_t *asset = json_object_get(document, "asset"), *number = json_object_get(asset, "version");
    const char *version = json_text_at(asset, "version"), *least = json_text_at(asset, "minVersion");
    /* glTF 1 could leave its version out, and had maps where glTF 2 has lists. */
    if (*version == '1' || json_number_value(number) == 1 ||
        (!number && json_is_object(json_object_get(document, "meshes")))) {
        json_decref(document);
        return true;
    }
    reader->document.json = document;
    if (!*version && json_number_value(number) != 2)
        return gltf_damaged(reader, reader->document, "`asset.version` is missing");
    if (*least ? text_equal(least, "2.0") : !*version || text_equal(version, "2") || text_starts_with(version, "2."))
        return true;
    return gltf_refuse(reader, "export it as glTF 2.0", "the model needs glTF %s, which glshot does not read",
                       *least ? least : version);
}

bool gltf_parse(struct gltf_reader *reader)
{
    struct buffer *file = &reader->importer->file;
    bool binary = text_starts_with(file->data, "glTF");
    if (!binary && !textfile_is_utf16(file)) /* padding may be more than zeros */
        buffer_truncate(file, strlen(file->data));
    if (!binary && !importer_decode_text(reader->importer))
        return false;
    struct text text = {file->data, file->data + file->size};
    if (binary && file->size < GLB_HEADER)
        return gltf_damaged(reader, reader->document, "it ends inside its header");
    if (binary && import_uint32_at(file->data + 4) == 1)
        return true;
    if (binary && !find_chunks(reader, &text))
        return false;
    text.at += text.end - text.at > 3 && text_starts_with(text.at, TEXTFILE_MARK) ? 3 : 0; /* of a GLB's chunk */
    json_error_t problem;
    json_t *document = parse(text, &problem);
    if (!document) {
        blank_extras(text);
        document = parse(text, &problem);
    }
    if (document)
        return check_version(reader, document);
    if (binary)
        return gltf_damaged(reader, reader->document, "at byte %td: %s", text.at - file->data + problem.position,
                            problem.text);
    importer_damaged(reader->importer, problem.line, "%s", problem.text);
    reader->importer->err->column = problem.column;
    return false;
}
