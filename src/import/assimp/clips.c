/* From Assimp's animations to clips. */
#include <string.h>

#include "import/assimp/reader.h"

/* Assimp's own, for a file that does not say. */
#define DEFAULT_TICKS_A_SECOND 25.0

struct clip_builder {
    struct assimp_reader *reader;
    double rate; /* ticks a second */
    struct track *tracks;
    size_t count;
    float *times, *values; /* of the last track */
};

static void add_track(struct clip_builder *builder, int node, enum track_path path, size_t size, size_t keys)
{
    builder->times = arena_zeroed(builder->reader->importer->arena, keys, sizeof(float));
    builder->values = arena_zeroed(builder->reader->importer->arena, keys * size, sizeof(float));
    if (node >= 0 && keys)
        *ARRAY_PUSH(builder->tracks, builder->count) =
            (struct track){node, path, INTERPOLATE_LINEAR, size, keys, builder->times, builder->values};
}

static void add_vectors(struct clip_builder *builder, int node, enum track_path path, const struct aiVectorKey *keys,
                        size_t count)
{
    add_track(builder, node, path, 3, count);
    for (size_t i = 0; i < count; i++) {
        builder->times[i] = (float)(keys[i].mTime / builder->rate);
        vec3_store(builder->values, i, vec3_at(&keys[i].mValue.x, 0));
    }
}

static void add_channel(struct clip_builder *builder, const struct aiNodeAnim *channel)
{
    int node = find_node(builder->reader, channel->mNodeName.data);
    add_vectors(builder, node, TRACK_TRANSLATION, channel->mPositionKeys, channel->mNumPositionKeys);
    add_vectors(builder, node, TRACK_SCALE, channel->mScalingKeys, channel->mNumScalingKeys);
    add_track(builder, node, TRACK_ROTATION, 4, channel->mNumRotationKeys);
    for (size_t i = 0; i < channel->mNumRotationKeys; i++) {
        const struct aiQuatKey *key = assimp_rotation_key(channel, i);
        const struct aiQuaternion *turn = &key->mValue;
        builder->times[i] = (float)(key->mTime / builder->rate);
        memcpy(builder->values + i * 4, (float[]){turn->x, turn->y, turn->z, turn->w}, 4 * sizeof(float));
    }
}

void import_clips(struct assimp_reader *reader)
{
    size_t count = reader->source->mNumAnimations;
    struct clip *clips = arena_zeroed(reader->importer->arena, count, sizeof *clips);
    for (size_t i = 0; i < count; i++) {
        const struct aiAnimation *source = reader->source->mAnimations[i];
        struct clip_builder builder = {reader,
                                       source->mTicksPerSecond > 0 ? source->mTicksPerSecond : DEFAULT_TICKS_A_SECOND};
        for (unsigned c = 0; c < source->mNumChannels; c++)
            add_channel(&builder, source->mChannels[c]);
        double duration = source->mDuration / builder.rate;
        clips[i] = (struct clip){arena_strdup(reader->importer->arena, source->mName.data),
                                 isfinite(duration) ? fmax(duration, 0) : 0,
                                 arena_adopt(reader->importer->arena, builder.tracks), builder.count};
    }
    reader->importer->model->clips = clips;
    reader->importer->model->clip_count = count;
}
