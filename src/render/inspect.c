#include "render/inspect.h"

#include <stdlib.h>

#include "image/colour.h"
#include "render/finite.h"
#include "render/schedule.h"
#include "render/targets.h"

static const struct step *step_of(const struct plan *plan, struct pass_output output)
{
    return plan_find_step(plan, output.pass->name, false);
}

bool inspect_pass(const struct renderer *renderer, struct pass_output output, struct words *out, struct error *err)
{
    return gpu_target_read_words(step_of(renderer_plan(renderer), output)->target, output.index, out, err);
}

bool inspect_buffer(const struct renderer *renderer, const struct scene_buffer *buffer, struct words *out,
                    struct error *err)
{
    const struct plan *plan = renderer_plan(renderer);
    const struct storage *storage = &plan->storages[buffer - plan->setup->scene->buffers.items];
    /* In a picture of tiles, the objects' own writes are only those of the last. */
    return gpu_buffer_read(storage->overwritten && plan->windowed ? storage->saved : storage->buffer, buffer->size, out,
                           err);
}

static void check_pass(struct pass_output output, const struct words *words, struct warnings *warnings)
{
    if (!output.pass->finite || format_facts[words->format].kind != NUMBER_FLOAT)
        return;
    struct arena arena = {0};
    struct finite_tally tally = {0};
    const char *name = pass_output_name(output, &arena);
    finite_count(&tally, &words->items->real, words->count / 4, 4);
    finite_warn(
        &tally, text_format(&arena, "pass `%s`", name), words->width, output.pass->place,
        text_format(&arena, "--pass %s --show-nan paints them; if they are meant, give the pass `finite: false`", name),
        warnings);
    arena_finish(&arena);
}

static void check_buffer(const struct scene_buffer *buffer, const struct words *words, struct warnings *warnings)
{
    struct arena arena = {0};
    struct finite_tally tally = {0};
    finite_count(&tally, &words->items->real, words->count, 1);
    finite_warn(&tally, text_format(&arena, "buffer `%s`", buffer->name), 0, buffer->place,
                "if they are meant, or are integers, give the buffer `finite: false`", warnings);
    arena_finish(&arena);
}

bool inspect_finite(const struct renderer *renderer, struct warnings *warnings, struct error *err)
{
    const struct plan *plan = renderer_plan(renderer);
    const struct scene *scene = plan->setup->scene;
    struct words words = {0};
    bool ok = true;
    for (size_t i = 0; i < scene->passes.count; i++) {
        struct pass_output output = {&scene->passes.items[i]};
        const struct step_target *target = &step_of(plan, output)->desc.target;
        for (; ok && output.pass->finite && output.index <= target->more.count; output.index++) {
            if (format_facts[step_format(target, output.index)].kind != NUMBER_FLOAT)
                continue;
            ok = inspect_pass(renderer, output, &words, err);
            if (ok)
                check_pass(output, &words, warnings);
        }
    }
    for (size_t i = 0; ok && i < scene->buffers.count; i++) {
        if (!scene->buffers.items[i].finite)
            continue;
        ok = inspect_buffer(renderer, &scene->buffers.items[i], &words, err);
        if (ok)
            check_buffer(&scene->buffers.items[i], &words, warnings);
    }
    free(words.items);
    return ok;
}

/* An integer becomes the level of that number. Returns whether each is kept exactly. */
static bool convert(const struct words *words, enum image_format format, float *out)
{
    const struct format_facts *facts = &format_facts[words->format];
    bool whole = number_is_whole(facts->kind), floats = format == IMAGE_FLOAT, exact = true;
    double full = !whole || floats ? 1 : format == IMAGE_16_BIT ? UINT16_MAX : UINT8_MAX;
    for (size_t i = 0; i < words->count; i++) {
        size_t c = i % 4;
        double value = scalar_value(words->items[facts->channels == 1 ? i - c : i], facts->kind);
        exact &= !whole || (floats ? (float)value == value : value >= 0 && value <= full);
        out[i] = c == 3 && facts->channels < 4 ? 1 : (float)(value / full);
        out[i] = facts->kind == NUMBER_SRGB && floats && c < 3 ? colour_to_linear(out[i]) : out[i];
    }
    return exact;
}

bool inspect_show(const struct renderer *renderer, struct frame *frame, struct warnings *warnings, struct error *err)
{
    const struct plan *plan = renderer_plan(renderer);
    struct pass_output shown = plan->setup->shown;
    enum image_format format = plan->outputs.colour_format;
    struct words words = {0};
    struct image floats = {0};
    bool ok = inspect_pass(renderer, shown, &words, err) &&
              image_allocate(&floats, words.width, words.height, IMAGE_FLOAT, err);
    if (ok) {
        check_pass(shown, &words, warnings);
        if (!convert(&words, format, floats.floats))
            warnings_note(warnings, WARNING_VALUES_CUT_OFF, shown.pass->place,
                          "--bits 16 holds 0 to 65535, and EXR and NPY up to 16777216 either way; a probe reads any",
                          "pass `%s` has integers that this kind of file cannot hold", shown.pass->name);
        floats.opaque = format_facts[words.format].channels < 4;
        if (format != IMAGE_FLOAT && !pass_holds_numbers(shown.pass))
            image_unpremultiply(&floats, (struct rect){0, 0, floats.width, floats.height});
        if (plan->setup->view.show_nan)
            finite_paint(&floats);
        frame->top = 0;
        ok = image_convert(&floats, format, &frame->images[CHANNEL_COLOR], err);
    }
    free(words.items);
    image_finish(&floats);
    return ok;
}

bool inspect_check_time(const struct renderer *renderer, const struct view *view, struct error *err)
{
    return schedule_check_time(renderer_plan(renderer), view, err);
}

struct shown_pass inspect_shown(const struct renderer *renderer, const struct view *view)
{
    const struct plan *plan = renderer_plan(renderer);
    struct pass_output shown = plan->setup->shown;
    if (!shown.pass)
        return (struct shown_pass){view->resolution};
    const struct step *step = step_of(plan, shown);
    struct warnings given_when_drawn = {0};
    struct size size = targets_size(plan, step, view, window_whole(view->resolution), &given_when_drawn);
    warnings_finish(&given_when_drawn);
    size.height *= step->desc.target.cube ? CUBE_FACES : 1;
    return (struct shown_pass){size, format_facts[step_format(&step->desc.target, shown.index)].channels};
}
