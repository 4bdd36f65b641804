/* From one of Assimp's meshes to a surface. */
#include <string.h>

#include "base/files/path.h"
#include "import/assimp/reader.h"
#include "model/crease.h"

static float *copy_vectors(struct assimp_reader *reader, const struct aiVector3D *vectors, size_t count)
{
    return vectors ? arena_copy(reader->importer->arena, vectors, count, sizeof *vectors) : NULL;
}

static void add_polygon(struct assimp_reader *reader, const struct aiFace *face, const float *points,
                        struct buffer *indices)
{
    struct polygon polygon = {points, face->mIndices, face->mNumIndices};
    if (reader->has_holes)
        holes_find(&polygon, &reader->importer->scratch);
    size_t count = polygon_triangle_count(&polygon) * 3;
    uint32_t *places = buffer_extend(indices, count * sizeof *places);
    if (!polygon_triangulate(&polygon, places))
        importer_warn(reader->importer, WARNING_PART_LEFT_OUT, "export it as triangles",
                      "a polygon is too intricate, and part of it is filled as if it were convex");
    for (size_t i = 0; i < count; i++)
        places[i] = polygon.corners[places[i]];
}

static bool add_faces(struct assimp_reader *reader, const struct aiMesh *source, struct mesh *mesh)
{
    static const enum draw_mode modes[] = {DRAW_POINTS, DRAW_POINTS, DRAW_LINES, DRAW_TRIANGLES};
    size_t corners = 0;
    for (unsigned i = 0; source->mFaces && i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        corners = face->mNumIndices > 3 ? 3 : face->mNumIndices > corners ? face->mNumIndices : corners;
        for (size_t c = 0; c < face->mNumIndices; c++)
            if (face->mIndices[c] >= source->mNumVertices)
                return importer_damaged(reader->importer, 0, "a face names a vertex that is not there");
    }
    struct buffer indices = {0};
    for (unsigned i = 0; corners && i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        if (face->mNumIndices == corners)
            buffer_append(&indices, face->mIndices, corners * sizeof *face->mIndices);
        else if (face->mNumIndices > corners)
            add_polygon(reader, face, mesh->points, &indices);
    }
    mesh->indices = arena_adopt(reader->importer->arena, indices.data);
    mesh->index_count = indices.size / sizeof *mesh->indices;
    mesh->ranges[mesh->range_count++] =
        (struct draw_range){modes[corners], 0, corners ? mesh->index_count : source->mNumVertices};
    return true;
}

static void add_texcoords(struct assimp_reader *reader, const struct aiVector3D *given, const char *name,
                          struct mesh *mesh)
{
    float *values = arena_zeroed(reader->importer->arena, mesh->vertices.rows * 2, sizeof *values);
    for (size_t i = 0; i < mesh->vertices.rows; i++)
        memcpy(values + i * 2, &given[i], 2 * sizeof *values);
    attributes_put(&mesh->vertices, name, 2, values);
}

static void add_tangents(struct assimp_reader *reader, const struct aiMesh *source, struct mesh *mesh)
{
    float *values = arena_zeroed(reader->importer->arena, mesh->vertices.rows * 4, sizeof *values);
    for (size_t i = 0; i < mesh->vertices.rows; i++) {
        vec3s tangent = vec3_at(&source->mTangents[i].x, 0), normal = vec3_at(&source->mNormals[i].x, 0);
        vec3_store(values + i * 4, 0, tangent);
        values[i * 4 + 3] =
            glms_vec3_dot(glms_vec3_cross(normal, tangent), vec3_at(&source->mBitangents[i].x, 0)) < 0 ? -1.0F : 1.0F;
    }
    attributes_put(&mesh->vertices, ATTRIBUTE_TANGENT, 4, values);
}

static bool is_level(struct aiColor4D colour, float level)
{
    return colour.r == level && colour.g == level && colour.b == level && colour.a == level;
}

static void add_colours(struct assimp_reader *reader, const struct aiMesh *source, struct mesh *mesh)
{
    struct aiColor4D *colours =
        arena_copy(reader->importer->arena, source->mColors[0], source->mNumVertices, sizeof *colours);
    /* Where an AMF or a DXF gives no colour, Assimp makes one up. */
    bool dxf = path_has_extension(reader->importer->path, ".dxf"),
         amf = path_has_extension(reader->importer->path, ".amf");
    size_t made_up = 0;
    vec4s plain = import_plain_colour();
    for (size_t i = 0; (dxf || amf) && i < source->mNumVertices; i++) {
        if (is_level(colours[i], dxf ? 0.6F : 0)) {
            colours[i] = (struct aiColor4D){plain.r, plain.g, plain.b, 1};
            made_up++;
        }
    }
    if (made_up == source->mNumVertices)
        return;
    import_scale_colours((vec4s *)colours, source->mNumVertices, false);
    attributes_put(&mesh->vertices, ATTRIBUTE_COLOR, 4, (const float *)colours);
}

