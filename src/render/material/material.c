#include "render/material/material.h"

#include "image/colour.h"

bool material_has_attribute(const struct material_use *use, const char *name)
{
    return attributes_find(&use->surface->mesh.vertices, name) || entries_find(&use->object->attributes, name) ||
           attributes_find(&use->object->instances, name);
}

bool material_has_normals(const struct material_use *use)
{
    return !use->surface->flat && material_has_attribute(use, ATTRIBUTE_NORMAL);
}

bool material_has_colours(const struct material_use *use)
{
    return use->view->shading == SHADING_LIT && material_has_attribute(use, ATTRIBUTE_COLOR);
}

/* What stands in for the material under a view's shading. */
static struct material replaced(const struct material *material, enum shading shading)
{
    static const vec4s colours[] = {
        [SHADING_WIREFRAME] = {{0.17F, 0.45F, 0.89F, 1}}, [SHADING_CLAY] = {{0.62F, 0.52F, 0.44F, 1}}};
    struct material plain = material_neutral;
    for (int c = 0; c < 4; c++)
        plain.color[c] = colours[shading].raw[c];
    plain.metallic = 0;
    plain.roughness = 0.8;
    plain.double_sided = true;
    plain.unlit = shading == SHADING_WIREFRAME;
    if (shading == SHADING_NORMALS) {
        plain.maps[MAP_NORMAL] = material->maps[MAP_NORMAL];
        plain.normal_scale = material->normal_scale;
    }
    return plain;
}

static void paint(struct material *material, vec4s encoded)
{
    for (int c = 0; c < 3; c++)
        material->color[c] = colour_to_linear(encoded.raw[c]);
    material->color[3] = encoded.w;
    material->alpha = encoded.w < 1 ? ALPHA_BLEND : material->alpha;
}

struct material_use material_use_of(const struct setup_object *given, size_t part)
{
    struct material_use use = {given->object, &given->view, given->object->model->parts[part].surface};
    if (use.surface->cap && use.view->shading != SHADING_NORMALS && use.view->shading != SHADING_WIREFRAME) {
        use.material = *use.surface->material;
        return use;
    }
    use.material = material_resolve(setup_material(given, part), &use.object->material,
                                    material_has_attribute(&use, ATTRIBUTE_COLOR));
    if (use.material.stand_in && VIEW_GIVES(use.view, color))
        paint(&use.material, use.view->color);
    if (use.view->shading != SHADING_LIT)
        use.material = replaced(&use.material, use.view->shading);
    return use;
}

bool material_is_translucent(const struct material_use *use)
{
    const struct material *material = &use->material;
    if (material->alpha != ALPHA_AUTO || material_is_glass(use))
        return material->alpha == ALPHA_BLEND;
    return material->color[3] < 1 || material->maps[MAP_COLOR].texture || material_has_attribute(use, ATTRIBUTE_COLOR);
}

bool material_is_glass(const struct material_use *use)
{
    const struct material *material = &use->material;
    return material->transmission > 0 && !material->unlit && mesh_has_surface(&use->surface->mesh) &&
           (material->metallic < 1 || material->specular_glossiness || material->maps[MAP_METALLIC_ROUGHNESS].texture);
}

const char *material_coordinates(const struct material_use *use, const struct map_use *map)
{
    const char *name = mesh_texcoord_names[map->uv_set];
    return attributes_find(&use->surface->mesh.vertices, name) ? name : ATTRIBUTE_TEXCOORD;
}

bool material_needs_tangents(const struct material_use *use)
{
    const struct material *material = &use->material;
    return material->maps[MAP_NORMAL].texture || material->maps[MAP_CLEARCOAT_NORMAL].texture ||
           material->anisotropy > 0;
}

struct tangent_space material_tangent_space(const struct material_use *use)
{
    const struct map_use *maps = use->material.maps;
    const struct map_use *map = &maps[maps[MAP_NORMAL].texture       ? MAP_NORMAL
                                      : use->material.anisotropy > 0 ? MAP_ANISOTROPY
                                                                     : MAP_CLEARCOAT_NORMAL];
    struct tangent_space space = tangents_plain_space(object_counts_vertices(use->object));
    if (!map->texture)
        return space;
    space.uv_set = attributes_find(&use->surface->mesh.vertices, mesh_texcoord_names[map->uv_set]) ? map->uv_set : 0;
    mat3s transform = material_map_transform(map);
    for (int c = 0; c < 2; c++) {
        space.transform[0][c] = transform.raw[c][0];
        space.transform[1][c] = transform.raw[c][1] * (map->texture->top_down ? -1.0F : 1.0F);
    }
    return space;
}
