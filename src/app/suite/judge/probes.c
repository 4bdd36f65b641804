#include "app/suite/judge/probes.h"

#include <math.h>
#include <stdlib.h>

#include "image/colour.h"

struct checker {
    const struct render_worker *worker;
    const struct request *request;
    const struct probe *loaded; /* the probe whose pass or buffer `words` holds */
    struct words words;
    struct test_result *test;
    struct buffer *message;
    struct arena arena;
};

static struct buffer *object_to(struct checker *checker, struct place place)
{
    checker->test->failed_probes++;
    buffer_printf(checker->message, "%s%s:%d: ", checker->message->size ? "\n" : "", place.file, place.line);
    return checker->message;
}

static bool load(struct checker *checker, const struct probe *probe, struct error *err)
{
    const struct probe *last = checker->loaded;
    struct renderer *renderer = checker->worker->renderer;
    if (!probe->buffer && !probe->output.pass)
        return true;
    checker->loaded = probe;
    if (last && last->buffer == probe->buffer && last->output.pass == probe->output.pass &&
        last->output.index == probe->output.index)
        return true;
    return probe->buffer ? renderer_read_buffer(renderer, checker->request, probe->buffer, &checker->words, err)
                         : renderer_read_pass(renderer, checker->request, probe->output, &checker->words, err);
}

/* With no tolerance given, integers must be equal, and others may be off by what their format loses. */
static bool is_near(const struct probe *probe, const struct format_facts *facts, double wanted, double got,
                    double *allowed)
{
    double step = facts->bits == 32 ? 1e-5 : facts->bits == 16 ? 1e-3 : 1.0 / 32;
    *allowed = !probe->by_format              ? probe->within + probe->relative * fabs(wanted)
               : number_is_whole(facts->kind) ? 0
               : facts->kind == NUMBER_FLOAT  ? step * fmax(fabs(wanted), 1)
               : facts->kind == NUMBER_SRGB   ? 2.4 * pow(fmax(wanted, 0.003), 1.4 / 2.4) / UINT8_MAX
                                              : 1.0 / UINT8_MAX;
    if (!isfinite(wanted))
        return isnan(wanted) ? isnan(got) : got == wanted;
    return fabs(got - wanted) <= *allowed || (facts->kind == NUMBER_FLOAT && (float)wanted == got);
}

static void append_numbers(struct buffer *out, const double *values, size_t count, enum number_kind kind)
{
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%.*g",
                      i           ? ", "
                      : count > 1 ? "["
                                  : "",
                      number_is_whole(kind) ? 10 : 9, isnan(values[i]) ? NAN : values[i]);
    buffer_puts(out, count > 1 ? "]" : "");
}

static void describe_values(struct buffer *out, const double *wanted, const double *got, size_t count,
                            enum number_kind kind, double allowed)
{
    buffer_puts(out, "expected ");
    append_numbers(out, wanted, count, kind);
    if (allowed > 0 && isfinite(allowed))
        buffer_printf(out, " within %.3g", allowed);
    buffer_puts(out, ", and got ");
    append_numbers(out, got, count, kind);
}

static void check_buffer(struct checker *checker, const struct probe *probe)
{
    const struct format_facts facts = {.kind = probe->kind, .bits = 32};
    size_t wrong = 0;
    for (size_t i = 0; i < probe->values.count; i++) {
        double got = scalar_value(checker->words.items[probe->offset + i], probe->kind), allowed;
        if (is_near(probe, &facts, probe->values.items[i], got, &allowed) || wrong++)
            continue;
        buffer_printf(object_to(checker, probe->place), "the probe of buffer `%s` at byte %zu ", probe->buffer->name,
                      (probe->offset + i) * sizeof(union scalar));
        describe_values(checker->message, &probe->values.items[i], &got, 1, probe->kind, allowed);
    }
    if (wrong > 1)
        buffer_printf(checker->message, "; %zu of its %zu numbers are wrong", wrong, probe->values.count);
}

/* These two return whether the pixel is right. If not, they say why in `out`, which may be NULL. */
static bool match_colour(const struct probe *probe, const struct format_facts *facts, const double pixel[4],
                         struct buffer *out)
{
    long wanted[4], got[4], off = 0;
    for (int c = 3; c >= 0; c--) {
        wanted[c] = lroundf(probe->colour[c] * 255);
        got[c] = lround(fmin(fmax(pixel[c] * (number_is_whole(facts->kind) && c < facts->channels ? 1 : 255), 0), 255));
        if ((wanted[3] || c == 3) && labs(wanted[c] - got[c]) > off)
            off = labs(wanted[c] - got[c]);
    }
    if ((double)off > probe->within && out)
        buffer_printf(out, "expected #%02lx%02lx%02lx%02lx within %.0f, and got #%02lx%02lx%02lx%02lx, off by %ld",
                      wanted[0], wanted[1], wanted[2], wanted[3], probe->within, got[0], got[1], got[2], got[3], off);
    return (double)off <= probe->within;
}

