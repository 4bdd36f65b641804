/* Depth, normal, albedo, mask and id. One step finds the nearest surface at each pixel's centre, and the rest follow
 * it. */
#include "render/material/shading.h"
#include "render/steps/objects.h"
#include "render/steps/steps.h"
#include "scene/cameras/world.h"

static mat4s to_world(const struct builtin_state *state)
{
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

/* Its first value is the depth, or -1 to take that from the depth buffer. The second is the id. */
static bool add_geometry(struct plan *plan, struct error *err)
{
    struct step_desc desc = {STEP_GEOMETRY,
                             true,
                             .target = {SIZE_OF_WINDOW, .format = FORMAT_RGBA32F, .samples = 1},
                             .framed = !wants(plan, CHANNEL_COLOR),
                             .reruns = AFTER_ANY_FRAME_CHANGE | AFTER(CHANGE_WINDOW),
                             .use = USE_WHOLE};
    struct step *step = plan_add_step(plan, &desc);
    for (size_t i = 0; i < plan->instances->group_count; i++) {
        const struct object *object = plan->instances->groups[i].given->object;
        if (is_backdrop(object))
            warn_meaningless(plan, object, "depth, normal, albedo, mask or id", "a fullscreen shader");
        else if (!objects_add_group(step, plan->instances, i, (struct draw_style){OUTPUT_GEOMETRY, .solid = true}, err))
            return false;
    }
    return true;
}

static bool add_from_geometry(struct plan *plan, struct step *step, const char *macro, struct error *err)
{
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "from_geometry.frag",
                            .arena = &plan->arena};
    effect_define_if(&effect, macro, true);
    effect_set_texture(&effect, "u_geometry", effect_step_texture(STEP_GEOMETRY, false));
    effect_set_texture(&effect, "u_nearest", effect_step_texture(STEP_GEOMETRY, true));
    return plan_add_quad(plan, step, &effect, BLEND_REPLACE, DEPTH_OFF, err);
}

/* An object with only a fragment shader of its own still has its mesh's normals. */
static bool add_surfaces(struct plan *plan, struct step *step, enum material_output output, struct error *err)
{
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
    static const struct builtin uniforms[] = {{"glshot_worldMatrix", to_world, true, true}, {0}};
    static const struct {
        enum image_format format;
        enum material_output output;
        const char *macro; /* in from_geometry.frag; NULL if the surfaces are drawn again */
    } channels[CHANNEL_COUNT] = {
        [CHANNEL_DEPTH] = {IMAGE_FLOAT, .macro = "DEPTH"}, [CHANNEL_NORMAL] = {IMAGE_FLOAT, OUTPUT_NORMAL},
        [CHANNEL_ALBEDO] = {IMAGE_FLOAT, OUTPUT_ALBEDO},   [CHANNEL_MASK] = {IMAGE_8_BIT, .macro = "MASK"},
        [CHANNEL_ID] = {IMAGE_16_BIT, .macro = "ID"},
    };
    if (!(plan->outputs.channels & ~CHANNEL_BIT(CHANNEL_COLOR)))
        return true;
    if (wants(plan, CHANNEL_ID) && setup_id_count(plan->setup) > UINT16_MAX) {
        error_at(err, IN_FILE(plan->setup->scene->path), "%zu nodes are past the id channel's limit of %d",
                 setup_id_count(plan->setup), UINT16_MAX);
        return error_hint(err, "leave that channel out, or join some of the nodes");
    }
    plan_add_builtins(plan, uniforms);
    bool ok = add_geometry(plan, err);
    for (enum channel c = CHANNEL_DEPTH; ok && c < CHANNEL_COUNT; c++) {
        if (!wants(plan, c))
            continue;
        struct step_desc desc = {channel_names[c],
                                 true,
                                 .target = {SIZE_OF_WINDOW,
                                            .format = channels[c].format == IMAGE_8_BIT ? FORMAT_RGBA8 : FORMAT_RGBA32F,
                                            .samples = 1},
                                 .output = true,
                                 .channel = c,
                                 .image_format = channels[c].format,
                                 .use = channels[c].macro ? USE_OTHER : USE_WHOLE};
        struct step *step = plan_add_step(plan, &desc);
        ok = channels[c].macro ? add_from_geometry(plan, step, channels[c].macro, err)
                               : add_surfaces(plan, step, channels[c].output, err);
    }
    return ok;
}
