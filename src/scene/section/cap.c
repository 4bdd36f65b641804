#include "scene/section/cap.h"

#include <stdlib.h>

#include "import/polygon.h"

#define NONE SIZE_MAX

enum { MOST_STEPS = 1000000000 };

/* A contour, as seen from the side that is cut away. */
struct ring {
    const struct contour *contour;
    double area; /* positive if it runs counter-clockwise */
    vec2s low, high;
    bool is_hole;
    size_t next_hole; /* an outline's first, or the next of a hole's outline */
};

struct filler {
    const float *points;
    struct section_axes axes;
    struct ring *rings;
    size_t count;
    long steps_left;
    uint32_t *indices;
    size_t index_count;
};

static vec2s point_of(const struct filler *filler, const struct contour *contour, size_t index)
{
    const float *point = filler->points + 3 * (contour->first + (index < contour->count ? index : 0));
    return (vec2s){{point[filler->axes.x], point[filler->axes.y]}};
}

static struct ring measure(const struct filler *filler, const struct contour *contour)
{
    const vec2s first = point_of(filler, contour, 0);
    struct ring ring = {contour, 0, first, first, .next_hole = NONE};
    for (size_t i = 1; i < contour->count; i++) {
        vec2s a = point_of(filler, contour, i), b = point_of(filler, contour, i + 1);
        ring.area +=
            ((double)a.x - first.x) * ((double)b.y - first.y) - ((double)b.x - first.x) * ((double)a.y - first.y);
        ring.low = (vec2s){{fminf(ring.low.x, a.x), fminf(ring.low.y, a.y)}};
        ring.high = (vec2s){{fmaxf(ring.high.x, a.x), fmaxf(ring.high.y, a.y)}};
    }
    return ring;
}

static int larger_first(const void *a, const void *b)
{
    const struct ring *first = a, *second = b;
    if (fabs(first->area) != fabs(second->area))
        return fabs(first->area) > fabs(second->area) ? -1 : 1;
    return first->contour < second->contour ? -1 : 1;
}

static bool encloses(struct filler *filler, const struct contour *contour, vec2s point)
{
    bool inside = false;
    filler->steps_left -= (long)contour->count;
    for (size_t i = 0; i < contour->count; i++) {
        vec2s a = point_of(filler, contour, i), b = point_of(filler, contour, i + 1);
        if ((a.y > point.y) != (b.y > point.y))
            inside ^= point.x < a.x + ((double)point.y - a.y) / ((double)b.y - a.y) * ((double)b.x - a.x);
    }
    return inside;
}

/* Two rings may touch, so three of the inner one's sides have a vote. */
static bool contains(struct filler *filler, const struct ring *outer, const struct ring *inner)
{
    filler->steps_left--;
    if (inner->low.x < outer->low.x || inner->low.y < outer->low.y || inner->high.x > outer->high.x ||
        inner->high.y > outer->high.y)
        return false;
    int votes = 0;
    for (size_t i = 0; i < 3; i++) {
        size_t side = i * inner->contour->count / 3;
        vec2s a = point_of(filler, inner->contour, side), b = point_of(filler, inner->contour, side + 1);
        votes += encloses(filler, outer->contour, (vec2s){{(a.x + b.x) / 2, (a.y + b.y) / 2}});
    }
    return votes >= 2;
}

static bool faces_out(const struct ring *ring)
{
    return (ring->area > 0) == ring->contour->with_winding;
}

/* The smallest ring that this one bounds a region with: of its own shell, or else of one that faces the other way, as
 * about a cavity. One that faces the same way is a second solid, which overlaps. NULL for none. */
static struct ring *find_parent(struct filler *filler, struct ring *ring)
{
    struct ring *other_shell = NULL;
    for (struct ring *outer = ring; outer-- > filler->rings && filler->steps_left > 0;) {
        bool own = outer->contour->shell == ring->contour->shell;
        if ((own || (!other_shell && faces_out(outer) != faces_out(ring))) && contains(filler, outer, ring)) {
            if (own)
                return outer;
            other_shell = outer;
        }
        filler->steps_left--;
    }
    return other_shell;
}