static bool match_values(const struct probe *probe, const struct format_facts *facts, const double pixel[4],
                         struct buffer *out)
{
    double got[4], allowed = 0;
    bool near = true;
    for (size_t c = 0; c < probe->values.count; c++) {
        got[c] = facts->kind == NUMBER_SRGB && c < 3 ? colour_to_linear((float)pixel[c]) : pixel[c];
        near = near && is_near(probe, facts, probe->values.items[c], got[c], &allowed);
    }
    if (!near && out)
        describe_values(out, probe->values.items, got, probe->values.count, facts->kind, allowed);
    return near;
}

static void get_pixel(const struct checker *checker, const struct probe *probe, int x, int y, double out[4])
{
    const struct words *words = &checker->words;
    size_t first = ((size_t)y * (size_t)words->width + (size_t)x) * 4;
    for (size_t c = 0; c < 4; c++)
        out[c] = probe->output.pass ? scalar_value(words->items[first + c], format_facts[words->format].kind)
                                    : image_at(&checker->worker->frame.images[CHANNEL_COLOR], x, y)[c] / 255.0;
}

static bool check_pixels(struct checker *checker, const struct probe *probe, struct error *err)
{
    const struct image *image = &checker->worker->frame.images[CHANNEL_COLOR];
    bool pass = probe->output.pass != NULL;
    struct rect whole = {0, 0, pass ? checker->words.width : image->width,
                         pass ? checker->words.height : image->height};
    struct rect area = probe->everywhere ? whole : (struct rect){probe->at[0], probe->at[1], 1, 1};
    const struct format_facts *facts = &format_facts[pass ? checker->words.format : FORMAT_RGBA8];
    const char *what = pass
                           ? text_format(&checker->arena, "pass `%s`", pass_output_name(probe->output, &checker->arena))
                           : "the picture";
    if (area.x >= whole.width || area.y >= whole.height)
        return error_at(err, probe->place, "the probe at %d,%d lies outside %s of %dx%d", area.x, area.y, what,
                        whole.width, whole.height);
    if (probe->values.count > (size_t)facts->channels)
        return error_at(err, probe->place, "the probe has %zu values, but %s is %s", probe->values.count, what,
                        facts->name);
    bool (*match)(const struct probe *, const struct format_facts *, const double *, struct buffer *) =
        probe->values.count ? match_values : match_colour;
    size_t wrong = 0;
    int left = whole.width, top = whole.height, right = 0, bottom = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            double pixel[4];
            get_pixel(checker, probe, x, y, pixel);
            if (match(probe, facts, pixel, NULL))
                continue;
            left = x < left ? x : left;
            right = x > right ? x : right;
            top = y < top ? y : top;
            bottom = y;
            if (wrong++)
                continue;
            buffer_printf(object_to(checker, probe->place), "the probe%s%s at %d,%d ", pass ? " of " : "",
                          pass ? what : "", x, y);
            match(probe, facts, pixel, checker->message);
        }
    }
    if (wrong > 1)
        buffer_printf(checker->message, "; %zu pixels are wrong", wrong);
    /* A pass of another size, such as a shadow map, need not line up with the picture. */
    if (wrong && whole.width == image->width && whole.height == image->height)
        *ARENA_PUSH(checker->test->arena, checker->test->failed_probe_areas) =
            (struct rect){left, top, right - left + 1, bottom - top + 1};
    return true;
}

static bool check_finite(struct checker *checker, struct job_result *result)
{
    struct warnings found = {0};
    bool ok = renderer_check_finite(checker->worker->renderer, checker->request, &found, &result->error);
    for (size_t i = 0; i < found.count; i++)
        buffer_puts(object_to(checker, (struct place){found.items[i].file, found.items[i].line}),
                    found.items[i].message);
    if (checker->worker->frame.not_finite)
        buffer_puts(object_to(checker, (struct place){checker->worker->scene.path, 1}),
                    "the picture has NaN or infinity");
    warnings_add_all(&result->warnings, &found);
    warnings_finish(&found);
    return ok;
}

bool probes_check(const struct probes *probes, const struct render_worker *worker, const struct request *request,
                  struct test_result *test, struct buffer *message, struct job_result *result)
{
    struct checker checker = {worker, request, .test = test, .message = message};
    bool ok = true;
    for (size_t i = 0; ok && i < probes->count; i++) {
        const struct probe *probe = &probes->items[i];
        ok = load(&checker, probe, &result->error) && (probe->buffer || check_pixels(&checker, probe, &result->error));
        if (ok && probe->buffer)
            check_buffer(&checker, probe);
    }
    ok = ok && check_finite(&checker, result);
    free(checker.words.items);
    arena_finish(&checker.arena);
    return ok;
}
