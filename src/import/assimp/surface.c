/* From one of Assimp's meshes to a surface. */
#include <string.h>

#include "import/assimp/reader.h"
#include "import/polygon.h"
#include "model/crease.h"

static float *copy_vectors(struct assimp_reader *reader, const struct aiVector3D *vectors, size_t count)
{
    return vectors ? arena_copy(reader->importer->arena, vectors, count, sizeof *vectors) : NULL;
}

static void add_polygon(struct assimp_reader *reader, const struct aiFace *face, const float *points,
                        struct buffer *indices)
{
    struct polygon polygon = {points, face->mIndices, face->mNumIndices};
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

static void add_texcoords(struct assimp_reader *reader, const struct aiVector3D *given, struct mesh *mesh)
{
    float *values = arena_zeroed(reader->importer->arena, mesh->vertices.rows * 2, sizeof *values);
    for (size_t i = 0; i < mesh->vertices.rows; i++)
        memcpy(values + i * 2, &given[i], 2 * sizeof *values);
    attributes_put(&mesh->vertices, ATTRIBUTE_TEXCOORD, 2, values);
}

static void add_colours(struct assimp_reader *reader, const struct aiMesh *source, struct mesh *mesh)
{
    struct aiColor4D *colours =
        arena_copy(reader->importer->arena, source->mColors[0], source->mNumVertices, sizeof *colours);
    /* Where an AMF gives no colour, Assimp gives zeros. */
    bool amf = assimp_reads(reader, ".amf");
    size_t made_up = 0;
    vec4s plain = import_plain_colour();
    for (size_t i = 0; amf && i < source->mNumVertices; i++) {
        if (colours[i].r == 0 && colours[i].g == 0 && colours[i].b == 0 && colours[i].a == 0) {
            colours[i] = (struct aiColor4D){plain.r, plain.g, plain.b, 1};
            made_up++;
        }
    }
    if (made_up == source->mNumVertices)
        return;
    import_scale_colours((vec4s *)colours, source->mNumVertices, false);
    attributes_put(&mesh->vertices, ATTRIBUTE_COLOR, 4, (const float *)colours);
}

static bool add_bones(struct assimp_reader *reader, const struct aiMesh *source, struct surface *surface,
                      const struct skin **skin)
{
    struct arena *arena = reader->importer->arena;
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
        joints[b].inverse_bind = assimp_matrix(&given->mOffsetMatrix);
    }
    surface->influences = influences;
    struct skin made = {joints, source->mNumBones};
    *skin = source->mNumBones ? ARENA_CLONE(arena, made) : NULL;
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
    } else if (mesh_has_surface(mesh)) {
        surface->flat = assimp_reads(reader, ".amf");
        if (surface->flat || source->mNumBones)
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

bool import_surface(struct assimp_reader *reader, const struct aiMesh *source, struct surface *surface,
                    const struct skin **skin)
{
    struct mesh *mesh = &surface->mesh;
    mesh->vertices.rows = source->mNumVertices;
    mesh->points = copy_vectors(reader, source->mVertices, source->mNumVertices);
    for (size_t i = 0; i < mesh->vertices.rows * 3; i++)
        if (!mesh->points || !(fabsf(mesh->points[i]) <= MAX_COORDINATE))
            return importer_damaged(reader->importer, 0, "a vertex is NaN, infinite, or past the limit of 1e15");
    attributes_put(&mesh->vertices, ATTRIBUTE_POSITION, 3, mesh->points);
    if (source->mTextureCoords[0])
        add_texcoords(reader, source->mTextureCoords[0], mesh);
    if (source->mColors[0])
        add_colours(reader, source, mesh);
    if (!add_faces(reader, source, mesh) || !add_bones(reader, source, surface, skin))
        return false;
    add_normals(reader, source, surface);
    surface->material = material_of(reader, source);
    return true;
}
