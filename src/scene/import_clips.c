/* From Assimp's animations, for formats other than glTF, to clips. */
#include <string.h>

#include "scene/importer.h"

/* Assimp's own, for a file that does not say. */
#define DEFAULT_TICKS_A_SECOND 25.0

struct clip_builder {
    struct importer *importer;
    double rate; /* ticks a second */
    struct track *tracks;
    size_t count;
    float *times, *values; /* of the last track */
};

static void add_track(struct clip_builder *builder, int joint, enum track_path path, size_t size, size_t keys)
{
    builder->times = arena_zeroed(builder->importer->arena, keys, sizeof(float));
    builder->values = arena_zeroed(builder->importer->arena, keys * size, sizeof(float));
    if (joint >= 0 && keys && size)
        *ARRAY_PUSH(builder->tracks, builder->count) =
            (struct track){joint, path, INTERPOLATE_LINEAR, size, keys, builder->times, builder->values};
}

static void add_vectors(struct clip_builder *builder, int joint, enum track_path path, const struct aiVectorKey *keys,
                        size_t count)
{
    add_track(builder, joint, path, 3, count);
    for (size_t i = 0; i < count; i++) {
        builder->times[i] = (float)(keys[i].mTime / builder->rate);
        vec3_store(builder->values, i, vec3_at(&keys[i].mValue.x, 0));
    }
}

static void add_channel(struct clip_builder *builder, const struct aiNodeAnim *channel)
{
    int joint = import_joint(builder->importer, channel->mNodeName.data);
    add_vectors(builder, joint, TRACK_TRANSLATION, channel->mPositionKeys, channel->mNumPositionKeys);
    add_vectors(builder, joint, TRACK_SCALE, channel->mScalingKeys, channel->mNumScalingKeys);
    add_track(builder, joint, TRACK_ROTATION, 4, channel->mNumRotationKeys);
    for (size_t i = 0; i < channel->mNumRotationKeys; i++) {
        const struct aiQuaternion *turn = &channel->mRotationKeys[i].mValue;
        builder->times[i] = (float)(channel->mRotationKeys[i].mTime / builder->rate);
        memcpy(builder->values + i * 4, (float[]){turn->x, turn->y, turn->z, turn->w}, 4 * sizeof(float));
    }
}

static void add_morphs(struct clip_builder *builder, const struct aiMeshMorphAnim *channel)
{
    struct importer *importer = builder->importer;
    /* An FBX's channel is named after its node, a star and a number. */
    const char *name = channel->mName.data;
    int joint = import_joint(importer, arena_strndup(&importer->scratch, name, strcspn(name, "*")));
    size_t size = 0;
    for (size_t i = 0; i < importer->model->part_count; i++)
        if (importer->model->parts[i].joint == joint && importer->model->parts[i].surface->target_count > size)
            size = importer->model->parts[i].surface->target_count;
    add_track(builder, joint, TRACK_WEIGHTS, size, channel->mNumKeys);
    for (size_t i = 0; i < channel->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &channel->mKeys[i];
        builder->times[i] = (float)(key->mTime / builder->rate);
        for (size_t k = 0; k < key->mNumValuesAndWeights; k++)
            if (key->mValues[k] < size)
                builder->values[i * size + key->mValues[k]] = (float)key->mWeights[k];
    }
}

void import_clips(struct importer *importer)
{
    size_t count = importer->source->mNumAnimations;
    struct clip *clips = arena_zeroed(importer->arena, count, sizeof *clips);
    for (size_t i = 0; i < count; i++) {
        const struct aiAnimation *source = importer->source->mAnimations[i];
        struct clip_builder builder = {importer,
                                       source->mTicksPerSecond > 0 ? source->mTicksPerSecond : DEFAULT_TICKS_A_SECOND};
        for (unsigned c = 0; c < source->mNumChannels; c++)
            add_channel(&builder, source->mChannels[c]);
        for (unsigned c = 0; c < source->mNumMorphMeshChannels; c++)
            add_morphs(&builder, source->mMorphMeshChannels[c]);
        double duration = source->mDuration / builder.rate;
        clips[i] =
            (struct clip){arena_strdup(importer->arena, source->mName.data), isfinite(duration) ? fmax(duration, 0) : 0,
                          arena_adopt(importer->arena, builder.tracks), builder.count};
    }
    importer->model->clips = clips;
    importer->model->clip_count = count;
}
