#include "import/derived_maps.h"

#include <cglm/struct/vec2.h>

#include "base/files/path.h"

/* No format gives heights a unit. White stands above black by this share of the map's side, so that a map looks the
 * same at any resolution; but by no fewer texels than this, so that a tiny one shows. */
#define HEIGHT_SHARE 0.01F
#define LEAST_HEIGHT 2.0F

/* Sources and their pixels, side by side. */
struct layers {
    struct map_source sources[4];
    const struct image *images[4]; /* NULL for one that is passed over */
    const struct map_use *first;
    struct size size; /* that holds each */
    struct digest digest;
};

static bool placed_alike(const struct map_use *a, const struct map_use *b)
{
    bool alike = a->uv_set == b->uv_set && a->transformed == b->transformed;
    for (int i = 0; a->transformed && i < 9; i++)
        alike &= a->transform.raw[i / 3][i % 3] == b->transform.raw[i / 3][i % 3];
    return alike;
}

static struct layers decode_layers(struct importer *importer, struct map_source sources[4], const char *purpose)
{
    struct layers layers = {.digest = digest_add_text((struct digest){0}, purpose)};
    for (size_t i = 0; i < 4; i++) {
        struct map_source *source = &sources[i];
        if (!source->use.texture)
            continue;
        const struct bitmap *bitmap = source->use.texture->bitmaps;
        struct error err;
        const struct bitmap_facts *facts = assets_facts(importer->assets, bitmap, NOWHERE, &err);
        const struct image *image = facts ? assets_image(importer->assets, bitmap, NOWHERE, &err) : NULL;
        if (!image) {
            importer_warn(importer, WARNING_MAP_LEFT_OUT, "save the image again", "a texture is left out: %s: %s",
                          bitmap->path, err.message);
            source->use.texture = NULL;
            continue;
        }
        layers.sources[i] = *source;
        layers.images[i] = image;
        layers.first = layers.first ? layers.first : &source->use;
        if (!placed_alike(layers.first, &source->use))
            importer_warn(importer, WARNING_APPROXIMATED, "give them the same scale and offset",
                          "a material's %s maps are all placed as the first is", purpose);
        if (image_area(image) > (size_t)layers.size.width * (size_t)layers.size.height)
            layers.size = (struct size){image->width, image->height};
        const struct sampling *sampling = &source->use.texture->sampling;
        const double settings[] = {(double)i,         source->channel, source->base,      source->gain,
                                   source->shininess, source->normals, sampling->wrap[0], sampling->wrap[1]};
        layers.digest =
            digest_add(digest_add(layers.digest, &facts->digest, sizeof facts->digest), settings, sizeof settings);
    }
    return layers;
}

/* Makes the bitmap, unless that has been done. */
static struct map_use use_of(struct derived_maps *maps, const struct layers *layers,
                             void (*fill)(const struct layers *layers, struct image *out))
{
    struct arena *arena = maps->importer->arena;
    void **slot = map_slot(&maps->made, &layers->digest, sizeof layers->digest);
    if (!*slot) {
        struct image image = {layers->size.width, layers->size.height};
        image.pixels = arena_zeroed(arena, image_area(&image), 4);
        fill(layers, &image);
        struct bitmap bitmap = bitmap_from_pixels(image);
        *slot = ARENA_CLONE(arena, bitmap);
    }
    struct map_use use = *layers->first;
    struct texture *texture = ARENA_CLONE(arena, *use.texture);
    texture->bitmaps = *slot;
    use.texture = texture;
    return use;
}

/* The channel at a texel, before base and gain. An HDR file may hold anything. */
static inline float level_at(const struct image *image, enum map_channel channel, int x, int y)
{
    const uint8_t *bytes = image_at(image, x, y);
    if (image->format == IMAGE_8_BIT)
        return (float)(channel ? 3 * bytes[channel - CHANNEL_RED] : bytes[0] + bytes[1] + bytes[2]) *
               (1.0F / (3 * UINT8_MAX));
    float rgba[4];
    image_get(image, x, y, rgba);
    float level = channel ? rgba[channel - CHANNEL_RED] : (rgba[0] + rgba[1] + rgba[2]) / 3;
    return isfinite(level) ? level : 0;
}

static void fill_channels(const struct layers *layers, struct image *out)
{
    enum { LEVELS = UINT8_MAX + 1 };
    memset(out->pixels, UINT8_MAX, image_bytes(out));
    for (size_t c = 0; c < 4; c++) {
        const struct map_source *source = &layers->sources[c];
        const struct image *image = layers->images[c];
        uint8_t table[LEVELS];
        for (int i = 0; image && i < LEVELS; i++) {
            double value = fmax(source->base + source->gain * i / UINT8_MAX, 0);
            value = source->shininess > 0 ? import_roughness(value * source->shininess) : fmin(value, 1);
            table[i] = (uint8_t)lround(value * UINT8_MAX);
        }
        for (int y = 0; image && y < out->height; y++) {
            for (int x = 0; x < out->width; x++) {
                float level =
                    level_at(image, source->channel, x * image->width / out->width, y * image->height / out->height);
                image_at(out, x, y)[c] = table[lrintf(glm_clamp_zo(level) * UINT8_MAX)];
            }
        }
    }
}

