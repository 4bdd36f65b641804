/* Depth, normal, albedo, mask and id. One step finds them all for the nearest surface at each pixel's centre, and a
 * step for each copies it out. A user's shader gives no normal or albedo, so beside one, those are drawn by themselves.
 */
#include "render/material/shading.h"
#include "render/steps/objects.h"
#include "render/steps/steps.h"
#include "scene/cameras/world.h"

static mat4s normal_frame(const struct builtin_state *state)
{
    if (state->setup->view.normal_frame == NORMAL_FRAME_CAMERA)
        return state->viewpoint.view;
    return glms_mat4_mul(world_rotation(state->setup), matrix_rigid_inverse(state->turn));
}

static bool wants(const struct plan *plan, enum channel channel)
{
    return plan->outputs.channels & CHANNEL_BIT(channel);
}

static void warn_meaningless(struct plan *plan, const struct object *object, const char *channels, const char *under)
{
    warnings_note(&plan->warnings, WARNING_LEFT_AT_ZERO, object->place,
                  "leave the channel out, or give the object a mesh and the built-in material",
                  "there is no %s under %s, so it is left at zero there", channels, under);
}

/* Such a shader says where its surface is only if it writes depth. */
static bool is_backdrop(const struct object *object)
{
    return object_is_fullscreen(object) &&
           (!(object->given & FIELD_BIT(OBJECT_DEPTH)) || object->depth == DEPTH_OFF || object->depth == DEPTH_TEST);
}

static bool has_own_shaders(const struct instances *instances)
{
    for (size_t i = 0; i < instances->group_count; i++) {
        const struct object *object = instances->groups[i].given->object;
        if (object_has_own_shader(object) && !is_backdrop(object))
            return true;
    }
    return false;
}

/* Of its first output, the first value is the depth, or -1 to take that from the depth buffer. The second is the id. */
static bool add_geometry(struct plan *plan, enum step_use use, struct error *err)
{
    const char **names = arena_zeroed(&plan->arena, MAX_OUTPUTS, sizeof *names);
    names[0] = STEP_GEOMETRY;
    struct step_desc desc = {STEP_GEOMETRY,
                             true,
                             .target = {SIZE_OF_WINDOW, .format = FORMAT_RGBA32F, .names = names, .samples = 1},
                             .framed = !wants(plan, CHANNEL_COLOR),
                             .reruns = AFTER_ANY_FRAME_CHANGE | AFTER(CHANGE_WINDOW),
                             .use = use};
    struct more_outputs *more = &desc.target.more;
    for (enum channel c = CHANNEL_NORMAL; use == USE_CHANNELS && c <= CHANNEL_ALBEDO; c++) {
        if (!wants(plan, c))
            continue;
        more->formats[more->count++] = FORMAT_RGBA32F;
        names[more->count] = channel_names[c];
    }
    struct step *step = plan_add_step(plan, &desc);
    for (size_t i = 0; i < plan->instances->group_count; i++) {
        const struct setup_object *given = plan->instances->groups[i].given;
        const struct object *object = given->object;
        if (is_backdrop(object) && given->unframed && plan->setup->glslviewer.has_model)
            continue; /* it is a background or a filter, and the models give the channels */
        if (is_backdrop(object))
            warn_meaningless(plan, object, "depth, normal, albedo, mask or id", "a fullscreen shader");
        else if (!objects_add_group(step, plan->instances, i, (struct draw_style){OUTPUT_GEOMETRY, .solid = true}, err))
            return false;
    }
    return true;
}

/* With no macro, the channel is an output of the geometry step. */
static bool add_from_geometry(struct plan *plan, struct step *step, const char *macro, struct error *err)
{
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "from_geometry.frag",
                            .arena = &plan->arena};
    struct texture found = effect_step_texture(STEP_GEOMETRY, false);
    found.output = macro ? NULL : channel_names[step->desc.channel];
    effect_define_if(&effect, macro, macro);
    effect_set_texture(&effect, "u_geometry", found);
    effect_set_texture(&effect, "u_nearest", effect_step_texture(STEP_GEOMETRY, true));
    return plan_add_quad(plan, step, &effect, BLEND_REPLACE, DEPTH_OFF, err);
}

/* An object with only a fragment shader of its own still has its mesh's normals. */
static bool add_surfaces(struct plan *plan, struct step *step, struct error *err)
{
    enum material_output output = step->desc.channel == CHANNEL_NORMAL ? OUTPUT_NORMAL : OUTPUT_ALBEDO;
    const struct draw_style style = {output, .material_only = true, .solid = true};
    for (size_t i = 0; i < plan->instances->group_count; i++) {
        const struct object *object = plan->instances->groups[i].given->object;
        if (is_backdrop(object))
            continue;
        if (object_has_own_shader(object) &&
            (output == OUTPUT_ALBEDO || object->shader.stages[STAGE_VERTEX] || object_is_fullscreen(object))) {
            warn_meaningless(plan, object, channel_names[step->desc.channel],
                             output == OUTPUT_ALBEDO ? "a shader of your own"
                                                     : "a shader that places the surface itself");
            continue;
        }
        if (!objects_add_group(step, plan->instances, i, style, err))
            return false;
    }
    return true;
}

bool channels_add_steps(struct plan *plan, struct error *err)
{
    static const struct builtin uniforms[] = {{NORMAL_FRAME_UNIFORM, normal_frame, true, true}, {0}};
    static const char *const macros[CHANNEL_COUNT] = {/* in from_geometry.frag */
                                                      [CHANNEL_DEPTH] = "DEPTH",
                                                      [CHANNEL_MASK] = "MASK",
                                                      [CHANNEL_ID] = "ID"};
    if (!(plan->outputs.channels & ~CHANNEL_BIT(CHANNEL_COLOR)))
        return true;
    if (wants(plan, CHANNEL_ID) && setup_id_count(plan->setup) > UINT16_MAX) {
        error_at(err, IN_FILE(plan->setup->scene->path), "%zu nodes are past the id channel's limit of %d",
                 setup_id_count(plan->setup), UINT16_MAX);
        return error_hint(err, "leave that channel out, or join some of the nodes");
    }
    plan_add_builtins(plan, uniforms);
    bool one_pass = !has_own_shaders(plan->instances);
    bool ok = add_geometry(plan, one_pass ? USE_CHANNELS : USE_WHOLE, err);
    for (enum channel c = CHANNEL_DEPTH; ok && c < CHANNEL_COUNT; c++) {
        if (!wants(plan, c))
            continue;
        bool copied = one_pass || macros[c];
        struct step_desc desc = {channel_names[c],
                                 true,
                                 .target = {SIZE_OF_WINDOW,
                                            .format = channel_format(c) == IMAGE_8_BIT ? FORMAT_RGBA8 : FORMAT_RGBA32F,
                                            .names = &channel_names[c], .samples = 1},
                                 .output = true,
                                 .channel = c,
                                 .image_format = channel_format(c),
                                 .use = copied ? USE_OTHER : USE_WHOLE};
        struct step *step = plan_add_step(plan, &desc);
        ok = copied ? add_from_geometry(plan, step, macros[c], err) : add_surfaces(plan, step, err);
    }
    return ok;
}
