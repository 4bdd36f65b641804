/* The soft shadow on the ground. Two depth maps show the objects from below and from above, a third map shows how much
 * light they stop, and a last step works out how much sky they hide. All see the scene before its turn, and the shadow
 * turns with the ground. */
#include "render/steps/objects.h"
#include "render/steps/steps.h"

#define UNDERSIDE "underside"
#define TOPSIDE "topside"
#define OPACITY "groundOpacity"
#define SHADOW "groundShadow"

/* How far the shadow spreads past the objects, as a share of their reach. */
#define SHADOW_SPREAD 0.3

/* Its X and Y lie in the ground, and its Z is up. */
static mat4s ground_frame(const struct extent *extent)
{
    vec3s centre = glms_vec3_muladds(extent->axis, (float)extent->floor, extent->pivot);
    return (mat4s){.col = {glms_vec4(glms_vec3_cross(extent->axis, extent->front), 0),
                           glms_vec4(glms_vec3_negate(extent->front), 0), glms_vec4(extent->axis, 0),
                           glms_vec4(centre, 1)}};
}

static float half_width(const struct extent *extent)
{
    return (float)(extent->reach * (1 + SHADOW_SPREAD));
}

/* The depth maps run from just under the ground to over the top of everything. */
static float height(const struct extent *extent)
{
    return (float)(extent->radius - extent->floor) * 1.01F + (float)extent->radius * 0.01F;
}

/* From a square of -1 to 1 to clip space. */
static mat4s ground_matrix(const struct builtin_state *state)
{
    mat4s to_world = glms_mat4_mul(state->turn, glms_scale_uni(ground_frame(state->extent), half_width(state->extent)));
    /* The ground may be in view nearer and further than the objects. */
    struct viewpoint seen = state->viewpoint;
    camera_set_depth_terms(&seen.projection, camera_depth_terms(seen.projection.m33 == 1, seen.near, seen.far, -1, 1));
    return glms_mat4_mul(glms_mat4_mul(seen.projection, seen.view), to_world);
}

static mat4s height_in_half_widths(const struct builtin_state *state)
{
    return builtin_vector(height(state->extent) / half_width(state->extent), 0, 0, 0);
}

static mat4s fade(const struct builtin_state *state)
{
    return builtin_vector(state->viewpoint.fade, 0, 0, 0);
}

static struct viewpoint place_camera(const void *data, const struct builtin_state *state, int face)
{
    (void)face;
    const struct extent *extent = state->extent;
    bool from_below = text_equal(data, UNDERSIDE);
    mat4s frame = ground_frame(extent);
    float half = half_width(extent), top = height(extent), bottom = top * -1e-3F;
    return (struct viewpoint){
        .view = glms_mat4_inv(frame),
        .projection = glms_ortho(-half, half, -half, half, from_below ? -bottom : -top, from_below ? -top : -bottom),
        .eye = glms_vec3(frame.col[3]),
    };
}

static struct step *add_map(struct plan *plan, const char *name, bool solid, struct error *err)
{
    struct step_desc desc = {name,
                             true,
                             .target = {.size = {256, 256}, .samples = 1},
                             .camera = {place_camera, .unturned = true},
                             .data = (void *)name,
                             .reruns = objects_reruns(plan) | AFTER(CHANGE_EXTENT)};
    struct step *step = plan_add_step(plan, &desc);
    const struct draw_style style = {OUTPUT_OPACITY, .solid = solid, .unordered = !solid, .caster = true};
    return objects_add_all(step, plan->instances, style, err) ? step : NULL;
}

/* Sets *translucent if anything may let light through. */
static bool add_depth_map(struct plan *plan, const char *name, bool *translucent, struct error *err)
{
    const struct step *step = add_map(plan, name, true, err);
    for (size_t i = 0; step && i < step->list.count; i++)
        *translucent |= step->list.draws[i].translucent;
    return step != NULL;
}

static bool add_opacity_map(struct plan *plan, struct effect *reader, struct error *err)
{
    struct texture opacity = effect_step_texture(OPACITY, false);
    opacity.sampling.minify = opacity.sampling.magnify = FILTER_NEAREST;
    effect_define_if(reader, "OPACITY", true);
    effect_set_texture(reader, "u_opacity", opacity);
    return add_map(plan, OPACITY, false, err) != NULL;
}

bool ground_shadow_add_steps(struct plan *plan, struct error *err)
{
    static const struct builtin uniforms[] = {{"glshot_groundMatrix", ground_matrix, true, true},
                                              {"glshot_groundHeight", height_in_half_widths},
                                              {"glshot_groundFade", fade, false, true},
                                              {0}};
    static const struct step_desc shadow = {SHADOW, true, .target = {.size = {192, 192}, .samples = 1}};
    if (!plan->setup->view.shadow)
        return true;
    plan_add_builtins(plan, uniforms);
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "ground_shadow.frag",
                            .arena = &plan->arena};
    effect_set_texture(&effect, "u_underside", effect_step_texture(UNDERSIDE, true));
    effect_set_texture(&effect, "u_topside", effect_step_texture(TOPSIDE, true));
    effect_set_number(&effect, "u_spread", SHADOW_SPREAD / (1 + SHADOW_SPREAD));
    bool translucent = false;
    return add_depth_map(plan, UNDERSIDE, &translucent, err) && add_depth_map(plan, TOPSIDE, &translucent, err) &&
           (!translucent || add_opacity_map(plan, &effect, err)) &&
           plan_add_quad(plan, plan_add_step(plan, &shadow), &effect, BLEND_REPLACE, DEPTH_OFF, err);
}

bool ground_shadow_add_ground(struct plan *plan, struct step *step, bool linear, struct error *err)
{
    if (!plan->setup->view.shadow)
        return true;
    struct effect effect = {
        .shader
            .stages = {[STAGE_VERTEX] = EFFECT_SHADERS "ground.vert", [STAGE_FRAGMENT] = EFFECT_SHADERS "ground.frag"},
        .arena = &plan->arena};
    effect_define_if(&effect, "LINEAR_OUTPUT", linear);
    effect_set_number(&effect, "u_strength", 0.8 * plan->setup->view.shadow_strength);
    effect_set_texture(&effect, "u_shadow", effect_step_texture(SHADOW, false));
    return plan_add_quad(plan, step, &effect, BLEND_ALPHA, DEPTH_OFF, err);
}
