#include "render/trace/lights/environment.h"

#include "render/cache/texture_images.h"
#include "render/ibl/studio.h"
#include "render/trace/sampling.h"

/* With a sun, patches are about as wide as that, so that its shadows are sharp. */
enum { USUAL_HEIGHT = 192, MOST_SAMPLED_HEIGHT = 384, SUN_OVER_MEAN = 300 };

static const float4 *interleave(const struct panorama *panorama, const struct patch_distribution *patches,
                                struct arena *arena)
{
    int height = panorama->height, width = 2 * height;
    float4 *cells = arena_zeroed(arena, (size_t)(height + 1) * (size_t)(width + 1), sizeof *cells), *next = cells;
    for (int y = 0; y <= height; y++) {
        for (int x = 0; x <= width; x++, next++) {
            for (int c = 0; c < 3; c++)
                (*next)[c] = panorama_row(panorama, c, y)[x < width ? x : 0];
            if (patches->rows && x < width && y < height)
                (*next)[3] = distribution_chance(&patches->of_rows, (uint32_t)y) *
                             distribution_chance(&patches->rows[y], (uint32_t)x);
        }
    }
    return cells;
}

static float brightest(const struct panorama *panorama)
{
    float most = 0;
    for (size_t i = 0; i < panorama_cells(panorama); i++)
        most = greater(panorama->planes[1][i], most);
    return most;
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
    environment->backdrop = environment->sharp = *panorama;
    environment->mean = distribute(&sampled, 0, false, &scratch).of_rows.total;
    if (sampled.height > USUAL_HEIGHT && brightest(&sampled) < SUN_OVER_MEAN * environment->mean)
        sampled = panorama_halve(&sampled, &scratch);
    environment->bright = distribute(&sampled, environment->mean, false, arena);
    if (environment->bright.of_rows.total < 0.01F * environment->mean)
        environment->bright = (struct patch_distribution){0};
    environment->cells = interleave(&sampled, &environment->bright, arena);
    environment->height = sampled.height;
    environment->overhead = distribute(&sampled, 0, true, arena);
    environment->on_ground = 4 * environment->overhead.of_rows.total;
    arena_finish(&scratch);
}

bool trace_environment_make(struct trace_environment *environment, const struct plan *plan, struct arena *arena,
                            struct error *err)
{
    const struct environment *given = &plan->setup->view.environment;
    struct panorama panorama;
    if (given->kind == ENVIRONMENT_NONE)
        return true;
    if (given->kind == ENVIRONMENT_STUDIO)
        panorama = studio_panorama(0, arena);
    else if (!texture_images_panorama(plan->cache->assets, given->texture, &panorama, arena, err))
        return false;
    trace_environment_from(environment, &panorama, arena);
    if (given->kind == ENVIRONMENT_STUDIO)
        environment->backdrop = studio_panorama(STUDIO_BACKDROP_ALPHA, arena);
    return true;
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

/* `x` and `y` are how far past that cell the place lies. */
INLINED float4 radiance_at(const struct trace_environment *environment, int column, int row, float x, float y,
                           float ring, float *density)
{
    ptrdiff_t stride = 2 * environment->height + 1;
    const float4 *cell = environment->cells + row * stride + column;
    *density = cell[0][3] * (float)(environment->height * environment->height) / (PI * PI * greater(ring, 1e-6F));
    return xyz(mix(mix(cell[0], cell[1], x), mix(cell[stride], cell[stride + 1], x), y));
}

float4 trace_environment_radiance(const struct trace_environment *environment, float4 direction, float *density)
{
    float4 at = to_panorama(direction);
    float x = at[0] * (float)(2 * environment->height), y = at[1] * (float)environment->height;
    *density = 0;
    return environment->cells
               ? radiance_at(environment, (int)x, (int)y, x - (float)(int)x, y - (float)(int)y, at[2], density)
               : grey(0);
}

float4 trace_environment_look_up(const struct panorama *panorama, float4 direction)
{
    if (!panorama->height)
        return grey(0);
    float4 at = to_panorama(direction), cells[4] = {0};
    float x = at[0] * (float)(2 * panorama->height), y = at[1] * (float)panorama->height;
    const int columns[] = {(int)x, (int)x + 1 < 2 * panorama->height ? (int)x + 1 : 0};
    for (int i = 0; i < 4; i++) {
        int row = (int)y + i / 2, column = columns[i % 2];
        cells[i] = (float4){panorama_row(panorama, 0, row)[column], panorama_row(panorama, 1, row)[column],
                            panorama_row(panorama, 2, row)[column]};
    }
    x -= (float)(int)x;
    return mix(mix(cells[0], cells[1], x), mix(cells[2], cells[3], x), y - (float)(int)y);
}

INLINED struct light_sample choose(const struct trace_environment *environment,
                                   const struct patch_distribution *patches, float u, float v)
{
    uint32_t y = distribution_choose(&patches->of_rows, &v), x = distribution_choose(&patches->rows[y], &u);
    float step = 0.5F / (float)environment->height;
    float4 round = sampling_circle(((float)x + u) * step), down = sampling_circle(((float)y + v) * step);
    struct light_sample sample = {{-round[1] * down[1], down[0], round[0] * down[1]}, .distance = INFINITY};
    sample.radiance = radiance_at(environment, (int)x, (int)y, u, v, down[1], &sample.density);
    return sample;
}

bool trace_environment_sample(const struct trace_environment *environment, float u, float v, struct light_sample *out)
{
    if (!(environment->bright.of_rows.total > 0))
        return false;
    *out = choose(environment, &environment->bright, u, v);
    out->radiance /= out->density;
    return true;
}

float4 trace_environment_sample_overhead(const struct trace_environment *environment, float u, float v)
{
    return choose(environment, &environment->overhead, u, v).direction;
}
