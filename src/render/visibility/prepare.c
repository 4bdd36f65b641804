#include "render/visibility/prepare.h"

#include <math.h>

static bool has_only_triangles(const struct mesh *mesh)
{
    bool suits = mesh->kind == MESH_ORDINARY && attributes_find(&mesh->vertices, ATTRIBUTE_POSITION);
    for (size_t i = 0; i < mesh->range_count; i++)
        suits &= mesh->ranges[i].mode != DRAW_LINES && mesh->ranges[i].mode != DRAW_POINTS;
    for (size_t i = 0; i < mesh->vertices.count; i++)
        suits &= mesh->vertices.items[i].size <= 4;
    return suits;
}

bool prepare_can_rasterise(const struct instance_group *group)
{
    return object_is_plain(group->given->object) && group->given->view.shading != SHADING_WIREFRAME &&
           has_only_triangles(&group->use.surface->mesh);
}

static struct raster_draw describe(const struct plan *plan, const struct draw *draw, int bands)
{
    const struct material_use *use = &draw->group->use;
    const struct mesh *triangles = scene_cache_mesh(plan->cache, draw->mesh, MESH_AS_TRIANGLES);
    return (struct raster_draw){.vertex_count = draw->mesh->vertices.rows,
                                .triangle_count = triangles->index_count / 3,
                                .corners = triangles->indices,
                                .blend = draw->blend,
                                .layered = draw->layered,
                                .decal = draw->state.decal,
                                .writes_depth = draw->depth == DEPTH_ON,
                                .discards = output_is_lit(draw->output) ? use->material.alpha == ALPHA_MASK
                                                                        : material_has_holes(use),
                                .peel = !output_is_behind_glass(draw->output) ? PEEL_NONE
                                        : material_is_glass(use)              ? PEEL_UNTIL_PAST
                                                                              : PEEL_NEARER,
                                .varying_count = bands,
                                .place = vertex_place,
                                .vary = vertex_vary};
}

/* All that the CPU does for a draw. The effect gets its fragment stage. */
static bool prepare_raster(struct graph *graph, const struct graph_step *step, const struct draw *planned,
                           struct effect *effect, struct visibility_draw *out, struct error *err)
{
    const struct plan *plan = graph->plan;
    bool uber = graph->small && planned->output <= OUTPUT_OPACITY;
    struct varyings varyings;
    out->maps = (struct sampled_maps){&plan->cache->mapped_images, plan->cache->assets, &graph->arena, uber};
    const struct map_sampler sampler = {sampled_maps_add, &out->maps};
    bool ok = shading_add(effect, &(struct shading_request){step->planned, planned, uber, &sampler}, &varyings, err);
    arena_adopt(&graph->arena, out->maps.items);
    if (!ok)
        return false;

    out->layout = vertex_layout(varyings, &planned->group->use, uber);
    out->raster = describe(plan, planned, out->layout.bands);
    out->merges = output_is_lit(planned->output) && plan->setup->view.coarse;
    for (size_t i = 0; i < out->maps.count; i++)
        out->maps.items[i].sampler.one_level = out->merges;
    return true;
}

static void ask_for_mipmaps(struct graph *graph, const struct visibility_draw *draw)
{
    for (size_t i = 0; i < draw->maps.count; i++)
        mapped_images_add(&((struct visibility_graph *)graph->prepared)->mipmaps, draw->maps.items[i].image);
}

/* The driver's part is to run the fragment stage over the packed quads, and to hand back what it gives. */
static bool prepare_material(struct graph *graph, const struct graph_step *step, struct graph_draw *draw,
                             struct visibility_draw *out, struct error *err)
{
    struct visibility_graph *prepared = graph->prepared;
    struct effect effect = {.shader.stages[STAGE_VERTEX] = EFFECT_SHADERS "material/quads.vert",
                            .arena = &graph->arena};
    if (!prepare_raster(graph, step, draw->planned, &effect, out, err))
        return false;
    ask_for_mipmaps(graph, out);
    prepared->bands = (int)fmax(prepared->bands, out->layout.bands + sampled_maps_bands(&out->maps));

    /* llvmpipe compiles a shader that cannot discard twice over, which gains nothing here. */
    effect_define(&effect, "MASKED", "1");
    effect_define(&effect, "VARYING_ROWS", text_format(effect.arena, "%d", BAND_HEIGHT));
    effect_define(&effect, "FIRST_MAP_BAND", text_format(effect.arena, "%d", out->layout.bands));
    effect_define(&effect, "UNPACK_VARYINGS", vertex_unpacking(&out->layout, effect.arena));
    draw->back_end_texture = &prepared->varyings;
    draw->blend = BLEND_REPLACE;
    return graph_set_effect(step, draw, &effect, false, err);
}

bool prepare_draw(struct graph *graph, const struct graph_step *step, struct graph_draw *draw, struct error *err)
{
    return prepare_material(graph, step, draw, (struct visibility_draw *)step->prepared + (draw - step->draws), err) ||
           error_relocate(err, draw_object(draw)->place);
}

static float uniform_of(const struct effect *effect, const char *name, size_t component)
{
    const struct entry *entry = entries_find(&effect->uniforms, name);
    return entry ? (float)entry->numbers.items[component] : 0;
}

static struct channel_material material_of(const struct effect *effect)
{
    struct channel_material material = {
        .alpha_cutoff = uniform_of(effect, "u_alphaCutoff", 0),
        .normal_scale = uniform_of(effect, "u_normalScale", 0),
        .translucent = entries_find(&effect->defines, "TRANSLUCENT"),
        .premultiplied_map = entries_find(&effect->defines, "PREMULTIPLIED_MAP"),
        .cutout = entries_find(&effect->defines, "CUTOUT"),
    };
    for (size_t c = 0; c < 4; c++)
        material.colour[c] = uniform_of(effect, "u_color", c);
    return material;
}

bool prepare_geometry(struct graph *graph, const struct graph_step *step, bool *needs_driver, struct error *err)
{
    struct visibility_draw *draws = step->prepared;
    *needs_driver = false;
    for (size_t i = 0; i < step->draw_count && !*needs_driver; i++) {
        struct effect effect = {.arena = &graph->arena};
        if (!prepare_raster(graph, step, step->draws[i].planned, &effect, &draws[i], err))
            return error_relocate(err, draw_object(&step->draws[i])->place);
        draws[i].material = material_of(&effect);
        *needs_driver = effect.textures.count > 0;
    }
    for (size_t i = 0; i < step->draw_count && !*needs_driver; i++)
        ask_for_mipmaps(graph, &draws[i]);
    return true;
}

void prepare_step(struct graph *graph, struct graph_step *step)
{
    static const struct texture unfiltered = {.sampling.wrap = {WRAP_CLAMP, WRAP_CLAMP}};
    const struct visibility_graph empty = {.bands = 1, .varyings = {&unfiltered}};
    graph->prepared = graph->prepared ? graph->prepared : ARENA_CLONE(&graph->arena, empty);
    step->prepared = arena_zeroed(&graph->arena, step->draw_count, sizeof(struct visibility_draw));
}

void prepare_start_decoding(struct graph *graph)
{
    if (graph->prepared && graph->threads > 1)
        mapped_images_start(&((struct visibility_graph *)graph->prepared)->mipmaps, graph->plan->cache->assets);
}

void prepare_finish(struct graph *graph)
{
    mapped_images_finish(&((struct visibility_graph *)graph->prepared)->mipmaps);
}
