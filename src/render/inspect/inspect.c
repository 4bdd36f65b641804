#include "render/inspect/inspect.h"

#include <stdlib.h>
#include <string.h>

#include "image/colour.h"
#include "render/graph/targets.h"
#include "render/inspect/finite.h"
#include "scene/cameras/framing_points.h"
#include "scene/cameras/world.h"

static const struct graph_step *step_of(const struct graph *graph, struct pass_output output)
{
    return graph_find_step(graph, output.pass->name, false);
}

static void turn_over(struct words *words)
{
    size_t row = 4 * (size_t)words->width;
    for (size_t top = 0, bottom = words->count - row; top < bottom; top += row, bottom -= row) {
        for (size_t i = 0; i < row; i++) {
            union scalar kept = words->items[top + i];
            words->items[top + i] = words->items[bottom + i];
            words->items[bottom + i] = kept;
        }
    }
}

bool inspect_pass(const struct graph *graph, struct pass_output output, struct words *out, struct error *err)
{
    bool ok = gpu_target_read_words(step_of(graph, output)->target, output.index, out, err);
    if (ok && output.pass->top_down)
        turn_over(out);
    return ok;
}

bool inspect_buffer(const struct graph *graph, const struct scene_buffer *buffer, struct words *out, struct error *err)
{
    const struct storage *storage = &graph->storages[buffer - graph->plan->setup->scene->buffers.items];
    /* In a picture of tiles, the objects' own writes are only those of the last. */
    return gpu_buffer_read(storage->overwritten && graph->plan->windowed ? storage->saved : storage->buffer,
                           buffer->size, out, err);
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

bool inspect_finite(const struct graph *graph, struct warnings *warnings, struct error *err)
{
    const struct scene *scene = graph->plan->setup->scene;
    const struct passes *passes = &graph->plan->setup->passes;
    struct words words = {0};
    bool ok = true;
    for (size_t i = 0; i < passes->count; i++) {
        struct pass_output output = {&passes->items[i]};
        const struct step_target *target = &step_of(graph, output)->desc.target;
        for (; ok && output.pass->finite && output.index <= target->more.count; output.index++) {
            if (format_facts[step_format(target, output.index)].kind != NUMBER_FLOAT)
                continue;
            ok = inspect_pass(graph, output, &words, err);
            if (ok)
                check_pass(output, &words, warnings);
        }
    }
    for (size_t i = 0; ok && i < scene->buffers.count; i++) {
        if (!scene->buffers.items[i].finite)
            continue;
        ok = inspect_buffer(graph, &scene->buffers.items[i], &words, err);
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

bool inspect_show(const struct graph *graph, struct frame *frame, struct warnings *warnings, struct error *err)
{
    struct pass_output shown = graph->plan->setup->shown;
    enum image_format format = graph->plan->outputs.colour_format;
    struct words words = {0};
    struct image floats = {0};
    bool ok =
        inspect_pass(graph, shown, &words, err) && image_allocate(&floats, words.width, words.height, IMAGE_FLOAT, err);
    if (ok) {
        check_pass(shown, &words, warnings);
        if (!convert(&words, format, floats.floats))
            warnings_note(warnings, WARNING_VALUES_CUT_OFF, shown.pass->place,
                          "--bits 16 holds 0 to 65535, and EXR and NPY up to 16777216 either way; a probe reads any",
                          "pass `%s` has integers that this kind of file cannot hold", shown.pass->name);
        floats.opaque = format_facts[words.format].channels < 4;
        if (format != IMAGE_FLOAT && !pass_holds_numbers(shown.pass))
            image_unpremultiply(&floats, (struct rect){0, 0, floats.width, floats.height});
        if (graph->plan->setup->view.show_nan)
            finite_paint(&floats);
        frame->top = 0;
        ok = image_convert(&floats, format, &frame->images[CHANNEL_COLOR], err);
    }
    free(words.items);
    image_finish(&floats);
    return ok;
}

void inspect_describe_pass(const struct graph *graph, const struct view *view, struct frame_info *info)
{
    struct pass_output shown = graph->plan->setup->shown;
    if (!shown.pass)
        return;
    const struct graph_step *step = step_of(graph, shown);
    struct warnings given_when_drawn = {0};
    info->size = targets_size(graph, step, view, window_whole(view->resolution), &given_when_drawn);
    warnings_finish(&given_when_drawn);
    info->size.height *= step->desc.target.cube ? CUBE_FACES : 1;
    info->pass_channels = format_facts[step_format(&step->desc.target, shown.index)].channels;
}

static struct framing frame_about_centre(const struct graph *graph, const struct view *view)
{
    struct framing framing = {0};
    struct view centred = *view;
    centred.camera = camera_default;
    centred.camera.up = view->camera.up;
    framing_update(&framing, graph->plan, &centred);
    return framing;
}

void inspect_reaches(const struct graph *graph, const struct view *view, struct world_reach *reaches, size_t count)
{
    struct framing framing = frame_about_centre(graph, view);
    world_reaches(graph->plan->setup, &framing.points, &framing.extent, reaches, count);
    framing_finish(&framing);
}

struct world_bounds inspect_bounds(const struct graph *graph, const struct view *view)
{
    struct framing framing = frame_about_centre(graph, view);
    struct world_bounds bounds = world_bounds(graph->plan->setup, &framing.points, &framing.extent);
    framing_finish(&framing);
    return bounds;
}

static bool reads_clock(const struct graph_draw *draw)
{
    size_t count = draw->program ? gpu_program_interface(draw->program)->uniform_count : 0;
    bool reads = false;
    for (size_t i = 0; i < count; i++)
        reads |= draw->uniform_sources[i].builtin && builtin_is_clock(draw->uniform_sources[i].builtin);
    return reads;
}

bool inspect_moves(const struct graph *graph)
{
    const struct setup_objects *objects = &graph->plan->setup->objects;
    bool moves = false;
    for (size_t i = 0; i < objects->count; i++)
        moves |= object_moves(objects->items[i].object, &objects->items[i].moment);
    for (const struct graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++) {
        moves |= (step->replayed && !step->desc.dispatch.on) || step->playback_count;
        for (size_t i = 0; i < step->draw_count; i++)
            moves |= reads_clock(&step->draws[i]);
    }
    return moves;
}

void inspect_shaders(const struct graph *graph, bool desktop, struct strings *paths)
{
    struct map seen = {0};
    for (size_t s = 0; s < graph->step_count; s++) {
        for (size_t i = 0; i < graph->steps[s].draw_count; i++) {
            const struct shader_text *shader = graph->steps[s].draws[i].shader;
            const struct glsl_program *glsl = shader ? &shader->glsl : NULL;
            if (!glsl || glsl->desktop != desktop || text_starts_with(glsl->path, EMBEDDED_ROOT))
                continue;
            void **slot = map_slot(&seen, glsl->path, strlen(glsl->path));
            if (!*slot)
                strings_add(paths, glsl->path);
            *slot = &seen;
        }
    }
    map_finish(&seen, NULL);
}

/* A point is clipped by its centre. Otherwise the margin is for lines, and for the neighbours that derivatives need. */
int inspect_window_margin(const struct graph *graph)
{
    enum { FOR_POINTS = 128, FOR_LINES = 2 };
    for (size_t s = 0; s < graph->step_count; s++) {
        for (size_t i = 0; i < graph->steps[s].draw_count; i++) {
            const struct graph_draw *draw = &graph->steps[s].draws[i];
            if (draw->mesh->ranges[0].mode == DRAW_POINTS || draw_object(draw)->shader.stages[STAGE_GEOMETRY] ||
                draw->patch)
                return FOR_POINTS;
        }
    }
    return FOR_LINES;
}
