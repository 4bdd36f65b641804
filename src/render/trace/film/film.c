#include "render/trace/film/film.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/system/parallel.h"
#include "render/trace/paths/integrator.h"

/* Variances are taken between batches of samples, since within one, stratification has taken away much of theirs. */
enum { FIRST_SAMPLES = 16, BATCH = 4, BLOCK = 16 };

/* After the first, each round may bring a pixel up to so many. */
static const int most_samples[] = {64, 512};
_Static_assert(FILM_REACH == 2 * COUNT_OF(most_samples), "each round looks two pixels further");

/* It trades time for noise. */
#define SAMPLES_FOR_NEED 300

struct round {
    struct film *film;
    const struct film_request *request;
    int most;
    pthread_t caller;
    atomic_size_t done;
    size_t total;
    struct progress progress;
};

static int batch_size(const struct film_pixel *pixel)
{
    return pixel->wanted < FIRST_SAMPLES ? 1 : BATCH;
}

/* All of an estimate as one colour, and its coverage. */
static float4 overall(const struct estimate *estimate, float4 background)
{
    const float4 *layers = estimate->layers;
    float4 light = layers[LAYER_DIFFUSE] + layers[LAYER_GLOSSY] + layers[LAYER_SHARP] + estimate->lit + estimate->unlit;
    float4 shown = grey(estimate->background[3]) - layers[LAYER_SHADOW] + layers[LAYER_BACKDROP];
    float4 colour = xyz(light + estimate->background + shown * background);
    colour[3] = mean3(shown) * (1 - background[3]);
    return colour;
}

/* Welford's update, against what the batches so far would have given for this one's albedo. */
static void add_batch(struct film_pixel *pixel, const struct estimate *batch, int count, float4 background)
{
    float before = (float)pixel->samples, share = (float)count / before, weight = before / (before + (float)count);
    for (enum layer layer = 0; pixel->samples && layer < LAYER_COUNT; layer++) {
        float4 known = estimate_albedo(&pixel->sum, layer);
        float4 expected = pixel->sum.layers[layer] * (estimate_albedo(batch, layer) + 0.01F * (float)count) /
                          (known + 0.01F * before);
        float4 deviation = batch->layers[layer] - expected;
        pixel->variances[layer] += dot(deviation, deviation) * weight;
    }
    if (pixel->samples) {
        float4 deviation = overall(batch, background) - overall(&pixel->sum, background) * share;
        pixel->variance += (dot(deviation, deviation) + deviation[3] * deviation[3]) * weight;
    }
    estimate_add(&pixel->sum, batch, 1);
    pixel->samples += count;
}

static void sample_pixel(const struct film_request *request, struct film_pixel *pixel, int x, int y)
{
    uint32_t seed = sampling_hash(sampling_hash(0, (uint32_t)x), (uint32_t)y), path_seed = sampling_hash(seed, 1);
    int step = batch_size(pixel);
    while (pixel->samples < pixel->wanted) {
        struct estimate batch = {0};
        uint32_t first = pixel->samples, end = first + step < pixel->wanted ? first + step : pixel->wanted;
        for (uint32_t number = first; number < end; number++) {
            uint32_t index = sampling_index(number);
            float4 numbers = sampling_sobol(index, seed);
            struct camera_ray ray = trace_camera_ray(&request->camera, (float)x + numbers[0], (float)y + numbers[1]);
            integrator_trace(&(struct sample){request->world, ray, number, index, numbers[2], &batch, &pixel->rays},
                             path_seed);
        }
        add_batch(pixel, &batch, (int)(end - first), request->background);
    }
}

/* From a sum of squared deviations to the variance of the mean of a colour's values. */
static float variance_factor(const struct film_pixel *pixel)
{
    int step = batch_size(pixel), batches = (pixel->samples + step - 1) / step;
    return batches > 1 ? 1 / (3.0F * (float)(batches - 1) * (float)step * (float)pixel->samples) : 0;
}

