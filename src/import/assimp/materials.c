/* From the materials of FBX, COLLADA and the rest to the nearest metallic-roughness one. */
#include <string.h>
#include <strings.h>

#include "base/files/path.h"
#include "image/colour.h"
#include "import/assimp/reader.h"

static const char *last_part(const char *name)
{
    const char *backslash = strrchr(path_name(name), '\\');
    return backslash ? backslash + 1 : path_name(name);
}

static struct texture *embedded_texture(struct assimp_reader *reader, const struct aiTexture *given, const char *name)
{
    if (!given->mHeight)
        return import_texture(reader->importer,
                              bitmap_from_bytes(arena_copy(reader->importer->arena, given->pcData, given->mWidth, 1),
                                                given->mWidth, name));
    struct image *image = &(struct image){.width = (int)given->mWidth, .height = (int)given->mHeight};
    image->pixels = arena_zeroed(reader->importer->arena, image_area(image), 4);
    for (size_t i = 0; i < image_area(image); i++)
        memcpy(image->pixels + i * 4,
               (uint8_t[]){given->pcData[i].r, given->pcData[i].g, given->pcData[i].b, given->pcData[i].a}, 4);
    return import_texture(reader->importer, bitmap_from_pixels(*image));
}

static struct texture *texture_named(struct assimp_reader *reader, const char *name)
{
    for (unsigned i = 0; i < reader->source->mNumTextures; i++) {
        const struct aiTexture *given = reader->source->mTextures[i];
        if (!text_equal(name, text_format(&reader->importer->scratch, "*%u", i)) &&
            strcasecmp(last_part(given->mFilename.data), last_part(name)) != 0)
            continue;
        /* Each use has its own sampling, and all share the bitmap. */
        const struct texture **first = &reader->embedded[i];
        *first = *first ? *first : embedded_texture(reader, given, name);
        return *first ? arena_copy(reader->importer->arena, *first, 1, sizeof **first) : NULL;
    }
    bool x3d = path_has_extension(reader->importer->path, ".x3d");
    return import_texture_file(reader->importer, x3d ? x3d_texture_name(&reader->importer->scratch, name) : name);
}

static void read_transform(struct assimp_reader *reader, const struct aiMaterial *source, unsigned type,
                           struct map_use *use)
{
    float given[5] = {0, 0, 1, 1, 0}, *offset = given, *scale = given + 2, *rotation = given + 4;
    assimp_floats(source, "$tex.uvtrafo", type, given, COUNT_OF(given));
    bool moved = offset[0] != 0 || offset[1] != 0 || scale[0] != 1 || scale[1] != 1;
    /* Each format turns about another point, and the rarer ones also scale and move in other ways. */
    use->transformed =
        moved && path_has_extension(reader->importer->path, ".fbx .dae") && isnormal(scale[0] * scale[1]);
    use->transform = (mat3s){{{scale[0], 0, 0}, {0, scale[1], 0}, {offset[0], offset[1], 1}}};
    if (*rotation != 0 || moved != use->transformed)
        losses_warn(reader, WARNING_APPROXIMATED, "texture transforms");
}

static void read_use(struct assimp_reader *reader, const struct aiMaterial *source, unsigned type, const char *name,
                     struct map_use *use)
{
    struct texture *texture = texture_named(reader, name);
    use->texture = texture;
    if (!texture)
        return;
    for (int i = 0; i < 2; i++) {
        float mode = aiTextureMapMode_Wrap;
        assimp_floats(source, i ? "$tex.mapmodev" : "$tex.mapmodeu", type, &mode, 1);
        texture->sampling.wrap[i] = mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
                                    : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                                      : WRAP_CLAMP;
    }
    /* For COLLADA, Assimp guesses the set from a digit in its name. */
    float set = 0;
    if (reader->fbx && assimp_floats(source, "$tex.uvwsrc", type, &set, 1) && set > 0 && set < MESH_MAX_UV_SETS)
        use->uv_set = (int)set;
    read_transform(reader, source, type, use);
}

