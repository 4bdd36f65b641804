#include "image/astc/endpoints.h"

#include "image/astc/layout.h"

enum { LDR_TOP = 0xff, HDR_TOP = 0xfff, HDR_ONE = 0x780, COLOURS = 7, ALL_CHANNELS = 15 };

/* Each mode's function gives 8 bits for an LDR channel and 12 for an HDR one, which are yet to be clamped. */
typedef struct astc_endpoints mode_decoder(const int *v);

static int sign_extend(int value, int bits)
{
    int half = 1 << (bits - 1);
    return ((value & (2 * half - 1)) ^ half) - half;
}

/* Of a pair of values, after the specification's bit_transfer_signed. */
static int base_of(const int *pair)
{
    return pair[0] >> 1 | (pair[1] & 0x80);
}

static int offset_of(const int *pair)
{
    return sign_extend(pair[1] >> 1, 6);
}

static struct astc_endpoints grey(int low, int high, int low_alpha, int high_alpha)
{
    return (struct astc_endpoints){{low, low, low, low_alpha}, {high, high, high, high_alpha}};
}

static struct astc_endpoints luminance_direct(const int *v)
{
    return grey(v[0], v[1], v[2], v[3]);
}

static struct astc_endpoints luminance_offset(const int *v)
{
    int low = v[0] >> 2 | (v[1] & 0xc0);
    return grey(low, low + (v[1] & 0x3f), 0, 0);
}

static struct astc_endpoints luminance_alpha_offset(const int *v)
{
    return grey(base_of(v), base_of(v) + offset_of(v), base_of(v + 2), base_of(v + 2) + offset_of(v + 2));
}

static struct astc_endpoints colour_scaled(const int *v)
{
    return (struct astc_endpoints){{v[0] * v[3] >> 8, v[1] * v[3] >> 8, v[2] * v[3] >> 8, v[4]},
                                   {v[0], v[1], v[2], v[5]}};
}

static int4 blue_contract(int4 colour)
{
    return (int4){(colour[0] + colour[2]) >> 1, (colour[1] + colour[2]) >> 1, colour[2], colour[3]};
}

/* Endpoints that come the wrong way round ask for blue contraction. */
static struct astc_endpoints in_order(int4 first, int4 second)
{
    if (second[0] + second[1] + second[2] >= first[0] + first[1] + first[2])
        return (struct astc_endpoints){first, second};
    return (struct astc_endpoints){blue_contract(second), blue_contract(first)};
}

static struct astc_endpoints colour_direct(const int *v)
{
    return in_order((int4){v[0], v[2], v[4], v[6]}, (int4){v[1], v[3], v[5], v[7]});
}

static struct astc_endpoints colour_offset(const int *v)
{
    int4 base = {base_of(v), base_of(v + 2), base_of(v + 4), base_of(v + 6)};
    return in_order(base, base + (int4){offset_of(v), offset_of(v + 2), offset_of(v + 4), offset_of(v + 6)});
}

static struct astc_endpoints hdr_luminance_large(const int *v)
{
    return v[1] >= v[0] ? grey(v[0] * 16, v[1] * 16, 0, 0) : grey(v[1] * 16 + 8, v[0] * 16 - 8, 0, 0);
}

static struct astc_endpoints hdr_luminance_small(const int *v)
{
    int shift = v[0] & 0x80 ? 2 : 1, step_mask = v[0] & 0x80 ? 0x1f : 0x0f;
    int low = (v[1] & ~step_mask) << 4 | (v[0] & 0x7f) << shift;
    return grey(low, low + ((v[1] & step_mask) << shift), 0, 0);
}

/* Each destination is two hexadecimal digits: a field, and a bit of it. */
static void place_extra_bits(const int *bits, const uint8_t *destinations, int count, int *fields)
{
    for (int i = 0; i < count; i++)
        fields[destinations[i] >> 4] |= (bits[i] & 1) << (destinations[i] & 15);
}

/* The largest channel is coded as red. */
static struct astc_endpoints with_major(int4 low, int4 high, int major)
{
    struct astc_endpoints ends = {low, high};
    ends.low[0] = low[major];
    ends.low[major] = low[0];
    ends.high[0] = high[major];
    ends.high[major] = high[0];
    return ends;
}

static struct astc_endpoints hdr_colour_scaled(const int *v)
{
    /* Among red, green, blue and scale. */
    static const uint8_t destinations[6][7] = {
        {0x09, 0x08, 0x07, 0x0a, 0x06, 0x36, 0x35}, {0x08, 0x15, 0x07, 0x25, 0x06, 0x0a, 0x09},
        {0x09, 0x08, 0x07, 0x06, 0x37, 0x36, 0x35}, {0x08, 0x15, 0x07, 0x25, 0x06, 0x36, 0x35},
        {0x16, 0x15, 0x26, 0x25, 0x06, 0x07, 0x35}, {0x16, 0x15, 0x26, 0x25, 0x06, 0x36, 0x35}};
    int upper = v[1] >> 7 | v[2] >> 7 << 1, lower = v[0] >> 6;
    int mode = upper < 3 ? lower : lower < 3 ? 4 : 5, major = upper < 3 ? upper : lower % 3;
    int fields[] = {v[0] & 0x3f, v[1] & 0x1f, v[2] & 0x1f, v[3] & 0x1f};
    place_extra_bits((const int[]){v[1] >> 6, v[1] >> 5, v[2] >> 6, v[2] >> 5, v[3] >> 7, v[3] >> 6, v[3] >> 5},
                     destinations[mode], 7, fields);
    int4 high = {fields[0], mode < 5 ? fields[0] - fields[1] : fields[1], mode < 5 ? fields[0] - fields[2] : fields[2]};
    int unit = 1 << (mode ? mode : 1);
    return with_major((high - fields[3]) * unit, high * unit, major);
}

