#include "scene/lights/read_lights.h"

#include "scene/objects/read_material.h"

static bool read_light(struct reader *reader, const struct node *node, struct light *light)
{
    static const struct field fields[] = {
        {"direction", field_floats, MEMBER(light, direction)},
        {"position", field_floats, MEMBER(light, position)},
        {"color", field_linear_colour, MEMBER(light, color)},
        {"intensity", field_number, MEMBER(light, intensity), 0, FIELD_HUGE},
        {"shadows", field_bool, MEMBER(light, shadows)},
        {0},
    };
    bool point = node_get(node, "position");
    *light = (struct light){.kind = point ? LIGHT_POINT : LIGHT_DIRECTIONAL, .color = {1, 1, 1, 1}, .intensity = 1};
    if (!fields_read_table(reader, node, "a light", fields, light, NULL))
        return false;
    light->refuses_shadows = node_get(node, "shadows") && !light->shadows;
    if (point == (node_get(node, "direction") != NULL))
        return error_at(reader->err, node->place, "a light needs either `direction` or `position`");
    if (!point && glms_vec3_eq(light->direction, 0))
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
