#include "import/fbx/shader.h"

/* Physical shaders keep their inputs in a compound, as in "Maya|baseColor", and their names seldom clash. So one table
 * serves them all, by the last part of the name. `enabled` names a switch that some have. */
static const struct {
    const char *values, *maps, *enabled;
} physical[INPUT_COUNT] = {
    [INPUT_BASE] = {"base base_weight baseweight"},
    [INPUT_BASE_COLOR] = {"basecolor base_color", "base_color_map basecolormap tex_color_map"},
    [INPUT_METALNESS] = {"metalness metallic base_metalness basemetalness",
                         "metalness_map metalnessmap base_metalness_map tex_metallic_map"},
    [INPUT_ROUGHNESS] = {"specularroughness roughness specular_roughness",
                         "roughness_map roughnessmap specular_roughness_map tex_roughness_map"},
    [INPUT_GLOSSINESS] = {"glossiness", "glossiness_map"},
    [INPUT_SPECULAR] = {"specular reflectivity specular_weight specularweight",
                        "specular_map specularmap reflectivity_map specular_weight_map", "enablespecular"},
    [INPUT_SPECULAR_COLOR] = {"specularcolor refl_color specular_color",
                              "refl_color_map specularcolormap specular_color_map", "enablespecular"},
    [INPUT_IOR] = {"specularior trans_ior specular_ior indexofrefraction", NULL, "enableindexofrefraction"},
    [INPUT_TRANSMISSION] = {"transmission transparency transmission_weight transmissionweight",
                            "transparency_map transmissionmap transmission_weight_map", "enabletransmission"},
    [INPUT_TRANSMISSION_COLOR] = {"transmissioncolor trans_color transmission_color"},
    [INPUT_THICKNESS] = {"volumethickness", "volumethicknessmap", "enablevolume"},
    [INPUT_SHEEN] = {"sheen fuzz_weight fuzzweight", NULL, "enablesheen"},
    [INPUT_SHEEN_COLOR] = {"sheencolor sheen_color fuzz_color fuzzcolor",
                           "sheencolormap sheen_color_map fuzz_color_map", "enablesheen"},
    [INPUT_SHEEN_ROUGHNESS] = {"sheenroughness sheen_roughness fuzz_roughness fuzzroughness",
                               "sheenroughnessmap sheen_roughness_map fuzz_roughness_map", "enablesheen"},
    [INPUT_COAT] = {"coat coating clearcoat coat_weight coatweight", "coat_map clearcoatmap coat_weight_map",
                    "enableclearcoat"},
    [INPUT_COAT_ROUGHNESS] = {"coatroughness coat_roughness clearcoatroughness",
                              "coat_rough_map clearcoatroughnessmap coat_roughness_map", "enableclearcoat"},
    [INPUT_FILM] = {"thin_film thin_film_weight thinfilmweight"},
    [INPUT_FILM_THICKNESS] = {"thinfilmthickness thin_film_thickness"},
    [INPUT_FILM_IOR] = {"thinfilmior thin_film_ior"},
    [INPUT_EMISSION] = {"emission emission_weight emissive_intensity emissionluminance"},
    [INPUT_EMISSION_COLOR] = {"emissioncolor emit_color emission_color emissive",
                              "emit_color_map emissionmap emission_color_map tex_emissive_map"},
    [INPUT_OPACITY] = {"opacity geometry_opacity geometryopacity",
                       "cutout_map opacity_map alphamap geometry_opacity_map"},
    [INPUT_NORMAL] = {"normal", "norm_map normalmap tex_normal_map geometry_normal_map"},
    [INPUT_BUMP] = {"bump_map_amt", "bump_map normalcamera"},
    [INPUT_DISPLACEMENT] = {"", "displacement_map"},
    [INPUT_OCCLUSION] = {"ambientocclusion", "ao_map ambientocclusionmap tex_ao_map"},
};

/* Phong's maps, by the property that they are connected to, and by the layer element that version 6 has for them. */
static const char *const classic_maps[INPUT_COUNT] = {
    [INPUT_BASE_COLOR] = "diffusecolor diffuse layerelementtexture",
    [INPUT_METALNESS] = "reflectionfactor",
    [INPUT_GLOSSINESS] = "shininessexponent shininess layerelementshininesstextures",
    [INPUT_SPECULAR] = "specularfactor layerelementspecularfactortextures",
    [INPUT_SPECULAR_COLOR] = "specularcolor layerelementspeculartextures",
    [INPUT_EMISSION_COLOR] = "emissivecolor layerelementemissive_textures",
    [INPUT_OPACITY] =
        "transparentcolor transparencyfactor layerelementtransparenttextures layerelementtransparencyfactortextures",
    [INPUT_NORMAL] = "normalmap layerelementnormalmaptextures",
    [INPUT_BUMP] = "bump layerelementbumptextures",
    [INPUT_DISPLACEMENT] = "displacementcolor layerelementdisplacementtextures",
};

const struct fbx_property *fbx_member(const struct fbx_shader *shader, const char *names)
{
    struct fbx_properties all = fbx_own_properties(&shader->reader->scene, shader->object);
    for (size_t i = 0; names && i < all.count; i++) {
        struct word name = fbx_member_name(all.items[i].name);
        if (all.items[i].count && name.length < all.items[i].name.length && word_in(name, names))
            return &all.items[i];
    }
    return NULL;
}

