/* From Assimp's materials, which are Phong's, to the nearest metallic-roughness one. */
#include <stdlib.h>
#include <string.h>

#include "image/colour.h"
#include "import/assimp/reader.h"

/* One that a glTF holds is named by a star and a number. Each use has its own sampling, and all share the bitmap. */
static struct texture *texture_named(struct assimp_reader *reader, const char *name)
{
    struct importer *importer = reader->importer;
    size_t index = *name == '*' ? strtoul(name + 1, NULL, 10) : SIZE_MAX;
    if (index >= reader->source->mNumTextures || reader->source->mTextures[index]->mHeight)
        return import_texture_file(importer,
                                   assimp_reads(reader, ".x3d") ? x3d_texture_name(&importer->scratch, name) : name);
    const struct aiTexture *given = reader->source->mTextures[index];
    const struct texture **first = &reader->embedded[index];
    if (!*first)
        *first =
            import_texture(importer, bitmap_from_bytes(arena_copy(importer->arena, given->pcData, given->mWidth, 1),
                                                       given->mWidth, name));
    return *first ? arena_copy(importer->arena, *first, 1, sizeof **first) : NULL;
}

/* An X3D moves its coordinates, turns them, and scales them. A 3DS tiles about the middle; programs differ on the rest.
 */
static void read_transform(struct assimp_reader *reader, const struct aiMaterial *source, unsigned type,
                           struct map_use *use)
{
    float given[5] = {0, 0, 1, 1, 0}, *offset = given, *scale = given + 2, *angle = given + 4;
    assimp_floats(source, "$tex.uvtrafo", type, given, COUNT_OF(given));
    bool moved = offset[0] != 0 || offset[1] != 0 || *angle != 0, x3d = assimp_reads(reader, ".x3d");
    use->transformed = moved || scale[0] != 1 || scale[1] != 1;
    if (!isnormal(scale[0] * scale[1]) || !isfinite(offset[0] + offset[1] + *angle) || (moved && !x3d)) {
        losses_warn(reader, "textures' offsets and rotations");
        use->transformed = false;
    }
    float c = cosf(*angle), s = sinf(*angle);
    use->transform = (mat3s){{{scale[0] * c, scale[1] * s, 0}, {-scale[0] * s, scale[1] * c, 0}, {0, 0, 1}}};
    /* Assimp has doubled the scale of a mirrored tile. */
    float middle = use->texture->sampling.wrap[0] == WRAP_MIRROR ? 1 : 0.5F;
    use->transform.col[2] = x3d ? glms_mat3_mulv(use->transform, (vec3s){{offset[0], offset[1], 1}})
                                : (vec3s){{middle - scale[0] / 2, middle - scale[1] / 2, 1}};
}

/* For an X3D, Assimp gives one byte that says whether the map repeats. */
static enum wrap read_wrap(const struct aiMaterial *source, const char *key, unsigned type)
{
    for (unsigned i = 0; i < source->mNumProperties; i++) {
        const struct aiMaterialProperty *property = source->mProperties[i];
        if (property->mSemantic != type || !property->mDataLength || !text_equal(property->mKey.data, key))
            continue;
        int mode = (unsigned char)*property->mData;
        if (property->mDataLength == 1)
            return mode ? WRAP_REPEAT : WRAP_CLAMP;
        return mode == aiTextureMapMode_Wrap ? WRAP_REPEAT : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR : WRAP_CLAMP;
    }
    return WRAP_REPEAT;
}

static const char *map_name(struct assimp_reader *reader, const struct aiMaterial *source, unsigned type)
{
    return assimp_text(reader, source, "$tex.file", type);
}

static struct map_source read_map(struct assimp_reader *reader, const struct aiMaterial *source, unsigned type)
{
    const char *name = map_name(reader, source, type);
    struct texture *texture = *name ? texture_named(reader, name) : NULL;
    struct map_source map = {.use.texture = texture, .gain = 1};
    if (texture) {
        texture->sampling.wrap[0] = read_wrap(source, "$tex.mapmodeu", type);
        texture->sampling.wrap[1] = read_wrap(source, "$tex.mapmodev", type);
        read_transform(reader, source, type, &map.use);
    }
    return map;
}

/* The environment stands in for ambient and reflection maps, as it does for an OBJ's. */
static void note_other_maps(struct assimp_reader *reader, const struct aiMaterial *source)
{
    static const enum aiTextureType types[] = {aiTextureType_AMBIENT, aiTextureType_REFLECTION};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const char *name = map_name(reader, source, types[i]);
        import_note_file(reader->importer, name);
        if (*name && !text_equal(name, map_name(reader, source, aiTextureType_DIFFUSE)))
            importer_warn(reader->importer, WARNING_APPROXIMATED, NULL,
                          "the environment stands in for ambient and reflection maps");
    }
}

