#include "compare/pair.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"
#include "compare/mask.h"
#include "image/origin.h"
#include "image/stack.h"

void side_use(struct side *side, const char *path, file_reader *read)
{
    side->path = path;
    side->read = read;
    side->loaded = false;
    side->frames.count = side->frames.done = 0;
    side->err.kind = ERROR_NONE;
}

const struct image *side_image(const struct side *side)
{
    static const struct image none;
    return side->drawn ? side->drawn : side->frames.done ? &side->frames.canvas : &none;
}

const char *side_note(const struct side *side, const char *key, struct arena *arena)
{
    return side->drawn ? note_get(side->notes, key) : side->loaded ? image_find_note(arena, &side->file, key) : NULL;
}

bool side_is_unread(const struct side *side)
{
    return !side->drawn && path_has_extension(side->path, IMAGE_UNREAD_EXTENSIONS);
}

size_t side_frame_count(const struct side *side)
{
    return side->drawn ? 1 : side->frames.count;
}

static bool load(struct side *side)
{
    side->err.kind = ERROR_NONE;
    return side->loaded = side->loaded || side->read(side->path, IMAGE_MAX_FILE_SIZE, &side->file, &side->err);
}

/* A frame may take a few bytes in the file, and is compared whole. */
static void check_length(struct side *side)
{
    enum { MOST_GIGAPIXELS = 32 };
    if ((double)side->frames.count * (double)image_area(&side->frames.canvas) <= MOST_GIGAPIXELS * 1e9)
        return;
    error_fill(&side->err, ERROR_INPUT, IN_FILE(side->path),
               "its %zu frames are together past the limit of %d gigapixels", side->frames.count, MOST_GIGAPIXELS);
    error_fill_hint(&side->err, "save the frames as files in a folder, and compare those");
}

static void *read_next(void *user)
{
    struct side *side = user;
    if (side->drawn || !load(side))
        return NULL;
    if (!side->frames.done)
        animation_open(&side->frames, &side->file);
    if (animation_next(&side->frames, side->path, &side->err))
        check_length(side);
    return NULL;
}

bool side_read(struct side *side)
{
    side->frames.done = 0;
    if (side_is_unread(side))
        return load(side) && (side->file.size || error_at(&side->err, IN_FILE(side->path), "the file is empty"));
    read_next(side);
    return !side->err.kind;
}

bool side_check_whole(const struct side *side, struct error *err)
{
    struct side again = {side->path, side->read};
    while (side->frames.count > 1 && !again.err.kind && (!again.frames.done || again.frames.done < again.frames.count))
        read_next(&again);
    if (again.err.kind)
        *err = again.err;
    buffer_finish(&again.file);
    animation_finish(&again.frames);
    return !again.err.kind;
}

static const struct error *first_error(const struct side sides[2])
{
    return sides[0].err.kind ? &sides[0].err : sides[1].err.kind ? &sides[1].err : NULL;
}

static const struct error *read_both(struct side sides[2])
{
    pthread_t thread;
    bool apart = !sides[0].drawn && !sides[1].drawn && pthread_create(&thread, NULL, read_next, &sides[0]) == 0;
    read_next(&sides[apart]);
    if (apart)
        pthread_join(thread, NULL);
    else
        read_next(&sides[1]);
    return first_error(sides);
}

static void start(struct pair *pair)
{
    comparison_finish(&pair->comparison);
    arena_finish(&pair->arena);
    pair->compared = pair->match = false;
    pair->level = 0;
    pair->frame = pair->sides[0].frames.done = pair->sides[1].frames.done = 0;
}

static bool settle_areas(struct pair *pair, struct tolerance *tolerance, struct warnings *warnings)
{
    const struct image *expected = side_image(&pair->sides[0]), *actual = side_image(&pair->sides[1]);
    struct size size = {expected->width, expected->height};
    if (!size_equal(size, (struct size){actual->width, actual->height}))
        return true;
    if (!mask_apply(tolerance, pair->sides[SIDE_EXPECTED].read, size, &pair->arena, &pair->err))
        return false;
    if (!tolerance->mask && mask_hides_all(tolerance, size))
        warnings_note(warnings, WARNING_WEAK_TEST, IN_FILE(pair->sides[0].path), "ignore less of it",
                      "the ignored areas cover the whole picture, so any picture of this size would match");
    return true;
}

static bool have_same_bytes(const struct side sides[2])
{
    return sides[0].file.size == sides[1].file.size &&
           memcmp(sides[0].file.data, sides[1].file.data, sides[0].file.size) == 0;
}

/* 0 for a side that is no GPU texture. */
static int level_count(const struct side *side)
{
    return side->drawn ? 0 : stack_of(&side->file).levels;
}

