/* From Phong's material, and the physical ones of Maya, Arnold, 3ds Max and Blender, to the built-in material. */
#include "image/colour.h"
#include "import/fbx/shader.h"

static double unit(double value)
{
    return fmin(fmax(value, 0), 1);
}

/* A map takes the place of the colour, which is then only a stand-in. The weight scales either. */
static void set_colour(const struct fbx_shader *shader, enum fbx_input input, vec3s colour, double weight,
                       struct map_use *map, float *out)
{
    *map = fbx_input_map(shader, input).use;
    vec3_store(out, 0, glms_vec3_scale(map->texture ? glms_vec3_one() : colour, (float)fmin(fmax(weight, 0), 1e6)));
}

static void set_finish(const struct fbx_shader *shader, struct map_source roughness, struct material *material)
{
    struct map_source channels[4] = {[1] = roughness, [2] = fbx_input_map(shader, INPUT_METALNESS)};
    material->maps[MAP_METALLIC_ROUGHNESS] = derived_maps_pack(&shader->reader->derived, channels);
    material->roughness = channels[1].use.texture ? 1 : material->roughness;
    material->metallic = channels[2].use.texture ? 1 : material->metallic;
}

/* The strengths are those of the normal map and of the bump map. */
static void set_bumps(const struct fbx_shader *shader, double normal, double bump, struct material *material)
{
    struct map_source sources[MOST_BUMP_MAPS] = {fbx_input_map(shader, INPUT_NORMAL)};
    sources[0].normals = true;
    sources[0].gain = normal;
    if (!fbx_inputs_share_file(shader, INPUT_BUMP, INPUT_NORMAL))
        sources[1] = fbx_input_map(shader, INPUT_BUMP);
    sources[1].gain = bump;
    if (!fbx_inputs_share_file(shader, INPUT_DISPLACEMENT, INPUT_BUMP) &&
        !fbx_inputs_share_file(shader, INPUT_DISPLACEMENT, INPUT_NORMAL))
        sources[2] = fbx_input_map(shader, INPUT_DISPLACEMENT);
    if (derived_maps_set_bumps(&shader->reader->derived, sources, material) && sources[2].use.texture)
        importer_warn(shader->reader->importer, WARNING_APPROXIMATED, NULL, "displacement is shaded as bumps");
}

static void set_opacity(const struct fbx_shader *shader, double opacity, struct material *material)
{
    /* An opacity map that is the colour map means that one's alpha. */
    if (!fbx_inputs_share_file(shader, INPUT_OPACITY, INPUT_BASE_COLOR))
        material->maps[MAP_OPACITY] =
            derived_maps_opacity(&shader->reader->derived, fbx_input_map(shader, INPUT_OPACITY));
    material->color[3] = shader->maps[INPUT_OPACITY].count ? 1 : (float)unit(opacity);
    material->alpha = import_alpha_mode(shader->reader->importer, material);
    /* Blender and Maya use a colour map's alpha only through a link. With none it may still be a cut-out for a game,
     * but is otherwise data. */
    if (shader->reader->writer != FBX_BY_OTHER && !shader->maps[INPUT_OPACITY].count && material->color[3] == 1 &&
        material->alpha == ALPHA_BLEND)
        material->alpha = ALPHA_OPAQUE;
}

/* Blender and Maya keep linear colours. Older programs keep what the screen shows. */
static vec3s classic_colour(const struct fbx_shader *shader, const char *name, const char *product, float otherwise)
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

