#include "app/export/options/channels.h"

#include <string.h>

#include "base/system/simd.h"
#include "base/text.h"
#include "image/colour.h"

static const struct {
    const struct codec *usual;
    enum layout layout;
    const char *kinds; /* that can hold it */
} channels[CHANNEL_COUNT] = {
    [CHANNEL_COLOR] = {&codec_png, LAYOUT_COLOUR, "png, jpg, webp, exr, npy"},
    [CHANNEL_DEPTH] = {&codec_exr, LAYOUT_GREY, "png, exr, npy"},
    [CHANNEL_NORMAL] = {&codec_png, LAYOUT_RGB, "png, webp, exr, npy"},
    [CHANNEL_ALBEDO] = {&codec_png, LAYOUT_RGB, "png, jpg, webp, exr, npy"},
    [CHANNEL_MASK] = {&codec_png, LAYOUT_GREY, "png, webp, exr, npy"},
    [CHANNEL_ID] = {&codec_png, LAYOUT_GREY, "png, exr, npy"},
};

bool channels_parse_kind(const char *text, const struct codec **out, struct arena *arena, struct error *err)
{
    *out = strpbrk(text, "./") ? NULL : codec_for_path(text_format(arena, "a.%s", text));
    if (*out)
        return true;
    error_at(err, NOWHERE, "`%s` is not a kind of file that glshot writes", text);
    return error_hint(err, "use one of: %s", channels[CHANNEL_COLOR].kinds);
}

static bool check_kind(size_t channel, const struct codec *kind, struct arena *arena, struct error *err)
{
    if (strstr(channels[channel].kinds, codec_extension(arena, kind) + 1))
        return true;
    error_at(err, NOWHERE, "%s cannot hold `%s` exactly", kind->name, channel_names[channel]);
    return error_hint(err, "use one of: %s", channels[channel].kinds);
}

static bool parse_channel(char *word, struct encoding *encoding, struct arena *arena, struct error *err)
{
    const char *name = strsep(&word, ":");
    size_t channel = 0;
    while (channel < CHANNEL_COUNT && !text_equal(name, channel_names[channel]))
        channel++;
    if (channel == CHANNEL_COUNT) {
        const char *list = channel_names[0];
        for (size_t i = 1; i < CHANNEL_COUNT; i++)
            list = text_format(arena, "%s, %s", list, channel_names[i]);
        error_at(err, NOWHERE, "--channels: `%s` is not a channel", name);
        return error_hint(err, "use one of: %s", list);
    }
    const struct codec *kind = NULL;
    if (word && !channels_parse_kind(word, &kind, arena, err))
        return false;
    if (encoding->wanted & CHANNEL_BIT(channel) && encoding->kinds[channel] != kind)
        return error_at(err, NOWHERE, "--channels names `%s` twice, but a run writes one kind of file for it", name);
    encoding->wanted |= CHANNEL_BIT(channel);
    encoding->kinds[channel] = kind;
    return true;
}

bool channels_parse(const char *text, struct encoding *encoding, struct arena *arena, struct error *err)
{
    bool ok = true;
    for (char *rest = arena_strdup(arena, text), *word; ok && (word = strsep(&rest, ","));)
        ok = parse_channel(word + strspn(word, " "), encoding, arena, err);
    return ok;
}

bool channels_settle(struct encoding *encoding, const struct codec *named, struct arena *arena, struct error *err)
{
    const struct codec *said[] = {named, encoding->format, encoding->kinds[CHANNEL_COLOR]}, *colour = NULL;
    for (size_t i = 0; i < COUNT_OF(said); i++) {
        if (colour && said[i] && said[i] != colour) {
            error_at(err, NOWHERE, "colour is asked for both as %s and as %s", colour->name, said[i]->name);
            return error_hint(err, "give the kind once: in the output's name, in --format, or in --channels");
        }
        colour = colour ? colour : said[i];
    }
    encoding->kinds[CHANNEL_COLOR] = colour;
    encoding->wanted = encoding->wanted ? encoding->wanted : CHANNEL_BIT(CHANNEL_COLOR);
    /* With no colour, --format can only be meant for the others. */
    const struct codec *common = encoding->wanted & CHANNEL_BIT(CHANNEL_COLOR) ? NULL : encoding->format;
    for (size_t i = 0; i < CHANNEL_COUNT; i++) {
        const struct codec *kind = encoding->kinds[i] ? encoding->kinds[i] : common ? common : channels[i].usual;
        encoding->kinds[i] = encoding->wanted & CHANNEL_BIT(i) ? kind : NULL;
        if (encoding->kinds[i] && !check_kind(i, kind, arena, err))
            return false;
    }
    return true;
}

