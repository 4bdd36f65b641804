#include "render/plan.h"

#include <stdlib.h>

#include "render/look.h"

static void add_entries_to_key(const struct entries *entries, struct buffer *key)
{
    /* Entries never change, so the address of a name stands for the whole of one. */
    buffer_printf(key, "|");
    for (size_t i = 0; i < entries->count; i++)
        buffer_printf(key, "%p,", (const void *)entries->items[i].name);
}

void plan_key(const struct view *request, struct buffer *key)
{
    uint32_t per_picture = FIELD_BIT(VIEW_BACKGROUND) - 1;
    buffer_printf(key, "%x %d %d %p %a %d %d %d %p", request->given & ~per_picture, request->background.environment,
                  request->environment.kind, (const void *)request->environment.texture, request->exposure,
                  request->shadow, request->shading, request->model_up, (const void *)request->animation);
    buffer_append(key, request->background.colour, sizeof request->background.colour);
    add_entries_to_key(&request->uniforms, key);
    add_entries_to_key(&request->textures, key);
    add_entries_to_key(&request->defines, key);
    add_entries_to_key(&request->include, key);
}

struct step *plan_find_step(struct plan *plan, const struct texture *texture, struct error *err)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i].pass && plan->steps[i].pass->name == texture->pass)
            return &plan->steps[i];
    size_t index;
    return passes_find(&plan->store->scene->passes, texture, &index, err) ? &plan->passes[index] : NULL;
}

/* Shadertoy leaves a channel's type to its settings, so here it follows from the texture. */
static const char *channel_type(const struct plan *plan, const struct texture *texture)
{
    const struct passes *passes = &plan->store->scene->passes;
    size_t index;
    struct error ignored;
    if (texture->pass && passes_find(passes, texture, &index, &ignored))
        return pass_gives(&passes->items[index], PASS_CUBE) ? "samplerCube" : NULL;
    return texture->cube ? "samplerCube" : texture->picture_count > 1 && !texture->pass ? "sampler3D" : NULL;
}

static bool dress(struct plan *plan, struct call *call, const struct look *look, struct error *err)
{
    static const char *const channels[SHADERTOY_CHANNELS] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
    struct glsl_request request = {
        .shader = &look->shader,
        .defines = look->defines,
        .folders = call->actor->view.include,
        .bind = call->actor->object->bind,
        .mesh = call->mesh,
    };
    call->uniforms = look->uniforms;
    call->textures = look->textures;
    for (size_t i = 0; i < look->textures.count; i++) {
        const struct texture *texture = look->textures.items[i].texture;
        if (!texture->pass && !assets_load_texture(&plan->store->scene->assets, texture, err))
            return false;
    }
    for (size_t i = 0; i < SHADERTOY_CHANNELS; i++) {
        const struct entry *channel = entries_find(&look->textures, channels[i]);
        request.channel_types[i] = channel ? channel_type(plan, channel->texture) : NULL;
    }
    call->shader = store_shader(plan->store, &request, err);
    plan->desktop |= call->shader && call->shader->glsl.desktop;
    return call->shader != NULL;
}

static bool gives(const struct object *object, enum object_key key)
{
    return object->given & FIELD_BIT(key);
}

static bool dress_in_own_shader(struct plan *plan, struct call *call, struct error *err)
{
    const struct object *object = call->actor->object;
    const struct view *view = &call->actor->view;
    if (!dress(plan, call, &(struct look){object->shader, view->defines, view->uniforms, view->textures}, err))
        return false;
    if (object_is_fullscreen(object) && !gives(object, OBJECT_DEPTH))
        call->depth = DEPTH_OFF;
    if (call->shader->glsl.shadertoy && !gives(object, OBJECT_BLEND))
        call->blend = BLEND_NONE;
    call->in_clip_space = object_is_fullscreen(object) && object->shader.stages[STAGE_VERTEX];
    return true;
}

static vec3s centre_of(const struct mesh *mesh)
{
    vec3s low = mesh->points ? vec3_at(mesh->points, 0) : glms_vec3_zero(), high = low;
    mesh_widen_bounds(mesh, &low, &high);
    return glms_vec3_center(low, high);
}

static bool dress_in_material(struct plan *plan, struct call *call, struct error *err)
{
    const struct object *object = call->actor->object;
    const struct view *view = &call->actor->view;
    const struct surface *surface = object->model->parts[call->part].surface;
    struct material material = look_resolve_material(view, object, surface);
    if (!gives(object, OBJECT_CULL) && !material.double_sided)
        call->cull = CULL_BACK;
    if (!gives(object, OBJECT_BLEND) && !look_is_translucent(&material, object, call->mesh))
        call->blend = BLEND_REPLACE;
    if (material.alpha == ALPHA_BLEND) {
        call->sorted = true;
        call->centre = centre_of(call->mesh);
        call->depth = gives(object, OBJECT_DEPTH) ? call->depth : DEPTH_TEST;
    }
    if (view->shading == SHADING_WIREFRAME && mesh_has_surface(call->mesh))
        call->mesh = store_mesh(plan->store, call->mesh, STORE_WIREFRAME);
    struct look look =
        look_material(&(struct look_context){plan->store->scene, view, &plan->arena}, object, surface, &material);
    return dress(plan, call, &look, err);
}

