#include "model/topology/adjacency.h"

#include <stdlib.h>

#include "model/maths.h"

/* A text file with six digits moves a point by up to this share of its largest coordinate. */
#define ROUNDING 2e-5F

/* A sliver is thinner than that, and than this share of its length. A crack may be a few slivers wide. */
#define SLIVER_SHAPE 1e-3F
#define CRACK_IN_SLIVERS 4

#define NONE UINT32_MAX

/* A half-edge, in the list of its lower end. */
struct entry {
    uint32_t higher, corner;
};

/* A half-edge that no other has both ends of. It shortens as others are found along it, until its ends are one. */
struct border {
    uint32_t ends[2], corner;
};

/* A border, in the list of one of its ends. It stays there when that end moves on. */
struct link {
    uint32_t border, next;
};

struct search {
    const struct welded *mesh;
    void (*visit)(void *user, const struct edge *edge);
    void *user;
    float rounding;
    struct entry *entries;
    uint32_t *list_ends; /* of each point's entries */
    bool *unpaired;      /* for each point: an edge there has an odd number of triangles */
    struct half_edge *halves;
    size_t most_halves;
    struct border *borders;
    size_t border_count;
    uint32_t *heads; /* for each point, of those that leave it and of those that arrive */
    struct link *links;
    size_t link_count;
};

static vec3s between(const struct search *search, uint32_t from, uint32_t to)
{
    return glms_vec3_sub(vec3_at(search->mesh->points, to), vec3_at(search->mesh->points, from));
}

/* In doubles, since a float cannot hold the fourth power of every length. */
static double squared_length(vec3s v)
{
    return (double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z;
}

static bool is_sliver(const struct search *search, const uint32_t *corners)
{
    vec3s a = between(search, corners[0], corners[1]), b = between(search, corners[0], corners[2]);
    double base = fmax(fmax(squared_length(a), squared_length(b)), squared_length(glms_vec3_sub(a, b)));
    double area = squared_length(glms_vec3_cross(a, b));
    return area <= base * search->rounding * search->rounding && area <= base * base * SLIVER_SHAPE * SLIVER_SHAPE;
}

/* Lists the half-edges by their lower ends. Each point's list ends where `starts` then says. */
static struct entry *list_by_lower_end(const struct search *search, bool skip_slivers, uint32_t *starts)
{
    const struct welded *mesh = search->mesh;
    const uint32_t *corners = mesh->corners;
    bool *skipped = memory_resize(NULL, mesh->triangle_count + 1, sizeof *skipped);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *at = corners + 3 * t;
        skipped[t] = at[0] == at[1] || at[1] == at[2] || at[2] == at[0] || (skip_slivers && is_sliver(search, at));
        for (int c = 0; !skipped[t] && c < 3; c++)
            starts[1 + (at[c] < at[(c + 1) % 3] ? at[c] : at[(c + 1) % 3])]++;
    }
    for (size_t i = 0; i < mesh->point_count; i++)
        starts[i + 1] += starts[i];
    struct entry *entries = memory_resize(NULL, (size_t)starts[mesh->point_count] + 1, sizeof *entries);
    memory_prefer_huge_pages(entries, starts[mesh->point_count] * sizeof *entries);
    for (uint32_t corner = 0; corner < mesh->triangle_count * 3; corner++) {
        uint32_t from = corners[corner], to = corners[corner_after(corner)];
        if (!skipped[corner / 3])
            entries[starts[from < to ? from : to]++] = (struct entry){from < to ? to : from, corner};
    }
    free(skipped);
    return entries;
}

static int by_higher_end(const void *a, const void *b)
{
    const struct entry *first = a, *second = b;
    if (first->higher != second->higher)
        return first->higher < second->higher ? -1 : 1;
    return first->corner < second->corner ? -1 : 1;
}

static void sort_entries(struct entry *entries, size_t count)
{
    enum { FEW = 24 };
    if (count > FEW)
        qsort(entries, count, sizeof *entries, by_higher_end);
    for (size_t i = 1; count <= FEW && i < count; i++) {
        struct entry moved = entries[i];
        size_t to = i;
        for (; to > 0 && entries[to - 1].higher > moved.higher; to--)
            entries[to] = entries[to - 1];
        entries[to] = moved;
    }
}

static void take_edge(struct search *search, uint32_t lower, const struct entry *entries, size_t count)
{
    const uint32_t *corners = search->mesh->corners, first = entries->corner;
    if (count == 1) {
        *ARRAY_PUSH(search->borders, search->border_count) =
            (struct border){{corners[first], corners[corner_after(first)]}, first};
        return;
    }
    if (count > search->most_halves)
        search->halves = memory_resize(search->halves, search->most_halves = count, sizeof *search->halves);
    for (size_t i = 0; i < count; i++)
        search->halves[i] = (struct half_edge){entries[i].corner, corners[entries[i].corner] == lower};
    search->visit(search->user, &(struct edge){{lower, entries->higher}, search->halves, count});
}

static void link_end(struct search *search, uint32_t border, int end)
{
    uint32_t *head = &search->heads[2 * (size_t)search->borders[border].ends[end] + (size_t)end];
    *ARRAY_PUSH(search->links, search->link_count) = (struct link){border, *head};
    *head = (uint32_t)search->link_count - 1;
}

/* Takes a border that leaves a point and one that arrives there. If the shorter lies along the longer, they meet, and
 * the point where the rest of the longer now ends is returned. Otherwise NONE is. */