static struct astc_endpoints hdr_colour_direct(const int *v)
{
    enum { A, B0, B1, C, D0, D1 };
    static const uint8_t destinations[8][6] = {
        {0x16, 0x26, 0x46, 0x56, 0x45, 0x55}, {0x16, 0x26, 0x17, 0x27, 0x45, 0x55},
        {0x09, 0x36, 0x46, 0x56, 0x45, 0x55}, {0x16, 0x26, 0x09, 0x36, 0x45, 0x55},
        {0x16, 0x26, 0x17, 0x27, 0x09, 0x0a}, {0x09, 0x0a, 0x37, 0x36, 0x45, 0x55},
        {0x16, 0x26, 0x0b, 0x36, 0x09, 0x0a}, {0x09, 0x0a, 0x0b, 0x36, 0x45, 0x55}};
    static const int d_bits[] = {7, 6, 7, 6, 5, 6, 5, 6};
    int major = v[4] >> 7 | v[5] >> 7 << 1, mode = v[1] >> 7 | v[2] >> 7 << 1 | v[3] >> 7 << 2;
    if (major == 3)
        return (struct astc_endpoints){{v[0] << 4, v[2] << 4, (v[4] & 0x7f) << 5, v[6]},
                                       {v[1] << 4, v[3] << 4, (v[5] & 0x7f) << 5, v[7]}};
    int f[] = {v[0] | (v[1] & 0x40) << 2, v[2] & 0x3f, v[3] & 0x3f, v[1] & 0x3f, v[4] & 0x1f, v[5] & 0x1f};
    place_extra_bits((const int[]){v[2] >> 6, v[3] >> 6, v[4] >> 6, v[5] >> 6, v[4] >> 5, v[5] >> 5},
                     destinations[mode], 6, f);
    int4 high = {f[A], f[A] - f[B0], f[A] - f[B1]};
    int4 low = high - f[C] - (int4){0, sign_extend(f[D0], d_bits[mode]), sign_extend(f[D1], d_bits[mode])};
    int unit = 8 >> mode / 2;
    struct astc_endpoints ends = with_major(low * unit, high * unit, major);
    ends.low[3] = v[6];
    ends.high[3] = v[7];
    return ends;
}

static struct astc_endpoints hdr_colour_and_alpha(const int *v)
{
    struct astc_endpoints ends = hdr_colour_direct(v);
    int mode = v[6] >> 7 | v[7] >> 7 << 1, first = v[6] & 0x7f, second = v[7] & 0x7f, unit = 16 >> mode;
    ends.low[3] = mode == 3 ? first << 5 : (first | (second << (mode + 1) & 0x780)) * unit;
    ends.high[3] = mode == 3 ? second << 5 : ends.low[3] + sign_extend(second, 6 - mode) * unit;
    return ends;
}

static const struct mode {
    mode_decoder *decode;
    bool alpha;
    unsigned hdr_channels;
} modes[] = {
    {luminance_direct},
    {luminance_offset},
    {hdr_luminance_large, false, ALL_CHANNELS},
    {hdr_luminance_small, false, ALL_CHANNELS},
    {luminance_direct, true},
    {luminance_alpha_offset, true},
    {colour_scaled},
    {hdr_colour_scaled, false, ALL_CHANNELS},
    {colour_direct},
    {colour_offset},
    {colour_scaled, true},
    {hdr_colour_direct, false, ALL_CHANNELS},
    {colour_direct, true},
    {colour_offset, true},
    {hdr_colour_direct, true, COLOURS},
    {hdr_colour_and_alpha, true, ALL_CHANNELS},
};

static int4 to_16_bits(int4 colour, const struct mode *mode, bool srgb)
{
    int4 hdr = ((int4){1, 2, 4, 8} & (int)mode->hdr_channels) != 0;
    int4 top = int4_select(hdr, (int4){0} + HDR_TOP, (int4){0} + LDR_TOP);
    if (!mode->alpha)
        colour[3] = hdr[3] ? HDR_ONE : LDR_TOP;
    colour = int4_select(colour > top, top, colour & (colour > 0));
    return int4_select(hdr, colour << 4, colour << 8 | (srgb ? (int4){0} + 0x80 : colour));
}

struct astc_endpoints astc_endpoints_decode(int mode, const uint8_t *values, bool srgb)
{
    int v[8] = {0};
    for (int i = 0; i < astc_value_count(mode); i++)
        v[i] = values[i];
    struct astc_endpoints ends = modes[mode].decode(v);
    return (struct astc_endpoints){to_16_bits(ends.low, &modes[mode], srgb), to_16_bits(ends.high, &modes[mode], srgb),
                                   modes[mode].hdr_channels};
}
