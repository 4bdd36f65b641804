#include "import/corners.h"

#include <stdlib.h>

#include "model/crease.h"

#define NONE UINT32_MAX

/* Of surfaces times targets in one mesh, since each surface lists all the targets. */
enum { MOST_TARGET_USES = 4000000 };

/* A joint's weight, or a target's displacement. */
struct deformation {
    const struct influence *influence;
    const struct displacement *displacement;
    size_t target;
};

/* The middle of the points, if they are small for their distance from the origin; otherwise zero. */
static vec3s far_centre(const struct control_points *points)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY}, size = 0, distance = 0;
    for (size_t i = 0; i < points->count; i++) {
        for (size_t c = 0; c < 3; c++) {
            double value = points->coordinates[i * 3 + c];
            low[c] = value < low[c] ? value : low[c];
            high[c] = value > high[c] ? value : high[c];
        }
    }
    vec3s centre;
    for (size_t c = 0; c < 3; c++) {
        size = hypot(size, high[c] - low[c]);
        distance = hypot(distance, low[c]);
        centre.raw[c] = (float)((low[c] + high[c]) / 2);
    }
    bool far = size > 0 && size < distance * 1e-3 && distance <= MAX_COORDINATE;
    return far && !points->influence_count && !points->importer->keep_coordinates ? centre : glms_vec3_zero();
}

/* A counting sort: the first pass counts, and the second fills each point's places. */
static void sort_deformations(struct control_points *points)
{
    size_t *starts = points->starts = memory_zeroed(points->count + 2, sizeof *starts);
    for (int fills = 0; fills < 2; fills++) {
        for (size_t list = 0; list <= points->target_count; list++) {
            const struct morph_target *target = list < points->target_count ? &points->targets[list] : NULL;
            for (size_t i = 0; i < (target ? target->displacement_count : points->influence_count); i++) {
                size_t point = target ? target->displacements[i].vertex : points->influences[i].vertex;
                if (point < points->count && !fills)
                    starts[point + 2]++;
                else if (point < points->count)
                    points->by_point[starts[point + 1]++] =
                        target ? (struct deformation){.displacement = &target->displacements[i], .target = list}
                               : (struct deformation){&points->influences[i]};
            }
        }
        if (fills)
            break;
        for (size_t i = 1; i < points->count + 2; i++)
            starts[i] += starts[i - 1];
        points->by_point = memory_zeroed(starts[points->count + 1], sizeof *points->by_point);
    }
}

bool control_points_start(struct control_points *points)
{
    struct importer *importer = points->importer;
    if (points->count > MESH_MAX_VERTICES)
        return importer_refuse(importer, "simplify it, or split it", "the model is past the limit of %d vertices",
                               MESH_MAX_VERTICES);
    vec3s centre = far_centre(points);
    mat4s instance = glms_translate_make(centre);
    points->instance = glms_vec3_eq(centre, 0) ? NULL : ARENA_CLONE(importer->arena, instance);
    points->positions = memory_zeroed(points->count, 3 * sizeof(float));
    for (size_t i = 0; i < points->count * 3; i++) {
        double value = points->coordinates[i];
        if (isfinite(value) && fabs(value) > MAX_COORDINATE)
            return importer_damaged(importer, 0, "a vertex is past the limit of 1e15");
        points->positions[i] = (float)(value - centre.raw[i % 3]);
    }
    points->latest = memory_zeroed(points->count, sizeof *points->latest);
    memset(points->latest, 0xff, points->count * sizeof *points->latest);
    if (points->influence_count || points->target_count)
        sort_deformations(points);
    return true;
}

void control_points_finish(struct control_points *points)
{
    free(points->positions);
    free(points->latest);
    free(points->by_point);
    free(points->starts);
}

void corners_triangulate(const struct control_points *points, const struct corners *corners, size_t first, size_t count,
                         const size_t *hole_starts, size_t hole_count, struct buffer *triangles)
{
    if (count < 3)
        return;
    struct polygon polygon = {points->positions, corners->points + first, count, hole_starts, hole_count};
    size_t total = polygon_triangle_count(&polygon) * 3;
    uint32_t *places = buffer_extend(triangles, total * sizeof *places);
    if (count > 3 && !polygon_triangulate(&polygon, places))
        importer_warn(points->importer, WARNING_PART_LEFT_OUT, "export it as triangles",
                      "a polygon is too intricate, and its hollows are filled in");
    for (size_t i = 0; i < total; i++)
        places[i] = (uint32_t)(first + (count > 3 ? places[i] : i));
}

const float *corner_value(const struct corner_attribute *attribute, uint32_t corner)
{
    static const float zero[4] = {0}, white[4] = {1, 1, 1, 1};
    size_t row = attribute->indices ? attribute->indices[corner] : corner;
    return row < attribute->count ? attribute->values + row * (size_t)attribute->size
           : attribute->size == 4 ? white
                                  : zero;
}

