/* From an effect's common profile to the nearest metallic-roughness material. */
#include "image/colour.h"
#include "import/collada/reader.h"

/* For an effect that gives none, such as a <lambert>: a highlight so broad that the surface looks matte. */
enum { MATTE_SHININESS = 10 };

struct reading {
    struct collada_reader *reader;
    struct effect *effect;
    struct material *material;
};

/* Exporters put what the common profile lacks beside its values, or in an <extra> at any level. */
static const struct element *slot(const struct effect *effect, const char *name)
{
    const struct element *found = element_child(effect->shader, name);
    for (const struct element *scope = effect->shader; !found && scope && !element_is(scope, "library_effects");
         scope = scope->parent)
        found = element_extra(scope, name);
    return found;
}

static struct element *image_in(struct reading reading, const char *name)
{
    return effect_image(reading.reader, reading.effect, slot(reading.effect, name));
}

static struct map_use map_in(struct reading reading, const char *name)
{
    return effect_map(reading.reader, reading.effect, slot(reading.effect, name));
}

/* Exporters write an <image> for each use of a file. */
static bool same_image(struct reading reading, const char *name, const char *other)
{
    const struct element *first = image_in(reading, name), *second = image_in(reading, other);
    const char *uri = element_text(element_child(first, "init_from"));
    return first && (first == second || (*uri && text_equal(uri, element_text(element_child(second, "init_from")))));
}

/* Returns whether it gives more than black. */
static bool read_colour(struct reading reading, const char *name, struct map_use *map, float *out)
{
    float given[3];
    *map = map_in(reading, name);
    if (!map->texture && effect_floats(reading.effect, slot(reading.effect, name), given, 3) < 3)
        return false;
    for (int c = 0; c < 3; c++)
        out[c] = map->texture ? 1 : colour_to_linear(glm_clamp_zo(given[c]));
    return out[0] + out[1] + out[2] > 0;
}

/* A <constant> shows its emission. Some exporters give it a diffuse colour instead, SketchUp keeps the colour of its
 * edges in <transparent>, and one with no colour at all leaves that to the vertices. */
static void read_constant(struct reading reading)
{
    struct material *material = reading.material;
    struct map_use *map = &material->maps[MAP_COLOR];
    material->unlit = true;
    if (!slot(reading.effect, "emission") && collada_tool(reading.effect->shader, "SketchUp"))
        read_colour(reading, "transparent", map, material->color);
    else if (!read_colour(reading, "emission", map, material->color))
        read_colour(reading, "diffuse", map, material->color);
}

static void read_bumps(struct reading reading)
{
    static const char *const names[] = {"bump", "normal", "displacement"};
    struct map_source maps[MOST_BUMP_MAPS] = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!i || !same_image(reading, names[i], names[0]))
            maps[i] = (struct map_source){map_in(reading, names[i]), .gain = 1};
    if (derived_maps_set_bumps(&reading.reader->derived, maps, reading.material) && maps[2].use.texture)
        collada_warn(reading.reader, reading.effect->shader, WARNING_APPROXIMATED, NULL,
                     "displacement is shaded as bumps");
}

static void read_lit(struct reading reading)
{
    static const char *const undrawn[] = {"ambient", "reflective"};
    struct material *material = reading.material;
    /* With no diffuse colour, what glows shows only that. But Blender leaves out one whose texture it cannot write. */
    if (read_colour(reading, "emission", &material->maps[MAP_EMISSIVE], material->emissive) &&
        !slot(reading.effect, "diffuse") && !collada_tool(reading.effect->shader, "Blender"))
        vec3_store(material->color, 0, GLMS_VEC3_ZERO);
    if (element_child(slot(reading.effect, "diffuse"), "texture"))
        vec3_store(material->color, 0, GLMS_VEC3_ONE);
    read_colour(reading, "diffuse", &material->maps[MAP_COLOR], material->color);
    float shininess = MATTE_SHININESS;
    effect_floats(reading.effect, slot(reading.effect, "shininess"), &shininess, 1);
    if (shininess > 0)
        material->roughness = import_roughness(shininess);
    derived_maps_set_specular(map_in(reading, "specular"), material);
    read_bumps(reading);
    for (size_t i = 0; i < COUNT_OF(undrawn); i++)
        if (image_in(reading, undrawn[i]) && !same_image(reading, undrawn[i], "diffuse"))
            collada_warn(reading.reader, reading.effect->shader, WARNING_APPROXIMATED, NULL,
                         "the environment stands in for the model's %s maps", undrawn[i]);
}

/* What <transparent opaque="..."> means. */
struct opaque_mode {
    bool by_colour; /* and not by alpha */
    bool inverted;  /* 0 is opaque */
};

