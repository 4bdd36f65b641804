#include "model/mesh.h"

#include <assert.h>
#include <string.h>

#include "base/text.h"

const char *const mesh_texcoord_names[MESH_MAX_UV_SETS] = {ATTRIBUTE_TEXCOORD, ATTRIBUTE_TEXCOORD "1",
                                                           ATTRIBUTE_TEXCOORD "2", ATTRIBUTE_TEXCOORD "3"};

const struct attribute *attributes_find(const struct attributes *attributes, const char *name)
{
    for (size_t i = 0; i < attributes->count; i++)
        if (text_equal(attributes->items[i].name, name))
            return &attributes->items[i];
    return NULL;
}

void attributes_put(struct attributes *attributes, const char *name, int size, const float *values)
{
    const struct attribute *old = attributes_find(attributes, name);
    size_t index = old ? (size_t)(old - attributes->items) : attributes->count++;
    assert(index < MESH_MAX_ATTRIBUTES);
    attributes->items[index] = (struct attribute){name, size, values};
}

void attribute_append_copies(struct attribute *attribute, size_t rows, const uint32_t *sources, size_t count,
                             struct arena *arena)
{
    size_t size = (size_t)attribute->size;
    float *values = arena_zeroed(arena, (rows + count) * size, sizeof *values);
    memcpy(values, attribute->values, rows * size * sizeof *values);
    for (size_t i = 0; i < count; i++)
        memcpy(values + (rows + i) * size, attribute->values + sources[i] * size, size * sizeof *values);
    attribute->values = values;
}

void mesh_append_copies(struct mesh *mesh, const uint32_t *sources, size_t count, struct arena *arena)
{
    struct attribute points = {.size = 3, mesh->points};
    const float *shared = NULL;
    for (struct attribute *each = mesh->vertices.items; each < mesh->vertices.items + mesh->vertices.count; each++) {
        bool is_points = each->values == points.values;
        attribute_append_copies(each, mesh->vertices.rows, sources, count, arena);
        shared = is_points ? each->values : shared;
    }
    if (!shared)
        attribute_append_copies(&points, mesh->vertices.rows, sources, count, arena);
    mesh->points = shared ? shared : points.values;
    mesh->vertices.rows += count;
}

void mesh_set_triangles(struct mesh *mesh, const uint32_t *corners, size_t count)
{
    mesh->indices = corners;
    mesh->index_count = 3 * count;
    mesh->ranges[0] = (struct draw_range){DRAW_TRIANGLES, 0, mesh->index_count};
    mesh->range_count = 1;
}

static size_t triangles_in(const struct draw_range *range)
{
    if (range->mode == DRAW_TRIANGLES)
        return range->count / 3;
    return range->mode <= DRAW_FAN && range->count >= 3 ? range->count - 2 : 0;
}

size_t mesh_primitive_count(const struct draw_range *range)
{
    return range->mode <= DRAW_FAN ? triangles_in(range) : range->count / (range->mode == DRAW_LINES ? 2 : 1);
}

bool mesh_has_surface(const struct mesh *mesh)
{
    return mesh->ranges[0].mode <= DRAW_FAN;
}

void mesh_widen_bounds(const struct mesh *mesh, vec3s *low, vec3s *high)
{
    for (size_t i = 0; mesh->points && i < mesh->vertices.rows; i++) {
        *low = glms_vec3_minv(*low, vec3_at(mesh->points, i));
        *high = glms_vec3_maxv(*high, vec3_at(mesh->points, i));
    }
}

size_t mesh_triangle_count(const struct mesh *mesh)
{
    size_t total = 0;
    for (size_t r = 0; r < mesh->range_count; r++)
        total += triangles_in(&mesh->ranges[r]);
    return total;
}

size_t mesh_triangles(const struct mesh *mesh, struct arena *arena, const uint32_t **corners)
{
    size_t total = mesh_triangle_count(mesh);
    if (mesh->indices && mesh->range_count == 1 && mesh->ranges[0].mode == DRAW_TRIANGLES) {
        *corners = mesh->indices;
        return total;
    }
    uint32_t *out = arena_zeroed(arena, total * 3, sizeof *out);
    *corners = out;
    for (size_t r = 0; r < mesh->range_count; r++) {
        const struct draw_range *range = &mesh->ranges[r];
        for (size_t t = 0; t < triangles_in(range); t++)
            out += mesh_primitive(mesh, range, t, out);
    }
    return total;
}

static vec3s edge(const float *points, const uint32_t *corner, int to)
{
    return glms_vec3_sub(vec3_at(points, corner[to]), vec3_at(points, corner[0]));
}

static void add_at_corners(float *sums, const uint32_t *corner, vec3s value)
{
    for (int c = 0; c < 3; c++)
        vec3_store(sums, corner[c], glms_vec3_add(vec3_at(sums, corner[c]), value));
}

/* Where no triangles share a vertex, each gives its own normal to its corners. */
static void make_facet_normals(const struct mesh *mesh, float *normals)
{
    for (uint32_t first = 0; first + 3 <= mesh->ranges[0].count; first += 3) {
        const uint32_t corner[] = {first, first + 1, first + 2};
        vec3s normal = vec3_unit(glms_vec3_cross(edge(mesh->points, corner, 1), edge(mesh->points, corner, 2)));
        for (int c = 0; c < 3; c++)
            vec3_store(normals, corner[c], normal);
    }
}

void mesh_make_normals(struct mesh *mesh, struct arena *arena)
{
    struct arena scratch = {0};
    const uint32_t *corner;
    float *normals = arena_zeroed(arena, mesh->vertices.rows * 3, sizeof *normals);
    memory_prefer_huge_pages(normals, mesh->vertices.rows * 3 * sizeof *normals);
    attributes_put(&mesh->vertices, ATTRIBUTE_NORMAL, 3, normals);
    if (!mesh->indices && mesh->range_count == 1 && mesh->ranges[0].mode == DRAW_TRIANGLES && !mesh->ranges[0].first) {
        make_facet_normals(mesh, normals);
        return;
    }
    for (size_t left = mesh_triangles(mesh, &scratch, &corner); left > 0; left--, corner += 3)
        add_at_corners(normals, corner, glms_vec3_cross(edge(mesh->points, corner, 1), edge(mesh->points, corner, 2)));
    for (size_t i = 0; i < mesh->vertices.rows; i++)
        vec3_store(normals, i, vec3_unit(vec3_at(normals, i)));
    arena_finish(&scratch);
}

struct mesh mesh_wireframe(const struct mesh *mesh, struct arena *arena)
{
    const uint32_t *corners;
    size_t count = mesh_triangles(mesh, arena, &corners) * 3;
    uint32_t *ends = arena_zeroed(arena, count * 2, sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        ends[i * 2] = corners[i];
        ends[i * 2 + 1] = corners[i % 3 == 2 ? i - 2 : i + 1];
    }
    struct mesh lines = *mesh;
    lines.indices = ends;
    lines.index_count = count * 2;
    lines.ranges[0] = (struct draw_range){DRAW_LINES, 0, count * 2};
    lines.range_count = 1;
    return lines;
}