static void read_classic(const struct fbx_shader *shader, struct material *material)
{
    struct fbx_scene *scene = &shader->reader->scene;
    struct fbx_object *object = shader->object;
    bool blender = shader->reader->writer == FBX_BY_BLENDER;
    set_colour(shader, INPUT_BASE_COLOR, classic_colour(shader, "DiffuseColor", "Diffuse", 0.8F),
               unit(fbx_scalar(scene, object, "DiffuseFactor", 1)), &material->maps[MAP_COLOR], material->color);
    set_colour(shader, INPUT_EMISSION_COLOR, classic_colour(shader, "EmissiveColor", "Emissive", 0),
               fbx_scalar(scene, object, "EmissiveFactor", 1), &material->maps[MAP_EMISSIVE], material->emissive);
    bool lambert = word_is(fbx_string(&scene->file, object->record, "ShadingModel"), "lambert");
    const char *name = fbx_own_property(scene, object, fbx_word("ShininessExponent")) ||
                               !fbx_own_property(scene, object, fbx_word("Shininess"))
                           ? "ShininessExponent"
                           : "Shininess";
    double shininess = lambert ? 0 : fmax(fbx_scalar(scene, object, name, 0), 0);
    struct map_source gloss = fbx_input_map(shader, INPUT_GLOSSINESS);
    if (blender && scene->file.version >= 7000) {
        /* Its principled shader, under the nearest of Phong's names. */
        material->roughness = unit(1 - sqrt(shininess) / 10);
        material->metallic = unit(fbx_scalar(scene, object, "ReflectionFactor", 0));
    } else {
        material->roughness = shininess > 0 ? import_roughness(shininess) : material->roughness;
        if (gloss.use.texture)
            gloss = derived_maps_shininess(
                gloss, fbx_texture_file(shader->reader, shader->maps[INPUT_GLOSSINESS].items->texture), shininess);
    }
    set_finish(shader, gloss, material);
    derived_maps_set_specular(
        fbx_input_map(shader, shader->maps[INPUT_SPECULAR_COLOR].count ? INPUT_SPECULAR_COLOR : INPUT_SPECULAR).use,
        material);
    double bump = fbx_scalar(scene, object, "BumpFactor", 1);
    bump = bump != 0 ? fmax(fmin(bump, 100), -100) : 1;
    set_bumps(shader, blender ? bump : 1, bump, material);
    set_opacity(shader, classic_opacity(scene, object), material);
}

/* 3ds Max's shaders may hold either in one input. */
static struct map_source read_roughness(const struct fbx_shader *shader, struct material *material)
{
    enum { AS_GLOSSINESS = 1 };
    enum fbx_input input = fbx_has_input(shader, INPUT_GLOSSINESS) ? INPUT_GLOSSINESS : INPUT_ROUGHNESS;
    bool inverted = fbx_member_value(shader, "roughness_inv", 0) != 0 ||
                    fbx_member_value(shader, "useglossiness", input == INPUT_GLOSSINESS) == AS_GLOSSINESS;
    double value = unit(fbx_input_value(shader, input, 0.5));
    material->roughness = inverted ? 1 - value : value;
    struct map_source map = fbx_input_map(shader, shader->maps[input].count ? input : INPUT_GLOSSINESS);
    map.base = inverted;
    map.gain = inverted ? -1 : 1;
    return map;
}

/* A number, or else 1 and a map that has it in the channel where glTF does. */
static double read_weight(const struct fbx_shader *shader, enum fbx_input input, double otherwise,
                          enum map_channel channel, struct map_use *map)
{
    struct map_source channels[4] = {0};
    channels[channel - CHANNEL_RED] = fbx_input_map(shader, input);
    *map = derived_maps_pack(&shader->reader->derived, channels);
    return map->texture ? 1 : unit(fbx_input_value(shader, input, otherwise));
}

static void read_specular(const struct fbx_shader *shader, struct material *material)
{
    /* Beside a glossiness, it is the reflectance head-on, of which the built-in material has 4%. */
    bool reflectance = fbx_has_input(shader, INPUT_GLOSSINESS);
    enum fbx_input input = reflectance ? INPUT_SPECULAR : INPUT_SPECULAR_COLOR;
    set_colour(shader, input, fbx_input_colour(shader, input, 1), reflectance ? 1 / 0.04 : 1,
               &material->maps[MAP_SPECULAR_COLOR], material->specular_color);
    if (!reflectance)
        material->specular = read_weight(shader, INPUT_SPECULAR, 1, CHANNEL_ALPHA, &material->maps[MAP_SPECULAR]);
    material->ior = fmin(fmax(fbx_input_value(shader, INPUT_IOR, material->ior), 1), 10);
}

static void read_transmission(const struct fbx_shader *shader, struct material *material)
{
    material->transmission = read_weight(shader, INPUT_TRANSMISSION, 0, CHANNEL_RED, &material->maps[MAP_TRANSMISSION]);
    read_weight(shader, INPUT_THICKNESS, 0, CHANNEL_GREEN, &material->maps[MAP_THICKNESS]);
    material->thickness = fmax(fbx_input_value(shader, INPUT_THICKNESS, 0), 0);
    /* The built-in material tints what passes through by its base colour. */
    if (fbx_has_input(shader, INPUT_TRANSMISSION_COLOR) && !material->maps[MAP_COLOR].texture &&
        !material->maps[MAP_TRANSMISSION].texture)
        vec3_store(material->color, 0,
                   glms_vec3_lerp(vec3_at(material->color, 0), fbx_input_colour(shader, INPUT_TRANSMISSION_COLOR, 1),
                                  (float)(material->transmission * (1 - material->metallic))));
}

