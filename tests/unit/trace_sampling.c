/* The path tracer's lobes, lights and numbers, each by itself. */
#include <stdlib.h>

#include "render/trace/bsdf/bsdf.h"
#include "render/trace/bsdf/dielectric.h"
#include "render/trace/lights/environment.h"
#include "unit.h"

static float uniform(void)
{
    return (float)unit_random(1 << 24) * 0x1p-24F;
}

/* Something that gives directions with a density. Those where that is 0 are lost. */
struct sampler {
    float4 (*sample)(const void *data, float u, float v);
    float (*density)(const void *data, float4 direction);
    const void *data;
};

/* Pearson's statistic over cells of the sphere, in standard deviations from its mean. The density is summed over each
 * cell, and cells that expect few samples are pooled with those that are lost. */
static double chi_squared(const struct sampler *sampler)
{
    enum { ROWS = 16, COLUMNS = 16, STEPS = 24, SAMPLES = 40000 };
    double counts[ROWS][COLUMNS] = {0}, pooled = SAMPLES, pooled_wanted = SAMPLES, sum = 0, cells = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float u = uniform();
        float4 d = sampler->sample(sampler->data, u, uniform());
        if (sampler->density(sampler->data, d) > 0)
            counts[(int)(acosf(clamp(d[2], -0.999999F, 1)) / PI * ROWS)]
                  [(int)((atan2f(d[1], d[0]) / PI + 2) / 2 * COLUMNS) % COLUMNS]++;
    }
    for (int cell = 0; cell < ROWS * COLUMNS; cell++) {
        int row = cell / COLUMNS, column = cell % COLUMNS;
        double wanted = 0;
        for (int y = row * STEPS; y < (row + 1) * STEPS; y++) {
            float angle = ((float)y + 0.5F) * PI / (ROWS * STEPS);
            for (int x = column * STEPS; x < (column + 1) * STEPS; x++)
                wanted += sinf(angle) *
                          sampler->density(sampler->data,
                                           sampling_at_height(cosf(angle), ((float)x + 0.5F) / (COLUMNS * STEPS)));
        }
        wanted *= SAMPLES * 2 * M_PI * M_PI / (ROWS * COLUMNS * STEPS * STEPS);
        if (wanted < 10)
            continue;
        sum += pow(counts[row][column] - wanted, 2) / wanted;
        pooled -= counts[row][column];
        pooled_wanted -= wanted;
        cells++;
    }
    sum += pow(pooled - pooled_wanted, 2) / fmax(pooled_wanted, 200);
    assert_true(cells >= 8);
    return (sum - cells) / sqrt(2 * cells);
}

static float4 sample_lobe(const void *data, float u, float v)
{
    return ((const struct lobe *)data)->kind->sample(data, u, v);
}

static float lobe_density(const void *data, float4 direction)
{
    return ((const struct lobe *)data)->kind->evaluate(data, direction).density;
}

static float density_of_a_rougher_lobe(const void *data, float4 direction)
{
    struct lobe rougher = *(const struct lobe *)data;
    rougher.alpha[0] *= 1.1F;
    return lobe_density(&rougher, direction);
}

TEST(each_lobe_samples_with_the_density_that_it_states)
{
    const struct lobe lobes[] = {
        {.alpha = {1, 1}, .kind = &diffuse_lobe},
        {.alpha = {0.2F, 0.2F}, .kind = &specular_lobe},
        {.alpha = {0.9F, 0.9F}, .kind = &specular_lobe},
        {.alpha = {0.7F, 0.15F}, .kind = &specular_lobe},
        {.alpha = {0.4F, 0.4F}, .eta = 1 / 1.5F, .kind = &dielectric_reflection_lobe},
        {.alpha = {0.5F, 0.5F}, .eta = 1.5F, .kind = &refraction_lobe},
        {.alpha = {0.6F, 0.3F}, .eta = 1 / 1.5F, .kind = &refraction_lobe},
        {.alpha = {0.3F, 1}, .kind = &sheen_lobe},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(lobes); i++) {
        struct lobe lobe = lobes[i / 2];
        lobe.view = sampling_at_height(i % 2 ? 0.45F : 0.9F, uniform());
        double deviations = chi_squared(&(struct sampler){sample_lobe, lobe_density, &lobe});
        if (!(deviations < 4))
            fail_msg("lobe %zu is %g deviations off, at a cosine of %g", i / 2, deviations, lobe.view[2]);
    }
    struct lobe lobe = lobes[1];
    lobe.view = sampling_at_height(0.9F, 0);
    assert_true(chi_squared(&(struct sampler){sample_lobe, density_of_a_rougher_lobe, &lobe}) > 8);
}

