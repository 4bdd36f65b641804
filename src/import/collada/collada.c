/* From a COLLADA file, or a ZAE archive of one, to a model. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/files/path.h"
#include "import/collada/reader.h"
#include "import/formats.h"

/* What a file of no size may cost. references.c adds to it for each byte that is read. */
#define LEAST_ALLOWANCE (256 * MEBIBYTE)

bool collada_damaged(struct collada_reader *reader, const struct element *at, const char *format, ...)
{
    if (reader->failed)
        return false;
    char message[512];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    reader->failed = true;
    return document_damaged(at->document, at->line, message, reader->importer->err);
}

bool collada_afford(struct collada_reader *reader, size_t more)
{
    reader->effort += more;
    if (reader->effort > reader->allowance && !reader->failed)
        reader->failed = !importer_refuse(reader->importer, "export it again, with fewer instances",
                                          "the model uses its data so many times over that it is past the limit");
    return !reader->failed;
}

const char *collada_tool(const struct element *element, const char *name)
{
    EACH_CHILD (contributor, element_child(element->document->root, "asset"), "contributor") {
        const char *tool = element_text(element_child(contributor, "authoring_tool")), *found = strstr(tool, name);
        *element->document->effort += strlen(tool) / 8;
        if (found)
            return found + strlen(name);
    }
    return NULL;
}

/* The file that the archive's manifest names, or else its first. */
static const char *archive_root(struct collada_reader *reader)
{
    struct importer *importer = reader->importer;
    struct buffer file = {0};
    const char *name = NULL;
    if (collada_unzip(reader, "manifest.xml", &file)) {
        struct document manifest = {text_format(reader->scratch, "%s:manifest.xml", importer->path), "",
                                    &reader->effort};
        reader->failed = !document_read(&manifest, &file, importer);
        const char *uri = element_text(manifest.root);
        name = *uri ? arena_strndup(reader->scratch, uri, strcspn(uri, "#")) : NULL;
        document_finish(&manifest);
    }
    buffer_finish(&file);
    return name && package_find(&reader->package, name) ? name : package_first(&reader->package, ".dae");
}

static struct element *open_archive(struct collada_reader *reader)
{
    struct importer *importer = reader->importer;
    reader->failed = !package_open(&reader->package);
    const char *name = reader->failed ? NULL : archive_root(reader);
    struct buffer file = {0};
    if (!name && !reader->failed)
        reader->failed = !importer_damaged(importer, 0, "the archive holds no .dae file");
    struct element *root = NULL;
    if (!reader->failed && collada_unzip(reader, name, &file))
        root = collada_open(reader, name, NULL, &file);
    buffer_finish(&file);
    return root;
}

static void destroy_document(void *document)
{
    document_finish(document);
    free(document);
}

static void finish(struct collada_reader *reader)
{
    struct model *model = reader->importer->model;
    model->nodes = arena_adopt(reader->arena, reader->nodes);
    model->node_count = reader->node_count;
    model->parts = arena_adopt(reader->arena, reader->parts);
    model->part_count = reader->part_count;
    free(reader->placed);
    free(reader->uses);
    free(reader->surfaces);
    map_finish(&reader->joints, NULL);
    map_finish(&reader->morphs, NULL);
    map_finish(&reader->bound_materials, NULL);
    map_finish(&reader->bound_surfaces, NULL);
    map_finish(&reader->documents, destroy_document);
    derived_maps_finish(&reader->derived);
    package_close(&reader->package);
}

/* If nothing is left to draw, what was left out is the error. `first` is the model's first warning. */
static void explain_emptiness(struct collada_reader *reader, size_t first)
{
    const struct warnings *warnings = reader->importer->warnings;
    for (size_t i = first; i < warnings->count && !reader->part_count && !reader->failed; i++) {
        const struct error *cause = &warnings->items[i];
        if (cause->warning == WARNING_PART_LEFT_OUT) {
            reader->failed = !error_at(reader->importer->err, ((struct place){cause->file, cause->line}),
                                       "the model has nothing to draw: %.900s", cause->message);
            error_hint(reader->importer->err, "%s", cause->hint);
        }
    }
}

bool collada_import(struct importer *importer)
{
    static void (*const stages[])(struct collada_reader *) = {
        collada_read_nodes, collada_read_parts, collada_read_fixtures, collada_read_clips, collada_note_images};
    struct collada_reader reader = {importer,
                                    importer->arena,
                                    &importer->scratch,
                                    .allowance = LEAST_ALLOWANCE,
                                    .package = {importer},
                                    .derived = {importer}};
    size_t earlier_warnings = importer->warnings->count;
    reader.root = text_starts_with(importer->file.data, "PK")
                      ? open_archive(&reader)
                      : collada_open(&reader, path_name(importer->path), importer->path, &importer->file);
    for (size_t i = 0; i < COUNT_OF(stages) && collada_afford(&reader, 0); i++)
        stages[i](&reader);
    explain_emptiness(&reader, earlier_warnings);
    finish(&reader);
    return !reader.failed;
}
