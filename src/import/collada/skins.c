/* A skin's weights, and the nodes that are its joints in each instance. */
#include <stdlib.h>

#include "import/collada/reader.h"

struct node_list {
    int *items; /* rising */
    size_t count;
};

static void read_binds(struct collada_reader *reader, const struct element *skin, struct shape *shape)
{
    const struct element *joints = element_child(skin, "joints");
    const struct source *binds = collada_source(reader, element_input(joints, "INV_BIND_MATRIX"));
    size_t count = shape->joints->count;
    float values[16];
    bool shaped = collada_floats(element_child(skin, "bind_shape_matrix"), values, 16) == 16;
    mat4s bind_shape = shape->inverse_binds[count] = shaped ? transform_matrix(values) : glms_mat4_identity();
    if (count && (binds->width < 16 || binds->count < count))
        collada_damaged(reader, skin, "a <skin> has fewer inverse bind matrices than joints");
    for (size_t i = 0; i < count && !reader->failed; i++) {
        for (size_t k = 0; k < 16; k++) {
            values[k] = (float)source_at(binds, i, k);
            if (shape->weighted[i] && !(fabsf(values[k]) <= MAX_COORDINATE))
                collada_damaged(reader, binds->element, "an inverse bind matrix holds NaN, or a number past 1e15");
        }
        shape->inverse_binds[i] = glms_mat4_mul(transform_matrix(values), bind_shape);
    }
}

/* A skin's <vertex_weights>. */
struct weights {
    const struct element *element;
    const struct source *values;
    size_t stride, joint_offset, weight_offset;
    struct influence *influences;
    size_t count;
};

/* A joint of -1 is the bind shape, which follows the skin's own joints. So is all of a point that has no weight. */
static void weigh_point(struct collada_reader *reader, struct weights *weights, uint32_t point, const uint32_t *pairs,
                        size_t count, struct shape *shape)
{
    size_t before = weights->count;
    uint32_t bind_shape = (uint32_t)shape->joints->count;
    for (size_t i = 0; i < count; i++, pairs += weights->stride) {
        uint32_t joint = pairs[weights->joint_offset], row = pairs[weights->weight_offset];
        if ((joint >= bind_shape && joint != NO_INDEX) || row >= weights->values->count) {
            collada_damaged(reader, weights->element, "<vertex_weights> names a joint or a weight that is not there");
            return;
        }
        double weight = source_at(weights->values, row, 0);
        if (weight == 0 || !(fabs(weight) <= MAX_COORDINATE))
            continue;
        joint = joint == NO_INDEX ? bind_shape : joint;
        shape->weighted[joint] = true;
        *ARRAY_PUSH(weights->influences, weights->count) = (struct influence){point, joint, (float)weight};
    }
    if (weights->count == before)
        *ARRAY_PUSH(weights->influences, weights->count) = (struct influence){point, bind_shape, 1};
}

void collada_read_skin(struct collada_reader *reader, const struct element *skin, struct control_points *points,
                       struct shape *shape)
{
    const struct element *element = element_child(skin, "vertex_weights"), *weight = element_input(element, "WEIGHT");
    const struct source *joints = collada_source(reader, element_input(element_child(skin, "joints"), "JOINT"));
    if (!collada_afford(reader, joints->count * sizeof(mat4s)))
        return;
    shape->joints = joints;
    shape->inverse_binds = arena_zeroed(reader->scratch, joints->count + 1, sizeof *shape->inverse_binds);
    shape->weighted = arena_zeroed(reader->scratch, joints->count + 1, sizeof *shape->weighted);
    struct weights weights = {element, collada_source(reader, weight), collada_stride(reader, element),
                              collada_count(reader, element_input(element, "JOINT"), "offset", 0),
                              collada_count(reader, weight, "offset", 0)};
    struct buffer sizes = {0}, pairs = {0};
    size_t listed = collada_indices(reader, element_child(element, "vcount"), &sizes);
    size_t total = collada_indices(reader, element_child(element, "v"), &pairs) / weights.stride;
    for (size_t point = 0, at = 0, size; point < points->count && !reader->failed; point++, at += size) {
        size = point < listed ? ((const uint32_t *)sizes.data)[point] : 0;
        if (size > total - at)
            collada_damaged(reader, element, "<vertex_weights> has fewer weights than its <vcount> says");
        else
            weigh_point(reader, &weights, (uint32_t)point, (const uint32_t *)pairs.data + at * weights.stride, size,
                        shape);
    }
    read_binds(reader, skin, shape);
    points->influences = weights.influences;
    points->influence_count = weights.count;
    buffer_finish(&sizes);
    buffer_finish(&pairs);
}

/* A joint's name is meant to be a sid, or in an IDREF_array an id. Exporters write whichever they have. */
enum joint_key { BY_SID, BY_ID, BY_NAME, JOINT_KEYS };

