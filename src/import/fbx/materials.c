/* From Phong's material, and the physical ones of Maya, Arnold, 3ds Max and Blender, to the built-in material. */
#include "image/colour.h"
#include "import/fbx/reader.h"

/* What a shader may have. Each is a number or a colour, a map, or both. */
enum input {
    BASE,
    BASE_COLOR,
    METALNESS,
    ROUGHNESS,
    GLOSSINESS,
    SPECULAR,
    SPECULAR_COLOR,
    IOR,
    TRANSMISSION,
    TRANSMISSION_COLOR,
    THICKNESS,
    SHEEN,
    SHEEN_COLOR,
    SHEEN_ROUGHNESS,
    COAT,
    COAT_ROUGHNESS,
    FILM,
    FILM_THICKNESS,
    FILM_IOR,
    EMISSION,
    EMISSION_COLOR,
    OPACITY,
    NORMAL,
    BUMP,
    DISPLACEMENT,
    OCCLUSION,
    INPUT_COUNT
};

/* Physical shaders keep their inputs in a compound, as in "Maya|baseColor", and their names seldom clash. So one table
 * serves them all, by the last part of the name. `enabled` names a switch that some have. */
static const struct {
    const char *values, *maps, *enabled;
} physical[INPUT_COUNT] = {
    [BASE] = {"base base_weight baseweight"},
    [BASE_COLOR] = {"basecolor base_color", "base_color_map basecolormap tex_color_map"},
    [METALNESS] = {"metalness metallic base_metalness basemetalness",
                   "metalness_map metalnessmap base_metalness_map tex_metallic_map"},
    [ROUGHNESS] = {"specularroughness roughness specular_roughness",
                   "roughness_map roughnessmap specular_roughness_map tex_roughness_map"},
    [GLOSSINESS] = {"glossiness", "glossiness_map"},
    [SPECULAR] = {"specular reflectivity specular_weight specularweight", "specular_map", "enablespecular"},
    [SPECULAR_COLOR] = {"specularcolor refl_color specular_color", "refl_color_map specularcolormap specular_color_map",
                        "enablespecular"},
    [IOR] = {"specularior trans_ior specular_ior indexofrefraction", NULL, "enableindexofrefraction"},
    [TRANSMISSION] = {"transmission transparency transmission_weight transmissionweight",
                      "transparency_map transmissionmap transmission_weight_map", "enabletransmission"},
    [TRANSMISSION_COLOR] = {"transmissioncolor trans_color transmission_color"},
    [THICKNESS] = {"volumethickness", NULL, "enablevolume"},
    [SHEEN] = {"sheen fuzz_weight fuzzweight", NULL, "enablesheen"},
    [SHEEN_COLOR] = {"sheencolor sheen_color fuzz_color fuzzcolor", "sheencolormap sheen_color_map fuzz_color_map",
                     "enablesheen"},
    [SHEEN_ROUGHNESS] = {"sheenroughness sheen_roughness fuzz_roughness fuzzroughness", NULL, "enablesheen"},
    [COAT] = {"coat coating clearcoat coat_weight coatweight", "coat_map clearcoatmap coat_weight_map",
              "enableclearcoat"},
    [COAT_ROUGHNESS] = {"coatroughness coat_roughness clearcoatroughness", NULL, "enableclearcoat"},
    [FILM] = {"thin_film thin_film_weight thinfilmweight"},
    [FILM_THICKNESS] = {"thinfilmthickness thin_film_thickness"},
    [FILM_IOR] = {"thinfilmior thin_film_ior"},
    [EMISSION] = {"emission emission_weight emissive_intensity emissionluminance"},
    [EMISSION_COLOR] = {"emissioncolor emit_color emission_color emissive",
                        "emit_color_map emissionmap emission_color_map tex_emissive_map"},
    [OPACITY] = {"opacity geometry_opacity geometryopacity", "cutout_map opacity_map alphamap geometry_opacity_map"},
    [NORMAL] = {"normal", "norm_map normalmap tex_normal_map geometry_normal_map"},
    [BUMP] = {"bump_map_amt", "bump_map normalcamera"},
    [DISPLACEMENT] = {"", "displacement_map"},
    [OCCLUSION] = {"ambientocclusion", "ao_map ambientocclusionmap tex_ao_map"},
};

