#include "render/steps/objects.h"

#include "render/visibility/prepare.h"

static bool gives(const struct object *object, enum object_key key)
{
    return object->given & FIELD_BIT(key);
}

struct draw *objects_add_own_shader(struct plan *plan, struct step *step, const struct setup_object *given, size_t part,
                                    struct error *err)
{
    const struct object *object = given->object;
    const struct view *view = &given->view;
    struct draw *draw = plan_add_draw(plan, step, given, part);
    if (!plan_assign_shader(plan, step, draw,
                            &(struct effect){object->shader, view->defines, view->uniforms, view->textures}, err)) {
        error_relocate(err, object->place);
        return NULL;
    }
    if (object_is_fullscreen(object) && !gives(object, OBJECT_DEPTH))
        draw->depth = DEPTH_OFF;
    if (draw->shader->glsl.dialect->opaque && !gives(object, OBJECT_BLEND))
        draw->blend = BLEND_NONE;
    draw->in_clip_space = object_is_fullscreen(object) && object->shader.stages[STAGE_VERTEX];
    return draw;
}

static vec3s centre_of(const struct mesh *mesh)
{
    vec3s low = mesh->points ? vec3_at(mesh->points, 0) : glms_vec3_zero(), high = low;
    mesh_widen_bounds(mesh, &low, &high);
    return glms_vec3_center(low, high);
}

struct draw *objects_add_material(struct plan *plan, struct step *step, const struct setup_object *given, size_t part,
                                  enum material_output output, struct error *err)
{
    const struct object *object = given->object;
    struct draw *draw = plan_add_draw(plan, step, given, part);
    struct material_use use = material_use_of(plan->setup, given, part);
    /* Glass that is not told what is behind it is blended over that. Of a volume, only the near side shows. */
    bool glass = material_is_glass(&use);
    bool layer = glass && (output == OUTPUT_BEHIND_GLASS || output == OUTPUT_TINT ||
                           !plan_find_step(plan, STEP_BEHIND_GLASS, true));
    if (!gives(object, OBJECT_CULL) && (!use.material.double_sided || (layer && use.material.thickness > 0)))
        draw->cull = CULL_BACK;
    if (!gives(object, OBJECT_BLEND) && !material_is_translucent(&use) && !layer)
        draw->blend = BLEND_REPLACE;
    if (glass && (output == OUTPUT_BEHIND_GLASS || output == OUTPUT_TINT))
        draw->blend = output == OUTPUT_TINT ? BLEND_TINT : BLEND_GLOW;
    if (use.material.alpha == ALPHA_BLEND || layer) {
        draw->sorted = true;
        draw->centre = centre_of(draw->mesh);
        draw->depth = gives(object, OBJECT_DEPTH) ? draw->depth : DEPTH_TEST;
    }
    if (use.view->shading == SHADING_WIREFRAME && mesh_has_surface(draw->mesh))
        draw->mesh = scene_cache_mesh(plan->cache, draw->mesh, MESH_WIREFRAME);
    struct effect effect;
    use.general = plan->small && step->desc.deferred && output <= OUTPUT_OPACITY;
    struct sampled_maps sampled = {&plan->cache->mapped_pictures, use.general};
    bool ok = shading_make_effect(plan, &use, output, step->desc.deferred ? &sampled : NULL, &effect, err);
    arena_adopt(&plan->arena, sampled.items);
    if (ok) {
        effect_define_if(&effect, "PREMULTIPLIED", glass && draw->blend == BLEND_REPLACE);
        if (step->desc.deferred)
            deferred_adopt(plan, draw, &effect, &use, output, &sampled);
        if (plan_assign_shader(plan, step, draw, &effect, err))
            return draw;
    }
    error_relocate(err, object->place);
    return NULL;
}

static bool add_object(struct plan *plan, struct step *step, const struct setup_object *given,
                       enum material_output output, struct error *err)
{
    for (size_t part = 0; part < given->object->model->part_count; part++)
        if (!(object_has_own_shader(given->object) ? objects_add_own_shader(plan, step, given, part, err)
                                                   : objects_add_material(plan, step, given, part, output, err)))
            return false;
    return true;
}

bool objects_add_draws(struct plan *plan, struct step *step, struct setup_objects objects, enum material_output output,
                       struct error *err)
{
    for (size_t i = 0; i < objects.count; i++)
        if (!add_object(plan, step, &objects.items[i], output, err))
            return false;
    return true;
}

bool objects_add_casters(struct plan *plan, struct step *step, enum material_output output, struct error *err)
{
    const struct setup_objects *objects = &plan->setup->objects;
    for (size_t i = 0; i < objects->count; i++)
        if (!object_is_fullscreen(objects->items[i].object) && !add_object(plan, step, &objects->items[i], output, err))
            return false;
    for (size_t i = 0; i < step->draw_count; i++)
        step->draws[i].cull = CULL_NONE;
    return true;
}

void objects_make_solid(struct draw *draw)
{
    if (draw->state.hidden != ALL_HIDDEN) { /* that would be there only for its depth or its stencil */
        draw->state.hidden = 0;
        draw->depth = DEPTH_ON;
    }
    draw->blend = BLEND_REPLACE;
    draw->sorted = false;
}

unsigned objects_reruns(const struct plan *plan)
{
    bool moves = false;
    for (size_t i = 0; i < plan->setup->objects.count; i++) {
        const struct setup_object *given = &plan->setup->objects.items[i];
        moves |= object_moves(given->object, &given->moment) || object_has_own_shader(given->object);
    }
    return moves ? AFTER(CHANGE_TIME) : 0;
}
