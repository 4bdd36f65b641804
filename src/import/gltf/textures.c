/* Images, samplers, and a material's references to textures. */
#include "import/gltf/reader.h"

struct gltf_image {
    bool tried;
    const struct bitmap *bitmap; /* NULL if it cannot be drawn */
    bool passed_over;            /* for a fallback */
};

static struct sampling read_sampler(struct gltf_reader *reader, struct gltf_item sampler)
{
    enum {
        NEAREST = 9728,
        LINEAR,
        NEAREST_MIPMAP_NEAREST = 9984,
        NEAREST_MIPMAP_LINEAR = 9986,
        CLAMP = 33071,
        MIRROR = 33648
    };
    double minify = gltf_real(reader, sampler, "minFilter", 0);
    bool nearest = minify == NEAREST || minify == NEAREST_MIPMAP_NEAREST || minify == NEAREST_MIPMAP_LINEAR;
    bool blocky = gltf_real(reader, sampler, "magFilter", 0) == NEAREST;
    /* NEAREST_MIPMAP_LINEAR is what GL starts with, and exporters write it for maps that are meant to be smooth. */
    struct sampling sampling = {
        .minify = nearest && (blocky || minify != NEAREST_MIPMAP_LINEAR) ? FILTER_NEAREST : FILTER_LINEAR,
        .magnify = blocky ? FILTER_NEAREST : FILTER_LINEAR,
        .mipmaps = minify != NEAREST && minify != LINEAR,
    };
    for (int axis = 0; axis < 2; axis++) {
        double wrap = gltf_real(reader, sampler, axis ? "wrapT" : "wrapS", 0);
        sampling.wrap[axis] = wrap == CLAMP ? WRAP_CLAMP : wrap == MIRROR ? WRAP_MIRROR : WRAP_REPEAT;
    }
    return sampling;
}

/* The file that holds it; NULL if the model does. */
static const char *file_of(struct gltf_reader *reader, struct gltf_item image)
{
    const char *uri = json_text_at(image.json, "uri");
    return *uri && !text_starts_with(uri, "data:") ? uri_file(reader->importer, uri) : NULL;
}

void gltf_prepare_images(struct gltf_reader *reader)
{
    size_t count = gltf_count(reader, reader->document, "images");
    reader->images = arena_zeroed(reader->scratch, count, sizeof *reader->images);
    for (size_t i = 0; i < count; i++) {
        const char *file = file_of(reader, gltf_element(reader->document, "images", i));
        if (file)
            import_note_file(reader->importer, file);
    }
}

static bool read_embedded(struct gltf_reader *reader, struct gltf_item image, struct bitmap *out)
{
    const char *uri = json_text_at(image.json, "uri");
    struct bytes bytes;
    if (*uri) {
        bytes = uri_decode_data(uri, reader->arena);
    } else {
        if (!gltf_view_bytes(reader, gltf_require(reader, image, "bufferView", "bufferViews"), &bytes) ||
            !gltf_afford(reader, image, bytes.size, 1))
            return false;
        bytes.data = arena_copy(reader->arena, bytes.data, bytes.size, 1);
    }
    const char *name = text_format(reader->arena, "image %zu", image.index);
    *out = bitmap_from_bytes(bytes.data ? (const void *)bytes.data : "", bytes.size, name);
    return true;
}

static const struct texture *decode_image(struct gltf_reader *reader, struct gltf_item image)
{
    const char *file = file_of(reader, image);
    struct bitmap bitmap;
    if (file)
        return import_texture_file(reader->importer, file);
    return read_embedded(reader, image, &bitmap) ? import_texture(reader->importer, bitmap) : NULL;
}

/* Loads an image that has a fallback. If it cannot be drawn, nothing is lost, so nothing is said. */
static bool try_image(struct gltf_reader *reader, struct gltf_item item)
{
    struct gltf_image *image = &reader->images[item.index];
    if (!image->tried && !image->passed_over) {
        const char *file = file_of(reader, item);
        struct bitmap bitmap = {0};
        bool found =
            file ? import_find_file(reader->importer, file, &bitmap.path) : read_embedded(reader, item, &bitmap);
        const struct bitmap_facts *facts =
            found ? assets_header(reader->importer->assets, &bitmap, &(struct error){0}) : NULL;
        *image = facts && facts->stack.count <= 1 ? (struct gltf_image){true, ARENA_CLONE(reader->arena, bitmap)}
                                                  : (struct gltf_image){.passed_over = true};
    }
    return image->bitmap;
}