/* These tools date from before the attribute, when <transparency> meant what it says. */
static bool predates_modes(const struct element *element)
{
    static const char *const tools[] = {"SketchUp 5", "SketchUp 6",  "SketchUp 7.0",
                                        "Illusoft",   "FBX COLLADA", "VCGLib"};
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (collada_tool(element, tools[i]))
            return true;
    return false;
}

static struct opaque_mode opaque_mode(const struct effect *effect, const struct element *transparent)
{
    const char *name = element_attribute(transparent, "opaque");
    name = *name ? name : predates_modes(effect->shader) ? "RGB_ZERO" : "A_ONE";
    return (struct opaque_mode){text_starts_with(name, "RGB"), text_ends_with(name, "ZERO")};
}

static bool has_alpha(struct collada_reader *reader, const struct texture *texture)
{
    struct error told_when_drawn;
    const struct bitmap_facts *facts =
        assets_facts(reader->importer->assets, texture->bitmaps, NOWHERE, &told_when_drawn);
    return facts && !facts->shape.opaque;
}

/* Whatever mode they write, exporters mean the alpha of a colour map that is given again here, and Autodesk's FBX
 * exporter means that white is opaque. */
static void read_opacity_map(struct reading reading, struct opaque_mode mode, float factor)
{
    struct material *material = reading.material;
    struct map_source source = {map_in(reading, "transparent"), .gain = 1};
    if (!source.use.texture)
        return;
    bool repeats =
        same_image(reading, "transparent", material->unlit && image_in(reading, "emission") ? "emission" : "diffuse");
    bool alpha = has_alpha(reading.reader, source.use.texture);
    if (mode.inverted && mode.by_colour && (alpha || collada_tool(reading.effect->shader, "FBX COLLADA")))
        mode = (struct opaque_mode){0}, factor = 1;
    if (mode.inverted)
        source = (struct map_source){source.use, 1, -factor};
    else
        material->color[3] = factor;
    if (!repeats || mode.inverted || mode.by_colour)
        material->maps[MAP_OPACITY] = derived_maps_opacity(&reading.reader->derived, source);
    material->alpha = import_alpha_mode(reading.reader->importer, material);
}

static void read_opacity(struct reading reading)
{
    const struct element *transparent = slot(reading.effect, "transparent");
    struct opaque_mode mode = opaque_mode(reading.effect, transparent);
    float colour[4] = {1, 1, 1, 1}, factor = 1;
    bool given = effect_floats(reading.effect, slot(reading.effect, "transparency"), &factor, 1);
    factor = glm_clamp_zo(factor);
    reading.material->alpha = ALPHA_OPAQUE;
    if (element_child(transparent, "texture")) {
        read_opacity_map(reading, mode, factor);
    } else if (effect_floats(reading.effect, transparent, colour, 4) || given) {
        /* The specification's weights for luminance. */
        double level = mode.by_colour ? 0.212671 * colour[0] + 0.715160 * colour[1] + 0.072169 * colour[2] : colour[3];
        float amount = glm_clamp_zo((float)level * factor), opacity = mode.inverted ? 1 - amount : amount;
        reading.material->color[3] = opacity;
        reading.material->alpha = opacity > 0 && opacity < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
    }
    /* SketchUp always draws an image with its alpha. */
    if (collada_tool(reading.effect->shader, "SketchUp"))
        reading.material->alpha = import_alpha_mode(reading.reader->importer, reading.material);
}

static bool find_shader(struct collada_reader *reader, struct element *material, struct effect *effect)
{
    static const char *const shaders[] = {"constant", "lambert", "phong", "blinn"};
    effect->instance = element_child(material, "instance_effect");
    const struct element *element = collada_follow(reader, effect->instance, "url", "effect");
    effect->technique = element_child(element, "profile_COMMON/technique");
    for (size_t i = 0; !effect->shader && i < COUNT_OF(shaders); i++)
        effect->shader = element_child(effect->technique, shaders[i]);
    if (!effect->shader)
        collada_warn(reader, material, WARNING_MATERIAL_LEFT_OUT, "export it with standard materials",
                     "the material `%.80s` is left out, since its effect %s", element_label(material),
                     element ? "has no shader in <profile_COMMON>" : "is not there");
    return effect->shader;
}

const struct unbound_material *collada_material(struct collada_reader *reader, struct element *material)
{
    struct unbound_material *made = material->made;
    if (made)
        return made->effect.shader ? made : NULL;
    made = material->made = arena_zeroed(reader->scratch, 1, sizeof *made);
    if (!find_shader(reader, material, &made->effect))
        return NULL;
    struct reading reading = {reader, &made->effect, &made->material};
    bool constant = element_is(made->effect.shader, "constant");
    made->material = material_default(constant);
    made->material.name = arena_strdup(reader->arena, element_label(material));
    made->material.stand_in = false;
    size_t missing = reader->importer->missing_textures;
    (constant ? read_constant : read_lit)(reading);
    read_opacity(reading);
    made->material.lacks_texture = reader->importer->missing_textures > missing;
    return made;
}
