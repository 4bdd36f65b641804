/* A page's strips or tiles, which are both called pieces here. */
#include <math.h>
#include <stdlib.h>

#include "base/files/file.h"
#include "image/codec.h"
#include "image/tiff/page.h"

struct pieces {
    bool tiled;
    uint32_t width, height;
    size_t row_size, planes;
    uint8_t *room; /* for a piece of each plane */
};

/* Pieces may reach far past the picture, and have any number of samples, at the cost of a few compressed bytes. */
static bool measure(const struct tiff_file *file, const struct tiff_page *page, struct pieces *out, struct error *err)
{
    enum { MOST_BYTES_A_PIXEL = 256 };
    uint32_t width = (uint32_t)page->shape.width, height = (uint32_t)page->shape.height;
    bool tiled = file->lib->TIFFIsTiled(file->tiff);
    *out = (struct pieces){tiled, tiled ? tiff_long(file, TIFFTAG_TILEWIDTH) : width,
                           tiff_long(file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
                           (tiled ? file->lib->TIFFTileRowSize64 : file->lib->TIFFScanlineSize64)(file->tiff),
                           page->planar ? page->colours + (page->alpha > 0) : 1};
    if (!tiled && out->height > height)
        out->height = height;
    if (!out->width || !out->height || !out->row_size)
        return tiff_damaged(file, err);
    double one = (double)out->row_size * out->height * (double)out->planes;
    double all = one * ceil((double)width / out->width) * ceil((double)height / out->height);
    if (all <= fmin((double)image_area(&page->shape) * MOST_BYTES_A_PIXEL + 64 * MEBIBYTE, 8192.0 * MEBIBYTE))
        return true;
    error_at(err, NOWHERE, "its strips or tiles unpack to %.0f MiB, which is past the limit for %ux%u", all / MEBIBYTE,
             width, height);
    return error_hint(err, "save it with fewer channels, or smaller tiles");
}

static bool read_piece(struct tiff_file *file, const struct pieces *pieces, struct rect area, size_t sample,
                       uint8_t *to)
{
    const struct tiff_functions *lib = file->lib;
    uint32_t x = (uint32_t)area.x, y = (uint32_t)area.y;
    tmsize_t size = (tmsize_t)(pieces->row_size * (pieces->tiled ? pieces->height : (size_t)area.height));
    tmsize_t got =
        pieces->tiled
            ? lib->TIFFReadEncodedTile(file->tiff, lib->TIFFComputeTile(file->tiff, x, y, 0, (uint16_t)sample), to,
                                       size)
            : lib->TIFFReadEncodedStrip(file->tiff, lib->TIFFComputeStrip(file->tiff, y, (uint16_t)sample), to, size);
    return got == size && !*file->fault;
}

static bool read_area(struct tiff_file *file, const struct tiff_page *page, const struct pieces *pieces,
                      struct rect area, struct image *out)
{
    const uint8_t *rows[TIFF_MOST_USED] = {0};
    for (size_t i = 0; i < pieces->planes; i++) {
        uint8_t *plane = pieces->room + i * pieces->row_size * pieces->height;
        rows[i] = plane;
        if (!read_piece(file, pieces, area, i < page->colours ? i : page->alpha, plane))
            return false;
    }
    for (int y = area.y; y < area.y + area.height; y++) {
        tiff_samples_convert(page, rows, area.width, out, area.x, y);
        for (size_t i = 0; i < pieces->planes; i++)
            rows[i] += pieces->row_size;
    }
    return true;
}

static bool read_pieces(struct tiff_file *file, const struct tiff_page *page, const struct pieces *pieces,
                        struct image *out)
{
    for (int64_t y = 0; y < out->height; y += pieces->height) {
        for (int64_t x = 0; x < out->width; x += pieces->width) {
            struct rect area = {(int)x, (int)y, (int)fmin(pieces->width, (double)(out->width - x)),
                                (int)fmin(pieces->height, (double)(out->height - y))};
            if (!read_area(file, page, pieces, area, out))
                return false;
        }
    }
    return true;
}

/* Asked for the page's own orientation, libtiff leaves the rows as they are stored. */
static bool read_by_libtiff(struct tiff_file *file, struct image *out)
{
    return file->lib->TIFFReadRGBAImageOriented(file->tiff, (uint32_t)out->width, (uint32_t)out->height, out->data,
                                                tiff_short(file, TIFFTAG_ORIENTATION), true) &&
           !*file->fault;
}

/* A lone channel of 32 bits that never leaves the lowest 24 holds ids or counts. As levels they would all be black. */
static void restore_numbers(struct image *image)
{
    for (size_t i = 0; i < image_area(image); i++)
        if (image->floats[4 * i] >= 0x1p-8F)
            return;
    for (size_t i = 0; i < 4 * image_area(image); i++)
        image->floats[i] *= i % 4 < 3 ? 0x1p32F : 1;
}

bool tiff_page_decode(struct tiff_file *file, const struct tiff_page *page, struct image *out, struct error *err)
{
    struct pieces pieces;
    *file->fault = '\0';
    if (!measure(file, page, &pieces, err) ||
        !image_allocate(out, page->shape.width, page->shape.height, page->shape.format, err))
        return false;
    out->opaque = page->shape.opaque;
    if (page->by_libtiff)
        return read_by_libtiff(file, out) || tiff_damaged(file, err);
    pieces.room = calloc(pieces.planes * pieces.height, pieces.row_size);
    if (!pieces.room)
        return error_machine(err, ERROR_OUT_OF_MEMORY " for a TIFF image of %dx%d", out->width, out->height);
    bool ok = read_pieces(file, page, &pieces, out);
    free(pieces.room);
    if (ok && page->samples == 1 && page->bits == 32 && page->sample_format == SAMPLEFORMAT_UINT)
        restore_numbers(out);
    if (ok && page->associated)
        image_unpremultiply(out, (struct rect){0, 0, out->width, out->height});
    return ok || tiff_damaged(file, err);
}
