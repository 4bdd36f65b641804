/* From the visual scene to a model's nodes, with each <instance_node> expanded. */
#include <stdlib.h>

#include "import/collada/reader.h"

enum { MAX_NODES = 1000000, MAX_DEPTH = 1000 };

/* What the instances of one <node> share. */
struct node_facts {
    struct model_node node;
    struct variable *transforms, *visibility; /* the second is optional */
    bool open;                                /* it is being expanded */
};

static struct frame frame_within(const struct element *element, struct frame frame)
{
    /* Only the root is searched for its <asset>, since the schema puts it first. */
    const struct element *asset = element->parent ? element->child : element_child(element, "asset");
    if (!element_is(asset, "asset"))
        return frame;
    const char *up = element_text(element_child(asset, "up_axis"));
    double meter = collada_real(element_child(asset, "unit"), "meter", 0);
    frame.meter = meter >= 1 / MAX_COORDINATE ? meter : frame.meter;
    frame.up = !*up ? frame.up : strchr("Xx", *up) ? AXIS_X : strchr("Zz", *up) ? AXIS_Z : AXIS_Y;
    return frame;
}

struct frame collada_frame(const struct element *element)
{
    if (!element)
        return (struct frame){1, AXIS_Y};
    ++*element->document->effort;
    return frame_within(element, collada_frame(element->parent));
}

struct frame collada_instance_frame(const struct element *target, const struct element *instance, struct frame outer)
{
    if (!target->parent)
        return target->document == instance->document ? outer : collada_frame(target);
    ++*target->document->effort;
    return frame_within(target, collada_instance_frame(target->parent, instance, outer));
}

int collada_add_node(struct collada_reader *reader, struct model_node node)
{
    if (reader->node_count >= MAX_NODES && !reader->failed)
        reader->failed = !importer_refuse(reader->importer, "export it again, with fewer instances",
                                          "the scene's instances are past the limit of %d nodes", MAX_NODES);
    if (reader->failed && reader->node_count)
        return 0;
    int index = (int)reader->node_count;
    node.hidden |= node.parent >= 0 && reader->nodes[node.parent].hidden;
    reader->placed = memory_grow(reader->placed, reader->node_count, sizeof *reader->placed);
    reader->placed[index] = (struct placed){NULL, index + 1, node.parent < 0 ? 0 : reader->placed[node.parent].scope};
    *ARRAY_PUSH(reader->nodes, reader->node_count) = node;
    return index;
}

static int add_frame(struct collada_reader *reader, int parent, struct frame outer, struct frame inner)
{
    struct model_node node = {"", parent};
    node.matrix = glms_mat4_mul(glms_mat4_transpose(model_upright(outer.up)), model_upright(inner.up));
    node.matrix = glms_scale_uni(node.matrix, (float)(inner.meter / outer.meter));
    model_node_decompose(&node);
    return collada_add_node(reader, node);
}

int collada_convert(struct collada_reader *reader, int parent, struct frame outer, struct frame inner)
{
    return outer.meter == inner.meter && outer.up == inner.up ? parent : add_frame(reader, parent, outer, inner);
}

static struct variable *read_transforms(struct collada_reader *reader, struct element *node)
{
    struct variable *variable = arena_zeroed(reader->arena, 1, sizeof *variable);
    const struct transform_kind **kinds = NULL;
    struct buffer values = {0};
    size_t count = 0;
    for (struct element *child = node->child; child; child = child->next) {
        const struct transform_kind *kind = transform_kind_named(child->name);
        float given[16];
        if (!kind)
            continue;
        if (collada_floats(child, given, kind->size) < kind->size) {
            collada_warn(reader, child, WARNING_PART_LEFT_OUT, "export it again",
                         "a <%s> is left out, since it does not hold %zu numbers within 1e15", kind->name, kind->size);
            continue;
        }
        collada_expose(reader, child, (struct member){variable, variable->size, kind->size});
        buffer_append(&values, given, kind->size * sizeof *given);
        POINTER_PUSH(kinds, count) = kind;
        variable->size += kind->size;
    }
    variable->values = arena_adopt(reader->arena, values.data);
    variable->transforms = arena_adopt(reader->arena, kinds);
    return variable;
}

