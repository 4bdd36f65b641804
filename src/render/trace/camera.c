#include "render/trace/camera.h"

/* Of a ray's cone, in pixels. The samples of a pixel do the rest of the filtering, so maps stay sharp. */
#define CONE_WIDTH 0.5F

struct trace_camera trace_camera_make(const struct builtin_state *state, const struct camera *given, struct size size)
{
    const mat4s *projection = &state->viewpoint.projection;
    mat4s to_scene = matrix_rigid_inverse(glms_mat4_mul(state->viewpoint.view, state->turn));
    bool orthographic = projection->m33 == 1;
    float4 focal = {projection->m00, projection->m11, 1, 1};
    float4 centre =
        orthographic ? (float4){projection->m30, projection->m31} : (float4){-projection->m20, -projection->m21};
    return (struct trace_camera){
        {load3(to_scene.raw[0]), load3(to_scene.raw[1]), load3(to_scene.raw[2])},
        load3(to_scene.raw[3]),
        (float4){2 / (float)size.width, -2 / (float)size.height} / focal,
        ((float4){-1, 1} - centre) / focal,
        camera_gives(given, CAMERA_NEAR) || (orthographic && !given->exact) ? (float)state->viewpoint.near : 0,
        camera_gives(given, CAMERA_FAR) ? (float)state->viewpoint.far : INFINITY,
        orthographic ? 0.315F * fabsf(projection->m11) : 0,
    };
}

struct camera_ray trace_camera_ray(const struct trace_camera *camera, float x, float y)
{
    const float4 ahead = -camera->axes.z;
    float4 across = basis_to_world(&camera->axes, (float4){x, y} * camera->scale + camera->shift);
    float width = CONE_WIDTH * fabsf(camera->scale[1]);
    if (camera->lent_slope > 0)
        return (struct camera_ray){{{camera->eye + across + ahead * camera->near, ahead, 0, camera->far - camera->near},
                                    .width = width,
                                    .culls = true},
                                   unit_or(ahead + across * camera->lent_slope, ahead),
                                   -ahead};
    float stretch = length(ahead + across);
    float4 direction = (ahead + across) / stretch;
    return (struct camera_ray){{{camera->eye, direction, camera->near * stretch, camera->far * stretch},
                                .spread = width / stretch,
                                .culls = true},
                               direction,
                               camera->eye + (float4){0, 0, 0, 1}};
}