static float4 sample_environment(const void *data, float u, float v)
{
    struct light_sample light;
    assert_true(trace_environment_sample(data, u, v, &light));
    assert_true(light.density > 0);
    return light.direction;
}

static float environment_density(const void *data, float4 direction)
{
    float density;
    trace_environment_radiance(data, direction, &density);
    return density;
}

TEST(an_environment_samples_with_the_density_that_it_states)
{
    struct arena arena = {0};
    struct trace_environment environment = {0};
    struct panorama panorama = panorama_create(PANORAMA_LEAST_HEIGHT, &arena);
    for (int y = 0; y <= panorama.height; y++)
        for (int x = 0; x < 2 * panorama.height; x++)
            panorama_row(&panorama, x % 3, y)[x] = expf(3 * sinf((float)x / 5) * sinf((float)y / 4));
    trace_environment_from(&environment, &panorama, &arena);
    assert_true(chi_squared(&(struct sampler){sample_environment, environment_density, &environment}) < 4);
    arena_finish(&arena);
}

static float maybe(void)
{
    return unit_random(2) ? uniform() : 0;
}

static struct bsdf_inputs random_white_material(void)
{
    const float4 up = {0, 0, 1};
    struct bsdf_inputs in = {sampling_at_height(0.1F + 0.9F * uniform(), 0.3F),
                             up,
                             grey(1),
                             .least_alpha = LEAST_ALPHA,
                             .diffuse_transmission_colour = grey(1),
                             .clearcoat_normal = up};
    in.ior = 1.1F + 1.4F * uniform();
    in.f90 = 1 - maybe();
    in.f0 = grey(dielectric_f0(in.ior) * in.f90);
    in.metallic = maybe();
    in.roughness = uniform();
    in.transmission = maybe();
    in.diffuse_transmission = maybe();
    in.sheen = grey(maybe());
    in.sheen_roughness = 0.2F + 0.8F * uniform();
    in.clearcoat = maybe();
    in.clearcoat_roughness = uniform();
    if (unit_random(3) == 0) {
        in.eta = unit_random(2) ? in.ior : 1 / in.ior;
    } else {
        in.anisotropy = maybe();
        in.anisotropy_direction = sampling_circle(uniform());
    }
    return in;
}

TEST(a_white_material_passes_on_all_of_even_light_whatever_its_lobes)
{
    enum { MATERIALS = 200, SAMPLES = 512 };
    struct arena arena = {0};
    struct albedos albedos = {0};
    double total_error = 0;
    for (enum albedo_table table = 0; table < ALBEDO_TABLES; table++)
        albedos_add(&albedos, table, &arena);
    for (int i = 0; i < MATERIALS; i++) {
        struct bsdf_inputs inputs = random_white_material();
        struct bsdf bsdf;
        double sum = 0;
        bsdf_make(&bsdf, &inputs, &albedos);
        for (const struct lobe *lobe = bsdf.lobes; lobe < bsdf.lobes + bsdf.count; lobe++) {
            for (uint32_t n = 0; n < SAMPLES; n++) {
                float4 numbers = sampling_sobol(sampling_index(n), (uint32_t)i);
                sum += mean3(lobe->kind->evaluate(lobe, lobe->kind->sample(lobe, numbers[0], numbers[1])).weight) /
                       SAMPLES;
            }
        }
        assert_float_equal(sum, 1, 0.04);
        total_error += fabs(sum - 1);
    }
    assert_float_equal(total_error / MATERIALS, 0, 0.003);
    arena_finish(&arena);
}

TEST(each_aligned_run_of_samples_has_one_in_every_cell_of_any_grid)
{
    enum { BITS = 6, COUNT = 1 << BITS };
    for (int trial = 0; trial < 40; trial++) {
        uint32_t seed = unit_random(UINT32_MAX), first = unit_random(8) * COUNT;
        int across = 1 << unit_random(BITS + 1), down = COUNT / across, pair = 2 * (trial % 2);
        uint64_t taken = 0;
        for (uint32_t n = first; n < first + COUNT; n++) {
            float4 numbers = sampling_sobol(sampling_index(n), seed);
            taken |=
                (uint64_t)1 << ((int)(numbers[pair] * (float)across) * down + (int)(numbers[pair + 1] * (float)down));
        }
        assert_true(taken == UINT64_MAX);
    }
}
