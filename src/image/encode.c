#include "image/encode.h"

#include <string.h>

#include "base/files/path.h"

const struct codec *codec_for_path(const char *path)
{
    static const struct codec *const codecs[] = {&codec_png, &codec_jpeg, &codec_webp, &codec_exr, &codec_npy};
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (path_has_extension(path, codecs[i]->extensions))
            return codecs[i];
    return NULL;
}

char *codec_extension(struct arena *arena, const struct codec *codec)
{
    return arena_strndup(arena, codec->extensions, strcspn(codec->extensions, " "));
}

bool codec_check_size(const struct codec *codec, struct size size, struct error *err)
{
    if (!codec->max_side || (size.width <= codec->max_side && size.height <= codec->max_side))
        return true;
    error_at(err, NOWHERE, "a picture of %dx%d is past %s's limit of %d pixels a side", size.width, size.height,
             codec->name, codec->max_side);
    return error_hint(err, "write PNG, or lower the resolution");
}

bool image_encode(const struct image *image, const struct encode_options *options, struct buffer *out,
                  struct error *err)
{
    struct encode_options settled = *options;
    const struct codec *codec = settled.codec = options->codec ? options->codec : &codec_png;
    settled.layout = (enum layout)layout_values(options->layout, image);
    settled.quality = options->quality ? options->quality : QUALITY_DEFAULT;
    enum image_format format = codec->lossy                                     ? IMAGE_8_BIT
                               : image->format == IMAGE_FLOAT && !codec->floats ? IMAGE_16_BIT
                                                                                : image->format;
    struct image rounded = {0};
    bool ok = codec_check_size(codec, (struct size){image->width, image->height}, err) &&
              (format == image->format || image_convert(image, format, &rounded, err)) &&
              codec->encode(rounded.data ? &rounded : image, &settled, out, err);
    image_finish(&rounded);
    return ok;
}
