#include "render/visibility/prepare.h"

#include "render/visibility/raster/raster.h"

static bool has_only_triangles(const struct mesh *mesh)
{
    bool suits = mesh->kind == MESH_ORDINARY && attributes_find(&mesh->vertices, ATTRIBUTE_POSITION);
    for (size_t i = 0; i < mesh->range_count; i++)
        suits &= mesh->ranges[i].mode != DRAW_LINES && mesh->ranges[i].mode != DRAW_POINTS;
    for (size_t i = 0; i < mesh->vertices.count; i++)
        suits &= mesh->vertices.items[i].size <= 4;
    return suits;
}

bool deferred_suits(const struct setup *setup)
{
    const field_mask own_state = (FIELD_BIT(OBJECT_OWN_KEYS) - 1) & ~FIELD_BIT(OBJECT_CULL);
    double triangles = 0;
    for (size_t i = 0; i < setup->objects.count; i++) {
        const struct setup_object *given = &setup->objects.items[i];
        const struct object *object = given->object;
        if (object_has_own_shader(object) || object->given & own_state || object->bind.count ||
            object->attributes.count || object->instances.rows || object->vertex_buffers.count ||
            object->instance_buffers.count || given->view.shading == SHADING_WIREFRAME)
            return false;
        for (size_t part = 0; part < object->model->part_count; part++) {
            const struct mesh *mesh = &object->model->parts[part].surface->mesh;
            if (!has_only_triangles(mesh))
                return false;
            triangles += (double)mesh_triangle_count(mesh);
        }
    }
    return !setup->view.forward && triangles > 0 && triangles < RASTER_MAX_TRIANGLES;
}

bool deferred_add_steps(struct plan *plan, struct error *err)
{
    (void)err;
    if (!plan->deferred)
        return true;
    plan_add_step(plan, &(struct step_desc){
                            STEP_VARYINGS, true, .varyings = true,
                            .target = {.size = {BATCH_WIDTH, BATCH_HEIGHT}, .format = FORMAT_RGBA32F, .samples = 1}});
    return true;
}

/* The default material is blended in case its vertices or its map have alpha. Mostly they have none. */
static bool is_opaque_after_all(struct assets *assets, const struct material_use *use)
{
    const struct material *material = &use->material;
    const struct texture *map = material->maps[MAP_COLOR].texture;
    struct error found_again_when_checked;
    if (material->alpha != ALPHA_IN_ORDER || material_is_glass(use) || material->color[3] != 1 ||
        material->maps[MAP_OPACITY].texture || (map && map->pass))
        return false;
    const struct bitmap_facts *facts =
        map ? assets_facts(assets, map->bitmaps, map->place, &found_again_when_checked) : NULL;
    bool opaque = !map || (facts && facts->shape.opaque);
    const struct attribute *colours = attributes_find(&use->surface->mesh.vertices, ATTRIBUTE_COLOR);
    for (size_t i = 0; opaque && colours && colours->size == 4 && i < use->surface->mesh.vertices.rows; i++)
        opaque = colours->values[i * 4 + 3] >= 1;
    return opaque;
}

void deferred_adopt(struct plan *plan, struct draw *draw, struct effect *effect, const struct material_use *use,
                    enum material_output output, const struct sampled_maps *maps)
{
    bool behind_glass = output == OUTPUT_BEHIND_GLASS || output == OUTPUT_TINT, lit = output_is_lit(output);
    if (draw->blend == BLEND_ALPHA && is_opaque_after_all(plan->cache->assets, use))
        draw->blend = BLEND_REPLACE;
    struct deferred_draw deferred = {.layout = vertex_layout(effect, use),
                                     .maps = *maps,
                                     .triangles = scene_cache_mesh(plan->cache, draw->mesh, MESH_AS_TRIANGLES),
                                     .merges = lit && plan->setup->view.coarse,
                                     .discards = lit ? use->material.alpha == ALPHA_MASK : material_has_holes(use),
                                     .peel = !behind_glass            ? PEEL_NONE
                                             : material_is_glass(use) ? PEEL_UNTIL_PAST
                                                                      : PEEL_NEARER};
    draw->deferred = ARENA_CLONE(&plan->arena, deferred);
    for (size_t i = 0; i < maps->count; i++) {
        mapped_pictures_add(&plan->mapped_pictures, maps->items[i].picture);
        maps->items[i].sampler.one_level = deferred.merges;
    }
    int *rows = &plan_find_step(plan, STEP_VARYINGS, true)->desc.target.size.height;
    *rows = (int)fmax(*rows, (deferred.layout.count + sampled_maps_bands(maps)) * BATCH_HEIGHT);
    effect_define(effect, "FIRST_MAP_BAND", text_format(effect->arena, "%d", deferred.layout.count));
    effect->shader.stages[STAGE_VERTEX] = EFFECT_SHADERS "material/batch.vert";
    effect_define(effect, "DEFERRED_ROWS", text_format(effect->arena, "%d", BATCH_HEIGHT));
    effect_set_texture(effect, "u_varyings", effect_step_texture(STEP_VARYINGS, false));
}
