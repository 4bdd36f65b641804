#include "render/trace/lights/environment.h"

#include "render/cache/texture_images.h"
#include "render/ibl/studio.h"
#include "render/trace/sampling.h"

/* Its patches are about as wide as the sun. */
enum { MOST_SAMPLED_HEIGHT = 384 };

static struct radiance_map interleave(const struct panorama *panorama, struct arena *arena)
{
    int height = panorama->height, width = 2 * height;
    float4 *cells = arena_zeroed(arena, (size_t)(height + 1) * (size_t)(width + 1), sizeof *cells), *next = cells;
    for (int y = 0; y <= height; y++) {
        const float *rows[] = {panorama_row(panorama, 0, y), panorama_row(panorama, 1, y),
                               panorama_row(panorama, 2, y)};
        for (int x = 0; x < width; x++)
            *next++ = (float4){rows[0][x], rows[1][x], rows[2][x]};
        *next = next[-width];
        next++;
    }
    return (struct radiance_map){height, cells};
}

static float patch_radiance(const struct panorama *panorama, int x, int y)
{
    int next = (x + 1) % (2 * panorama->height);
    float sum = 0;
    for (int c = 0; c < 3; c++)
        for (int row = y; row <= y + 1; row++)
            sum += panorama_row(panorama, c, row)[x] + panorama_row(panorama, c, row)[next];
    return sum / 12;
}

/* By the light above `least`, and for the ground by its cosine too. The total is that light's mean over the sphere. */
static struct patch_distribution distribute(const struct panorama *panorama, float least, bool overhead,
                                            struct arena *arena)
{
    int height = panorama->height;
    float weights[2 * MOST_SAMPLED_HEIGHT], totals[MOST_SAMPLED_HEIGHT];
    struct distribution *rows = arena_zeroed(arena, (size_t)height, sizeof *rows);
    for (int y = 0; y < height; y++) {
        float latitude = PI * ((float)y + 0.5F) / (float)height;
        for (int x = 0; x < 2 * height; x++)
            weights[x] = patch_radiance(panorama, x, y) - least;
        rows[y] = distribution_make(weights, 2 * (size_t)height, arena);
        totals[y] =
            rows[y].total * sinf(latitude) * (overhead ? cosf(latitude) : 1) * PI / (float)(4 * height * height);
    }
    return (struct patch_distribution){distribution_make(totals, (size_t)height, arena), rows};
}

/* Taking the mean off is Karlik and others' compensation. */
void trace_environment_from(struct trace_environment *environment, const struct panorama *panorama, struct arena *arena)
{
    struct arena scratch = {0};
    struct panorama sampled = *panorama;
    while (sampled.height > MOST_SAMPLED_HEIGHT)
        sampled = panorama_halve(&sampled, &scratch);
    environment->backdrop = environment->radiance = interleave(panorama, arena);
    environment->mean = distribute(&sampled, 0, false, &scratch).of_rows.total;
    environment->bright = distribute(&sampled, environment->mean, false, arena);
    if (environment->bright.of_rows.total < 0.01F * environment->mean)
        environment->bright = (struct patch_distribution){0};
    environment->overhead = distribute(&sampled, 0, true, arena);
    environment->on_ground = 4 * environment->overhead.of_rows.total;
    arena_finish(&scratch);
}

bool trace_environment_make(struct trace_environment *environment, const struct plan *plan, struct arena *arena,
                            struct error *err)
{
    const struct environment *given = &plan->setup->view.environment;
    struct arena scratch = {0};
    struct panorama panorama;
    bool ok = given->kind != ENVIRONMENT_IMAGE ||
              texture_images_panorama(plan->cache->assets, given->texture, &panorama, &scratch, err);
    if (given->kind == ENVIRONMENT_STUDIO)
        panorama = studio_panorama(0, &scratch);
    if (ok && given->kind != ENVIRONMENT_NONE)
        trace_environment_from(environment, &panorama, arena);
    if (given->kind == ENVIRONMENT_STUDIO) {
        panorama = studio_panorama(STUDIO_BACKDROP_ALPHA, &scratch);
        environment->backdrop = interleave(&panorama, arena);
    }
    arena_finish(&scratch);
    return ok;
}

