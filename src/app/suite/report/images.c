#include "app/suite/report/images.h"

#include <isa-l/crc64.h>
#include <resolv.h>
#include <string.h>
#include <unistd.h>

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/suite/report/formats.h"
#include "base/digest.h"
#include "base/files/path.h"
#include "image/decode.h"
#include "image/png/chunk.h"

/* A page opened from disk may not read its images' bytes, so each failure's come again in a script beside them. */
#define PIXELS_SUFFIX ".actual.pixels.js"
#define PIXELS_START "glshotPixels("

static const char *const kind_names[REPORT_IMAGE_KINDS] = {"combined", "expected",  "actual",
                                                           "diff",     "thumbnail", "source"};

enum { PIXELS = REPORT_IMAGE_KINDS }; /* one more kind of file */

/* Brackets could end an attachment's marker in junit.xml. Windows, and so GitHub's artifacts, refuse the rest. */
#define ESCAPED "[]%\":<>|*?"

static char *name_with(struct arena *arena, const struct test_result *result, const char *suffix)
{
    enum { LONGEST_PART = 230, KEPT = 200 }; /* bytes; a file's name has 255 */
    struct buffer name = {0};
    buffer_printf(&name, REPORT_IMAGES "%s%s", result->subfolder ? "/%~" : "",
                  result->subfolder ? result->subfolder : "");
    char *rest = arena_strdup(arena, result->name);
    for (const char *part; (part = strsep(&rest, "/"));) {
        buffer_puts(&name, "/");
        size_t start = name.size, end = start + KEPT;
        for (const char *c = part; *c; c++) {
            if (strchr(ESCAPED, *c))
                buffer_printf(&name, "%%%02X", *c);
            else
                buffer_append(&name, c, 1);
        }
        if (name.size - start <= LONGEST_PART)
            continue;
        while ((name.data[end] & 0xc0) == 0x80)
            end--;
        buffer_truncate(&name, end);
        buffer_printf(&name, "%%~%s", report_checksum(arena, &(struct buffer){(char *)part, strlen(part)}));
    }
    buffer_puts(&name, suffix);
    return arena_adopt(arena, buffer_take(&name));
}

static char *suffix_of(struct arena *arena, const struct test_result *result, enum report_image kind)
{
    return text_format(arena, ".%s%s", kind_names[kind],
                       kind == REPORT_SOURCE && result->file ? path_extension(result->file)
                       : kind == REPORT_THUMBNAIL            ? ".jpg"
                                                             : ".png");
}

char *report_image_name(struct arena *arena, const struct test_result *result, enum report_image kind)
{
    return name_with(arena, result, suffix_of(arena, result, kind));
}

/* Release 1.0.0 escaped less, and cut no name short. */
static char *unescaped_name(struct arena *arena, const struct test_result *result, enum report_image kind)
{
    struct buffer name = {0};
    for (const char *c = result->name; *c; c++)
        if (strchr("[]%", *c))
            buffer_printf(&name, "%%%02X", *c);
        else
            buffer_append(&name, c, 1);
    return text_format(arena, REPORT_IMAGES "/%s%s", (char *)arena_adopt(arena, buffer_take(&name)),
                       suffix_of(arena, result, kind));
}