/* Phong's maps, by the property that they are connected to, and by the layer element that version 6 has for them. */
static const char *const classic_maps[INPUT_COUNT] = {
    [BASE_COLOR] = "diffusecolor diffuse layerelementtexture",
    [METALNESS] = "reflectionfactor",
    [GLOSSINESS] = "shininessexponent shininess layerelementshininesstextures",
    [SPECULAR] = "specularfactor layerelementspecularfactortextures",
    [SPECULAR_COLOR] = "specularcolor layerelementspeculartextures",
    [EMISSION_COLOR] = "emissivecolor layerelementemissive_textures",
    [OPACITY] =
        "transparentcolor transparencyfactor layerelementtransparenttextures layerelementtransparencyfactortextures",
    [NORMAL] = "normalmap layerelementnormalmaptextures",
    [BUMP] = "bump layerelementbumptextures",
    [DISPLACEMENT] = "displacementcolor layerelementdisplacementtextures",
};

struct shader {
    struct fbx_reader *reader;
    struct fbx_object *object;
    const struct fbx_geometry *geometry;
    bool is_physical;
    struct fbx_texture_layers maps[INPUT_COUNT];
};

/* A member of a compound, by any of these names; or NULL. */
static const struct fbx_property *member(const struct shader *shader, const char *names)
{
    struct fbx_properties all = fbx_own_properties(&shader->reader->scene, shader->object);
    for (size_t i = 0; names && i < all.count; i++) {
        struct word name = fbx_member_name(all.items[i].name);
        if (all.items[i].count && name.length < all.items[i].name.length && word_in(name, names))
            return &all.items[i];
    }
    return NULL;
}

static double member_value(const struct shader *shader, const char *names, double otherwise)
{
    const struct fbx_property *property = member(shader, names);
    return property && isfinite((float)property->numbers[0]) ? property->numbers[0] : otherwise;
}

static bool is_enabled(const struct shader *shader, enum input input)
{
    return member_value(shader, physical[input].enabled, 1) != 0;
}

static double value_of(const struct shader *shader, enum input input, double otherwise)
{
    return is_enabled(shader, input) ? member_value(shader, physical[input].values, otherwise) : otherwise;
}

static vec3s colour_of(const struct shader *shader, enum input input, float otherwise)
{
    const struct fbx_property *property = is_enabled(shader, input) ? member(shader, physical[input].values) : NULL;
    vec3s colour = glms_vec3_fill(otherwise);
    for (size_t c = 0; property && c < 3; c++)
        colour.raw[c] = (float)fmin(fmax(property->numbers[c < property->count ? c : 0], 0), 1e6);
    return colour;
}

static double unit(double value)
{
    return fmin(fmax(value, 0), 1);
}

/* 3ds Max has "NAME_on" for each map, and Stingray "use_NAME" for "TEX_NAME". */
static bool is_switched_on(const struct shader *shader, struct word property)
{
    struct fbx_scene *scene = &shader->reader->scene;
    struct word name = fbx_member_name(property);
    bool stingray = name.length > 4 && memcmp(name.text, "TEX_", 4) == 0;
    const char *key = stingray ? text_format(&scene->arena, "Maya|use_%.*s", (int)name.length - 4, name.text + 4)
                               : text_format(&scene->arena, "%.*s_on", (int)property.length, property.text);
    return fbx_scalar(scene, shader->object, key, 1) != 0;
}

