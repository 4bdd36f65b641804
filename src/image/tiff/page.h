/* The pixels of the page that a TIFF file is open at. */
#pragma once

#include "image/image.h"
#include "image/tiff/file.h"

struct tiff_page {
    struct image shape; /* with no pixels */
    uint16_t photometric, sample_format, bits, samples;
    size_t colours;  /* how many of the samples, which come first */
    size_t alpha;    /* which sample, or 0 for none */
    bool associated; /* the colours are multiplied by it */
    bool planar;     /* each sample has strips or tiles of its own */
    bool by_libtiff; /* its colour space is left to libtiff, which gives 8 bits */
    bool inks;       /* set it to have CMYK as it is, with 255 for no ink */
    const uint16_t *palette[3];
    unsigned palette_top; /* its full level */
};

/* Refuses a page that is not read. */
bool tiff_page_describe(struct tiff_file *file, struct tiff_page *out, struct error *err);

/* What decoding leaves out of it, or NULL. */
const char *tiff_page_left_unread(const struct tiff_file *file, const struct tiff_page *page);

bool tiff_page_decode(struct tiff_file *file, const struct tiff_page *page, struct image *out, struct error *err);

/* Writes `count` pixels from (x, y) on. `rows` has a row of each plane, or the one row. */
void tiff_samples_convert(const struct tiff_page *page, const uint8_t *const *rows, int count, struct image *out, int x,
                          int y);

enum { TIFF_MOST_USED = 5 }; /* CMYK and alpha */
