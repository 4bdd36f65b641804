/* From the materials of OBJ, FBX, COLLADA and the rest to the nearest metallic-roughness one. */
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "image/colour.h"
#include "scene/importer.h"

static const char *last_part(const char *name)
{
    const char *backslash = strrchr(path_name(name), '\\');
    return backslash ? backslash + 1 : path_name(name);
}

static struct texture *embedded_texture(struct importer *importer, const struct aiTexture *given, const char *name)
{
    struct picture picture = {.path = name};
    if (!given->mHeight) {
        picture.data = arena_copy(importer->arena, given->pcData, picture.size = given->mWidth, 1);
        return import_texture(importer, picture);
    }
    struct image *image = &picture.pixels;
    *image = (struct image){.width = (int)given->mWidth, .height = (int)given->mHeight};
    image->pixels = arena_zeroed(importer->arena, image_area(image), 4);
    for (size_t i = 0; i < image_area(image); i++)
        memcpy(image->pixels + i * 4,
               (uint8_t[]){given->pcData[i].r, given->pcData[i].g, given->pcData[i].b, given->pcData[i].a}, 4);
    return import_texture(importer, picture);
}

static struct texture *texture_named(struct importer *importer, const char *name)
{
    for (unsigned i = 0; i < importer->source->mNumTextures; i++) {
        const struct aiTexture *given = importer->source->mTextures[i];
        if (text_equal(name, text_format(&importer->scratch, "*%u", i)) ||
            strcasecmp(last_part(given->mFilename.data), last_part(name)) == 0)
            return embedded_texture(importer, given, name);
    }
    return import_texture_file(importer, name);
}

static void read_maps(struct importer *importer, const struct aiMaterial *source, struct material *material)
{
    static const struct {
        enum material_map map;
        enum aiTextureType type;
    } kinds[] = {
        {MAP_COLOR, aiTextureType_BASE_COLOR},  {MAP_COLOR, aiTextureType_DIFFUSE},
        {MAP_NORMAL, aiTextureType_NORMALS},    {MAP_NORMAL, aiTextureType_NORMAL_CAMERA},
        {MAP_EMISSIVE, aiTextureType_EMISSIVE}, {MAP_OCCLUSION, aiTextureType_AMBIENT_OCCLUSION},
        {MAP_OPACITY, aiTextureType_OPACITY},
    };
    /* Maps that are not drawn are still the model's files, and must not be overwritten. */
    for (unsigned type = aiTextureType_DIFFUSE; type <= aiTextureType_UNKNOWN; type++) {
        const char *name = assimp_text(importer, source, "$tex.file", type), *path;
        if (*name && import_find_file(importer, name, &path))
            strings_add(&importer->scene->assets.paths, path);
    }
    const char *names[MAP_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *name = assimp_text(importer, source, "$tex.file", kinds[i].type);
        enum material_map map = kinds[i].map;
        /* An opacity map that is the colour map means that one's alpha. */
        if (!*name || names[map] || (map == MAP_OPACITY && names[MAP_COLOR] && text_equal(name, names[MAP_COLOR])))
            continue;
        names[map] = name;
        material->maps[map].texture = texture_named(importer, name);
    }
}

static void read_colour(const struct aiMaterial *source, const char *key, const struct map_use *map, float *out)
{
    float rgba[4] = {0, 0, 0, 1};
    bool given = assimp_floats(source, key, rgba, 4);
    /* Exporters write a grey or black stand-in beside a map, which is not meant to darken it. */
    for (int c = 0; c < 3 && (given || map->texture); c++)
        out[c] = map->texture ? 1 : colour_to_linear(glm_clamp_zo(rgba[c]));
    out[3] = rgba[3] > 0 ? glm_clamp_zo(rgba[3]) : 1;
}

static bool has_holes(struct importer *importer, const struct texture *texture)
{
    struct error checked_on_import;
    const struct image *image =
        texture ? assets_image(&importer->scene->assets, texture->pictures, NOWHERE, &checked_on_import) : NULL;
    return image && !image->opaque;
}

static void read_material(struct importer *importer, const struct aiMaterial *source, struct material *material)
{
    *material = material_default;
    material->name = assimp_text(importer, source, "?mat.name", 0);
    read_maps(importer, source, material);
    /* Assimp makes a material up for meshes that have none. */
    if (!material->maps[MAP_COLOR].texture &&
        (text_equal(material->name, AI_DEFAULT_MATERIAL_NAME) || path_has_extension(importer->path, ".stl .ply"))) {
        material->name = NULL;
        return;
    }
    read_colour(source, "$clr.diffuse", &material->maps[MAP_COLOR], material->color);
    read_colour(source, "$clr.emissive", &material->maps[MAP_EMISSIVE], material->emissive);
    float value = 0;
    if (assimp_floats(source, "$mat.metallicFactor", &value, 1))
        material->metallic = glm_clamp_zo(value);
    if (assimp_floats(source, "$mat.roughnessFactor", &value, 1) && value > 0 &&
        path_has_extension(importer->path, ".obj"))
        material->roughness = glm_clamp_zo(value);
    else if (assimp_floats(source, "$mat.shininess", &value, 1) && value > 0)
        material->roughness = fmin(pow(2 / (value + 2), 0.25), 0.7); /* the lobe as wide as Phong's */
    /* An opacity of 0 comes from exporters that confuse it with transparency. */
    if (assimp_floats(source, "$mat.opacity", &value, 1) && value > 0 && value < 1)
        material->color[3] = value;
    material->alpha = material->color[3] < 1 ? ALPHA_BLEND
                      : material->maps[MAP_OPACITY].texture || has_holes(importer, material->maps[MAP_COLOR].texture)
                          ? ALPHA_MASK
                          : ALPHA_OPAQUE;
}

void import_materials(struct importer *importer)
{
    size_t count = importer->model->material_count = importer->source->mNumMaterials;
    importer->materials = arena_zeroed(importer->arena, count, sizeof *importer->materials);
    bool *used = arena_zeroed(&importer->scratch, count, sizeof *used);
    for (unsigned i = 0; i < importer->source->mNumMeshes; i++) {
        size_t index = importer->source->mMeshes[i]->mMaterialIndex;
        if (index < count && !used[index])
            read_material(importer, importer->source->mMaterials[index], &importer->materials[index]);
        if (index < count)
            used[index] = true;
    }
}
