/* URLs: of elements, of other documents, and of the files that images are in. */
#include <ctype.h>
#include <stdlib.h>

#include "base/files/path.h"
#include "import/collada/reader.h"
#include "import/uri.h"

/* Steps and bytes that each byte of a file may lead to. */
enum { ALLOWANCE_FOR_A_BYTE = 32 };

static void **document_slot(struct collada_reader *reader, const char *name)
{
    const char *key = path_normalise(reader->scratch, name);
    return map_slot(&reader->documents, key, strlen(key));
}

struct element *collada_open(struct collada_reader *reader, const char *name, const char *path, struct buffer *file)
{
    struct importer *importer = reader->importer;
    void **slot = document_slot(reader, name);
    struct document *document = *slot = *slot ? *slot : memory_zeroed(1, sizeof *document);
    *document = (struct document){path ? path : text_format(reader->scratch, "%s:%s", importer->path, name),
                                  path_folder(reader->scratch, name), &reader->effort};
    reader->bytes_read += file->size;
    reader->allowance += file->size * ALLOWANCE_FOR_A_BYTE;
    if (reader->bytes_read > IMPORT_MAX_FILE_SIZE)
        reader->failed = !importer_refuse(importer, "simplify it, or split it",
                                          "the model's files are together past the limit of %zu MiB",
                                          IMPORT_MAX_FILE_SIZE / MEBIBYTE);
    else if (!document_read(document, file, importer))
        reader->failed = true;
    else if (!element_is(document->root, "COLLADA"))
        collada_damaged(reader, document->root, "its root is <%.80s>, and not <COLLADA>", document->root->name);
    return reader->failed ? NULL : document->root;
}

/* Exporters write file:///C:/a, file://C:/a, file:/a and file://localhost/a, and file:///a for a file beside them. */
static const char *without_scheme(const char *uri)
{
    if (strncasecmp(uri, "file:", strlen("file:")) != 0)
        return uri;
    uri += strlen("file:");
    uri += text_starts_with(uri, "//localhost/") ? strlen("//localhost") : text_starts_with(uri, "//") ? 2 : 0;
    bool drive = *uri == '/' && isalpha((unsigned char)uri[1]) && uri[2] == ':';
    return uri + drive;
}

const char *collada_file_name(struct collada_reader *reader, const struct element *from, const char *uri)
{
    const char *name = path_join(reader->scratch, from->document->folder, without_scheme(uri));
    collada_afford(reader, strlen(name) * 4);
    return reader->package.archive ? name : uri_file(reader->importer, name);
}

static bool take_piece(void *context, const char *data, size_t size)
{
    buffer_append(context, data, size);
    return true;
}

bool collada_unzip(struct collada_reader *reader, const char *name, struct buffer *out)
{
    const struct entry *entry = reader->package.archive ? package_find(&reader->package, name) : NULL;
    if (!entry || reader->failed)
        return false;
    reader->allowance += entry->bitmap ? 0 : entry->size;
    reader->failed = !collada_afford(reader, entry->size) || !package_stream(&reader->package, entry, take_piece, out);
    return !reader->failed;
}

/* One that is not there, or that the model may not name, gets a warning. */
static struct element *open_other(struct collada_reader *reader, const struct element *from, const char *uri)
{
    struct importer *importer = reader->importer;
    const char *name = collada_file_name(reader, from, uri), *path = NULL;
    void **slot = document_slot(reader, name);
    if (*slot || reader->failed)
        return *slot ? ((struct document *)*slot)->root : NULL;
    *slot = memory_zeroed(1, sizeof(struct document));
    struct buffer file = {0};
    struct element *root = NULL;
    struct error err;
    if (collada_unzip(reader, name, &file))
        root = collada_open(reader, name, NULL, &file);
    else if (!import_find_file(importer, name, &path))
        collada_warn(reader, from, WARNING_PART_LEFT_OUT, "put the file there, or beside the model",
                     "a file that the model refers to is missing: looked for %s", path);
    else if (!inputs_load(&importer->assets->inputs, path, IMPORT_MAX_FILE_SIZE, NOWHERE, &file, &err))
        collada_warn(reader, from, WARNING_PART_LEFT_OUT, *err.hint ? err.hint : NULL, "%s is left out: %s", path,
                     err.message);
    else if (!reader->failed)
        root = collada_open(reader, name, path, &file);
    buffer_finish(&file);
    return root;
}

/* Not all exporters escape their ids. */
static struct element *by_fragment(const struct element *from, const char *fragment, const char *kind)
{
    struct element *found = element_by_id(from, kind, fragment);
    if (found || !strchr(fragment, '%'))
        return found;
    char *plain = memory_strdup(fragment);
    text_unescape(plain);
    found = element_by_id(from, kind, plain);
    free(plain);
    return found;
}

struct element *collada_resolve(struct collada_reader *reader, const struct element *from, const char *url,
                                const char *kind)
{
    if (!from || !collada_afford(reader, 0))
        return NULL;
    /* Some leave the # out. */
    struct element *found = by_fragment(from, url + (*url == '#'), kind);
    const char *mark = strchr(url, '#');
    if (found || !mark || mark == url)
        return found;
    struct element *other = open_other(reader, from, arena_strndup(reader->scratch, url, (size_t)(mark - url)));
    return reader->failed ? NULL : by_fragment(other, mark + 1, kind);
}

struct element *collada_follow(struct collada_reader *reader, const struct element *from, const char *attribute,
                               const char *kind)
{
    return collada_resolve(reader, from, element_attribute(from, attribute), kind);
}