static uint32_t join_borders(struct search *search, uint32_t point, const uint32_t borders[2])
{
    struct border *pair[] = {&search->borders[borders[0]], &search->borders[borders[1]]};
    if (pair[0]->ends[0] != point || pair[1]->ends[1] != point || pair[0]->ends[1] == point ||
        pair[1]->ends[0] == point)
        return NONE;
    const vec3s ways[] = {between(search, point, pair[0]->ends[1]), between(search, point, pair[1]->ends[0])};
    int longer = squared_length(ways[1]) > squared_length(ways[0]);
    double length = sqrt(squared_length(ways[longer]));
    double gap = glms_vec3_dot(ways[0], ways[1]) > 0 ? sqrt(squared_length(glms_vec3_cross(ways[0], ways[1]))) / length
                                                     : sqrt(squared_length(ways[!longer]));
    if (!(gap <= CRACK_IN_SLIVERS * fmin(search->rounding, SLIVER_SHAPE * length)))
        return NONE;
    uint32_t reached = pair[!longer]->ends[longer];
    const struct half_edge halves[] = {{pair[0]->corner, true}, {pair[1]->corner, false}};
    search->visit(search->user, &(struct edge){{point, reached}, halves, 2});
    pair[!longer]->ends[!longer] = pair[longer]->ends[longer] = reached;
    link_end(search, borders[longer], longer);
    return reached;
}

static uint32_t join_at(struct search *search, uint32_t point)
{
    enum { MOST_TRIES = 256 }; /* bounds the work at the hub of a great fan */
    const uint32_t *heads = &search->heads[2 * (size_t)point];
    int tries = 0;
    for (uint32_t out = heads[0]; out != NONE && heads[1] != NONE && tries < MOST_TRIES;
         out = search->links[out].next) {
        for (uint32_t in = heads[1]; in != NONE && tries++ < MOST_TRIES; in = search->links[in].next) {
            uint32_t reached =
                join_borders(search, point, (uint32_t[]){search->links[out].border, search->links[in].border});
            if (reached != NONE)
                return reached;
        }
    }
    return NONE;
}

/* Closes each crack from a point that both of its sides have. */
static void close_cracks(struct search *search)
{
    size_t head_count = 2 * search->mesh->point_count;
    search->heads = memory_resize(NULL, head_count, sizeof *search->heads);
    for (size_t i = 0; i < head_count; i++)
        search->heads[i] = NONE;
    for (uint32_t i = 0; i < search->border_count; i++) {
        link_end(search, i, 0);
        link_end(search, i, 1);
    }
    for (uint32_t start = 0; start < search->mesh->point_count; start++)
        for (uint32_t point; (point = join_at(search, start)) != NONE;)
            while (point != NONE)
                point = join_at(search, point);
    free(search->heads);
    free(search->links);
}

/* Calls the function on each edge's entries. */
static void for_each_edge(struct search *search, void (*take)(struct search *, uint32_t, const struct entry *, size_t))
{
    const struct entry *entries = search->entries;
    for (uint32_t lower = 0, first = 0; lower < search->mesh->point_count; lower++) {
        for (uint32_t next = first; first < search->list_ends[lower]; first = next) {
            while (next < search->list_ends[lower] && entries[next].higher == entries[first].higher)
                next++;
            take(search, lower, entries + first, next - first);
        }
    }
}

static void list_entries(struct search *search, bool skip_slivers)
{
    free(search->entries);
    free(search->list_ends);
    search->list_ends = memory_zeroed(search->mesh->point_count + 1, sizeof *search->list_ends);
    search->entries = list_by_lower_end(search, skip_slivers, search->list_ends);
    for (uint32_t lower = 0, first = 0; lower < search->mesh->point_count; first = search->list_ends[lower++])
        sort_entries(search->entries + first, search->list_ends[lower] - first);
}

static void mark_unpaired(struct search *search, uint32_t lower, const struct entry *entries, size_t count)
{
    if (count % 2)
        search->unpaired[lower] = search->unpaired[entries->higher] = true;
}

void adjacency_visit(const struct welded *mesh, bool skip_slivers, void (*visit)(void *user, const struct edge *edge),
                     void *user)
{
    struct welded merged = *mesh;
    struct search search = {&merged, visit, user, .unpaired = memory_zeroed(mesh->point_count + 1, sizeof(bool))};
    float largest = 0;
    for (size_t i = 0; i < mesh->point_count * 3; i++)
        largest = fabsf(mesh->points[i]) > largest ? fabsf(mesh->points[i]) : largest;
    search.rounding = ROUNDING * largest;

    list_entries(&search, skip_slivers);
    for_each_edge(&search, mark_unpaired);
    uint32_t *corners = weld_near_points(mesh, search.unpaired, search.rounding / 2);
    if (corners) {
        merged.corners = corners;
        list_entries(&search, skip_slivers);
    }
    for_each_edge(&search, take_edge);
    free(corners);
    free(search.unpaired);
    free(search.entries);
    free(search.list_ends);
    free(search.halves);

    if (search.border_count)
        close_cracks(&search);
    for (size_t i = 0; i < search.border_count; i++) {
        const struct border *border = &search.borders[i];
        if (border->ends[0] != border->ends[1])
            visit(user,
                  &(struct edge){{border->ends[0], border->ends[1]}, &(struct half_edge){border->corner, true}, 1});
    }
    free(search.borders);
}
