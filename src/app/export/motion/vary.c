#include "app/export/motion/vary.h"

#include <string.h>

bool vary_read(struct reader *reader, const struct field *field, const struct node *pair, void *out)
{
    struct variations *variations = out;
    bool stepped = field->max > 0;
    if (variations->count == VARY_MAX_UNIFORMS)
        return error_at(reader->err, NOWHERE, "--vary is given more than the limit of %d times", VARY_MAX_UNIFORMS);
    struct variation *variation = &variations->items[variations->count++];
    char *rest = arena_strdup(reader->arena, pair->items[0]->text);
    const char *from = strsep(&rest, ":"), *to = rest ? strsep(&rest, ":") : "";
    variation->name = pair->keys[0]->text;
    variation->components = reader_tuple(node_from_text(reader->arena, from), 1, VARY_MAX_COMPONENTS, variation->from);
    size_t others = reader_tuple(node_from_text(reader->arena, to), 1, VARY_MAX_COMPONENTS, variation->to);
    double steps = 0;
    bool counted = rest && text_to_number(rest, &steps) && steps >= 1 && steps <= field->max && steps == floor(steps);
    if (!*variation->name || !others || others != variation->components || (stepped ? !counted : rest != NULL)) {
        error_at(reader->err, NOWHERE, "--vary must be NAME=FROM:TO%s, not `%s=%s`", stepped ? ":STEPS" : "",
                 variation->name, pair->items[0]->text);
        return stepped
                   ? error_hint(reader->err, "write gain=0:1:5, or centre=0,0:1,1:5, with up to %g steps", field->max)
                   : error_hint(reader->err, "write gain=0:1, which runs over all the frames; `render` takes steps");
    }
    variation->steps = (size_t)steps;
    for (struct variation *other = variations->items; other < variation; other++)
        if (text_equal(other->name, variation->name))
            return error_at(reader->err, NOWHERE, "--vary names `%s` twice", variation->name);
    return true;
}

size_t vary_combinations(const struct variations *variations)
{
    size_t count = 1;
    for (size_t i = 0; i < variations->count; i++)
        count *= variations->items[i].steps;
    return count;
}

static struct numbers value_at(const struct variations *variations, size_t index, size_t frame, size_t frames,
                               struct arena *arena)
{
    const struct variation *variation = &variations->items[index];
    for (size_t i = 0; variation->steps && i < index; i++)
        frame /= variations->items[i].steps;
    size_t steps = variation->steps ? variation->steps : frames;
    double *values = arena_zeroed(arena, variation->components, sizeof *values);
    double done = (double)(frame % steps), last = steps > 1 ? (double)(steps - 1) : 1;
    /* In this form, whole steps give whole numbers, as an int needs. */
    for (size_t c = 0; c < variation->components; c++)
        values[c] = (variation->from[c] * (last - done) + variation->to[c] * done) / last;
    return (struct numbers){values, variation->components};
}

void vary_apply(const struct variations *variations, size_t frame, size_t frames, struct view *settings,
                struct arena *arena)
{
    struct entry entries[VARY_MAX_UNIFORMS];
    for (size_t i = 0; i < variations->count; i++)
        entries[i] =
            (struct entry){variations->items[i].name, .numbers = value_at(variations, i, frame, frames, arena)};
    settings->uniforms = entries_merge(arena, (struct entries){entries, variations->count}, settings->uniforms);
}

char *vary_label(const struct variations *variations, size_t frame, bool with_names, struct arena *arena)
{
    struct buffer text = {0};
    for (size_t i = 0; i < variations->count; i++) {
        struct numbers value = value_at(variations, i, frame, 1, arena);
        buffer_printf(&text, "%s%s%s", i ? "\n" : "", with_names ? variations->items[i].name : "",
                      with_names ? "=" : "");
        for (size_t c = 0; c < value.count; c++)
            buffer_printf(&text, "%s%.4g", c ? "," : "", value.items[c]);
    }
    return arena_adopt(arena, buffer_take(&text));
}
