/* Materials with their extensions, and variants. */
#include "import/gltf/reader.h"

#define PBR "pbrMetallicRoughness"
#define GLOSSY "KHR_materials_pbrSpecularGlossiness"
#define VARIANTS "KHR_materials_variants"

enum property_kind { SHARE, AMOUNT, NUMBER, RGB, RGBA, MAP };

#define AT(member) offsetof(struct material, member)

/* `group` is NULL for the material itself, PBR, or an extension. */
static const struct property {
    const char *group, *key;
    enum property_kind kind; /* a share is from 0 to 1, and an amount is not negative */
    size_t offset;
} properties[] = {
    {NULL, "alphaCutoff", NUMBER, AT(alpha_cutoff)},
    {NULL, "emissiveFactor", RGB, AT(emissive)},
    {NULL, "emissiveTexture", MAP, AT(maps[MAP_EMISSIVE])},
    {NULL, "normalTexture", MAP, AT(maps[MAP_NORMAL])},
    {NULL, "occlusionTexture", MAP, AT(maps[MAP_OCCLUSION])},
    {PBR, "baseColorFactor", RGBA, AT(color)},
    {PBR, "baseColorTexture", MAP, AT(maps[MAP_COLOR])},
    {PBR, "metallicFactor", SHARE, AT(metallic)},
    {PBR, "roughnessFactor", SHARE, AT(roughness)},
    {PBR, "metallicRoughnessTexture", MAP, AT(maps[MAP_METALLIC_ROUGHNESS])},
    {GLOSSY, "diffuseFactor", RGBA, AT(color)},
    {GLOSSY, "diffuseTexture", MAP, AT(maps[MAP_COLOR])},
    {GLOSSY, "specularFactor", RGB, AT(specular_color)},
    {GLOSSY, "glossinessFactor", SHARE, AT(glossiness)},
    {GLOSSY, "specularGlossinessTexture", MAP, AT(maps[MAP_SPECULAR_GLOSSINESS])},
    {"KHR_materials_ior", "ior", AMOUNT, AT(ior)},
    {"KHR_materials_dispersion", "dispersion", AMOUNT, AT(dispersion)},
    {"KHR_materials_specular", "specularFactor", SHARE, AT(specular)},
    {"KHR_materials_specular", "specularTexture", MAP, AT(maps[MAP_SPECULAR])},
    {"KHR_materials_specular", "specularColorFactor", RGB, AT(specular_color)},
    {"KHR_materials_specular", "specularColorTexture", MAP, AT(maps[MAP_SPECULAR_COLOR])},
    {"KHR_materials_transmission", "transmissionFactor", SHARE, AT(transmission)},
    {"KHR_materials_transmission", "transmissionTexture", MAP, AT(maps[MAP_TRANSMISSION])},
    {"KHR_materials_volume", "thicknessFactor", AMOUNT, AT(thickness)},
    {"KHR_materials_volume", "thicknessTexture", MAP, AT(maps[MAP_THICKNESS])},
    {"KHR_materials_volume", "attenuationDistance", AMOUNT, AT(attenuation_distance)},
    {"KHR_materials_volume", "attenuationColor", RGB, AT(attenuation_color)},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionFactor", SHARE, AT(diffuse_transmission)},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionTexture", MAP, AT(maps[MAP_DIFFUSE_TRANSMISSION])},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionColorFactor", RGB, AT(diffuse_transmission_color)},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionColorTexture", MAP,
     AT(maps[MAP_DIFFUSE_TRANSMISSION_COLOR])},
    {"KHR_materials_sheen", "sheenColorFactor", RGB, AT(sheen_color)},
    {"KHR_materials_sheen", "sheenColorTexture", MAP, AT(maps[MAP_SHEEN_COLOR])},
    {"KHR_materials_sheen", "sheenRoughnessFactor", SHARE, AT(sheen_roughness)},
    {"KHR_materials_sheen", "sheenRoughnessTexture", MAP, AT(maps[MAP_SHEEN_ROUGHNESS])},
    {"KHR_materials_clearcoat", "clearcoatFactor", SHARE, AT(clearcoat)},
    {"KHR_materials_clearcoat", "clearcoatTexture", MAP, AT(maps[MAP_CLEARCOAT])},
    {"KHR_materials_clearcoat", "clearcoatRoughnessFactor", SHARE, AT(clearcoat_roughness)},
    {"KHR_materials_clearcoat", "clearcoatRoughnessTexture", MAP, AT(maps[MAP_CLEARCOAT_ROUGHNESS])},
    {"KHR_materials_clearcoat", "clearcoatNormalTexture", MAP, AT(maps[MAP_CLEARCOAT_NORMAL])},
    {"KHR_materials_iridescence", "iridescenceFactor", SHARE, AT(iridescence)},
    {"KHR_materials_iridescence", "iridescenceTexture", MAP, AT(maps[MAP_IRIDESCENCE])},
    {"KHR_materials_iridescence", "iridescenceIor", AMOUNT, AT(iridescence_ior)},
    {"KHR_materials_iridescence", "iridescenceThicknessMinimum", AMOUNT, AT(iridescence_thickness_min)},
    {"KHR_materials_iridescence", "iridescenceThicknessMaximum", AMOUNT, AT(iridescence_thickness_max)},
    {"KHR_materials_iridescence", "iridescenceThicknessTexture", MAP, AT(maps[MAP_IRIDESCENCE_THICKNESS])},
    {"KHR_materials_anisotropy", "anisotropyStrength", SHARE, AT(anisotropy)},
    {"KHR_materials_anisotropy", "anisotropyRotation", NUMBER, AT(anisotropy_rotation)},
    {"KHR_materials_anisotropy", "anisotropyTexture", MAP, AT(maps[MAP_ANISOTROPY])},
};

