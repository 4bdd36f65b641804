#include "app/suite/portable/experiment.h"

#include <string.h>

#include "compare/diff.h"
#include "compare/pixel.h"
#include "render/inspect/finite.h"

/* A shader's own fault counts if one pixel shows it. Rounding to 16 bits changes most pictures a little, and moves
 * their edges by up to a pixel; it counts only where more than that is wrong, and in a fair part of the picture. */
enum { LEVELS_UNSEEN = 2, LEVELS_OF_ROUNDING = 12 };
static const double SHARE_OF_ROUNDING = 0.005;

static bool seeks_nan(const struct experiment *experiment)
{
    return experiment->request.instrumentation.values != VALUES_SHOWN;
}

static bool read_pass(const struct experiment *experiment, struct image *out, struct error *err)
{
    struct words words = {0};
    bool ok = renderer_read_pass(experiment->renderer, &experiment->request, experiment->pass, &words, err) &&
              image_allocate(out, words.width, words.height, IMAGE_FLOAT, err);
    if (ok)
        memcpy(out->floats, words.items, image_bytes(out));
    free(words.items);
    return ok;
}

/* Marks the pixels that are not finite, and paints them. In the picture, those that are clear do not show. */
static void mark_not_finite(struct experiment *experiment, struct image *floats)
{
    for (size_t i = 0; i < image_area(floats); i++) {
        float *pixel = floats->floats + 4 * i;
        if (!experiment->pass.pass && experiment->inventory->ignores_alpha)
            pixel[3] = 1;
        if (!experiment->pass.pass && pixel[3] <= 0)
            memset(pixel, 0, 4 * sizeof *pixel);
        bool finite = isfinite(pixel[0]) && isfinite(pixel[1]) && isfinite(pixel[2]) && isfinite(pixel[3]);
        experiment->marks[i] = finite ? MARK_SAME : MARK_FAULT;
        experiment->faults += !finite;
        pixel[3] = experiment->pass.pass && finite ? 1 : pixel[3];
    }
    finite_paint(floats);
}

static bool draw(struct experiment *experiment, struct image *out)
{
    struct image *colour = &experiment->frame.images[CHANNEL_COLOR];
    struct warnings given_already = {0};
    experiment->faults = 0;
    experiment->amount = 0;
    if (experiment->err->kind)
        return false;
    struct error err = {0};
    bool ok = experiment->pass.pass
                  ? read_pass(experiment, colour, &err)
                  : renderer_draw(experiment->renderer, &experiment->request, &experiment->frame, &given_already, &err);
    warnings_finish(&given_already);
    if (!ok) {
        *experiment->err = err;
        return false;
    }
    experiment->marks = memory_resize(experiment->marks, image_area(colour), 1);
    if (seeks_nan(experiment))
        mark_not_finite(experiment, colour);
    return image_convert(colour, IMAGE_8_BIT, out, experiment->err);
}

void experiment_start(struct experiment *experiment)
{
    experiment->request.instrumentation.first = experiment->request.instrumentation.end = 0;
    draw(experiment, &experiment->baseline);
    experiment->baseline_faults = experiment->faults;
}

/* By how many levels a pixel lies outside all that the other picture has at it and beside it. */
static int stray(const struct image *image, const struct image *other, int x, int y)
{
    return pixel_outside_range(other, x, y, image_at(image, x, y));
}

/* What is nearly clear can have any colour. */
static int delta_of(const uint8_t *a, const uint8_t *b)
{
    return MAX(abs(a[3] - b[3]), pixel_delta(a, b) * MAX(a[3], b[3]) / UINT8_MAX);
}