static struct tolerance tolerance_at(struct tolerance tolerance, int level, struct arena *arena)
{
    struct rect *areas = arena_copy(arena, tolerance.ignore.items, tolerance.ignore.count, sizeof *areas);
    for (struct rect *area = areas; area < areas + tolerance.ignore.count; area++) {
        int64_t right = ((int64_t)area->x + area->width - 1) >> level,
                bottom = ((int64_t)area->y + area->height - 1) >> level;
        area->x >>= level;
        area->y >>= level;
        area->width = (int)(right - area->x + 1);
        area->height = (int)(bottom - area->y + 1);
    }
    tolerance.ignore.items = areas;
    return tolerance;
}

/* The first two images that do not match become the sides' own, so that they are the ones shown. */
static const struct error *compare_level(struct pair *pair, int level, const struct tolerance *tolerance)
{
    struct side *sides = pair->sides;
    struct stack stack = stack_of(&sides->file);
    size_t count = (size_t)stack_count_at(&stack, level);
    struct image *images = memory_zeroed(2 * (size_t)stack.count, sizeof *images), *others = images + stack.count;
    struct tolerance smaller = tolerance_at(*tolerance, level, &pair->arena);
    bool ok = stack_decode(sides[0].path, &sides[0].file, level, images, &sides[0].err) &&
              stack_decode(sides[1].path, &sides[1].file, level, others, &sides[1].err);
    for (size_t i = 0; ok && pair->comparison.match && i < count; i++) {
        struct comparison next;
        compare_images(&images[i], &others[i], &smaller, &next);
        if (next.match) {
            comparison_finish(&next);
            continue;
        }
        comparison_finish(&pair->comparison);
        pair->comparison = next;
        pair->frame = i;
        pair->level = level;
        for (size_t s = 0; s < 2; s++) {
            struct image *image = s ? &others[i] : &images[i], last = sides[s].frames.canvas;
            sides[s].frames.canvas = *image;
            *image = last;
        }
    }
    for (size_t i = 0; i < 2 * (size_t)stack.count; i++)
        image_finish(&images[i]);
    free(images);
    return first_error(sides);
}

/* Images that match may come from files that differ in what is not read. */
static bool check_unread(struct pair *pair, const struct tolerance *tolerance, struct warnings *warnings)
{
    for (const struct side *side = pair->sides; side < pair->sides + 2; side++) {
        const char *unread = side->drawn ? NULL : image_left_unread(&side->file);
        if (!unread || have_same_bytes(pair->sides))
            continue;
        error_at(&pair->err, IN_FILE(side->path),
                 "the pictures match, but the files differ, and this one has %s, which are not compared", unread);
        error_hint(&pair->err, "save each layer or level as a file of its own, with up to 32 bits");
        if (tolerance->mode == TOLERANCE_EXACT)
            return false;
        pair->err.kind = ERROR_WARNING;
        warnings_add(warnings, &pair->err);
        break;
    }
    return true;
}

unsigned pair_origins(const struct pair *pair)
{
    struct arena arena = {0};
    unsigned change = origin_compare(side_note(&pair->sides[0], NOTE_ORIGIN, &arena),
                                     side_note(&pair->sides[1], NOTE_ORIGIN, &arena));
    arena_finish(&arena);
    return change;
}

bool pair_is_changed(const struct pair *pair)
{
    return pair->compared && pair->match && pair->comparison.differing;
}

/* By more than rounding: a unit, or of floats a small share. */
static bool depths_differ(const struct image *a, const struct image *b)
{
    if (a->format != b->format || a->format == IMAGE_8_BIT || image_area(a) != image_area(b))
        return true;
    for (size_t i = 0; i < 4 * image_area(a); i += 4)
        if (a->format == IMAGE_FLOAT ? fabsf(a->floats[i] - b->floats[i]) > 1e-4F * fabsf(a->floats[i])
                                     : abs(a->shorts[i] - b->shorts[i]) > 1)
            return true;
    return false;
}

static bool has_channel(struct pair *pair, const char *channel)
{
    return origin_has_channel(side_note(&pair->sides[0], NOTE_ORIGIN, &pair->arena), channel) ||
           origin_has_channel(side_note(&pair->sides[1], NOTE_ORIGIN, &pair->arena), channel);
}

/* An NPY file has no origin to name its channel. With one value for each pixel it holds data, and not colours: ids or
 * a mask if those are whole numbers, and otherwise depths. */
static bool has_array(const struct pair *pair, bool of_floats)
{
    bool found = false;
    for (const struct side *side = pair->sides; side < pair->sides + 2; side++)
        found |= !side->drawn && codec_npy_has_one_value(&side->file) &&
                 (side_image(side)->format == IMAGE_FLOAT) == of_floats;
    return found;
}

