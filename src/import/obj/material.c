/* From an MTL's definition to the nearest metallic-roughness material. */
#include <string.h>

#include "base/files/path.h"
#include "image/colour.h"
#include "import/obj/mtl.h"

struct conversion {
    struct importer *importer;
    struct derived_maps *derived;
    const struct mtl_definition *from;
    struct material to;
};

static void not_drawn(const struct conversion *work, struct word what)
{
    importer_warn(work->importer, WARNING_APPROXIMATED, NULL, "`%.*s` in its materials is not drawn", WORD_SHOWN(what));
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

/* With no texture if `given` is NULL, or its file is missing. */
static struct map_source source_of(struct conversion *work, const struct mtl_texture *given)
{
    static const char channels[] = "rgbm";
    struct texture *texture = given ? import_texture_file(work->importer, given->name) : NULL;
    if (!texture)
        return (struct map_source){0};
    texture->sampling.wrap[0] = texture->sampling.wrap[1] = given->clamp ? WRAP_CLAMP : WRAP_REPEAT;
    struct map_use use = {texture, .transform = glms_mat3_identity()};
    for (int c = 0; c < 2; c++) {
        use.transform.raw[c][c] = bounded(given->scale[c]);
        use.transform.raw[2][c] = bounded(given->offset[c]);
        use.transformed |= given->scale[c] != 1 || given->offset[c] != 0;
    }
    if (given->not_drawn.length)
        not_drawn(work, given->not_drawn);
    const char *named = given->channel ? strchr(channels, given->channel) : NULL;
    return (struct map_source){use, bounded(given->base), bounded(given->gain),
                               .channel = named ? CHANNEL_RED + (int)(named - channels) : CHANNEL_MEAN};
}

static bool is_rescaled(const struct map_source *source)
{
    return source->use.texture && (source->base != 0 || source->gain != 1);
}

/* For a map whose file is used as it is. */
static struct map_use use_of(struct conversion *work, enum mtl_map map)
{
    struct map_source source = source_of(work, work->from->maps[map]);
    if (is_rescaled(&source))
        not_drawn(work, word_of("-mm"));
    return source.use;
}

static void add_plain_maps(struct conversion *work)
{
    static const struct {
        enum mtl_map from;
        enum material_map to;
    } plain[] = {{MTL_MAP_KD, MAP_COLOR},       {MTL_MAP_KE, MAP_EMISSIVE},  {MTL_MAP_AO, MAP_OCCLUSION},
                 {MTL_MAP_PS, MAP_SHEEN_COLOR}, {MTL_MAP_PC, MAP_CLEARCOAT}, {MTL_MAP_PCR, MAP_CLEARCOAT_ROUGHNESS}};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        work->to.maps[plain[i].to] = use_of(work, plain[i].from);
    derived_maps_set_specular(use_of(work, MTL_MAP_KS), &work->to);
}

/* Blender writes its metalness map as `refl`, and its roughness map as `map_Ns`. */
static bool is_by_blender(const struct conversion *work)
{
    return work->from->library && work->from->library->by_blender;
}

static const struct mtl_texture *metalness_map(const struct conversion *work)
{
    const struct mtl_texture *own = work->from->maps[MTL_MAP_PM], *reflection = work->from->maps[MTL_MAP_REFL];
    bool stands_in = !own && reflection && (is_by_blender(work) || strcasestr(path_name(reflection->name), "metal"));
    return stands_in ? reflection : own;
}

static void add_finish_maps(struct conversion *work)
{
    enum { ROUGHNESS = 1, METALNESS = 2 }; /* glTF's channels */
    const struct mtl_texture *rough = work->from->maps[MTL_MAP_PR], *shiny = work->from->maps[MTL_MAP_NS];
    struct map_source sources[4] = {0};
    sources[ROUGHNESS] = source_of(work, rough ? rough : shiny);
    sources[METALNESS] = source_of(work, metalness_map(work));
    if (!rough && shiny && !is_by_blender(work))
        sources[ROUGHNESS] = derived_maps_shininess(sources[ROUGHNESS], shiny->name, value_of(work, MTL_NS, 0));
    work->to.maps[MAP_METALLIC_ROUGHNESS] = derived_maps_pack(work->derived, sources);
    work->to.roughness = sources[ROUGHNESS].use.texture ? 1 : work->to.roughness;
    work->to.metallic = sources[METALNESS].use.texture ? 1 : work->to.metallic;
}

static bool same_file(const struct mtl_texture *a, const struct mtl_texture *b)
{
    return a && b && text_equal(a->name, b->name);
}

static void add_opacity_map(struct conversion *work)
{
    const struct mtl_texture *given = work->from->maps[MTL_MAP_D];
    struct map_source source = source_of(work, given);
    /* The colour map's own file means that map's alpha, even if it has none. */
    if (source.channel || is_rescaled(&source) || !same_file(given, work->from->maps[MTL_MAP_KD]))
        work->to.maps[MAP_OPACITY] = derived_maps_opacity(work->derived, source);
}

static void add_bump_maps(struct conversion *work)
{
    static const enum mtl_map keys[] = {MTL_MAP_NORMAL, MTL_MAP_BUMP, MTL_MAP_DISP};
    const struct mtl_texture *const *maps = work->from->maps;
    struct map_source sources[MOST_BUMP_MAPS] = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct mtl_texture *given = maps[keys[i]];
        /* Exporters repeat one file under several keys. */
        for (size_t earlier = 0; earlier < i; earlier++)
            given = same_file(given, maps[keys[earlier]]) ? NULL : given;
        sources[i] = source_of(work, given);
        sources[i].gain = given ? bounded(given->gain * given->bump_scale) : 0;
        sources[i].normals = keys[i] == MTL_MAP_NORMAL;
    }
    if (derived_maps_set_bumps(work->derived, sources, &work->to) && sources[COUNT_OF(keys) - 1].use.texture)
        importer_warn(work->importer, WARNING_APPROXIMATED, "apply the displacement before exporting",
                      "a displacement map is drawn as bumps, and moves no vertex");
}

