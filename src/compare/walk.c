#include "compare/walk.h"

#include <stdlib.h>

#include "image/stack.h"

static size_t count_at(const struct side *side, int level)
{
    if (!level)
        return side_frame_count(side);
    if (level >= side_level_count(side))
        return 0;
    struct stack stack = stack_of(&side->file);
    return (size_t)stack_count_at(&stack, level);
}

static size_t longer_at(const struct pair *pair, int level)
{
    size_t expected = count_at(&pair->sides[0], level), actual = count_at(&pair->sides[1], level);
    return expected > actual ? expected : actual;
}

size_t walk_count(const struct pair *pair)
{
    size_t count = 0;
    for (int level = 0; longer_at(pair, level); level++)
        count += longer_at(pair, level);
    return count;
}

/* One side's pictures of one level. */
struct source {
    size_t count;
    struct animation frames; /* of the first level */
    struct image *images;    /* of another */
};

/* Damage has been reported by then, so what can be read is shown. */
static bool read_step(const struct side *side, struct source *source, const struct walk_step *step, struct image *out)
{
    struct error ignored = {0};
    if (step->frame >= source->count || (step->frame && !out->data))
        return false;
    if (side->drawn) {
        *out = *side->drawn;
    } else if (!step->level) {
        if (!step->frame)
            animation_open(&source->frames, &side->file);
        animation_next(&source->frames, side->path, &ignored);
        *out = source->frames.canvas;
    } else {
        if (!step->frame)
            source->images = memory_zeroed(source->count, sizeof *source->images);
        if (step->frame || stack_decode(side->path, &side->file, step->level, source->images, &ignored))
            *out = source->images[step->frame];
    }
    return out->data != NULL;
}

static void source_finish(struct source *source)
{
    for (size_t i = 0; source->images && i < source->count; i++)
        image_finish(&source->images[i]);
    free(source->images);
    animation_finish(&source->frames);
}

bool walk_pair(const struct pair *pair, bool (*visit)(void *user, const struct walk_step *step), void *user)
{
    bool ok = true;
    for (int level = 0; ok && longer_at(pair, level); level++) {
        struct source sources[2] = {{count_at(&pair->sides[0], level)}, {count_at(&pair->sides[1], level)}};
        for (struct walk_step step = {level}; ok; step.frame++) {
            for (int side = 0; side < 2; side++)
                step.has[side] = read_step(&pair->sides[side], &sources[side], &step, &step.images[side]);
            if (!step.has[0] && !step.has[1])
                break;
            ok = visit(user, &step);
        }
        source_finish(&sources[0]);
        source_finish(&sources[1]);
    }
    return ok;
}
