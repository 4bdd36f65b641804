#include "render/plan/depth_planes.h"

#include <stdlib.h>
#include <string.h>

/* Of far to near. Up to the first, 24 bits resolve four millionths of the distance. */
enum { GOOD_RATIO = 64, POOR_RATIO = 512 };

/* Planes keep this share of their distance from the nearest surface, against rounding. */
#define CLEARANCE 0.8

/* Wide points and lines show from a little outside the frustum. */
#define SIDE_MARGIN 1.05

static bool may_know_depth(const struct draw *draw)
{
    const struct object *object = draw->given->object;
    if (object_is_fullscreen(object) ? draw->depth != DEPTH_OFF
                                     : !draw->mesh->points || object->vertex_buffers.count ||
                                           object->instance_buffers.count || object->instances.rows)
        return true;
    if (object->shader.stages[STAGE_VERTEX] || object_gives(object, OBJECT_POLYGON_OFFSET))
        return true;
    const char *text = draw->shader ? draw->shader->glsl.texts[STAGE_FRAGMENT] : NULL;
    return text && (strstr(text, "mat4") || strstr(text, "Matrix") || strstr(text, "gl_FragDepth") ||
                    glsl_find(&draw->shader->glsl, "gl_FragCoord").file);
}

bool depth_planes_wanted(const struct plan *plan, const struct framing *framing)
{
    const struct viewpoint *seen = &framing->viewpoint;
    bool good = seen->projection.m33 == 1 ? seen->far - seen->near < GOOD_RATIO * framing->extent.radius
                                          : seen->far < GOOD_RATIO * seen->near;
    if (good && !framing->points.partial)
        return false;
    for (struct step **step = plan->steps; step < plan->steps + plan->step_count; step++)
        for (size_t i = 0; (*step)->desc.built_in && (*step)->desc.framed && i < (*step)->list.count; i++)
            if ((*step)->list.draws[i].group && may_know_depth(&(*step)->list.draws[i]))
                return false;
    return true;
}

/* Distances along the view's axis. It is empty if `near` is above `far`. */
struct span {
    double near, far;
};

static const struct span empty = {INFINITY, -INFINITY};

static struct span joined(struct span a, struct span b)
{
    return (struct span){b.near < a.near ? b.near : a.near, b.far > a.far ? b.far : a.far};
}

/* Its x and y in clip space, its distance in place of z, and its w. */
struct corner {
    double at[4];
};

enum { SIDES = 5, MOST_CORNERS = 3 + SIDES };

/* Negative outside that side of the frustum. The last is the plane at `nearest`. */
static double room(const struct corner *corner, int side, double nearest)
{
    const double *at = corner->at;
    return side == SIDES - 1 ? at[2] - nearest : SIDE_MARGIN * at[3] + (side % 2 ? at[side / 2] : -at[side / 2]);
}

/* Of what is in view of a point, a line or a triangle. */
static struct span span_of_clipped(struct corner corners[MOST_CORNERS], int count, double nearest)
{
    for (int side = 0; side < SIDES; side++) {
        struct corner kept[2 * MOST_CORNERS];
        int left = 0;
        for (int i = 0; i < count; i++) {
            const struct corner *from = &corners[i], *to = &corners[(i + 1) % count];
            double start = room(from, side, nearest), end = room(to, side, nearest);
            if (start >= 0)
                kept[left++] = *from;
            for (int c = 0; (start >= 0) != (end >= 0) && c < 4; c++)
                kept[left].at[c] = from->at[c] + (to->at[c] - from->at[c]) * start / (start - end);
            left += (start >= 0) != (end >= 0);
        }
        count = left < MOST_CORNERS ? left : MOST_CORNERS;
        memcpy(corners, kept, (size_t)count * sizeof *kept);
    }
    struct span span = empty;
    for (int i = 0; i < count; i++)
        span = joined(span, (struct span){corners[i].at[2], corners[i].at[2]});
    return span;
}

/* A floor that the eye lies in comes as near as can be, and covers no pixel. */
static bool is_edge_on(const struct corner corners[3])
{
    double volume = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        const double *a = corners[i].at, *b = corners[(i + 1) % 3].at, *c = corners[(i + 2) % 3].at;
        volume += a[3] * (b[0] * c[1] - b[1] * c[0]);
        size += fabs(a[3]) * (fabs(b[0] * c[1]) + fabs(b[1] * c[0]));
    }
    return fabs(volume) <= 1e-7 * size;
}

struct placed_vertex {
    vec4s at;         /* as in struct corner */
    unsigned outside; /* a bit for each side */
};

static struct corner corner_of(vec4s at)
{
    return (struct corner){{at.x, at.y, at.z, at.w}};
}

static struct span span_of_range(const struct mesh *mesh, const struct draw_range *range,
                                 const struct placed_vertex *vertices, double nearest)
{
    struct span span = empty;
    size_t primitives = mesh_primitive_count(range);
    for (size_t i = 0; i < primitives; i++) {
        uint32_t indices[3];
        int count = mesh_primitive(mesh, range, i, indices);
        unsigned all = ~0U, any = 0;
        struct span own = empty;
        for (int c = 0; c < count; c++) {
            const struct placed_vertex *vertex = &vertices[indices[c]];
            all &= vertex->outside;
            any |= vertex->outside;
            own = joined(own, (struct span){vertex->at.z, vertex->at.z});
        }
        if (all || any >> SIDES || (own.near >= span.near && own.far <= span.far))
            continue;
        struct corner corners[MOST_CORNERS];
        for (int c = 0; any && c < count; c++)
            corners[c] = corner_of(vertices[indices[c]].at);
        if (!any || count < 3 || !is_edge_on(corners))
            span = joined(span, any ? span_of_clipped(corners, count, nearest) : own);
    }
    return span;
}

