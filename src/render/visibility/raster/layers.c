#include "render/visibility/raster/layers.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "render/visibility/raster/order.h"

/* In place of the number of a fragment's colours. */
enum { UNSHADED = -1, WANTED = -2 };

struct fragment_state {
    int32_t colours;
    uint8_t blend;
};

/* The layers of one quad. */
struct stack {
    uint32_t first, count;
    bool complete; /* all that can show is shaded, or about to be */
};

/* What is known of the fragments in one part of the picture. */
struct layers {
    struct rasteriser *rasteriser;
    struct quad_packer *packer;
    struct raster_draw *const *draws;
    size_t first, count;
    size_t *ends; /* of each instance's fragments */
    struct order order;

    /* Each has room for one item for each fragment. */
    struct fragment_state *states;
    uint32_t *indices;
    struct stack *stacks; /* those that are yet to be blended */
    float4 *colours;
    size_t room, stack_count, colour_count;
};

/* Returns false as soon as there are `most`. */
static bool list_fragments(struct layers *layers, size_t most)
{
    struct rasteriser *rasteriser = layers->rasteriser;
    rasteriser->fragment_count = 0;
    for (size_t i = 0; i < layers->count && rasteriser->fragment_count < most; i++) {
        struct raster_draw *draw = layers->draws[layers->first + i];
        draw->select(draw, layers->first + i);
        rasteriser_place(rasteriser, draw);
        rasteriser_list_fragments(rasteriser, draw, 0, most);
        layers->ends[i] = rasteriser->fragment_count;
    }
    return rasteriser->fragment_count < most;
}

static void make_room(struct layers *layers, size_t count)
{
    if (count > layers->room) {
        layers->room = count;
        layers->states = memory_resize(layers->states, count, sizeof *layers->states);
        layers->indices = memory_resize(layers->indices, count, sizeof *layers->indices);
        layers->stacks = memory_resize(layers->stacks, count, sizeof *layers->stacks);
        layers->colours = memory_resize(layers->colours, count,
                                        blend_kept_size(layers->rasteriser->framebuffer) * sizeof *layers->colours);
    }
    for (size_t i = 0, at = 0; i < layers->count; i++)
        for (; at < layers->ends[i]; at++)
            layers->states[at] = (struct fragment_state){UNSHADED, layers->draws[layers->first + i]->blend};
    layers->order.count = layers->stack_count = layers->colour_count = 0;
}

