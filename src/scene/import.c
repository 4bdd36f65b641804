/* From Assimp's scene to a model: the tree of joints, and the parts on it. */
#include "scene/import.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "scene/importer.h"

int import_joint(struct importer *importer, const char *name)
{
    const struct joint *joint = *map_slot(&importer->joints_by_name, name, strlen(name));
    return joint ? (int)(joint - importer->model->joints) : -1;
}

static struct joint make_joint(struct importer *importer, const struct aiNode *node, int parent)
{
    struct joint joint = {.name = arena_strdup(importer->arena, node->mName.data), .parent = parent};
    memcpy(joint.matrix.raw, &node->mTransformation, sizeof joint.matrix.raw);
    joint.matrix = glms_mat4_transpose(joint.matrix);
    vec4s translation;
    mat4s rotation;
    glms_decompose(joint.matrix, &translation, &rotation, &joint.scale);
    joint.translation = glms_vec3(translation);
    joint.rotation = glms_mat4_quat(rotation);
    return joint;
}

struct visit {
    const struct aiNode *node;
    int parent;
};

/* Breadth first, so that depth costs no stack. Returns the nodes in the joints' order. */
static const struct visit *add_joints(struct importer *importer)
{
    struct model *model = importer->model;
    struct visit *queue = NULL;
    size_t count = 0;
    *ARRAY_PUSH(queue, count) = (struct visit){importer->source->mRootNode, -1};
    for (size_t i = 0; i < count; i++) {
        const struct aiNode *node = queue[i].node;
        model->part_count += node->mNumMeshes;
        for (unsigned c = 0; c < node->mNumChildren; c++)
            *ARRAY_PUSH(queue, count) = (struct visit){node->mChildren[c], (int)i};
    }
    model->joints = arena_zeroed(importer->arena, count, sizeof *model->joints);
    model->joint_count = count;
    for (size_t i = 0; i < count; i++) {
        struct joint *joint = &model->joints[i];
        *joint = make_joint(importer, queue[i].node, queue[i].parent);
        void **slot = map_slot(&importer->joints_by_name, joint->name, strlen(joint->name));
        *slot = *slot ? *slot : joint;
    }
    return arena_adopt(&importer->scratch, queue);
}

static bool add_parts(struct importer *importer, const struct visit *nodes)
{
    const struct aiScene *source = importer->source;
    struct model *model = importer->model;
    struct surface *surfaces = arena_zeroed(importer->arena, source->mNumMeshes, sizeof *surfaces);
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        if (source->mMeshes[i]->mNumVertices && !import_surface(importer, source->mMeshes[i], &surfaces[i]))
            return false;
    struct part *parts = arena_zeroed(importer->arena, model->part_count, sizeof *parts);
    size_t vertices = 0;
    model->parts = parts;
    model->part_count = 0;
    for (size_t joint = 0; joint < model->joint_count; joint++) {
        for (unsigned i = 0; i < nodes[joint].node->mNumMeshes; i++) {
            unsigned mesh = nodes[joint].node->mMeshes[i];
            if (mesh >= source->mNumMeshes || !surfaces[mesh].mesh.ranges[0].count)
                continue;
            parts[model->part_count++] = (struct part){(int)joint, &surfaces[mesh]};
            vertices += surfaces[mesh].mesh.vertices.rows;
        }
    }
    if (vertices > MESH_MAX_VERTICES)
        return error_at(importer->err, IN_FILE(importer->path), "%zu vertices are past the limit of %d", vertices,
                        MESH_MAX_VERTICES);
    /* For a file with bones alone, Assimp makes a mesh up. */
    if (vertices && !text_equal(assimp_text(importer, source->mMaterials[0], "?mat.name", 0), "SkeletonMaterial"))
        return true;
    error_at(importer->err, IN_FILE(importer->path), "the model has nothing to draw");
    return error_hint(importer->err, "export it again, with its meshes");
}

/* Assimp keeps 24 bits of a coordinate. This warns when the model spans fewer than about a thousand steps. */
static void check_precision(struct importer *importer)
{
    vec3s low = vec3_at(importer->model->parts->surface->mesh.points, 0), high = low;
    for (size_t i = 0; i < importer->model->part_count; i++)
        mesh_widen_bounds(&importer->model->parts[i].surface->mesh, &low, &high);
    float size = glms_vec3_distance(low, high);
    if (size > 0 && size < glms_vec3_norm(low) * 1e-4F)
        warnings_note(&importer->scene->warnings, ERROR_WARNING, IN_FILE(importer->path),
                      "move it to the origin before exporting",
                      "the model lies so far from the origin, for its size, that its shape is rounded");
}

static enum axis up_axis(const struct importer *importer)
{
    const struct aiMetadata *facts = importer->source->mMetaData;
    bool fbx = path_has_extension(importer->path, ".fbx") && assimp_ignores_fbx_axes();
    for (unsigned i = 0; fbx && facts && i < facts->mNumProperties; i++)
        if (text_equal(facts->mKeys[i].data, "UpAxis") && facts->mValues[i].mType == AI_INT32)
            return (enum axis)(*(const uint32_t *)facts->mValues[i].mData % 3);
    return path_has_extension(importer->path, ".stl .3mf") ? AXIS_Z : AXIS_Y;
}

static bool import(struct importer *importer, const struct buffer *file)
{
    if (!file->size)
        return error_at(importer->err, IN_FILE(importer->path), "the file is empty");
    if (text_starts_with(file->data, "\xff\xfe") || text_starts_with(file->data, "\xfe\xff")) {
        error_at(importer->err, IN_FILE(importer->path), "the file is saved as UTF-16");
        return error_hint(importer->err, "save it as UTF-8");
    }
    *ARRAY_PUSH(importer->served, importer->served_count) =
        (struct served_file){path_name(importer->path), file->data, file->size};
    if ((path_has_extension(importer->path, ".gltf .glb") && !gltf_prepare(importer, file)) || !assimp_read(importer))
        return false;
    importer->model->up = up_axis(importer);
    const struct visit *nodes = add_joints(importer);
    (importer->gltf ? gltf_materials : import_materials)(importer);
    importer->model->materials = importer->materials;
    if (!add_parts(importer, nodes))
        return false;
    check_precision(importer);
    if (importer->gltf)
        return gltf_animation(importer);
    import_clips(importer);
    return true;
}

struct model *import_model(struct scene *scene, const char *path, struct place place, struct error *err)
{
    if (!path_has_extension(path, MODEL_EXTENSIONS)) {
        error_at(err, place, "glshot does not read %s models", path_extension(path));
        error_hint(err, "export it as one of: " MODEL_EXTENSIONS);
        return NULL;
    }
    const struct buffer *file = assets_read(&scene->assets, path, IMPORT_MAX_FILE_SIZE, place, err);
    if (!file)
        return NULL;
    struct importer importer = {.scene = scene, .arena = &scene->arena, .path = path, .err = err};
    importer.model = arena_zeroed(&scene->arena, 1, sizeof *importer.model);
    importer.model->path = path;
    bool ok = import(&importer, file) || error_relocate(err, place);
    assimp_release(&importer);
    json_decref(importer.gltf);
    free(importer.served);
    map_finish(&importer.joints_by_name, NULL);
    arena_finish(&importer.scratch);
    return ok ? importer.model : NULL;
}
