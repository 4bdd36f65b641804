#include "app/suite/report/pictures.h"

#include <resolv.h>
#include <string.h>

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/suite/report/formats.h"
#include "app/suite/report/lock.h"
#include "base/digest.h"
#include "base/files/path.h"
#include "image/decode.h"
#include "image/png/chunk.h"

/* A page opened from disk may not read its images' bytes, so each failure's come again in a script beside them. */
#define PIXELS_SUFFIX ".actual.pixels.js"
#define PIXELS_START "glshotPixels("

const char *const report_image_kinds[REPORT_IMAGE_KINDS] = {"combined", "expected",  "actual",
                                                            "diff",     "thumbnail", "source"};

enum { PIXELS = REPORT_IMAGE_KINDS }; /* one more kind of file */

enum spelling { SPELLING_NOW, SPELLING_1_0, SPELLINGS };

/* Brackets could end an attachment's marker in junit.xml. Windows, and so GitHub's artifacts, refuse the rest. */
static const char *const escaped[SPELLINGS] = {"[]%\":<>|*?", "[]%"};

const char *report_subfolder(const json_t *entry)
{
    const char *name = json_text_at(entry, "subfolder");
    size_t digits = strspn(name, "0123456789abcdef");
    return digits == 2 * sizeof(uint64_t) && !name[digits] ? name : "";
}

void report_set_subfolder(json_t *entry, const char *subfolder)
{
    if (*subfolder)
        json_object_set_new(entry, "subfolder", json_string(subfolder));
}

static char *name_with(struct arena *arena, const json_t *entry, const char *suffix, enum spelling spelling)
{
    enum { LONGEST_PART = 230, KEPT = 200 }; /* bytes; a file's name has 255 */
    struct buffer name = {0};
    buffer_printf(&name, REPORT_IMAGES "%s%s", *report_subfolder(entry) ? "/%~" : "", report_subfolder(entry));
    char *rest = arena_strdup(arena, json_text_at(entry, "name"));
    for (const char *part; (part = strsep(&rest, "/"));) {
        buffer_puts(&name, "/");
        size_t start = name.size, end = start + KEPT;
        for (const char *c = part; *c; c++) {
            if (strchr(escaped[spelling], *c))
                buffer_printf(&name, "%%%02X", *c);
            else
                buffer_append(&name, c, 1);
        }
        if (spelling == SPELLING_1_0 || name.size - start <= LONGEST_PART)
            continue;
        while ((name.data[end] & 0xc0) == 0x80)
            end--;
        buffer_truncate(&name, end);
        buffer_printf(&name, "%%~%s", report_checksum(arena, &(struct buffer){(char *)part, strlen(part)}));
    }
    buffer_puts(&name, suffix);
    return arena_adopt(arena, buffer_take(&name));
}

static char *suffix_of(struct arena *arena, const json_t *entry, enum report_image kind)
{
    return text_format(arena, ".%s%s", report_image_kinds[kind],
                       kind == REPORT_SOURCE      ? path_extension(json_text_at(entry, "file"))
                       : kind == REPORT_THUMBNAIL ? ".jpg"
                                                  : ".png");
}

char *report_image_name(struct arena *arena, const json_t *entry, enum report_image kind)
{
    return name_with(arena, entry, suffix_of(arena, entry, kind), SPELLING_NOW);
}

bool report_has_image(const json_t *entry, enum report_image kind)
{
    return json_object_get(json_object_get(entry, "images"), report_image_kinds[kind]) != NULL;
}

static bool holds_report(const char *folder, struct arena *arena)
{
    struct buffer summary = {0};
    struct error ignored;
    bool holds = file_read(path_join(arena, folder, "summary.md"), MEBIBYTE, &summary, &ignored) &&
                 text_starts_with(buffer_text(&summary), REPORT_SUMMARY_START);
    buffer_finish(&summary);
    return holds;
}

static bool is_named_as_picture(const char *path, struct arena *arena)
{
    const char *inner = path_extension(path_without_extension(arena, path));
    for (enum report_image kind = 0; *inner && kind < REPORT_IMAGE_KINDS; kind++)
        if (text_equal(inner + 1, report_image_kinds[kind]))
            return true;
    return false;
}

