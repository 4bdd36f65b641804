#include "scene/model.h"

#include <string.h>

#include "base/text.h"

const struct model *model_from_mesh(struct arena *arena, const struct mesh *mesh)
{
    struct single {
        struct model model;
        struct joint joint;
        struct part part;
        struct surface surface;
    } *single = arena_zeroed(arena, 1, sizeof *single);
    single->surface.mesh = *mesh;
    single->part.surface = &single->surface;
    single->joint = (struct joint){.name = "", .parent = -1, .matrix = glms_mat4_identity()};
    single->model = (struct model){
        .up = AXIS_Y, .joints = &single->joint, .joint_count = 1, .parts = &single->part, .part_count = 1};
    return &single->model;
}

bool model_find_clip(const struct model *model, const char *wanted, const struct clip **out, struct error *err)
{
    *out = !wanted && model->clip_count ? model->clips : NULL;
    if (!wanted || !model->path)
        return true;
    double index;
    for (size_t i = model->clip_count; i-- > 0;)
        if (text_equal(model->clips[i].name, wanted))
            *out = &model->clips[i];
    if (!*out && text_to_number(wanted, &index) && index >= 0 && index < (double)model->clip_count &&
        index == floor(index))
        *out = &model->clips[(size_t)index];
    if (*out || text_equal(wanted, "none"))
        return true;
    error_at(err, IN_FILE(model->path), "the model has no animation `%s`", wanted);
    for (size_t i = 0; i < model->clip_count; i++)
        error_add_detail(err, "%zu: %s", i, model->clips[i].name);
    return error_hint(err, model->clip_count ? "give one of these names or numbers" : "it has no clips at all");
}

/* The last key at or before the time, or the first. */
static size_t key_before(const struct track *track, double time)
{
    size_t low = 0, high = track->key_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(track->times[middle] <= (float)time ? &low : &high) = middle;
    }
    return low;
}

static void mix_rotations(const float *from, const float *to, double share, float *out)
{
    double cosine = 0;
    for (int c = 0; c < 4; c++)
        cosine += (double)from[c] * to[c];
    double angle = acos(fmin(fabs(cosine), 1)), sine = sin(angle);
    double a = sine > 1e-6 ? sin((1 - share) * angle) / sine : 1 - share;
    double b = sine > 1e-6 ? sin(share * angle) / sine : share;
    for (int c = 0; c < 4; c++)
        out[c] = (float)(a * from[c] + copysign(b, cosine) * to[c]);
}

void track_sample(const struct track *track, double time, float *out)
{
    bool cubic = track->interpolation == INTERPOLATE_CUBIC;
    size_t size = track->size, stride = cubic ? size * 3 : size, key = key_before(track, time);
    const float *from = track->values + key * stride + (cubic ? size : 0), *to = from + stride;
    double span = key + 1 < track->key_count ? track->times[key + 1] - track->times[key] : 0;
    double t = span > 0 ? (time - track->times[key]) / span : 0;
    if (t <= 0 || track->interpolation == INTERPOLATE_STEP) {
        memcpy(out, from, size * sizeof *out);
    } else if (cubic) {
        const float *leaving = from + size, *arriving = to - size;
        for (size_t c = 0; c < size; c++)
            out[c] = (float)((1 + 2 * t) * (1 - t) * (1 - t) * from[c] + t * (1 - t) * (1 - t) * span * leaving[c] +
                             t * t * (3 - 2 * t) * to[c] + t * t * (t - 1) * span * arriving[c]);
    } else if (track->path == TRACK_ROTATION) {
        mix_rotations(from, to, t, out);
    } else {
        for (size_t c = 0; c < size; c++)
            out[c] = (float)(from[c] + t * (to[c] - from[c]));
    }
}
