#include "render/material/shading.h"

#include <float.h>

#include "render/material/alpha_maps.h"
#include "render/material/lighting.h"
#include "render/material/lobes.h"
#include "render/material/relief.h"

#define BASE_MAPS (MAP_BIT(MAP_COLOR) | MAP_BIT(MAP_OPACITY))

/* An uber shader has the macro in any case, and a uniform tells it whether that applies. */
static void define_switch(struct effect *effect, const struct material_use *use, const char *macro, const char *uniform,
                          bool on)
{
    if (!use->uber) {
        effect_define_if(effect, macro, on);
        return;
    }
    effect_define(effect, macro, uniform);
    effect_set_number(effect, uniform, on);
}

static void add_surface(struct effect *effect, const struct material_use *use, bool own_point_size,
                        struct varyings *varyings)
{
    const struct material *material = &use->material;
    const struct mesh *mesh = &use->surface->mesh;
    effect_define_if(effect, "SOLID", mesh_has_surface(mesh));
    effect_define_if(effect, "POINTS", mesh->ranges[0].mode == DRAW_POINTS);
    varyings->colours = use->uber || material_has_colours(use);
    effect_define_if(effect, "COLORS", varyings->colours);
    effect_set_floats(effect, "u_color", material->color, 4);
    effect_set_number(effect, "u_pointCount", (double)mesh->vertices.rows);
    effect_set_number(effect, "u_pointSize", own_point_size ? use->view->point_size : 0);
}

static void add_alpha(struct effect *effect, struct material_use *use, const struct shading_request *request,
                      struct wanted_maps *maps)
{
    const struct material *material = &use->material;
    bool coverage = request->draw->by_coverage;
    define_switch(effect, use, "TRANSLUCENT", "u_translucent", material_is_translucent(use) || coverage);
    effect_set_number(effect, "u_alphaCutoff", material->alpha == ALPHA_MASK ? material->alpha_cutoff : -FLT_MAX);
    if (maps->own & MAP_BIT(MAP_EMISSIVE))
        define_switch(effect, use, "PREMULTIPLIED_EMISSION", "u_premultipliedEmission",
                      alpha_maps_add_emission(effect, use, request->step->plan->cache));
    bool premultiplied = alpha_maps_add(effect, use, request->draw, request->step->plan->cache);
    bool cutout = premultiplied && alpha_maps_are_tested(request->draw);
    define_switch(effect, use, "PREMULTIPLIED_MAP", "u_premultipliedMap", premultiplied);
    /* With all the common lobes, one more map costs little, and one more shader a lot. */
    if (maps->white)
        define_switch(effect, use, "CUTOUT", "u_cutout", cutout);
    else
        effect_define_if(effect, "CUTOUT", cutout);
    maps->own |= maps->white || material->maps[MAP_CUTOUT].texture ? MAP_BIT(MAP_CUTOUT) : 0;
    maps->located = coverage ? MAP_BIT(MAP_COLOR) : 0;
}

static unsigned add_normals(struct effect *effect, const struct material_use *use, struct varyings *varyings)
{
    const struct material *material = &use->material;
    bool tangents = material_needs_tangents(use) && material_has_attribute(use, ATTRIBUTE_TANGENT);
    varyings->normals = material_has_normals(use);
    varyings->tangents = use->uber || tangents;
    effect_define_if(effect, "NORMALS", use->uber || varyings->normals);
    effect_define_if(effect, "TANGENTS", varyings->tangents);
    effect_set_number(effect, "u_normalScale", material->maps[MAP_NORMAL].texture ? material->normal_scale : 0);
    return MAP_BIT(MAP_NORMAL);
}

static void add_what_is_behind(const struct plan *plan, struct effect *effect, const struct material_use *use)
{
    struct texture behind = effect_step_texture(STEP_BEHIND_GLASS, false);
    behind.sampling.mipmaps = use->uber || use->material.roughness > 0 || use->material.specular_glossiness;
    effect_define_if(effect, "REFRACTS", true);
    effect_define_if(effect, "BLURS", behind.sampling.mipmaps);
    effect_set_texture(effect, "u_behind", behind);
    effect_set_floats(effect, "u_background", view_linear_background(&plan->setup->view).raw, 4);
}