static void note_other_maps(struct assimp_reader *reader, const struct aiMaterial *source)
{
    static const char *const undrawn[aiTextureType_UNKNOWN + 1] = {
        [aiTextureType_AMBIENT] = "ambient maps",
        [aiTextureType_LIGHTMAP] = "light maps",
        [aiTextureType_REFLECTION] = "reflection maps",
    };
    for (unsigned type = aiTextureType_DIFFUSE; type < COUNT_OF(undrawn); type++) {
        const char *name = assimp_text(reader, source, "$tex.file", type);
        import_note_file(reader->importer, name);
        /* Assimp gives a COLLADA's ambient map, which is mostly the colour map again, as a light map. */
        if (*name && undrawn[type] &&
            !text_equal(name, assimp_text(reader, source, "$tex.file", aiTextureType_DIFFUSE)))
            losses_warn(reader, WARNING_APPROXIMATED, undrawn[type]);
    }
}

static void read_maps(struct assimp_reader *reader, const struct aiMaterial *source, struct material *material)
{
    static const struct {
        enum material_map map;
        enum aiTextureType type;
    } kinds[] = {
        {MAP_COLOR, aiTextureType_BASE_COLOR},
        {MAP_COLOR, aiTextureType_DIFFUSE},
        {MAP_EMISSIVE, aiTextureType_EMISSION_COLOR},
        {MAP_EMISSIVE, aiTextureType_EMISSIVE},
        {MAP_OCCLUSION, aiTextureType_AMBIENT_OCCLUSION},
        {MAP_OPACITY, aiTextureType_OPACITY},
        {MAP_SPECULAR_COLOR, aiTextureType_SPECULAR},
    };
    note_other_maps(reader, source);
    const char *names[MAP_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *name = assimp_text(reader, source, "$tex.file", kinds[i].type);
        enum material_map map = kinds[i].map;
        /* An opacity map that is the colour map means that one's alpha. */
        if (!*name || names[map] || (map == MAP_OPACITY && names[MAP_COLOR] && text_equal(name, names[MAP_COLOR])))
            continue;
        names[map] = name;
        read_use(reader, source, kinds[i].type, name, &material->maps[map]);
    }
}

static struct map_source source_of(struct assimp_reader *reader, const struct aiMaterial *source, unsigned type)
{
    struct map_source map = {.gain = 1};
    const char *name = assimp_text(reader, source, "$tex.file", type);
    if (*name)
        read_use(reader, source, type, name, &map.use);
    return map;
}

static void read_bump_maps(struct assimp_reader *reader, const struct aiMaterial *source, struct material *material)
{
    static const enum aiTextureType types[MOST_BUMP_MAPS] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA,
                                                             aiTextureType_HEIGHT, aiTextureType_DISPLACEMENT};
    struct map_source maps[MOST_BUMP_MAPS] = {0};
    const char *names[MOST_BUMP_MAPS];
    for (size_t i = 0; i < MOST_BUMP_MAPS; i++) {
        names[i] = assimp_text(reader, source, "$tex.file", types[i]);
        bool repeats = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            repeats |= text_equal(names[i], names[earlier]);
        if (!repeats)
            maps[i] = source_of(reader, source, types[i]);
        /* Assimp gives a COLLADA's bump map as a normal map. */
        maps[i].normals = reader->fbx && types[i] != aiTextureType_HEIGHT && types[i] != aiTextureType_DISPLACEMENT;
    }
    if (derived_maps_set_bumps(&reader->derived, maps, material) && maps[MOST_BUMP_MAPS - 1].use.texture)
        losses_warn(reader, WARNING_APPROXIMATED, "displacement, which is shaded as bumps");
}

static void read_finish_maps(struct assimp_reader *reader, const struct aiMaterial *source, float shininess,
                             struct material *material)
{
    enum { ROUGHNESS = 1, METALNESS = 2 }; /* glTF's channels */
    struct map_source maps[4] = {0};
    maps[ROUGHNESS] = source_of(reader, source, aiTextureType_DIFFUSE_ROUGHNESS);
    maps[METALNESS] = source_of(reader, source, aiTextureType_METALNESS);
    const char *name = assimp_text(reader, source, "$tex.file", aiTextureType_SHININESS);
    if (!maps[ROUGHNESS].use.texture) {
        struct map_source shiny = source_of(reader, source, aiTextureType_SHININESS);
        maps[ROUGHNESS] = reader->by_blender ? shiny : derived_maps_shininess(shiny, name, shininess);
    }
    material->maps[MAP_METALLIC_ROUGHNESS] = derived_maps_pack(&reader->derived, maps);
    material->roughness = maps[ROUGHNESS].use.texture ? 1 : material->roughness;
    material->metallic = maps[METALNESS].use.texture ? 1 : material->metallic;
}