/* INPUT_COUNT for a map that is not drawn. */
static enum input input_of(const struct shader *shader, struct word property, bool compound)
{
    struct word name = fbx_member_name(property);
    for (enum input input = 0; input < INPUT_COUNT; input++) {
        const char *maps = compound ? physical[input].maps : classic_maps[input];
        if (maps && (word_in(name, maps) || (compound && word_in(name, physical[input].values))))
            return input == METALNESS && !compound && shader->reader->writer != FBX_BY_BLENDER ? INPUT_COUNT : input;
    }
    return INPUT_COUNT;
}

static void note_undrawn(const struct shader *shader, struct word property, struct fbx_object *texture)
{
    struct fbx_reader *reader = shader->reader;
    const char *file = fbx_texture_file(reader, texture);
    const struct fbx_texture_layers *colour = &shader->maps[BASE_COLOR];
    /* The environment stands in for Stingray's own, and 3ds Max repeats its maps under old names. */
    struct word name = fbx_member_name(property);
    if (!*file || word_in(name, "tex_global_diffuse_cube tex_global_specular_cube tex_brdf_lut") ||
        (name.length > 4 && memcmp(name.text, "mapM", 4) == 0))
        return;
    import_note_file(reader->importer, file);
    if (!colour->count || !text_equal(file, fbx_texture_file(reader, colour->items->texture)))
        importer_warn(reader->importer, WARNING_APPROXIMATED, NULL, "the model is drawn without its `%.*s` maps",
                      WORD_SHOWN(name));
}

/* A physical shader's own maps come first. 3ds Max repeats some of them on Phong's properties. */
static void find_maps(struct shader *shader, const struct fbx_material_use *use)
{
    struct fbx_file *file = &shader->reader->scene.file;
    bool has_own = false;
    FBX_EACH_SOURCE (link, shader->object, NULL)
        has_own |= shader->is_physical && fbx_member_name(link->property).length < link->property.length;
    for (int pass = 0; pass < 2; pass++) {
        FBX_EACH_SOURCE (link, shader->object, NULL) {
            bool compound = fbx_member_name(link->property).length < link->property.length;
            if (!word_in(link->source->class, "texture layeredtexture") || (has_own && !compound) ||
                !is_switched_on(shader, link->property))
                continue;
            enum input input = link->property.length ? input_of(shader, link->property, compound) : BASE_COLOR;
            if (input == INPUT_COUNT && pass)
                note_undrawn(shader, link->property, link->source);
            else if (input < INPUT_COUNT && !pass && !shader->maps[input].count &&
                     (!compound || is_enabled(shader, input)))
                fbx_add_texture_layers(shader->reader, &shader->maps[input], link->source);
        }
        for (size_t i = 0; !has_own && i < shader->geometry->texture_count; i++) {
            const struct fbx_record *element = shader->geometry->texture_elements[i];
            enum input input = input_of(shader, element->name, false);
            if (use->textures[i] && input == INPUT_COUNT && pass)
                note_undrawn(shader, element->name, use->textures[i]);
            else if (use->textures[i] && input < INPUT_COUNT && !pass)
                fbx_add_texture_layer(
                    &shader->maps[input],
                    (struct fbx_texture_layer){use->textures[i], fbx_blend_mode(fbx_string(file, element, "BlendMode")),
                                               (float)unit(fbx_number(file, element, "TextureAlpha", 1))});
        }
    }
}

static struct map_source source_of(const struct shader *shader, enum input input)
{
    return (struct map_source){fbx_read_map(shader->reader, &shader->maps[input], shader->geometry), .gain = 1};
}

static bool same_file(const struct shader *shader, enum input a, enum input b)
{
    return shader->maps[a].count == 1 && shader->maps[b].count == 1 &&
           text_equal(fbx_texture_file(shader->reader, shader->maps[a].items->texture),
                      fbx_texture_file(shader->reader, shader->maps[b].items->texture));
}

/* A map takes the place of the colour, which is then only a stand-in. The weight scales either. */
static void set_colour(const struct shader *shader, enum input input, vec3s colour, double weight, struct map_use *map,
                       float *out)
{
    *map = source_of(shader, input).use;
    vec3_store(out, 0, glms_vec3_scale(map->texture ? glms_vec3_one() : colour, (float)fmin(fmax(weight, 0), 1e6)));
}

