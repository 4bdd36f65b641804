/* Depth maps for the lights that cast shadows, as tiles of one atlas. lights.glsl reads them. */
#include "render/material/lighting.h"
#include "render/steps/objects.h"
#include "render/steps/steps.h"

enum projection { ORTHOGRAPHIC, PERSPECTIVE, CUBE };

/* How a light sees the sphere that holds the objects. It needs a cube only from inside that. */
struct light_view {
    mat4s view;
    enum projection projection;
    float half_size; /* at distance 1, unless orthographic */
    float near, far;
};

static struct light_view view_of(const struct light *light, const struct extent *extent)
{
    float radius = (float)extent->radius * (extent->uncertain ? 1.5F : 1.02F);
    bool directional = light->kind == LIGHT_DIRECTIONAL;
    vec3s eye = directional ? glms_vec3_muladds(light->direction, -2 * radius, extent->pivot) : light->position;
    vec3s offset = glms_vec3_sub(eye, extent->pivot), back = vec3_unit(offset);
    float distance = glms_vec3_dot(offset, back);
    if (!directional && distance < radius * 1.2F) /* a little over 90 degrees, for the filter */
        return (struct light_view){glms_translate_make(glms_vec3_negate(eye)), CUBE, 1.02F, radius * 0.004F,
                                   distance + radius};
    vec3s right = vec3_unit(glms_vec3_cross(fabsf(back.y) < 0.9F ? (vec3s){{0, 1, 0}} : (vec3s){{1, 0, 0}}, back));
    mat4s placed = {.col = {glms_vec4(right, 0), glms_vec4(glms_vec3_cross(back, right), 0), glms_vec4(back, 0),
                            glms_vec4(eye, 1)}};
    return (struct light_view){matrix_rigid_inverse(placed), directional ? ORTHOGRAPHIC : PERSPECTIVE,
                               directional ? radius : tanf(asinf(radius / distance)), distance - radius,
                               distance + radius};
}

static mat4s shadow_view(const struct builtin_state *state)
{
    return view_of(&state->lighting->lights[state->element], state->extent).view;
}

static mat4s shadow_frustum(const struct builtin_state *state)
{
    struct light_view seen = view_of(&state->lighting->lights[state->element], state->extent);
    return builtin_vector(seen.half_size, seen.near, seen.far, seen.projection);
}

static struct viewpoint place_camera(const void *data, const struct builtin_state *state, int tile)
{
    (void)data;
    const struct light *light = state->lighting->lights;
    for (; tile >= lighting_shadow_tiles(light); light++)
        tile -= lighting_shadow_tiles(light);
    struct light_view seen = view_of(light, state->extent);
    struct viewpoint viewpoint = {.view = seen.view, .eye = glms_vec3(matrix_rigid_inverse(seen.view).col[3])};
    if (seen.projection == CUBE) {
        int axis = tile / 2;
        mat4s face = {.m33 = 1};
        face.raw[(axis + 1) % 3][0] = face.raw[(axis + 2) % 3][1] = 1;
        face.raw[axis][2] = tile % 2 ? 1 : -1;
        viewpoint.view = glms_mat4_mul(face, seen.view);
    } else if (tile > 0) { /* not needed, so everything is clipped */
        viewpoint.projection.m33 = -1;
        return viewpoint;
    }
    float half = seen.half_size * (seen.projection == ORTHOGRAPHIC ? 1 : seen.near);
    viewpoint.projection =
        (seen.projection == ORTHOGRAPHIC ? glms_ortho : glms_frustum)(-half, half, -half, half, seen.near, seen.far);
    return viewpoint;
}

bool shadow_maps_add_steps(struct plan *plan, struct error *err)
{
    static const struct builtin uniforms[] = {
        {"glshot_shadowViews", shadow_view, true, true}, {"glshot_shadowFrusta", shadow_frustum, false, true}, {0}};
    int tiles = 0;
    for (size_t i = 0; i < plan->setup->light_count; i++)
        tiles += lighting_shadow_tiles(&plan->setup->lights[i].light);
    if (!tiles)
        return true;
    plan_add_builtins(plan, uniforms);
    int columns = (int)ceil(sqrt(tiles)), side = columns * ((columns > 1 ? 3072 : 2048) / columns);
    struct step_desc desc = {
        STEP_SHADOW_MAPS, true,
        .target = {.size = {side, side}, .samples = 1, .atlas_columns = columns, .atlas_tiles = tiles},
        .camera.place = place_camera, .reruns = AFTER_ANY_FRAME_CHANGE};
    return objects_add_all(plan_add_step(plan, &desc), plan->instances,
                           (struct draw_style){OUTPUT_SOLID, .solid = true, .caster = true}, err);
}
