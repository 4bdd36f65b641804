/* A TIFF file in memory, open in libtiff. */
#pragma once

#include <tiffio.h>

#include "base/error.h"
#include "base/system/library.h"

#define TIFF_FUNCTIONS(X)                   \
    X(TIFFOpenOptionsAlloc)                 \
    X(TIFFOpenOptionsFree)                  \
    X(TIFFOpenOptionsSetMaxSingleMemAlloc)  \
    X(TIFFOpenOptionsSetErrorHandlerExtR)   \
    X(TIFFOpenOptionsSetWarningHandlerExtR) \
    X(TIFFClientOpenExt)                    \
    X(TIFFClose)                            \
    X(TIFFReadDirectory)                    \
    X(TIFFLastDirectory)                    \
    X(TIFFGetField)                         \
    X(TIFFGetFieldDefaulted)                \
    X(TIFFSetField)                         \
    X(TIFFIsCODECConfigured)                \
    X(TIFFIsTiled)                          \
    X(TIFFNumberOfStrips)                   \
    X(TIFFNumberOfTiles)                    \
    X(TIFFGetStrileOffset)                  \
    X(TIFFGetStrileByteCount)               \
    X(TIFFScanlineSize64)                   \
    X(TIFFTileRowSize64)                    \
    X(TIFFComputeStrip) X(TIFFComputeTile) X(TIFFReadEncodedStrip) X(TIFFReadEncodedTile) X(TIFFReadRGBAImageOriented)

struct tiff_functions {
    TIFF_FUNCTIONS(LIBRARY_POINTER)
};

/* It must not move while it is open. */
struct tiff_file {
    const struct tiff_functions *lib;
    TIFF *tiff;
    struct buffer bytes;
    uint64_t at;
    uint64_t allowance; /* of bytes yet to be read, since any number of pages and strips may name the same ones */
    char fault[256];    /* libtiff's first complaint since this was emptied */
    bool passed_over;   /* some directory is no page */
    bool broken;        /* a directory could not be read */
};

/* Opens it at its first page. Closing is due in any case. */
bool tiff_open(struct tiff_file *file, const struct buffer *bytes, struct error *err);
void tiff_close(struct tiff_file *file);

enum tiff_step { TIFF_AT_PAGE, TIFF_AT_END, TIFF_BROKEN };

/* Passes over thumbnails, reduced copies and masks. */
enum tiff_step tiff_next_page(struct tiff_file *file);

/* A tag of that type, or its default, or 0. */
uint16_t tiff_short(const struct tiff_file *file, uint32_t tag);
uint32_t tiff_long(const struct tiff_file *file, uint32_t tag);

/* Fails with the fault. */
bool tiff_damaged(const struct tiff_file *file, struct error *err);
