#include "scene/section/cap.h"

#include <stdlib.h>

#include "scene/section/trapezoids.h"

/* The trapezoids' corners, each once, by y and then by x. */
struct corners {
    vec2s *items;
    size_t count;
};

static int by_row(const void *a, const void *b)
{
    const vec2s *first = a, *second = b;
    if (first->y != second->y)
        return first->y < second->y ? -1 : 1;
    return (first->x > second->x) - (first->x < second->x);
}

static struct corners list_corners(const struct trapezoids *trapezoids)
{
    size_t total = 4 * trapezoids->count;
    struct corners corners = {memory_resize(NULL, total, sizeof *corners.items)};
    for (size_t i = 0; i < total; i++) {
        const struct trapezoid *each = &trapezoids->items[i / 4];
        corners.items[i] = (vec2s){{(i & 2 ? each->right : each->left)[i % 2], each->y[i % 2]}};
    }
    qsort(corners.items, total, sizeof *corners.items, by_row);
    for (size_t i = 0; i < total; i++)
        if (!i || by_row(&corners.items[i], &corners.items[corners.count - 1]))
            corners.items[corners.count++] = corners.items[i];
    return corners;
}

static uint32_t find_corner(const struct corners *corners, float x, float y)
{
    const vec2s *found = bsearch(&(vec2s){{x, y}}, corners->items, corners->count, sizeof *found, by_row);
    return found ? (uint32_t)(found - corners->items) : 0;
}

/* Its bottom and its top take in its neighbours' corners, since a T-junction would let pixels through. */
static void add_triangles(const struct trapezoid *trapezoid, const struct corners *corners, uint32_t **indices,
                          size_t *count)
{
    uint32_t at[2], last[2];
    for (int row = 0; row < 2; row++) {
        at[row] = find_corner(corners, trapezoid->left[row], trapezoid->y[row]);
        last[row] = find_corner(corners, trapezoid->right[row], trapezoid->y[row]);
    }
    while (at[0] < last[0] || at[1] < last[1]) {
        int row = at[0] >= last[0] || (at[1] < last[1] && corners->items[at[1]].x < corners->items[at[0]].x);
        const uint32_t triangle[] = {at[0], at[row] + 1, at[1]};
        for (int c = 0; c < 3; c++)
            *ARRAY_PUSH(*indices, *count) = triangle[c];
        at[row]++;
    }
}

static void add_vertices(struct mesh *mesh, const struct corners *corners, const struct section_plane *plane,
                         struct arena *arena)
{
    const double *row = plane->row;
    const struct section_axes axes = section_axes_of(plane);
    const int third = 3 - axes.x - axes.y;
    float *points = arena_zeroed(arena, corners->count, sizeof(vec3s)),
          *normals = arena_zeroed(arena, corners->count, sizeof(vec3s));
    for (size_t i = 0; i < corners->count; i++) {
        const vec2s corner = corners->items[i];
        float *point = points + 3 * i;
        point[axes.x] = corner.x;
        point[axes.y] = corner.y;
        point[third] = (float)(-(row[3] + row[axes.x] * corner.x + row[axes.y] * corner.y) / row[third]);
        vec3_store(normals, i, vec3_unit((vec3s){{(float)row[0], (float)row[1], (float)row[2]}}));
    }
    mesh->vertices.rows = corners->count;
    mesh->points = points;
    attributes_put(&mesh->vertices, ATTRIBUTE_POSITION, 3, points);
    attributes_put(&mesh->vertices, ATTRIBUTE_NORMAL, 3, normals);
}

static const struct material *make_material(vec3s colour, struct arena *arena)
{
    struct material material = material_default(true);
    glm_vec3_copy(colour.raw, material.color);
    material.roughness = 0.9;
    material.alpha = ALPHA_OPAQUE;
    material.stand_in = false;
    return ARENA_CLONE(arena, material);
}

const struct surface *cap_make(const struct contours *contours, const struct section_plane *plane, vec3s colour,
                               bool *intricate, struct arena *arena)
{
    const struct trapezoids trapezoids = trapezoids_fill(contours);
    *intricate |= trapezoids.cut_short;
    if (!trapezoids.items)
        return NULL;
    const struct corners corners = list_corners(&trapezoids);
    uint32_t *indices = NULL;
    size_t count = 0;
    for (size_t i = 0; i < trapezoids.count; i++)
        add_triangles(&trapezoids.items[i], &corners, &indices, &count);
    struct surface cap = {.material = make_material(colour, arena), .cap = true};
    add_vertices(&cap.mesh, &corners, plane, arena);
    mesh_set_triangles(&cap.mesh, arena_adopt(arena, indices), count / 3);
    free(corners.items);
    free(trapezoids.items);
    return count ? ARENA_CLONE(arena, cap) : NULL;
}
