/* Skins and blend shapes, on a geometry's control points. */
#include <stdlib.h>

#include "import/fbx/reader.h"

static mat4s read_matrix(struct fbx_file *file, const struct fbx_record *record, const char *name, struct arena *arena)
{
    struct fbx_array values = fbx_array(file, record, name, FBX_FLOAT, arena);
    mat4s matrix = glms_mat4_identity();
    bool valid = values.count >= 16;
    for (size_t i = 0; valid && i < 16; i++)
        valid = fabsf(values.floats[i]) <= MAX_COORDINATE;
    for (size_t column = 0; valid && column < 4; column++)
        matrix.col[column] = glms_vec4(vec3_at(values.floats + column * 4, 0), (float)(column == 3));
    if (!valid)
        fbx_damaged(file, record->name.text, "a bone has no valid `%s`", name);
    return matrix;
}

struct influences {
    struct influence *items;
    size_t count;
    bool *moved; /* for each point */
};

/* A cluster's Transform leads from the geometry's node, where it was bound, to the bone. */
static void add_cluster(struct fbx_reader *reader, struct fbx_object *cluster, size_t point_count,
                        struct influences *influences, struct fbx_geometry *geometry)
{
    struct fbx_file *file = &reader->scene.file;
    struct arena scratch = {0};
    struct fbx_array points = fbx_array(file, cluster->record, "Indexes", FBX_INT32, &scratch);
    struct fbx_array weights = fbx_array(file, cluster->record, "Weights", FBX_FLOAT, &scratch);
    const struct fbx_object *bone = fbx_source(cluster, "Model");
    bool bound = bone && fbx_child(cluster->record, "Transform");
    if (points.count != weights.count)
        fbx_damaged(file, cluster->record->name.text, "a bone has %zu weights for %zu vertices", weights.count,
                    points.count);
    else if (points.count && !bound)
        importer_warn(reader->importer, WARNING_PART_LEFT_OUT, "export it with its skeleton",
                      "a skin names a bone that is not in the file, or that has no bind matrix");
    if (points.count && bound && !file->failed) {
        for (size_t i = 0; i < points.count; i++) {
            uint32_t point = (uint32_t)points.int32s[i];
            if (point >= point_count || !(weights.floats[i] > 0 && isfinite(weights.floats[i])))
                continue;
            *ARRAY_PUSH(influences->items, influences->count) =
                (struct influence){point, (uint32_t)geometry->joint_count, weights.floats[i]};
            influences->moved[point] = true;
        }
        *ARRAY_PUSH(geometry->joints, geometry->joint_count) =
            (struct joint){bone->node, read_matrix(file, cluster->record, "Transform", &scratch)};
        if (geometry->joint_count == 1 && fbx_child(cluster->record, "TransformLink"))
            geometry->bound_at = glms_mat4_mul(read_matrix(file, cluster->record, "TransformLink", &scratch),
                                               geometry->joints->inverse_bind);
    }
    arena_finish(&scratch);
}

/* NULL for a linear skin. */
static const float *read_dual_quaternion(struct fbx_file *file, const struct fbx_record *skin, size_t point_count,
                                         struct arena *arena)
{
    struct word type = fbx_string(file, skin, "SkinningType");
    if (!word_in(type, "dualquaternion blend"))
        return NULL;
    float *shares = arena_zeroed(arena, point_count, sizeof *shares);
    for (size_t i = 0; word_is(type, "DualQuaternion") && i < point_count; i++)
        shares[i] = 1;
    struct fbx_array points = fbx_array(file, skin, "Indexes", FBX_INT32, arena);
    struct fbx_array given = fbx_array(file, skin, "BlendWeights", FBX_FLOAT, arena);
    for (size_t i = 0; word_is(type, "Blend") && i < points.count && i < given.count; i++)
        if ((uint32_t)points.int32s[i] < point_count)
            shares[points.int32s[i]] = fminf(fmaxf(given.floats[i], 0), 1);
    return shares;
}

void fbx_read_skins(struct fbx_reader *reader, struct fbx_object *object, struct control_points *points,
                    struct fbx_geometry *geometry, struct arena *arena)
{
    struct influences influences = {.moved = arena_zeroed(arena, points->count, sizeof(bool))};
    FBX_EACH_SOURCE (skin, object, "Deformer") {
        if (word_is(skin->source->subclass, "VertexCacheDeformer"))
            importer_warn(reader->importer, WARNING_PART_LEFT_OUT, "bake it into blend shapes or bones",
                          "the model is drawn without its vertex caches");
        if (!word_is(skin->source->subclass, "Skin") || !fbx_afford_record(&reader->scene.file, skin->source->record))
            continue;
        FBX_EACH_SOURCE (cluster, skin->source, "Deformer")
            if (fbx_afford_record(&reader->scene.file, cluster->source->record))
                add_cluster(reader, cluster->source, points->count, &influences, geometry);
        if (!points->dual_quaternion)
            points->dual_quaternion =
                read_dual_quaternion(&reader->scene.file, skin->source->record, points->count, arena);
    }
    /* A point that no bone moves follows the node. */
    for (uint32_t i = 0; geometry->joint_count && i < points->count; i++)
        if (!influences.moved[i])
            *ARRAY_PUSH(influences.items, influences.count) = (struct influence){i, (uint32_t)geometry->joint_count, 1};
    if (geometry->joint_count)
        *ARRAY_PUSH(geometry->joints, geometry->joint_count) = (struct joint){0, glms_mat4_identity()};
    arena_adopt(&reader->scene.arena, geometry->joints);
    points->influences = arena_adopt(arena, influences.items);
    points->influence_count = influences.count;
}

