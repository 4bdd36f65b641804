/* From a <sampler> to curves. */
#include "import/collada/reader.h"

struct sampler {
    const struct source *times, *values, *interpolations, *in, *out;
    size_t count; /* of keys */
    size_t width; /* values in a key */
};

/* Some exporters list a key's values as rows of their own. */
static double value_at(const struct sampler *sampler, size_t key, size_t column)
{
    size_t at = key * sampler->width + column, width = sampler->values->width;
    return width > 1 ? source_at(sampler->values, at / width, at % width) : source_at(sampler->values, at, 0);
}

/* The handle on one side of a key, where `side` is -1 or 1. A tangent has a time and a value; in older files only the
 * value, a third of the way along. BEZIER's is a control point, and HERMITE's a derivative. */
static struct curve_handle given_handle(const struct sampler *sampler, size_t key, size_t column, int side,
                                        bool hermite)
{
    const struct source *tangents = side < 0 ? sampler->in : sampler->out;
    size_t other = key + (size_t)side;
    double time = source_at(sampler->times, key, 0), value = value_at(sampler, key, column);
    double span = source_at(sampler->times, other, 0) - time, rise = value_at(sampler, other, column) - value;
    if (key < tangents->count && tangents->width >= sampler->width) {
        bool timed = tangents->width >= 2 * sampler->width;
        double x = source_at(tangents, key, column * 2), y = source_at(tangents, key, timed ? column * 2 + 1 : column);
        double run = !timed ? span / 3 : hermite ? side * x / 3 : x - time;
        double lift = hermite ? side * y / 3 : y - value;
        if (fabs(run) <= MAX_COORDINATE && fabs(lift) <= MAX_COORDINATE)
            return (struct curve_handle){(float)run, (float)lift};
    }
    return (struct curve_handle){(float)(span / 3), (float)(rise / 3)};
}

/* CARDINAL and BSPLINE go by a key's neighbours. At an end, the one that is there is mirrored. */
static void smooth_key(const struct sampler *sampler, size_t key, size_t column, bool bspline, struct curve_key *out)
{
    size_t before = key ? key - 1 : key, after = key + 1 < sampler->count ? key + 1 : key;
    double last = value_at(sampler, before, column), next = value_at(sampler, after, column);
    float lift = after > before ? (float)((next - last) / (double)(after - before) / 3) : 0;
    out->in = (struct curve_handle){(float)((source_at(sampler->times, before, 0) - out->time) / 3), -lift};
    out->out = (struct curve_handle){(float)((source_at(sampler->times, after, 0) - out->time) / 3), lift};
    if (bspline && after - before == 2)
        out->value = (float)((last + 4 * (double)out->value + next) / 6);
}

static const char *interpolation_at(const struct sampler *sampler, size_t key)
{
    size_t count = sampler->interpolations->count;
    return source_name(sampler->interpolations, key < count ? key : count - 1);
}

static struct curve_key read_key(const struct sampler *sampler, size_t key, size_t column)
{
    const char *kind = interpolation_at(sampler, key);
    struct curve_key out = {source_at(sampler->times, key, 0), (float)value_at(sampler, key, column)};
    bool hermite = text_equal(kind, "HERMITE"), bspline = text_equal(kind, "BSPLINE");
    bool smooth = bspline || text_equal(kind, "CARDINAL");
    out.interpolation = text_equal(kind, "STEP")                          ? CURVE_STEP
                        : hermite || smooth || text_equal(kind, "BEZIER") ? CURVE_BEZIER
                                                                          : CURVE_LINEAR;
    if (smooth) {
        smooth_key(sampler, key, column, bspline, &out);
        return out;
    }
    if (key)
        out.in = given_handle(sampler, key, column, -1, text_equal(interpolation_at(sampler, key - 1), "HERMITE"));
    if (key + 1 < sampler->count)
        out.out = given_handle(sampler, key, column, 1, hermite);
    return out;
}

/* From 1.5's attribute, or from Maya's note on the times. */
static struct curve_end read_end(const struct element *element, const struct source *times, const char *attribute,
                                 const char *note)
{
    static const struct {
        const char *name;
        enum curve_extrapolation mode;
    } modes[] = {{"GRADIENT", CURVE_SLOPE},
                 {"LINEAR", CURVE_SLOPE},
                 {"CYCLE", CURVE_REPEAT},
                 {"OSCILLATE", CURVE_MIRROR},
                 {"CYCLE_RELATIVE", CURVE_REPEAT_RELATIVE}};
    const char *name = element_attribute(element, attribute);
    name = *name ? name : element_text(element_child(times->element, note));
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (text_equal(name, modes[i].name))
            return (struct curve_end){modes[i].mode};
    return (struct curve_end){CURVE_HOLD};
}