static const char *lack(struct gltf_reader *reader, struct gltf_item texture, const char *extension)
{
    return text_format(reader->scratch, "textures[%zu] requires %s, which glshot does not support, and has no fallback",
                       texture.index, extension);
}

/* None if the texture has no image that can be decoded. */
static struct gltf_item choose_image(struct gltf_reader *reader, struct gltf_item texture)
{
    struct gltf_item webp = gltf_extension(texture, "EXT_texture_webp");
    struct gltf_item image = gltf_follow(reader, gltf_member(webp, "source").json ? webp : texture, "source", "images");
    struct gltf_item basis = gltf_follow(reader, gltf_extension(texture, "KHR_texture_basisu"), "source", "images");
    if (basis.json && (!image.json || try_image(reader, basis)))
        return basis;
    image = image.json ? image : gltf_follow(reader, gltf_extension(texture, "MSFT_texture_dds"), "source", "images");
    if (image.json)
        return image;
    if (gltf_extension(texture, "EXT_texture_avif").json)
        gltf_refuse_until_converted(reader, lack(reader, texture, "EXT_texture_avif"), "@gltf-transform/cli png",
                                    "converted.glb --formats avif");
    else if (!reader->failed)
        gltf_warn(reader, WARNING_MAP_LEFT_OUT, NULL, "textures[%zu] has no image, and is left out", texture.index);
    return (struct gltf_item){0};
}

void gltf_load_map(struct gltf_reader *reader, struct map_use *map)
{
    if (!map->texture || map->texture->bitmaps || reader->failed)
        return;
    size_t index = (size_t)(map->texture - reader->textures);
    struct gltf_item item = choose_image(reader, gltf_element(reader->document, "textures", index));
    struct gltf_image *image = item.json ? &reader->images[item.index] : NULL;
    if (image && !image->tried) {
        const struct texture *decoded = decode_image(reader, item);
        *image = (struct gltf_image){true, decoded ? decoded->bitmaps : NULL};
    }
    if (image && image->bitmap) {
        reader->textures[index].bitmaps = image->bitmap;
        reader->textures[index].bitmap_count = 1;
    } else {
        *map = (struct map_use){0};
    }
}

struct map_use gltf_read_map(struct gltf_reader *reader, struct gltf_item info)
{
    /* Some exporters write -1 for none. */
    if (gltf_real(reader, info, "index", -1) == -1)
        return (struct map_use){0};
    struct gltf_item given = gltf_follow(reader, info, "index", "textures");
    if (!given.json)
        return (struct map_use){0};
    struct texture *texture = &reader->textures[given.index];
    *texture = (struct texture){.place = IN_FILE(reader->importer->path),
                                .top_down = true,
                                .untagged = true,
                                .sampling = read_sampler(reader, gltf_follow(reader, given, "sampler", "samplers"))};
    struct gltf_item transform = gltf_extension(info, "KHR_texture_transform");
    float offset[2] = {0, 0}, scale[2] = {1, 1}, angle = (float)gltf_real(reader, transform, "rotation", 0);
    gltf_reals(reader, transform, "offset", offset, 2);
    gltf_reals(reader, transform, "scale", scale, 2);
    mat3s moved = {{{cosf(angle) * scale[0], -sinf(angle) * scale[0], 0},
                    {sinf(angle) * scale[1], cosf(angle) * scale[1], 0},
                    {offset[0], offset[1], 1}}};
    /* The mesh has v turned over, as users' shaders expect. This turns it back. */
    const mat3s from_top = {{{1, 0, 0}, {0, -1, 0}, {0, 1, 1}}};
    size_t set = gltf_whole(reader, transform, "texCoord", gltf_whole(reader, info, "texCoord", 0));
    return (struct map_use){texture, set < INT32_MAX ? (int)set : INT32_MAX, true, glms_mat3_mul(moved, from_top)};
}
