/* From an MTL's definition to the nearest metallic-roughness material. */
#include <string.h>

#include "image/colour.h"
#include "import/obj/mtl.h"

struct conversion {
    struct importer *importer;
    const struct mtl_definition *from;
    struct material to;
};

static void not_drawn(const struct conversion *work, struct word what)
{
    struct importer *importer = work->importer;
    importer_warn(importer, WARNING_APPROXIMATED, NULL, "`%.*s` in its materials is not drawn", WORD_SHOWN(what));
}

static struct word word_of(const char *text)
{
    return (struct word){text, strlen(text)};
}

static double value_of(const struct conversion *work, enum mtl_key key, double otherwise)
{
    return work->from->has[key] ? work->from->values[key][0] : otherwise;
}

static double share_of(const struct conversion *work, enum mtl_key key, double otherwise)
{
    return fmin(value_of(work, key, otherwise), 1);
}

static float bounded(double value)
{
    return (float)fmin(fmax(value, -MAX_COORDINATE), MAX_COORDINATE);
}

static void use_texture(struct conversion *work, enum material_map map, const struct mtl_texture *given,
                        struct texture *texture)
{
    if (!texture)
        return;
    struct map_use *use = &work->to.maps[map];
    texture->sampling.wrap[0] = texture->sampling.wrap[1] = given->clamp ? WRAP_CLAMP : WRAP_REPEAT;
    *use = (struct map_use){texture, .transform = glms_mat3_identity()};
    for (int c = 0; c < 2; c++) {
        use->transform.raw[c][c] = bounded(given->scale[c]);
        use->transform.raw[2][c] = bounded(given->offset[c]);
        use->transformed |= given->scale[c] != 1 || given->offset[c] != 0;
    }
    if (given->not_drawn.length)
        not_drawn(work, given->not_drawn);
}

/* A map of one value, as an image. NULL if there is none. */
static const struct image *scalar_image(struct conversion *work, const struct mtl_texture *given)
{
    struct importer *importer = work->importer;
    struct picture picture = {0};
    struct error err;
    if (!given)
        return NULL;
    import_find_file(importer, given->name, &picture.path);
    const struct image *image = assets_image(importer->assets, &picture, NOWHERE, &err);
    if (!image)
        importer_warn(importer, WARNING_MAP_LEFT_OUT, NULL, "`%.*s` is left out: %s: %s", WORD_SHOWN(given->keyword),
                      picture.path, err.message);
    return image;
}

/* Fills one channel of `out`, which may be larger, from the channel that the map names. */
static void copy_channel(struct image *out, int to, const struct image *image, const struct mtl_texture *given)
{
    const char *named = given->channel ? strchr("rgbm", given->channel) : NULL;
    size_t channel = named ? strlen("rgbm") - strlen(named) : 0;
    for (int y = 0; y < out->height; y++) {
        for (int x = 0; x < out->width; x++) {
            float rgba[4];
            image_get(image, x * image->width / out->width, y * image->height / out->height, rgba);
            float value = named ? rgba[channel] : (rgba[0] + rgba[1] + rgba[2]) / 3;
            image_at(out, x, y)[to] = (uint8_t)lroundf(fminf(fmaxf(value, 0), 1) * 255);
        }
    }
}

/* One texture from up to two maps, with each in its own channel. The other channels are full. */
static struct texture *packed(struct conversion *work, const struct mtl_texture *const given[2],
                              const struct image *const images[2], const int channels[2])
{
    struct importer *importer = work->importer;
    const struct image *larger =
        !images[0] || (images[1] && image_area(images[1]) > image_area(images[0])) ? images[1] : images[0];
    if (!larger)
        return NULL;
    struct image out = {larger->width, larger->height};
    out.pixels = arena_zeroed(importer->arena, image_area(&out), 4);
    memset(out.pixels, 0xff, image_bytes(&out));
    for (int i = 0; i < 2; i++)
        if (images[i])
            copy_channel(&out, channels[i], images[i], given[i]);
    return import_texture(importer, picture_from_pixels(out));
}

static void add_finish_maps(struct conversion *work)
{
    const struct mtl_texture *const given[] = {work->from->maps[MTL_MAP_PR], work->from->maps[MTL_MAP_PM]};
    const struct image *const images[] = {scalar_image(work, given[0]), scalar_image(work, given[1])};
    use_texture(work, MAP_METALLIC_ROUGHNESS, given[images[0] ? 0 : 1], packed(work, given, images, (int[]){1, 2}));
    work->to.roughness = images[0] ? 1 : work->to.roughness;
    work->to.metallic = images[1] ? 1 : work->to.metallic;
}

static bool same_file(const struct mtl_texture *a, const struct mtl_texture *b)
{
    return a && b && text_equal(a->name, b->name);
}

static void add_opacity_map(struct conversion *work)
{
    const struct mtl_texture *given = work->from->maps[MTL_MAP_D];
    if (given && given->channel && strchr("rgbm", given->channel)) {
        const struct image *const images[] = {scalar_image(work, given), NULL};
        use_texture(work, MAP_OPACITY, given,
                    packed(work, (const struct mtl_texture *[]){given, NULL}, images, (int[]){3, 0}));
    } else if (given && !same_file(given, work->from->maps[MTL_MAP_KD])) { /* which means that map's alpha */
        use_texture(work, MAP_OPACITY, given, import_texture_file(work->importer, given->name));
    }
}