static bool same_value(const struct corner_attribute *attribute, uint32_t a, uint32_t b)
{
    const float *first = corner_value(attribute, a), *second = corner_value(attribute, b);
    bool same = true;
    for (int c = 0; first != second && c < attribute->size; c++)
        same &= first[c] == second[c];
    return same;
}

static bool are_alike(const struct corners *corners, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < corners->attribute_count; i++)
        if (!same_value(&corners->attributes[i], a, b))
            return false;
    return same_value(&corners->smoothing, a, b);
}

/* The vertices of a surface, while they are found. */
struct welder {
    struct control_points *points;
    const struct corners *corners;
    struct welded {
        uint32_t corner, earlier; /* the vertex before it at the same point */
    } * vertices;
    size_t count;
};

/* The tip of a cone has a vertex for each face, so only the last few at a point are searched. */
enum { MOST_SEARCHED = 12 };

static uint32_t weld(struct welder *welder, uint32_t corner)
{
    uint32_t *latest = &welder->points->latest[welder->corners->points[corner]], vertex = *latest;
    for (int tries = 0; vertex != NONE && tries < MOST_SEARCHED; tries++, vertex = welder->vertices[vertex].earlier)
        if (are_alike(welder->corners, welder->vertices[vertex].corner, corner))
            return vertex;
    welder->vertices[welder->count] = (struct welded){corner, *latest};
    return *latest = (uint32_t)welder->count++;
}

static bool is_finite(const struct welder *welder, const uint32_t *elements, size_t count)
{
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += glms_vec3_hadd(vec3_at(welder->points->positions, welder->corners->points[elements[i]]));
    return isfinite(sum);
}

static void weld_all(struct welder *welder, enum draw_mode mode, const uint32_t *elements, size_t count,
                     struct mesh *mesh, struct arena *arena)
{
    size_t each = mode == DRAW_TRIANGLES ? 3 : mode == DRAW_LINES ? 2 : 1;
    uint32_t *indices = arena_zeroed(arena, count, sizeof *indices);
    for (size_t first = 0; first + each <= count; first += each) {
        if (!is_finite(welder, elements + first, each)) {
            importer_warn(welder->points->importer, WARNING_DATA_IGNORED, NULL,
                          "left out points with a NaN or infinite coordinate");
            continue;
        }
        for (size_t i = first; i < first + each; i++)
            indices[mesh->index_count++] = weld(welder, elements[i]);
    }
    for (size_t i = 0; i < welder->count; i++)
        welder->points->latest[welder->corners->points[welder->vertices[i].corner]] = NONE;
    mesh->indices = indices;
    mesh->vertices.rows = welder->count;
    mesh->ranges[mesh->range_count++] = (struct draw_range){mode, 0, mesh->index_count};
}

static float *gather(const struct welder *welder, const struct corner_attribute *attribute, struct arena *arena)
{
    size_t size = (size_t)attribute->size;
    float *values = arena_zeroed(arena, welder->count, size * sizeof *values);
    for (size_t i = 0; i < welder->count; i++) {
        const float *given = corner_value(attribute, welder->vertices[i].corner);
        for (size_t c = 0; c < size; c++)
            values[i * size + c] = isfinite(given[c]) ? given[c] : 0;
    }
    return values;
}

static bool lacks_normals(const struct welder *welder, const struct corner_attribute *normals)
{
    for (size_t i = 0; normals && i < welder->count; i++) {
        float length = glms_vec3_norm2(vec3_at(corner_value(normals, welder->vertices[i].corner), 0));
        if (!(length > 0 && isfinite(length)))
            return true;
    }
    return !normals;
}

/* Returns the control point of each vertex, in `scratch`. */
static const uint32_t *add_attributes(const struct welder *welder, struct mesh *mesh, struct arena *scratch)
{
    const struct corners *corners = welder->corners;
    const struct corner_attribute *normals = NULL;
    for (size_t i = 0; i < corners->attribute_count; i++)
        normals = text_equal(corners->attributes[i].name, ATTRIBUTE_NORMAL) ? &corners->attributes[i] : normals;
    /* Creases are made in a copy. */
    bool creases = mesh_has_surface(mesh) && lacks_normals(welder, normals);
    struct arena *arena = welder->points->importer->arena, *owner = creases ? scratch : arena;
    struct corner_attribute positions = {.size = 3, welder->points->positions, welder->points->count, corners->points};
    mesh->points = gather(welder, &positions, owner);
    attributes_put(&mesh->vertices, ATTRIBUTE_POSITION, 3, mesh->points);
    for (const struct corner_attribute *a = corners->attributes; a < corners->attributes + corners->attribute_count;
         a++)
        if (!creases || a != normals)
            attributes_put(&mesh->vertices, a->name, a->size, gather(welder, a, owner));
    uint32_t *sources = arena_zeroed(scratch, welder->count, sizeof *sources);
    for (size_t i = 0; i < welder->count; i++)
        sources[i] = corners->points[welder->vertices[i].corner];
    if (!creases) {
        mesh->indices = arena_copy(arena, mesh->indices, mesh->index_count, sizeof *mesh->indices);
        return sources;
    }
    /* As an attribute, which is only ever copied, the list follows the vertices that creases split. */
    size_t place = mesh->vertices.count;
    bool deforms = welder->points->starts;
    if (deforms)
        attributes_put(&mesh->vertices, "point", 1, (const float *)sources);
    crease_complete_normals(mesh, normals ? gather(welder, normals, scratch) : NULL,
                            corners->smoothing.values ? gather(welder, &corners->smoothing, scratch) : NULL, arena);
    if (!deforms)
        return NULL;
    sources = arena_copy(scratch, mesh->vertices.items[place].values, mesh->vertices.rows, sizeof *sources);
    mesh->vertices.items[place] = mesh->vertices.items[--mesh->vertices.count];
    return sources;
}

