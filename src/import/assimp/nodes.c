/* From Assimp's scene to a model: the tree of nodes, and the parts on it. */
#include <string.h>

#include "base/files/path.h"
#include "import/assimp/reader.h"
#include "import/formats.h"

int find_node(struct assimp_reader *reader, const char *name)
{
    const struct model_node *node = *map_slot(&reader->nodes_by_name, name, strlen(name));
    return node ? (int)(node - reader->nodes) : -1;
}

/* Sets the model's up axis too. */
static mat4s root_matrix(struct assimp_reader *reader)
{
    if (reader->fbx)
        return fbx_root(reader);
    mat4s matrix = assimp_matrix(&reader->source->mRootNode->mTransformation);
    reader->importer->model->turned_from_z = path_has_extension(reader->importer->path, ".dae") && matrix.m21 > 0;
    /* These have Z up. Assimp turns the first list to Y, and that is undone, so that --up speaks of the file's axes. */
    bool turned = path_has_extension(reader->importer->path, ".3ds .dxf .ifc");
    if (turned || path_has_extension(reader->importer->path, ".amf"))
        reader->importer->model->up = AXIS_Z;
    return turned ? glms_mat4_mul((mat4s){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}, {0, 0, 0, 1}}}, matrix) : matrix;
}

static struct model_node make_node(struct assimp_reader *reader, const struct aiNode *given, int parent)
{
    struct model_node node = {.name = arena_strdup(reader->importer->arena, given->mName.data), .parent = parent};
    node.matrix = parent < 0 ? root_matrix(reader) : assimp_matrix(&given->mTransformation);
    model_node_decompose(&node);
    return node;
}

struct visit {
    const struct aiNode *node;
    int parent;
};

/* Breadth first, so that depth costs no stack. Returns Assimp's nodes in the model's order. */
static const struct visit *add_nodes(struct assimp_reader *reader)
{
    struct model *model = reader->importer->model;
    struct visit *queue = NULL;
    size_t count = 0;
    *ARRAY_PUSH(queue, count) = (struct visit){reader->source->mRootNode, -1};
    for (size_t i = 0; i < count; i++) {
        const struct aiNode *node = queue[i].node;
        model->part_count += node->mNumMeshes;
        for (unsigned c = 0; c < node->mNumChildren; c++)
            *ARRAY_PUSH(queue, count) = (struct visit){node->mChildren[c], (int)i};
    }
    model->nodes = reader->nodes = arena_zeroed(reader->importer->arena, count, sizeof *model->nodes);
    model->node_count = count;
    for (size_t i = 0; i < count; i++) {
        struct model_node *node = &reader->nodes[i];
        *node = make_node(reader, queue[i].node, queue[i].parent);
        void **slot = map_slot(&reader->nodes_by_name, node->name, strlen(node->name));
        *slot = *slot ? *slot : node;
    }
    return arena_adopt(&reader->importer->scratch, queue);
}

static bool add_parts(struct assimp_reader *reader, const struct visit *nodes)
{
    const struct aiScene *source = reader->source;
    struct model *model = reader->importer->model;
    struct surface *surfaces = arena_zeroed(reader->importer->arena, source->mNumMeshes, sizeof *surfaces);
    const struct skin **skins = arena_zeroed(&reader->importer->scratch, source->mNumMeshes, sizeof(void *));
    struct part *parts = arena_zeroed(reader->importer->arena, model->part_count, sizeof *parts);
    model->parts = parts;
    model->part_count = 0;
    for (size_t node = 0; node < model->node_count; node++) {
        for (unsigned i = 0; i < nodes[node].node->mNumMeshes; i++) {
            unsigned mesh = nodes[node].node->mMeshes[i];
            if (mesh >= source->mNumMeshes || !source->mMeshes[mesh]->mNumVertices)
                continue;
            if (!surfaces[mesh].mesh.range_count &&
                !import_surface(reader, source->mMeshes[mesh], nodes[node].node, &surfaces[mesh], &skins[mesh]))
                return false;
            if (surfaces[mesh].mesh.ranges[0].count)
                parts[model->part_count++] = (struct part){(int)node, &surfaces[mesh], skins[mesh]};
        }
    }
    /* For a file with bones alone, Assimp makes a mesh up. */
    if (source->mNumMaterials &&
        text_equal(assimp_text(reader, source->mMaterials[0], "?mat.name", 0), "SkeletonMaterial"))
        model->part_count = 0;
    return true;
}

static bool import(struct assimp_reader *reader)
{
    if (!assimp_read(reader))
        return false;
    const struct visit *nodes = add_nodes(reader);
    import_materials(reader);
    reader->importer->model->materials = reader->materials;
    if (!add_parts(reader, nodes))
        return false;
    import_clips(reader);
    return true;
}

bool assimp_import(struct importer *importer)
{
    struct assimp_reader reader = {.importer = importer, .fbx = path_has_extension(importer->path, ".fbx")};
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Assimp has one log and one last error for all threads */
    pthread_mutex_lock(&lock);
    bool ok = import(&reader);
    assimp_release(&reader);
    pthread_mutex_unlock(&lock);
    map_finish(&reader.nodes_by_name, NULL);
    return ok;
}
