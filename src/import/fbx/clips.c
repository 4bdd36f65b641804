/* Animation stacks, and the takes that files before version 7 have in their place. */
#include <stdlib.h>

#include "import/fbx/reader.h"

/* Whether a key has another value than the one at rest. */
static bool departs(const struct fbx_curve_node *node, vec3s rest)
{
    for (int c = 0; c < 3; c++)
        for (size_t i = 0; node->curves[c] && i < node->curves[c]->key_count; i++)
            if (fabsf(node->curves[c]->keys[i].value - rest.raw[c]) > 1e-4F * fmaxf(fabsf(rest.raw[c]), 1))
                return true;
    return false;
}

/* Before version 7, a Model has its lens or its light's colour itself. Its other properties are a rig's own. */
static void add_to_layer(struct fbx_reader *reader, struct fbx_layer *layer, const struct fbx_object *object,
                         struct word property, struct fbx_curve_node node)
{
    bool unplayed =
        word_in(object->class, "material texture nodeattribute") ||
        (object->node >= 0 &&
         word_in(
             property,
             "color intensity focallength fieldofview roll geometrictranslation geometricrotation geometricscaling"));
    if (!unplayed && word_in(object->class, "model geometry deformer")) {
        *ARENA_PUSH(reader->importer->arena, *layer) = node;
    } else if (unplayed && !reader->has_unplayed_keys && departs(&node, reader->rest->values[node.value])) {
        reader->has_unplayed_keys = true;
        importer_warn(reader->importer, WARNING_APPROXIMATED, NULL,
                      "keys on materials, lenses, lights' colours and geometric transforms are not played");
    }
}

static struct fbx_curve_node read_curve_node(struct fbx_reader *reader, struct fbx_object *given, vec3s rest)
{
    struct fbx_curve_node node = {.constant = rest};
    struct fbx_properties defaults = fbx_own_properties(&reader->scene, given);
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    for (size_t i = 0; i < defaults.count; i++) {
        const struct fbx_property *property = &defaults.items[i];
        size_t c = word_is(property->name, axes[1]) ? 1 : word_is(property->name, axes[2]) ? 2 : 0;
        if (property->count && property->name.length > 2 && fabs(property->numbers[0]) <= MAX_COORDINATE)
            node.constant.raw[c] = (float)property->numbers[0];
    }
    FBX_EACH_SOURCE (link, given, "AnimationCurve") {
        size_t c = word_in(link->property, "d|y y") ? 1 : word_in(link->property, "d|z z") ? 2 : 0;
        node.curves[c] = node.curves[c] ? node.curves[c] : fbx_read_curve(reader, link->source);
    }
    return node;
}

static void add_curve_node(struct fbx_reader *reader, struct fbx_layer *layer, struct fbx_object *given)
{
    FBX_EACH_DESTINATION (link, given, NULL) {
        if (!fbx_afford_record(&reader->scene.file, given->record))
            return;
        if (!link->property.length)
            continue;
        size_t value = fbx_value_index(reader, link->destination, link->property);
        /* In a layer that adds, no curve adds nothing. */
        bool multiplies = word_is(link->property, "Lcl Scaling") && !layer->scale_adds;
        struct fbx_curve_node node =
            read_curve_node(reader, given, layer->additive ? glms_vec3_fill(multiplies) : reader->rest->values[value]);
        node.value = value;
        add_to_layer(reader, layer, link->destination, link->property, node);
    }
}

static const struct fbx_layer *read_layer(struct fbx_reader *reader, struct fbx_object *given, bool lowest)
{
    struct fbx_scene *scene = &reader->scene;
    if (given->made)
        return given->made;
    struct fbx_layer layer = {
        .weight.constant.x = lowest ? 100 : (float)fbx_scalar(scene, given, "Weight", 100),
        .additive = !lowest && fbx_scalar(scene, given, "BlendMode", 0) == 0,
        .rotation_by_channel = fbx_scalar(scene, given, "RotationAccumulationMode", 0) != 0,
        .scale_adds = fbx_scalar(scene, given, "ScaleAccumulationMode", 0) != 0,
    };
    FBX_EACH_SOURCE (link, given, "AnimationCurveNode") {
        if (!link->property.length)
            add_curve_node(reader, &layer, link->source);
        else if (!lowest && word_is(link->property, "Weight"))
            layer.weight.curves[0] = read_curve_node(reader, link->source, glms_vec3_zero()).curves[0];
    }
    return given->made = ARENA_CLONE(&scene->arena, layer);
}

