#include "render/trace/bsdf/albedo.h"

#include "render/trace/bsdf/dielectric.h"

enum { MOST_AXES = 4 };

/* Each axis runs from 0 to 1. The first two are the roots of the view's cosine and of alpha, since most changes where
 * those are small. An anisotropic lobe adds its other alpha and the view's azimuth, and a dielectric its eta. */
static const struct {
    int sizes[MOST_AXES];
    int samples;
} layouts[ALBEDO_TABLES] = {
    [ALBEDO_SPECULAR] = {{24, 24, 1, 1}, 256},
    [ALBEDO_ANISOTROPIC] = {{9, 9, 9, 5}, 128},
    [ALBEDO_SHEEN] = {{20, 20, 1, 1}, 256},
    [ALBEDO_DIELECTRIC] = {{18, 14, 24, 1}, 128},
};

static struct lobe lobe_at(enum albedo_table table, float4 at)
{
    float cosine = greater(at[0] * at[0], 1e-3F),
          alpha = greater(at[1] * at[1], table == ALBEDO_SHEEN ? 0.004F : LEAST_ALPHA);
    struct lobe lobe = {.view = sampling_at_height(cosine, asinf(sqrtf(at[3])) / (2 * PI)),
                        .colour = grey(1),
                        .f0 = {1, 0},
                        .f90 = {0, 1},
                        .alpha = {alpha, table == ALBEDO_ANISOTROPIC ? greater(at[2] * at[2], LEAST_ALPHA) : alpha},
                        .kind = table == ALBEDO_SHEEN ? &sheen_lobe : &specular_lobe};
    if (table == ALBEDO_DIELECTRIC) {
        lobe.eta = (0.5F + at[2]) / (1.5F - at[2]);
        lobe.f0 = grey(dielectric_f0(lobe.eta));
        lobe.f90 = grey(1);
        lobe.kind = &dielectric_reflection_lobe;
    }
    return lobe;
}

/* Over a Fibonacci lattice. */
static float4 integrate(const struct lobe_kind *kind, const struct lobe *lobe, int samples)
{
    float4 sum = {0};
    for (int i = 0; i < samples; i++) {
        float u = (float)((uint32_t)i * 0x9e3779b9U >> 8) * 0x1p-24F, v = ((float)i + 0.5F) / (float)samples;
        sum += kind->evaluate(lobe, kind->sample(lobe, u, v)).weight;
    }
    return sum / (float)samples;
}

void albedos_add(struct albedos *albedos, enum albedo_table table, struct arena *arena)
{
    if (albedos->tables[table])
        return;
    const int *sizes = layouts[table].sizes, count = sizes[0] * sizes[1] * sizes[2] * sizes[3];
    float4 *values = arena_zeroed(arena, (size_t)count, sizeof *values);
    for (int i = 0; i < count; i++) {
        float4 at = {0};
        for (int axis = 0, rest = i; axis < MOST_AXES && sizes[axis] > 1; rest /= sizes[axis++])
            at[axis] = (float)(rest % sizes[axis]) / (float)(sizes[axis] - 1);
        struct lobe lobe = lobe_at(table, at);
        values[i] = integrate(lobe.kind, &lobe, layouts[table].samples);
        if (table == ALBEDO_DIELECTRIC)
            values[i] += integrate(&refraction_lobe, &lobe, layouts[table].samples);
    }
    albedos->tables[table] = values;
}

INLINED float4 look_up(const struct albedos *albedos, enum albedo_table table, int axes, const struct lobe *lobe,
                       float third, float fourth)
{
    const float at[] = {sqrtf(lobe->view[2]), sqrtf(lobe->alpha[0]), third, fourth};
    const float4 *first = albedos->tables[table];
    float shares[MOST_AXES];
    int strides[MOST_AXES];
    for (int axis = 0, stride = 1; axis < axes; stride *= layouts[table].sizes[axis++]) {
        float place = clamp(at[axis], 0, 0.99999F) * (float)(layouts[table].sizes[axis] - 1);
        first += (ptrdiff_t)(int)place * stride;
        shares[axis] = place - (float)(int)place;
        strides[axis] = stride;
    }
    float4 sum = {0};
    for (int corner = 0; corner < 1 << axes; corner++) {
        float weight = 1;
        int offset = 0;
        for (int axis = 0; axis < axes; axis++) {
            weight *= corner >> axis & 1 ? shares[axis] : 1 - shares[axis];
            offset += corner >> axis & 1 ? strides[axis] : 0;
        }
        sum += first[offset] * weight;
    }
    return sum;
}

float4 albedo_of_specular(const struct albedos *albedos, const struct lobe *lobe)
{
    if (lobe->alpha[0] == lobe->alpha[1])
        return look_up(albedos, ALBEDO_SPECULAR, 2, lobe, 0, 0);
    float4 squares = lobe->view * lobe->view;
    return look_up(albedos, ALBEDO_ANISOTROPIC, 4, lobe, sqrtf(lobe->alpha[1]),
                   squares[1] / (squares[0] + squares[1] + 1e-20F));
}

float albedo_of_sheen(const struct albedos *albedos, const struct lobe *lobe)
{
    return look_up(albedos, ALBEDO_SHEEN, 2, lobe, 0, 0)[0];
}

float albedo_of_dielectric(const struct albedos *albedos, const struct lobe *lobe)
{
    struct lobe even = *lobe;
    even.alpha[0] = sqrtf(lobe->alpha[0] * lobe->alpha[1]);
    return look_up(albedos, ALBEDO_DIELECTRIC, 3, &even, (lobe->eta - 1) / (lobe->eta + 1) + 0.5F, 0)[0];
}