static const char *fault_of(const struct sampler *sampler)
{
    if (!sampler->width || !sampler->values->numbers || !sampler->times->numbers)
        return "has fewer values than times";
    for (size_t key = 0; key < sampler->count; key++) {
        double time = source_at(sampler->times, key, 0);
        bool finite = fabs(time) <= MAX_COORDINATE;
        for (size_t c = 0; c < sampler->width; c++)
            finite &= fabs(value_at(sampler, key, c)) <= MAX_COORDINATE;
        if (!finite)
            return "holds NaN or infinity";
        if (key && time < source_at(sampler->times, key - 1, 0))
            return "has times that go back";
    }
    return NULL;
}

/* Whole matrices are samples of a motion, and mixing their numbers would shrink what turns between them. */
static void read_matrices(struct collada_reader *reader, const struct sampler *sampler, struct curve *curve,
                          struct channel *channel)
{
    struct curve_key *keys = arena_zeroed(reader->arena, sampler->count, sizeof *keys);
    float *matrices = arena_zeroed(reader->arena, sampler->count, 16 * sizeof *matrices);
    for (size_t key = 0; key < sampler->count; key++) {
        bool step = text_equal(interpolation_at(sampler, key), "STEP");
        keys[key] = (struct curve_key){source_at(sampler->times, key, 0), (float)key, step ? CURVE_STEP : CURVE_LINEAR};
        for (size_t c = 0; c < 16; c++)
            matrices[key * 16 + c] = (float)value_at(sampler, key, c);
    }
    curve->keys = keys;
    channel->curves = ARENA_CLONE(reader->arena, *curve);
    channel->matrices = matrices;
}

static void read_curves(struct collada_reader *reader, const struct sampler *sampler, struct curve *curve,
                        struct channel *channel)
{
    struct curve *curves = arena_zeroed(reader->arena, channel->member.count, sizeof *curves);
    for (size_t c = 0; c < channel->member.count && collada_afford(reader, sampler->count * sizeof *curve->keys); c++) {
        struct curve_key *keys = arena_zeroed(reader->arena, sampler->count, sizeof *keys);
        for (size_t key = 0; key < sampler->count; key++)
            keys[key] = read_key(sampler, key, c);
        curves[c] = *curve;
        curves[c].keys = keys;
    }
    channel->curves = curves;
}

bool collada_read_sampler(struct collada_reader *reader, const struct element *element, struct channel *channel)
{
    struct sampler sampler = {collada_source(reader, element_input(element, "INPUT")),
                              collada_source(reader, element_input(element, "OUTPUT")),
                              collada_source(reader, element_input(element, "INTERPOLATION")),
                              collada_source(reader, element_input(element, "IN_TANGENT")),
                              collada_source(reader, element_input(element, "OUT_TANGENT"))};
    size_t total = sampler.values->count * sampler.values->width;
    sampler.count = sampler.times->count;
    if (!sampler.count || !collada_afford(reader, (sampler.count + total) * sizeof(float)))
        return false;
    sampler.width = sampler.values->width > 1 && sampler.values->count >= sampler.count ? sampler.values->width
                                                                                        : total / sampler.count;
    const char *fault = fault_of(&sampler);
    if (fault) {
        collada_warn(reader, element, WARNING_PART_LEFT_OUT, "export it again", "a channel is left out, since it %s",
                     fault);
        return false;
    }
    struct member *member = &channel->member;
    member->count = sampler.width < member->count ? sampler.width : member->count;
    struct curve curve = {NULL, sampler.count,
                          read_end(element, sampler.times, "pre_behavior", "technique/pre_infinity"),
                          read_end(element, sampler.times, "post_behavior", "technique/post_infinity")};
    bool matrices = member->count == 16 && member->variable->role == VARIABLE_TRANSFORMS && sampler.out->width < 16;
    (matrices ? read_matrices : read_curves)(reader, &sampler, &curve, channel);
    return !reader->failed;
}