/* Of one sample, about as a display shows it, less what the filter will take away, over what the sample costs. */
static float find_need(const struct film_pixel *pixel, float4 background)
{
    const float *layers = pixel->variances, samples = (float)pixel->samples;
    float light = mean3(overall(&pixel->sum, background)) / samples;
    float filtered = 0.7F * (layers[LAYER_DIFFUSE] + layers[LAYER_SHADOW]) + 0.3F * layers[LAYER_GLOSSY];
    float variance = greater(pixel->variance - filtered, 0.2F * pixel->variance) * variance_factor(pixel) * samples;
    return variance / (light * (1 + light * light * light / 4) + 0.01F) / ((float)pixel->rays / samples);
}

/* About how many it will take to bring the pixel up to the samples that it wants. */
static size_t rays_due(const struct film_pixel *pixel)
{
    return pixel->samples ? (size_t)pixel->rays * (pixel->wanted - pixel->samples) / pixel->samples : pixel->wanted;
}

static size_t blocks_across(int pixels)
{
    return (size_t)(pixels + BLOCK - 1) / BLOCK;
}

static void sample_block(void *user, size_t block)
{
    struct round *round = user;
    const struct rect *area = &round->film->area;
    size_t columns = blocks_across(area->width), added = 0;
    int left = (int)(block % columns) * BLOCK, top = (int)(block / columns) * BLOCK;
    for (int y = top; y < top + BLOCK && y < area->height; y++) {
        for (int x = left; x < left + BLOCK && x < area->width; x++) {
            struct film_pixel *pixel = film_at(round->film, x, y);
            added += rays_due(pixel);
            sample_pixel(round->request, pixel, area->x + x, area->y + y);
            pixel->need = find_need(pixel, round->request->background);
        }
    }
    size_t done = atomic_fetch_add(&round->done, added) + added;
    if (added && round->progress.report && pthread_equal(pthread_self(), round->caller))
        round->progress.report(progress_part(round->progress, (double)done / (double)round->total, 0).before);
}

static void sample_all(struct film *film, const struct film_request *request, double from, double to)
{
    struct round round = {film, request, .caller = pthread_self(),
                          .progress = progress_part(request->progress, from, to - from)};
    for (const struct film_pixel *pixel = film->pixels; pixel < film_at(film, 0, film->area.height); pixel++)
        round.total += rays_due(pixel);
    parallel_for(blocks_across(film->area.width) * blocks_across(film->area.height), request->threads, sample_block,
                 &round);
}

/* A pixel's own samples may all have missed what its neighbours' found. The least error for the work comes from counts
 * that follow the roots of the needs. */
static void plan_row(void *user, size_t row)
{
    static const float weights[] = {0.1F, 0.2F, 0.4F, 0.2F, 0.1F};
    const struct round *round = user;
    const struct film *film = round->film;
    for (int x = 0, y = (int)row; x < film->area.width; x++) {
        struct film_pixel *pixel = film_at(film, x, y);
        float need = 0;
        for (int dy = -2; dy <= 2; dy++)
            for (int dx = -2; dx <= 2; dx++)
                need += weights[dx + 2] * weights[dy + 2] * film_or_none(film, x + dx, y + dy)->need;
        float enough = SAMPLES_FOR_NEED * sqrtf(greater(need, 0.7F * pixel->need));
        while (pixel->wanted < round->most && (float)pixel->wanted < enough)
            pixel->wanted *= 2;
    }
}

void film_trace(struct film *film, const struct film_request *request)
{
    static const double shares[] = {0.3, 0.7, 1};
    struct film_pixel *end = film_at(film, 0, film->area.height);
    for (struct film_pixel *pixel = film->pixels; pixel < end; pixel++)
        pixel->wanted = (uint16_t)(request->samples ? request->samples : FIRST_SAMPLES);
    sample_all(film, request, 0, request->samples ? 1 : shares[0]);
    for (size_t i = 0; !request->samples && i < COUNT_OF(most_samples); i++) {
        parallel_for((size_t)film->area.height, request->threads, plan_row,
                     &(struct round){film, request, most_samples[i]});
        sample_all(film, request, shares[i], shares[i + 1]);
    }
    for (struct film_pixel *pixel = film->pixels; pixel < end; pixel++) {
        struct estimate mean = {0};
        estimate_add(&mean, &pixel->sum, 1 / (float)pixel->samples);
        pixel->sum = mean;
        for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
            pixel->variances[layer] = pixel->samples > 1 ? pixel->variances[layer] * variance_factor(pixel)
                                                         : dot(mean.layers[layer], mean.layers[layer]);
    }
}
