#include "compare/tolerance.h"

#include <math.h>
#include <string.h>

enum { KEY_EXACT, KEY_LENIENCY, KEY_MAX_DELTA, KEY_MAX_PIXELS, KEY_IGNORE, KEY_MASK };

const char *const tolerance_mode_names[] = {"drift", "exact", "limits", "rounding"};

#define LIMIT_KEYS (FIELD_BIT(KEY_MAX_DELTA) | FIELD_BIT(KEY_MAX_PIXELS))

bool tolerance_read_pixels(const struct node *node, size_t count, int *out)
{
    double numbers[4];
    if (!reader_tuple(node, count, count, numbers))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] < 0 || numbers[i] > IMAGE_MAX_SIDE || numbers[i] != floor(numbers[i]))
            return false;
        out[i] = (int)numbers[i];
    }
    return true;
}

static bool read_budget(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct pixel_budget *budget = out;
    budget->percent = text_ends_with(node->text, "%");
    const char *number = arena_strndup(reader->arena, node->text, strlen(node->text) - budget->percent);
    if (text_to_number(number, &budget->amount) && budget->amount >= 0 &&
        (budget->percent ? budget->amount <= 100 : budget->amount == floor(budget->amount)))
        return true;
    return reader_expected(reader, node, "a whole number of pixels, or a share such as 0.5%%");
}

static struct rects join_rects(struct arena *arena, struct rects first, struct rects second)
{
    struct rect *items = arena_zeroed(arena, first.count + second.count, sizeof *items);
    for (size_t i = 0; i < first.count + second.count; i++)
        items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return (struct rects){items, first.count + second.count};
}

static bool read_areas(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    double number;
    bool several = node->kind == NODE_LIST && !(node->count && text_to_number(node->items[0]->text, &number));
    size_t count = several ? node->count : 1;
    struct rect *areas = arena_zeroed(reader->arena, count, sizeof *areas);
    for (size_t i = 0; i < count; i++) {
        const struct node *area = several ? node->items[i] : node;
        int sides[4];
        if (!tolerance_read_pixels(area, 4, sides) || !sides[2] || !sides[3])
            return reader_expected(reader, area, "X,Y,WIDTH,HEIGHT in whole pixels from the top left");
        areas[i] = (struct rect){sides[0], sides[1], sides[2], sides[3]};
    }
    *(struct rects *)out = join_rects(reader->arena, *(struct rects *)out, (struct rects){areas, count});
    return true;
}

const struct field tolerance_fields[] = {
    [KEY_EXACT] = {"exact", field_bool, MEMBER(tolerance_settings, exact),
                   .flag = {"exact", 0, NULL, "allow no difference at all"}},
    [KEY_LENIENCY] = {"leniency", field_number, MEMBER(tolerance_settings, values.leniency), 0.01, 100,
                      .flag = {"leniency", 0, "FACTOR",
                               "allow drift between drivers, times this: 0.5 is stricter, 2 looser"}},
    [KEY_MAX_DELTA] = {"max_delta", field_whole, MEMBER(tolerance_settings, values.max_delta), 0, 255,
                       .flag = {"max-delta", 0, "N", "count pixels that are off by more than N levels (0)"}},
    [KEY_MAX_PIXELS] = {"max_pixels", read_budget, MEMBER(tolerance_settings, values.max_pixels),
                        .flag = {"max-pixels", 0, "N|P%", "allow this many such pixels (0)"}},
    [KEY_IGNORE] = {"ignore", read_areas, MEMBER(tolerance_settings, values.ignore),
                    .flag = {"ignore", 0, "X,Y,W,H", "leave an area out; may be repeated"}},
    [KEY_MASK] = {"mask", field_path, MEMBER(tolerance_settings, values.mask),
                  .flag = {"mask", 0, "FILE", "leave out the pixels where this image is not black"}},
    {0},
};

const struct tolerance tolerance_default = {.mode = TOLERANCE_ROUNDING, .leniency = 1};

bool tolerance_check(const struct tolerance_settings *settings, struct place place, struct error *err)
{
    if (settings->exact + !!(settings->given & FIELD_BIT(KEY_LENIENCY)) + !!(settings->given & LIMIT_KEYS) <= 1)
        return true;
    error_at(err, place, "these tolerances belong to different ways of comparing");
    return error_hint(err, place.file ? "choose one of: exact; leniency; max_delta with max_pixels"
                                      : "choose one of: --exact; --leniency; --max-delta with --max-pixels");
}

bool field_tolerance(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct tolerance_settings *settings = out;
    struct field_set set = {tolerance_fields, settings, &settings->given, 0};
    double number;
    if (text_equal(node->text, "exact"))
        return field_read(reader, &set, KEY_EXACT, node_from_text(reader->arena, "true"));
    if (text_to_number(node->text, &number) || node->kind == NODE_TEXT)
        return reader_expected(reader, node, "exact, or a map such as {leniency: 2} or {max_delta: 2}");
    return fields_read(reader, node, "a tolerance", (struct field_set[]){set, {0}}) &&
           tolerance_check(settings, node->place, reader->err);
}

void tolerance_overlay(struct tolerance *tolerance, const struct tolerance_settings *over, struct arena *arena)
{
    if (over->given & LIMIT_KEYS)
        tolerance->mode = TOLERANCE_LIMITS;
    else if (over->given & FIELD_BIT(KEY_LENIENCY))
        tolerance->mode = TOLERANCE_DRIFT;
    else if (over->given & FIELD_BIT(KEY_EXACT))
        tolerance->mode = over->exact ? TOLERANCE_EXACT : tolerance_default.mode;
    struct tolerance_settings merged = {.values = *tolerance};
    fields_copy(tolerance_fields, over->given & ~FIELD_BIT(KEY_IGNORE), &merged, over);
    *tolerance = merged.values;
    tolerance->ignore = join_rects(arena, tolerance->ignore, over->values.ignore);
}