static bool compare(struct experiment *experiment)
{
    const struct image *before = &experiment->baseline, *after = &experiment->drawn;
    bool rounds = experiment->request.instrumentation.way == WAY_HALF;
    uint8_t *mark = experiment->marks;
    if (seeks_nan(experiment))
        return experiment->faults < experiment->baseline_faults;
    for (int y = 0; y < before->height; y++) {
        for (int x = 0; x < before->width; x++, mark++) {
            int delta = delta_of(image_at(before, x, y), image_at(after, x, y));
            bool fault = !rounds ? delta > LEVELS_UNSEEN
                                 : delta > LEVELS_OF_ROUNDING &&
                                       MAX(stray(before, after, x, y), stray(after, before, x, y)) > LEVELS_OF_ROUNDING;
            *mark = fault ? MARK_FAULT : delta > LEVELS_UNSEEN ? MARK_TOLERATED : MARK_SAME;
            experiment->faults += fault;
            experiment->amount += delta * delta;
        }
    }
    return (double)experiment->faults > (rounds ? SHARE_OF_ROUNDING * (double)image_area(before) : 0);
}

static bool changes_with_answer(struct experiment *experiment, size_t first, size_t end)
{
    experiment->request.instrumentation.first = first;
    experiment->request.instrumentation.end = end;
    return draw(experiment, &experiment->drawn) && compare(experiment);
}

bool experiment_changes(struct experiment *experiment, const struct inventory_shader *shader, size_t first, size_t end)
{
    struct instrumentation *instrumentation = &experiment->request.instrumentation;
    int answers =
        instrumentation->way == WAY_UNSET || instrumentation->way == WAY_UNDEFINED ? INSTRUMENTATION_ANSWERS : 1;
    instrumentation->shader = shader ? shader->digest : (struct digest){0};
    for (int tried = 0; first < end && tried < answers; tried++) {
        if (changes_with_answer(experiment, first, end))
            return true;
        instrumentation->answer = (instrumentation->answer + 1) % answers;
    }
    return false;
}

size_t experiment_find_first(struct experiment *experiment, const struct inventory_shader *shader, size_t first)
{
    size_t low = first, high = shader->sites.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (experiment_changes(experiment, shader, first, middle + 1))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

size_t experiment_find_worst(struct experiment *experiment, const struct inventory_shader *shader)
{
    size_t first = 0, end = shader->sites.count;
    while (end - first > 1) {
        size_t middle = (first + end) / 2;
        experiment_changes(experiment, shader, first, middle);
        double earlier = experiment->amount;
        experiment_changes(experiment, shader, middle, end);
        *(earlier >= experiment->amount ? &end : &first) = middle;
    }
    return first;
}

bool experiment_holds_with_stand_ins(const struct experiment *experiment)
{
    const struct instrumentation *last = &experiment->request.instrumentation;
    struct experiment other = {experiment->renderer, experiment->request, experiment->inventory, experiment->err,
                               experiment->pass};
    bool holds = true;
    for (int set = 1; holds && experiment->inventory->has_unset_uniforms && set <= INSTRUMENTATION_STAND_INS; set++) {
        other.request.instrumentation.stand_ins = set;
        experiment_start(&other);
        holds = seeks_nan(&other)
                    ? other.faults > 0
                    : experiment_changes(&other, last->shader.size ? &(struct inventory_shader){last->shader} : NULL,
                                         last->first, last->end);
    }
    experiment_finish(&other);
    return holds;
}

bool experiment_draw_diff(const struct experiment *experiment, struct image *out)
{
    const struct image *baseline = &experiment->baseline;
    struct comparison comparison = {.same_size = true,
                                    .sizes = {{baseline->width, baseline->height}, {baseline->width, baseline->height}},
                                    .marks = experiment->marks};
    struct image images[3] = {*baseline, experiment->drawn};
    bool ok = diff_draw(baseline, &comparison, &images[2], experiment->err) &&
              diff_combine(images, NULL, 0, out, experiment->err);
    image_finish(&images[2]);
    return ok;
}

void experiment_finish(struct experiment *experiment)
{
    image_finish(&experiment->baseline);
    image_finish(&experiment->drawn);
    free(experiment->marks);
    frame_finish(&experiment->frame);
}