static void note_other_maps(struct conversion *work)
{
    const struct mtl_texture *const *maps = work->from->maps;
    for (enum mtl_map map = 0; map < MTL_MAP_COUNT; map++) {
        if (!maps[map] || (map < MTL_MAP_KA && (map != MTL_MAP_NS || !maps[MTL_MAP_PR])))
            continue;
        import_note_file(work->importer, maps[map]->name);
        /* Exporters repeat the colour map as the ambient one, and the opacity map as the transparency. */
        bool repeats = same_file(maps[map], metalness_map(work));
        for (enum mtl_map drawn = 0; drawn < MTL_MAP_KA; drawn++)
            repeats |= drawn != map && same_file(maps[map], maps[drawn]);
        /* The environment stands in for ambient light and reflections, and roughness says what shininess does. */
        if (!repeats && map < MTL_MAP_TR)
            not_drawn(work, maps[map]->keyword);
        else if (!repeats)
            importer_warn(work->importer, WARNING_MAP_LEFT_OUT, "bake it into the other maps, or export glTF",
                          "`%.*s` in its materials is left out", WORD_SHOWN(maps[map]->keyword));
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
    work->to.clearcoat = work->to.maps[MAP_CLEARCOAT].texture ? 1 : share_of(work, MTL_PC, 0);
    work->to.clearcoat_roughness = work->to.maps[MAP_CLEARCOAT_ROUGHNESS].texture ? 1 : share_of(work, MTL_PCR, 0);
    work->to.anisotropy = share_of(work, MTL_ANISO, 0);
    work->to.anisotropy_rotation = share_of(work, MTL_ANISOR, 0) * 360;
    set_colour(work, MTL_PS, 0, MAP_SHEEN_COLOR, work->to.sheen_color);
    work->to.sheen_roughness = work->from->has[MTL_PS] || work->to.maps[MAP_SHEEN_COLOR].texture ? 0.5 : 0;
}

static void set_opacity(struct conversion *work)
{
    double opacity = value_of(work, MTL_D, 1), clearness = value_of(work, MTL_TR, 0);
    const bool *has = work->from->has;
    bool clear = (has[MTL_D] || has[MTL_TR]) && (!has[MTL_D] || opacity == 0) && (!has[MTL_TR] || clearness >= 1);
    opacity = opacity > 0 && opacity < 1 ? opacity : clearness < 1 ? 1 - clearness : 1;
    work->to.color[3] = clear ? 0 : (float)opacity;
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
    work->to.alpha = import_alpha_mode(work->importer, &work->to);
}

struct material mtl_material(struct mtl_set *set, const struct mtl_definition *definition)
{
    struct conversion work = {set->importer, &set->derived, definition, material_default(false)};
    work.to.name = definition->name;
    work.to.stand_in = !definition->library;
    size_t missing = set->importer->missing_textures;
    add_plain_maps(&work);
    set_finish(&work);
    add_finish_maps(&work);
    add_opacity_map(&work);
    add_bump_maps(&work);
    note_other_maps(&work);
    set_colour(&work, MTL_KD, 0.6F, MAP_COLOR, work.to.color);
    set_colour(&work, MTL_KE, 0, MAP_EMISSIVE, work.to.emissive);
    set_opacity(&work);
    if (definition->not_drawn.length)
        not_drawn(&work, definition->not_drawn);
    work.to.lacks_texture = set->importer->missing_textures > missing;
    return work.to;
}