struct map_use derived_maps_pack(struct derived_maps *maps, struct map_source sources[4])
{
    struct layers layers = decode_layers(maps->importer, sources, "grey");
    return layers.first ? use_of(maps, &layers, fill_channels) : (struct map_use){0};
}

/* Beyond what lossy coding leaves in an opaque image. */
static bool has_alpha(struct importer *importer, const struct texture *texture)
{
    struct error told_when_drawn;
    const struct image *image = assets_image(importer->assets, texture->bitmaps, NOWHERE, &told_when_drawn);
    for (int y = 0; image && !image->opaque && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (level_at(image, CHANNEL_ALPHA, x, y) < 0.95F)
                return true;
    return false;
}

struct map_use derived_maps_opacity(struct derived_maps *maps, struct map_source source)
{
    if (source.use.texture && !source.channel && has_alpha(maps->importer, source.use.texture))
        source.channel = CHANNEL_ALPHA;
    bool as_it_is = !source.channel && source.base == 0 && source.gain == 1;
    return as_it_is ? source.use : derived_maps_pack(maps, (struct map_source[4]){[3] = source});
}

static vec3s normal_at(const struct image *image, int x, int y)
{
    float rgba[4];
    image_get(image, x, y, rgba);
    return (vec3s){{rgba[0] * 2 - 1, rgba[1] * 2 - 1, rgba[2] * 2 - 1}};
}

/* A normal map's texels are about unit vectors, and their mean points straight out. Greys tell nothing, since they also
 * fill the gaps in an atlas. */
static bool looks_like_normals(const struct image *image)
{
    enum { STEPS = 61 }; /* a prime, so that the samples keep step with no pattern */
    int coloured = 0, fitting = 0;
    vec3s sum = GLMS_VEC3_ZERO;
    for (int i = 0; i < STEPS * STEPS; i++) {
        vec3s normal = normal_at(image, (2 * (i % STEPS) + 1) * image->width / (2 * STEPS),
                                 (2 * (i / STEPS) + 1) * image->height / (2 * STEPS));
        if (glms_vec3_max(normal) - glms_vec3_min(normal) < 0.1F)
            continue;
        coloured++;
        fitting += normal.z > -0.1F && fabsf(glms_vec3_norm(normal) - 1) < 0.4F;
        sum = glms_vec3_add(sum, normal);
    }
    return coloured > STEPS && fitting > coloured * 3 / 4 && sum.z > hypotf(sum.x, sum.y);
}

/* The place of a neighbouring texel, which may lie one past an edge. */
static int wrapped(int at, int size, enum wrap wrap)
{
    if (at >= 0 && at < size)
        return at;
    return (at < 0) == (wrap == WRAP_REPEAT) ? size - 1 : 0;
}

/* The normal's x and y for a z of 1. x runs to the right of the image, and y to its top. */
static vec2s tilt_at(const struct map_source *source, const struct image *image, int x, int y)
{
    if (source->normals) {
        vec3s normal = normal_at(image, x, y);
        return glms_vec2_divs((vec2s){{normal.x, normal.y}}, fmaxf(normal.z, 0.05F));
    }
    const enum wrap *wrap = source->use.texture->sampling.wrap;
    float height = glm_max(HEIGHT_SHARE * sqrtf((float)image_area(image)), LEAST_HEIGHT);
    vec2s fall = {{level_at(image, source->channel, wrapped(x - 1, image->width, wrap[0]), y) -
                       level_at(image, source->channel, wrapped(x + 1, image->width, wrap[0]), y),
                   level_at(image, source->channel, x, wrapped(y + 1, image->height, wrap[1])) -
                       level_at(image, source->channel, x, wrapped(y - 1, image->height, wrap[1]))}};
    return glms_vec2_scale(fall, height / 2);
}

static void fill_normals(const struct layers *layers, struct image *out)
{
    for (int y = 0; y < out->height; y++) {
        for (int x = 0; x < out->width; x++) {
            vec2s tilt = GLMS_VEC2_ZERO;
            for (size_t i = 0; i < MOST_BUMP_MAPS; i++) {
                const struct image *image = layers->images[i];
                if (image)
                    tilt = glms_vec2_muladds(tilt_at(&layers->sources[i], image, x * image->width / out->width,
                                                     y * image->height / out->height),
                                             (float)layers->sources[i].gain, tilt);
            }
            float half = 0.5F / sqrtf(glms_vec2_norm2(tilt) + 1);
            image_set(out, x, y, (float[]){tilt.x * half + 0.5F, tilt.y * half + 0.5F, half + 0.5F, 1});
        }
    }
}

/* A GPU texture may hold only x and y, and then looks like normals only once it has z. */
static void complete_normals(struct importer *importer, struct map_source *source)
{
    if (!source->use.texture || source->channel || !assets_stack(importer->assets, source->use.texture->bitmaps).pair)
        return;
    const struct texture *whole = texture_heeding(importer->arena, source->use.texture, PHOTO_NORMALS);
    if (!source->normals) {
        const struct image *image = assets_image(importer->assets, whole->bitmaps, NOWHERE, &(struct error){0});
        source->normals = image && looks_like_normals(image);
    }
    if (source->normals)
        source->use.texture = whole;
}

bool derived_maps_set_bumps(struct derived_maps *maps, struct map_source sources[MOST_BUMP_MAPS],
                            struct material *material)
{
    size_t count = 0;
    const struct map_source *last = NULL;
    for (size_t i = 0; i < MOST_BUMP_MAPS; i++) {
        complete_normals(maps->importer, &sources[i]);
        count += sources[i].use.texture != NULL;
        last = sources[i].use.texture ? &sources[i] : last;
    }
    /* A lone normal map is used as it is, so one that is known to be such need not be decoded yet. */
    struct layers layers = {0};
    if (count > 1 || (count && !last->normals))
        layers = decode_layers(maps->importer, sources, "bump");
    bool heights = false;
    for (size_t i = 0; i < MOST_BUMP_MAPS; i++) {
        struct map_source *source = &layers.sources[i];
        if (layers.images[i] && !source->normals)
            source->normals = !source->channel && looks_like_normals(layers.images[i]);
        heights |= layers.images[i] && !source->normals;
    }
    if (count == 1 && !heights) {
        material->maps[MAP_NORMAL] = last->use;
        material->normal_scale = last->gain;
    } else if (layers.first) {
        material->maps[MAP_NORMAL] = use_of(maps, &layers, fill_normals);
    }
    return heights;
}

/* The second image lies on the first. Its source's `base` is the way of blending, and its `gain` the alpha. */
static void fill_blend(const struct layers *layers, struct image *out)
{
    enum layer_blend blend = (enum layer_blend)layers->sources[1].base;
    for (int y = 0; y < out->height; y++) {
        for (int x = 0; x < out->width; x++) {
            vec4s texels[2];
            for (size_t i = 0; i < 2; i++)
                image_get(layers->images[i], x * layers->images[i]->width / out->width,
                          y * layers->images[i]->height / out->height, texels[i].raw);
            vec4s under = texels[0], over = texels[1], blended = over;
            if (blend != LAYER_OVER)
                blended = blend == LAYER_ADD
                              ? glms_vec4_add(under, over)
                              : glms_vec4_scale(glms_vec4_mul(under, over), blend == LAYER_MULTIPLY ? 1 : 2);
            blended.w = blend == LAYER_OVER ? 1 : under.w;
            image_set(out, x, y, glms_vec4_lerp(under, blended, over.w * (float)layers->sources[1].gain).raw);
        }
    }
}

struct map_use derived_maps_blend(struct derived_maps *maps, const struct map_layer *layers, size_t count)
{
    struct map_use use = layers->use;
    for (size_t i = 1; i < count; i++) {
        if (!placed_alike(&use, &layers[i].use)) {
            importer_warn(maps->importer, WARNING_MAP_LEFT_OUT, "bake its layers into one image",
                          "a layer of a texture is left out: it is placed otherwise than the one under it");
            continue;
        }
        struct map_source sources[4] = {{use}, {layers[i].use, layers[i].blend, layers[i].alpha}};
        struct layers pair = decode_layers(maps->importer, sources, "layered");
        if (pair.images[0] && pair.images[1])
            use = use_of(maps, &pair, fill_blend);
    }
    return use;
}

void derived_maps_set_specular(struct map_use use, struct material *material)
{
    /* Phong's highlights are far brighter than a dielectric's, and painters darken the map to suit. So white reflects
     * twice the usual 4%. */
    material->maps[MAP_SPECULAR_COLOR] = use;
    for (int c = 0; use.texture && c < 3; c++)
        material->specular_color[c] = 2;
}

struct map_source derived_maps_shininess(struct map_source source, const char *name, double shininess)
{
    enum { USUAL_SHININESS = 100 };
    source.shininess = strcasestr(path_name(name), "rough") ? 0 : shininess > 1 ? shininess : USUAL_SHININESS;
    return source;
}

void derived_maps_finish(struct derived_maps *maps)
{
    map_finish(&maps->made, NULL);
}
