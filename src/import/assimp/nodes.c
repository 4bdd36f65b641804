/* From Assimp's scene to a model: the tree of nodes, and the parts on it. */
#include <string.h>

#include "import/assimp/reader.h"
#include "import/formats.h"

int find_node(struct assimp_reader *reader, const char *name)
{
    const struct model_node *node = *map_slot(&reader->nodes_by_name, name, strlen(name));
    return node ? (int)(node - reader->nodes) : -1;
}

/* Assimp turns these from Z up to Y, and divides a 3DS by its unit. That is undone, so that the file keeps its own
 * coordinates. */
static mat4s root_matrix(struct assimp_reader *reader)
{
    mat4s matrix = assimp_matrix(&reader->source->mRootNode->mTransformation);
    if (assimp_reads(reader, ".ifc"))
        return glms_mat4_mul(glms_rotate_x(glms_mat4_identity(), GLM_PI_2f), matrix);
    return assimp_reads(reader, ".3ds") ? glms_mat4_identity() : matrix;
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
                !import_surface(reader, source->mMeshes[mesh], &surfaces[mesh], &skins[mesh]))
                return false;
            if (surfaces[mesh].mesh.ranges[0].count)
                parts[model->part_count++] = (struct part){(int)node, &surfaces[mesh], skins[mesh]};
        }
    }
    for (unsigned mesh = 0; assimp_reads(reader, ".3ds") && mesh < source->mNumMeshes; mesh++)
        if (!surfaces[mesh].mesh.range_count)
            losses_warn(reader, "meshes that its keyframer does not list");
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
    if (assimp_reads(reader, ".3ds"))
        keyframer_check(reader);
    return true;
}

bool assimp_import(struct importer *importer)
{
    struct assimp_reader reader = {importer};
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Assimp has one log and one last error for all threads */
    pthread_mutex_lock(&lock);
    bool ok = import(&reader);
    assimp_release(&reader);
    pthread_mutex_unlock(&lock);
    map_finish(&reader.nodes_by_name, NULL);
    return ok;
}
