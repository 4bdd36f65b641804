#include "render/material/relief.h"

#include "image/colour.h"

/* A file's plain colour is mostly an exporter's default, but one that a scene gives is meant to be shown as it is. */
bool relief_applies(const struct material_use *use)
{
    const struct material *material = &use->material;
    const struct mesh *mesh = &use->surface->mesh;
    if (mesh->ranges[0].mode != DRAW_POINTS)
        return false;
    bool coloured =
        material_has_colours(use) || material->maps[MAP_COLOR].texture ||
        (use->view->shading == SHADING_LIT && !material_resolve(NULL, &use->object->material, false).stand_in);
    return mesh->points && mesh->vertices.rows && !coloured && !material->unlit && !material_has_normals(use) &&
           !object_has_own_shader(use->object);
}

void relief_add_depth(struct effect *effect, const struct step *step)
{
    effect_define_if(effect, "POINT_DEPTH", true);
    effect_set_number(effect, "u_cloudCount", ((const struct cloud *)step->desc.data)->count);
}

bool relief_add(struct effect *effect, const struct step *step, const struct material_use *use)
{
    const struct step *depths = plan_find_earlier(step, STEP_POINT_DEPTH);
    if (!depths || !relief_applies(use))
        return false;
    const struct cloud *cloud = depths->desc.data;
    const float *colour = use->material.color;
    /* A colour that is too dark to darken grows paler. */
    bool dark = colour_from_linear(fmaxf(colour[0], fmaxf(colour[1], colour[2]))) < 0.35F;
    float ends[2][3];
    for (int c = 0; c < 3; c++) {
        ends[1][c] = colour_from_linear(colour[c]);
        ends[0][c] = dark ? ends[1][c] + 0.55F : ends[1][c] * 0.3F;
    }
    effect_define_if(effect, "RELIEF", true);
    effect_set_texture(effect, "u_pointDepth", effect_step_texture(STEP_POINT_DEPTH, true));
    effect_set_floats(effect, "u_reliefColors", (const float *)ends, 6);
    effect_set_floats(effect, "u_cloud", glms_vec4(cloud->mean, cloud->radius).raw, 4);
    effect_set_floats(effect, "u_cloudCovariance", (const float *)&cloud->covariance, 9);
    return true;
}
