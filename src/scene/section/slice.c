#include "scene/section/slice.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "scene/section/cap.h"
#include "scene/section/cut.h"

/* What becomes of one of the model's parts. */
struct outcome {
    bool kept, crossed; /* any of it is; the plane passes through it */
    bool settled;       /* it is known whether it is part of a solid */
    bool open;
    const struct surface *cap; /* optional: of the solid whose first part it is */
    struct outcome *next;      /* that is not settled, and has the same transform */
};

struct slicer {
    const struct model *model;
    struct pose pose;
    struct section_plane plane;
    struct outcome *outcomes;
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

/* Takes the parts in the list as one surface. Unless that is the last try, one that is not closed is left unsettled. */
static void cap_solid(struct slicer *slicer, struct outcome *first, bool last_try)
{
    const struct mesh **meshes = NULL;
    size_t count = 0;
    struct outcome *crossed = NULL;
    for (struct outcome *each = first; each; each = each->next) {
        POINTER_PUSH(meshes, count) = slicer->pose.parts[each - slicer->outcomes].mesh;
        crossed = crossed || !each->crossed ? crossed : each;
    }
    if (crossed) {
        const struct section_plane plane = plane_for(&slicer->plane, &slicer->pose.parts[first - slicer->outcomes]);
        struct contours contours = contours_find(meshes, count, &plane);
        bool settled = last_try || !contours.open;
        crossed->cap = settled ? cap_make(&contours, &plane, &slicer->result.intricate, slicer->arena) : NULL;
        slicer->result.open |= settled && contours.open;
        for (struct outcome *each = first; each; each = each->next) {
            each->settled = settled;
            each->open = contours.open;
        }
        free(contours.segments);
    }
    free((void *)meshes);
}

/* A node's parts mostly make a solid, and that gets a cap with the node's id. Where they do not, all that share a
 * transform may, as in a file that has a node for each face. */
static void cap_solids(struct slicer *slicer, bool by_node)
{
    struct map firsts = {0};
    bool *leads = memory_zeroed(slicer->model->part_count + 1, sizeof *leads);
    for (size_t i = slicer->model->part_count; i-- > 0;) {
        struct outcome *outcome = &slicer->outcomes[i];
        if (outcome->settled)
            continue;
        float key[17];
        memcpy(key, &slicer->pose.parts[i].transform, sizeof(mat4s));
        memcpy(&key[16], &(int){by_node ? slicer->model->parts[i].node : 0}, sizeof(int));
        void **slot = map_slot(&firsts, key, sizeof key);
        outcome->next = *slot;
        *slot = outcome;
        leads[i] = true;
        if (outcome->next)
            leads[outcome->next - slicer->outcomes] = false;
    }
    for (size_t i = 0; i < slicer->model->part_count; i++)
        if (leads[i])
            cap_solid(slicer, &slicer->outcomes[i], !by_node);
    map_finish(&firsts, NULL);
    free(leads);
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
                         struct arena *arena)
{
    struct slicer slicer = {model, *pose, *plane, memory_zeroed(model->part_count + 1, sizeof *slicer.outcomes),
                            .arena = arena};
    for (size_t i = 0; i < model->part_count; i++) {
        struct slice_span own = {INFINITY, -INFINITY};
        widen(&own, &slicer.plane, &slicer.pose.parts[i]);
        slicer.outcomes[i] = (struct outcome){own.low < 0, own.low < 0 && own.high >= 0};
    }
    cap_solids(&slicer, true);
    cap_solids(&slicer, false);
    slicer.result.model = assemble(&slicer);
    free(slicer.outcomes);
    return slicer.result;
}
