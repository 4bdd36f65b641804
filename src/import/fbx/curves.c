/* Keys as FBX has them, with flags and slopes, to curves with handles. */
#include <stdlib.h>

#include "import/fbx/reader.h"

enum {
    KEY_CONSTANT = 0x2,
    KEY_LINEAR = 0x4,
    KEY_CUBIC = 0x8,
    KEY_CONSTANT_NEXT = 0x100,
    KEY_AUTO = 0x100,
    KEY_TCB = 0x200,
    KEY_USER = 0x400,
    KEY_CLAMP = 0x1000,
    KEY_TIME_INDEPENDENT = 0x2000,
    KEY_CLAMP_PROGRESSIVE = 0x4000,
    KEY_WEIGHTED_RIGHT = 0x1000000,
    KEY_WEIGHTED_NEXT_LEFT = 0x2000000,
};

#define USUAL_WEIGHT (1.0 / 3)

struct key {
    double time, value;
    uint32_t flags;
    float data[3];     /* the slope on its right and on the next key's left; or tension, continuity and bias */
    double weights[2]; /* of the same two handles, as shares of the time between the keys */
};

struct slopes {
    double left, right;
};

static double chord(const struct key *from)
{
    return from[1].time > from->time ? (from[1].value - from->value) / (from[1].time - from->time) : 0;
}

static double auto_slope(const struct key *key, bool first, bool last)
{
    if (first || last)
        return key->flags & (KEY_CLAMP | KEY_CLAMP_PROGRESSIVE) || (first && last) ? 0 : chord(key - last);
    double before = chord(key - 1), after = chord(key), span = key[1].time - key[-1].time;
    double slope = span > 0 ? (key[1].value - key[-1].value) / span : 0;
    if (!(key->flags & KEY_TIME_INDEPENDENT))
        slope = (before + after) / 2;
    if (key->flags & KEY_CLAMP && (fabs(key->value - key[-1].value) < 0.05 || fabs(key[1].value - key->value) < 0.05))
        return 0;
    if (!(key->flags & KEY_CLAMP_PROGRESSIVE))
        return slope;
    /* Neither handle may pass the value of the key that it points to. */
    double steepest = fmin(fabs(before) / fmax(key[-1].weights[1], 1e-4), fabs(after) / fmax(key->weights[0], 1e-4));
    return before * after > 0 ? copysign(fmin(fabs(slope), steepest), slope) : 0;
}

/* Kochanek and Bartels, "Interpolating Splines with Local Tension, Continuity, and Bias Control", 1984. */
static struct slopes tcb_slopes(const struct key *key, bool first, bool last)
{
    if (first && last)
        return (struct slopes){0};
    const struct key *previous = key - !first, *next = key + !last;
    double before = first ? next->value - key->value : key->value - previous->value;
    double after = last ? before : next->value - key->value,
           span = (next->time - previous->time) * (first || last ? 2 : 1);
    double tension = span > 0 ? (1 - key->data[0]) / span : 0, continuity = key->data[1], bias = key->data[2];
    before *= tension * (1 + bias);
    after *= tension * (1 - bias);
    return (struct slopes){before * (1 - continuity) + after * (1 + continuity),
                           before * (1 + continuity) + after * (1 - continuity)};
}

static struct slopes slopes_at(const struct key *key, bool first, bool last)
{
    bool follows_cubic = !first && key[-1].flags & KEY_CUBIC;
    if (key->flags & KEY_CUBIC && key->flags & KEY_TCB)
        return tcb_slopes(key, first, last);
    if (key->flags & KEY_CUBIC && key->flags & KEY_AUTO) {
        double slope = auto_slope(key, first, last);
        return (struct slopes){slope, slope};
    }
    return (struct slopes){follows_cubic && !(key[-1].flags & KEY_TCB) ? key[-1].data[1] : 0, key->data[0]};
}

