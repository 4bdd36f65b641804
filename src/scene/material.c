#include "scene/material.h"

#include <string.h>

#include "image/colour.h"

const struct material material_default = {
    .name = "",
    .color = {0.56F, 0.58F, 0.62F, 1},
    .roughness = 0.45,
    .normal_scale = 1,
    .occlusion_strength = 1,
    .alpha_cutoff = 0.5,
    .alpha = ALPHA_IN_ORDER,
    .double_sided = true,
};

static bool read_linear_colour(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    float *rgba = out;
    if (!field_colour(reader, field, node, rgba))
        return false;
    for (int c = 0; c < 3; c++)
        rgba[c] = colour_to_linear(rgba[c]);
    return true;
}

static bool read_map(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    return field_texture(reader, field, node, &((struct map_use *)out)->texture);
}

enum { KEY_COLOR, KEY_EMISSIVE, KEY_ALPHA, KEY_METALLIC, KEY_ROUGHNESS };

static const struct field material_fields[] = {
    [KEY_COLOR] = {"color", read_linear_colour, MEMBER(material, color)},
    [KEY_EMISSIVE] = {"emissive", read_linear_colour, MEMBER(material, emissive)},
    [KEY_ALPHA] = {"alpha", field_choice, MEMBER(material, alpha), .choices = "opaque|mask|blend"},
    [KEY_METALLIC] = {"metallic", field_number, MEMBER(material, metallic), 0, 1},
    [KEY_ROUGHNESS] = {"roughness", field_number, MEMBER(material, roughness), 0, 1},
    {"alpha_cutoff", field_number, MEMBER(material, alpha_cutoff), 0, 1},
    {"unlit", field_bool, MEMBER(material, unlit)},
    {"normal_scale", field_number, MEMBER(material, normal_scale), -100, 100},
    {"occlusion_strength", field_number, MEMBER(material, occlusion_strength), 0, 1},
    {"color_map", read_map, MEMBER(material, maps[MAP_COLOR])},
    {"metallic_roughness_map", read_map, MEMBER(material, maps[MAP_METALLIC_ROUGHNESS])},
    {"normal_map", read_map, MEMBER(material, maps[MAP_NORMAL])},
    {"occlusion_map", read_map, MEMBER(material, maps[MAP_OCCLUSION])},
    {"emissive_map", read_map, MEMBER(material, maps[MAP_EMISSIVE])},
    {0},
};

bool field_material(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct material_settings *settings = out;
    return fields_read_table(reader, node, "a material", material_fields, &settings->values, &settings->given);
}

struct material material_resolve(const struct material *base, const struct material_settings *settings, bool coloured)
{
    static const float white[4] = {1, 1, 1, 1};
    const struct material *given = &settings->values;
    struct material material = base ? *base : material_default;
    /* A map is multiplied by its factor, so a map given alone gets a factor of one. */
    if (!base && (coloured || given->maps[MAP_COLOR].texture))
        memcpy(material.color, white, sizeof white);
    if (given->maps[MAP_EMISSIVE].texture)
        memcpy(material.emissive, white, sizeof white);
    if (given->maps[MAP_METALLIC_ROUGHNESS].texture)
        material.metallic = material.roughness = 1;
    if (settings->given & FIELD_BIT(KEY_COLOR) && given->color[3] < 1)
        material.alpha = ALPHA_BLEND;
    fields_copy(material_fields, settings->given, &material, given);
    return material;
}

static bool read_light(struct reader *reader, const struct node *node, struct light *light)
{
    static const struct field fields[] = {
        {"direction", field_floats, MEMBER(light, vector)},
        {"position", field_floats, MEMBER(light, vector)},
        {"color", read_linear_colour, MEMBER(light, color)},
        {"intensity", field_number, MEMBER(light, intensity), 0, FIELD_HUGE},
        {0},
    };
    *light = (struct light){.point = node_get(node, "position"), .color = {1, 1, 1, 1}, .intensity = 1};
    if (!fields_read_table(reader, node, "a light", fields, light, NULL))
        return false;
    if (light->point == (node_get(node, "direction") != NULL))
        return error_at(reader->err, node->place, "a light needs either `direction` or `position`");
    if (!light->point && glms_vec3_eq(light->vector, 0))
        return error_at(reader->err, node->place, "a light's direction cannot be zero");
    return true;
}

bool field_lights(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct lights *lights = out;
    if (node_item_count(node) > MAX_LIGHTS)
        return reader_expected(reader, node, "a list of at most %d lights", MAX_LIGHTS);
    for (; lights->count < node_item_count(node); lights->count++)
        if (!read_light(reader, node_item(node, lights->count), &lights->items[lights->count]))
            return false;
    return true;
}
