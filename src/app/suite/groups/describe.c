#include "app/suite/groups/describe.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 3, LONGEST_MESSAGE = 300 };

static const struct {
    const char *kind, *words;
} phrases[] = {
    {"brighter", "brighter"},
    {"darker", "darker"},
    {"colour", "other colours"},
    {"contrast", "other contrast"},
    {"inverted", "inverted colours"},
    {"swapped", "red and blue swapped"},
    {"alpha", "other alpha"},
    {"background", "another background"},
    {"moved", "moved"},
    {"flipped", "flipped upside down"},
    {"mirrored", "mirrored left to right"},
    {"turned", "turned by 180 degrees"},
    {"edges", "small differences along edges"},
    {"faint", "faint differences"},
    {"local", "a local change"},
    {"pattern", "changed in shape or shading"},
    {"blank", "blank"},
    {"resized", "resized"},
    {"frames", "another number of frames"},
    {"surface", "the model's surface changed"},
};

static void start_part(struct buffer *out, const char *separator)
{
    buffer_puts(out, out->size ? separator : "");
}

static void append_line(struct buffer *out, const char *text)
{
    size_t length = 0;
    while (text[length] && text[length] != '\n' && (length < LONGEST_MESSAGE || (text[length] & 0xc0) == 0x80))
        length++;
    buffer_append(out, text, length);
}

const char *describe_outcome(const struct test_result *result, struct arena *arena)
{
    struct buffer out = {0};
    const struct figures *figures = result->comparison;
    if (result->status == RESULT_ERROR) {
        buffer_puts(&out, "error: ");
        append_line(&out, result->error && result->error->message ? result->error->message : result->message);
    } else if (result->status == RESULT_MISSING) {
        buffer_puts(&out, "no golden yet");
    } else if (result->orphan || result->removed) {
        buffer_puts(&out, result->orphan ? "a golden that no test owns" : "removed or renamed");
    } else if (!result_is_failure(result)) {
        buffer_puts(&out, "passed");
    } else if (!result->change && figures && !figures->match) {
        buffer_printf(&out, "differs%s%s", figures->looks ? ", and looks " : "", figures->looks ? figures->looks : "");
    } else if (!result->change && !result->failed_probes && !result->no_longer_es.count) {
        buffer_puts(&out, result->surfaces                                             ? "the model's surface changed"
                          : result->file && !figures && !result->images[REPORT_ACTUAL] ? "the picture is missing"
                                                                                       : "failed");
    }
    const struct {
        bool holds;
        const char *words;
    } facts[] = {
        {result->failed_probes, "a probe failed"},
        {result->no_longer_es.count, "no longer compiles as OpenGL ES"},
        {result->incomplete && result->status != RESULT_ERROR, "incomplete"},
        {figures && result->differing_frames.count && figures->expected_frames == figures->actual_frames &&
             result->differing_frames.count < figures->actual_frames,
         "only some frames differ"},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i].holds)
            buffer_printf(&out, "%s%s", out.size ? ", " : "", facts[i].words);
    return arena_adopt(arena, buffer_take(&out));
}

typedef const char *fact_of(const struct test_result *result, struct arena *arena);

/* What at least so many tenths of the members say, which must be over half; or NULL. */
static const char *agreed(struct members members, fact_of *fact, size_t tenths, struct arena *arena)
{
    const char **said = arena_zeroed(arena, members.count, sizeof *said), *leading = "";
    size_t lead = 0, count = 0;
    for (size_t i = 0; i < members.count; i++) {
        const char *text = fact(members.items[i].result, arena);
        said[i] = text ? text : "";
        leading = lead ? leading : said[i];
        lead = text_equal(leading, said[i]) ? lead + 1 : lead - 1;
    }
    for (size_t i = 0; i < members.count; i++)
        count += text_equal(leading, said[i]);
    return *leading && 10 * count >= tenths * members.count ? leading : NULL;
}

