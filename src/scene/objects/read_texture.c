#include "scene/objects/read_texture.h"

#include <math.h>
#include <string.h>

#include "base/files/file.h"

enum { MAX_LAYERS = 2048 };

enum {
    KEY_FILE,
    KEY_PIXELS,
    KEY_CUBE,
    KEY_LAYERS,
    KEY_PASS,
    KEY_DEPTH,
    KEY_FILTER,
    KEY_MIPMAPS,
    KEY_WRAP,
    KEY_TOP_DOWN,
    KEY_STRAIGHT
};

static bool read_pixel(struct reader *reader, const struct node *node, uint8_t *out)
{
    float rgba[4];
    if (!field_colour(reader, NULL, node, rgba))
        return false;
    for (int c = 0; c < 4; c++)
        out[c] = (uint8_t)lroundf(rgba[c] * 255);
    return true;
}

static bool read_rows(struct reader *reader, const struct node *rows, struct bitmap *bitmap)
{
    static const char wanted[] = "rows of colours, all of one length, such as [[\"#f00\", \"#0f0\"]]";
    if (rows->bitmap) {
        *bitmap = *rows->bitmap;
        return true;
    }
    if (rows->kind != NODE_LIST || !rows->count)
        return reader_expected(reader, rows, wanted);
    size_t width = rows->items[0]->count;
    for (size_t y = 0; y < rows->count; y++)
        if (rows->items[y]->kind != NODE_LIST || !width || rows->items[y]->count != width)
            return reader_expected(reader, rows->items[y], wanted);
    struct image image = {.width = (int)width, .height = (int)rows->count};
    image.pixels = arena_zeroed(reader->arena, image_area(&image), 4);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            if (!read_pixel(reader, rows->items[y]->items[x], image_at(&image, x, y)))
                return false;
    *bitmap = bitmap_from_pixels(image);
    return true;
}

/* A face or a layer: a path, a colour, or {pixels: ROWS}. */
static bool read_bitmap(struct reader *reader, const struct node *node, struct bitmap *bitmap)
{
    const struct node *rows = node->bitmap ? node : node->count == 1 ? node_get(node, "pixels") : NULL;
    if (rows)
        return read_rows(reader, rows, bitmap);
    if (node->kind != NODE_LIST && *node->text != '#')
        return field_path(reader, NULL, node, &bitmap->path);
    struct image image = {.width = 1, .height = 1, .pixels = arena_zeroed(reader->arena, 1, 4)};
    bool ok = read_pixel(reader, node, image.pixels);
    *bitmap = bitmap_from_pixels(image);
    return ok;
}

static struct bitmap *add_bitmaps(struct arena *arena, struct texture *texture, size_t count)
{
    struct bitmap *bitmaps = arena_zeroed(arena, count, sizeof *bitmaps);
    texture->bitmaps = bitmaps;
    texture->bitmap_count = count;
    return bitmaps;
}

static bool read_file(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    return field_path(reader, field, node, &add_bitmaps(reader->arena, out, 1)->path);
}

static bool read_pixels(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    return read_rows(reader, node, add_bitmaps(reader->arena, out, 1));
}

static bool read_bitmap_list(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    if (node->kind != NODE_LIST || (double)node->count < field->min || (double)node->count > field->max)
        return field->min == CUBE_FACES ? reader_expected(reader, node, "six faces: +X, -X, +Y, -Y, +Z, -Z")
                                        : reader_expected(reader, node, "a list of 1 to %d images", MAX_LAYERS);
    struct bitmap *bitmaps = add_bitmaps(reader->arena, out, node->count);
    for (size_t i = 0; i < node->count; i++)
        if (!read_bitmap(reader, node->items[i], &bitmaps[i]))
            return false;
    return true;
}

static bool read_filter(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    static const struct field fields[] = {
        {"min", field_choice, MEMBER(sampling, minify), .choices = "linear|nearest"},
        {"mag", field_choice, MEMBER(sampling, magnify), .choices = "linear|nearest"},
        {0},
    };
    (void)field;
    struct sampling *sampling = out;
    if (node->kind == NODE_MAP)
        return fields_read_table(reader, node, "a filter", fields, sampling, NULL);
    return field_choice(reader, fields, node, &sampling->minify) &&
           field_choice(reader, fields, node, &sampling->magnify);
}

static bool read_wrap(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    enum wrap *wrap = out;
    bool pair = node->kind == NODE_LIST && node->count == 2;
    return field_choice(reader, field, pair ? node->items[0] : node, &wrap[0]) &&
           field_choice(reader, field, pair ? node->items[1] : node, &wrap[1]);
}

static const struct field texture_fields[] = {
    [KEY_FILE] = {"file", read_file, .offset = 0},
    [KEY_PIXELS] = {"pixels", read_pixels, .offset = 0},
    [KEY_CUBE] = {"cube", read_bitmap_list, .min = CUBE_FACES, .max = CUBE_FACES},
    [KEY_LAYERS] = {"layers", read_bitmap_list, .min = 1, .max = MAX_LAYERS},
    [KEY_PASS] = {"pass", field_text, MEMBER(texture, pass)},
    [KEY_DEPTH] = {"depth", field_bool, MEMBER(texture, depth)},
    [KEY_FILTER] = {"filter", read_filter, MEMBER(texture, sampling)},
    [KEY_MIPMAPS] = {"mipmaps", field_bool, MEMBER(texture, sampling.mipmaps)},
    [KEY_WRAP] = {"wrap", read_wrap, MEMBER(texture, sampling.wrap), .choices = "repeat|clamp|mirror"},
    [KEY_TOP_DOWN] = {"top_down", field_bool, MEMBER(texture, top_down)},
    [KEY_STRAIGHT] = {"straight", field_bool, MEMBER(texture, straight)},
    {"output", field_text, MEMBER(texture, output)},
    {"fps", field_number, MEMBER(texture, fps), .min = 0.001, .max = 10000},
    {0},
};

