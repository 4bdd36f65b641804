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
    image_finish(&side->worst);
}

void side_lend(struct side *side, const char *name, const struct buffer *file)
{
    side_use(side, name, NULL);
    side->file = *file;
    side->loaded = side->lent = true;
}

const struct image *side_image(const struct side *side)
{
    static const struct image none;
    return side->drawn         ? side->drawn
           : side->worst.data  ? &side->worst
           : side->frames.done ? &side->frames.canvas
                               : &none;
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
    if (side->drawn || (side->frames.done && side->frames.done == side->frames.count) || !load(side))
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
    if (side->lent)
        return true;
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
    pair->frame = pair->differing.count = pair->sides[0].frames.done = pair->sides[1].frames.done = 0;
    pair->differing.items = NULL;
    image_finish(&pair->sides[0].worst);
    image_finish(&pair->sides[1].worst);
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

int side_level_count(const struct side *side)
{
    return side->drawn || !side->frames.count ? 0 : stack_of(&side->file).levels;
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

static bool has_channel(const struct pair *pair, const char *channel)
{
    struct arena arena = {0};
    bool has = origin_has_channel(side_note(&pair->sides[0], NOTE_ORIGIN, &arena), channel) ||
               origin_has_channel(side_note(&pair->sides[1], NOTE_ORIGIN, &arena), channel);
    arena_finish(&arena);
    return has;
}

bool pair_is_of_ids(const struct pair *pair)
{
    return has_channel(pair, ORIGIN_ID);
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
    if (pair_is_of_ids(pair) || has_array(pair, false))
        return TOLERANCE_EXACT;
    if (!pair->allows_no_drift && !has_array(pair, true) && pair_origins(pair))
        return TOLERANCE_DRIFT;
    bool depths = has_channel(pair, ORIGIN_DEPTH) || has_array(pair, true);
    return depths && depths_differ(side_image(&sides[0]), side_image(&sides[1])) ? TOLERANCE_EXACT : TOLERANCE_ROUNDING;
}

/* Floats hold an id as its number, where a level would count as a share of the highest. */
void pair_compare_again(const struct pair *pair, const struct image given[2], int level, struct comparison *out)
{
    const struct image *images[] = {&given[0], &given[1]};
    struct arena arena = {0};
    struct tolerance tolerance = level ? tolerance_at(pair->settled, level, &arena) : pair->settled;
    int whole = images[0]->format == IMAGE_FLOAT;
    struct image numbers = {0};
    if (images[whole]->format == IMAGE_16_BIT && images[!whole]->format == IMAGE_FLOAT && pair_is_of_ids(pair)) {
        numbers = (struct image){images[whole]->width, images[whole]->height, true, IMAGE_FLOAT,
                                 .floats = memory_resize(NULL, image_area(images[whole]), 4 * sizeof(float))};
        for (size_t i = 0; i < 4 * image_area(&numbers); i++)
            numbers.floats[i] = i % 4 == 3 ? 1 : (float)images[whole]->shorts[i];
        images[whole] = &numbers;
    }
    compare_images(images[0], images[1], &tolerance, out);
    out->tolerance = pair->settled;
    arena_finish(&arena);
    image_finish(&numbers);
}

/* Of frames that match, the one nearest its limit; of others, the one with the most error in all. */
static bool is_worse(const struct comparison *next, const struct comparison *worst)
{
    if (next->match != worst->match)
        return worst->match;
    if (next->match)
        return next->score > worst->score || (next->differing && !worst->differing);
    return next->same_size == worst->same_size ? next->psnr < worst->psnr : worst->same_size;
}

/* Compares one frame, which never matches if a side lacks it. A smaller level counts only where it does not match. */
static bool add_frame(struct pair *pair, const struct image images[2], int level, size_t frame)
{
    size_t counts[] = {side_frame_count(&pair->sides[0]), side_frame_count(&pair->sides[1])};
    struct comparison next;
    pair_compare_again(pair, images, level, &next);
    next.match &= frame < counts[0] && frame < counts[1];
    bool is_first = !level && !frame, all_matched = is_first || pair->comparison.match;
    if (all_matched && !next.match)
        pair->differing.count = 0;
    if (!next.match || (all_matched && next.differing && !level))
        *ARENA_PUSH(&pair->arena, pair->differing) = frame;
    if (!is_first && (!is_worse(&next, &pair->comparison) || (level && next.match))) {
        comparison_finish(&next);
        return true;
    }
    comparison_finish(&pair->comparison);
    pair->comparison = next;
    pair->frame = frame;
    pair->level = level;
    for (int side = 0; side < 2; side++)
        if ((level || counts[side] > 1) && !image_subsample(&images[side], 1, &pair->sides[side].worst, &pair->err))
            return false;
    return true;
}

static const struct error *compare_level(struct pair *pair, int level)
{
    struct side *sides = pair->sides;
    struct stack stack = stack_of(&sides->file);
    size_t count = (size_t)stack_count_at(&stack, level);
    struct image *images = memory_zeroed(2 * (size_t)stack.count, sizeof *images), *others = images + stack.count;
    bool ok = stack_decode(sides[0].path, &sides[0].file, level, images, &sides[0].err) &&
              stack_decode(sides[1].path, &sides[1].file, level, others, &sides[1].err);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_frame(pair, (struct image[]){images[i], others[i]}, level, i);
    for (size_t i = 0; i < 2 * (size_t)stack.count; i++)
        image_finish(&images[i]);
    free(images);
    return ok ? NULL : first_error(sides) ? first_error(sides) : &pair->err;
}

static const struct error *compare_frames(struct pair *pair, struct warnings *warnings)
{
    struct side *sides = pair->sides;
    for (size_t frame = 0; !frame || frame < side_frame_count(&sides[0]) || frame < side_frame_count(&sides[1]);
         frame++) {
        if (read_both(sides))
            return first_error(sides);
        if (!frame && !settle_areas(pair, &pair->settled, warnings))
            return &pair->err;
        if (!frame && pair->settled.mode == TOLERANCE_ROUNDING)
            pair->settled.mode = default_mode(pair);
        struct image images[2];
        for (int side = 0; side < 2; side++)
            images[side] = sides[side].drawn ? *sides[side].drawn : sides[side].frames.canvas;
        if (!add_frame(pair, images, 0, frame))
            return &pair->err;
    }
    return NULL;
}

const struct error *pair_compare(struct pair *pair, const struct tolerance *tolerance, struct warnings *warnings)
{
    struct side *sides = pair->sides;
    struct comparison *worst = &pair->comparison;
    start(pair);
    pair->settled = *tolerance;
    const struct error *failure = compare_frames(pair, warnings);
    if (failure)
        return failure;
    int levels = side_level_count(&sides[1]) ? side_level_count(&sides[0]) : 0;
    worst->match &= !levels || levels == side_level_count(&sides[1]);
    for (int level = 1; !failure && worst->match && level < levels && !have_same_bytes(sides); level++)
        failure = compare_level(pair, level);
    if (failure)
        return failure;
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

void pair_finish(struct pair *pair)
{
    start(pair);
    for (size_t i = 0; i < 2; i++) {
        if (!pair->sides[i].lent)
            buffer_finish(&pair->sides[i].file);
        animation_finish(&pair->sides[i].frames);
    }
}