bool report_has_path(const char *folder, const char *path)
{
    struct arena arena = {0};
    bool has = is_named_as_picture(path, &arena) && file_is_inside(path_join(&arena, folder, REPORT_IMAGES), path);
    arena_finish(&arena);
    return has;
}

bool report_any_has_path(const char *path)
{
    struct arena arena = {0};
    bool named = is_named_as_picture(path, &arena), has = false;
    for (const char *up = path; named && !has && *(up = path_folder(&arena, up)) && !text_equal(up, "/");)
        has = text_equal(path_name(up), REPORT_IMAGES) && holds_report(path_folder(&arena, up), &arena);
    arena_finish(&arena);
    return has;
}

char *report_checksum(struct arena *arena, const struct buffer *file)
{
    return text_format(arena, "%016llx", (unsigned long long)digest_of(file->data, file->size).crc);
}

char *report_location(struct arena *arena, const char *path)
{
    char *absolute = path_absolute(arena, path);
    return report_checksum(arena, &(struct buffer){absolute, strlen(absolute)});
}

static bool is_whole(const json_t *entry, enum report_image kind, const struct buffer *file, struct arena *arena)
{
    if (kind == REPORT_SOURCE)
        return text_equal(report_checksum(arena, file), json_text_at(entry, "checksum"));
    return kind == REPORT_THUMBNAIL ? image_file_is_whole(file) : chunk_file_is_whole(file);
}

bool report_read_image(const char *folder, const json_t *entry, enum report_image kind, struct buffer *out,
                       struct error *err)
{
    struct arena arena = {0};
    const char *path = path_join(&arena, folder, report_image_name(&arena, entry, kind));
    const char *old = path_join(&arena, folder, name_with(&arena, entry, suffix_of(&arena, entry, kind), SPELLING_1_0));
    path = !file_exists(path) && file_exists(old) ? old : path;
    bool ok = (!file_exists(path) || file_is_inside(folder, path) ||
               error_at(err, IN_FILE(path), "this link leads outside the report")) &&
              file_read(path, IMAGE_MAX_FILE_SIZE, out, err) &&
              (is_whole(entry, kind, out, &arena) ||
               error_at(err, IN_FILE(path),
                        kind == REPORT_SOURCE ? "this is not the file that was tested" : "this is not a whole image"));
    arena_finish(&arena);
    return ok || error_hint(err, "download the whole report folder again");
}

