#include "app/suite/judge/cause.h"

#include "app/suite/record.h"
#include "image/origin.h"

struct explanation {
    const struct side *sides;
    const char *const *names; /* of the sides */
    struct test_result *result;
    struct buffer *message;
    struct arena arena;
};

static const char *note_of(struct explanation *explanation, int side, const char *key)
{
    return side_note(&explanation->sides[side], key, &explanation->arena);
}

static void add_cause(struct test_result *result, const char *cause)
{
    *ARENA_PUSH(result->arena, result->cause) = cause;
}

static void list_inputs(const struct strings *changed, struct test_result *result, struct buffer *message)
{
    enum { MOST_NAMED = 12 };
    for (size_t i = 0; i < changed->count && i < MOST_NAMED; i++)
        buffer_printf(message, "%s%s", i ? ", " : "\ninputs that changed: ", changed->items[i]);
    if (changed->count > MOST_NAMED)
        buffer_printf(message, ", and %zu more", changed->count - MOST_NAMED);
    result->changed_inputs = result_copy_texts(result, changed);
}

/* Returns whether both pictures have a record. */
static bool explain_inputs(struct explanation *explanation, const char *scene)
{
    json_t *before = record_from_note(note_of(explanation, SIDE_EXPECTED, NOTE_RECORD)),
           *now = record_from_note(note_of(explanation, SIDE_ACTUAL, NOTE_RECORD));
    struct strings changed = {0};
    bool known = scene && before && now;
    if (known)
        record_compare(before, now, scene, &changed, &explanation->arena);
    if (changed.count) {
        add_cause(explanation->result, "inputs");
        list_inputs(&changed, explanation->result, explanation->message);
    } else if (known) {
        buffer_puts(explanation->message, "\nno file or setting of this test has changed");
    }
    strings_finish(&changed);
    json_decref(before);
    json_decref(now);
    return known;
}

static void explain_driver(struct explanation *explanation, unsigned change)
{
    const char *before = note_of(explanation, SIDE_EXPECTED, NOTE_RENDERER),
               *now = note_of(explanation, SIDE_ACTUAL, NOTE_RENDERER);
    bool renamed = before && now && !text_equal(before, now);
    if (!(change & ORIGIN_DRIVER) && !(change & ORIGIN_UNKNOWN && renamed))
        return;
    add_cause(explanation->result, "driver");
    if (renamed)
        buffer_printf(explanation->message, "\n%s was drawn by %s\n%s was drawn by %s", explanation->names[0], before,
                      explanation->names[1], now);
    else
        buffer_puts(explanation->message, "\nthe driver has the same name, but computes other values: it is on another "
                                          "CPU, or has other libraries or variables");
}

static void explain_glshot(struct explanation *explanation, unsigned change)
{
    struct origin before, now;
    if (!origin_from_note(note_of(explanation, SIDE_ACTUAL, NOTE_ORIGIN), &now))
        return;
    if (!origin_from_note(note_of(explanation, SIDE_EXPECTED, NOTE_ORIGIN), &before)) {
        if (!note_of(explanation, SIDE_EXPECTED, NOTE_RENDERER))
            return;
        buffer_printf(explanation->message, "\n%s is from an earlier glshot, which recorded no origin or inputs",
                      explanation->names[0]);
    } else if (change & ORIGIN_GLSHOT) {
        buffer_printf(explanation->message, "\n%s is from glshot %s (%s), and %s from %s (%s)", explanation->names[0],
                      before.glshot, before.back_end, explanation->names[1], now.glshot, now.back_end);
    } else {
        return;
    }
    add_cause(explanation->result, "glshot");
}

void cause_explain(const struct pair *pair, const char *const names[2], const char *scene, struct test_result *result,
                   struct buffer *message)
{
    struct explanation explanation = {pair->sides, names, result, message};
    unsigned change = pair_origins(pair);
    bool known = explain_inputs(&explanation, scene);
    explain_driver(&explanation, change);
    explain_glshot(&explanation, change);
    if (known && !change && !result->cause.count)
        buffer_puts(message, ", nor has the driver or glshot's version: a shader may read an undefined value, or the "
                             "golden was edited");
    if (known && !result->cause.count)
        result->cause = result_copy_texts(result, &(struct strings){0});
    arena_finish(&explanation.arena);
}