struct shapes {
    struct fbx_reader *reader;
    struct arena *arena;
    struct {
        struct morph_target *items;
        size_t count;
    } targets;
    struct {
        struct fbx_shape_channel *items;
        size_t count;
    } channels;
};

/* `percents` is optional, and scales each offset. Returns the target's number. */
static int add_target(struct shapes *shapes, const struct fbx_record *shape, struct fbx_array percents)
{
    struct fbx_file *file = &shapes->reader->scene.file;
    struct arena scratch = {0};
    struct fbx_array points = fbx_array(file, shape, "Indexes", FBX_INT32, &scratch);
    struct fbx_array offsets = fbx_array(file, shape, "Vertices", FBX_FLOAT, &scratch);
    if (offsets.count < points.count * 3)
        fbx_damaged(file, shape->name.text, "a shape has too few offsets for its %zu vertices", points.count);
    struct displacement *list = arena_zeroed(shapes->arena, points.count, sizeof *list);
    size_t count = 0;
    for (size_t i = 0; !file->failed && i < points.count; i++) {
        vec3s offset = glms_vec3_scale(vec3_at(offsets.floats, i), i < percents.count ? percents.floats[i] / 100 : 1);
        float size = fabsf(offset.x) + fabsf(offset.y) + fabsf(offset.z);
        if (size > 0 && size <= MAX_COORDINATE)
            list[count++] = (struct displacement){(uint32_t)points.int32s[i], offset};
    }
    arena_finish(&scratch);
    *ARENA_PUSH(shapes->arena, shapes->targets) = (struct morph_target){.displacements = list, count};
    return (int)shapes->targets.count - 1;
}

static int by_percent(const void *a, const void *b)
{
    const struct fbx_shape_key *first = a, *second = b;
    return first->percent != second->percent ? first->percent < second->percent ? -1 : 1
                                             : first->target - second->target;
}

/* FullWeights has the percent at which each shape is whole. Blender keeps a vertex group's weights there. */
static void add_channel(struct shapes *shapes, struct fbx_object *channel)
{
    struct fbx_reader *reader = shapes->reader;
    struct fbx_array full = fbx_array(&reader->scene.file, channel->record, "FullWeights", FBX_FLOAT, shapes->arena);
    size_t count = 0, index = 0;
    FBX_EACH_SOURCE (link, channel, "Geometry")
        count++;
    bool by_vertex = count == 1 && (reader->writer == FBX_BY_BLENDER || full.count > 1);
    struct fbx_shape_key *keys = arena_zeroed(reader->importer->arena, count + 1, sizeof *keys);
    FBX_EACH_SOURCE (link, channel, "Geometry") {
        if (!fbx_afford_record(&reader->scene.file, link->source->record))
            return;
        bool given = !by_vertex && index < full.count && isnormal(full.floats[index]);
        keys[index] =
            (struct fbx_shape_key){given ? full.floats[index] : 100.0F * (float)(index + 1) / (float)count,
                                   add_target(shapes, link->source->record, by_vertex ? full : (struct fbx_array){0})};
        index++;
    }
    keys[count].target = -1;
    qsort(keys, count + 1, sizeof *keys, by_percent);
    if (count)
        *ARENA_PUSH(reader->importer->arena, shapes->channels) =
            (struct fbx_shape_channel){fbx_value_index(reader, channel, fbx_word("DeformPercent")), keys, count + 1};
}

/* Before version 7, a shape is part of its mesh, which has a property of the same name. */
static void add_own_shape(struct shapes *shapes, struct fbx_object *object, const struct fbx_record *shape)
{
    struct fbx_reader *reader = shapes->reader;
    struct word name = fbx_first(&reader->scene.file, shape).text;
    struct word suffixed = fbx_word(text_format(&reader->scene.arena, "%.*s (Shape)", (int)name.length, name.text));
    name = fbx_own_property(&reader->scene, object, suffixed) ? suffixed : name;
    const struct fbx_shape_key keys[] = {{0, -1}, {100, add_target(shapes, shape, (struct fbx_array){0})}};
    *ARENA_PUSH(reader->importer->arena, shapes->channels) = (struct fbx_shape_channel){
        fbx_value_index(reader, object, name), arena_copy(reader->importer->arena, keys, 2, sizeof *keys), 2};
}

void fbx_read_shapes(struct fbx_reader *reader, struct fbx_object *object, struct control_points *points,
                     struct fbx_geometry *geometry, struct arena *arena)
{
    struct shapes shapes = {reader, arena};
    FBX_EACH_SOURCE (deformer, object, "Deformer")
        if (word_is(deformer->source->subclass, "BlendShape"))
            FBX_EACH_SOURCE (channel, deformer->source, "Deformer")
                if (fbx_afford_record(&reader->scene.file, channel->source->record))
                    add_channel(&shapes, channel->source);
    FBX_EACH_CHILD (record, object->record)
        if (word_is(record->name, "Shape"))
            add_own_shape(&shapes, object, record);
    struct fbx_morph morph = {shapes.channels.items, shapes.channels.count, shapes.targets.count};
    geometry->morph = morph.channel_count ? ARENA_CLONE(reader->importer->arena, morph) : NULL;
    points->targets = shapes.targets.items;
    points->target_count = shapes.targets.count;
}