double fbx_member_value(const struct fbx_shader *shader, const char *names, double otherwise)
{
    const struct fbx_property *property = fbx_member(shader, names);
    return property && isfinite((float)property->numbers[0]) ? property->numbers[0] : otherwise;
}

bool fbx_has_input(const struct fbx_shader *shader, enum fbx_input input)
{
    return fbx_member(shader, physical[input].values);
}

static bool is_enabled(const struct fbx_shader *shader, enum fbx_input input)
{
    return fbx_member_value(shader, physical[input].enabled, 1) != 0;
}

double fbx_input_value(const struct fbx_shader *shader, enum fbx_input input, double otherwise)
{
    return is_enabled(shader, input) ? fbx_member_value(shader, physical[input].values, otherwise) : otherwise;
}

vec3s fbx_input_colour(const struct fbx_shader *shader, enum fbx_input input, float otherwise)
{
    const struct fbx_property *property = is_enabled(shader, input) ? fbx_member(shader, physical[input].values) : NULL;
    vec3s colour = glms_vec3_fill(otherwise);
    for (size_t c = 0; property && c < 3; c++)
        colour.raw[c] = (float)fmin(fmax(property->numbers[c < property->count ? c : 0], 0), 1e6);
    return colour;
}

/* 3ds Max has "NAME_on" for each map, and Stingray "use_NAME" for "TEX_NAME". */
static bool is_switched_on(const struct fbx_shader *shader, struct word property)
{
    struct fbx_scene *scene = &shader->reader->scene;
    struct word name = fbx_member_name(property);
    bool stingray = name.length > 4 && memcmp(name.text, "TEX_", 4) == 0;
    const char *key = stingray ? text_format(&scene->arena, "Maya|use_%.*s", (int)name.length - 4, name.text + 4)
                               : text_format(&scene->arena, "%.*s_on", (int)property.length, property.text);
    return fbx_scalar(scene, shader->object, key, 1) != 0;
}

/* INPUT_COUNT for a map that is not drawn. */
static enum fbx_input input_of(const struct fbx_shader *shader, struct word property, bool compound)
{
    struct word name = fbx_member_name(property);
    for (enum fbx_input input = 0; input < INPUT_COUNT; input++) {
        const char *maps = compound ? physical[input].maps : classic_maps[input];
        if (maps && (word_in(name, maps) || (compound && word_in(name, physical[input].values))))
            return input == INPUT_METALNESS && !compound && shader->reader->writer != FBX_BY_BLENDER ? INPUT_COUNT
                                                                                                     : input;
    }
    return INPUT_COUNT;
}

static void note_undrawn(const struct fbx_shader *shader, struct word property, struct fbx_object *texture)
{
    struct fbx_reader *reader = shader->reader;
    const char *file = fbx_texture_file(reader, texture);
    const struct fbx_texture_layers *colour = &shader->maps[INPUT_BASE_COLOR];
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
void fbx_find_maps(struct fbx_shader *shader, const struct fbx_material_use *use)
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
            enum fbx_input input =
                link->property.length ? input_of(shader, link->property, compound) : INPUT_BASE_COLOR;
            if (input == INPUT_COUNT && pass)
                note_undrawn(shader, link->property, link->source);
            else if (input < INPUT_COUNT && !pass && !shader->maps[input].count &&
                     (!compound || is_enabled(shader, input)))
                fbx_add_texture_layers(shader->reader, &shader->maps[input], link->source);
        }
        for (size_t i = 0; !has_own && i < shader->geometry->texture_count; i++) {
            const struct fbx_record *element = shader->geometry->texture_elements[i];
            enum fbx_input input = input_of(shader, element->name, false);
            if (use->textures[i] && input == INPUT_COUNT && pass)
                note_undrawn(shader, element->name, use->textures[i]);
            else if (use->textures[i] && input < INPUT_COUNT && !pass)
                fbx_add_texture_layer(
                    &shader->maps[input],
                    (struct fbx_texture_layer){use->textures[i], fbx_blend_mode(fbx_string(file, element, "BlendMode")),
                                               glm_clamp_zo((float)fbx_number(file, element, "TextureAlpha", 1))});
        }
    }
}

struct map_source fbx_input_map(const struct fbx_shader *shader, enum fbx_input input)
{
    struct map_use use = fbx_read_map(shader->reader, &shader->maps[input], shader->geometry);
    /* Stingray places all its maps at once. */
    const struct fbx_property *scale = fbx_member(shader, "uv_scale"), *offset = fbx_member(shader, "uv_offset");
    for (int c = 0; scale && offset && c < 2; c++) {
        if ((scale->numbers[c] == 1 && offset->numbers[c] == 0) || !isnormal((float)scale->numbers[c]) ||
            !isfinite((float)offset->numbers[c]))
            continue;
        use.transform.raw[c][c] = (float)scale->numbers[c];
        use.transform.raw[2][c] = (float)offset->numbers[c];
        use.transformed = true;
    }
    return (struct map_source){use, .gain = 1};
}

bool fbx_inputs_share_file(const struct fbx_shader *shader, enum fbx_input a, enum fbx_input b)
{
    if (shader->maps[a].count != 1 || shader->maps[b].count != 1)
        return false;
    const char *file = fbx_texture_file(shader->reader, shader->maps[a].items->texture);
    return *file && text_equal(file, fbx_texture_file(shader->reader, shader->maps[b].items->texture));
}
