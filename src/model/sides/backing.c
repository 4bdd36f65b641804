/* Most models have no backed triangle, and must be told quickly. So a Bloom filter first notes which way triangles face
 * at each place. A triangle is suspect if one faces the other way at each of its corners. Suspects with an exact twin
 * are backed; the rest, and what lies by them, are measured. */
#include "model/sides/backing.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/system/simd.h"
#include "base/system/vector.h"
#include "model/sides/covering.h"

/* A facing is a normal, rounded to a grid on a cube. Two that are opposite add up to the last. */
enum { FACING_REACH = 15, FACING_SIDE = 2 * FACING_REACH + 1, FACINGS = FACING_SIDE * FACING_SIDE * FACING_SIDE };
enum { NO_FACING = FACINGS / 2, SUSPECT = 1 << 15 };

/* Places are rounded to so many steps across all the meshes. */
#define PLACE_STEPS 65536.0F

/* A mesh's way into those steps. */
struct placement {
    float4 columns[4];
    float handedness;
};

struct search {
    const struct placed_mesh *meshes;
    size_t mesh_count, count;
    struct placement *placements;
    uint16_t *facings; /* of each triangle, with SUSPECT */
    uint64_t *filter;  /* a word for each triangle */
    float reach;       /* of the furthest coordinate, in steps */
};

/* For each triangle of each mesh. `number` counts through them all. */
struct cursor {
    size_t mesh, triangle, number;
};

INLINED bool cursor_holds(const struct search *search, struct cursor *at)
{
    for (; at->mesh < search->mesh_count && at->triangle == search->meshes[at->mesh].count; at->triangle = 0)
        at->mesh++;
    return at->mesh < search->mesh_count;
}

#define EACH_TRIANGLE(search, at) \
    for (struct cursor at = {0}; cursor_holds(search, &(at)); (at).triangle++, (at).number++)

static bool find_placements(struct search *search)
{
    struct box all = BOX_EMPTY;
    for (const struct placed_mesh *placed = search->meshes; placed < search->meshes + search->mesh_count; placed++) {
        struct box own = BOX_EMPTY;
        mesh_widen_bounds(placed->mesh, &own.low, &own.high);
        for (int i = 0; placed->count && i < 8; i++) {
            vec3s corner = {
                {(i & 1 ? own.low : own.high).x, (i & 2 ? own.low : own.high).y, (i & 4 ? own.low : own.high).z}};
            corner = glms_mat4_mulv3(placed->transform, corner, 1);
            all = box_join(all, (struct box){corner, corner});
        }
    }
    float scale = PLACE_STEPS / glms_vec3_max(glms_vec3_sub(all.high, all.low));
    search->reach = scale * fmaxf(glms_vec3_norm_inf(all.low), glms_vec3_norm_inf(all.high));
    for (size_t i = 0; i < search->mesh_count; i++) {
        mat4s matrix = search->meshes[i].transform;
        matrix.col[3] = glms_vec4_sub(matrix.col[3], glms_vec4(all.low, 0));
        for (int c = 0; c < 4; c++)
            search->placements[i].columns[c] = (float4){matrix.col[c].x, matrix.col[c].y, matrix.col[c].z} * scale;
        search->placements[i].handedness = matrix_determinant(search->meshes[i].transform) < 0 ? -1 : 1;
    }
    return isfinite(search->reach);
}

INLINED float4 corner_of(const struct search *search, struct cursor at, size_t corner)
{
    const struct placed_mesh *placed = &search->meshes[at.mesh];
    size_t index = 3 * at.triangle + corner;
    const float *point = placed->mesh->points + 3 * (placed->corners ? placed->corners[index] : index);
    const float4 *columns = search->placements[at.mesh].columns;
    return columns[0] * point[0] + columns[1] * point[1] + columns[2] * point[2] + columns[3];
}

/* The sum leaves the nearest whole number in the low bits. */
INLINED uint4 rounded(float4 values)
{
    return (uint4)(values + 0x1.8p23F);
}

INLINED uint64_t mixed(uint64_t value)
{
    return (value ^ value >> 29) * 0x9e3779b97f4a7c15U;
}

INLINED uint64_t place_of(float4 corner)
{
    uint4 steps = rounded(corner);
    return mixed(steps[0] * 0xd6e8feb86659fd93U + ((uint64_t)steps[1] << 32 | steps[2]));
}