static void read_colour(const struct aiMaterial *source, const char *key, const struct map_use *map, float *out)
{
    float rgba[4] = {0, 0, 0, 1};
    bool given = assimp_floats(source, key, 0, rgba, 4);
    /* Exporters write a grey or black stand-in beside a map, which is not meant to darken it. */
    for (int c = 0; c < 3 && (given || map->texture); c++)
        out[c] = map->texture ? 1 : colour_to_linear(glm_clamp_zo(rgba[c]));
    out[3] = rgba[3] > 0 ? glm_clamp_zo(rgba[3]) : 1;
}

/* Assimp makes a material up for meshes that have none. */
static bool is_made_up(const struct assimp_reader *reader, const char *name)
{
    return text_equal(name, AI_DEFAULT_MATERIAL_NAME) || text_equal(name, "%%%DEFAULT") ||
           text_equal(name, "<IFCDefault>") || path_has_extension(reader->importer->path, ".off");
}

static void read_material(struct assimp_reader *reader, const struct aiMaterial *source, struct material *material)
{
    *material = material_default(false);
    material->name = assimp_text(reader, source, "?mat.name", 0);
    read_maps(reader, source, material);
    if (!material->maps[MAP_COLOR].texture && is_made_up(reader, material->name)) {
        material->name = NULL;
        return;
    }
    material->stand_in = false;
    read_colour(source, "$clr.diffuse", &material->maps[MAP_COLOR], material->color);
    read_colour(source, "$clr.emissive", &material->maps[MAP_EMISSIVE], material->emissive);
    float value = 0;
    if (assimp_floats(source, "$mat.metallicFactor", 0, &value, 1))
        material->metallic = glm_clamp_zo(value);
    float shininess = 0;
    if (assimp_floats(source, "$mat.shininess", 0, &shininess, 1) && shininess > 0)
        material->roughness = import_roughness(shininess);
    read_finish_maps(reader, source, shininess, material);
    read_bump_maps(reader, source, material);
    derived_maps_set_specular(material->maps[MAP_SPECULAR_COLOR], material);
    material->maps[MAP_OPACITY] =
        derived_maps_opacity(&reader->derived, (struct map_source){material->maps[MAP_OPACITY], .gain = 1});
    if (assimp_floats(source, "$mat.opacity", 0, &value, 1) && value >= 0 && value < 1)
        material->color[3] = value > 0 || material->color[3] == 1 ? value : material->color[3];
    material->alpha = import_alpha_mode(reader->importer, material);
}

void import_materials(struct assimp_reader *reader)
{
    size_t count = reader->importer->model->material_count = reader->source->mNumMaterials;
    reader->materials = arena_zeroed(reader->importer->arena, count, sizeof *reader->materials);
    reader->importer->unsettled = reader->materials;
    reader->embedded = arena_zeroed(&reader->importer->scratch, reader->source->mNumTextures, sizeof(void *));
    reader->derived.importer = reader->importer;
    bool *used = arena_zeroed(&reader->importer->scratch, count, sizeof *used);
    for (unsigned i = 0; i < reader->source->mNumMeshes; i++) {
        size_t index = reader->source->mMeshes[i]->mMaterialIndex;
        if (index < count && !used[index])
            read_material(reader, reader->source->mMaterials[index], &reader->materials[index]);
        if (index < count)
            used[index] = true;
        /* An X3D's vertex colours stand in for the diffuse colour. */
        if (index < count && reader->source->mMeshes[i]->mColors[0] &&
            path_has_extension(reader->importer->path, ".x3d"))
            vec3_store(reader->materials[index].color, 0, GLMS_VEC3_ONE);
    }
    derived_maps_finish(&reader->derived);
}
