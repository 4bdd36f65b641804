#include "scene/section/slice.h"

#include <stdlib.h>

#include "base/map.h"
#include "scene/section/cap.h"
#include "scene/section/cavities.h"
#include "scene/section/cut.h"

/* What becomes of one of the model's parts. */
struct outcome {
    bool kept, crossed; /* any of it is; the plane passes through it */
    bool open;
    const struct surface *cap; /* optional: of its node */
    struct outcome *next;      /* the next part that has the same transform */
};

struct slicer {
    const struct model *model;
    struct pose pose;
    struct section_plane plane;
    struct outcome *outcomes;
    vec3s cap_colour;
    struct slice result;
    struct arena *arena;
};

static struct section_plane plane_for(const struct section_plane *plane, const struct posed_part *part)
{
    struct section_plane own = {.rounding = plane->rounding};
    for (int c = 0; c < 4; c++)
        for (int r = 0; r < 4; r++)
            own.row[c] += plane->row[r] * part->transform.raw[c][r];
    return own;
}

/* Of the distances beyond the plane. */
static void widen(struct slice_span *span, const struct section_plane *plane, const struct posed_part *part)
{
    const struct section_plane own = plane_for(plane, part);
    for (size_t r = 0; r < part->mesh->range_count; r++) {
        const struct draw_range *range = &part->mesh->ranges[r];
        for (size_t i = range->first; i < range->first + range->count; i++) {
            double distance =
                section_distance(&own, vec3_at(part->mesh->points, part->mesh->indices ? part->mesh->indices[i] : i));
            *span = (struct slice_span){distance < span->low ? distance : span->low,
                                        distance > span->high ? distance : span->high};
        }
    }
}

void slice_measure(const struct model *model, const struct pose *pose, const struct section_plane *plane,
                   struct slice_span *span)
{
    for (size_t i = 0; i < model->part_count; i++)
        if (!pose->nodes[model->parts[i].node].hidden)
            widen(span, plane, &pose->parts[i]);
}

/* A node's parts mostly make its solids. Where they do not, the others in the list may close them, as in a file that
 * has a node for each face. A shell's owner is the first part of its node. */
static struct contours find_contours(struct slicer *slicer, struct outcome *each, const struct section_plane *plane)
{
    struct contours contours = {0};
    struct owned_mesh *left = NULL; /* those of the nodes that are not known to be closed */
    size_t count = 0;
    bool open = false;
    while (each) {
        const size_t first = count, segments = contours.count, shells = contours.shell_count;
        const uint32_t owner = (uint32_t)(each - slicer->outcomes);
        bool crossed = false;
        for (; each && slicer->model->parts[each - slicer->outcomes].node == slicer->model->parts[owner].node;
             each = each->next) {
            *ARRAY_PUSH(left, count) = (struct owned_mesh){slicer->pose.parts[each - slicer->outcomes].mesh, owner};
            crossed |= each->crossed;
        }
        if (crossed && contours_add(&contours, left + first, count - first, plane)) {
            count = first;
            continue;
        }
        open |= crossed;
        contours.count = segments;
        contours.shell_count = shells;
    }
    if (open && !contours_add(&contours, left, count, plane))
        slicer->result.open = true;
    free(left);
    return contours;
}

static int by_owner(const void *a, const void *b, void *shells)
{
    const struct shell *all = shells;
    uint32_t first = all[((const struct segment *)a)->shell].owner,
             second = all[((const struct segment *)b)->shell].owner;
    return (first > second) - (first < second);
}

static void cap_parts(struct slicer *slicer, struct outcome *first)
{
    const struct section_plane plane = plane_for(&slicer->plane, &slicer->pose.parts[first - slicer->outcomes]);
    struct contours all = find_contours(slicer, first, &plane), own = all;
    bool open = false;
    for (size_t i = 0; i < all.shell_count; i++)
        open |= all.shells[i].open;
    for (struct outcome *each = first; each; each = each->next)
        each->open = open;
    if (all.count) {
        slicer->result.intricate |= !cavities_find(&all);
        qsort_r(all.segments, all.count, sizeof *all.segments, by_owner, all.shells);
    }
    for (size_t start = 0; start < all.count; start += own.count) {
        own.segments = all.segments + start;
        for (own.count = 1;
             start + own.count < all.count && !by_owner(own.segments, own.segments + own.count, all.shells);)
            own.count++;
        slicer->outcomes[all.shells[own.segments->shell].owner].cap =
            cap_make(&own, &plane, slicer->cap_colour, &slicer->result.intricate, slicer->arena);
    }
    free(all.segments);
    free(all.shells);
}

