#include "render/trace/scene/hit.h"

/* A few roundings, as a share of a coordinate or of a distance. */
#define ROUNDING 5e-7F

INLINED const uint32_t *corners_of(const struct trace_mesh *mesh, const struct ray_hit *hit)
{
    return mesh->triangles.corners + (size_t)3 * hit->triangle;
}

INLINED const float *row_of(const struct attribute *attribute, uint32_t vertex)
{
    return attribute->values + (size_t)vertex * (size_t)attribute->size;
}

INLINED float4 interpolate(const float4 values[3], const struct ray_hit *hit)
{
    return values[0] + (values[1] - values[0]) * hit->u + (values[2] - values[0]) * hit->v;
}

/* `share` is that of the triangle's area which the cone covers. */
INLINED void find_place(const struct trace_mesh *mesh, const struct ray_hit *hit, float share,
                        struct surface_point *out)
{
    const uint32_t *corners = corners_of(mesh, hit);
    for (unsigned sets = mesh->material->uv_sets; sets; sets &= sets - 1) {
        int set = __builtin_ctz(sets);
        float4 uvs[3] = {0};
        for (int c = 0; mesh->uvs[set] && c < 3; c++)
            uvs[c] = (float4){row_of(mesh->uvs[set], corners[c])[0], row_of(mesh->uvs[set], corners[c])[1]};
        float4 uv = interpolate(uvs, hit);
        out->place.uv[set][0] = uv[0];
        out->place.uv[set][1] = uv[1];
        out->place.areas[set] = share * fabsf(cross(uvs[1] - uvs[0], uvs[2] - uvs[0])[2]) / 2;
    }
    out->colour = float4_splat(1);
    if (mesh->colours)
        out->colour = interpolate(
            (float4[]){mesh->colours[corners[0]], mesh->colours[corners[1]], mesh->colours[corners[2]]}, hit);
}

void hit_place(const struct geometry *geometry, const struct ray_hit *hit, struct surface_point *out)
{
    find_place(geometry->instances[hit->instance].mesh, hit, 0, out);
}

/* For lengths whose square a float could not hold. */
INLINED float4 unit_of(float4 v, float4 otherwise)
{
    return unit_or(v * (1 / (max3(float4_abs(v)) + 1e-37F)), otherwise);
}

/* Hanika's cure for shadows that a coarse mesh casts on itself: the point is lifted towards each corner's tangent
 * plane.
 */
INLINED void find_normals(const struct trace_instance *instance, const struct ray_hit *hit, const float4 points[3],
                          struct surface_point *out, float *side)
{
    const float4 *m = instance->matrix;
    const float scale = 1 / (max3(float4_abs(m[0]) + float4_abs(m[1])) + 1e-37F), sign = instance->mirrored ? -1 : 1;
    const float4 x = m[0] * scale, y = m[1] * scale, z = m[2] * scale;
    const float4 cofactors[] = {cross(y, z) * sign, cross(z, x) * sign, cross(x, y) * sign};
    float4 normals[3], lifts[3];
    for (int c = 0; c < 3; c++) {
        const float *given = row_of(instance->mesh->normals, corners_of(instance->mesh, hit)[c]);
        normals[c] = cofactors[0] * given[0] + cofactors[1] * given[1] + cofactors[2] * given[2];
    }
    out->normal = unit_or(interpolate(normals, hit), out->plane);
    *side = dot(out->normal, out->plane) < 0 ? -1 : 1;
    out->normal *= *side;
    for (int c = 0; c < 3; c++) {
        float height = dot(points[c] - out->position, normals[c]) / (dot(normals[c], normals[c]) + 1e-37F);
        lifts[c] = height * *side > 0 ? normals[c] * height : grey(0);
    }
    out->bulge = interpolate(lifts, hit);
}

