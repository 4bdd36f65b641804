#include "scene/section/cap_colour.h"

#include "image/colour.h"

/* Orange, blue, magenta and green, in sRGB. */
static const vec3s choices[CAP_COLOURS] = {
    {{0.86F, 0.4F, 0.25F}}, {{0.15F, 0.6F, 0.85F}}, {{0.85F, 0.25F, 0.75F}}, {{0.3F, 0.75F, 0.35F}}};

/* A surface in the shade is darker, so colours are compared at one brightness. */
static vec3s hue_of(vec3s colour)
{
    return glms_vec3_divs(colour, fmaxf(glms_vec3_max(colour), 0.3F));
}

static void avoid(struct cap_colours *colours, vec3s encoded)
{
    for (size_t i = 0; i < CAP_COLOURS; i++)
        colours->likeness[i] = fmaxf(colours->likeness[i], 1 - glms_vec3_distance(hue_of(encoded), hue_of(choices[i])));
}

static void avoid_surface(struct cap_colours *colours, const struct surface *surface, const struct material *material)
{
    enum { MOST_VERTICES = 64 };
    const struct attribute *given = attributes_find(&surface->mesh.vertices, ATTRIBUTE_COLOR);
    size_t rows = given && given->size >= 3 ? surface->mesh.vertices.rows : 0;
    for (size_t row = 0; row < rows || !row; row += rows / MOST_VERTICES + 1) {
        vec3s colour = rows ? vec3_at(given->values + row * (size_t)given->size, 0) : glms_vec3_one();
        for (int c = 0; c < 3; c++)
            colour.raw[c] =
                colour_from_linear(material->color[c] *
                                   (material->linear_vertex_colours ? colour.raw[c] : colour_to_linear(colour.raw[c])));
        avoid(colours, colour);
    }
}

void cap_colours_avoid(struct cap_colours *colours, const struct object *object, const struct view *view)
{
    const struct surface *last = NULL;
    for (const struct part *part = object->model->parts; part < object->model->parts + object->model->part_count;
         last = part++->surface) {
        if (part->surface == last)
            continue;
        const struct material material =
            material_resolve(part->surface->material, &object->material,
                             attributes_find(&part->surface->mesh.vertices, ATTRIBUTE_COLOR));
        if (material.stand_in && VIEW_GIVES(view, color))
            avoid(colours, glms_vec3(view->color));
        else
            avoid_surface(colours, part->surface, &material);
    }
}

vec3s cap_colours_choose(const struct cap_colours *colours)
{
    size_t best = 0;
    for (size_t i = 1; i < CAP_COLOURS && colours->likeness[best] > 0.55F; i++)
        best = colours->likeness[i] < colours->likeness[best] ? i : best;
    vec3s colour = choices[best];
    for (int c = 0; c < 3; c++)
        colour.raw[c] = colour_to_linear(colour.raw[c]);
    return colour;
}
