#include "app/export/print.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/jobs/cores.h"
#include "image/colour.h"

bool print_read_place(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct print_places *places = out;
    if (places->count == PRINT_MAX_PIXELS) {
        error_at(reader->err, NOWHERE, "--print is given more often than the limit of %d", PRINT_MAX_PIXELS);
        return error_hint(reader->err, "for every pixel, write an .npy or .exr file");
    }
    return tolerance_read_pixels(node, 2, *ARENA_PUSH(reader->arena, *places)) ||
           reader_expected(reader, node, "X,Y in whole pixels from the top left, such as 400,300");
}

bool print_check_places(const struct print_places *places, const struct frame_info *info, struct error *err)
{
    struct size size = info->size;
    for (size_t i = 0; i < places->count; i++) {
        const int *at = places->items[i];
        if (at[0] < size.width && at[1] < size.height)
            continue;
        error_at(err, NOWHERE, "--print %d,%d lies outside the %s of %dx%d", at[0], at[1],
                 info->pass_channels ? "pass" : "picture", size.width, size.height);
        return error_hint(err, "pixels count from 0,0 at the top left to %d,%d", size.width - 1, size.height - 1);
    }
    return true;
}

struct reading {
    struct printed_pixel *pixels;
    size_t count;
};

static bool read_strip(void *user, const struct frame *strip, struct error *err)
{
    (void)err;
    const struct reading *reading = user;
    const struct image *image = &strip->images[CHANNEL_COLOR];
    for (struct printed_pixel *pixel = reading->pixels; pixel < reading->pixels + reading->count; pixel++) {
        if (pixel->y < strip->top || pixel->y >= strip->top + image->height)
            continue;
        float values[4];
        image_get(image, pixel->x, pixel->y - strip->top, values);
        for (int c = 0; c < 4; c++)
            pixel->values[c] = values[c];
    }
    return true;
}

static bool read_picture(struct reading *reading, struct renderer *renderer, const struct request *request,
                         bool has_shader, struct error *err)
{
    struct request again = {request->scene,
                            request->settings,
                            {CHANNEL_BIT(CHANNEL_COLOR), request->outputs.colour_format},
                            .instrumentation.values = VALUES_UNROUNDED,
                            .on_strip = read_strip,
                            .user = reading,
                            .on_progress = request->on_progress,
                            .more_frames = request->more_frames};
    again.settings.show_nan = false;
    again.settings.given |= VIEW_BIT(show_nan);
    if (has_shader)
        request_as_written(&again);
    struct frame frame = {0};
    struct warnings given_already = {0};
    bool ok = renderer_draw(renderer, &again, &frame, &given_already, err);
    warnings_finish(&given_already);
    frame_finish(&frame);
    return ok;
}

/* As a shader would read them. */
static bool read_pass(const struct reading *reading, struct renderer *renderer, const struct request *request,
                      struct pass_output output, struct error *err)
{
    struct words words = {0};
    bool ok = renderer_read_pass(renderer, request, output, &words, err);
    const struct format_facts *facts = &format_facts[words.format];
    for (struct printed_pixel *pixel = reading->pixels; ok && pixel < reading->pixels + reading->count; pixel++) {
        const union scalar *texel = words.items + ((size_t)pixel->y * (size_t)words.width + (size_t)pixel->x) * 4;
        pixel->channels = facts->channels;
        pixel->whole = number_is_whole(facts->kind);
        for (int c = 0; c < facts->channels; c++)
            pixel->values[c] = facts->kind == NUMBER_SRGB && c < 3 ? colour_to_linear(texel[c].real)
                                                                   : scalar_value(texel[c], facts->kind);
    }
    free(words.items);
    return ok;
}

bool print_read_pixels(const struct print_places *places, struct render_worker *worker, struct renderer **second,
                       const struct request *request, size_t frame, struct buffer *out, struct error *err)
{
    const struct setup *setup = renderer_setup(worker->renderer, request, err);
    if (!setup || !print_check_places(places, &worker->frame.info, err))
        return false;
    struct reading reading = {buffer_extend(out, places->count * sizeof *reading.pixels), places->count};
    for (size_t i = 0; i < places->count; i++)
        reading.pixels[i] = (struct printed_pixel){frame, i, places->items[i][0], places->items[i][1], 4};
    if (setup->shown.pass)
        return read_pass(&reading, worker->renderer, request, setup->shown, err);
    bool has_shader = false;
    for (size_t i = 0; i < setup->objects.count; i++)
        has_shader |= object_has_own_shader(setup->objects.items[i].object);
    if (!*second) {
        struct render_options options = cores_render_options(&worker->options.pool, worker->options.choice);
        *second = renderer_create(&options);
    }
    return read_picture(&reading, *second, request, has_shader, err);
}

static int earlier_first(const void *a, const void *b)
{
    const struct printed_pixel *first = a, *second = b;
    if (first->frame != second->frame)
        return first->frame < second->frame ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

void print_sort(struct buffer *pixels)
{
    if (pixels->size)
        qsort(pixels->data, pixels->size / sizeof(struct printed_pixel), sizeof(struct printed_pixel), earlier_first);
}

enum { LONGEST_NUMBER = 32 };

static const char *spell(const struct printed_pixel *pixel, int channel, char text[LONGEST_NUMBER])
{
    double value = pixel->values[channel];
    if (isnan(value))
        return "nan";
    if (pixel->whole || (value == floor(value) && fabs(value) < 1e9)) {
        snprintf(text, LONGEST_NUMBER, "%.0f", value);
        return text;
    }
    for (int digits = 1; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, LONGEST_NUMBER, "%.*g", digits, value);
        if (strtof(text, NULL) == value)
            break;
    }
    return text;
}

void print_describe(const struct printed_pixel *pixel, struct buffer *out)
{
    buffer_printf(out, "%d,%d:", pixel->x, pixel->y);
    for (int c = 0; c < pixel->channels; c++)
        buffer_printf(out, " %s", spell(pixel, c, (char[LONGEST_NUMBER]){0}));
}

json_t *print_to_json(const struct printed_pixel *pixel, bool with_frame)
{
    json_t *values = json_array();
    for (int c = 0; c < pixel->channels; c++) {
        char room[LONGEST_NUMBER];
        const char *text = spell(pixel, c, room);
        json_array_append_new(values, !isfinite(pixel->values[c]) ? json_string(text)
                                      : pixel->whole              ? json_integer((json_int_t)pixel->values[c])
                                                                  : json_real(strtod(text, NULL)));
    }
    return json_pack("{s:o*, s:i, s:i, s:o}", "frame", with_frame ? json_integer((json_int_t)pixel->frame) : NULL, "x",
                     pixel->x, "y", pixel->y, "values", values);
}
