#include "render/steps/objects.h"

#include "render/material/alpha_maps.h"
#include "render/material/shading.h"
#include "render/steps/host.h"

static bool use_own_shader(const struct step *step, struct draw *draw, struct error *err)
{
    const struct object *object = draw->given->object;
    const struct view *view = &draw->given->view;
    draw->uniforms = view->uniforms;
    draw->textures = view->textures;
    host_feed_color_map(step, draw);
    draw->shader = plan_read_shader(
        step, draw, &(struct effect){object->shader, view->defines, view->uniforms, draw->textures}, true, err);
    if (!draw->shader)
        return error_relocate(err, object->place);
    if (object_is_fullscreen(object) && !object_gives(object, OBJECT_DEPTH))
        draw->depth = DEPTH_OFF;
    draw->in_clip_space = object_is_fullscreen(object) && object->shader.stages[STAGE_VERTEX];
    host_adapt_draw(step, draw);
    draw->writes_id = draw->output == OUTPUT_GEOMETRY;
    return true;
}

static void use_material(const struct step *step, struct draw *draw)
{
    const struct object *object = draw->given->object;
    const struct material_use *use = &draw->group->use;
    /* Glass that is not told what is behind it is blended over that. Of a volume, only the near side shows. */
    bool glass = material_is_glass(use), behind = output_is_behind_glass(draw->output);
    bool traced = plan_is_traced(step->plan) && output_is_lit(draw->output);
    bool layer = glass && (behind || !plan_find_earlier(step, STEP_BEHIND_GLASS)) && !traced;
    if (!object_gives(object, OBJECT_CULL) && (!use->material.double_sided || (layer && use->material.thickness > 0)))
        draw->cull = CULL_BACK;
    /* A scene's pass may be read for its depths, which what is blended does not write. */
    draw->by_coverage = step->desc.built_in && !traced && !step->desc.bake && draw->output <= OUTPUT_SOLID &&
                        alpha_maps_give_coverage(use, step->plan->cache);
    if (!object_gives(object, OBJECT_BLEND) && !material_is_translucent(use) && !layer && !draw->by_coverage)
        draw->blend = BLEND_REPLACE;
    if (glass && behind)
        draw->blend = draw->output == OUTPUT_TINT ? BLEND_TINT : BLEND_GLOW;
    draw->sorted = use->material.alpha == ALPHA_BLEND || layer;
    if (draw->sorted && !object_gives(object, OBJECT_DEPTH))
        draw->depth = DEPTH_TEST;
}

/* Its faces are drawn for their depths alone, to hide the lines behind them. */
static void use_wireframe(struct step *step, struct draw *draw, struct draw_style style)
{
    const struct object *object = draw->given->object;
    if (!style.caster && !style.unordered && !step->desc.bake && !object_gives(object, OBJECT_DEPTH) &&
        !object_gives(object, OBJECT_POLYGON_OFFSET) && !draw_state_is_selective(&draw->state)) {
        struct draw *faces = ARRAY_PUSH(step->list.draws, step->list.count);
        *faces = *draw;
        faces->state = (struct draw_state){.polygon_offset = {1.5F, 8}, .hidden = ALL_HIDDEN};
        faces->phase = PHASE_WIREFRAME_FACES;
        draw->phase = PHASE_WIREFRAME_LINES;
    }
    draw->mesh = scene_cache_mesh(step->plan->cache, draw->mesh, MESH_WIREFRAME);
}

static void apply_style(struct draw *draw, struct draw_style style)
{
    draw->translucent = draw->blend == BLEND_ALPHA || draw->blend == BLEND_ADD;
    draw->cull = style.caster ? CULL_NONE : draw->cull;
    /* One that hides every channel is there only for its depth or its stencil. */
    if (style.solid && draw->state.hidden != ALL_HIDDEN) {
        draw->state.hidden = 0;
        draw->depth = DEPTH_ON;
    }
    draw->blend = style.solid ? BLEND_REPLACE : draw->blend;
    if (style.unordered) {
        draw->blend = draw->blend == BLEND_REPLACE && draw->shader ? BLEND_NONE : draw->blend;
        draw->depth = DEPTH_OFF;
    }
    draw->sorted &= !style.solid && !style.unordered;
}

/* Of one plain surface, either side will do. */
static bool sides_may_differ(const struct instance_group *group)
{
    const struct material_use *use = &group->use;
    bool differ = group->count < use->object->model->part_count || material_has_holes(use) || material_is_glass(use) ||
                  material_has_colours(use);
    for (size_t i = 0; i < MAP_COUNT; i++)
        differ |= use->material.maps[i].texture != NULL;
    return differ;
}

/* Of faces that are written back to back, only the one that faces the camera is drawn. A caster's side matters only if
 * light gets through it. */
static void choose_sides(const struct step *step, struct draw *draw, struct draw_style style)
{
    const struct material_use *use = &draw->group->use;
    if (draw->shader || draw->cull != CULL_NONE || object_gives(use->object, OBJECT_CULL) || step->desc.bake ||
        !use->object->model->path || !mesh_has_surface(draw->mesh) || (style.caster && !draw->translucent) ||
        !sides_may_differ(draw->group))
        return;
    const struct mesh *one_sided =
        scene_cache_one_sided(step->plan->cache, use->object->model, draw->group->part, draw->mesh);
    draw->mesh = one_sided ? one_sided : draw->mesh;
    draw->cull = one_sided ? CULL_BACK : CULL_NONE;
}

bool objects_add_group(struct step *step, const struct instances *instances, size_t group, struct draw_style style,
                       struct error *err)
{
    const struct instance_group *drawn = &instances->groups[group];
    const struct object *object = drawn->given->object;
    step->list.instances = instances;
    if (style.caster && (object_is_fullscreen(object) || !drawn->seen.mesh))
        return true;
    struct draw draw = {drawn->given,
                        drawn,
                        &drawn->use.surface->mesh,
                        .output = style.output,
                        .cull = object->cull,
                        .depth = object->depth,
                        .blend = object->blend,
                        .state = object->state};
    if (step->desc.built_in && step->desc.camera.place) /* such tests are meant for the scene's own cameras */
        draw.state = (struct draw_state){.blending = object->state.blending};
    if (style.material_only || drawn->use.surface->cap || !object_has_own_shader(object))
        use_material(step, &draw);
    else if (!use_own_shader(step, &draw, err))
        return false;
    apply_style(&draw, style);
    if (!draw.shader && drawn->use.view->shading == SHADING_WIREFRAME && mesh_has_surface(draw.mesh))
        use_wireframe(step, &draw, style);
    choose_sides(step, &draw, style);
    *ARRAY_PUSH(step->list.draws, step->list.count) = draw;
    return true;
}

bool objects_add_all(struct step *step, const struct instances *instances, struct draw_style style, struct error *err)
{
    for (size_t i = 0; i < instances->group_count; i++)
        if (!objects_add_group(step, instances, i, style, err))
            return false;
    return true;
}

unsigned objects_reruns(const struct plan *plan)
{
    bool moves = false;
    for (size_t i = 0; i < plan->setup->objects.count; i++) {
        const struct setup_object *given = &plan->setup->objects.items[i];
        moves |= object_moves(given->object, &given->moment) || object_has_own_shader(given->object);
    }
    return (moves ? AFTER(CHANGE_TIME) : 0) | AFTER(CHANGE_EDIT);
}