static struct curve_end read_end(struct fbx_file *file, const struct fbx_record *curve, const char *name)
{
    const struct fbx_record *given = fbx_child(curve, name);
    double type = fbx_number(file, given, "Type", 0);
    return (struct curve_end){type == 'K'   ? CURVE_SLOPE
                              : type == 'R' ? CURVE_REPEAT
                              : type == 'M' ? CURVE_MIRROR
                              : type == 'A' ? CURVE_REPEAT_RELATIVE
                                            : CURVE_HOLD,
                              fmax(fbx_number(file, given, "Repetition", 0), 0)};
}

static float bounded(double value)
{
    return fabs(value) <= MAX_COORDINATE ? (float)value : 0;
}

static struct curve_key make_key(const struct key *key, bool first, bool last)
{
    struct slopes slopes = slopes_at(key, first, last);
    double in = first ? 0 : (key[-1].time - key->time) * key[-1].weights[1];
    double out = last ? 0 : (key[1].time - key->time) * key->weights[0];
    enum curve_interpolation kind = key->flags & KEY_CUBIC           ? CURVE_BEZIER
                                    : !(key->flags & KEY_CONSTANT)   ? CURVE_LINEAR
                                    : key->flags & KEY_CONSTANT_NEXT ? CURVE_STEP_NEXT
                                                                     : CURVE_STEP;
    return (struct curve_key){key->time,
                              bounded(key->value),
                              kind,
                              {bounded(in), bounded(in * slopes.left)},
                              {bounded(out), bounded(out * slopes.right)}};
}

/* Frees the keys. */
static const struct curve *make_curve(struct fbx_reader *reader, const struct fbx_record *record, struct key *keys,
                                      size_t count)
{
    struct fbx_file *file = &reader->scene.file;
    struct arena *arena = reader->importer->arena;
    struct curve_key *made = arena_zeroed(arena, count, sizeof *made);
    for (size_t i = 0; i < count; i++) {
        if (i && keys[i].time < keys[i - 1].time)
            fbx_damaged(file, record->name.text, "a curve's keys are out of order");
        made[i] = make_key(&keys[i], !i, i + 1 == count);
    }
    free(keys);
    struct curve curve = {made, count, read_end(file, record, "Pre-Extrapolation"),
                          read_end(file, record, "Post-Extrapolation")};
    return count ? ARENA_CLONE(arena, curve) : NULL;
}

/* From version 7.2, the text form writes these floats' bits as whole numbers. */
static uint32_t bits_of(const struct fbx_file *file, double given)
{
    float number = (float)given;
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    bool are_bits = !file->binary && file->version >= 7200 && given == floor(given) && fabs(given) >= 1000 &&
                    fabs(given) <= UINT32_MAX;
    return are_bits ? (uint32_t)(int64_t)given : bits;
}

/* Four floats, of which the third holds two weights of 16 bits. */
static struct key read_attributes(const struct fbx_file *file, uint32_t flags, const double *data)
{
    struct key key = {.flags = flags};
    uint32_t bits[3] = {0};
    for (size_t i = 0; data && i < 3; i++)
        bits[i] = bits_of(file, data[i]);
    memcpy(key.data, bits, sizeof bits);
    key.weights[0] = flags & KEY_WEIGHTED_RIGHT ? (bits[2] & UINT16_MAX) / 9999.0 : USUAL_WEIGHT;
    key.weights[1] = flags & KEY_WEIGHTED_NEXT_LEFT ? (bits[2] >> 16) / 9999.0 : USUAL_WEIGHT;
    return key;
}