/* From 0 to 1: the shares of the way round, and from the top. The third is the sine of the angle from the top. */
INLINED float4 to_panorama(float4 direction)
{
    float ring = sqrtf(direction[0] * direction[0] + direction[2] * direction[2]);
    const float4 x = {-direction[2], direction[1]}, y = {direction[0], ring};
    float4 t = (float4_abs(y) - float4_abs(x)) / (float4_abs(y) + float4_abs(x) + 1e-30F), s = t * t;
    float4 angle = 0.25F + t * (0.3182673F + s * (-0.1051376F + s * (0.0573457F + s * (-0.0271050F + s * 0.0066320F))));
    angle = float4_select(x < 0, 1 - angle, angle);
    return (float4){clamp(0.5F + copysignf(angle[0], direction[0]) / 2, 0, 0x1.fffffp-1F),
                    clamp(angle[1], 0, 0x1.fffffp-1F), ring};
}

INLINED float4 radiance_at(const struct radiance_map *map, float4 at)
{
    float x = at[0] * (float)(2 * map->height), y = at[1] * (float)map->height;
    ptrdiff_t stride = 2 * map->height + 1;
    const float4 *cell = map->cells + (int)y * stride + (int)x;
    x -= (float)(int)x;
    return mix(mix(cell[0], cell[1], x), mix(cell[stride], cell[stride + 1], x), y - (float)(int)y);
}

INLINED float density_of(const struct patch_distribution *patches, uint32_t x, uint32_t y, float ring)
{
    float height = (float)patches->of_rows.count;
    return distribution_chance(&patches->of_rows, y) * distribution_chance(&patches->rows[y], x) * height * height /
           (PI * PI * greater(ring, 1e-6F));
}

float4 trace_environment_radiance(const struct trace_environment *environment, float4 direction, float *density)
{
    float4 at = to_panorama(direction);
    const struct patch_distribution *bright = &environment->bright;
    float height = (float)bright->of_rows.count;
    *density = bright->rows ? density_of(bright, (uint32_t)(at[0] * 2 * height), (uint32_t)(at[1] * height), at[2]) : 0;
    return environment->radiance.cells ? radiance_at(&environment->radiance, at) : grey(0);
}

float4 trace_environment_backdrop(const struct trace_environment *environment, float4 direction)
{
    return environment->backdrop.cells ? radiance_at(&environment->backdrop, to_panorama(direction)) : grey(0);
}

/* Gives the place as to_panorama does. */
INLINED float4 choose(const struct patch_distribution *patches, float u, float v, struct light_sample *out)
{
    uint32_t y = distribution_choose(&patches->of_rows, &v), x = distribution_choose(&patches->rows[y], &u);
    float height = (float)patches->of_rows.count;
    float4 at = {lesser(((float)x + u) / (2 * height), 0x1.fffffp-1F), lesser(((float)y + v) / height, 0x1.fffffp-1F)};
    float4 round = sampling_circle(at[0]), down = sampling_circle(at[1] / 2);
    out->direction = (float4){-round[1] * down[1], down[0], round[0] * down[1]};
    out->density = density_of(patches, x, y, down[1]);
    return at;
}

bool trace_environment_sample(const struct trace_environment *environment, float u, float v, struct light_sample *out)
{
    if (!(environment->bright.of_rows.total > 0))
        return false;
    float4 at = choose(&environment->bright, u, v, out);
    out->radiance = radiance_at(&environment->radiance, at) / out->density;
    out->distance = INFINITY;
    return true;
}

float4 trace_environment_sample_overhead(const struct trace_environment *environment, float u, float v)
{
    struct light_sample sample;
    choose(&environment->overhead, u, v, &sample);
    return sample.direction;
}
