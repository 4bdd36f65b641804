/* STEP and IGES: runs the module, and gives it the files that it may read. */
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "base/files/path.h"
#include "base/system/module.h"
#include "base/system/parallel.h"
#include "import/cad/reader.h"
#include "import/formats.h"

MODULE_EMBED(embedded, CAD_MODULE);
#define CAD_FUNCTIONS(X) X(cad_module_read)
LIBRARY_DEFINE(module, CAD_FUNCTIONS);

static bool inflate_file(struct buffer *file, const char *path, struct error *err)
{
    enum { CHUNK = 1 << 20 };
    struct inflate_state *state = memory_zeroed(1, sizeof *state);
    struct buffer text = {0};
    isal_inflate_init(state);
    state->crc_flag = ISAL_GZIP;
    state->next_in = (uint8_t *)file->data;
    state->avail_in = (uint32_t)file->size;
    bool ok = true;
    while (ok && !state->avail_out && state->block_state != ISAL_BLOCK_FINISH && text.size <= IMPORT_MAX_FILE_SIZE) {
        state->next_out = buffer_extend(&text, CHUNK);
        state->avail_out = CHUNK;
        ok = isal_inflate(state) == ISAL_DECOMP_OK;
        buffer_truncate(&text, text.size - state->avail_out);
    }
    ok = ok && state->block_state == ISAL_BLOCK_FINISH;
    free(state);
    buffer_finish(file);
    *file = text;
    if (text.size > IMPORT_MAX_FILE_SIZE) {
        error_at(err, IN_FILE(path), "inflated, it is past the limit of %zu MiB", IMPORT_MAX_FILE_SIZE / MEBIBYTE);
        return error_hint(err, "export its parts to several files");
    }
    if (!ok)
        error_at(err, IN_FILE(path), "the model is damaged: its gzip data cannot be inflated");
    return ok || error_hint(err, "check that the file is whole, or export it again");
}

static bool decode(struct buffer *file, const char *path, struct error *err)
{
    bool is_gzip = file->size > 2 && memcmp(file->data, "\x1f\x8b", 2) == 0;
    return (!is_gzip || inflate_file(file, path, err)) && textfile_decode(file, path, err);
}

static bool open_file(void *user, const char *from, const char *name, struct cad_file *out)
{
    struct cad_reader *reader = user;
    struct importer *importer = reader->importer;
    const char *model_path = importer->path, *path;
    importer->path = from;
    bool found = import_find_file(importer, name, &path);
    importer->path = model_path;
    if (!found) {
        warnings_note(importer->warnings, WARNING_PART_LEFT_OUT, IN_FILE(from),
                      "put the file there, or beside the model", "a part is missing: looked for %s", path);
        reader->missing = reader->missing ? reader->missing : path;
        *out = (struct cad_file){path};
        return true;
    }
    const char *real = path_resolve(&importer->scratch, path);
    void **known = map_slot(&reader->files, real, strlen(real));
    if (!*known) {
        struct buffer file = {0};
        bool ok =
            inputs_load(&importer->assets->inputs, path, IMPORT_MAX_FILE_SIZE, IN_FILE(from), &file, importer->err) &&
            decode(&file, path, importer->err);
        struct cad_file read = {path, .size = file.size};
        read.text = arena_adopt(&importer->scratch, buffer_take(&file));
        if (!ok)
            return false;
        *known = ARENA_CLONE(&importer->scratch, read);
    }
    *out = *(struct cad_file *)*known;
    return true;
}

static void report(void *user, enum cad_report kind, const char *path, int line, const char *text)
{
    struct importer *importer = ((struct cad_reader *)user)->importer;
    struct place place = {path, line};
    switch (kind) {
    case CAD_HIDDEN_DRAWN:
        importer_warn(importer, WARNING_APPROXIMATED, NULL, "all of it is hidden, so all of it is drawn");
        break;
    case CAD_LEFT_OUT:
        warnings_note(importer->warnings, WARNING_PART_LEFT_OUT, place,
                      "repair it where it was made and export it as STEP solids, or export a mesh", "left out %s",
                      text);
        break;
    case CAD_DAMAGED:
        error_fill(importer->err, ERROR_INPUT, place, "the model is damaged: %s", text);
        error_fill_hint(importer->err, "check that the file is whole, or export it again");
        break;
    case CAD_PAST_LIMIT:
        error_fill(importer->err, ERROR_INPUT, place, "its assemblies are past the limit of %s", text);
        error_fill_hint(importer->err, "merge them, and export it again");
        break;
    case CAD_OUT_OF_MEMORY:
        importer_out_of_memory(importer);
        break;
    case CAD_MACHINE_FAILED:
        error_fill(importer->err, ERROR_MACHINE, place, "cannot copy it to a file in memory: %s", text);
        error_fill_hint(importer->err, "allow larger files, and more open ones");
        break;
    }
}

bool cad_import(struct importer *importer)
{
    struct library library = {NULL, "STEP and IGES files", CAD_PACKAGE, module_names, &module};
    if (!decode(&importer->file, importer->path, importer->err) || !module_open(&embedded, library, importer->err))
        return false;
    struct cad_reader reader = {importer};
    struct cad_host host = {&reader,      importer->assets->threads, parallel_for, open_file, report, cad_add_node,
                            cad_add_mesh, cad_add_surface,           cad_add_part};
    struct cad_file file = {importer->path, buffer_text(&importer->file), importer->file.size};
    bool ok = module.cad_module_read(&host, &file);
    cad_make_model(&reader);
    map_finish(&reader.files, NULL);
    if (ok && reader.missing && !importer->model->part_count)
        return importer_refuse(importer, "put its parts beside it", "the files of its parts are missing, such as %s",
                               reader.missing);
    return ok;
}