/* For each vertex, the first that has its point and its normal. */
static const uint32_t *group_normals(struct control_points *points, const struct mesh *mesh, const uint32_t *sources)
{
    const float *normals = attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL)->values;
    size_t rows = mesh->vertices.rows;
    uint32_t *groups = arena_zeroed(points->importer->arena, rows, sizeof *groups);
    uint32_t *earlier = memory_zeroed(rows, sizeof *earlier);
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t *latest = &points->latest[sources[row]], other = *latest;
        groups[row] = row;
        for (int tries = 0; other != NONE && tries < MOST_SEARCHED; tries++, other = earlier[other])
            if (glms_vec3_distance2(vec3_at(normals, other), vec3_at(normals, row)) < 1e-6F)
                groups[row] = groups[other];
        earlier[row] = *latest;
        *latest = row;
    }
    for (size_t row = 0; row < rows; row++)
        points->latest[sources[row]] = NONE;
    free(earlier);
    return groups;
}

static void add_deformations(struct control_points *points, const uint32_t *sources, struct surface *surface)
{
    struct arena *arena = points->importer->arena;
    struct influence *influences = NULL;
    struct morph_target *targets = arena_zeroed(arena, points->target_count, sizeof *targets);
    size_t rows = surface->mesh.vertices.rows, displaced = 0;
    for (uint32_t row = 0; row < rows; row++) {
        for (size_t i = points->starts[sources[row]]; i < points->starts[sources[row] + 1]; i++) {
            const struct deformation *given = &points->by_point[i];
            if (given->influence) {
                *ARRAY_PUSH(influences, surface->influence_count) =
                    (struct influence){row, given->influence->joint, given->influence->weight};
                continue;
            }
            struct morph_target *target = &targets[given->target];
            struct displacement *list = (struct displacement *)target->displacements;
            *ARRAY_PUSH(list, target->displacement_count) = (struct displacement){row, given->displacement->offset};
            target->displacements = list;
            displaced++;
        }
    }
    for (size_t i = 0; i < points->target_count; i++) {
        targets[i].weight = points->targets[i].weight;
        arena_adopt(arena, (void *)targets[i].displacements);
    }
    surface->influences = arena_adopt(arena, influences);
    surface->targets = displaced ? targets : NULL;
    surface->target_count = displaced ? points->target_count : 0;
    if (displaced && mesh_has_surface(&surface->mesh))
        surface->normal_groups = group_normals(points, &surface->mesh, sources);
    float *shares = points->dual_quaternion ? arena_zeroed(arena, rows, sizeof *shares) : NULL;
    for (size_t row = 0; shares && row < rows; row++)
        shares[row] = points->dual_quaternion[sources[row]];
    surface->dual_quaternion = shares;
}

/* Each vertex gets its own copy of all that deforms its point. */
static bool check_deformations(struct control_points *points, const uint32_t *sources, size_t rows)
{
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        count += points->starts[sources[row] + 1] - points->starts[sources[row]];
    return (count <= MESH_MAX_VERTICES && ++points->surface_count * points->target_count <= MOST_TARGET_USES) ||
           importer_refuse(points->importer, "simplify it, or split it",
                           "a mesh has more weights and morph targets than glshot reads");
}

bool corners_make_surface(struct control_points *points, const struct corners *corners, enum draw_mode mode,
                          const uint32_t *elements, size_t element_count, struct surface **out)
{
    struct arena scratch = {0};
    /* There is room for a vertex at every corner, but only the pages that are used cost memory. */
    struct welder welder = {points, corners, arena_zeroed(&scratch, element_count, sizeof *welder.vertices)};
    struct surface surface = {0};
    weld_all(&welder, mode, elements, element_count, &surface.mesh, &scratch);
    const uint32_t *sources = welder.count ? add_attributes(&welder, &surface.mesh, &scratch) : NULL;
    bool deforms = sources && points->starts;
    bool ok = !deforms || check_deformations(points, sources, surface.mesh.vertices.rows);
    if (ok && deforms)
        add_deformations(points, sources, &surface);
    *out = ok && welder.count ? ARENA_CLONE(points->importer->arena, surface) : NULL;
    arena_finish(&scratch);
    return ok;
}