static void read_layers(const struct fbx_shader *shader, struct material *material)
{
    material->clearcoat = read_weight(shader, INPUT_COAT, 0, CHANNEL_RED, &material->maps[MAP_CLEARCOAT]);
    material->clearcoat_roughness =
        read_weight(shader, INPUT_COAT_ROUGHNESS, 0, CHANNEL_GREEN, &material->maps[MAP_CLEARCOAT_ROUGHNESS]);
    if (fbx_member_value(shader, "coat_roughness_inv", 0) != 0 && !material->maps[MAP_CLEARCOAT_ROUGHNESS].texture)
        material->clearcoat_roughness = 1 - material->clearcoat_roughness;
    double sheen = unit(fbx_input_value(shader, INPUT_SHEEN, 1));
    if (sheen > 0) {
        set_colour(shader, INPUT_SHEEN_COLOR, fbx_input_colour(shader, INPUT_SHEEN_COLOR, 0), sheen,
                   &material->maps[MAP_SHEEN_COLOR], material->sheen_color);
        material->sheen_roughness =
            read_weight(shader, INPUT_SHEEN_ROUGHNESS, 0, CHANNEL_ALPHA, &material->maps[MAP_SHEEN_ROUGHNESS]);
    }
    /* OpenPBR's film has a weight, and is in micrometres. */
    double thickness = fbx_input_value(shader, INPUT_FILM_THICKNESS, 0) *
                       (fbx_member(shader, "base_metalness basemetalness") ? 1000 : 1);
    if (thickness > 0) {
        material->iridescence = unit(fbx_input_value(shader, INPUT_FILM, 1));
        material->iridescence_thickness_max = fmin(thickness, 1e5);
        material->iridescence_ior = fmin(fmax(fbx_input_value(shader, INPUT_FILM_IOR, 1.5), 1), 10);
    }
}

static void read_physical(const struct fbx_shader *shader, struct material *material)
{
    set_colour(shader, INPUT_BASE_COLOR, glms_vec3_clamp(fbx_input_colour(shader, INPUT_BASE_COLOR, 0.8F), 0, 1),
               unit(fbx_input_value(shader, INPUT_BASE, 1)), &material->maps[MAP_COLOR], material->color);
    /* Maya's OpenPBR gives nits, of which a thousand are white. */
    double emission = fbx_input_value(shader, INPUT_EMISSION, 1) / (fbx_member(shader, "emissionluminance") ? 1000 : 1);
    if (emission > 0)
        set_colour(shader, INPUT_EMISSION_COLOR, fbx_input_colour(shader, INPUT_EMISSION_COLOR, 0), emission,
                   &material->maps[MAP_EMISSIVE], material->emissive);
    material->metallic = unit(fbx_input_value(shader, INPUT_METALNESS, 0));
    set_finish(shader, read_roughness(shader, material), material);
    read_specular(shader, material);
    read_transmission(shader, material);
    read_layers(shader, material);
    material->maps[MAP_OCCLUSION] = fbx_input_map(shader, INPUT_OCCLUSION).use;
    material->unlit = fbx_member_value(shader, "unlit", 0) != 0;
    double bump = fmax(fmin(fbx_input_value(shader, INPUT_BUMP, 1), 100), -100);
    set_bumps(shader,
              fmax(fmin(fbx_input_value(shader, INPUT_NORMAL, shader->maps[INPUT_BUMP].count ? 1 : bump), 100), -100),
              bump, material);
    set_opacity(shader, glms_vec3_hadd(fbx_input_colour(shader, INPUT_OPACITY, 1)) / 3, material);
}

struct material fbx_read_material(struct fbx_reader *reader, const struct fbx_material_use *use)
{
    struct fbx_object none = {.name = fbx_word(""), .node = -1};
    struct fbx_shader shader = {reader, use->material ? use->material : &none, use->geometry};
    fbx_afford_record(&reader->scene.file, shader.object->record);
    struct material material = material_default(false);
    material.name = fbx_copy_string(&reader->scene.file, shader.object->name, reader->importer->arena);
    material.stand_in = false;
    shader.is_physical = fbx_has_input(&shader, INPUT_BASE_COLOR);
    if (!shader.is_physical && fbx_member(&shader, "typeid classida"))
        importer_warn(reader->importer, WARNING_MATERIAL_LEFT_OUT, "give it a standard surface or a Phong shader",
                      "the material `%s` has a shader that glshot does not know", material.name);
    size_t missing = reader->importer->missing_textures;
    fbx_find_maps(&shader, use);
    (shader.is_physical ? read_physical : read_classic)(&shader, &material);
    material.lacks_texture = reader->importer->missing_textures > missing;
    return material;
}
