#include "image/tiff/file.h"

#include <stdio.h>
#include <string.h>

#include "image/decode.h"

static const char *const names[] = {TIFF_FUNCTIONS(LIBRARY_NAME) NULL};
static struct tiff_functions libtiff;

static tmsize_t on_read(thandle_t user, void *out, tmsize_t wanted)
{
    struct tiff_file *file = user;
    size_t left = file->at < file->bytes.size ? file->bytes.size - file->at : 0;
    size_t count = (size_t)wanted < left ? (size_t)wanted : left;
    if (!count || count > file->allowance)
        return 0;
    memcpy(out, file->bytes.data + file->at, count);
    file->at += count;
    file->allowance -= count;
    return (tmsize_t)count;
}

static tmsize_t on_write(thandle_t user, void *data, tmsize_t size)
{
    (void)user, (void)data, (void)size;
    return -1;
}

static toff_t on_seek(thandle_t user, toff_t offset, int whence)
{
    struct tiff_file *file = user;
    return file->at = offset + (whence == SEEK_CUR ? file->at : whence == SEEK_END ? file->bytes.size : 0);
}

static int on_close(thandle_t user)
{
    (void)user;
    return 0;
}

static toff_t on_size(thandle_t user)
{
    return ((struct tiff_file *)user)->bytes.size;
}

__attribute__((format(printf, 4, 0))) static int on_error(TIFF *tiff, void *user, const char *module,
                                                          const char *format, va_list arguments)
{
    (void)tiff, (void)module;
    struct tiff_file *file = user;
    if (!*file->fault)
        vsnprintf(file->fault, sizeof file->fault, format, arguments);
    return 1;
}

/* Most are about tags. But the JPEG and fax decoders only warn when they make up pixels. */
__attribute__((format(printf, 4, 0))) static int on_warning(TIFF *tiff, void *user, const char *module,
                                                            const char *format, va_list arguments)
{
    char text[256];
    vsnprintf(text, sizeof text, format, arguments);
    struct tiff_file *file = user;
    if (!*file->fault && strcasestr(text, "premature e"))
        memcpy(file->fault, text, sizeof text);
    (void)tiff, (void)module;
    return 1;
}

static bool is_page(struct tiff_file *file)
{
    bool is = !(tiff_long(file, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
    file->passed_over |= !is;
    return is;
}

static void open_first_directory(struct tiff_file *file)
{
    TIFFOpenOptions *options = libtiff.TIFFOpenOptionsAlloc();
    if (!options)
        memory_exhausted();
    libtiff.TIFFOpenOptionsSetMaxSingleMemAlloc(options, IMAGE_MAX_FILE_SIZE);
    libtiff.TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    libtiff.TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    file->at = 0;
    file->tiff = libtiff.TIFFClientOpenExt("TIFF", "rm", file, on_read, on_write, on_seek, on_close, on_size, NULL,
                                           NULL, options);
    libtiff.TIFFOpenOptionsFree(options);
}

bool tiff_open(struct tiff_file *file, const struct buffer *bytes, struct error *err)
{
    *file = (struct tiff_file){&libtiff, .bytes = *bytes, .allowance = 8 * bytes->size + 256 * MEBIBYTE};
    if (!library_open(&(struct library){SONAME_tiff, "TIFF images", "libtiff6", names, &libtiff}, err))
        return false;
    open_first_directory(file);
    /* A thumbnail may come first. With no page after it, it is the picture. */
    if (file->tiff && !is_page(file) && tiff_next_page(file) == TIFF_AT_END) {
        tiff_close(file);
        open_first_directory(file);
    }
    return (file->tiff && !file->broken) || tiff_damaged(file, err);
}

void tiff_close(struct tiff_file *file)
{
    if (file->tiff)
        libtiff.TIFFClose(file->tiff);
    file->tiff = NULL;
}

enum tiff_step tiff_next_page(struct tiff_file *file)
{
    do {
        if (libtiff.TIFFLastDirectory(file->tiff))
            return TIFF_AT_END;
        *file->fault = '\0';
        file->broken = !libtiff.TIFFReadDirectory(file->tiff);
    } while (!file->broken && !is_page(file));
    return file->broken ? TIFF_BROKEN : TIFF_AT_PAGE;
}

uint16_t tiff_short(const struct tiff_file *file, uint32_t tag)
{
    uint16_t value = 0;
    libtiff.TIFFGetFieldDefaulted(file->tiff, tag, &value);
    return value;
}

uint32_t tiff_long(const struct tiff_file *file, uint32_t tag)
{
    uint32_t value = 0;
    libtiff.TIFFGetFieldDefaulted(file->tiff, tag, &value);
    return value;
}

bool tiff_damaged(const struct tiff_file *file, struct error *err)
{
    char reason[sizeof file->fault];
    snprintf(reason, sizeof reason, "%s", *file->fault ? file->fault : "its data is cut short or invalid");
    for (char *c = reason; *c; c++) /* some quote the file, or have several lines */
        if (*c < ' ' || *c > '~')
            *c = ' ';
    return codec_damaged(codec_tiff.name, reason, err);
}
