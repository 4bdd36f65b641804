#include "model/sides/sides.h"

#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "model/pose.h"
#include "model/sides/backing.h"

/* A surface's faces can back only those of surfaces that go wherever it does. */
struct member {
    const struct posed_part *first;
    size_t part;                  /* the number of that one */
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

/* Equal keys in the same clips give equal weights, and any others give different ones, as do those with no keys. */
static void displace_weights(const struct track *track, size_t clip, struct model_node *node, struct arena *arena)
{
    float *weights = arena_zeroed(arena, track->size, sizeof *weights);
    size_t values = track->key_count * (track->interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    struct digest timing = digest_add(digest_of(&clip, sizeof clip), track->times, track->key_count * sizeof(float));
    for (size_t i = 0; i < track->size; i++) {
        bool used = !values;
        struct digest digest = used ? digest_add(timing, &i, sizeof i) : timing;
        for (size_t k = 0; k < values; k++) {
            digest = digest_add(digest, &track->values[k * track->size + i], sizeof(float));
            used |= track->values[k * track->size + i] != 0;
        }
        weights[i] =
            (i < node->weight_count ? node->weights[i] : 0) + (used ? 1 + (float)(digest.hash % 997) : 0) / 997;
    }
    node->weights = weights;
    node->weight_count = track->size;
}

/* One pose that stands for all that the clips give: each node that they move is turned its own way. */
static struct pose pose_displaced(const struct model *model, struct arena *arena)
{
    struct model displaced = *model;
    struct model_node *nodes = arena_copy(arena, model->nodes, model->node_count, sizeof *nodes);
    displaced.nodes = nodes;
    for (size_t c = 0; c < model->clip_count; c++) {
        const struct clip *clip = &model->clips[c];
        for (const struct track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
            vec3s axis = {{sinf((float)track->node + 1), cosf((float)track->node + 1), 0.7F}};
            if (track->path == TRACK_WEIGHTS)
                displace_weights(track, c, &nodes[track->node], arena);
            else
                nodes[track->node].matrix = glms_rotate(model->nodes[track->node].matrix, 0.3F, axis);
        }
    }
    return pose_model(&displaced, NULL, 0, glms_mat4_identity(), arena);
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
        member->part = member->count ? member->part : i;
        member->first = member->count++ ? member->first : &pose.parts[i];
        member->motion = digest_add(member->motion, motion, sizeof motion);
        member->places = digest_add(member->places, &pose.parts[i].transform, sizeof(mat4s));
        if (part->surface->target_count) /* each node has its own weights */
            member->places = digest_add(member->places, &part->node, sizeof part->node);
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

static struct placed_mesh place(const struct posed_part *part, struct arena *arena)
{
    const struct mesh *mesh = part->mesh;
    struct placed_mesh placed = {mesh, part->transform, .count = mesh_triangle_count(mesh)};
    if (mesh->indices || mesh->range_count > 1 || mesh->ranges[0].mode != DRAW_TRIANGLES || mesh->ranges[0].first)
        mesh_triangles(mesh, arena, &placed.corners);
    placed.backed = arena_zeroed(arena, placed.count, sizeof(bool));
    return placed;
}

struct finder {
    const struct model *model;
    struct pose displaced; /* once it is needed */
    struct map *backed;
    struct arena *arena, scratch;
};

/* Joints and morphs may part sides that meet at rest. */
static void drop_parted(struct finder *finder, const struct member *members, const struct placed_mesh *at_rest,
                        size_t count, struct arena *scratch)
{
    bool deforms = false;
    for (size_t i = 0; i < count; i++)
        deforms |= members[i].first->mesh != &members[i].first->surface->mesh;
    if (!deforms || !finder->model->clip_count)
        return;
    if (!finder->displaced.parts)
        finder->displaced = pose_displaced(finder->model, &finder->scratch);
    struct placed_mesh *placed = arena_zeroed(scratch, count, sizeof *placed);
    for (size_t i = 0; i < count; i++)
        placed[i] = place(&finder->displaced.parts[members[i].part], scratch);
    backing_find(placed, count);
    for (size_t i = 0; i < count; i++)
        for (size_t t = 0; t < placed[i].count; t++)
            at_rest[i].backed[t] &= placed[i].backed[t];
}

static void search(struct finder *finder, const struct member *members, size_t count)
{
    struct arena scratch = {0};
    struct placed_mesh *placed = arena_zeroed(&scratch, count, sizeof *placed);
    for (size_t i = 0; i < count; i++)
        placed[i] = place(members[i].first, &scratch);
    bool any = backing_find(placed, count);
    if (any)
        drop_parted(finder, members, placed, count, &scratch);
    for (size_t i = 0; any && i < count; i++) {
        const struct surface *surface = members[i].first->surface;
        if (memchr(placed[i].backed, true, placed[i].count))
            *map_slot(finder->backed, &surface, sizeof(void *)) =
                arena_copy(finder->arena, placed[i].backed, placed[i].count, sizeof(bool));
    }
    arena_finish(&scratch);
}

void sides_find(const struct model *model, struct map *backed, struct arena *arena)
{
    struct finder finder = {model, .backed = backed, .arena = arena};
    size_t count = 0;
    struct member *members = list_members(model, &count, &finder.scratch);
    qsort(members, count, sizeof *members, by_motion);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && digest_equal(members[end].motion, members[first].motion))
            end++;
        search(&finder, members + first, end - first);
    }
    arena_finish(&finder.scratch);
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