/* A counting sort by quad, and then each quad's own order. */
static void make_stacks(struct layers *layers)
{
    const struct fragment *fragments = layers->rasteriser->fragments;
    size_t count = layers->rasteriser->fragment_count, left = SIZE_MAX, bottom = SIZE_MAX, right = 0, top = 0;
    for (size_t i = 0; i < count; i++) {
        left = MIN(left, fragments[i].x);
        right = MAX(right, fragments[i].x);
        bottom = MIN(bottom, fragments[i].y);
        top = MAX(top, fragments[i].y);
    }
    size_t width = right - left + 1, quads = width * (top - bottom + 1);
    uint32_t *ends = memory_zeroed(quads + 1, sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[(fragments[i].y - bottom) * width + fragments[i].x - left + 1]++;
    for (size_t quad = 1; quad < quads; quad++)
        ends[quad] += ends[quad - 1];
    for (uint32_t i = 0; i < count; i++)
        layers->indices[ends[(fragments[i].y - bottom) * width + fragments[i].x - left]++] = i;
    for (size_t quad = 0, start = 0; quad < quads; start = ends[quad++]) {
        if (ends[quad] == start)
            continue;
        uint32_t first = (uint32_t)layers->order.count;
        order_add_quad(&layers->order, fragments, layers->indices + start, ends[quad] - start,
                       layers->rasteriser->framebuffer->samples);
        layers->stacks[layers->stack_count++] = (struct stack){first, (uint32_t)layers->order.count - first};
    }
    free(ends);
}

INLINED float4 *colours_of(const struct layers *layers, size_t number)
{
    return layers->colours + number * blend_kept_size(layers->rasteriser->framebuffer);
}

/* So much comes through the first few layers that looking at the rest again and again would gain nothing. */
INLINED bool is_faint(const float4 through[MOST_SAMPLES], int most)
{
    return most >= 8 && int4_or_lanes(through[0] > 0.4F);
}

INLINED void want_rest(struct layers *layers, struct stack *stack, const struct layer *last, unsigned open)
{
    for (const struct layer *layer = layers->order.layers + stack->first; layer <= last; layer++)
        if (layer->coverage & open && layers->states[layer->fragment].colours < 0)
            layers->states[layer->fragment].colours = WANTED;
    stack->complete = true;
}

/* Marks up to `most` more layers for each sample at which more than `faintest` still comes through. Returns whether
 * there were any. */
INLINED bool want_more(struct layers *layers, struct stack *stack, int most, float faintest)
{
    float4 through[MOST_SAMPLES];
    int4 wanted[MOST_SAMPLES] = {0};
    for (int sample = 0; sample < MOST_SAMPLES; sample++)
        through[sample] = float4_splat(1);
    bool any = false;
    unsigned open = UINT16_MAX;
    for (const struct layer *first = layers->order.layers + stack->first, *layer = first + stack->count;
         open && layer-- > first;) {
        struct fragment_state *state = &layers->states[layer->fragment];
        if (!(layer->coverage & open) || (state->colours >= 0 && state->blend != BLEND_ALPHA))
            continue;
        float4 passed = float4_splat(1);
        if (state->colours >= 0) {
            passed -= blend_kept_alphas(layers->rasteriser->framebuffer, colours_of(layers, (size_t)state->colours));
        } else if (!any && (layer - first < most || is_faint(through, most))) {
            want_rest(layers, stack, layer, open);
            return true;
        } else {
            state->colours = WANTED;
            any = true;
        }
        int4 still_open = {0};
        for (int sample = 0; sample < MOST_SAMPLES; sample++) {
            int4 covered = (sample_bits(sample) & layer->coverage) != 0;
            through[sample] = float4_select(covered, through[sample] * passed, through[sample]);
            wanted[sample] += covered & (state->colours < 0);
            still_open |= (through[sample] > faintest) & (wanted[sample] < most) & sample_bits(sample);
        }
        open = (unsigned)int4_or_lanes(still_open);
    }
    return any;
}

/* What was never shaded cannot show. */
static void blend_stack(const struct layers *layers, struct stack stack)
{
    enum { AT_A_TIME = 32 };
    struct kept_fragment batch[AT_A_TIME];
    const struct layer *layer = layers->order.layers + stack.first, *end = layer + stack.count;
    const struct fragment *any = &layers->rasteriser->fragments[layer->fragment];
    while (layer < end) {
        size_t count = 0;
        for (; layer < end && count < AT_A_TIME; layer++) {
            struct fragment_state state = layers->states[layer->fragment];
            if (state.colours >= 0)
                batch[count++] =
                    (struct kept_fragment){colours_of(layers, (size_t)state.colours), layer->coverage, state.blend};
        }
        blend_kept(layers->rasteriser->framebuffer, any->x, any->y, batch, count);
    }
}

/* Blends the stacks that need no more shading, and drops them. */
VECTORISED static void go_through_stacks(struct layers *layers, int most)
{
    /* A quarter of a level. Floats may hold any amount of light. */
    float faintest = layers->rasteriser->framebuffer->image->format == IMAGE_8_BIT ? 1.0F / 1024 : 0;
    size_t kept = 0;
    for (size_t i = 0; i < layers->stack_count; i++) {
        if (!layers->stacks[i].complete && want_more(layers, &layers->stacks[i], most, faintest))
            layers->stacks[kept++] = layers->stacks[i];
        else
            blend_stack(layers, layers->stacks[i]);
    }
    layers->stack_count = kept;
}

/* In the order of the list, which keeps those of a draw and of a triangle together. */
static void shade_wanted(struct layers *layers)
{
    quad_packer_keep(layers->packer, colours_of(layers, layers->colour_count));
    for (size_t i = 0, at = 0; i < layers->count; i++) {
        struct raster_draw *draw = layers->draws[layers->first + i];
        for (bool selected = false; at < layers->ends[i]; at++) {
            size_t start = at;
            for (; at < layers->ends[i] && layers->states[at].colours == WANTED; at++)
                layers->states[at].colours = (int32_t)layers->colour_count++;
            if (at == start)
                continue;
            if (!selected)
                draw->select(draw, layers->first + i);
            selected = true;
            quad_packer_add(layers->packer, draw, layers->first + i, 0, layers->rasteriser->fragments + start,
                            at - start);
            at--;
        }
    }
    quad_packer_keep(layers->packer, NULL);
}

static void draw_listed(struct layers *layers)
{
    make_room(layers, layers->rasteriser->fragment_count);
    make_stacks(layers);
    for (int most = 1; layers->stack_count; most *= 2) {
        go_through_stacks(layers, most);
        shade_wanted(layers);
    }
}

/* Memory is bounded by taking the picture in parts. Each part goes through every triangle, so more triangles allow
 * larger parts. The sizes are in quads. */
static void draw_in_parts(struct layers *layers, struct rect whole)
{
    enum { FEWEST_FRAGMENTS = 1 << 17 };
    struct rasteriser *rasteriser = layers->rasteriser;
    size_t most = FEWEST_FRAGMENTS;
    for (size_t i = 0; i < layers->count; i++)
        most += layers->draws[layers->first + i]->triangle_count / 2;
    for (struct rect part = whole; part.y < whole.y + whole.height;) {
        struct rect quads = rect_intersect(part, whole);
        rasteriser->scissor = (struct rect){2 * quads.x, 2 * quads.y, 2 * quads.width, 2 * quads.height};
        if (!list_fragments(layers, quads.width > 1 || quads.height > 1 ? most : SIZE_MAX)) {
            *(quads.height > 1 ? &part.height : &part.width) = (quads.height > 1 ? quads.height : quads.width) / 2;
            continue;
        }
        if (rasteriser->fragment_count)
            draw_listed(layers);
        part.x += part.width;
        if (part.x < whole.x + whole.width)
            continue;
        part = (struct rect){whole.x, part.y + part.height, part.width, part.height};
        if (rasteriser->fragment_count < most / 3)
            *(part.width < whole.width ? &part.width : &part.height) *= 2;
    }
}

void layers_draw(struct rasteriser *rasteriser, struct quad_packer *packer, struct raster_draw *const *draws,
                 size_t first, size_t count)
{
    struct layers layers = {rasteriser, packer, draws, first, count, memory_zeroed(count, sizeof *layers.ends)};
    const struct rect scissor = rasteriser->scissor;
    struct rect whole = {scissor.x / 2, scissor.y / 2};
    whole.width = (scissor.x + scissor.width + 1) / 2 - whole.x;
    whole.height = (scissor.y + scissor.height + 1) / 2 - whole.y;
    quad_packer_flush(packer);
    if (whole.width > 0)
        draw_in_parts(&layers, whole);
    rasteriser->scissor = scissor;
    rasteriser->fragment_count = 0;
    order_finish(&layers.order);
    free(layers.ends);
    free(layers.states);
    free(layers.indices);
    free(layers.stacks);
    free(layers.colours);
}