void report_locate_images(const char *folder, struct test_result *result)
{
    struct arena *arena = result->arena;
    const char *digits = result->subfolder;
    if (digits && (strlen(digits) != 2 * sizeof(uint64_t) || digits[strspn(digits, "0123456789abcdef")]))
        result->subfolder = NULL;
    for (enum report_image kind = 0; kind < REPORT_IMAGE_KINDS; kind++) {
        if (!result->images[kind])
            continue;
        const char *name = report_image_name(arena, result, kind),
                   *old = result->subfolder || !strchr(name, '%') ? name : unescaped_name(arena, result, kind);
        bool is_old = !text_equal(name, old) && !file_exists(path_join(arena, folder, name)) &&
                      file_exists(path_join(arena, folder, old));
        result->images[kind] = is_old ? old : name;
    }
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

static bool is_named_as_image(const char *path, struct arena *arena)
{
    const char *inner = path_extension(path_without_extension(arena, path));
    for (enum report_image kind = 0; *inner && kind < REPORT_IMAGE_KINDS; kind++)
        if (text_equal(inner + 1, kind_names[kind]))
            return true;
    return false;
}

bool report_has_path(const char *folder, const char *path, struct arena *arena)
{
    return is_named_as_image(path, arena) && file_is_inside(path_join(arena, folder, REPORT_IMAGES), path);
}

bool report_any_has_path(const char *path, struct arena *arena)
{
    bool named = is_named_as_image(path, arena), has = false;
    for (const char *up = path; named && !has && *(up = path_folder(arena, up)) && !text_equal(up, "/");)
        has = text_equal(path_name(up), REPORT_IMAGES) && holds_report(path_folder(arena, up), arena);
    return has;
}

char *report_checksum(struct arena *arena, const struct buffer *file)
{
    return text_format(arena, "%016llx",
                       (unsigned long long)crc64_ecma_refl(0, (const uint8_t *)buffer_text(file), file->size));
}

bool report_checksum_is(const char *checksum, const struct buffer *file)
{
    struct arena arena = {0};
    bool is = checksum && text_equal(checksum, report_checksum(&arena, file));
    arena_finish(&arena);
    return is;
}

char *report_location(struct arena *arena, const char *path)
{
    char *absolute = path_absolute(arena, path);
    return report_checksum(arena, &(struct buffer){absolute, strlen(absolute)});
}

static bool is_whole(const struct test_result *result, enum report_image kind, const struct buffer *file)
{
    if (kind == REPORT_SOURCE)
        return report_checksum_is(result->checksum, file);
    return kind == REPORT_THUMBNAIL ? image_file_is_whole(file) : chunk_file_is_whole(file);
}

bool report_read_image(const char *folder, const struct test_result *result, enum report_image kind, struct buffer *out,
                       struct error *err)
{
    const char *path = path_join(result->arena, folder, result->images[kind]);
    bool ok = (!file_exists(path) || file_is_inside(folder, path) ||
               error_at(err, IN_FILE(path), "this link leads outside the report")) &&
              file_read(path, IMAGE_MAX_FILE_SIZE, out, err) &&
              (is_whole(result, kind, out) ||
               error_at(err, IN_FILE(path),
                        kind == REPORT_SOURCE ? "this is not the file that was tested" : "this is not a whole image"));
    return ok || error_hint(err, "download the whole report folder again");
}

static char *digest_text(struct arena *arena, struct digest digest)
{
    return text_format(arena, "%016llx%016llx", (unsigned long long)digest.high, (unsigned long long)digest.hash);
}

static struct digest add_pixels(struct digest digest, const struct image *image, struct arena *arena)
{
    const char *shape = text_format(arena, "%dx%dx%zu", image->width, image->height, image_pixel_size(image));
    return digest_add(digest_add_text(digest, shape), image->data, image_bytes(image));
}

char *report_digest_of_pixels(struct arena *arena, const struct image *image)
{
    return digest_text(arena, add_pixels((struct digest){0}, image, arena));
}

char *report_digest_of_frames(struct arena *arena, const char *name, const struct buffer *file, struct error *err)
{
    struct animation frames = {0};
    struct digest digest = {0};
    bool ok = true;
    for (animation_open(&frames, file); ok && frames.done < frames.count;)
        if ((ok = animation_next(&frames, name, err)))
            digest = add_pixels(digest, &frames.canvas, arena);
    animation_finish(&frames);
    return ok ? digest_text(arena, digest) : NULL;
}

char *report_digest_of_file(struct arena *arena, const struct buffer *file)
{
    return digest_text(arena, digest_of(file->data, file->size));
}

char *report_read_digest(const char *folder, const struct test_result *result, struct error *err)
{
    struct buffer file = {0};
    char *digest = !report_read_image(folder, result, result_new_picture(result), &file, err) ? NULL
                   : result->file ? report_digest_of_file(result->arena, &file)
                                  : report_digest_of_frames(result->arena, result->name, &file, err);
    buffer_finish(&file);
    return digest;
}

static char *pixels_start(struct arena *arena, const struct test_result *result)
{
    struct buffer text = {0};
    buffer_puts(&text, PIXELS_START);
    json_t *name = json_text(result->name);
    json_append_to(&text, name, JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
    json_decref(name);
    return arena_adopt(arena, buffer_take(&text));
}

/* An image says which name it was written under, so a copy under another is not the report's. One that does not say
 * counts if the result lists it. */
static bool is_own(const char *folder, const char *name, const struct test_result *result, int kind,
                   struct arena *arena)
{
    struct buffer file = {0};
    struct error ignored;
    const char *path = path_join(arena, folder, name);
    bool own =
        file_is_inside(folder, path) && !file_is_special(path) && file_read(path, IMAGE_MAX_FILE_SIZE, &file, &ignored);
    if (own && kind == PIXELS) {
        own = text_starts_with(buffer_text(&file), pixels_start(arena, result));
    } else if (own) {
        const char *place = image_find_note(arena, &file, NOTE_PLACE);
        own = place ? text_equal(place, report_image_name(arena, result, (enum report_image)kind))
                    : image_find_note(arena, &file, NOTE_TEST) && result->images[kind];
    }
    buffer_finish(&file);
    return own;
}

/* A source bears no note. It is known by its checksum, or after a run that was cut short, by the image beside it. */
static bool is_own_source(const char *folder, const char *path, const struct test_result *result, struct arena *arena)
{
    struct buffer file = {0};
    bool own = file_is_inside(folder, path) &&
               (result->checksum
                    ? file_read(path, IMAGE_MAX_FILE_SIZE, &file, &(struct error){0}) &&
                          report_checksum_is(result->checksum, &file)
                    : is_own(folder, report_image_name(arena, result, REPORT_ACTUAL), result, REPORT_ACTUAL, arena));
    buffer_finish(&file);
    return own;
}

static bool save(const char *folder, const char *name, const struct test_result *result, int kind,
                 const struct buffer *file, struct arena *arena, struct error *err)
{
    const char *path = path_join(arena, folder, name);
    return (file_holds(path, file->data, file->size) && file_is_inside(folder, path)) ||
           ((!file_exists(path) || is_own(folder, name, result, kind, arena) || access_refuse_foreign(path, err)) &&
            output_save(path, OUTPUT_OWNED, file->data, file->size, err));
}

void report_append_base64(struct buffer *out, const char *prefix, const struct buffer *bytes)
{
    buffer_printf(out, "\"%s", prefix);
    size_t room = (bytes->size + 2) / 3 * 4 + 1;
    b64_ntop((const unsigned char *)bytes->data, bytes->size, buffer_extend(out, room), room);
    out->data[out->size - 1] = '"';
}

/* The arguments are the name, the actual and the expected picture; or in place of those, the frames on a new line. */
static bool save_pixels(const char *folder, const struct test_result *result, const struct buffer *files,
                        const struct buffer *frames, struct error *err)
{
    struct arena *arena = result->arena;
    if (!files[REPORT_ACTUAL].size && !files[REPORT_EXPECTED].size && !frames->size)
        return true;
    struct buffer script = {0};
    buffer_puts(&script, pixels_start(arena, result));
    for (enum report_image kind = REPORT_ACTUAL; kind >= REPORT_EXPECTED; kind--) {
        bool wanted = files[kind].size && !frames->size;
        buffer_puts(&script, wanted ? "," : ",null");
        if (wanted)
            report_append_base64(&script, "data:image/png;base64,", &files[kind]);
    }
    buffer_puts(&script, frames->size ? ",\n" : "");
    buffer_append(&script, buffer_text(frames), frames->size);
    buffer_puts(&script, ");\n");
    bool ok = save(folder, name_with(arena, result, PIXELS_SUFFIX), result, PIXELS, &script, arena, err);
    buffer_finish(&script);
    return ok;
}

bool report_save_images(const char *folder, struct test_result *result, const struct buffer files[REPORT_IMAGE_KINDS],
                        struct error *err)
{
    return report_save_images_with(folder, result, files, &(struct buffer){0}, err);
}

bool report_save_images_with(const char *folder, struct test_result *result,
                             const struct buffer files[REPORT_IMAGE_KINDS], const struct buffer *frames,
                             struct error *err)
{
    /* Another run's clearing away could take a folder from under these. */
    int lock = output_lock_folder(folder, LOCK_SH);
    if (files[REPORT_SOURCE].size)
        result->checksum = report_checksum(result->arena, &files[REPORT_SOURCE]);
    bool ok = true;
    for (enum report_image kind = 0; ok && kind < REPORT_IMAGE_KINDS; kind++) {
        if (!files[kind].size)
            continue;
        const char *name = report_image_name(result->arena, result, kind);
        ok = save(folder, name, result, (int)kind, &files[kind], result->arena, err);
        if (ok)
            result->images[kind] = name;
    }
    ok = ok && save_pixels(folder, result, files, frames, err);
    close(lock);
    return ok;
}

/* Where it is listed, or else where it would be written. The page finds the script by the image beside it. */
static const char *stored_name(struct arena *arena, const struct test_result *result, int kind)
{
    if (kind != PIXELS)
        return result->images[kind] ? result->images[kind] : report_image_name(arena, result, (enum report_image)kind);
    const char *image = stored_name(arena, result, result->images[REPORT_ACTUAL] ? REPORT_ACTUAL : REPORT_EXPECTED);
    return text_format(arena, "%s" PIXELS_SUFFIX, path_without_extension(arena, path_without_extension(arena, image)));
}

/* A report may come from anyone, so only the JSON in its script is taken, and none of its code. */
static bool read_frames(const char *folder, const struct test_result *result, struct buffer *out, struct error *err)
{
    struct buffer script = {0};
    const char *path = path_join(result->arena, folder, stored_name(result->arena, result, PIXELS));
    if (!file_is_inside(folder, path) || file_is_special(path) || !file_exists(path))
        return true;
    bool ok = file_read(path, IMAGE_MAX_FILE_SIZE, &script, err);
    const char *line = ok ? strstr(buffer_text(&script), ",\n") : NULL;
    json_t *frames = line ? json_loads(line + 2, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    buffer_finish(&script);
    if (frames)
        json_append_to(out, frames, JSON_COMPACT | JSON_ENSURE_ASCII);
    else if (line)
        ok = error_at(err, IN_FILE(path), "this file is damaged");
    json_decref(frames);
    return ok || error_hint(err, "download the whole report folder again");
}

bool report_copy_images(const char *from, const char *to, struct test_result *result, struct error *err)
{
    struct buffer files[REPORT_IMAGE_KINDS] = {0}, frames = {0};
    bool ok = read_frames(from, result, &frames, err);
    for (enum report_image kind = 0; ok && kind < REPORT_IMAGE_KINDS; kind++)
        ok = !result->images[kind] || report_read_image(from, result, kind, &files[kind], err);
    ok = ok && report_save_images_with(to, result, files, &frames, err);
    for (enum report_image kind = 0; kind < REPORT_IMAGE_KINDS; kind++)
        buffer_finish(&files[kind]);
    buffer_finish(&frames);
    return ok;
}

bool report_remove_images(const char *folder, const struct test_result *result, enum report_removal which,
                          struct error *err)
{
    struct arena arena = {0};
    bool ok = true;
    /* From the last, since a source may be known by the images beside it. */
    for (int kind = PIXELS; ok && kind >= 0; kind--) {
        if (which == (kind == REPORT_THUMBNAIL ? REMOVE_BUT_THUMBNAIL : REMOVE_THUMBNAIL))
            continue;
        const char *name = stored_name(&arena, result, kind), *path = path_join(&arena, folder, name);
        if (file_exists(path) && !access_is_input(path) &&
            (kind == REPORT_SOURCE ? is_own_source(folder, path, result, &arena)
                                   : is_own(folder, name, result, kind, &arena)))
            ok = output_remove(folder, name, err);
    }
    arena_finish(&arena);
    return ok;
}