static void read_layers(struct fbx_reader *reader, struct fbx_object *given, struct fbx_stack *stack)
{
    bool solo = false, lowest = true;
    FBX_EACH_SOURCE (link, given, "AnimationLayer")
        solo |= fbx_scalar(&reader->scene, link->source, "Solo", 0) != 0;
    FBX_EACH_SOURCE (link, given, "AnimationLayer") {
        if (fbx_scalar(&reader->scene, link->source, "Mute", 0) == 0 &&
            (!solo || lowest || fbx_scalar(&reader->scene, link->source, "Solo", 0) != 0))
            *ARENA_PUSH(reader->importer->arena, *stack) = *read_layer(reader, link->source, lowest);
        lowest = false;
    }
}

/* A channel has one curve, or a channel for each of X, Y and Z. */
static void add_channel(struct fbx_reader *reader, struct fbx_layer *layer, struct fbx_object *object,
                        const struct fbx_record *channel, struct word property)
{
    struct fbx_curve_node node = {fbx_value_index(reader, object, property)};
    node.constant = reader->rest->values[node.value];
    const struct fbx_record *axes[3] = {channel};
    FBX_EACH_CHILD (child, channel) {
        struct word axis = word_is(child->name, "Channel") ? fbx_first(&reader->scene.file, child).text : fbx_word("");
        if (word_in(axis, "x y z"))
            axes[(*axis.text | ' ') - 'x'] = child;
    }
    for (int c = 0; c < 3; c++) {
        node.curves[c] = fbx_read_take_curve(reader, axes[c]);
        node.constant.raw[c] = (float)fbx_number(&reader->scene.file, axes[c], "Default", node.constant.raw[c]);
    }
    add_to_layer(reader, layer, object, property, node);
}

static void add_channels(struct fbx_reader *reader, struct fbx_layer *layer, struct fbx_object *object,
                         const struct fbx_record *parent)
{
    FBX_EACH_CHILD (channel, parent) {
        struct word name = fbx_first(&reader->scene.file, channel).text;
        if (!word_is(channel->name, "Channel"))
            continue;
        bool in_transform = word_is(parent->name, "Channel");
        if (word_is(name, "Transform") && !in_transform)
            add_channels(reader, layer, object, channel);
        else
            add_channel(reader, layer, object, channel, in_transform ? fbx_transform_property(name) : name);
    }
}

static void read_take(struct fbx_reader *reader, const struct fbx_record *take, struct fbx_stack *stack)
{
    struct fbx_layer layer = {.weight.constant.x = 100};
    FBX_EACH_CHILD (record, take) {
        struct fbx_object *object =
            record->descendants ? fbx_find_object(&reader->scene, record->name, fbx_first(&reader->scene.file, record))
                                : NULL;
        if (object)
            add_channels(reader, &layer, object, record);
    }
    *ARENA_PUSH(reader->importer->arena, *stack) = layer;
}

struct clips {
    struct clip *items;
    size_t count;
};

/* The times are in ticks. Where they span nothing, the keys' own count. A stack with no keys is no clip, and one with a
 * single key on each curve is a pose. */
static void add_clip(struct fbx_reader *reader, struct clips *clips, struct word name, struct fbx_stack stack,
                     double start, double stop)
{
    double first = INFINITY, last = -INFINITY;
    bool moves = false;
    for (size_t l = 0; l < stack.count; l++) {
        if (!fbx_afford(&reader->scene.file, reader->importer->file.data,
                        stack.items[l].count * sizeof(struct fbx_curve_node)))
            return;
        for (size_t i = 0; i < stack.items[l].count * 3; i++) {
            const struct curve *curve = stack.items[l].items[i / 3].curves[i % 3];
            moves |= curve && curve->key_count > 1;
            first = curve ? fmin(first, curve->keys->time) : first;
            last = curve ? fmax(last, curve->keys[curve->key_count - 1].time) : last;
        }
    }
    if (first > last)
        return;
    struct arena *arena = reader->importer->arena;
    stack.rest = reader->rest;
    stack.start = stop > start ? start / reader->ticks_per_second : first;
    double duration = moves ? (stop > start ? stop / reader->ticks_per_second : last) - stack.start : 0;
    *ARENA_PUSH(arena, *clips) = (struct clip){fbx_copy_string(&reader->scene.file, name, arena), duration,
                                               .evaluate = fbx_evaluate, ARENA_CLONE(arena, stack)};
}