INLINED void find_tangents(const struct trace_instance *instance, const struct ray_hit *hit, float side,
                           struct surface_point *out)
{
    const struct attribute *given = instance->mesh->tangents;
    float4 tangents[3];
    for (int c = 0; c < 3; c++) {
        const float *row = row_of(given, corners_of(instance->mesh, hit)[c]);
        tangents[c] = (float4){row[0], row[1], row[2], given->size > 3 ? row[3] : 1};
    }
    float4 mixed = interpolate(tangents, hit), tangent = instance_turn(instance, mixed);
    tangent = unit_or(tangent - out->normal * dot(out->normal, tangent), grey(0));
    out->tangent = tangent * side;
    out->bitangent = cross(out->normal, tangent) * ((mixed[3] < 0) != instance->mirrored ? -1.0F : 1.0F);
}

void hit_describe(const struct geometry *geometry, const struct ray_hit *hit, float4 direction, float width,
                  struct surface_point *out)
{
    const struct trace_instance *instance = &geometry->instances[hit->instance];
    float4 points[3];
    instance_corners(instance, hit->triangle, points);
    float4 first = points[1] - points[0], second = points[2] - points[0], across = cross(first, second);
    float4 plane = unit_of(across, -direction);
    bool facing = dot(plane, direction) < 0;
    out->position = interpolate(points, hit);
    out->normal = out->plane = facing ? plane : -plane;
    out->front = facing != instance->mirrored;
    out->tangent = out->bitangent = out->bulge = grey(0);
    float4 sides = float4_abs(first) + float4_abs(second),
           reach = float4_max(float4_abs(points[0]), float4_abs(instance->matrix[3]));
    out->clearance = ROUNDING * dot(float4_abs(plane) + grey(0.01F), reach + sides);
    find_place(instance->mesh, hit, 2 * width * width / (dot(across, plane) + 1e-37F), out);
    float side = 1;
    if (instance->mesh->normals)
        find_normals(instance, hit, points, out, &side);
    if (instance->mesh->tangents)
        find_tangents(instance, hit, side, out);
}

bool hit_is_front(const struct geometry *geometry, const struct ray_hit *hit, float4 direction)
{
    const struct trace_instance *instance = &geometry->instances[hit->instance];
    float4 points[3];
    instance_corners(instance, hit->triangle, points);
    return (dot(cross(points[1] - points[0], points[2] - points[0]), direction) < 0) != instance->mirrored;
}

struct search {
    const struct geometry *geometry;
    float4 direction;
    const float4 *cutaway;
    bool culls;
    struct hits *hits;
    float culled_at; /* the least distance of such a face */
    float openness;
    bool *glass;
};

INLINED bool may_cull(const struct search *search, const struct trace_material *material)
{
    return material->cull != CULL_NONE && (search->culls || material->always_culls);
}

static bool is_culled(const struct geometry *geometry, const struct ray_hit *hit, float4 direction)
{
    return hit_is_front(geometry, hit, direction) == (hit_material(geometry, hit)->cull == CULL_FRONT);
}

static bool is_cut_away(const struct search *search, const struct ray_hit *hit)
{
    const struct trace_material *material = hit_material(search->geometry, hit);
    if (!search->cutaway || material->cull == CULL_NONE || material->always_culls || material->glass)
        return false;
    float4 points[3], eye = *search->cutaway;
    instance_corners(&search->geometry->instances[hit->instance], hit->triangle, points);
    return is_culled(search->geometry, hit, points[0] * eye[3] - xyz(eye)) &&
           !is_culled(search->geometry, hit, search->direction);
}

/* The share of rays that the surface stops there. */
static float opacity_of(struct search *search, const struct ray_hit *hit)
{
    const struct trace_material *material = hit_material(search->geometry, hit);
    if (may_cull(search, material) && is_culled(search->geometry, hit, search->direction)) {
        search->culled_at = material->always_culls ? search->culled_at : lesser(hit->distance, search->culled_at);
        return 0;
    }
    if (!material->has_holes)
        return 1;
    struct surface_point point;
    hit_place(search->geometry, hit, &point);
    return trace_material_colour(material, &point)[3];
}

