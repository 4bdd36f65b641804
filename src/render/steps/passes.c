/* The scene's own passes. */
#include "render/plan/glslviewer.h"
#include "render/steps/objects.h"
#include "render/steps/steps.h"

static struct viewpoint place_camera(const void *data, const struct builtin_state *state, int face)
{
    const struct pass *pass = data;
    /* It may see objects that the picture's camera does not, so its planes leave room. */
    struct extent extent = *state->extent;
    extent.uncertain = true;
    if (pass_gives(pass, PASS_CUBE))
        return camera_cube_face(&extent, pass->cube, face);
    struct view view = view_defaults;
    view.resolution = state->size;
    return camera_viewpoint(&pass->camera, &extent, NULL, &view);
}

static struct size measure(const struct plan *plan, const void *data, struct size picture)
{
    const struct pass *pass = data;
    if (pass->scales->type)
        return pass_size_in_chain(&plan->setup->passes, pass, plan->setup->source_size, picture);
    return pass_size(pass, picture, &plan->setup->pass_objects[pass - plan->setup->passes.items].items->view.uniforms);
}

/* Only a pass's first output is copied, and only if that is colour. */
static bool can_be_copied(const struct pass *pass)
{
    return !pass_gives(pass, PASS_CUBE) && !number_is_whole(format_facts[pass->format].kind);
}

const char *passes_copy_name(struct arena *arena, const struct texture *texture)
{
    if (texture->built_in || texture->depth || texture->output || !(texture->straight || texture->top_down))
        return NULL;
    return text_format(arena, "%s%s%s", texture->pass, texture->straight ? ", straight" : "",
                       texture->top_down ? ", top down" : "");
}

/* The division comes before any filtering, as with an image file. */
static bool add_copy(struct plan *plan, const struct step *pass, const struct texture *texture, struct error *err)
{
    const char *name = passes_copy_name(&plan->arena, texture);
    if (!name || plan_find_step(plan, name, true))
        return true;
    struct step_desc desc = {
        name, true, pass->desc.place, pass->desc.target, .data = pass->desc.data, .reruns = AFTER(CHANGE_VIEW)};
    desc.target.samples = 1;
    desc.target.more.count = 0;
    struct effect effect = {.shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "pass_copy.frag", .arena = &plan->arena};
    effect_define_if(&effect, "STRAIGHT", texture->straight);
    effect_define_if(&effect, "TOP_DOWN", texture->top_down);
    effect_set_texture(&effect, "u_pass", (struct texture){.pass = pass->desc.name});
    return plan_add_quad(plan, plan_add_step(plan, &desc), &effect, BLEND_REPLACE, DEPTH_OFF, err);
}

static bool add_copies(struct plan *plan, const struct step *pass, struct error *err)
{
    const struct setup *setup = plan->setup;
    for (size_t list = 0; list <= setup->passes.count; list++) {
        struct setup_objects objects = list ? setup->pass_objects[list - 1] : setup->objects;
        for (size_t i = 0; i < objects.count; i++) {
            struct entries textures = objects.items[i].view.textures;
            for (size_t t = 0; t < textures.count; t++) {
                const struct texture *texture = textures.items[t].texture;
                if (texture->pass && text_equal(texture->pass, pass->desc.name) && !add_copy(plan, pass, texture, err))
                    return false;
            }
        }
    }
    return true;
}

static void describe_outputs(const struct pass *pass, struct step_target *target)
{
    const struct pass_outputs *outputs = &pass->outputs;
    target->names = outputs->count ? outputs->names : NULL;
    for (int i = 1; i < outputs->count; i++)
        target->more.formats[target->more.count++] = outputs->formats[i];
    target->open_formats = pass_holds_numbers(pass) && pass->samples <= 1 ? ~outputs->given : 0;
    target->clear_depth = pass_gives(pass, PASS_CLEAR_DEPTH) ? &pass->clear_depth : NULL;
}

bool passes_add_steps(struct plan *plan, struct error *err)
{
    const struct setup *setup = plan->setup;
    for (size_t i = 0; i < setup->passes.count; i++) {
        const struct pass *pass = &setup->passes.items[i];
        bool own_camera = pass_gives(pass, PASS_CAMERA) || pass_gives(pass, PASS_CUBE);
        bool own_background = pass_holds_numbers(pass) || pass_gives(pass, PASS_BACKGROUND);
        struct step_desc desc = {
            .name = pass->name,
            .place = pass->place,
            .target = {.sizing = pass_gives(pass, PASS_RESOLUTION) ? SIZE_FIXED : SIZE_OF_PICTURE,
                       .size = pass->resolution,
                       .scale = pass->scale,
                       .measure = pass->formulas[0] || pass->formulas[1] || pass->scales->type ? measure : NULL,
                       .format = pass->format,
                       .samples = pass->samples,
                       .cube = pass_gives(pass, PASS_CUBE)},
            .camera.place = pass->from_light ? glslviewer_light_camera
                            : own_camera     ? place_camera
                                             : NULL,
            .dispatch = {pass->compute != NULL, pass_gives(pass, PASS_DISPATCH) ? pass->groups : NULL},
            .writes_last = true,
            .data = (void *)pass,
            .framed = !own_camera && !pass->from_light,
            .primed = pass->primed,
            .reruns = AFTER_ANY_FRAME_CHANGE,
        };
        desc.target.clear = vec4_premultiplied(own_background ? pass->background : setup->view.background.colour);
        describe_outputs(pass, &desc.target);
        struct step *step = plan_add_step(plan, &desc);
        if ((!own_background && !environment_add_backdrop(plan, step, false, err)) ||
            !objects_add_all(step, instances_make(setup, setup->pass_objects[i], plan->cache, &plan->arena),
                             (struct draw_style){OUTPUT_DISPLAY}, err) ||
            (can_be_copied(pass) && !add_copies(plan, step, err)))
            return false;
    }
    return true;
}