/* Baking gives a node that is never visible a curve too. */
static bool may_change(const struct fbx_rest_pose *rest, const struct fbx_curve_node *node)
{
    if (node->value / FBX_NODE_VALUES >= rest->node_count || node->value % FBX_NODE_VALUES != FBX_VISIBILITY)
        return true;
    return node->curves[0] ? departs(node, rest->values[node->value]) : node->constant.x != rest->values[node->value].x;
}

static void mark_keyed(const struct clip *clip, bool *keyed)
{
    const struct fbx_stack *stack = clip->data;
    for (const struct fbx_layer *layer = stack->items; layer < stack->items + stack->count; layer++)
        for (size_t i = 0; i < layer->count; i++)
            keyed[layer->items[i].value] = keyed[layer->items[i].value] || may_change(stack->rest, &layer->items[i]);
}

void fbx_read_clips(struct fbx_reader *reader)
{
    struct fbx_scene *scene = &reader->scene;
    struct clips clips = {0};
    for (size_t i = 0; i < scene->object_count; i++) {
        struct fbx_object *given = scene->objects[i];
        struct fbx_stack stack = {0};
        if (!word_is(given->class, "AnimationStack"))
            continue;
        read_layers(reader, given, &stack);
        add_clip(reader, &clips, given->name, stack, fbx_scalar(scene, given, "LocalStart", 0),
                 fbx_scalar(scene, given, "LocalStop", 0));
    }
    const struct fbx_record *takes = fbx_child(scene->file.records, "Takes");
    FBX_EACH_CHILD (take, takes) {
        struct fbx_stack stack = {0};
        struct fbx_values span = fbx_values(&scene->file, fbx_child(take, "LocalTime"));
        double start = (double)fbx_next(&span).integer, stop = (double)fbx_next(&span).integer;
        read_take(reader, take, &stack);
        add_clip(reader, &clips, fbx_first(&reader->scene.file, take).text, stack, start, stop);
    }
    reader->importer->model->clips = clips.items;
    reader->importer->model->clip_count = clips.count;
    reader->keyed = arena_zeroed(&scene->arena, reader->rest->value_count, sizeof *reader->keyed);
    reader->keyed_count = reader->rest->value_count;
    for (size_t i = 0; i < clips.count; i++)
        mark_keyed(&clips.items[i], reader->keyed);
}

static bool morph_is_keyed(const struct fbx_reader *reader, const struct fbx_morph *morph)
{
    for (size_t i = 0; morph && i < morph->channel_count; i++)
        if (morph->channels[i].value < reader->keyed_count && reader->keyed[morph->channels[i].value])
            return true;
    return false;
}

/* The clips share one list, of what any of them changes. */
void fbx_list_tracks(struct fbx_reader *reader)
{
    struct model *model = reader->importer->model;
    const struct fbx_rest_pose *rest = reader->rest;
    struct track *tracks = NULL;
    size_t count = 0;
    bool *scaled = arena_zeroed(&reader->scene.arena, rest->node_count, sizeof *scaled);
    for (size_t i = 1; i < rest->node_count; i++) {
        const struct fbx_node *node = &rest->nodes[i];
        const bool *keyed = reader->keyed + i * FBX_NODE_VALUES;
        bool parent_scaled = scaled[reader->nodes[i].parent];
        scaled[i] = keyed[FBX_SCALING] || parent_scaled;
        if (memchr(keyed, true, FBX_NODE_VALUES) || (parent_scaled && node->inherit != FBX_INHERIT_RSRS))
            *ARRAY_PUSH(tracks, count) = (struct track){(int)i, TRACK_TRANSLATION};
        if (morph_is_keyed(reader, node->morph))
            *ARRAY_PUSH(tracks, count) = (struct track){(int)i, TRACK_WEIGHTS, .size = node->morph->target_count};
    }
    arena_adopt(reader->importer->arena, tracks);
    for (struct clip *clip = (struct clip *)model->clips; clip && clip < model->clips + model->clip_count; clip++) {
        clip->tracks = tracks;
        clip->track_count = count;
    }
}