static struct actor *add_actor(struct plan *plan, const struct object *object)
{
    struct actor *actor = arena_zeroed(&plan->arena, 1, sizeof *actor);
    actor->object = object;
    plan->actors = memory_grow(plan->actors, plan->actor_count, sizeof(void *));
    return plan->actors[plan->actor_count++] = actor;
}

static struct call *add_call(struct step *step, struct actor *actor, size_t part)
{
    const struct object *object = actor->object;
    struct call *call = ARRAY_PUSH(step->calls, step->call_count);
    *call = (struct call){.actor = actor,
                          .part = part,
                          .mesh = &object->model->parts[part].surface->mesh,
                          .cull = object->cull,
                          .depth = object->depth,
                          .blend = object->blend};
    return call;
}

static bool add_objects(struct plan *plan, struct step *step, struct objects objects, const struct view *request,
                        struct error *err)
{
    for (size_t i = 0; i < objects.count; i++) {
        const struct object *object = &objects.items[i];
        struct actor *actor = add_actor(plan, object);
        actor->view = scene_view(plan->store->scene, object, request, &plan->arena);
        struct moment moment;
        if (!pose_moment(object, &actor->view, &moment, err))
            return false;
        for (size_t part = 0; part < object->model->part_count; part++) {
            struct call *call = add_call(step, actor, part);
            if (!(object->shader.stages[STAGE_FRAGMENT] ? dress_in_own_shader : dress_in_material)(plan, call, err))
                return error_relocate(err, object->place);
        }
    }
    return true;
}

static bool add_prop(struct plan *plan, struct step *step, struct look make(const struct look_context *),
                     struct error *err)
{
    struct object *object = arena_zeroed(&plan->arena, 1, sizeof *object);
    *object = object_blank(NOWHERE);
    object_make_fullscreen(object, &plan->arena);
    object->cull = CULL_BACK;
    object->depth = DEPTH_OFF;
    object->blend = make == look_ground ? BLEND_ALPHA : BLEND_REPLACE;
    struct actor *actor = add_actor(plan, object);
    actor->prop = true;
    struct look look = make(&(struct look_context){plan->store->scene, &plan->view, &plan->arena});
    return dress(plan, add_call(step, actor, 0), &look, err);
}

static struct step *add_step(struct plan *plan, enum step_role role, const struct pass *pass)
{
    struct step *step = &plan->steps[plan->step_count++];
    *step = (struct step){.role = role, .pass = pass};
    return step;
}

static bool add_passes(struct plan *plan, const struct view *request, struct error *err)
{
    const struct passes *passes = &plan->store->scene->passes;
    plan->passes = &plan->steps[plan->step_count];
    for (size_t i = 0; i < passes->count; i++) {
        const struct pass *pass = &passes->items[i];
        struct step *step = add_step(plan, STEP_PASS, pass);
        bool backdrop = plan->view.background.environment && !pass->covers && !pass_gives(pass, PASS_BACKGROUND);
        if ((backdrop && !add_prop(plan, step, look_backdrop, err)) ||
            !add_objects(plan, step, pass->objects, request, err))
            return false;
    }
    return true;
}

bool plan_build(struct plan *plan, struct store *store, const struct view *request, struct error *err)
{
    plan->store = store;
    plan->view = scene_view(store->scene, NULL, request, &plan->arena);
    const struct view *view = &plan->view;
    if (view->environment.kind == ENVIRONMENT_IMAGE &&
        !add_prop(plan, add_step(plan, STEP_ENVIRONMENT, &look_environment_pass), look_environment, err))
        return false;
    if (!add_passes(plan, request, err))
        return false;
    if (view->shadow) {
        add_step(plan, STEP_UNDERSIDE, &look_underside_pass);
        add_step(plan, STEP_TOPSIDE, &look_topside_pass);
        if (!add_prop(plan, add_step(plan, STEP_OCCLUSION, &look_occlusion_pass), look_occlusion, err))
            return false;
    }
    struct step *picture = add_step(plan, STEP_PICTURE, NULL);
    return (!view->background.environment || add_prop(plan, picture, look_backdrop, err)) &&
           (!view->shadow || add_prop(plan, picture, look_ground, err)) &&
           add_objects(plan, picture, store->scene->objects, request, err);
}

void plan_finish(struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++) {
        free(plan->steps[i].calls);
        gpu_target_destroy(plan->steps[i].target);
        gpu_target_destroy(plan->steps[i].spare);
    }
    free(plan->actors);
    warnings_finish(&plan->warnings);
    cloud_finish(&plan->cloud);
    arena_finish(&plan->arena);
    *plan = (struct plan){0};
}
