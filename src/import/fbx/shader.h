/* A material's inputs, under the many names that its writers give them. */
#pragma once

#include "import/fbx/reader.h"

/* What a shader may have. Each is a number or a colour, a map, or both. */
enum fbx_input {
    INPUT_BASE,
    INPUT_BASE_COLOR,
    INPUT_METALNESS,
    INPUT_ROUGHNESS,
    INPUT_GLOSSINESS,
    INPUT_SPECULAR,
    INPUT_SPECULAR_COLOR,
    INPUT_IOR,
    INPUT_TRANSMISSION,
    INPUT_TRANSMISSION_COLOR,
    INPUT_THICKNESS,
    INPUT_SHEEN,
    INPUT_SHEEN_COLOR,
    INPUT_SHEEN_ROUGHNESS,
    INPUT_COAT,
    INPUT_COAT_ROUGHNESS,
    INPUT_FILM,
    INPUT_FILM_THICKNESS,
    INPUT_FILM_IOR,
    INPUT_EMISSION,
    INPUT_EMISSION_COLOR,
    INPUT_OPACITY,
    INPUT_NORMAL,
    INPUT_BUMP,
    INPUT_DISPLACEMENT,
    INPUT_OCCLUSION,
    INPUT_COUNT
};

struct fbx_shader {
    struct fbx_reader *reader;
    struct fbx_object *object;
    const struct fbx_geometry *geometry;
    bool is_physical;
    struct fbx_texture_layers maps[INPUT_COUNT];
};

/* Fills `maps`, and warns of those that are not drawn. */
void fbx_find_maps(struct fbx_shader *shader, const struct fbx_material_use *use);

/* A member of a compound, by any of a list of names in lower case; or NULL. */
const struct fbx_property *fbx_member(const struct fbx_shader *shader, const char *names);
double fbx_member_value(const struct fbx_shader *shader, const char *names, double otherwise);

/* These three are for physical shaders. An input that is switched off has no value. */
bool fbx_has_input(const struct fbx_shader *shader, enum fbx_input input);
double fbx_input_value(const struct fbx_shader *shader, enum fbx_input input, double otherwise);
vec3s fbx_input_colour(const struct fbx_shader *shader, enum fbx_input input, float otherwise);

/* It has no texture if the input has none. */
struct map_source fbx_input_map(const struct fbx_shader *shader, enum fbx_input input);
bool fbx_inputs_share_file(const struct fbx_shader *shader, enum fbx_input a, enum fbx_input b);