static void set_finish(const struct shader *shader, struct map_source roughness, struct material *material)
{
    struct map_source channels[4] = {[1] = roughness, [2] = source_of(shader, METALNESS)};
    material->maps[MAP_METALLIC_ROUGHNESS] = derived_maps_pack(&shader->reader->derived, channels);
    material->roughness = channels[1].use.texture ? 1 : material->roughness;
    material->metallic = channels[2].use.texture ? 1 : material->metallic;
}

/* The strengths are those of the normal map and of the bump map. */
static void set_bumps(const struct shader *shader, double normal, double bump, struct material *material)
{
    struct map_source sources[MOST_BUMP_MAPS] = {source_of(shader, NORMAL)};
    sources[0].normals = true;
    sources[0].gain = normal;
    if (!same_file(shader, BUMP, NORMAL))
        sources[1] = source_of(shader, BUMP);
    sources[1].gain = bump;
    if (!same_file(shader, DISPLACEMENT, BUMP) && !same_file(shader, DISPLACEMENT, NORMAL))
        sources[2] = source_of(shader, DISPLACEMENT);
    if (derived_maps_set_bumps(&shader->reader->derived, sources, material) && sources[2].use.texture)
        importer_warn(shader->reader->importer, WARNING_APPROXIMATED, NULL, "displacement is shaded as bumps");
}

static void set_opacity(const struct shader *shader, double opacity, struct material *material)
{
    /* An opacity map that is the colour map means that one's alpha. */
    if (!same_file(shader, OPACITY, BASE_COLOR))
        material->maps[MAP_OPACITY] = derived_maps_opacity(&shader->reader->derived, source_of(shader, OPACITY));
    material->color[3] = shader->maps[OPACITY].count ? 1 : (float)unit(opacity);
    material->alpha = import_alpha_mode(shader->reader->importer, material);
}

/* Blender and Maya keep linear colours. Older programs keep what the screen shows. */
static vec3s classic_colour(const struct shader *shader, const char *name, const char *product, float otherwise)
{
    struct fbx_scene *scene = &shader->reader->scene;
    bool only_product = !fbx_own_property(scene, shader->object, fbx_word(name)) &&
                        fbx_own_property(scene, shader->object, fbx_word(product));
    vec3s colour = glms_vec3_clamp(fbx_vector(scene, shader->object, only_product ? product : name, otherwise), 0, 1);
    for (int c = 0; shader->reader->writer == FBX_BY_OTHER && c < 3; c++)
        colour.raw[c] = colour_to_linear(colour.raw[c]);
    return colour;
}

/* Transparency is a colour times a factor, and writers leave out either, or give the result as Opacity. */
static double classic_opacity(struct fbx_scene *scene, struct fbx_object *object)
{
    if (fbx_own_property(scene, object, fbx_word("Opacity")))
        return fbx_scalar(scene, object, "Opacity", 1);
    double factor = fbx_scalar(scene, object, "TransparencyFactor", 0);
    if (fbx_own_property(scene, object, fbx_word("TransparentColor")))
        return 1 - factor * glms_vec3_hadd(fbx_vector(scene, object, "TransparentColor", 0)) / 3;
    return factor < 1 ? 1 - factor : 1;
}

