/* TIFF and BigTIFF, through libtiff. A file's pages are its frames. */
#include <stdlib.h>

#include "image/codec.h"
#include "image/photo/metadata.h"
#include "image/tiff/page.h"

static bool decode_page(struct tiff_file *file, struct image *out, struct error *err)
{
    struct tiff_page page;
    return tiff_page_describe(file, &page, err) && tiff_page_decode(file, &page, out, err);
}

static bool decode(const struct buffer *bytes, struct image *out, struct error *err)
{
    struct tiff_file file;
    bool ok = tiff_open(&file, bytes, err) && decode_page(&file, out, err);
    tiff_close(&file);
    return ok;
}

static bool decode_inks(const struct buffer *bytes, struct image *out)
{
    struct tiff_file file;
    struct tiff_page page;
    struct error ignored;
    bool ok = tiff_open(&file, bytes, &ignored) && tiff_page_describe(&file, &page, &ignored) &&
              page.photometric == PHOTOMETRIC_SEPARATED && !page.alpha;
    page.inks = true;
    page.shape.format = IMAGE_8_BIT;
    ok = ok && tiff_page_decode(&file, &page, out, &ignored);
    tiff_close(&file);
    return ok;
}

static bool read_header(const struct buffer *bytes, struct image *shape)
{
    struct tiff_file file;
    struct tiff_page page;
    struct error ignored;
    bool ok = tiff_open(&file, bytes, &ignored) && tiff_page_describe(&file, &page, &ignored);
    if (ok)
        *shape = page.shape;
    tiff_close(&file);
    return ok;
}

static bool holds_page(const struct tiff_file *file)
{
    const struct tiff_functions *lib = file->lib;
    uint32_t count = (lib->TIFFIsTiled(file->tiff) ? lib->TIFFNumberOfTiles : lib->TIFFNumberOfStrips)(file->tiff);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t start = lib->TIFFGetStrileOffset(file->tiff, i), size = lib->TIFFGetStrileByteCount(file->tiff, i);
        if (!size || size > file->bytes.size || start > file->bytes.size - size)
            return false;
    }
    return true;
}

static bool is_whole(const struct buffer *bytes)
{
    struct tiff_file file;
    bool whole = tiff_open(&file, bytes, &(struct error){0}) && holds_page(&file);
    while (whole && tiff_next_page(&file) == TIFF_AT_PAGE)
        whole = holds_page(&file);
    tiff_close(&file);
    return whole && !file.broken;
}

void codec_tiff_read_metadata(const struct buffer *bytes, struct metadata *out)
{
    struct tiff_file file;
    uint32_t size = 0;
    const void *profile = NULL;
    if (tiff_open(&file, bytes, &(struct error){0})) {
        out->orientation = tiff_short(&file, TIFFTAG_ORIENTATION);
        if (file.lib->TIFFGetField(file.tiff, TIFFTAG_ICCPROFILE, &size, &profile))
            buffer_append(&out->profile, profile, size);
    }
    tiff_close(&file);
}

static const char *left_unread(const struct buffer *bytes)
{
    struct tiff_file file;
    struct tiff_page page;
    struct error ignored;
    const char *unread = NULL;
    for (bool more = tiff_open(&file, bytes, &ignored); more && !unread; more = tiff_next_page(&file) == TIFF_AT_PAGE)
        unread = tiff_page_describe(&file, &page, &ignored) ? tiff_page_left_unread(&file, &page) : NULL;
    tiff_close(&file);
    return unread ? unread : file.passed_over ? "reduced copies or masks" : NULL;
}

/* A directory that cannot be read counts as a page, so that reading the frames fails there. */
static size_t count_frames(const struct buffer *bytes)
{
    struct tiff_file file;
    size_t count = 0;
    enum tiff_step step = tiff_open(&file, bytes, &(struct error){0}) ? TIFF_AT_PAGE : TIFF_AT_END;
    for (; step == TIFF_AT_PAGE; step = tiff_next_page(&file))
        count++;
    tiff_close(&file);
    count += step == TIFF_BROKEN;
    return count > 1 ? count : 0;
}

static bool next_frame(struct animation *animation, struct error *err)
{
    struct tiff_file *file = animation->state;
    if (!file) {
        file = animation->state = memory_zeroed(1, sizeof *file);
        if (!tiff_open(file, animation->file, err))
            return false;
    } else if (tiff_next_page(file) != TIFF_AT_PAGE) {
        return tiff_damaged(file, err);
    }
    return decode_page(file, &animation->canvas, err);
}

static void free_state(void *state)
{
    tiff_close(state);
    free(state);
}

const struct codec codec_tiff = {
    .name = "TIFF",
    .extensions = ".tif .tiff",
    .decode = decode,
    .decode_inks = decode_inks,
    .read_header = read_header,
    .is_whole = is_whole,
    .left_unread = left_unread,
    .count_frames = count_frames,
    .next_frame = next_frame,
    .free_state = free_state,
};
