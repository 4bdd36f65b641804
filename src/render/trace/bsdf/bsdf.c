#include "render/trace/bsdf/bsdf.h"

#include "render/trace/bsdf/dielectric.h"
#include "render/trace/bsdf/iridescence.h"

/* A BSDF that is being made, from the top down. */
struct layering {
    struct bsdf *bsdf;
    const struct bsdf_inputs *in;
    const struct albedos *albedos;
    float left;  /* the share of the light that has come through the layers so far */
    float4 film; /* its reflectance at the angle of view, which stands for that of every microfacet */
};

/* A map or a coarse mesh can turn a normal away from the view, so it is turned back as far as it has to be. */
static struct lobe lobe_about(const struct bsdf_inputs *in, float4 normal, float roughness)
{
    const float least = 0.01F;
    float cosine = dot(normal, in->view), alpha = greater(roughness * roughness, in->least_alpha);
    struct basis basis = basis_about(cosine < least ? unit_or(normal + in->view * (least - cosine), in->view) : normal);
    return (struct lobe){basis, basis_to_local(&basis, in->view), .alpha = {alpha, alpha}, .kind = &specular_lobe};
}

/* NULL if it would pass on no light. */
static struct lobe *add_lobe(struct layering *layering, const struct lobe *lobe, float4 colour, float4 albedo)
{
    if (!(max3(albedo) * layering->left > 1e-5F))
        return NULL;
    struct lobe *added = &layering->bsdf->lobes[layering->bsdf->count++];
    *added = *lobe;
    added->colour = colour * layering->left;
    added->albedo = albedo * layering->left;
    return added;
}

static void add_clearcoat(struct layering *layering)
{
    const struct bsdf_inputs *in = layering->in;
    struct lobe lobe = lobe_about(in, in->clearcoat_normal, in->clearcoat_roughness);
    lobe.f0 = grey(0.04F);
    lobe.f90 = grey(1);
    float4 weights = albedo_of_specular(layering->albedos, &lobe);
    float albedo = in->clearcoat * (0.04F * weights[0] + weights[1]);
    add_lobe(layering, &lobe, grey(in->clearcoat), grey(albedo));
    layering->left *= 1 - albedo;
}

static void add_sheen(struct layering *layering, struct lobe lobe)
{
    const struct bsdf_inputs *in = layering->in;
    float roughness = greater(in->sheen_roughness, 0.07F);
    lobe.alpha[0] = roughness * roughness;
    lobe.alpha[1] = 1;
    lobe.kind = &sheen_lobe;
    float albedo = albedo_of_sheen(layering->albedos, &lobe);
    float4 colour = in->sheen / greater(albedo * max3(in->sheen), 1);
    add_lobe(layering, &lobe, colour, colour * albedo);
    layering->left *= 1 - max3(colour) * albedo;
}

static void apply_anisotropy(struct lobe *lobe, const struct bsdf_inputs *in)
{
    float4 across = unit_or(cross(lobe->basis.z, in->anisotropy_direction), grey(0));
    if (dot(across, across) == 0)
        return;
    lobe->basis = (struct basis){cross(across, lobe->basis.z), across, lobe->basis.z};
    lobe->view = basis_to_local(&lobe->basis, in->view);
    lobe->alpha[0] += (1 - lobe->alpha[0]) * in->anisotropy * in->anisotropy;
}

static void apply_iridescence(struct lobe *lobe, const struct layering *layering)
{
    lobe->f0 = mix(lobe->f0, layering->film, layering->in->iridescence);
    lobe->f90 = mix(lobe->f90, layering->film, layering->in->iridescence);
}

static float4 tint_of(const struct bsdf_inputs *in, float4 colour)
{
    return in->solid ? (float4){sqrtf(colour[0]), sqrtf(colour[1]), sqrtf(colour[2])} : colour;
}

/* What the microfacets lose is given back to both lobes in proportion, as Turquin does. */
static void add_dielectric(struct layering *layering, struct lobe lobe, float share)
{
    const struct bsdf_inputs *in = layering->in;
    lobe.eta = in->eta;
    lobe.f0 = in->f0;
    lobe.f90 = grey(in->f90);
    apply_iridescence(&lobe, layering);
    bool smooth = lobe.alpha[0] <= LEAST_ALPHA; /* it then loses nothing, and may have no table */
    float scale = smooth ? share : share / albedo_of_dielectric(layering->albedos, &lobe);
    /* Microfacets spread the Fresnel term, so that neither lobe is empty. */
    float4 reflected = mix(dielectric_reflectance(&lobe, lobe.view[2]), grey(in->eta < 1 ? 0.5F : 0.05F),
                           smooth ? 0 : lesser(4 * lobe.alpha[0], 0.7F));
    float4 tint = tint_of(in, in->base);
    lobe.kind = &dielectric_reflection_lobe;
    add_lobe(layering, &lobe, grey(scale), reflected * share);
    lobe.kind = &refraction_lobe;
    lobe_turn_over(&lobe);
    add_lobe(layering, &lobe, tint * scale, tint * ((1 - max3(reflected)) * share));
}