static bool add_bones(struct assimp_reader *reader, const struct aiMesh *source, const struct aiNode *carrier,
                      struct surface *surface, const struct skin **skin)
{
    struct arena *arena = reader->importer->arena;
    mat4s correction = reader->fbx && source->mNumBones ? fbx_bind_correction(carrier) : glms_mat4_identity();
    size_t total = 0;
    for (unsigned b = 0; b < source->mNumBones; b++)
        total += source->mBones[b]->mNumWeights;
    struct joint *joints = arena_zeroed(arena, source->mNumBones, sizeof *joints);
    struct influence *influences = arena_zeroed(arena, total, sizeof *influences);
    for (unsigned b = 0; b < source->mNumBones; b++) {
        const struct aiBone *given = source->mBones[b];
        for (unsigned i = 0; i < given->mNumWeights; i++) {
            if (given->mWeights[i].mVertexId >= source->mNumVertices)
                return importer_damaged(reader->importer, 0, "a bone moves a vertex that is not there");
            influences[surface->influence_count++] =
                (struct influence){given->mWeights[i].mVertexId, b, given->mWeights[i].mWeight};
        }
        joints[b].node = find_node(reader, given->mName.data);
        if (joints[b].node < 0)
            return importer_damaged(reader->importer, 0, "a bone of a skin is not in the scene");
        joints[b].inverse_bind = glms_mat4_mul(assimp_matrix(&given->mOffsetMatrix), correction);
    }
    surface->influences = influences;
    struct skin made = {joints, source->mNumBones};
    *skin = source->mNumBones ? ARENA_CLONE(arena, made) : NULL;
    return true;
}

/* Assimp gives a target's whole values. */
static void add_offsets(const struct mesh *mesh, const char *name, float *whole, struct attributes *offsets)
{
    const struct attribute *base = attributes_find(&mesh->vertices, name);
    if (!whole || !base)
        return;
    for (size_t i = 0; i < mesh->vertices.rows * 3; i++)
        whole[i] -= base->values[i];
    attributes_put(offsets, name, 3, whole);
}

static bool add_targets(struct assimp_reader *reader, const struct aiMesh *source, struct surface *surface)
{
    struct morph_target *targets = arena_zeroed(reader->importer->arena, source->mNumAnimMeshes, sizeof *targets);
    for (unsigned i = 0; i < source->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *given = source->mAnimMeshes[i];
        if (given->mNumVertices != source->mNumVertices)
            return importer_damaged(reader->importer, 0, "a morph target does not fit its mesh");
        struct attributes offsets = {0};
        add_offsets(&surface->mesh, ATTRIBUTE_POSITION, copy_vectors(reader, given->mVertices, given->mNumVertices),
                    &offsets);
        add_offsets(&surface->mesh, ATTRIBUTE_NORMAL, copy_vectors(reader, given->mNormals, given->mNumVertices),
                    &offsets);
        /* Assimp's weight is not the one at rest. */
        targets[i] = (struct morph_target){
            0, arena_copy(reader->importer->arena, offsets.items, offsets.count, sizeof *offsets.items), offsets.count};
    }
    surface->targets = targets;
    surface->target_count = source->mNumAnimMeshes;
    return true;
}

/* An AMF describes facets. */
static void add_normals(struct assimp_reader *reader, const struct aiMesh *source, struct surface *surface)
{
    struct mesh *mesh = &surface->mesh;
    bool given = false;
    for (size_t i = 0; source->mNormals && !given && i < source->mNumVertices; i++)
        given = !glms_vec3_eq(vec3_at(&source->mNormals[i].x, 0), 0);
    if (given) {
        attributes_put(&mesh->vertices, ATTRIBUTE_NORMAL, 3,
                       copy_vectors(reader, source->mNormals, source->mNumVertices));
        if (source->mTangents && source->mBitangents)
            add_tangents(reader, source, mesh);
    } else if (mesh_has_surface(mesh)) {
        surface->flat = path_has_extension(reader->importer->path, ".amf");
        if (surface->flat || source->mNumBones || source->mNumAnimMeshes)
            mesh_make_normals(mesh, reader->importer->arena);
        else
            crease_make_normals(mesh, NULL, reader->importer->arena);
    }
}

static const struct material *material_of(struct assimp_reader *reader, const struct aiMesh *source)
{
    size_t index = source->mMaterialIndex;
    return index < reader->source->mNumMaterials && reader->materials[index].name ? &reader->materials[index] : NULL;
}

bool import_surface(struct assimp_reader *reader, const struct aiMesh *source, const struct aiNode *carrier,
                    struct surface *surface, const struct skin **skin)
{
    struct mesh *mesh = &surface->mesh;
    mesh->vertices.rows = source->mNumVertices;
    mesh->points = copy_vectors(reader, source->mVertices, source->mNumVertices);
    for (size_t i = 0; i < mesh->vertices.rows * 3; i++)
        if (!mesh->points || !(fabsf(mesh->points[i]) <= MAX_COORDINATE))
            return importer_damaged(reader->importer, 0, "a vertex is NaN, infinite, or past the limit of 1e15");
    attributes_put(&mesh->vertices, ATTRIBUTE_POSITION, 3, mesh->points);
    /* From 5.3, a COLLADA file's sets keep their numbers, which may begin at 1. */
    for (size_t i = 0, set = 0; i < AI_MAX_NUMBER_OF_TEXTURECOORDS && set < MESH_MAX_UV_SETS; i++)
        if (source->mTextureCoords[i])
            add_texcoords(reader, source->mTextureCoords[i], mesh_texcoord_names[set++], mesh);
    if (source->mColors[0])
        add_colours(reader, source, mesh);
    if (!add_faces(reader, source, mesh) || !add_bones(reader, source, carrier, surface, skin))
        return false;
    add_normals(reader, source, surface);
    surface->material = material_of(reader, source);
    return add_targets(reader, source, surface);
}
