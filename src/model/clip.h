/* Animation: keys that move a model's nodes. */
#pragma once

#include <stddef.h>

enum track_path { TRACK_TRANSLATION, TRACK_ROTATION, TRACK_SCALE, TRACK_WEIGHTS };

enum interpolation { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC };

struct track {
    int node;
    enum track_path path;
    enum interpolation interpolation;
    size_t size;      /* floats in a value */
    size_t key_count; /* at least 1, unless the clip has `evaluate` */
    const float *times;
    const float *values; /* a cubic key is three values: the tangent in, the value, the tangent out */
};

struct arena;
struct model_node;

struct clip {
    const char *name;
    double duration; /* seconds */
    const struct track *tracks;
    size_t track_count;
    /* Optional, for a format whose curves and transforms are not glTF's. It is given a copy of the model's nodes, and
     * sets their `matrix`, `weights` and `hidden`; what it allocates belongs to the arena. The tracks then have no
     * keys, and only list what it changes: TRACK_WEIGHTS with their number, and TRACK_TRANSLATION for anything else. */
    void (*evaluate)(const void *data, double time, struct model_node *nodes, struct arena *arena);
    const void *data;
};

/* Between two quaternions, the shorter way. */
void rotation_slerp(const float *from, const float *to, double share, float *out);

/* Writes the track's value at a time. Outside its keys, the nearest one holds. */
void track_sample(const struct track *track, double time, float *out);
