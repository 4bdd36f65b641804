#include "import/formats.h"
#include "unit.h"

struct fixture {
    struct model model;
    struct arena arena;
    struct assets assets;
    struct warnings warnings;
};

/* A PNG of one pixel, and three vertices at the origin. Apostrophes stand for quotation marks. */
static const char document[] =
    "{'asset': {'version': '2.0'}, 'accessors': [{'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
    "'images': [{'uri': "
    "'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4z8DwHwAFAAH/"
    "iZk9HQAAAABJRU5ErkJggg=='}],"
    "'textures': [{'source': 0}, {'source': 0}],"
    "'nodes': [{'mesh': 0, 'children': [1]}, {'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
    "'cameras': [{'type': 'orthographic', 'orthographic': {'xmag': 3, 'ymag': 2, 'znear': 1, 'zfar': 9}}],"
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0,"
    "  'extensions': {'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [1]}]}}}]}],"
    "'extensions': {'KHR_materials_variants': {'variants': [{'name': 'a'}, {'name': 'b'}]},"
    "  'KHR_lights_punctual': {'lights': [{'type': 'spot', 'spot': {'innerConeAngle': 0.5}, 'range': 4}]}},"
    "'materials': [{'emissiveFactor': [0.5, 0, 0], 'extensions': {"
    "    'KHR_materials_emissive_strength': {'emissiveStrength': 6}, 'KHR_materials_volume': {'thicknessFactor': 2},"
    "    'KHR_materials_anisotropy': {'anisotropyRotation': 1.5707963},"
    "    'KHR_materials_clearcoat': {'clearcoatNormalTexture': {'index': 0, 'scale': 0.25, 'texCoord': 2}}}},"
    "  {'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 0]}, 'extensions': {"
    "    'KHR_materials_pbrSpecularGlossiness': {'specularFactor': [0, 0.5, 0], 'diffuseTexture': {'index': 1}}}}]}";

static const struct model *import(struct fixture *fixture)
{
    struct error err;
    struct importer importer = {"a.gltf",
                                .model = &fixture->model,
                                .arena = &fixture->arena,
                                .assets = &fixture->assets,
                                .warnings = &fixture->warnings,
                                .err = &err};
    for (const char *c = document; *c; c++)
        buffer_append(&importer.file, *c == '\'' ? "\"" : c, 1);
    assert_true(gltf_import(&importer));
    assert_int_equal(fixture->warnings.count, 0);
    buffer_finish(&importer.file);
    arena_finish(&importer.scratch);
    return &fixture->model;
}

static void finish(struct fixture *fixture)
{
    assets_finish(&fixture->assets);
    arena_finish(&fixture->arena);
}

TEST(gltf_materials_are_read_in_the_models_units)
{
    struct fixture fixture = {0};
    const struct material *coated = import(&fixture)->materials, *glossy = coated + 1;
    assert_true(coated->emissive[0] == 3 && coated->thickness == 2 && isinf(coated->attenuation_distance));
    assert_float_equal(coated->anisotropy_rotation, 90, 1e-4);
    assert_true(coated->clearcoat_normal_scale == 0.25 && coated->maps[MAP_CLEARCOAT_NORMAL].uv_set == 2);
    assert_true(glossy->specular_glossiness && glossy->color[3] == 1 && glossy->specular_color[1] == 0.5);
    finish(&fixture);
}

TEST(gltf_variants_share_one_copy_of_an_image)
{
    struct fixture fixture = {0};
    const struct surface *surface = import(&fixture)->parts[0].surface;
    assert_null(surface->variant_materials[0]);
    const struct bitmap *bitmap = surface->variant_materials[1]->maps[MAP_COLOR].texture->bitmaps;
    assert_non_null(bitmap);
    assert_ptr_equal(bitmap, surface->material->maps[MAP_CLEARCOAT_NORMAL].texture->bitmaps);
    finish(&fixture);
}

TEST(gltf_cameras_and_lights_are_read_in_the_models_units)
{
    struct fixture fixture = {0};
    const struct model *model = import(&fixture);
    const struct model_camera *camera = model->cameras;
    const struct light *light = &model->lights->light;
    assert_true(camera->height == 4 && camera->aspect == 1.5 && camera->near == 1 && camera->far == 9);
    assert_true(camera->node == model->lights->node && model->nodes[camera->node].parent == model->parts->node);
    assert_true(light->kind == LIGHT_SPOT && light->direction.z == -1 && light->range == 4);
    assert_float_equal(light->intensity, 1 / M_PI, 1e-6);
    assert_float_equal(light->inner_cone, 28.648, 1e-3);
    assert_float_equal(light->outer_cone, 45, 1e-4);
    finish(&fixture);
}
