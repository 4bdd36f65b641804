#include "image/photo/photo.h"

#include <string.h>

#include "image/decode.h"
#include "image/photo/metadata.h"
#include "image/photo/profile.h"

/* How each EXIF orientation finds a shown pixel among the stored ones. The swap of x and y comes first. */
static const struct orientation {
    bool swap, from_right, from_bottom;
} orientations[] = {
    [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true}, [5] = {true, false, false},
    [6] = {true, false, true},  [7] = {true, true, true},  [8] = {true, true, false},
};

static bool turn_upright(struct image *image, struct orientation way, struct error *err)
{
    enum { BAND = 16 }; /* rows that are read side by side, so that a swap writes whole cache lines */
    struct image shown = {0};
    if (!image_allocate(&shown, way.swap ? image->height : image->width, way.swap ? image->width : image->height,
                        image->format, err))
        return false;
    size_t size = image_pixel_size(image);
    for (int top = 0; top < image->height; top += BAND) {
        for (int x = 0; x < image->width; x++) {
            for (int y = top; y < top + BAND && y < image->height; y++) {
                int u = way.from_right ? image->width - 1 - x : x, v = way.from_bottom ? image->height - 1 - y : y;
                memcpy(way.swap ? image_at(&shown, v, u) : image_at(&shown, u, v), image_at(image, x, y), size);
            }
        }
    }
    shown.opaque = image->opaque;
    image_finish(image);
    *image = shown;
    return true;
}

static bool decode_to_srgb(const char *name, const struct buffer *file, const struct buffer *icc, struct image *out,
                           struct error *err)
{
    const struct codec *codec = codec_of(file);
    if (profile_is_for_inks(icc) && codec->decode_inks && codec->decode_inks(file, out)) {
        bool converted;
        if (!profile_convert_inks(icc, out, &converted, err))
            return false;
        if (converted)
            return true;
    }
    return image_decode(name, file->data, file->size, out, err) && profile_convert(icc, out, err);
}

bool photo_apply(const struct metadata *metadata, enum photo_heed heed, struct image *image, struct error *err)
{
    bool turns =
        heed & PHOTO_ORIENTATION && metadata->orientation > 1 && metadata->orientation < COUNT_OF(orientations);
    return (!(heed & PHOTO_PROFILE) || profile_convert(&metadata->profile, image, err)) &&
           (!turns || turn_upright(image, orientations[metadata->orientation], err));
}

bool photo_decode(const char *name, const struct buffer *file, enum photo_heed heed, struct image *out,
                  struct error *err)
{
    struct metadata metadata = {0};
    if (heed)
        metadata_read(file, &metadata);
    bool ok = heed & PHOTO_PROFILE ? decode_to_srgb(name, file, &metadata.profile, out, err)
                                   : image_decode(name, file->data, file->size, out, err);
    ok = ok && photo_apply(&metadata, heed & PHOTO_ORIENTATION, out, err);
    if (ok && heed)
        photo_tags_apply((struct stack[]){stack_of(file)}, heed, out);
    buffer_finish(&metadata.profile);
    if (!ok)
        image_finish(out);
    return ok;
}
