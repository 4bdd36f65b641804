/* The tree of nodes of the scene that is drawn. */
#include "import/gltf/reader.h"

enum { MOST_NODES = 4000000 };

struct tree {
    struct gltf_reader *reader;
    struct model_node *nodes;
    size_t count, placed_count;
    int *parents;  /* of each of the file's nodes, or -1 */
    size_t *sizes; /* how many nodes each of those comes to with all under it, up to one past the limit */
};

static void read_transform(struct gltf_reader *reader, struct gltf_item given, struct model_node *node)
{
    if (gltf_reals(reader, given, "matrix", (float *)&node->matrix, 16)) {
        model_node_decompose(node);
        return;
    }
    gltf_reals(reader, given, "translation", node->translation.raw, 3);
    gltf_reals(reader, given, "rotation", node->rotation.raw, 4);
    gltf_reals(reader, given, "scale", node->scale.raw, 3);
    node->matrix = model_compose(node->translation, node->rotation, node->scale);
}

/* Some exporters name only the mesh. */
static const char *name_of(struct gltf_reader *reader, struct gltf_item node)
{
    const json_t *mesh = json_object_get(node.json, "mesh");
    if (*json_text_at(node.json, "name") || !json_is_number(mesh) || json_number_value(mesh) < 0 ||
        json_number_value(mesh) >= (double)gltf_count(reader, reader->document, "meshes"))
        return gltf_name(reader, node);
    return gltf_name(reader, gltf_element(reader->document, "meshes", (size_t)json_number_value(mesh)));
}

/* `given` has no JSON for a node that the file lacks. */
static void add_node(struct tree *tree, struct gltf_item given, int parent, bool in_scene)
{
    struct gltf_reader *reader = tree->reader;
    if (tree->count + (given.json ? tree->sizes[given.index] : 1) > MOST_NODES)
        gltf_refuse(reader, "join its meshes before exporting", "the model's nodes are past the limit of %d",
                    MOST_NODES);
    if (reader->failed)
        return;
    struct model_node *node = ARRAY_PUSH(tree->nodes, tree->count);
    *node = model_node_identity(given.json ? name_of(reader, given) : "ROOT", parent);
    read_transform(reader, given, node);
    node->weight_count = gltf_count(reader, given, "weights");
    if (node->weight_count && gltf_afford(reader, given, node->weight_count, sizeof(float))) {
        float *weights = arena_zeroed(reader->arena, node->weight_count, sizeof *weights);
        gltf_reals(reader, given, "weights", weights, node->weight_count);
        node->weights = weights;
    }
    bool visible = in_scene && (parent < 0 || reader->placed[parent].visible) &&
                   !json_is_false(gltf_member(gltf_extension(given, "KHR_node_visibility"), "visible").json);
    *ARRAY_PUSH(reader->placed, tree->placed_count) =
        (struct gltf_placed){given, given.json ? reader->node_numbers[given.index] : -1, in_scene, visible};
    if (given.json)
        reader->node_numbers[given.index] = (int)tree->count - 1;
}

static struct gltf_item node_in_list(struct gltf_reader *reader, struct gltf_item owner, const char *key, size_t index)
{
    return gltf_lookup(reader, gltf_element(owner, key, index), reader->document, "nodes");
}

/* Adds all that lies under the nodes from `first` on. Breadth first, so that depth costs no stack. */
static void add_descendants(struct tree *tree, size_t first)
{
    struct gltf_reader *reader = tree->reader;
    for (size_t i = first; i < tree->count && !reader->failed; i++) {
        struct gltf_placed parent = reader->placed[i];
        for (size_t c = 0; c < gltf_count(reader, parent.item, "children"); c++)
            add_node(tree, node_in_list(reader, parent.item, "children", c), (int)i, parent.in_scene);
    }
}