static bool is_there(void *search, const struct ray_hit *hit)
{
    return !is_cut_away(search, hit) && opacity_of(search, hit) > 0;
}

static uint64_t rank_of(const struct geometry *geometry, const struct ray_hit *hit)
{
    const struct trace_material *material = hit_material(geometry, hit);
    return (uint64_t)(material->glass ? 2 : !material->has_holes) << 32 | (uint32_t)~hit->instance;
}

/* Each instance counts once, so a ray through an edge meets only one of its triangles. But solids may touch
 * within one, so there each side counts. */
static bool add_coincident(void *user, const struct ray_hit *hit)
{
    struct search *search = user;
    struct hits *hits = search->hits;
    for (int i = 0; i < hits->count; i++)
        if (hits->items[i].instance == hit->instance &&
            (!hit_material(search->geometry, hit)->solid || hits->items[i].triangle == hit->triangle ||
             hit_is_front(search->geometry, hit, search->direction) ==
                 hit_is_front(search->geometry, &hits->items[i], search->direction)))
            return false;
    if (hits->count == MOST_COINCIDENT || !is_there(search, hit))
        return false;
    int at = hits->count++;
    for (; at && rank_of(search->geometry, hit) < rank_of(search->geometry, &hits->items[at - 1]); at--)
        hits->items[at] = hits->items[at - 1];
    hits->items[at] = *hit;
    return false;
}

bool hits_find(const struct geometry *geometry, const struct hit_query *query, struct hits *out)
{
    const struct ray *ray = &query->ray;
    struct search search = {geometry, ray->direction, query->cutaway, query->culls, out, INFINITY};
    struct ray_hit *hit = out->items;
    /* Few rays meet a culled face first, so most are spared the filter. */
    bool filtered = geometry->has_holes || geometry->always_culls || query->cutaway;
    for (;; filtered = true) {
        if (!hierarchy_intersect(geometry->hierarchy, ray, filtered ? is_there : NULL, &search, hit))
            return false;
        hit_describe(geometry, hit, ray->direction, query->width + query->spread * hit->distance, &out->first);
        const struct trace_material *material = hit_material(geometry, hit);
        if (filtered || !may_cull(&search, material) || out->first.front != (material->cull == CULL_FRONT))
            break;
    }
    const struct ray_hit nearest = *hit;
    float margin =
        2 * out->first.clearance / greater(-dot(out->first.plane, ray->direction), 0.05F) + ROUNDING * nearest.distance;
    out->count = 1;
    out->past_culled = search.culled_at < nearest.distance - margin;
    out->before = greater(nearest.distance - margin, ray->near);
    out->beyond = nearest.distance + margin;
    const struct trace_material *material = hit_material(geometry, hit);
    if (!material->solid &&
        (geometry->instance_count == 1 || (query->blurred && !material->glass && !geometry->has_holes)))
        return true;
    hierarchy_occludes(geometry->hierarchy, &(struct ray){ray->origin, ray->direction, out->before, out->beyond},
                       add_coincident, &search);
    if (hit->instance != nearest.instance)
        hit_describe(geometry, hit, ray->direction, query->width + query->spread * hit->distance, &out->first);
    return true;
}

static bool stops_light(void *user, const struct ray_hit *hit)
{
    struct search *search = user;
    if (search->glass && (hit_material(search->geometry, hit)->glass || is_cut_away(search, hit))) {
        *search->glass = true;
        return false;
    }
    search->openness *= 1 - opacity_of(search, hit);
    return search->openness < 1e-4F;
}

float hits_openness(const struct geometry *geometry, const struct ray *ray, const float4 *cutaway, bool *glass)
{
    struct search search = {geometry, ray->direction, cutaway, .openness = 1, glass};
    bool filtered = geometry->has_holes || geometry->always_culls || (glass && (geometry->has_glass || cutaway));
    bool blocked = hierarchy_occludes(geometry->hierarchy, ray, filtered ? stops_light : NULL, &search);
    return blocked ? 0 : search.openness;
}
