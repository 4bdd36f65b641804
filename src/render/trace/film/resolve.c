#include "render/trace/film/resolve.h"

#include <stdlib.h>

#include "base/system/parallel.h"
#include "image/colour.h"
#include "render/trace/film/denoise.h"
#include "render/trace/film/tone_map.h"
#include "render/trace/paths/shadow.h"

struct resolving {
    const struct film *film;
    const struct resolve_request *request;
    float4 background_light, background; /* premultiplied; the second is as the picture holds it */
};

static float4 encode_plain(const struct resolve_request *request, float4 plain)
{
    for (int c = 0; !request->linear && c < 3; c++)
        plain[c] = colour_from_linear(lesser(plain[c], 1));
    return xyz(plain);
}

static float4 shown_as(const struct resolve_request *request, float4 light)
{
    return request->linear ? xyz(light) : tone_map(request->view->tone_map, xyz(light));
}

static float4 opaque(float4 colour)
{
    colour[3] = 1;
    return colour;
}

/* As glass_colour in transmission.glsl: alpha is the most that glass hides of any colour, and over white it is right.
 */
static float4 resolve_lit(const struct resolving *resolving, const struct estimate *estimate)
{
    const struct resolve_request *request = resolving->request;
    const float4 *layers = estimate->layers;
    float share = estimate->lit[3];
    float4 light = (estimate->lit + layers[LAYER_DIFFUSE] + layers[LAYER_GLOSSY] + layers[LAYER_SHARP]) / share;
    float4 through = layers[LAYER_BACKDROP] / share,
           shown = shown_as(request, light) + through * resolving->background_light;
    float4 over_black = encode_plain(request, shown), open = through * (1 - resolving->background[3]);
    if (!(max3(open) > 0))
        return opaque(over_black) * share;
    float4 over_white = encode_plain(request, shown + open);
    float clear = clamp(min3(over_white - over_black), 0, 1);
    return (opaque(over_white) - clear) * share;
}

/* The shadow fades out before the edge of a fitted picture, as in ground.frag. Its faint parts begin to sooner, so that
 * it keeps a shape of its own. */
static float shadow_alpha(const struct resolve_request *request, float lost, int x, int y)
{
    const float shares[] = {((float)x + 0.5F) / (float)request->size.width,
                            ((float)y + 0.5F) / (float)request->size.height};
    float kept = 1, inside = 1;
    for (int i = 0; request->fade > 0 && i < 2; i++) {
        float from_edge = (1 - fabsf(2 * shares[i] - 1)) / request->fade;
        kept *= smoothstep(0.1F, 1, from_edge);
        inside *= smoothstep(0, 5, from_edge);
    }
    float faint = 0.5F * (1 - inside) * (1 - inside);
    lost = lesser(lost, 1);
    lost *= lost * lost * (1 + faint * faint) / (lost * lost + faint * faint + 1e-12F);
    float alpha = kept * lesser((1 - colour_from_linear(1 - SHADOW_DEPTH * lost)) * request->ground->strength, 1);
    return request->linear ? 1 - colour_to_linear(1 - alpha) : alpha;
}

/* Premultiplied. */
static float4 resolve_pixel(const struct resolving *resolving, const struct estimate *estimate, int x, int y)
{
    const struct resolve_request *request = resolving->request;
    float4 colour = estimate->lit[3] > 0 ? resolve_lit(resolving, estimate) : grey(0);
    if (estimate->unlit[3] > 0)
        colour += opaque(encode_plain(request, estimate->unlit / estimate->unlit[3])) * estimate->unlit[3];
    float share = estimate->background[3], lost = estimate->layers[LAYER_SHADOW][0];
    if (!(share > 0))
        return colour;
    float4 behind = resolving->background;
    if (request->view->background.environment)
        behind = opaque(encode_plain(request, shown_as(request, estimate->background / share)));
    return colour + mix(behind, opaque(grey(0)), lost > 0 ? shadow_alpha(request, lost / share, x, y) : 0) * share;
}

static void store(const struct resolve_request *request, float4 colour, int x, int y)
{
    float alpha = request->image->opaque || colour[3] > 0.99999F ? 1 : colour[3];
    colour = alpha > 0 ? colour / colour[3] : grey(0);
    image_set(request->image, x, request->top + y, (float[]){colour[0], colour[1], colour[2], alpha});
}

static void resolve_rows(void *user, size_t index)
{
    const struct resolving *resolving = user;
    const struct resolve_request *request = resolving->request;
    const struct film *film = resolving->film;
    const struct rect area = request->area;
    struct denoiser *denoiser = request->view->denoise ? denoiser_create() : NULL;
    struct estimate(*block)[DENOISE_BLOCK] = memory_zeroed(DENOISE_BLOCK, sizeof *block);
    for (int left = 0, top = (int)index * DENOISE_BLOCK; left < area.width; left += DENOISE_BLOCK) {
        struct rect part = rect_intersect((struct rect){left, top, DENOISE_BLOCK, DENOISE_BLOCK},
                                          (struct rect){0, 0, area.width, area.height});
        int film_x = area.x - film->area.x + left, film_y = area.y - film->area.y + top;
        for (int y = 0; y < part.height; y++)
            for (int x = 0; x < part.width; x++)
                block[y][x] = film_at(film, film_x + x, film_y + y)->sum;
        if (denoiser)
            denoise_block(denoiser, film, film_x, film_y, block);
        for (int y = 0; y < part.height; y++)
            for (int x = 0; x < part.width; x++)
                store(request, resolve_pixel(resolving, &block[y][x], area.x + left + x, area.y + top + y), left + x,
                      top + y);
    }
    free(block);
    free(denoiser);
}

void resolve_film(const struct film *film, const struct resolve_request *request)
{
    vec4s light = view_linear_background(request->view);
    vec4s held = request->linear ? light : vec4_premultiplied(request->view->background.colour);
    struct resolving resolving = {film, request, load3(light.raw), {held.x, held.y, held.z, held.w}};
    parallel_for((size_t)(request->area.height + DENOISE_BLOCK - 1) / DENOISE_BLOCK, request->threads, resolve_rows,
                 &resolving);
}