/* Only parts with one transform can share their vertices. */
static void cap_by_transform(struct slicer *slicer)
{
    struct map firsts = {0};
    for (size_t i = slicer->model->part_count; i-- > 0;) {
        void **slot = map_slot(&firsts, &slicer->pose.parts[i].transform, sizeof(mat4s));
        slicer->outcomes[i].next = *slot;
        *slot = &slicer->outcomes[i];
    }
    for (size_t i = 0; i < slicer->model->part_count; i++)
        if (map_get(&firsts, &slicer->pose.parts[i].transform, sizeof(mat4s)) == &slicer->outcomes[i])
            cap_parts(slicer, &slicer->outcomes[i]);
    map_finish(&firsts, NULL);
}

static const struct material *two_sided(const struct material *material, struct arena *arena)
{
    struct material *copy = material ? ARENA_CLONE(arena, *material) : NULL;
    if (copy)
        copy->double_sided = true;
    return copy;
}

/* The inside of what is left open now shows. */
static void show_inside(struct surface *surface, size_t variant_count, struct arena *arena)
{
    surface->material = two_sided(surface->material, arena);
    const struct material **variants =
        surface->variant_materials ? arena_zeroed(arena, variant_count, sizeof(void *)) : NULL;
    for (size_t i = 0; variants && i < variant_count; i++)
        variants[i] = two_sided(surface->variant_materials[i], arena);
    surface->variant_materials = variants;
}

/* The part with a surface that has its pose as its shape. */
static struct part part_with(const struct slicer *slicer, size_t index, const struct surface *surface)
{
    const struct part *given = &slicer->model->parts[index];
    struct part part = {given->node, surface, .instance = given->instance};
    if (given->skin) {
        mat4s to_node =
            glms_mat4_mul(glms_mat4_inv(glms_mat4_mul(slicer->pose.placement, slicer->pose.nodes[given->node].matrix)),
                          slicer->pose.parts[index].transform);
        part.instance = ARENA_CLONE(slicer->arena, to_node);
    }
    return part;
}

static const struct model *assemble(struct slicer *slicer)
{
    struct model model = *slicer->model;
    struct part *parts = NULL;
    model.part_count = 0;
    for (size_t i = 0; i < slicer->model->part_count; i++) {
        const struct outcome *outcome = &slicer->outcomes[i];
        struct part part = slicer->model->parts[i];
        if (outcome->crossed) {
            const struct section_plane plane = plane_for(&slicer->plane, &slicer->pose.parts[i]);
            struct surface *cut = cut_surface(&slicer->pose.parts[i], &plane, slicer->arena);
            if (outcome->open)
                show_inside(cut, model.variant_count, slicer->arena);
            part = part_with(slicer, i, cut);
        }
        if (outcome->kept && part.surface->mesh.range_count)
            *ARRAY_PUSH(parts, model.part_count) = part;
        if (outcome->cap)
            *ARRAY_PUSH(parts, model.part_count) = part_with(slicer, i, outcome->cap);
    }
    model.parts = arena_adopt(slicer->arena, parts);
    return ARENA_CLONE(slicer->arena, model);
}

struct slice slice_model(const struct model *model, const struct pose *pose, const struct section_plane *plane,
                         vec3s cap_colour, struct arena *arena)
{
    struct slicer slicer = {model,      *pose,
                            *plane,     memory_zeroed(model->part_count + 1, sizeof *slicer.outcomes),
                            cap_colour, .arena = arena};
    for (size_t i = 0; i < model->part_count; i++) {
        struct slice_span own = {INFINITY, -INFINITY};
        widen(&own, &slicer.plane, &slicer.pose.parts[i]);
        slicer.outcomes[i] = (struct outcome){own.low < 0, own.low < 0 && own.high >= 0};
    }
    cap_by_transform(&slicer);
    slicer.result.model = assemble(&slicer);
    free(slicer.outcomes);
    return slicer.result;
}