static const char *kind_of(const struct test_result *result, struct arena *arena)
{
    (void)arena;
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (text_equal(phrases[i].kind, result->change->kind))
            return phrases[i].words;
    return "changed";
}

static const char *distance(int pixels, const char *forwards, const char *backwards, struct arena *arena)
{
    long long length = llabs(pixels);
    return pixels ? text_format(arena, " %lld pixel%s %s", length, text_plural((size_t)length),
                                pixels > 0 ? forwards : backwards)
                  : "";
}

/* Words that follow those of its kind. */
static const char *detail_of(const struct test_result *result, struct arena *arena)
{
    const struct change_figures *change = result->change;
    const struct figures *figures = result->comparison;
    if (change->shift && text_equal(change->kind, "moved"))
        return text_format(arena, "%s%s%s", distance(change->shift->right, "right", "left", arena),
                           change->shift->right && change->shift->down ? " and" : "",
                           distance(change->shift->down, "down", "up", arena));
    if (figures && text_equal(change->kind, "resized"))
        return text_format(arena, " from %dx%d to %dx%d", figures->expected_size.width, figures->expected_size.height,
                           figures->actual_size.width, figures->actual_size.height);
    if (figures && text_equal(change->kind, "frames"))
        return text_format(arena, ", %zu in place of %zu", figures->actual_frames ? figures->actual_frames : 1,
                           figures->expected_frames ? figures->expected_frames : 1);
    return change->colour ? text_format(arena, ", now %s", change->colour) : NULL;
}

static const char *place_of(const struct test_result *result, struct arena *arena)
{
    (void)arena;
    static const char *const places[] = {" at the top left",    " at the top",    " at the top right",
                                         " on the left",        " in the middle", " on the right",
                                         " at the bottom left", " at the bottom", " at the bottom right"};
    uint64_t cells = result->change->cells ? strtoull(result->change->cells, NULL, 16) : 0;
    int low[2] = {CHANGE_CELLS, CHANGE_CELLS}, high[2] = {0}, thirds[2];
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < CHANGE_CELLS * CHANGE_CELLS; i++) {
            int at = axis ? i / CHANGE_CELLS : i % CHANGE_CELLS;
            low[axis] = cells >> i & 1 && at < low[axis] ? at : low[axis];
            high[axis] = cells >> i & 1 && at > high[axis] ? at : high[axis];
        }
        thirds[axis] = (low[axis] + high[axis] + 1) * 3 / (2 * CHANGE_CELLS);
    }
    bool is_wide = high[0] - low[0] > CHANGE_CELLS / 2 && high[1] - low[1] > CHANGE_CELLS / 2;
    return cells && !is_wide ? places[thirds[1] * 3 + thirds[0]] : NULL;
}

/* The part that did not change as the whole did. */
static const char *rest_of(const struct test_result *result, struct arena *arena)
{
    const struct change_figures *change = result->change;
    return change->fill ? text_format(arena, "a %s area", change->fill) : change->cells ? "a local change" : NULL;
}

static const char *tint_of(const struct test_result *result, struct arena *arena)
{
    (void)arena;
    return result->change->tint;
}

static const char *tone_of(const struct test_result *result, struct arena *arena)
{
    (void)arena;
    return result->change->curves ? "tone" : NULL;
}

static void append_amount(struct members members, struct buffer *out)
{
    double low = UINT8_MAX, high = 0;
    for (size_t i = 0; i < members.count; i++) {
        double levels = members.items[i].result->change->levels;
        low = levels >= 0 && levels < low ? levels : low;
        high = levels > high && levels <= UINT8_MAX ? levels : high;
    }
    int least = low < 1 ? 1 : (int)(low + 0.5), most = (int)(high + 0.5);
    if (most > least)
        buffer_printf(out, " by %d to %d levels", least, most);
    else if (most)
        buffer_printf(out, " by %d level%s", most, text_plural((size_t)most));
}