INLINED unsigned facing_of(const float4 corners[3], float handedness)
{
    float4 a = corners[1] - corners[0], b = corners[2] - corners[0];
    float4 turned = a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - __builtin_shufflevector(a, a, 1, 2, 0, 3) * b;
    float4 sizes = float4_abs(turned);
    sizes = float4_max(sizes, float4_max(float4_splat(sizes[1]), float4_splat(sizes[2])));
    if (!(sizes[0] > 1e-20F && sizes[0] < 1e20F))
        return NO_FACING;
    /* The fraction keeps common slopes, such as a half, from lying between two facings. */
    uint4 cell = (rounded(turned * (handedness * (FACING_REACH + 0.37F) / sizes[0])) + FACING_REACH) & UINT8_MAX;
    return cell[0] + FACING_SIDE * (cell[1] + FACING_SIDE * cell[2]);
}

INLINED uint64_t *word_of(const struct search *search, uint64_t key)
{
    return &search->filter[(key >> 32) * search->count >> 32];
}

INLINED uint64_t bits_of(uint64_t place, unsigned facing)
{
    uint64_t hash = (place + facing) * 0xd6e8feb86659fd93U;
    return 1ULL << (hash >> 58) | 1ULL << (hash >> 52 & 63) | 1ULL << (hash >> 46 & 63);
}

/* The filter outgrows the cache, so each of its words is fetched some time before it is used. */
enum { AHEAD = 64 };

VECTORISED static void fill_filter(const struct search search)
{
    uint64_t unused = 0, *words[AHEAD], bits[AHEAD] = {0};
    for (size_t i = 0; i < AHEAD; i++)
        words[i] = &unused;
    EACH_TRIANGLE (&search, at) {
        const float4 corners[] = {corner_of(&search, at, 0), corner_of(&search, at, 1), corner_of(&search, at, 2)};
        unsigned facing = search.facings[at.number] =
            (uint16_t)facing_of(corners, search.placements[at.mesh].handedness);
        for (size_t c = 0; c < 3; c++) {
            size_t slot = (4 * at.number + c) % AHEAD;
            uint64_t place = place_of(corners[c]);
            *words[slot] |= bits[slot];
            __builtin_prefetch(words[slot] = word_of(&search, place));
            bits[slot] = bits_of(place, facing);
        }
    }
    for (size_t i = 0; i < AHEAD; i++)
        *words[i] |= bits[i];
}

INLINED bool meets_opposite(const struct search *search, uint64_t place, size_t number)
{
    return !(bits_of(place, FACINGS - 1 - search->facings[number]) & ~*word_of(search, place));
}

/* Returns how many there are. */
VECTORISED static size_t mark_suspects(const struct search search)
{
    size_t suspects = 0;
    for (struct cursor at = {0}; cursor_holds(&search, &at);) {
        uint64_t firsts[AHEAD];
        size_t count = MIN(AHEAD, search.meshes[at.mesh].count - at.triangle);
        for (size_t i = 0; i < count; i++) {
            firsts[i] = place_of(corner_of(&search, (struct cursor){at.mesh, at.triangle + i}, 0));
            __builtin_prefetch(word_of(&search, firsts[i]));
        }
        for (size_t i = 0; i < count; i++, at.triangle++, at.number++) {
            bool suspect = search.facings[at.number] != NO_FACING && meets_opposite(&search, firsts[i], at.number);
            for (size_t c = 1; suspect && c < 3; c++)
                suspect = meets_opposite(&search, place_of(corner_of(&search, at, c)), at.number);
            search.facings[at.number] |= suspect ? SUSPECT : 0;
            suspects += suspect;
        }
    }
    return suspects;
}

/* The same for any first corner. `turn` is 1 to go round as the triangle does, and 2 to go the other way. */
static uint64_t key_of(const struct search *search, struct cursor at, size_t turn)
{
    const uint64_t places[] = {place_of(corner_of(search, at, 0)), place_of(corner_of(search, at, 1)),
                               place_of(corner_of(search, at, 2))};
    turn = search->placements[at.mesh].handedness < 0 ? 3 - turn : turn;
    uint64_t key = 0;
    for (size_t c = 0; c < 3; c++)
        key += mixed(places[c] + 3 * places[(c + turn) % 3]);
    return key | 1;
}

static uint64_t *find_slot(uint64_t *table, size_t slots, uint64_t key)
{
    size_t slot = (key >> 32) * slots >> 32;
    while (table[slot] && table[slot] != key)
        slot = slot + 1 < slots ? slot + 1 : 0;
    return &table[slot];
}