static struct gltf_item group_of(struct gltf_item material, const char *group)
{
    if (!group)
        return material;
    if (!text_equal(group, PBR))
        return gltf_extension(material, group);
    /* Beside specular-glossiness, the core's values are only a fallback. */
    return gltf_extension(material, GLOSSY).json ? (struct gltf_item){0} : gltf_member(material, PBR);
}

static void read_property(struct gltf_reader *reader, struct gltf_item group, const struct property *property,
                          void *out)
{
    double *number = out;
    switch (property->kind) {
    case SHARE:
        *number = glm_clamp_zo((float)gltf_real(reader, group, property->key, *number));
        break;
    case AMOUNT:
        *number = fmax(gltf_real(reader, group, property->key, *number), 0);
        break;
    case NUMBER:
        *number = gltf_real(reader, group, property->key, *number);
        break;
    case RGB:
    case RGBA:
        gltf_reals(reader, group, property->key, out,
                   property->kind == RGBA && gltf_count(reader, group, property->key) > 3 ? 4 : 3);
        break;
    case MAP:
        *(struct map_use *)out = gltf_read_map(reader, gltf_member(group, property->key));
        break;
    }
}

static struct material read_material(struct gltf_reader *reader, struct gltf_item given)
{
    struct material material = material_neutral;
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        struct gltf_item group = group_of(given, properties[i].group);
        if (group.json)
            read_property(reader, group, &properties[i], (char *)&material + properties[i].offset);
    }
    const char *mode = json_text_at(given.json, "alphaMode");
    material.name = gltf_name(reader, given);
    material.alpha = text_equal(mode, "BLEND") ? ALPHA_BLEND : text_equal(mode, "MASK") ? ALPHA_MASK : ALPHA_OPAQUE;
    material.unlit = gltf_extension(given, "KHR_materials_unlit").json != NULL;
    material.double_sided = json_is_true(gltf_member(given, "doubleSided").json);
    material.linear_vertex_colours = true;
    material.normal_scale = gltf_real(reader, gltf_member(given, "normalTexture"), "scale", 1);
    material.occlusion_strength = gltf_real(reader, gltf_member(given, "occlusionTexture"), "strength", 1);
    material.clearcoat_normal_scale = gltf_real(
        reader, gltf_member(gltf_extension(given, "KHR_materials_clearcoat"), "clearcoatNormalTexture"), "scale", 1);
    material.anisotropy_rotation /= radians(1);
    if (material.attenuation_distance == 0)
        material.attenuation_distance = INFINITY;
    double strength =
        gltf_real(reader, gltf_extension(given, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    for (int c = 0; c < 3; c++)
        material.emissive[c] *= (float)strength;
    material.specular_glossiness = gltf_extension(given, GLOSSY).json != NULL;
    if (material.specular_glossiness) {
        material.metallic = 0;
        material.roughness = 1 - material.glossiness;
    }
    return material;
}

static struct extension_list extension_names(struct gltf_reader *reader, struct gltf_item material)
{
    json_t *extensions = (json_t *)gltf_member(material, "extensions").json;
    const char **names = arena_zeroed(reader->arena, json_object_size(extensions), sizeof(char *));
    size_t count = 0;
    for (void *at = json_object_iter(extensions); at; at = json_object_iter_next(extensions, at))
        names[count++] = arena_strdup(reader->arena, json_object_iter_key(at));
    return (struct extension_list){names, count};
}

/* Gives a set with a high number the place of one that no material uses. */
static void renumber_uv_set(struct gltf_reader *reader, bool taken[MESH_MAX_UV_SETS], struct map_use *map)
{
    int slot = MESH_MAX_UV_SETS - 1;
    while (slot >= 0 && taken[slot] && reader->uv_sets[slot] != (size_t)map->uv_set)
        slot--;
    if (slot < 0) {
        gltf_warn(reader, WARNING_MAP_LEFT_OUT, NULL,
                  "a texture on UV set %d is left out: the materials use more than %d sets", map->uv_set,
                  MESH_MAX_UV_SETS);
        *map = (struct map_use){0};
        return;
    }
    taken[slot] = true;
    reader->uv_sets[slot] = (size_t)map->uv_set;
    map->uv_set = slot;
}

static void choose_uv_sets(struct gltf_reader *reader, size_t material_count)
{
    bool taken[MESH_MAX_UV_SETS] = {0};
    for (size_t i = 0; i < MESH_MAX_UV_SETS; i++)
        reader->uv_sets[i] = i;
    for (int high = 0; high < 2; high++) {
        for (size_t i = 0; i < material_count * MAP_COUNT; i++) {
            struct map_use *map = &reader->materials[i / MAP_COUNT].maps[i % MAP_COUNT];
            if (map->texture && !high && map->uv_set < MESH_MAX_UV_SETS)
                taken[map->uv_set] = true;
            else if (high && map->uv_set >= MESH_MAX_UV_SETS)
                renumber_uv_set(reader, taken, map);
        }
    }
}

void gltf_read_materials(struct gltf_reader *reader)
{
    struct model *model = reader->importer->model;
    model->materials = reader->materials;
    model->material_count = gltf_count(reader, reader->document, "materials");
    struct extension_list *extensions = arena_zeroed(reader->arena, model->material_count, sizeof *extensions);
    for (size_t i = 0; i < model->material_count; i++) {
        struct gltf_item given = gltf_element(reader->document, "materials", i);
        reader->materials[i] = read_material(reader, given);
        extensions[i] = extension_names(reader, given);
    }
    model->material_extensions = extensions;
    choose_uv_sets(reader, model->material_count);

    struct gltf_item owner = gltf_extension(reader->document, VARIANTS);
    model->variant_count = gltf_count(reader, owner, "variants");
    const char **variants = arena_zeroed(reader->arena, model->variant_count, sizeof(char *));
    for (size_t i = 0; i < model->variant_count; i++)
        variants[i] = gltf_name(reader, gltf_element(owner, "variants", i));
    model->variants = variants;
}

/* The material that an object names, with its images decoded. NULL if it names none. */
static const struct material *use_material(struct gltf_reader *reader, struct gltf_item user)
{
    /* Some exporters write -1 for none. */
    if (gltf_real(reader, user, "material", -1) == -1)
        return NULL;
    struct gltf_item item = gltf_follow(reader, user, "material", "materials");
    for (size_t i = 0; item.json && i < MAP_COUNT; i++) {
        struct material *material = &reader->materials[item.index];
        bool named = material->maps[i].texture;
        gltf_load_map(reader, &material->maps[i]);
        material->lacks_texture |= named && !material->maps[i].texture;
    }
    return item.json ? &reader->materials[item.index] : NULL;
}

void gltf_assign_materials(struct gltf_reader *reader, struct gltf_item primitive, struct surface *surface)
{
    surface->material = use_material(reader, primitive);
    if (!surface->material) {
        struct material plain = material_default(attributes_find(&surface->mesh.vertices, ATTRIBUTE_COLOR) != NULL);
        plain.alpha = ALPHA_OPAQUE;
        plain.linear_vertex_colours = true;
        surface->material = ARENA_CLONE(reader->arena, plain);
    }
    struct gltf_item owner = gltf_extension(primitive, VARIANTS), list = gltf_extension(reader->document, VARIANTS);
    size_t variant_count = reader->importer->model->variant_count;
    if (!owner.json || !gltf_afford(reader, primitive, variant_count, sizeof(void *)))
        return;
    const struct material **chosen = arena_zeroed(reader->arena, variant_count, sizeof(void *));
    for (size_t m = 0; m < gltf_count(reader, owner, "mappings"); m++) {
        struct gltf_item mapping = gltf_element(owner, "mappings", m);
        for (size_t v = 0; v < gltf_count(reader, mapping, "variants"); v++) {
            struct gltf_item variant = gltf_lookup(reader, gltf_element(mapping, "variants", v), list, "variants");
            if (variant.json)
                chosen[variant.index] = use_material(reader, mapping);
        }
    }
    surface->variant_materials = chosen;
}