/* Takes nodes away from the roots down. Any that are left lie in or under a circle. */
static void find_parents(struct tree *tree, size_t count)
{
    struct gltf_reader *reader = tree->reader;
    size_t *waiting = arena_zeroed(reader->scratch, count, sizeof *waiting);
    size_t *ready = arena_zeroed(reader->scratch, count, sizeof *ready), ready_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct gltf_item node = gltf_element(reader->document, "nodes", i);
        for (size_t c = 0; c < gltf_count(reader, node, "children"); c++) {
            struct gltf_item child = node_in_list(reader, node, "children", c);
            if (!child.json)
                return;
            tree->parents[child.index] = (int)i;
            waiting[child.index]++;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (!waiting[i])
            ready[ready_count++] = i;
    for (size_t i = 0; i < ready_count; i++) {
        struct gltf_item node = gltf_element(reader->document, "nodes", ready[i]);
        for (size_t c = 0; c < gltf_count(reader, node, "children"); c++) {
            size_t child = node_in_list(reader, node, "children", c).index;
            if (!--waiting[child])
                ready[ready_count++] = child;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (waiting[i])
            gltf_damaged(reader, gltf_element(reader->document, "nodes", i), "its ancestors form a circle");
    for (size_t i = ready_count; !reader->failed && i-- > 0;) {
        struct gltf_item node = gltf_element(reader->document, "nodes", ready[i]);
        size_t size = 1;
        for (size_t c = 0; c < gltf_count(reader, node, "children"); c++)
            size += tree->sizes[node_in_list(reader, node, "children", c).index];
        tree->sizes[ready[i]] = size > MOST_NODES ? MOST_NODES + 1 : size;
    }
}

/* The default scene, or the first. With no scenes, all of the nodes. */
static void add_scene(struct tree *tree, size_t count)
{
    struct gltf_reader *reader = tree->reader;
    struct gltf_item scene = gltf_element(reader->document, "scenes", 0);
    if (gltf_count(reader, reader->document, "scenes") && gltf_member(reader->document, "scene").json)
        scene = gltf_follow(reader, reader->document, "scene", "scenes");
    size_t root_count = gltf_count(reader, scene, "nodes");
    int parent = root_count == 1 ? -1 : 0;
    if (parent == 0)
        add_node(tree, (struct gltf_item){0}, -1, true);
    for (size_t i = 0; i < root_count; i++)
        add_node(tree, node_in_list(reader, scene, "nodes", i), parent, true);
    for (size_t i = 0; !scene.json && i < count; i++)
        if (tree->parents[i] < 0)
            add_node(tree, gltf_element(reader->document, "nodes", i), parent, true);
    add_descendants(tree, 0);
}

/* Some exporters leave a skeleton out of the scene. It still moves its skin. */
static void add_skeletons(struct tree *tree)
{
    struct gltf_reader *reader = tree->reader;
    bool *done = arena_zeroed(reader->scratch, gltf_count(reader, reader->document, "skins"), sizeof *done);
    for (size_t i = 0, in_scene = tree->count; i < in_scene; i++) {
        struct gltf_item skin = gltf_follow(reader, reader->placed[i].item, "skin", "skins");
        if (!skin.json || done[skin.index])
            continue;
        done[skin.index] = true;
        for (size_t j = 0; j < gltf_count(reader, skin, "joints") && !reader->failed; j++) {
            struct gltf_item joint = node_in_list(reader, skin, "joints", j);
            if (!joint.json || reader->node_numbers[joint.index] >= 0)
                continue;
            size_t root = joint.index, first = tree->count;
            while (tree->parents[root] >= 0)
                root = (size_t)tree->parents[root];
            add_node(tree, gltf_element(reader->document, "nodes", root), -1, false);
            add_descendants(tree, first);
        }
    }
}

void gltf_read_nodes(struct gltf_reader *reader)
{
    size_t count = gltf_count(reader, reader->document, "nodes");
    struct tree tree = {reader, .parents = arena_zeroed(reader->scratch, count, sizeof(int)),
                        .sizes = arena_zeroed(reader->scratch, count, sizeof(size_t))};
    for (size_t i = 0; i < count; i++)
        tree.parents[i] = reader->node_numbers[i] = -1;
    find_parents(&tree, count);
    add_scene(&tree, count);
    add_skeletons(&tree);
    arena_adopt(reader->scratch, reader->placed);
    reader->importer->model->nodes = arena_adopt(reader->arena, tree.nodes);
    reader->importer->model->node_count = tree.count;
}