/* A twin has the same three places. Returns how many have one. */
static size_t match_twins(const struct search *search, size_t suspects)
{
    size_t slots = suspects + suspects / 2 + 1, matched = 0, next = 0;
    uint64_t *table = memory_zeroed(slots, sizeof *table), *keys = memory_resize(NULL, suspects, sizeof *keys);
    memory_prefer_huge_pages(table, slots * sizeof *table);
    for (size_t turn = 1; turn <= 2; turn++, next = 0) {
        EACH_TRIANGLE (search, at)
            if (search->facings[at.number] & SUSPECT)
                keys[next++] = key_of(search, at, turn);
        for (size_t i = 0; i < suspects; i++) {
            __builtin_prefetch(&table[(keys[MIN(i + AHEAD, suspects - 1)] >> 32) * slots >> 32]);
            uint64_t *slot = find_slot(table, slots, keys[i]);
            keys[i] = *slot = turn == 1 ? keys[i] : *slot;
        }
    }
    EACH_TRIANGLE (search, at) {
        if (search->facings[at.number] & SUSPECT && keys[next++]) {
            search->meshes[at.mesh].backed[at.triangle] = true;
            search->facings[at.number] = NO_FACING;
            matched++;
        }
    }
    free(keys);
    free(table);
    return matched;
}

static struct facet facet_of(const struct search *search, struct cursor at)
{
    struct facet facet = {.backed = &search->meshes[at.mesh].backed[at.triangle]};
    for (size_t c = 0; c < 3; c++) {
        float4 corner = corner_of(search, at, search->placements[at.mesh].handedness < 0 ? 2 - c : c);
        facet.corners[c] = (vec3s){{corner[0], corner[1], corner[2]}};
    }
    return facet;
}

/* Where the suspects of one facing lie. */
struct region {
    bool used;
    struct box box;
};

static void widen(struct region *region, struct box box)
{
    *region = (struct region){true, region->used ? box_join(region->box, box) : box};
}

/* Each facing's region holds the suspects that have it or its opposite, or nearly so. */
static struct region *find_regions(const struct search *search)
{
    struct region *own = memory_zeroed(FACINGS, sizeof *own), *regions = memory_zeroed(FACINGS, sizeof *regions);
    uint16_t *used = NULL;
    size_t used_count = 0;
    EACH_TRIANGLE (search, at) {
        uint16_t facing = search->facings[at.number] ^ SUSPECT;
        if (facing & SUSPECT)
            continue;
        if (!own[facing].used)
            *ARRAY_PUSH(used, used_count) = facing;
        struct facet facet = facet_of(search, at);
        widen(&own[facing], facet_box(&facet, 1));
    }
    for (size_t i = 0; i < used_count; i++) {
        for (int n = 0; n < 27; n++) {
            int near = used[i] + n % 3 - 1 + FACING_SIDE * (n / 3 % 3 - 1 + FACING_SIDE * (n / 9 - 1));
            if (near < 0 || near >= FACINGS)
                continue;
            widen(&regions[near], own[used[i]].box);
            widen(&regions[FACINGS - 1 - near], own[used[i]].box);
        }
    }
    free(used);
    free(own);
    return regions;
}

static bool measure_rest(const struct search *search)
{
    struct region *regions = find_regions(search);
    struct facet *facets = NULL;
    size_t count = 0;
    EACH_TRIANGLE (search, at) {
        const struct region *region = &regions[search->facings[at.number] & ~SUSPECT];
        if (!region->used)
            continue;
        struct facet facet = facet_of(search, at);
        if (box_meets(region->box, facet_box(&facet, 0)))
            *ARRAY_PUSH(facets, count) = facet;
    }
    free(regions);
    bool any = covering_find(facets, count, search->reach * 1e-5F); /* files often have six digits */
    free(facets);
    return any;
}

bool backing_find(const struct placed_mesh *meshes, size_t count)
{
    struct search search = {meshes, count};
    for (size_t i = 0; i < count; i++)
        search.count += meshes[i].count;
    search.placements = memory_zeroed(count, sizeof *search.placements);
    search.facings = memory_zeroed(search.count, sizeof *search.facings);
    search.filter = memory_zeroed(search.count, sizeof *search.filter);
    memory_prefer_huge_pages(search.filter, search.count * sizeof *search.filter);
    size_t suspects = 0;
    if (search.count && find_placements(&search)) {
        fill_filter(search);
        suspects = mark_suspects(search);
    }
    free(search.filter);
    size_t twins = suspects ? match_twins(&search, suspects) : 0;
    bool any = (twins < suspects && measure_rest(&search)) || twins;
    free(search.facings);
    free(search.placements);
    return any;
}