static void add_maps(struct conversion *work)
{
    static const struct {
        enum mtl_map from;
        enum material_map to;
    } plain[] = {{MTL_MAP_KD, MAP_COLOR}, {MTL_MAP_NORMAL, MAP_NORMAL}, {MTL_MAP_KE, MAP_EMISSIVE}};
    const struct mtl_texture *const *maps = work->from->maps;
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        const struct mtl_texture *given = maps[plain[i].from];
        use_texture(work, plain[i].to, given, given ? import_texture_file(work->importer, given->name) : NULL);
    }
    add_opacity_map(work);
    add_finish_maps(work);
    if (maps[MTL_MAP_NORMAL])
        work->to.normal_scale = bounded(maps[MTL_MAP_NORMAL]->bump_scale);
    for (enum mtl_map map = MTL_MAP_KA; map < MTL_MAP_COUNT; map++) {
        const char *path;
        /* They are still the model's files, and must not be overwritten. */
        if (maps[map] && import_find_file(work->importer, maps[map]->name, &path))
            inputs_note(&work->importer->assets->inputs, path);
        /* Exporters repeat the colour map as the ambient one, and the normal map as a bump map. */
        if (maps[map] && !(map == MTL_MAP_KA && same_file(maps[map], maps[MTL_MAP_KD])) &&
            !same_file(maps[map], maps[MTL_MAP_NORMAL]))
            not_drawn(work, maps[map]->keyword);
    }
}

/* Exporters write a grey or black stand-in beside a map, which is not meant to darken it. */
static void set_colour(const struct conversion *work, enum mtl_key key, float otherwise, enum material_map map,
                       float *out)
{
    for (int c = 0; c < 3; c++) {
        float encoded = work->from->has[key] ? (float)fmin(work->from->values[key][c], 1) : otherwise;
        out[c] = work->to.maps[map].texture ? 1 : colour_to_linear(encoded);
    }
}

static void set_finish(struct conversion *work)
{
    double shininess = value_of(work, MTL_NS, 0), roughness = share_of(work, MTL_PR, -1);
    work->to.metallic = share_of(work, MTL_PM, 0);
    if (roughness > 0 || (roughness == 0 && !work->from->has[MTL_NS]))
        work->to.roughness = roughness;
    else if (shininess > 0)
        work->to.roughness = import_roughness(shininess);
    work->to.clearcoat = share_of(work, MTL_PC, 0);
    work->to.clearcoat_roughness = share_of(work, MTL_PCR, 0);
    work->to.anisotropy = share_of(work, MTL_ANISO, 0);
    work->to.anisotropy_rotation = share_of(work, MTL_ANISOR, 0) * 360;
    set_colour(work, MTL_PS, 0, MAP_SHEEN_COLOR, work->to.sheen_color);
    work->to.sheen_roughness = work->from->has[MTL_PS] ? 0.5 : 0;
}

static void set_opacity(struct conversion *work)
{
    /* An opacity of 0 comes from exporters that confuse it with transparency. */
    double opacity = value_of(work, MTL_D, 1), clearness = value_of(work, MTL_TR, 0);
    opacity = opacity > 0 && opacity < 1 ? opacity : clearness < 1 ? 1 - clearness : 1;
    work->to.color[3] = (float)opacity;
    const double *filter = work->from->values[MTL_TF];
    double passed = fmin((filter[0] + filter[1] + filter[2]) / 3, 1);
    /* Blender's transmission is a grey Tf beside the PBR keys. Elsewhere white and black both mean opaque, and a grey
     * repeats `d`. */
    if (work->from->has[MTL_PCR] && passed > 0 && filter[0] == filter[1] && filter[1] == filter[2]) {
        work->to.transmission = passed;
        work->to.ior = fmax(value_of(work, MTL_NI, work->to.ior), 1);
    } else if (passed > 0 && passed < 1 && opacity == 1) {
        not_drawn(work, word_of("Tf"));
    }
    bool holes =
        work->to.maps[MAP_OPACITY].texture || import_has_holes(work->importer, work->to.maps[MAP_COLOR].texture);
    work->to.alpha = opacity < 1 ? ALPHA_BLEND : holes ? ALPHA_MASK : ALPHA_OPAQUE;
}

struct material mtl_material(struct importer *importer, const struct mtl_definition *definition)
{
    struct conversion work = {importer, definition, material_default(false)};
    work.to.name = definition->name;
    work.to.stand_in = !definition->library;
    set_finish(&work);
    add_maps(&work);
    set_colour(&work, MTL_KD, 0.6F, MAP_COLOR, work.to.color);
    set_colour(&work, MTL_KE, 0, MAP_EMISSIVE, work.to.emissive);
    set_opacity(&work);
    if (definition->not_drawn.length)
        not_drawn(&work, definition->not_drawn);
    return work.to;
}
