#include "model/sides/covering.h"

#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"

/* A triangle counts as covered if so many points are: by its corners, by its edges, and in its middle. */
enum { PROBES = 7 };

/* Bounds the work in a heap of long triangles. */
enum { MOST_VISITS = 20000 };

/* How far out of its plane a triangle may be covered, as a share of its size. Rounded coordinates bend a flat face,
 * which shows where its sides are cut differently. That is allowed for only if the other side has all its corners. */
#define FLAT_SHARE (1.0F / 500)
#define BENT_SHARE (1.0F / 200)

/* A hierarchy of boxes. Node n has the children 2n and 2n + 1, and the leaves follow a Z-order curve. */
struct tree {
    const struct facet *facets;
    uint64_t *order; /* for each leaf: its place on the curve, and then its facet */
    struct box *boxes;
    size_t leaves; /* a power of two */
};

struct query {
    struct box box;
    const vec3s *corners;
    vec3s normal, probes[PROBES];
    float tolerance, bent_tolerance;
    unsigned open, bent_open; /* a bit for each probe that is not yet covered within each */
    unsigned unshared;        /* and for each corner that the other side is not yet known to have */
    int visits;
};

static bool is_answered(const struct query *query)
{
    return !query->open || !(query->bent_open | query->unshared);
}

static uint64_t along_curve(const struct facet *facet)
{
    uint64_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        float sum = facet->corners[0].raw[axis] + facet->corners[1].raw[axis] + facet->corners[2].raw[axis];
        uint64_t cell = (uint64_t)fminf(fmaxf(sum / (3 * 64), 0), 1023);
        for (int bit = 0; bit < 10; bit++)
            code |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return code;
}

static int rising(const void *a, const void *b)
{
    return *(const uint64_t *)a < *(const uint64_t *)b ? -1 : 1;
}

static struct tree build_tree(const struct facet *facets, size_t count)
{
    struct tree tree = {facets, memory_zeroed(count, sizeof *tree.order), .leaves = 1};
    for (size_t i = 0; i < count; i++)
        tree.order[i] = along_curve(&facets[i]) << 32 | i;
    qsort(tree.order, count, sizeof *tree.order, rising);
    while (tree.leaves < count)
        tree.leaves *= 2;
    tree.boxes = memory_zeroed(2 * tree.leaves, sizeof *tree.boxes);
    for (size_t i = 0; i < tree.leaves; i++)
        tree.boxes[tree.leaves + i] = i < count ? facet_box(&facets[(uint32_t)tree.order[i]], 0) : BOX_EMPTY;
    for (size_t node = tree.leaves; --node > 0;)
        tree.boxes[node] = box_join(tree.boxes[2 * node], tree.boxes[2 * node + 1]);
    return tree;
}

static vec3s edge_of(const struct facet *facet, int from)
{
    return glms_vec3_sub(facet->corners[(from + 1) % 3], facet->corners[from]);
}

static vec3s normal_of(const struct facet *facet)
{
    return vec3_unit(glms_vec3_cross(edge_of(facet, 0), edge_of(facet, 1)));
}

static void cover(struct query *query, const struct facet *facet)
{
    vec3s normal = normal_of(facet), inward[3];
    if (glms_vec3_dot(normal, query->normal) > -0.99F)
        return;
    for (int c = 0; c < 3; c++)
        inward[c] = vec3_unit(glms_vec3_cross(normal, edge_of(facet, c)));
    for (int i = 0; i < 9; i++)
        if (glms_vec3_distance(query->corners[i / 3], facet->corners[i % 3]) <= query->tolerance)
            query->unshared &= ~(1U << i / 3);
    for (int i = 0; i < PROBES; i++) {
        float height = fabsf(glms_vec3_dot(normal, glms_vec3_sub(query->probes[i], facet->corners[0])));
        bool inside = query->open >> i & 1 && height <= query->bent_tolerance;
        /* Above a fold, the prisms of its two triangles leave a gap. */
        float margin = fmaxf(query->tolerance, height / 8);
        for (int c = 0; inside && c < 3; c++)
            inside = glms_vec3_dot(inward[c], glms_vec3_sub(query->probes[i], facet->corners[c])) >= -margin;
        query->bent_open &= ~((unsigned)inside << i);
        query->open &= ~((unsigned)(inside && height <= query->tolerance) << i);
    }
}

static void visit(const struct tree *tree, size_t node, struct query *query)
{
    if (is_answered(query) || query->visits++ > MOST_VISITS || !box_meets(tree->boxes[node], query->box))
        return;
    if (node >= tree->leaves) {
        cover(query, &tree->facets[(uint32_t)tree->order[node - tree->leaves]]);
        return;
    }
    visit(tree, 2 * node, query);
    visit(tree, 2 * node + 1, query);
}

static bool is_covered(const struct tree *tree, size_t leaf, const struct facet *facet, float rounding)
{
    const vec3s *corners = facet->corners;
    struct box box = facet_box(facet, 0);
    struct query query = {.corners = corners, .normal = normal_of(facet), .unshared = (1 << 3) - 1};
    query.open = query.bent_open = (1 << PROBES) - 1;
    query.tolerance = fminf(rounding, glms_vec3_distance(box.low, box.high) * FLAT_SHARE);
    query.bent_tolerance = glms_vec3_distance(box.low, box.high) * BENT_SHARE;
    query.box = facet_box(facet, query.bent_tolerance);
    vec3s middle = query.probes[PROBES - 1] =
        glms_vec3_divs(glms_vec3_add(corners[0], glms_vec3_add(corners[1], corners[2])), 3);
    for (int c = 0; c < 3; c++) {
        query.probes[c] = glms_vec3_lerp(corners[c], middle, 0.02F);
        query.probes[3 + c] = glms_vec3_lerp(glms_vec3_center(corners[c], corners[(c + 1) % 3]), middle, 0.02F);
    }
    for (size_t node = tree->leaves + leaf; node > 1; node /= 2) /* the nearest first */
        visit(tree, node ^ 1, &query);
    return is_answered(&query);
}

bool covering_find(const struct facet *facets, size_t count, float rounding)
{
    struct tree tree = build_tree(facets, count);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const struct facet *facet = &facets[(uint32_t)tree.order[i]];
        any |= *facet->backed = is_covered(&tree, i, facet, rounding);
    }
    free(tree.order);
    free(tree.boxes);
    return any;
}