static enum tolerance_mode default_mode(struct pair *pair)
{
    const struct side *sides = pair->sides;
    if (has_channel(pair, ORIGIN_ID) || has_array(pair, false))
        return TOLERANCE_EXACT;
    if (!pair->allows_no_drift && !has_array(pair, true) && pair_origins(pair))
        return TOLERANCE_DRIFT;
    bool depths = has_channel(pair, ORIGIN_DEPTH) || has_array(pair, true);
    return depths && depths_differ(side_image(&sides[0]), side_image(&sides[1])) ? TOLERANCE_EXACT : TOLERANCE_ROUNDING;
}

/* Floats hold an id as its number, where a level would count as a share of the highest. */
static void compare_frames(struct pair *pair, const struct tolerance *tolerance, struct comparison *out)
{
    const struct image *images[] = {side_image(&pair->sides[0]), side_image(&pair->sides[1])};
    int whole = images[0]->format == IMAGE_FLOAT;
    struct image numbers = {0};
    if (images[whole]->format == IMAGE_16_BIT && images[!whole]->format == IMAGE_FLOAT &&
        has_channel(pair, ORIGIN_ID)) {
        numbers = (struct image){images[whole]->width, images[whole]->height, true, IMAGE_FLOAT,
                                 .floats = memory_resize(NULL, image_area(images[whole]), 4 * sizeof(float))};
        for (size_t i = 0; i < 4 * image_area(&numbers); i++)
            numbers.floats[i] = i % 4 == 3 ? 1 : (float)images[whole]->shorts[i];
        images[whole] = &numbers;
    }
    compare_images(images[0], images[1], tolerance, out);
    image_finish(&numbers);
}

/* Of frames that match, the one nearest its limit is reported. */
const struct error *pair_compare(struct pair *pair, const struct tolerance *tolerance, struct warnings *warnings)
{
    struct side *sides = pair->sides;
    struct comparison *worst = &pair->comparison;
    struct tolerance settled = *tolerance;
    size_t frame = 0;
    start(pair);
    do {
        if (read_both(sides))
            return first_error(sides);
        if (!frame && !settle_areas(pair, &settled, warnings))
            return &pair->err;
        if (!frame && settled.mode == TOLERANCE_ROUNDING)
            settled.mode = default_mode(pair);
        struct comparison next;
        compare_frames(pair, &settled, &next);
        if (frame && next.match && next.score <= worst->score && (worst->differing || !next.differing)) {
            comparison_finish(&next);
            continue;
        }
        comparison_finish(worst);
        *worst = next;
        pair->frame = frame;
    } while (worst->match && side_frame_count(&sides[0]) == side_frame_count(&sides[1]) &&
             ++frame < side_frame_count(&sides[0]));
    worst->match &= side_frame_count(&sides[0]) == side_frame_count(&sides[1]);
    int levels = level_count(&sides[1]) ? level_count(&sides[0]) : 0;
    worst->match &= !levels || levels == level_count(&sides[1]);
    for (int level = 1; worst->match && level < levels && !have_same_bytes(sides); level++)
        if (compare_level(pair, level, &settled))
            return first_error(sides);
    if (worst->match && !levels && !check_unread(pair, tolerance, warnings))
        return &pair->err;
    pair->match = worst->match;
    pair->compared = true;
    return NULL;
}

const struct error *pair_compare_bytes(struct pair *pair)
{
    struct side *sides = pair->sides;
    start(pair);
    side_read(&sides[0]);
    side_read(&sides[1]);
    pair->match = !first_error(sides) && have_same_bytes(sides);
    return first_error(sides);
}

void pair_describe(const struct pair *pair, struct buffer *out)
{
    size_t expected = side_frame_count(&pair->sides[0]), actual = side_frame_count(&pair->sides[1]);
    const int levels[] = {level_count(&pair->sides[0]), level_count(&pair->sides[1])};
    if (!pair->compared) {
        buffer_puts(out, pair->match ? "the files have the same bytes"
                                     : "the files' bytes differ, and glshot cannot read this kind of image");
    } else if (expected != actual) {
        buffer_printf(out, "expected %zu frame%s, got %zu", expected, text_plural(expected), actual);
    } else if (levels[0] && levels[1] && levels[0] != levels[1]) {
        buffer_printf(out, "expected %d mip level%s, got %d", levels[0], text_plural((size_t)levels[0]), levels[1]);
    } else {
        if (pair->level)
            buffer_printf(out, "mip level %d: ", pair->level);
        if (expected > 1 && (pair->comparison.differing || !pair->match))
            buffer_printf(out, "frame %zu: ", pair->frame);
        comparison_describe(&pair->comparison, out);
    }
}

void pair_finish(struct pair *pair)
{
    start(pair);
    for (size_t i = 0; i < 2; i++) {
        buffer_finish(&pair->sides[i].file);
        animation_finish(&pair->sides[i].frames);
    }
}