static void append_ring(const struct ring *ring, uint32_t **corners, size_t *count)
{
    for (size_t i = 0; i < ring->contour->count; i++)
        *ARRAY_PUSH(*corners, *count) =
            (uint32_t)(ring->contour->first + (ring->area > 0 ? i : ring->contour->count - 1 - i));
}

static bool fill(struct filler *filler, const struct ring *outline)
{
    uint32_t *corners = NULL;
    size_t *starts = NULL;
    struct polygon polygon = {filler->points};
    append_ring(outline, &corners, &polygon.corner_count);
    for (size_t hole = outline->next_hole; hole != NONE; hole = filler->rings[hole].next_hole) {
        *ARRAY_PUSH(starts, polygon.hole_count) = polygon.corner_count;
        append_ring(&filler->rings[hole], &corners, &polygon.corner_count);
    }
    polygon.corners = corners;
    polygon.hole_starts = starts;
    size_t count = 3 * polygon_triangle_count(&polygon);
    uint32_t *triangles = memory_resize(NULL, count, sizeof *triangles);
    bool right = polygon_triangulate(&polygon, triangles);
    for (size_t i = 0; corners && i < count; i++)
        *ARRAY_PUSH(filler->indices, filler->index_count) = corners[triangles[i]];
    free(triangles);
    free(starts);
    free(corners);
    return right;
}

static const struct surface *make_surface(const struct filler *filler, size_t rows, vec3s normal, struct arena *arena)
{
    struct material material = material_default(true);
    glm_vec3_copy((vec3){0.72F, 0.13F, 0.05F}, material.color);
    material.roughness = 0.9;
    material.alpha = ALPHA_OPAQUE;
    material.stand_in = false;
    struct surface cap = {
        .mesh = {.vertices.rows = rows, .points = arena_copy(arena, filler->points, rows, sizeof normal)},
        .material = ARENA_CLONE(arena, material),
        .cap = true};
    float *normals = arena_zeroed(arena, rows, sizeof normal);
    for (size_t i = 0; i < rows; i++)
        vec3_store(normals, i, normal);
    attributes_put(&cap.mesh.vertices, ATTRIBUTE_POSITION, 3, cap.mesh.points);
    attributes_put(&cap.mesh.vertices, ATTRIBUTE_NORMAL, 3, normals);
    mesh_set_triangles(&cap.mesh, arena_adopt(arena, filler->indices), filler->index_count / 3);
    return ARENA_CLONE(arena, cap);
}

const struct surface *cap_make(const struct contours *contours, const struct section_plane *plane, bool *intricate,
                               struct arena *arena)
{
    const vec3s normal = vec3_unit((vec3s){{(float)plane->row[0], (float)plane->row[1], (float)plane->row[2]}});
    struct filler filler = {contours->points, section_axes_of(plane),
                            memory_zeroed(contours->count + 1, sizeof *filler.rings), .steps_left = MOST_STEPS};
    for (size_t i = 0; i < contours->count; i++) {
        filler.rings[filler.count] = measure(&filler, &contours->items[i]);
        filler.count += filler.rings[filler.count].area != 0;
    }
    qsort(filler.rings, filler.count, sizeof *filler.rings, larger_first);
    for (size_t i = 0; i < filler.count; i++) {
        struct ring *ring = &filler.rings[i], *parent = find_parent(&filler, ring);
        if (parent && !parent->is_hole) {
            ring->is_hole = true;
            ring->next_hole = parent->next_hole;
            parent->next_hole = i;
        }
    }
    *intricate |= filler.steps_left <= 0;
    for (size_t i = 0; i < filler.count; i++)
        *intricate |= !filler.rings[i].is_hole && !fill(&filler, &filler.rings[i]);
    free(filler.rings);
    return filler.indices ? make_surface(&filler, contours->point_count, normal, arena) : NULL;
}
