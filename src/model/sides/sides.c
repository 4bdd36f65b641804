#include "model/sides/sides.h"

#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "model/pose.h"
#include "model/sides/backing.h"

/* A surface's faces can back only those of surfaces that go wherever it does. */
struct member {
    const struct posed_part *first;
    struct digest motion, places; /* of all its parts */
    size_t count;
};

/* For each node, the nearest that a clip moves, of itself and its ancestors; or 0. They count from 1. */
static int *find_movers(const struct model *model, struct arena *arena)
{
    int *movers = arena_zeroed(arena, model->node_count, sizeof *movers);
    for (const struct clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (const struct track *track = clip->tracks; track < clip->tracks + clip->track_count; track++)
            if (track->path != TRACK_WEIGHTS)
                movers[track->node] = track->node + 1;
    for (size_t i = 0; i < model->node_count; i++)
        if (!movers[i] && model->nodes[i].parent >= 0)
            movers[i] = movers[model->nodes[i].parent];
    return movers;
}

static struct member *list_members(const struct model *model, size_t *count, struct arena *arena)
{
    struct pose pose = pose_model(model, NULL, 0, glms_mat4_identity(), arena);
    const int *movers = find_movers(model, arena);
    struct member *members = arena_zeroed(arena, model->part_count, sizeof *members);
    struct map by_surface = {0};
    for (size_t i = 0; i < model->part_count; i++) {
        const struct part *part = &model->parts[i];
        if (!mesh_has_surface(&part->surface->mesh) || !part->surface->mesh.points)
            continue;
        void **slot = map_slot(&by_surface, &part->surface, sizeof(void *));
        struct member *member = *slot = *slot ? *slot : &members[(*count)++];
        const uintptr_t motion[] = {(uintptr_t)part->skin, part->skin ? 0 : (uintptr_t)movers[part->node]};
        member->first = member->count++ ? member->first : &pose.parts[i];
        member->motion = digest_add(member->motion, motion, sizeof motion);
        member->places = digest_add(member->places, &pose.parts[i].transform, sizeof(mat4s));
    }
    map_finish(&by_surface, NULL);
    for (struct member *member = members; member < members + *count; member++)
        if (member->count > 1)
            member->motion = digest_add(member->motion, &member->places, sizeof member->places);
    return members;
}

static int by_motion(const void *a, const void *b)
{
    const struct member *first = a, *second = b;
    int order = memcmp(&first->motion, &second->motion, sizeof first->motion);
    return order ? order : first->first < second->first ? -1 : 1;
}

static void search(const struct member *members, size_t count, struct map *backed, struct arena *arena)
{
    struct arena scratch = {0};
    struct placed_mesh *placed = arena_zeroed(&scratch, count, sizeof *placed);
    for (size_t i = 0; i < count; i++) {
        const struct mesh *mesh = members[i].first->mesh;
        placed[i] = (struct placed_mesh){mesh, members[i].first->transform, .count = mesh_triangle_count(mesh)};
        if (mesh->indices || mesh->range_count > 1 || mesh->ranges[0].mode != DRAW_TRIANGLES || mesh->ranges[0].first)
            mesh_triangles(mesh, &scratch, &placed[i].corners);
        placed[i].backed = arena_zeroed(&scratch, placed[i].count, sizeof(bool));
    }
    bool any = backing_find(placed, count);
    for (size_t i = 0; any && i < count; i++) {
        const struct surface *surface = members[i].first->surface;
        if (memchr(placed[i].backed, true, placed[i].count))
            *map_slot(backed, &surface, sizeof(void *)) =
                arena_copy(arena, placed[i].backed, placed[i].count, sizeof(bool));
    }
    arena_finish(&scratch);
}

void sides_find(const struct model *model, struct map *backed, struct arena *arena)
{
    struct arena scratch = {0};
    size_t count = 0;
    struct member *members = list_members(model, &count, &scratch);
    qsort(members, count, sizeof *members, by_motion);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && digest_equal(members[end].motion, members[first].motion))
            end++;
        search(members + first, end - first, backed, arena);
    }
    arena_finish(&scratch);
}

const struct mesh *sides_separate(const struct mesh *mesh, const bool *backed, struct arena *arena)
{
    size_t count = mesh_triangle_count(mesh), lone = 0;
    for (size_t i = 0; i < count; i++)
        lone += !backed[i];
    if (!lone)
        return mesh;
    struct arena scratch = {0};
    const uint32_t *corners;
    mesh_triangles(mesh, &scratch, &corners);
    struct mesh *made = arena_copy(arena, mesh, 1, sizeof *mesh);
    uint32_t *next = arena_zeroed(arena, count + lone, 3 * sizeof *next);
    mesh_set_triangles(made, next, count + lone);
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < (backed[i] ? 3 : 6); c++)
            *next++ = corners[3 * i + (c < 3 ? c : 5 - c)];
    arena_finish(&scratch);
    return made;
}
