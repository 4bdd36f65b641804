/* From animations to clips. */
#include <ctype.h>
#include <stdlib.h>

#include "import/gltf/reader.h"

static const struct {
    const char *name;
    size_t size; /* 0 for any */
} paths[] = {[TRACK_TRANSLATION] = {"translation", 3},
             [TRACK_ROTATION] = {"rotation", 4},
             [TRACK_SCALE] = {"scale", 3},
             [TRACK_WEIGHTS] = {"weights", 0}};

/* Splits "/nodes/N/PATH". For any other pointer, there is no node. */
static struct gltf_item node_pointed_at(struct gltf_reader *reader, const char *pointer, const char **path)
{
    static const char prefix[] = "/nodes/";
    if (!text_starts_with(pointer, prefix) || !isdigit((unsigned char)pointer[sizeof prefix - 1]))
        return (struct gltf_item){0};
    char *rest;
    size_t index = strtoul(pointer + sizeof prefix - 1, &rest, 10);
    *path = rest + (*rest == '/');
    return gltf_element(reader->document, "nodes", index);
}

/* Sets the track's node and path. The node is -1 for a channel that moves nothing in the scene. */
static void read_target(struct gltf_reader *reader, struct gltf_item target, struct track *track)
{
    const char *path = json_text_at(target.json, "path");
    const char *pointer = json_text_at(gltf_extension(target, "KHR_animation_pointer").json, "pointer");
    struct gltf_item node =
        *pointer ? node_pointed_at(reader, pointer, &path) : gltf_follow(reader, target, "node", "nodes");
    for (size_t i = 0; node.json && i < COUNT_OF(paths); i++) {
        if (text_equal(path, paths[i].name)) {
            *track = (struct track){reader->node_numbers[node.index], (enum track_path)i};
            return;
        }
    }
    track->node = -1;
    if (*pointer)
        gltf_warn(reader, WARNING_APPROXIMATED, NULL,
                  "the model animates %s with KHR_animation_pointer, and is drawn without that", pointer);
    else if (node.json)
        gltf_warn(reader, WARNING_APPROXIMATED, NULL, "the model animates a node's \"%s\", and is drawn without that",
                  path);
}

/* The times, which many samplers share. */
static const struct gltf_floats *read_times(struct gltf_reader *reader, struct gltf_item sampler)
{
    struct gltf_item accessor = gltf_require(reader, sampler, "input", "accessors");
    void **known = map_slot(&reader->attributes, &accessor.index, sizeof accessor.index);
    struct gltf_floats times;
    if (!*known && gltf_read_floats(reader, accessor, NULL, 1, 1, reader->arena, &times)) {
        if (!times.count || !gltf_floats_bounded(&times))
            gltf_damaged(reader, accessor, "an animation's times are missing or not finite");
        *known = ARENA_CLONE(reader->scratch, times);
    }
    return reader->failed ? NULL : *known;
}

static bool read_keys(struct gltf_reader *reader, struct gltf_item sampler, const struct gltf_floats *times,
                      struct track *track)
{
    size_t size = paths[track->path].size;
    struct gltf_floats values;
    if (!gltf_read_floats(reader, gltf_require(reader, sampler, "output", "accessors"), NULL, size ? size : 1,
                          size ? size : 4, reader->arena, &values))
        return false;
    const char *mode = json_text_at(sampler.json, "interpolation");
    track->interpolation = text_equal(mode, "STEP")          ? INTERPOLATE_STEP
                           : text_equal(mode, "CUBICSPLINE") ? INTERPOLATE_CUBIC
                                                             : INTERPOLATE_LINEAR;
    track->size = values.count * values.size / times->count / (track->interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    track->key_count = times->count;
    track->times = times->values;
    track->values = values.values;
    if (!track->size || (size && track->size != size))
        return gltf_damaged(reader, sampler, "a sampler has %zu values for %zu times", values.count, times->count);
    if (gltf_floats_bounded(&values))
        return true;
    gltf_warn(reader, WARNING_PART_LEFT_OUT, NULL,
              "a channel of animations[%zu] is left out, since it holds NaN or infinity", sampler.index);
    return false;
}

static struct clip read_clip(struct gltf_reader *reader, struct gltf_item animation)
{
    struct clip clip = {gltf_name(reader, animation)};
    struct track *tracks = NULL;
    for (size_t i = 0; i < gltf_count(reader, animation, "channels") && !reader->failed; i++) {
        struct gltf_item channel = gltf_element(animation, "channels", i);
        struct track track;
        read_target(reader, gltf_member(channel, "target"), &track);
        if (track.node < 0)
            continue;
        struct gltf_item sampler = gltf_lookup(reader, gltf_member(channel, "sampler"), animation, "samplers");
        const struct gltf_floats *times = read_times(reader, sampler);
        if (!times || !read_keys(reader, sampler, times, &track))
            continue;
        clip.duration = fmax(clip.duration, times->values[times->count - 1]);
        for (; track.node >= 0 && gltf_afford(reader, animation, 1, sizeof track);
             track.node = reader->placed[track.node].earlier)
            *ARRAY_PUSH(tracks, clip.track_count) = track;
    }
    clip.tracks = arena_adopt(reader->arena, tracks);
    return clip;
}

void gltf_read_clips(struct gltf_reader *reader)
{
    size_t count = gltf_count(reader, reader->document, "animations");
    struct clip *clips = arena_zeroed(reader->arena, count, sizeof *clips);
    for (size_t i = 0; i < count; i++)
        clips[i] = read_clip(reader, gltf_element(reader->document, "animations", i));
    reader->importer->model->clips = clips;
    reader->importer->model->clip_count = count;
}