const struct curve *fbx_read_curve(struct fbx_reader *reader, struct fbx_object *curve)
{
    if (curve->read)
        return curve->made;
    curve->read = true;
    struct fbx_file *file = &reader->scene.file;
    struct arena scratch = {0};
    struct fbx_array times = fbx_array(file, curve->record, "KeyTime", FBX_INT64, &scratch);
    struct fbx_array values = fbx_array(file, curve->record, "KeyValueFloat", FBX_FLOAT, &scratch);
    struct fbx_array flags = fbx_array(file, curve->record, "KeyAttrFlags", FBX_INT32, &scratch);
    struct fbx_array data = fbx_array(file, curve->record, "KeyAttrDataFloat", FBX_DOUBLE, &scratch);
    struct fbx_array runs = fbx_array(file, curve->record, "KeyAttrRefCount", FBX_INT32, &scratch);
    if (values.count != times.count)
        fbx_damaged(file, curve->record->name.text, "a curve has %zu times for %zu values", times.count, values.count);
    size_t count = file->failed ? 0 : times.count;
    struct key *keys = memory_zeroed(count, sizeof *keys), shared = read_attributes(file, KEY_LINEAR, NULL);
    /* Keys in a row share their attributes. */
    for (size_t i = 0, run = 0, end = 0; i < count; i++) {
        for (; i >= end && run < flags.count; run++) {
            shared = read_attributes(file, (uint32_t)flags.int32s[run],
                                     run < data.count / 4 ? data.doubles + run * 4 : NULL);
            end += run < runs.count ? (uint32_t)runs.int32s[run] : 1;
        }
        keys[i] = shared;
        keys[i].time = (double)times.int64s[i] / reader->ticks_per_second;
        keys[i].value = values.floats[i];
    }
    arena_finish(&scratch);
    return curve->made = (void *)make_curve(reader, curve->record, keys, count);
}

/* Takes the next value if it is a letter, and otherwise gives 0. */
static int64_t next_letter(struct fbx_values *values)
{
    struct fbx_values after = *values;
    struct fbx_value value = fbx_next(&after);
    if (value.type != FBX_LETTER)
        return 0;
    *values = after;
    return value.integer;
}

/* A letter for the kind of slopes, and their numbers; then one for the handles that have weights, and those. */
static bool read_take_tangents(struct fbx_values *values, struct key *key)
{
    int64_t kind = next_letter(values);
    size_t count = kind == 's' || kind == 'b' || kind == 'p' || kind == 'q' ? 2 : kind == 't' ? 3 : 0;
    key->flags = KEY_CUBIC | (kind == 's' || kind == 'b' ? KEY_USER
                              : kind == 't'              ? KEY_TCB
                                                         : KEY_AUTO | KEY_TIME_INDEPENDENT | KEY_CLAMP_PROGRESSIVE);
    for (size_t i = 0; i < count; i++)
        key->data[i] = (float)fbx_next(values).number;
    int64_t weighted = next_letter(values);
    if (weighted == 'a' || weighted == 'l')
        key->weights[0] = fbx_next(values).number;
    if (weighted == 'a' || weighted == 'r')
        key->weights[1] = fbx_next(values).number;
    return count || kind == 'a';
}

const struct curve *fbx_read_take_curve(struct fbx_reader *reader, const struct fbx_record *channel)
{
    struct fbx_file *file = &reader->scene.file;
    struct fbx_values values = fbx_values(file, fbx_child(channel, "Key"));
    struct key *keys = NULL;
    size_t count = 0;
    for (struct fbx_value time; (time = fbx_next(&values)).type;) {
        struct key key = read_attributes(file, KEY_LINEAR, NULL);
        key.time = (double)time.integer / reader->ticks_per_second;
        key.value = fbx_next(&values).number;
        int64_t kind = next_letter(&values);
        if (kind == 'C')
            key.flags = KEY_CONSTANT | (next_letter(&values) == 'n' ? KEY_CONSTANT_NEXT : 0);
        else if (kind != 'L' && (kind != 'U' || !read_take_tangents(&values, &key)))
            fbx_damaged(file, values.at, "a key is of no known kind");
        *ARRAY_PUSH(keys, count) = key;
    }
    return count ? make_curve(reader, channel, keys, count) : NULL;
}
