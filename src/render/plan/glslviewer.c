#include "render/plan/glslviewer.h"

#include <math.h>

/* Its camera is set for a sunny day, at ISO 100. */
#define APERTURE 16.0
#define SHUTTER_SECONDS (1.0 / 125)
#define TWO_TO_THE_EV (APERTURE * APERTURE / SHUTTER_SECONDS)
#define EXPOSURE (1 / (1.2 * TWO_TO_THE_EV))

static mat4s number(double value)
{
    return builtin_vector(value, value, value, value);
}

static mat4s point(vec3s at)
{
    return builtin_vector(at.x, at.y, at.z, 1);
}

/* The scene's first, or NULL. */
static const struct light *own_light(const struct builtin_state *state)
{
    return state->setup->light_count ? state->lighting->lights : NULL;
}

static vec3s light_position(const struct builtin_state *state)
{
    const struct glslviewer_facts *facts = &state->setup->glslviewer;
    const struct light *own = own_light(state);
    if (facts->light_is_set)
        return facts->light;
    if (own)
        return own->kind == LIGHT_DIRECTIONAL ? glms_vec3_scale(own->direction, -glms_vec3_norm(facts->light))
                                              : own->position;
    bool turns = state->setup->view.light_frame == LIGHT_FRAME_WORLD;
    return turns ? glms_mat4_mulv3(state->turn, facts->light, 0) : facts->light;
}

/* It is orthographic whatever the light, and stands one unit from the origin. */
struct viewpoint glslviewer_light_camera(const void *data, const struct builtin_state *state, int face)
{
    (void)data;
    (void)face;
    float half = (float)(2 * state->setup->glslviewer.area);
    vec3s up = state->extent->axis, eye = vec3_unit(light_position(state));
    eye = glms_vec3_norm(eye) > 0 ? eye : up;
    up = glms_vec3_norm(glms_vec3_cross(eye, up)) > 1e-4F ? up : state->extent->front;
    return (struct viewpoint){glms_lookat(eye, glms_vec3_zero(), up),
                              glms_ortho(-half, half, -half, half, -2 * half, 4 * half), eye, -2 * half, 4 * half};
}

static mat4s light(const struct builtin_state *state)
{
    return point(light_position(state));
}

static mat4s light_colour(const struct builtin_state *state)
{
    return own_light(state) ? point(vec3_at(own_light(state)->color, 0)) : number(1);
}

static mat4s light_intensity(const struct builtin_state *state)
{
    return number(own_light(state) ? own_light(state)->intensity : 1);
}

static mat4s light_falloff(const struct builtin_state *state)
{
    return number(own_light(state) ? own_light(state)->range : 0);
}

static mat4s light_direction(const struct builtin_state *state)
{
    const struct light *own = own_light(state);
    return point(own && own->kind == LIGHT_SPOT ? own->direction : glms_vec3_negate(vec3_unit(light_position(state))));
}

/* From world space to the shadow map's coordinates and depth, each from 0 to 1. */
static mat4s light_matrix(const struct builtin_state *state)
{
    static const mat4s bias = {{{0.5F, 0, 0, 0}, {0, 0.5F, 0, 0}, {0, 0, 0.5F, 0}, {0.5F, 0.5F, 0.5F, 1}}};
    struct viewpoint seen = glslviewer_light_camera(NULL, state, 0);
    return glms_mat4_mul(bias, glms_mat4_mul(seen.projection, seen.view));
}

static mat4s camera_target(const struct builtin_state *state)
{
    return point(state->extent->pivot);
}

static mat4s camera_distance(const struct builtin_state *state)
{
    return number(glms_vec3_distance(state->viewpoint.eye, state->extent->pivot));
}

static mat4s near_clip(const struct builtin_state *state)
{
    return number(state->viewpoint.near);
}

static mat4s far_clip(const struct builtin_state *state)
{
    return number(state->viewpoint.far);
}

static mat4s field_of_view(const struct builtin_state *state)
{
    return number(2 * atanf(1 / state->viewpoint.projection.m11));
}

static mat4s inverse_view(const struct builtin_state *state)
{
    return matrix_rigid_inverse(state->viewpoint.view);
}

static mat4s inverse_projection(const struct builtin_state *state)
{
    return glms_mat4_inv(state->viewpoint.projection);
}

static mat4s area(const struct builtin_state *state)
{
    return number(state->setup->glslviewer.area);
}

static mat4s model_origin(const struct builtin_state *state)
{
    return number(!state->setup->glslviewer.has_model);
}

/* From 0 to 1, and well spread over any first few indices (Roberts's R3 sequence). */
static vec3s spread(int index)
{
    const double root = 1.2207440846057595; /* of x^4 = x + 1 */
    vec3s values;
    for (int c = 0; c < 3; c++)
        values.raw[c] = (float)fmod(0.5 + (index + 1) / pow(root, c + 1), 1);
    return values;
}

