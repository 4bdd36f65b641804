/* Applies what a GPU texture's header says of its values. */
#include "image/colour.h"
#include "image/photo/photo.h"

/* Linear light to sRGB's primaries. All have the same white. */
static const float to_srgb[][3][3] = {
    [PRIMARIES_SRGB] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [PRIMARIES_DISPLAY_P3] = {{1.224940F, -0.224940F, 0},
                              {-0.042057F, 1.042057F, 0},
                              {-0.019638F, -0.078636F, 1.098274F}},
    [PRIMARIES_BT2020] = {{1.660491F, -0.587641F, -0.072850F},
                          {-0.124550F, 1.132900F, -0.008349F},
                          {-0.018151F, -0.100579F, 1.118730F}},
};

/* Unless a file says otherwise, levels are sRGB and floats are linear. */
static enum transfer usual_transfer(const struct stack *stack)
{
    return stack->shape.format == IMAGE_FLOAT ? TRANSFER_LINEAR : TRANSFER_SRGB;
}

enum photo_heed photo_tags_changing(const struct stack *stack, enum photo_heed heed)
{
    return heed & ((stack->primaries ? PHOTO_PROFILE : 0) | (stack->pair ? PHOTO_NORMALS : 0) |
                   (stack->transfer && stack->transfer != usual_transfer(stack) ? PHOTO_TRANSFER : 0));
}

static void convert_colour(const struct stack *stack, enum photo_heed heed, float rgba[4])
{
    enum transfer from = stack->transfer ? stack->transfer : usual_transfer(stack);
    enum transfer to = heed & PHOTO_TRANSFER ? usual_transfer(stack) : from;
    const float(*matrix)[3] = to_srgb[heed & PHOTO_PROFILE ? stack->primaries : PRIMARIES_SRGB];
    float light[3];
    for (int c = 0; c < 3; c++)
        light[c] = from == TRANSFER_SRGB ? colour_to_linear(rgba[c]) : rgba[c];
    for (int c = 0; c < 3; c++) {
        float value = matrix[c][0] * light[0] + matrix[c][1] * light[1] + matrix[c][2] * light[2];
        rgba[c] = to == TRANSFER_SRGB ? colour_from_linear(value) : value;
    }
}

static void complete_normal(enum channel_pair pair, float rgba[4])
{
    float x = rgba[pair == PAIR_AG ? 3 : 0], y = rgba[pair == PAIR_RA ? 3 : 1];
    if (pair != PAIR_RG_SIGNED) {
        x = 2 * x - 1;
        y = 2 * y - 1;
    }
    const float normal[] = {x, y, sqrtf(fmaxf(1 - x * x - y * y, 0)), 1};
    for (int c = 0; c < 4; c++)
        rgba[c] = (normal[c] + 1) / 2;
}

void photo_tags_apply(const struct stack *stack, enum photo_heed heed, struct image *image)
{
    heed = photo_tags_changing(stack, heed);
    for (int y = 0; heed && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float rgba[4];
            image_get(image, x, y, rgba);
            if (heed & PHOTO_NORMALS)
                complete_normal(stack->pair, rgba);
            else
                convert_colour(stack, heed, rgba);
            image_set(image, x, y, rgba);
        }
    }
}
