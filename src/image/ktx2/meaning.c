#include "image/ktx2/meaning.h"

#include <string.h>

#include "image/colour.h"

enum { DF_TRANSFER_LINEAR = 1, DF_TRANSFER_SRGB = 2, DF_PRIMARIES_BT2020 = 4, DF_PRIMARIES_DISPLAY_P3 = 10 };

static const char identity[] = "rgba";

static void find_swizzle(const char *given, const struct ktx2_format *format, char *out)
{
    const char *wanted = *given ? given : identity;
    /* A swizzle may name the second of two channels by what it is, or by where it is kept. */
    bool by_meaning = format->green_in_alpha && !strchr(wanted, 'a');
    for (int c = 0; c < 4; c++) {
        int source = by_meaning && wanted[c] == 'g' ? 'a' : wanted[c];
        out[c] = (char)(strchr(format->channels, source) ? source : source == 'a' || source == '1' ? '1' : '0');
    }
}

static enum channel_pair find_pair(const struct ktx2_description *description, const struct ktx2_format *format,
                                   const char *swizzle)
{
    if (swizzle[2] == '0' && strchr(identity, swizzle[1]))
        return format->is_signed ? PAIR_RG_SIGNED : PAIR_RG;
    bool two = format->green_in_alpha || description->normal_mode || strcmp(swizzle, "rrrg") == 0;
    return two && swizzle[3] != '1' ? PAIR_RA : PAIR_NONE;
}

struct ktx2_meaning ktx2_interpret(const struct ktx2_description *description, const struct ktx2_format *format,
                                   struct stack *stack)
{
    /* Turning a cube's faces would tear their seams. */
    struct ktx2_meaning meaning = {.srgb = format->srgb || description->transfer == DF_TRANSFER_SRGB,
                                   .from_right = !stack->cube && description->orientation[0] == 'l',
                                   .from_bottom = !stack->cube && description->orientation[1] == 'u'};
    find_swizzle(description->swizzle, format, meaning.swizzle);
    stack->shape.format = ktx2_decoded_format(format);
    stack->shape.opaque = meaning.swizzle[3] == '1';
    stack->pair = find_pair(description, format, meaning.swizzle);
    stack->transfer = meaning.srgb                                  ? TRANSFER_SRGB
                      : description->transfer == DF_TRANSFER_LINEAR ? TRANSFER_LINEAR
                                                                    : TRANSFER_UNKNOWN;
    stack->primaries = description->primaries == DF_PRIMARIES_DISPLAY_P3 ? PRIMARIES_DISPLAY_P3
                       : description->primaries == DF_PRIMARIES_BT2020   ? PRIMARIES_BT2020
                                                                         : PRIMARIES_SRGB;
    meaning.premultiplied = description->premultiplied && !stack->shape.opaque;
    return meaning;
}

static void swizzle_row(const char *swizzle, struct image *image, int y)
{
    static const char sources[] = "rgba01";
    size_t from[4];
    for (int c = 0; c < 4; c++)
        from[c] = (size_t)(strchr(sources, swizzle[c]) - sources);
    for (int x = 0; x < image->width; x++) {
        if (image->format == IMAGE_8_BIT) {
            uint8_t *pixel = image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * 4;
            const uint8_t values[] = {pixel[0], pixel[1], pixel[2], pixel[3], 0, UINT8_MAX};
            for (int c = 0; c < 4; c++)
                pixel[c] = values[from[c]];
        } else {
            float values[] = {0, 0, 0, 0, 0, 1};
            image_get(image, x, y, values);
            image_set(image, x, y, (const float[]){values[from[0]], values[from[1]], values[from[2]], values[from[3]]});
        }
    }
}

/* A GPU decodes sRGB before it blends, so it is the light that has been multiplied. */
static void unpremultiply_light(struct image *image)
{
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float rgba[4];
            image_get(image, x, y, rgba);
            for (int c = 0; c < 3 && rgba[3] < 1; c++)
                rgba[c] = rgba[3] > 0 ? colour_from_linear(colour_to_linear(rgba[c]) / rgba[3]) : 0;
            image_set(image, x, y, rgba);
        }
    }
}

static void turn(struct image *image, bool from_right, bool from_bottom)
{
    size_t size = image_pixel_size(image);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            uint8_t held[4 * sizeof(float)], *one = image_at(image, x, y);
            uint8_t *other =
                image_at(image, from_right ? image->width - 1 - x : x, from_bottom ? image->height - 1 - y : y);
            if (one >= other)
                continue;
            memcpy(held, one, size);
            memcpy(one, other, size);
            memcpy(other, held, size);
        }
    }
}

void ktx2_apply_meaning(const struct ktx2_meaning *meaning, struct image *image)
{
    const char *swizzle = meaning->swizzle;
    bool opaque = swizzle[3] == '1' || (swizzle[3] == 'a' && image->opaque);
    bool as_it_is = strcmp(swizzle, identity) == 0 || (strcmp(swizzle, "rgb1") == 0 && image->opaque);
    for (int y = 0; !as_it_is && y < image->height; y++)
        swizzle_row(swizzle, image, y);
    image->opaque = opaque;
    if (meaning->premultiplied && meaning->srgb)
        unpremultiply_light(image);
    else if (meaning->premultiplied)
        image_unpremultiply(image, (struct rect){0, 0, image->width, image->height});
    if (meaning->from_right || meaning->from_bottom)
        turn(image, meaning->from_right, meaning->from_bottom);
}