static struct wanted_maps add_light(const struct step *step, struct effect *effect, const struct material_use *use,
                                    enum material_output output, struct varyings *varyings)
{
    const struct plan *plan = step->plan;
    const struct material *material = &use->material;
    bool unlit = material->unlit || (!mesh_has_surface(&use->surface->mesh) && !material_has_normals(use));
    bool behind = output_is_behind_glass(output);
    effect->shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "material/light.frag";
    effect_define_if(effect, "UNLIT", unlit);
    effect_define_if(effect, "SHOW_NORMALS", use->view->shading == SHADING_NORMALS);
    /* One shader then serves all the outputs but that of the nearest glass. */
    bool glass = material_is_glass(use), switches = use->uber && !unlit && (behind || !glass);
    effect_define_if(effect, "BEHIND_GLASS", behind && !switches);
    effect_define_if(effect, "TINT", output == OUTPUT_TINT && !switches);
    effect_define_if(effect, "ANY_OUTPUT", switches);
    effect_set_number(effect, "u_behindGlass", behind);
    effect_set_number(effect, "u_glow", glass && output == OUTPUT_BEHIND_GLASS);
    effect_set_number(effect, "u_tint", output == OUTPUT_TINT);
    lighting_add_tone_map(effect, &plan->setup->view,
                          switches ? plan->outputs.colour_format == IMAGE_FLOAT : output != OUTPUT_DISPLAY);
    if (unlit)
        return (struct wanted_maps){0};
    effect_set_floats(effect, "u_emissive", material->emissive, 3);
    effect_set_number(effect, "u_metallic", material->specular_glossiness ? 0 : material->metallic);
    effect_set_number(effect, "u_roughness", material->roughness);
    effect_set_number(effect, "u_occlusionStrength", material->occlusion_strength);
    lighting_add_environment(effect, &plan->setup->view);
    lighting_add_occlusion(effect, step);
    lighting_add_lights(effect, step);
    if (glass && !behind && plan_find_earlier(step, STEP_BEHIND_GLASS))
        add_what_is_behind(plan, effect, use);
    struct wanted_maps maps = lobes_add(effect, use);
    maps.own |= add_normals(effect, use, varyings) | MAP_BIT(MAP_OCCLUSION) | MAP_BIT(MAP_EMISSIVE) |
                (material->specular_glossiness ? 0 : MAP_BIT(MAP_METALLIC_ROUGHNESS));
    return maps;
}

static unsigned add_opacity(struct effect *effect, const struct material_use *use, enum material_output output)
{
    bool glass = material_is_glass(use);
    effect->shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "material/opacity.frag";
    effect_define_if(effect, "TRANSMISSION", glass);
    effect_set_number(effect, "u_transmission", use->material.transmission);
    effect_set_number(effect, "u_metallic", use->material.specular_glossiness ? 0 : use->material.metallic);
    effect_define_if(effect, "SHADOW_MAP", output == OUTPUT_SOLID);
    effect_set_number(effect, "u_leastOpacity", output == OUTPUT_SOLID ? 0.5 : 0.01);
    return glass ? MAP_BIT(MAP_TRANSMISSION) | MAP_BIT(MAP_METALLIC_ROUGHNESS) : 0;
}

/* Returns whether the step has that output. */
static bool add_output(struct effect *effect, const struct step *step, const char *macro, const char *name)
{
    int location = step_find_output(&step->desc.target, name);
    if (location >= 0)
        effect_define(effect, macro, text_format(effect->arena, "%d", location));
    return location >= 0;
}

static unsigned add_channels(struct effect *effect, const struct step *step, const struct material_use *use,
                             struct varyings *varyings)
{
    effect->shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "material/channel.frag";
    add_output(effect, step, "GEOMETRY", STEP_GEOMETRY);
    unsigned maps = add_output(effect, step, "ALBEDO", channel_names[CHANNEL_ALBEDO]) ? BASE_MAPS : 0;
    if (add_output(effect, step, "NORMAL", channel_names[CHANNEL_NORMAL]))
        maps |= add_normals(effect, use, varyings);
    return step->plan->setup->view.normal_maps ? maps : maps & ~MAP_BIT(MAP_NORMAL);
}

static void add_layer_search(struct effect *effect, const struct material_use *use)
{
    effect->shader.stages[STAGE_FRAGMENT] = EFFECT_SHADERS "material/layer.frag";
    effect_define_if(effect, "TRANSMISSION", material_is_glass(use));
}

bool shading_add(struct effect *effect, const struct shading_request *request, struct varyings *out, struct error *err)
{
    struct assets *assets = request->step->plan->cache->assets;
    struct material_use copy = request->draw->group->use;
    const struct material_use *use = &copy;
    enum material_output output = request->draw->output;
    bool casts = output == OUTPUT_OPACITY || output == OUTPUT_SOLID;
    copy.uber = request->uber;
    if (output_is_lit(output) && relief_add(effect, request->step, use))
        glm_vec3_one(copy.material.color);
    *out = (struct varyings){0};
    add_surface(effect, use, !casts, out);
    if (request->step->desc.built_in && text_equal(request->step->desc.name, STEP_POINT_DEPTH))
        relief_add_depth(effect, request->step);
    effect_define_if(effect, "PREMULTIPLIED", material_is_glass(use) && request->draw->blend == BLEND_REPLACE);
    struct wanted_maps maps = {0};
    if (request->for_layers)
        add_layer_search(effect, use);
    else if (output_is_lit(output))
        maps = add_light(request->step, effect, use, output, out);
    else
        maps.own = casts ? add_opacity(effect, use, output) : add_channels(effect, request->step, use, out);
    if (casts || output_is_lit(output) || material_has_holes(use))
        maps.own |= BASE_MAPS;
    add_alpha(effect, &copy, request, &maps);
    return maps_add(effect, use, maps, request->sampler, assets, &out->uv_sets, err);
}