static struct node_facts *facts_of(struct collada_reader *reader, struct element *element)
{
    if (element->made)
        return element->made;
    struct node_facts *facts = element->made = arena_zeroed(reader->scratch, 1, sizeof *facts);
    facts->transforms = read_transforms(reader, element);
    facts->node = (struct model_node){arena_strdup(reader->arena, element_label(element)),
                                      .matrix = variable_matrix(facts->transforms, facts->transforms->values)};
    model_node_decompose(&facts->node);
    struct element *visibility = element_extra(element, "visibility");
    if (visibility) {
        float value = (float)collada_number(visibility, 1);
        struct variable variable = {VARIABLE_VISIBILITY, ARENA_CLONE(reader->arena, value), 1};
        facts->visibility = ARENA_CLONE(reader->arena, variable);
        facts->node.hidden = value <= 0;
        collada_expose(reader, visibility, (struct member){facts->visibility, 0, 1});
    }
    return facts;
}

/* Where an element's children go. */
struct level {
    int parent;
    struct frame frame;
    int depth;
};

static void add_children(struct collada_reader *reader, const struct element *element, struct level level);

static void add_node(struct collada_reader *reader, struct element *element, struct level level,
                     const struct element *instance)
{
    struct node_facts *facts = facts_of(reader, element);
    if (facts->open || level.depth >= MAX_DEPTH) {
        collada_damaged(reader, element, "the node `%.80s` %s", facts->node.name,
                        facts->open ? "holds an instance of itself" : "lies more than 1000 deep");
        return;
    }
    struct frame frame =
        instance ? collada_instance_frame(element, instance, level.frame) : frame_within(element, level.frame);
    facts->node.parent = collada_convert(reader, level.parent, level.frame, frame);
    int index = collada_add_node(reader, facts->node);
    reader->placed[index].element = element;
    reader->placed[index].scope = instance ? index : reader->placed[index].scope;
    *ARENA_PUSH(reader->arena, facts->transforms->nodes) = index;
    if (facts->visibility)
        *ARENA_PUSH(reader->arena, facts->visibility->nodes) = index;
    facts->open = true;
    add_children(reader, element, (struct level){index, frame, level.depth + 1});
    facts->open = false;
    reader->placed[index].end = (int)reader->node_count;
}

static void add_instance(struct collada_reader *reader, const struct element *instance, struct level level)
{
    struct element *node = collada_follow(reader, instance, "url", "node");
    if (node)
        add_node(reader, node, level, instance);
    else
        collada_warn(reader, instance, WARNING_PART_LEFT_OUT, "export it again",
                     "the node `%.80s` is left out, since it is not there", element_attribute(instance, "url"));
}

static void add_children(struct collada_reader *reader, const struct element *element, struct level level)
{
    for (struct element *child = element->child; child && collada_afford(reader, 1); child = child->next) {
        if (element_is(child, "node"))
            add_node(reader, child, level, NULL);
        else if (element_is(child, "instance_node"))
            add_instance(reader, child, level);
        else if (text_starts_with(child->name, "instance_") && collada_afford(reader, sizeof(struct use)))
            *ARRAY_PUSH(reader->uses, reader->use_count) = (struct use){child, level.parent};
    }
}

/* The one that <scene> names, or else the first. */
static const struct element *visual_scene(struct collada_reader *reader)
{
    const struct element *instance = element_child(reader->root, "scene/instance_visual_scene");
    const struct element *scene = collada_follow(reader, instance, "url", "visual_scene");
    const struct element *first = element_child(reader->root, "library_visual_scenes/visual_scene");
    if (instance && !scene && (!first || element_next(first)))
        collada_damaged(reader, instance, "its scene `%.80s` is not there", element_attribute(instance, "url"));
    return scene ? scene : first;
}

void collada_read_nodes(struct collada_reader *reader)
{
    const struct element *scene = visual_scene(reader);
    struct frame frame = collada_frame(scene);
    reader->importer->model->up = frame.up;
    add_frame(reader, -1, (struct frame){1, frame.up}, frame);
    reader->nodes->name = arena_strdup(reader->arena, element_label(scene));
    if (scene)
        add_children(reader, scene, (struct level){0, frame});
    reader->placed->end = (int)reader->node_count;
}