static struct node_list *nodes_named(struct collada_reader *reader, const char *name)
{
    void **slot = map_slot(&reader->joints, name, strlen(name));
    reader->effort += strlen(name);
    return *slot = *slot ? *slot : arena_zeroed(reader->scratch, JOINT_KEYS, sizeof(struct node_list));
}

static void index_nodes(struct collada_reader *reader)
{
    static const char *const attributes[JOINT_KEYS] = {"sid", "id", "name"};
    for (int node = 0; node < reader->placed->end && collada_afford(reader, 0); node++) {
        for (size_t key = 0; key < JOINT_KEYS; key++) {
            const char *name = element_attribute(reader->placed[node].element, attributes[key]);
            struct node_list *list = &nodes_named(reader, name)[key];
            if (*name)
                *ARENA_PUSH(reader->scratch, *list) = node;
        }
    }
}

/* The first at or under `top`, or -1. */
static int first_under(const struct collada_reader *reader, const struct node_list *list, int top)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->items[middle] < top)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list->count && list->items[low] < reader->placed[top].end ? list->items[low] : -1;
}

/* Where to look, in order: under each <skeleton>, within each <instance_node> that holds the skin, and everywhere. */
static struct node_list search_roots(struct collada_reader *reader, struct use use)
{
    struct node_list scopes = {0}, roots = {0};
    for (int node = use.node; node >= 0; node = reader->nodes[reader->placed[node].scope].parent)
        *ARRAY_PUSH(scopes.items, scopes.count) = reader->placed[node].scope;
    EACH_CHILD (skeleton, use.instance, "skeleton") {
        const char *id = element_attribute(collada_resolve(reader, skeleton, element_text(skeleton), "node"), "id");
        const struct node_list *instances = &nodes_named(reader, id)[BY_ID];
        int root = -1;
        for (size_t i = 0; root < 0 && i < scopes.count; i++, reader->effort++)
            root = first_under(reader, instances, scopes.items[i]);
        if (root >= 0)
            *ARRAY_PUSH(roots.items, roots.count) = root;
    }
    for (size_t i = 0; i < scopes.count; i++, reader->effort++)
        *ARRAY_PUSH(roots.items, roots.count) = scopes.items[i];
    free(scopes.items);
    return roots;
}

static int find_joint(struct collada_reader *reader, const char *name, bool ids, struct node_list roots)
{
    const enum joint_key order[JOINT_KEYS] = {ids ? BY_ID : BY_SID, ids ? BY_SID : BY_ID, BY_NAME};
    const struct node_list *lists = nodes_named(reader, name);
    int found = -1;
    for (size_t key = 0; key < JOINT_KEYS; key++)
        for (size_t i = 0; found < 0 && lists[order[key]].count && i < roots.count; i++, reader->effort++)
            found = first_under(reader, &lists[order[key]], roots.items[i]);
    return found;
}

/* Autodesk's exporter leaves the spaces in names such as "Bip01 L Hand". So where there are more words than joints,
 * each name is the longest run of words that a node has. */
static const char *next_name(struct collada_reader *reader, const struct source *joints, size_t joint, size_t *word)
{
    enum { MOST_WORDS = 8 };
    if (!joints->names || joints->stride != 1 || joints->length == joints->count)
        return source_name(joints, joint);
    size_t first = (*word)++, spare = joints->length - first - (joints->count - joint);
    const char *name = joints->names[first], *run = name;
    for (size_t more = 1; more <= spare && more < MOST_WORDS && collada_afford(reader, strlen(run) + 32); more++) {
        run = text_format(reader->scratch, "%s %s", run, joints->names[first + more]);
        const struct node_list *lists = map_get(&reader->joints, run, strlen(run));
        if (lists && (lists[BY_SID].count || lists[BY_ID].count || lists[BY_NAME].count)) {
            name = run;
            *word = first + more + 1;
        }
    }
    return name;
}

const struct skin *collada_bind_skin(struct collada_reader *reader, const struct shape *shape, struct use use)
{
    size_t count = shape->joints->count;
    if (!reader->joints.root)
        index_nodes(reader);
    struct node_list roots = search_roots(reader, use);
    struct joint *joints = arena_zeroed(reader->arena, count + 1, sizeof *joints);
    joints[count] = (struct joint){0, shape->inverse_binds[count]};
    for (size_t i = 0, word = 0; i < count && collada_afford(reader, sizeof *joints); i++) {
        const char *name = next_name(reader, shape->joints, i, &word);
        int node = find_joint(reader, name, element_is(shape->joints->array, "IDREF_array"), roots);
        joints[i] = node >= 0 && shape->weighted[i] ? (struct joint){node, shape->inverse_binds[i]} : joints[count];
        if (node < 0 && shape->weighted[i])
            collada_warn(reader, use.instance, WARNING_PART_LEFT_OUT, "export it with its skeleton",
                         "the joint `%.80s` is not in the scene, so its vertices stay where they were bound", name);
    }
    free(roots.items);
    struct skin skin = {joints, count + 1};
    return ARENA_CLONE(reader->arena, skin);
}