static enum image_format colour_format(const struct encoding *encoding, const struct codec *kind)
{
    return kind && kind->floats ? IMAGE_FLOAT : kind == &codec_png && encoding->wide ? IMAGE_16_BIT : IMAGE_8_BIT;
}

struct frame_outputs channels_outputs(const struct encoding *encoding)
{
    return (struct frame_outputs){encoding->wanted, colour_format(encoding, encoding->kinds[CHANNEL_COLOR])};
}

struct encode_options channel_options(const struct encoding *encoding, enum channel channel)
{
    bool exact = channel != CHANNEL_COLOR && channel != CHANNEL_ALBEDO;
    return (struct encode_options){encoding->compression, .codec = encoding->kinds[channel],
                                   .layout = channels[channel].layout,
                                   .quality = exact ? QUALITY_BEST : encoding->quality};
}

/* A power of two, so that neighbouring frames share it, and a level times it is exact. */
double depth_scale_for(double farthest)
{
    int exponent;
    frexp(farthest / UINT16_MAX, &exponent);
    return ldexp(1, exponent);
}

/* Level 0 is kept for nothing. */
static void depth_to_levels(const struct image *depths, double factor, struct image *out)
{
    for (size_t i = 0; i < image_area(depths) * 4; i += 4) {
        double depth = depths->floats[i] * factor;
        uint16_t level = 0;
        if (depth > 0)
            level =
                (uint16_t)float4_to_levels(float4_splat((float)((depth < 1 ? 1 : depth) / UINT16_MAX)), UINT16_MAX)[0];
        memcpy(out->shorts + i, (uint16_t[]){level, level, level, UINT16_MAX}, 4 * sizeof level);
    }
}

static void convert_pixel(enum channel channel, double depth_factor, float value[4])
{
    if (channel == CHANNEL_DEPTH) {
        value[0] = (float)(value[0] * depth_factor);
    } else if (channel == CHANNEL_ID) {
        value[0] = rintf(value[0] * UINT16_MAX);
    } else {
        for (int c = 0; c < 3; c++)
            value[c] = !value[3]                   ? 0
                       : channel == CHANNEL_NORMAL ? value[c] * 0.5F + 0.5F
                                                   : colour_from_linear(value[c]);
    }
}

const struct image *channel_values(const struct encoding *encoding, enum channel channel, const struct image *drawn,
                                   double depth_factor, struct image *scratch, struct error *err)
{
    const struct codec *kind = encoding->kinds[channel];
    bool as_drawn = channel == CHANNEL_DEPTH ? kind->floats && depth_factor == 1
                    : channel == CHANNEL_ID  ? kind != &codec_exr
                                             : channel == CHANNEL_COLOR || channel == CHANNEL_MASK || kind->floats;
    if (as_drawn)
        return drawn;
    enum image_format format = channel == CHANNEL_DEPTH && !kind->floats ? IMAGE_16_BIT : colour_format(encoding, kind);
    if (!image_allocate(scratch, drawn->width, drawn->height, format, err))
        return NULL;
    if (channel == CHANNEL_DEPTH && !kind->floats) {
        depth_to_levels(drawn, depth_factor, scratch);
        return scratch;
    }
    for (int y = 0; y < drawn->height; y++) {
        for (int x = 0; x < drawn->width; x++) {
            float value[4];
            image_get(drawn, x, y, value);
            convert_pixel(channel, depth_factor, value);
            image_set(scratch, x, y, value);
        }
    }
    return scratch;
}

bool channels_check_size(const struct encoding *encoding, struct size size, struct error *err)
{
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        if (encoding->kinds[i] && !codec_check_size(encoding->kinds[i], size, err))
            return false;
    return true;
}