static void read_finish(struct assimp_reader *reader, const struct aiMaterial *source, struct material *material)
{
    enum { ROUGHNESS = 1, X3D_SHININESS = 128 }; /* glTF's channel; the exponent that 1 stands for */
    float shininess = 0;
    if (assimp_floats(source, "$mat.shininess", 0, &shininess, 1) && shininess > 0)
        material->roughness = import_roughness((double)shininess * (assimp_reads(reader, ".x3d") ? X3D_SHININESS : 1));
    struct map_source packed[4] = {0}, bumps[MOST_BUMP_MAPS] = {read_map(reader, source, aiTextureType_HEIGHT)};
    packed[ROUGHNESS] = derived_maps_shininess(read_map(reader, source, aiTextureType_SHININESS),
                                               map_name(reader, source, aiTextureType_SHININESS), shininess);
    material->maps[MAP_METALLIC_ROUGHNESS] = derived_maps_pack(&reader->derived, packed);
    material->roughness = packed[ROUGHNESS].use.texture ? 1 : material->roughness;
    derived_maps_set_bumps(&reader->derived, bumps, material);
    derived_maps_set_specular(read_map(reader, source, aiTextureType_SPECULAR).use, material);
}

static void read_opacity(struct assimp_reader *reader, const struct aiMaterial *source, struct material *material)
{
    /* An opacity map that is the colour map means that one's alpha. */
    if (!text_equal(map_name(reader, source, aiTextureType_OPACITY), map_name(reader, source, aiTextureType_DIFFUSE)))
        material->maps[MAP_OPACITY] =
            derived_maps_opacity(&reader->derived, read_map(reader, source, aiTextureType_OPACITY));
    float value = 0;
    if (assimp_floats(source, "$mat.opacity", 0, &value, 1) && value >= 0 && value < 1)
        material->color[3] = value > 0 || material->color[3] == 1 ? value : material->color[3];
    material->alpha = import_alpha_mode(reader->importer, material);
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
static bool is_made_up(const struct aiMaterial *source, const char *name)
{
    if (!assimp_floats(source, "$clr.diffuse", 0, (float[4]){0}, 4))
        return true;
    return text_equal(name, AI_DEFAULT_MATERIAL_NAME) || text_equal(name, "%%%DEFAULT") ||
           text_equal(name, "<IFCDefault>");
}

static void read_material(struct assimp_reader *reader, const struct aiMaterial *source, struct material *material)
{
    struct map_use *maps = material->maps;
    *material = material_default(false);
    material->name = assimp_text(reader, source, "?mat.name", 0);
    maps[MAP_COLOR] = read_map(reader, source, aiTextureType_DIFFUSE).use;
    if (!maps[MAP_COLOR].texture && is_made_up(source, material->name)) {
        material->name = NULL;
        return;
    }
    material->stand_in = false;
    maps[MAP_EMISSIVE] = read_map(reader, source, aiTextureType_EMISSIVE).use;
    read_colour(source, "$clr.diffuse", &maps[MAP_COLOR], material->color);
    read_colour(source, "$clr.emissive", &maps[MAP_EMISSIVE], material->emissive);
    /* In these, a surface glows in the colours of its map. */
    if (assimp_reads(reader, ".3ds .ms3d") && !maps[MAP_EMISSIVE].texture &&
        glms_vec3_max(vec3_at(material->emissive, 0)) > 0)
        maps[MAP_EMISSIVE] = maps[MAP_COLOR];
    note_other_maps(reader, source);
    read_finish(reader, source, material);
    read_opacity(reader, source, material);
}

/* An X3D's vertex colours stand in for the material's. */
static void yield_to_colours(const struct aiMesh *mesh, struct material *material)
{
    vec3_store(material->color, 0, GLMS_VEC3_ONE);
    for (size_t i = 0; i < mesh->mNumVertices; i++)
        material->alpha = mesh->mColors[0][i].a < 1 ? ALPHA_BLEND : material->alpha;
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
        if (index < count && reader->source->mMeshes[i]->mColors[0] && assimp_reads(reader, ".x3d"))
            yield_to_colours(reader->source->mMeshes[i], &reader->materials[index]);
    }
    derived_maps_finish(&reader->derived);
}