static void read_classic(const struct shader *shader, struct material *material)
{
    struct fbx_scene *scene = &shader->reader->scene;
    struct fbx_object *object = shader->object;
    bool blender = shader->reader->writer == FBX_BY_BLENDER;
    set_colour(shader, BASE_COLOR, classic_colour(shader, "DiffuseColor", "Diffuse", 0.8F),
               unit(fbx_scalar(scene, object, "DiffuseFactor", 1)), &material->maps[MAP_COLOR], material->color);
    set_colour(shader, EMISSION_COLOR, classic_colour(shader, "EmissiveColor", "Emissive", 0),
               fbx_scalar(scene, object, "EmissiveFactor", 1), &material->maps[MAP_EMISSIVE], material->emissive);
    bool lambert = word_is(fbx_string(&scene->file, object->record, "ShadingModel"), "lambert");
    const char *name = fbx_own_property(scene, object, fbx_word("ShininessExponent")) ||
                               !fbx_own_property(scene, object, fbx_word("Shininess"))
                           ? "ShininessExponent"
                           : "Shininess";
    double shininess = lambert ? 0 : fmax(fbx_scalar(scene, object, name, 0), 0);
    struct map_source gloss = source_of(shader, GLOSSINESS);
    if (blender && scene->file.version >= 7000) {
        /* Its principled shader, under the nearest of Phong's names. */
        material->roughness = unit(1 - sqrt(shininess) / 10);
        material->metallic = unit(fbx_own_property(scene, object, fbx_word("ReflectionFactor"))
                                      ? fbx_scalar(scene, object, "ReflectionFactor", 0)
                                      : 0);
    } else {
        material->roughness = shininess > 0 ? import_roughness(shininess) : material->roughness;
        if (gloss.use.texture)
            gloss = derived_maps_shininess(
                gloss, fbx_texture_file(shader->reader, shader->maps[GLOSSINESS].items->texture), shininess);
    }
    set_finish(shader, gloss, material);
    derived_maps_set_specular(source_of(shader, shader->maps[SPECULAR_COLOR].count ? SPECULAR_COLOR : SPECULAR).use,
                              material);
    double bump = fbx_scalar(scene, object, "BumpFactor", 1);
    bump = bump != 0 ? fmax(fmin(bump, 100), -100) : 1;
    set_bumps(shader, blender ? bump : 1, bump, material);
    set_opacity(shader, classic_opacity(scene, object), material);
}

/* 3ds Max's shaders may hold either in one input. */
static struct map_source read_roughness(const struct shader *shader, struct material *material)
{
    enum { AS_GLOSSINESS = 1 };
    enum input input = member(shader, physical[GLOSSINESS].values) ? GLOSSINESS : ROUGHNESS;
    bool inverted = member_value(shader, "roughness_inv", 0) != 0 ||
                    member_value(shader, "useglossiness", input == GLOSSINESS) == AS_GLOSSINESS;
    double value = unit(value_of(shader, input, 0.5));
    material->roughness = inverted ? 1 - value : value;
    struct map_source map = source_of(shader, shader->maps[input].count ? input : GLOSSINESS);
    map.base = inverted;
    map.gain = inverted ? -1 : 1;
    return map;
}

static void read_specular(const struct shader *shader, struct material *material)
{
    /* Beside a glossiness, it is the reflectance head-on, of which the built-in material has 4%. */
    bool reflectance = member(shader, physical[GLOSSINESS].values);
    enum input input = reflectance ? SPECULAR : SPECULAR_COLOR;
    set_colour(shader, input, colour_of(shader, input, 1), reflectance ? 1 / 0.04 : 1,
               &material->maps[MAP_SPECULAR_COLOR], material->specular_color);
    material->specular = reflectance ? 1 : unit(value_of(shader, SPECULAR, 1));
    material->ior = fmin(fmax(value_of(shader, IOR, material->ior), 1), 10);
}

/* glTF has these weights in the red channel. */
static double read_weight(const struct shader *shader, enum input input, struct map_use *map)
{
    *map = source_of(shader, input).use;
    return map->texture ? 1 : unit(value_of(shader, input, 0));
}

