#include "scene/lights/lighting.h"

void lighting_place(const struct setup *setup, const struct camera *camera, double time, mat4s turn,
                    struct lighting *out)
{
    bool fixed = setup->view.light_frame == LIGHT_FRAME_WORLD;
    vec3s up = vec3_unit(camera->up), front = camera_bearing(fixed ? &(struct camera){.up = up} : camera);
    mat4s basis = {
        .col = {glms_vec4(glms_vec3_cross(up, front), 0), glms_vec4(up, 0), glms_vec4(front, 0), {{0, 0, 0, 1}}}};
    mat4s frame = fixed ? turn : glms_mat4_identity();
    if (setup->view.environment_rotation != 0)
        basis = glms_mat4_mul(matrix_rotation(up, setup->view.environment_rotation), basis);
    out->to_environment = matrix_rigid_inverse(glms_mat4_mul(frame, basis));

    for (size_t i = 0; i < setup->light_count; i++) {
        const struct setup_light *given = &setup->lights[i];
        mat4s matrix = frame;
        out->lights[i] = given->light;
        /* A model's own lights are part of it, and turn with it. */
        if (given->carrier) {
            struct moment moment = moment_at(given->carrier->moment, time);
            struct model_node node = moment_node(given->carrier->object, &moment, given->node);
            matrix = glms_mat4_mul(turn, node.matrix);
            out->lights[i].intensity *= !node.hidden;
        }
        out->lights[i].position = glms_mat4_mulv3(matrix, given->light.position, 1);
        out->lights[i].direction = vec3_unit(glms_mat4_mulv3(matrix, given->light.direction, 0));
    }
}

struct light_falloff lighting_falloff(const struct light *light)
{
    bool spot = light->kind == LIGHT_SPOT, ranged = light->range > 0 && light->kind != LIGHT_DIRECTIONAL;
    double outer = cos(radians(light->outer_cone)), slope = 1 / fmax(cos(radians(light->inner_cone)) - outer, 1e-3);
    return (struct light_falloff){spot ? (float)slope : 0, spot ? (float)(-outer * slope) : 1,
                                  ranged ? (float)(1 / light->range) : 0};
}
