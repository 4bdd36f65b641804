#include "render/steps/host.h"

#include "scene/settings/host_settings.h"

void host_feed_color_map(const struct step *step, struct draw *draw)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    const struct dialect *dialect = draw->given->dialect;
    const struct object *object = draw->given->object;
    if (!dialect || !dialect->color_map || entries_find(&draw->textures, dialect->color_map))
        return;
    struct arena *arena = step->arena;
    const struct texture *map = draw->group->use.material.maps[MAP_COLOR].texture;
    struct image pixel = {.width = 1, .height = 1, .pixels = arena_copy(arena, white, COUNT_OF(white), 1)};
    struct texture *texture =
        map ? ARENA_CLONE(arena, *map) : texture_from_bitmap(arena, bitmap_from_pixels(pixel), object->place);
    texture->top_down = texture->srgb = false;
    host_settings_adapt_texture(dialect, texture);
    struct entry entry = {dialect->color_map, object->place, .texture = texture};
    /* A mesh is often drawn with no map, but over the whole picture there is nothing else to see. */
    if (!map && object_is_fullscreen(object) && !entries_find(&draw->given->view.defines, GLSL_CHECK_MACRO))
        entry.text = "has no image, and reads as white";
    draw->textures = entries_merge(arena, draw->textures, (struct entries){ARENA_CLONE(arena, entry), 1});
}

static bool reads_a_pass(const struct draw *draw)
{
    for (size_t i = 0; i < draw->textures.count; i++)
        if (draw->textures.items[i].texture->pass)
            return true;
    return false;
}

static void choose_quad(const struct step *step, struct draw *draw)
{
    const struct glsl_program *glsl = &draw->shader->glsl;
    draw->on_unit_quad = glsl->dialect->unit_quad && glsl->quad.projected && glsl->quad.span == QUAD_CLIP;
    if (draw->on_unit_quad || glsl->quad.span != QUAD_CLIP)
        draw->mesh = scene_cache_mesh(step->plan->cache, draw->mesh,
                                      glsl->quad.span == QUAD_HALF ? MESH_HALF_QUAD : MESH_UNIT_QUAD);
}

void host_adapt_draw(const struct step *step, struct draw *draw)
{
    enum { ONE = 1, ONE_MINUS_SRC_ALPHA = 7 }; /* in BLEND_FACTOR_NAMES */
    const struct object *object = draw->given->object;
    const struct glsl_program *glsl = &draw->shader->glsl;
    const struct dialect *dialect = glsl->dialect;
    if (dialect->opaque && !object_gives(object, OBJECT_BLEND))
        draw->blend = BLEND_NONE;
    if (dialect->premultiplied && draw->blend == BLEND_ALPHA) {
        draw->blend = BLEND_CUSTOM;
        draw->state.blending = (struct blending){{ONE, ONE}, {ONE_MINUS_SRC_ALPHA, ONE_MINUS_SRC_ALPHA}};
    }
    if (draw->in_clip_space && !object->vertex_buffers.count && !object->bind.count)
        choose_quad(step, draw);

    bool y_down = dialect->y_down && object->shader.stages[STAGE_VERTEX];
    draw->y_down = y_down && glsl->quad.projected;
    /* Such a host's own shapes are glshot's upside down, so their v already starts at the top. A model stays upright.
     */
    draw->upside_down = y_down && !object->model->path;
    if (dialect->top_down && !draw->upside_down &&
        !(dialect->bottom_up_passes && object_is_fullscreen(object) && reads_a_pass(draw)))
        draw->mesh = scene_cache_mesh(step->plan->cache, draw->mesh, MESH_TOP_DOWN);
}