static void read_layers(const struct shader *shader, struct material *material)
{
    material->transmission = read_weight(shader, TRANSMISSION, &material->maps[MAP_TRANSMISSION]);
    material->thickness = fmax(value_of(shader, THICKNESS, 0), 0);
    /* The built-in material tints what passes through by its base colour. */
    if (member(shader, physical[TRANSMISSION_COLOR].values) && !material->maps[MAP_COLOR].texture &&
        !material->maps[MAP_TRANSMISSION].texture)
        vec3_store(material->color, 0,
                   glms_vec3_lerp(vec3_at(material->color, 0), colour_of(shader, TRANSMISSION_COLOR, 1),
                                  (float)(material->transmission * (1 - material->metallic))));
    material->clearcoat = read_weight(shader, COAT, &material->maps[MAP_CLEARCOAT]);
    double roughness = unit(value_of(shader, COAT_ROUGHNESS, 0));
    material->clearcoat_roughness = member_value(shader, "coat_roughness_inv", 0) != 0 ? 1 - roughness : roughness;
    double sheen = unit(value_of(shader, SHEEN, 1));
    if (sheen > 0)
        set_colour(shader, SHEEN_COLOR, colour_of(shader, SHEEN_COLOR, 0), sheen, &material->maps[MAP_SHEEN_COLOR],
                   material->sheen_color);
    material->sheen_roughness = unit(value_of(shader, SHEEN_ROUGHNESS, 0));
    /* OpenPBR's film has a weight, and is in micrometres. */
    double thickness =
        value_of(shader, FILM_THICKNESS, 0) * (member(shader, "base_metalness basemetalness") ? 1000 : 1);
    if (thickness > 0) {
        material->iridescence = unit(value_of(shader, FILM, 1));
        material->iridescence_thickness_max = fmin(thickness, 1e5);
        material->iridescence_ior = fmin(fmax(value_of(shader, FILM_IOR, 1.5), 1), 10);
    }
}

static void read_physical(const struct shader *shader, struct material *material)
{
    set_colour(shader, BASE_COLOR, glms_vec3_clamp(colour_of(shader, BASE_COLOR, 0.8F), 0, 1),
               unit(value_of(shader, BASE, 1)), &material->maps[MAP_COLOR], material->color);
    /* Maya's OpenPBR gives nits, of which a thousand are white. */
    double emission = value_of(shader, EMISSION, 1) / (member(shader, "emissionluminance") ? 1000 : 1);
    if (emission > 0)
        set_colour(shader, EMISSION_COLOR, colour_of(shader, EMISSION_COLOR, 0), emission,
                   &material->maps[MAP_EMISSIVE], material->emissive);
    material->metallic = unit(value_of(shader, METALNESS, 0));
    set_finish(shader, read_roughness(shader, material), material);
    read_specular(shader, material);
    read_layers(shader, material);
    material->maps[MAP_OCCLUSION] = source_of(shader, OCCLUSION).use;
    material->unlit = member_value(shader, "unlit", 0) != 0;
    double bump = fmax(fmin(value_of(shader, BUMP, 1), 100), -100);
    set_bumps(shader, fmax(fmin(value_of(shader, NORMAL, shader->maps[BUMP].count ? 1 : bump), 100), -100), bump,
              material);
    set_opacity(shader, glms_vec3_hadd(colour_of(shader, OPACITY, 1)) / 3, material);
}

struct material fbx_read_material(struct fbx_reader *reader, const struct fbx_material_use *use)
{
    struct fbx_object none = {.name = fbx_word(""), .node = -1};
    struct shader shader = {reader, use->material ? use->material : &none, use->geometry};
    struct material material = material_default(false);
    material.name = fbx_copy_string(&reader->scene.file, shader.object->name, reader->importer->arena);
    material.stand_in = false;
    shader.is_physical = member(&shader, physical[BASE_COLOR].values);
    if (!shader.is_physical && member(&shader, "typeid") &&
        !fbx_own_property(&reader->scene, shader.object, fbx_word("DiffuseColor")))
        importer_warn(reader->importer, WARNING_MATERIAL_LEFT_OUT, "give it a standard surface or a Phong shader",
                      "the material `%s` has a shader that glshot does not know", material.name);
    find_maps(&shader, use);
    (shader.is_physical ? read_physical : read_classic)(&shader, &material);
    return material;
}
