/* A pair's verdict in words. */
#include "base/text.h"
#include "compare/pair.h"

/* "frames 2, 5-8 and 11". Of a long list, only the start. */
static void list_frames(const size_t *frames, size_t count, struct buffer *out)
{
    enum { MOST_RUNS = 8 };
    buffer_printf(out, "frame%s ", text_plural(count));
    for (size_t first = 0, runs = 0, end; first < count; first = end, runs++) {
        if (runs == MOST_RUNS) {
            buffer_printf(out, " and %zu more", count - first);
            return;
        }
        for (end = first + 1; end < count && frames[end] == frames[end - 1] + 1;)
            end++;
        buffer_printf(out, "%s%zu", !first ? "" : end == count ? " and " : ", ", frames[first]);
        if (end > first + 1)
            buffer_printf(out, "-%zu", frames[end - 1]);
    }
}

static void describe_counts(const struct pair *pair, size_t expected, size_t actual, struct buffer *out)
{
    const size_t *frames = pair->differing.items;
    size_t shared = expected < actual ? expected : actual, extra = expected + actual - 2 * shared,
           count = pair->differing.count - extra;
    buffer_printf(out, "expected %zu frame%s, got %zu: ", expected, text_plural(expected), actual);
    list_frames(frames + count, extra, out);
    buffer_printf(out, " %s %s", extra > 1 ? "are" : "is", actual > expected ? "new" : "missing");
    if (count) {
        buffer_puts(out, ", and ");
        list_frames(frames, count, out);
        buffer_puts(out, count > 1 ? " differ" : " differs");
    }
    if (!pair->comparison.differing && pair->comparison.same_size)
        return;
    buffer_printf(out, "; the worst is frame %zu", pair->frame);
    if (pair->frame >= shared)
        buffer_printf(out, ", against frame %zu", shared - 1);
    buffer_puts(out, ": ");
    comparison_describe(&pair->comparison, out);
}

static void describe_frames(const struct pair *pair, size_t count, struct buffer *out)
{
    if (pair->level)
        buffer_printf(out, "mip level %d: ", pair->level);
    if (pair->differing.count > 1) {
        list_frames(pair->differing.items, pair->differing.count, out);
        buffer_puts(out, pair->match ? " changed; the worst is " : " differ; the worst is ");
    }
    if (count > 1 && pair->differing.count)
        buffer_printf(out, "frame %zu: ", pair->frame);
    comparison_describe(&pair->comparison, out);
}

void pair_describe(const struct pair *pair, struct buffer *out)
{
    size_t expected = side_frame_count(&pair->sides[0]), actual = side_frame_count(&pair->sides[1]);
    const int levels[] = {side_level_count(&pair->sides[0]), side_level_count(&pair->sides[1])};
    if (!pair->compared)
        buffer_puts(out, pair->match ? "the files have the same bytes"
                                     : "the files' bytes differ, and glshot cannot read this kind of image");
    else if (expected != actual)
        describe_counts(pair, expected, actual, out);
    else if (levels[0] && levels[1] && levels[0] != levels[1])
        buffer_printf(out, "expected %d mip level%s, got %d", levels[0], text_plural((size_t)levels[0]), levels[1]);
    else
        describe_frames(pair, expected, out);
}