/* A rough wall scatters no light if its index is that of the air. */
static void add_thin_wall(struct layering *layering, struct lobe lobe, float4 albedo)
{
    float scattering = clamp(2 * layering->in->ior - 2, 0, 1);
    for (int i = 0; i < 2; i++)
        lobe.alpha[i] = greater(lobe.alpha[i] * scattering, LEAST_ALPHA);
    lobe.f0 = lobe.f90 = grey(1);
    float4 weights = albedo_of_specular(layering->albedos, &lobe);
    lobe_turn_over(&lobe);
    add_lobe(layering, &lobe, albedo / (weights[0] + weights[1]), albedo);
}

static void add_diffuse(struct layering *layering, const struct lobe *about, float4 albedo, bool transmits)
{
    struct lobe *lobe = add_lobe(layering, about, albedo, albedo);
    if (!lobe)
        return;
    lobe->alpha[0] = lobe->alpha[1] = 1;
    lobe->diffuse = true;
    lobe->kind = &diffuse_lobe;
    if (transmits)
        lobe_turn_over(lobe);
}

/* What the microfacets of a metal or of a dielectric reflect. */
struct reflection {
    float4 f0, f90;
    float4 single, total; /* of even light: after one bounce among them, and after any number */
    float4 mean_fresnel;
};

/* `weights` are the lobe's albedo_of_specular. The further bounces are Fdez-Aguera's sum. */
static struct reflection reflection_of(struct lobe *lobe, const struct layering *layering, float4 weights, float4 f0,
                                       float f90)
{
    lobe->f0 = f0;
    lobe->f90 = grey(f90);
    apply_iridescence(lobe, layering);
    float4 single = lobe->f0 * weights[0] + lobe->f90 * weights[1], mean_fresnel = mix(lobe->f0, lobe->f90, 1.0F / 21);
    float missed = greater(1 - weights[0] - weights[1], 0);
    return (struct reflection){lobe->f0, lobe->f90, single, single / (1 - mean_fresnel * missed), mean_fresnel};
}

/* A mix of a metal and a dielectric, which share one reflection. Its further bounces leave by that lobe too, as Turquin
 * has it. */
static void add_base(struct layering *layering, struct lobe lobe, float metallic, float transmission)
{
    const struct bsdf_inputs *in = layering->in;
    const float4 one = grey(1), weights = albedo_of_specular(layering->albedos, &lobe);
    struct reflection dielectric = {0}, metal = {0};
    if (metallic < 1)
        dielectric = reflection_of(&lobe, layering, weights, in->f0, in->f90);
    if (metallic > 0)
        metal = reflection_of(&lobe, layering, weights, in->base, 1);
    lobe.f0 = mix(dielectric.f0, metal.f0, metallic);
    lobe.f90 = mix(dielectric.f90, metal.f90, metallic);
    float4 total = mix(dielectric.total, metal.total, metallic);
    add_lobe(layering, &lobe, total / (mix(dielectric.single, metal.single, metallic) + 1e-20F), total);

    /* A tinted reflection takes as much from every colour, as in glTF. But what is diffuse gets all that a film leaves.
     * Of what a rough surface does not reflect, some reaches the base only after one more bounce. */
    float4 entered = float4_max(one - dielectric.total, grey(0));
    entered = min3(in->f0) < max3(in->f0) ? grey(min3(entered)) : entered;
    float4 bounced = float4_max(entered + dielectric.mean_fresnel - one, grey(0));
    float opaque = (1 - metallic) * (1 - transmission), through = in->diffuse_transmission;
    add_diffuse(layering, &lobe, in->base * (entered - bounced * (one - in->base)) * (opaque * (1 - through)), false);
    if (through > 0)
        add_diffuse(layering, &lobe, tint_of(in, in->diffuse_transmission_colour) * entered * (opaque * through), true);
    if (transmission > 0)
        add_thin_wall(layering, lobe, tint_of(in, in->base) * (min3(entered) * (1 - metallic) * transmission));
}

void bsdf_make(struct bsdf *bsdf, const struct bsdf_inputs *inputs, const struct albedos *albedos)
{
    struct layering layering = {bsdf, inputs, albedos, 1};
    struct lobe lobe = lobe_about(inputs, inputs->normal, inputs->roughness);
    bsdf->count = 0;
    if (inputs->clearcoat > 0)
        add_clearcoat(&layering);
    if (max3(inputs->sheen) > 0)
        add_sheen(&layering, lobe);
    if (inputs->anisotropy > 0)
        apply_anisotropy(&lobe, inputs);
    if (inputs->iridescence > 0)
        layering.film = iridescence_reflectance(mix(inputs->f0, inputs->base, inputs->metallic), lobe.view[2],
                                                inputs->iridescence_ior, inputs->iridescence_thickness);
    if (inputs->eta == 0) {
        add_base(&layering, lobe, inputs->metallic, inputs->transmission);
        return;
    }
    float glass = inputs->transmission * (1 - inputs->metallic);
    add_dielectric(&layering, lobe, glass);
    layering.left *= 1 - glass;
    if (glass < 1)
        add_base(&layering, lobe, lesser(inputs->metallic / (1 - glass), 1), 0);
}
