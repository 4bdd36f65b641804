#include "scene/objects/read_material.h"

#include <string.h>

#include "image/colour.h"
#include "scene/objects/read_texture.h"

bool field_linear_colour(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    float *rgba = out;
    if (!field_colour(reader, field, node, rgba))
        return false;
    for (int c = 0; c < 3; c++)
        rgba[c] = colour_to_linear(rgba[c]);
    return true;
}

bool field_map(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    return field_texture(reader, field, node, &((struct map_use *)out)->texture);
}

/* The rows that material_resolve asks after. */
enum { KEY_COLOR, KEY_GLOSSINESS };

#define SHARE(name) #name, field_number, MEMBER(material, name), 0, 1
#define NUMBER(name, least, most) #name, field_number, MEMBER(material, name), least, most
#define COLOUR(name) #name, field_linear_colour, MEMBER(material, name)
#define MAP(name, map) #name "_map", field_map, MEMBER(material, maps[map])

const struct field material_fields[] = {
    [KEY_COLOR] = {COLOUR(color)},
    [KEY_GLOSSINESS] = {SHARE(glossiness)},
    {COLOUR(emissive)},
    {"alpha", field_choice, MEMBER(material, alpha), .choices = "opaque|mask|blend"},
    {SHARE(metallic)},
    {SHARE(roughness)},
    {SHARE(alpha_cutoff)},
    {"unlit", field_bool, MEMBER(material, unlit)},
    {NUMBER(normal_scale, -100, 100)},
    {SHARE(occlusion_strength)},
    {NUMBER(ior, 1, 100)},
    {SHARE(specular)},
    {COLOUR(specular_color)},
    {SHARE(transmission)},
    {NUMBER(thickness, 0, FIELD_HUGE)},
    {NUMBER(attenuation_distance, 1e-15, FIELD_HUGE)},
    {COLOUR(attenuation_color)},
    {NUMBER(dispersion, 0, 100)},
    {SHARE(diffuse_transmission)},
    {COLOUR(diffuse_transmission_color)},
    {COLOUR(sheen_color)},
    {SHARE(sheen_roughness)},
    {SHARE(clearcoat)},
    {SHARE(clearcoat_roughness)},
    {NUMBER(clearcoat_normal_scale, -100, 100)},
    {SHARE(iridescence)},
    {NUMBER(iridescence_ior, 1, 100)},
    {NUMBER(iridescence_thickness_min, 0, 100000)},
    {NUMBER(iridescence_thickness_max, 0, 100000)},
    {SHARE(anisotropy)},
    {NUMBER(anisotropy_rotation, -FIELD_HUGE, FIELD_HUGE)},
    {MAP(color, MAP_COLOR)},
    {MAP(metallic_roughness, MAP_METALLIC_ROUGHNESS)},
    {MAP(normal, MAP_NORMAL)},
    {MAP(occlusion, MAP_OCCLUSION)},
    {MAP(emissive, MAP_EMISSIVE)},
    {MAP(specular_glossiness, MAP_SPECULAR_GLOSSINESS)},
    {MAP(specular, MAP_SPECULAR)},
    {MAP(specular_color, MAP_SPECULAR_COLOR)},
    {MAP(transmission, MAP_TRANSMISSION)},
    {MAP(thickness, MAP_THICKNESS)},
    {MAP(diffuse_transmission, MAP_DIFFUSE_TRANSMISSION)},
    {MAP(diffuse_transmission_color, MAP_DIFFUSE_TRANSMISSION_COLOR)},
    {MAP(sheen_color, MAP_SHEEN_COLOR)},
    {MAP(sheen_roughness, MAP_SHEEN_ROUGHNESS)},
    {MAP(clearcoat, MAP_CLEARCOAT)},
    {MAP(clearcoat_roughness, MAP_CLEARCOAT_ROUGHNESS)},
    {MAP(clearcoat_normal, MAP_CLEARCOAT_NORMAL)},
    {MAP(iridescence, MAP_IRIDESCENCE)},
    {MAP(iridescence_thickness, MAP_IRIDESCENCE_THICKNESS)},
    {MAP(anisotropy, MAP_ANISOTROPY)},
    {0},
};

bool field_material(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct material_settings *settings = out;
    return fields_read_table(reader, node, "a material", material_fields, &settings->values, &settings->given);
}

/* A map is multiplied by its factor, so a map given alone gets a factor of one. */
static void give_maps_their_factors(const struct material *given, struct material *material)
{
    static const float white[4] = {1, 1, 1, 1};
    const struct {
        enum material_map map;
        double *number;
        float *colour;
    } factors[] = {
        {MAP_EMISSIVE, NULL, material->emissive},
        {MAP_METALLIC_ROUGHNESS, &material->metallic},
        {MAP_METALLIC_ROUGHNESS, &material->roughness},
        {MAP_TRANSMISSION, &material->transmission},
        {MAP_DIFFUSE_TRANSMISSION, &material->diffuse_transmission},
        {MAP_SHEEN_COLOR, NULL, material->sheen_color},
        {MAP_SHEEN_ROUGHNESS, &material->sheen_roughness},
        {MAP_CLEARCOAT, &material->clearcoat},
        {MAP_CLEARCOAT_ROUGHNESS, &material->clearcoat_roughness},
        {MAP_IRIDESCENCE, &material->iridescence},
        {MAP_ANISOTROPY, &material->anisotropy},
    };
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        if (given->maps[factors[i].map].texture && factors[i].number)
            *factors[i].number = 1;
        else if (given->maps[factors[i].map].texture)
            memcpy(factors[i].colour, white, sizeof white);
    }
}

struct material material_resolve(const struct material *base, const struct material_settings *settings, bool coloured)
{
    const struct material *given = &settings->values;
    struct material material = base ? *base : material_default(coloured || given->maps[MAP_COLOR].texture);
    give_maps_their_factors(given, &material);
    if (settings->given & FIELD_BIT(KEY_COLOR) && given->color[3] < 1)
        material.alpha = ALPHA_BLEND;
    material.stand_in &= !(settings->given & FIELD_BIT(KEY_COLOR)) && !given->maps[MAP_COLOR].texture && !coloured;
    if (!material.specular_glossiness &&
        (settings->given & FIELD_BIT(KEY_GLOSSINESS) || given->maps[MAP_SPECULAR_GLOSSINESS].texture)) {
        material.specular_glossiness = true;
        for (int c = 0; c < 3 && !given->maps[MAP_SPECULAR_GLOSSINESS].texture; c++)
            material.specular_color[c] = 0.04F;
    }
    fields_copy(material_fields, settings->given, &material, given);
    return material;
}