static struct span span_of_part(const struct mesh *mesh, mat4s to_corner, double nearest, bool orthographic)
{
    struct span span = empty;
    vec4s row = glms_mat4_transpose(to_corner).col[2];
    for (const float *point = mesh->points; point < mesh->points + 3 * mesh->vertices.rows; point += 3) {
        double distance = row.x * point[0] + row.y * point[1] + row.z * point[2] + row.w;
        span = joined(span, (struct span){distance, distance});
    }
    if (span.far < nearest)
        return empty;
    /* Mostly that is close enough. */
    if (!orthographic && span.near > nearest && span.far < GOOD_RATIO / 8.0 * span.near)
        return span;
    struct placed_vertex *vertices = memory_resize(NULL, mesh->vertices.rows, sizeof *vertices);
    for (size_t i = 0; i < mesh->vertices.rows; i++) {
        vec4s at = glms_mat4_mulv(to_corner, glms_vec4(vec3_at(mesh->points, i), 1));
        struct corner corner = corner_of(at);
        vertices[i] = (struct placed_vertex){at, isfinite(at.x + at.y + at.z) ? 0 : 1U << SIDES};
        for (int side = 0; side < SIDES; side++)
            vertices[i].outside |= (unsigned)(room(&corner, side, nearest) < 0) << side;
    }
    span = empty;
    for (size_t r = 0; r < mesh->range_count; r++)
        span = joined(span, span_of_range(mesh, &mesh->ranges[r], vertices, nearest));
    free(vertices);
    return span;
}

static int nearer_first(const void *a, const void *b)
{
    const struct span *first = a, *second = b;
    return (first->near > second->near) - (first->near < second->near);
}

/* The distance, in a gap between the instances, that best shares the buffer out between both sides; or 0. */
static double find_split(const struct span *spans, size_t count, struct span whole)
{
    struct span *sorted = memory_resize(NULL, count, sizeof *sorted);
    qsort(memcpy(sorted, spans, count * sizeof *sorted), count, sizeof *sorted, nearer_first);
    double best = 0, least_ratio = whole.far / whole.near / 4, reached = 0;
    for (size_t i = 0; i < count && sorted[i].near < whole.far; reached = fmax(reached, sorted[i++].far)) {
        double split = sorted[i].near * CLEARANCE, ratio = fmax(reached / whole.near, whole.far / split);
        /* The further ones are clipped at half of it, which must not be nearer than the near plane. */
        if (reached < split && split > 2 * whole.near && ratio < least_ratio) {
            best = split;
            least_ratio = ratio;
        }
    }
    free(sorted);
    return best;
}

/* Where the camera's own planes clip. One that was not given only keeps depths in bounds. */
static struct span limits_of(const struct framing *framing, bool orthographic)
{
    const struct camera *camera = &framing->camera;
    const struct viewpoint *seen = &framing->viewpoint;
    double near = !orthographic ? fmin(seen->near, seen->far * 1e-5) : camera->exact ? 0 : -INFINITY;
    return (struct span){camera_gives(camera, CAMERA_NEAR) ? seen->near : near,
                         camera_gives(camera, CAMERA_FAR) ? seen->far : INFINITY};
}

void depth_planes_fit(struct depth_planes *planes, const struct instances *instances, const struct pose *poses,
                      const struct framing *framing, mat4s turn)
{
    mat4s projection = framing->viewpoint.projection;
    bool orthographic = projection.m33 == 1;
    projection.m22 = -1;
    projection.m32 = 0;
    struct span limits = limits_of(framing, orthographic), whole = empty;
    struct span *spans = memory_resize(NULL, instances->count + 1, sizeof *spans);
    for (size_t i = 0; i < instances->count; i++) {
        const struct posed_part *part = &poses[instances->items[i].object].parts[instances->items[i].part];
        mat4s to_eye = glms_mat4_mul(framing->viewpoint.view, glms_mat4_mul(turn, part->transform));
        spans[i] = part->mesh->points
                       ? span_of_part(part->mesh, glms_mat4_mul(projection, to_eye), limits.near, orthographic)
                       : empty;
        whole = joined(whole, spans[i]);
    }
    double pad = fmax(fmax(whole.far - whole.near, framing->extent.radius), 1e-3 * fabs(whole.far));
    whole.near = fmax(limits.near, orthographic ? whole.near - pad : whole.near * CLEARANCE);
    whole.far = fmin(limits.far, orthographic ? whole.far + pad : whole.far * 2);
    planes->narrowed = whole.near < whole.far && isfinite(whole.far - whole.near);
    planes->terms = camera_depth_terms(orthographic, whole.near, whole.far, -1, 1);
    bool poor = planes->narrowed && !orthographic && whole.far > POOR_RATIO * whole.near;
    /* The depth under a user's shader is read back from the buffer, with one pair of terms. */
    for (size_t i = 0; i < instances->group_count; i++)
        poor &= !object_has_own_shader(instances->groups[i].given->object);
    double split = poor ? find_split(spans, instances->count, whole) : 0;
    planes->by_instance = split > 0 ? memory_resize(NULL, instances->count, sizeof *planes->by_instance) : NULL;
    for (size_t i = 0; split > 0 && i < instances->count; i++)
        planes->by_instance[i] = spans[i].near < split ? camera_depth_terms(false, whole.near, split, -1, 0)
                                                       : camera_depth_terms(false, split, whole.far, 0, 1);
    free(spans);
}

void depth_planes_finish(struct depth_planes *planes)
{
    free(planes->by_instance);
    *planes = (struct depth_planes){0};
}