static char *pixels_start(struct arena *arena, const json_t *entry)
{
    struct buffer text = {0};
    buffer_puts(&text, PIXELS_START);
    json_append_to(&text, json_object_get(entry, "name"), JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
    return arena_adopt(arena, buffer_take(&text));
}

/* A picture says which name it was written under, so a copy under another is not the report's. Those of release 1.0.0
 * do not, and count if the entry lists them. */
static bool is_own(const char *folder, const char *name, const json_t *entry, int kind)
{
    struct arena arena = {0};
    struct buffer file = {0};
    struct error ignored;
    const char *path = path_join(&arena, folder, name);
    bool own =
        file_is_inside(folder, path) && !file_is_special(path) && file_read(path, IMAGE_MAX_FILE_SIZE, &file, &ignored);
    if (own && kind == PIXELS) {
        own = text_starts_with(buffer_text(&file), pixels_start(&arena, entry));
    } else if (own) {
        const char *place = image_find_note(&arena, &file, NOTE_PLACE);
        own = place ? text_equal(place, report_image_name(&arena, entry, (enum report_image)kind))
                    : image_find_note(&arena, &file, NOTE_TEST) &&
                          (kind == REPORT_THUMBNAIL || report_has_image(entry, (enum report_image)kind));
    }
    buffer_finish(&file);
    arena_finish(&arena);
    return own;
}

static bool has_checksum(const char *path, const json_t *entry)
{
    struct arena arena = {0};
    struct buffer file = {0};
    struct error ignored;
    bool has = file_read(path, IMAGE_MAX_FILE_SIZE, &file, &ignored) && is_whole(entry, REPORT_SOURCE, &file, &arena);
    buffer_finish(&file);
    arena_finish(&arena);
    return has;
}

/* A source bears no note. It is known by its checksum, or after a run that was cut short, by the picture beside it. */
static bool is_own_source(const char *folder, const char *path, const json_t *entry, struct arena *arena)
{
    if (!file_is_inside(folder, path))
        return false;
    return json_object_get(entry, "checksum")
               ? has_checksum(path, entry)
               : is_own(folder, report_image_name(arena, entry, REPORT_ACTUAL), entry, REPORT_ACTUAL);
}

static bool save(const char *folder, const char *name, const json_t *entry, int kind, const struct buffer *file,
                 struct error *err)
{
    struct arena arena = {0};
    const char *path = path_join(&arena, folder, name);
    bool done = file_holds(path, file->data, file->size) && file_is_inside(folder, path);
    bool ok =
        done ||
        ((!file_exists(path) || is_own(folder, name, entry, kind) || access_refuse_foreign(path, REPORT_OWNER, err)) &&
         output_save(path, OUTPUT_OWNED, file->data, file->size, err));
    arena_finish(&arena);
    return ok;
}

static void append_data_url(const struct buffer *png, struct buffer *out)
{
    buffer_puts(out, png->size ? ",\"data:image/png;base64," : ",null");
    if (!png->size)
        return;
    size_t room = (png->size + 2) / 3 * 4 + 1;
    b64_ntop((const unsigned char *)png->data, png->size, buffer_extend(out, room), room);
    out->data[out->size - 1] = '"';
}

static bool save_pixels(const char *folder, const json_t *entry, const struct buffer *files, struct arena *arena,
                        struct error *err)
{
    if (!files[REPORT_ACTUAL].size && !files[REPORT_EXPECTED].size)
        return true;
    struct buffer script = {0};
    buffer_puts(&script, pixels_start(arena, entry));
    append_data_url(&files[REPORT_ACTUAL], &script);
    append_data_url(&files[REPORT_EXPECTED], &script);
    buffer_puts(&script, ");\n");
    bool ok = save(folder, name_with(arena, entry, PIXELS_SUFFIX, SPELLING_NOW), entry, PIXELS, &script, err);
    buffer_finish(&script);
    return ok;
}

bool report_save_images(const char *folder, json_t *entry, const struct buffer files[REPORT_IMAGE_KINDS],
                        struct error *err)
{
    struct arena arena = {0};
    json_t *saved = json_object();
    /* Another run's clearing away could take a folder from under these. */
    int lock = report_lock(folder, LOCK_SHARED);
    if (files[REPORT_SOURCE].size)
        json_object_set_new(entry, "checksum", json_string(report_checksum(&arena, &files[REPORT_SOURCE])));
    bool ok = true;
    for (enum report_image kind = 0; ok && kind < REPORT_IMAGE_KINDS; kind++) {
        if (!files[kind].size)
            continue;
        const char *name = report_image_name(&arena, entry, kind);
        ok = save(folder, name, entry, (int)kind, &files[kind], err);
        if (ok)
            json_object_set_new(saved, report_image_kinds[kind], json_string(name));
    }
    ok = ok && save_pixels(folder, entry, files, &arena, err);
    report_unlock(lock);
    if (json_object_size(saved))
        json_object_set(entry, "images", saved);
    json_decref(saved);
    arena_finish(&arena);
    return ok;
}

bool report_remove_images(const char *folder, const json_t *entry, enum report_removal which, struct error *err)
{
    struct arena arena = {0};
    bool ok = true;
    /* From the last, since a source may be known by the pictures beside it. */
    for (int kind = PIXELS; kind >= 0; kind--) {
        if (which == (kind == REPORT_THUMBNAIL ? REMOVE_BUT_THUMBNAIL : REMOVE_THUMBNAIL))
            continue;
        const char *suffix = kind == PIXELS ? PIXELS_SUFFIX : suffix_of(&arena, entry, kind), *tried = "";
        for (enum spelling spelling = 0; ok && spelling < SPELLINGS; spelling++) {
            const char *name = name_with(&arena, entry, suffix, spelling), *path = path_join(&arena, folder, name);
            if (!text_equal(name, tried) && file_exists(path) && !access_is_input(path) &&
                (kind == REPORT_SOURCE ? is_own_source(folder, path, entry, &arena)
                                       : is_own(folder, name, entry, kind)))
                ok = output_remove(folder, name, err);
            tried = name;
        }
    }
    arena_finish(&arena);
    return ok;
}