static void append_change(struct members members, struct arena *arena, struct buffer *out)
{
    const char *kind = agreed(members, kind_of, 6, arena), *detail = agreed(members, detail_of, 6, arena),
               *rest = agreed(members, rest_of, 9, arena), *place = agreed(members, place_of, 9, arena),
               *tint = agreed(members, tint_of, 6, arena);
    start_part(out, ": ");
    if (!kind) {
        buffer_puts(out,
                    agreed(members, tone_of, 9, arena) ? "other brightness or colours" : "changed in various ways");
    } else if (text_equal(kind, "a local change")) {
        buffer_printf(out, "%s%s", rest ? rest : kind, place ? place : "");
        return;
    } else {
        buffer_printf(out, "%s%s%s%s", agreed(members, kind_of, 9, arena) ? "" : "mostly ", kind, detail ? detail : "",
                      tint && text_equal(kind, "other colours") ? text_format(arena, " (%s)", tint) : "");
        if (text_equal(kind, "brighter") || text_equal(kind, "darker"))
            append_amount(members, out);
    }
    if (rest)
        buffer_printf(out, ", and also %s%s", rest, place ? place : "");
}

static const char *own_inputs_of(const struct member *member, struct arena *arena)
{
    struct buffer out = {0};
    for (size_t i = 0; i < member->own.count; i++)
        buffer_printf(&out, "%s\n", member->own.items[i]);
    return arena_adopt(arena, buffer_take(&out));
}

static void append_cause(struct members members, struct arena *arena, struct buffer *out)
{
    const struct member *first = members.items;
    const char *own = own_inputs_of(first, arena);
    bool same_own = true;
    for (size_t i = 1; same_own && i < members.count; i++)
        same_own = text_equal(own, own_inputs_of(&members.items[i], arena));
    struct texts names = {0};
    for (size_t i = 0; same_own && i < first->own.count; i++)
        *ARENA_PUSH(arena, names) = first->own.items[i];
    for (size_t i = 0; i < first->shared.count; i++)
        *ARENA_PUSH(arena, names) = first->shared.items[i];
    if (names.count > MOST_NAMED + 1) {
        names.items[MOST_NAMED] = text_format(arena, "%zu more inputs", names.count - MOST_NAMED);
        names.count = MOST_NAMED + 1;
    }
    if (!same_own)
        *ARENA_PUSH(arena, names) = "each test's own files";
    const struct texts *causes = &first->result->cause;
    for (size_t i = 0; i < causes->count; i++)
        if (!text_equal(causes->items[i], "inputs"))
            *ARENA_PUSH(arena, names) = text_equal(causes->items[i], "driver") ? "the driver" : "glshot's version";
    for (size_t i = 0; i < names.count; i++) {
        buffer_puts(out, !i ? "; " : i + 1 < names.count ? ", " : " and ");
        append_line(out, names.items[i]);
    }
    buffer_puts(out, names.count ? " changed" : causes->items ? "; no input, driver or version changed" : "");
}

static const char *error_place_of(const struct test_result *result, struct arena *arena)
{
    const struct diagnostic *error = result->status == RESULT_ERROR ? result->error : NULL;
    return !error || !error->file ? NULL
           : error->line          ? text_format(arena, "%s:%d", error->file, error->line)
                                  : error->file;
}

const char *describe_group(struct members members, struct arena *arena)
{
    struct arena scratch = {0};
    struct buffer out = {0};
    const struct test_result *first = members.items->result;
    const char *place = agreed(members, error_place_of, 10, &scratch);
    buffer_puts(&out, describe_outcome(first, &scratch));
    if (place) {
        buffer_puts(&out, ", in ");
        append_line(&out, place);
    }
    if (first->status != RESULT_ERROR && first->change)
        append_change(members, &scratch, &out);
    if (first->status != RESULT_ERROR)
        append_cause(members, &scratch, &out);
    arena_finish(&scratch);
    return arena_adopt(arena, buffer_take(&out));
}