static bool read_texture_map(struct reader *reader, const struct node *node, struct texture *texture)
{
    field_mask given = 0;
    if (!fields_read_table(reader, node, "a texture", texture_fields, texture, &given))
        return false;
    if (__builtin_popcount(given & (FIELD_BIT(KEY_DEPTH) - 1)) != 1)
        return error_at(reader->err, node->place, "a texture needs exactly one of file, pixels, cube, layers and pass");
    if (texture->depth && !texture->pass)
        return error_at(reader->err, node->place, "`depth` reads a pass's depth, so it needs `pass`");
    if (texture->straight && (!texture->pass || texture->depth))
        return error_at(reader->err, node->place,
                        "`straight` divides a pass's colour, so it needs `pass` and no `depth`");
    if (texture->output && (!texture->pass || texture->depth || texture->straight))
        return error_at(reader->err, node->place,
                        "`output` names one of a pass's, so it needs `pass`, and no `depth` or `straight`");
    if (texture->fps && given & (FIELD_BIT(KEY_PIXELS) | FIELD_BIT(KEY_PASS)))
        return error_at(reader->err, node->place, "`fps` is the rate of frames in files, so it needs `file`");
    texture->cube = given & FIELD_BIT(KEY_CUBE);
    texture->gives.filter = given & FIELD_BIT(KEY_FILTER);
    texture->gives.mipmaps = given & FIELD_BIT(KEY_MIPMAPS);
    texture->gives.wrap = given & FIELD_BIT(KEY_WRAP);
    if (!(given & FIELD_BIT(KEY_MIPMAPS)))
        texture->sampling.mipmaps = texture->sampling.minify == FILTER_LINEAR && !texture->pass;
    if (!(given & FIELD_BIT(KEY_WRAP)) && texture->pass)
        texture->sampling.wrap[0] = texture->sampling.wrap[1] = WRAP_CLAMP;
    return true;
}

bool field_texture(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct texture *texture = texture_from_bitmap(reader->arena, (struct bitmap){0}, node->place);
    *(const struct texture **)out = texture;
    if (node->kind == NODE_MAP)
        return read_texture_map(reader, node, texture);
    struct bitmap *bitmap = add_bitmaps(reader->arena, texture, 1);
    if (!read_bitmap(reader, node, bitmap))
        return false;
    if (text_equal(node->text, "keyboard") && !file_exists(bitmap->path)) {
        struct image keys = {.width = KEYBOARD_WIDTH, .height = KEYBOARD_HEIGHT};
        keys.pixels = arena_zeroed(reader->arena, image_area(&keys), 4);
        image_fill(&keys, (struct rect){0, 0, keys.width, keys.height}, (uint8_t[]){0, 0, 0, UINT8_MAX});
        *bitmap = bitmap_from_pixels(keys);
        texture->sampling.mipmaps = false;
    }
    return true;
}

static bool read_entry(struct reader *reader, const struct node *node, struct entry *entry)
{
    return field_texture(reader, NULL, node, &entry->texture);
}

bool field_textures(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    return entries_read(reader, node, read_entry, out);
}

enum word { NEAREST, LINEAR, MIPMAP, NO_MIPMAP, REPEAT, CLAMP, MIRROR, TOP_DOWN, SRGB, NO_PROFILE, WORD_COUNT };

static const struct field word_field = {.choices = SAMPLER_WORDS};

static bool read_words(struct reader *reader, const struct node *node, struct entry *entry)
{
    struct buffer text = {0};
    for (size_t i = 0; i < node_item_count(node); i++)
        buffer_printf(&text, "%s%s", i ? "," : "", node_item(node, i)->text);
    entry->text = arena_adopt(reader->arena, buffer_take(&text));
    char *rest = arena_strdup(reader->arena, entry->text);
    for (const char *word; (word = strsep(&rest, ","));) {
        struct node one = {NODE_TEXT, .place = node->place, .text = word};
        enum word chosen;
        if (!field_choice(reader, &word_field, &one, &chosen))
            return false;
    }
    return true;
}

bool field_samplers(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    return entries_read(reader, node, read_words, out);
}

void texture_apply_words(struct texture *texture, const char *words, struct arena *arena)
{
    struct sampling *sampling = &texture->sampling;
    bool has[WORD_COUNT];
    const char *list = text_format(arena, ",%s,", words);
    for (int i = 0; i < WORD_COUNT; i++)
        has[i] = strstr(list, text_format(arena, ",%s,", field_choice_name(arena, SAMPLER_WORDS, i)));
    if (has[NEAREST] || has[LINEAR])
        sampling->minify = sampling->magnify = has[NEAREST] ? FILTER_NEAREST : FILTER_LINEAR;
    sampling->mipmaps = has[MIPMAP] || (sampling->mipmaps && !has[NO_MIPMAP] && !has[NEAREST]);
    if (has[REPEAT] || has[CLAMP] || has[MIRROR])
        sampling->wrap[0] = sampling->wrap[1] = has[CLAMP] ? WRAP_CLAMP : has[MIRROR] ? WRAP_MIRROR : WRAP_REPEAT;
    texture->top_down |= has[TOP_DOWN];
    texture->srgb |= has[SRGB];
    if (has[NO_PROFILE])
        *texture = *texture_heeding(arena, texture, PHOTO_ORIENTATION);
}