/* 64 points in the hemisphere about +Z, most of them near its centre. */
static mat4s occlusion_sample(const struct builtin_state *state)
{
    vec3s values = spread(state->element), way = vec3_unit((vec3s){{2 * values.x - 1, 2 * values.y - 1, values.z}});
    return point(glms_vec3_scale(way, (float)(0.1 + 0.9 * pow(state->element / 64.0, 2))));
}

static mat4s occlusion_noise(const struct builtin_state *state)
{
    vec3s values = spread(64 + state->element);
    return builtin_vector(2 * values.x - 1, 2 * values.y - 1, 0, 0);
}

#define CONSTANT(name, value)                            \
    static mat4s name(const struct builtin_state *state) \
    {                                                    \
        (void)state;                                     \
        return value;                                    \
    }

CONSTANT(zero, number(0))
CONSTANT(one, number(1))
CONSTANT(identity, glms_mat4_identity())
CONSTANT(aperture, number(APERTURE))
CONSTANT(shutter_speed, number(SHUTTER_SECONDS))
CONSTANT(sensitivity, number(100))
CONSTANT(exposure_value, number(log2(TWO_TO_THE_EV)))
CONSTANT(exposure, number(EXPOSURE))
CONSTANT(ibl_luminance, number(30000 * EXPOSURE))

const struct builtin *glslviewer_find_builtin(const char *name, bool matrix)
{
    static const struct builtin table[] = {
        {"u_light", light, false, true},
        {"u_lightColor", light_colour},
        {"u_lightIntensity", light_intensity},
        {"u_lightFalloff", light_falloff},
        {"u_lightDirection", light_direction, false, true},
        {"u_lightMatrix", light_matrix, true, true},
        {"u_cameraTarget", camera_target, false, true},
        {"u_cameraDistance", camera_distance, false, true},
        {"u_cameraNearClip", near_clip, false, true},
        {"u_cameraFarClip", far_clip, false, true},
        {"u_cameraFov", field_of_view, false, true},
        {"u_cameraChange", zero},
        {"u_cameraAperture", aperture},
        {"u_cameraShutterSpeed", shutter_speed},
        {"u_cameraSensitivity", sensitivity},
        {"u_cameraEv100", exposure_value},
        {"u_cameraExposure", exposure},
        {"u_iblLuminance", ibl_luminance},
        {"u_inverseViewMatrix", inverse_view, true, true},
        {"u_inverseProjectionMatrix", inverse_projection, true, true},
        {"u_area", area},
        {"u_model", model_origin},
        {"u_ssaoSamples", occlusion_sample},
        {"u_ssaoNoise", occlusion_noise},
        {"u_view2d", identity, true},
        {"u_pixelDensity", one},
        {"u_play", one},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].matrix == matrix && text_equal(table[i].name, name))
            return &table[i];
    return NULL;
}

void glslviewer_place_camera(const struct setup *setup, const struct view *view, struct camera *camera)
{
    const struct glslviewer_facts *facts = &setup->glslviewer;
    const field_mask fitting = VIEW_BIT(fov) | VIEW_BIT(fit) | VIEW_BIT(padding) | VIEW_BIT(align);
    if (!facts->places_camera || camera->exact || camera->given & ~FIELD_BIT(CAMERA_UP) || view->given & fitting)
        return;
    /* A picture that is taller than it is wide would crop the model. */
    double narrowness = facts->has_model ? fmax((double)view->resolution.height / view->resolution.width, 1) : 1;
    camera->target = facts->centre;
    camera->position = glms_vec3_muladds(camera_bearing(camera), (float)(facts->distance * narrowness), facts->centre);
    camera->fov = fmod(45 / radians(1), 360); /* it has 45, which it takes for radians */
    camera->given |= FIELD_BIT(CAMERA_POSITION);
}

void glslviewer_set_planes(const struct setup *setup, const struct camera *camera, const struct extent *extent,
                           struct viewpoint *viewpoint)
{
    /* Its planes suit a scene that ends between these distances. For any other they are scaled. */
    const double nearest = 0.3, furthest = 40;
    if (!setup->glslviewer.sets_planes || camera_gives(camera, CAMERA_NEAR) || camera_gives(camera, CAMERA_FAR))
        return;
    double end = glms_vec3_distance(viewpoint->eye, extent->pivot) + extent->radius;
    double scale = end / fmin(fmax(end, nearest), furthest);
    bool orthographic = viewpoint->projection.m33 == 1;
    viewpoint->far = 1000 * scale;
    viewpoint->near = orthographic ? -viewpoint->far : 0.01 * scale;
    camera_set_depth_terms(&viewpoint->projection,
                           camera_depth_terms(orthographic, viewpoint->near, viewpoint->far, -1, 1));
}
