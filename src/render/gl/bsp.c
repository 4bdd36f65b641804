#include "render/gl/bsp.h"

#include <cglm/struct/vec2.h>
#include <stdlib.h>

/* Of a corner, as a share of its distance from the eye. */
#define ROUNDING 2e-6F

/* A triangle, a line or a point. The last two repeat a corner. */
struct primitive {
    vec3s corners[3]; /* in the eye's space */
    float area;       /* roughly, in pixels */
    float low, high;  /* along the direction that is being tried */
    uint32_t instance, index;
};

struct cutter {
    const struct posed_instance *instances;
    const uint32_t **indices; /* of each instance's primitives; NULL if its vertices are in order */
    struct primitive *primitives;
    size_t count;
    vec2s low, high; /* of all, in pixels */
    bool orthographic, only_triangles;
    double layer_area; /* of one layer that covers them all */
    double area;       /* of the leaf that is being gathered */
    size_t first, end; /* its primitives */
    leaf_visitor *visit;
    void *user;
};

static size_t corners_of(const struct mesh *mesh)
{
    return mesh_has_surface(mesh) ? 3 : mesh->ranges[0].mode == DRAW_LINES ? 2 : 1;
}

static size_t primitives_in(const struct mesh *mesh)
{
    return mesh_has_surface(mesh) ? mesh_triangle_count(mesh) : mesh->ranges[0].count / corners_of(mesh);
}

static uint32_t vertex_of(const uint32_t *indices, size_t corner)
{
    return indices ? indices[corner] : (uint32_t)corner;
}

static vec2s to_pixels(struct cutter *cutter, const struct builtin_state *state, vec3s point)
{
    vec4s clip = glms_mat4_mulv(state->viewpoint.projection, glms_vec4(point, 1));
    vec2s at = glms_vec2_clamp(glms_vec2_divs((vec2s){{clip.x, clip.y}}, fmaxf(clip.w, 1e-20F)), -1, 1);
    at = glms_vec2_mul(at, (vec2s){{(float)state->size.width / 2, (float)state->size.height / 2}});
    cutter->low = glms_vec2_minv(cutter->low, at);
    cutter->high = glms_vec2_maxv(cutter->high, at);
    return at;
}

/* Returns their area. */
static double add_primitives(struct cutter *cutter, const struct builtin_state *state, uint32_t instance)
{
    enum { POINT_AREA = 4 };
    const struct mesh *mesh = cutter->instances[instance].draw->mesh;
    const mat4s to_eye = glms_mat4_mul(state->viewpoint.view, state->model);
    const float *points = cutter->instances[instance].part->mesh->points;
    size_t corners = corners_of(mesh);
    double area = 0;
    for (uint32_t index = 0, count = (uint32_t)primitives_in(mesh); index < count; index++) {
        struct primitive *added = &cutter->primitives[cutter->count++];
        vec2s at[3];
        *added = (struct primitive){.instance = instance, .index = index};
        for (size_t c = 0; c < 3; c++) {
            uint32_t vertex = vertex_of(cutter->indices[instance], index * corners + c % corners);
            at[c] = to_pixels(cutter, state, added->corners[c] = glms_mat4_mulv3(to_eye, vec3_at(points, vertex), 1));
        }
        area += added->area = corners == 3
                                  ? fabsf(glms_vec2_cross(glms_vec2_sub(at[1], at[0]), glms_vec2_sub(at[2], at[0]))) / 2
                              : corners == 2 ? glms_vec2_distance(at[0], at[1])
                                             : POINT_AREA;
    }
    cutter->only_triangles &= corners == 3;
    return area;
}

static int in_list_order(const void *a, const void *b)
{
    const struct primitive *first = a, *second = b;
    if (first->instance != second->instance)
        return first->instance < second->instance ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

static void visit_leaf(struct cutter *cutter, bool flat)
{
    if (cutter->end == cutter->first)
        return;
    struct primitive *primitives = cutter->primitives + cutter->first;
    size_t count = cutter->end - cutter->first, listed = 0;
    struct posed_instance *list = NULL;
    uint32_t *indices = memory_resize(NULL, count, 3 * sizeof *indices), *next = indices;
    qsort(primitives, count, sizeof *primitives, in_list_order);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t instance = primitives[first].instance, *start = next;
        struct posed_instance part = cutter->instances[instance];
        size_t corners = corners_of(part.draw->mesh);
        for (; end < count && primitives[end].instance == instance; end++)
            for (size_t c = 0; c < corners; c++)
                *next++ = vertex_of(cutter->indices[instance], primitives[end].index * corners + c);
        part.indices = end - first < primitives_in(part.draw->mesh) ? start : NULL;
        part.index_count = (size_t)(next - start);
        *ARRAY_PUSH(list, listed) = part;
    }
    cutter->visit(cutter->user, list, listed, flat);
    cutter->first = cutter->end;
    cutter->area = 0;
    free(list);
    free(indices);
}

static int by_middle(const void *a, const void *b)
{
    const struct primitive *first = a, *second = b;
    float one = first->low + first->high, other = second->low + second->high;
    return one < other ? -1 : one > other ? 1 : in_list_order(a, b);
}

/* Sorts them along a direction, and returns how many lie before the plane that best halves their area; or 0. */
static size_t find_cut(struct primitive *primitives, size_t count, double area, vec3s direction)
{
    float rounding = 0;
    for (struct primitive *each = primitives; each < primitives + count; each++) {
        vec3s along = {0};
        for (int c = 0; c < 3; c++) {
            along.raw[c] = glms_vec3_dot(direction, each->corners[c]);
            rounding = fmaxf(rounding, ROUNDING * glms_vec3_norm_inf(each->corners[c]));
        }
        each->low = glms_vec3_min(along);
        each->high = glms_vec3_max(along);
    }
    qsort(primitives, count, sizeof *primitives, by_middle);
    float *lows = memory_resize(NULL, count, sizeof *lows), high = -INFINITY;
    for (size_t i = count; i-- > 0;)
        lows[i] = i + 1 < count ? fminf(lows[i + 1], primitives[i].low) : primitives[i].low;
    size_t cut = 0;
    double before = 0, best = area / 8; /* so that the cutting takes few rounds */
    for (size_t i = 1; i < count; i++) {
        const struct primitive *last = &primitives[i - 1];
        before += last->area;
        high = fmaxf(high, last->high);
        /* The two sides may touch, but those in one plane stay together. */
        bool apart = high <= lows[i] + rounding && last[1].low + last[1].high > last->low + last->high + 4 * rounding;
        if (apart && fmin(before, area - before) > best) {
            best = fmin(before, area - before);
            cut = i;
        }
    }
    free(lows);
    return cut;
}

/* Depth comes first, and is all that can divide lines and points, which have a width. Then come triangles' normals. */
static vec3s direction_to_try(const struct primitive *primitives, size_t count, size_t attempt)
{
    const vec3s *corners = primitives[attempt * count / 4].corners;
    return attempt ? vec3_unit(
                         glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0])))
                   : GLMS_ZUP;
}

static void reverse(struct primitive *primitives, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        struct primitive spare = primitives[i];
        primitives[i] = primitives[count - 1 - i];
        primitives[count - 1 - i] = spare;
    }
}

static bool is_flat(const struct primitive *primitives, size_t count)
{
    vec3s normal = direction_to_try(primitives, count, 1), origin = primitives[count / 4].corners[0];
    bool flat = glms_vec3_norm2(normal) > 0;
    for (size_t i = 0; flat && i < 3 * count; i++) {
        vec3s corner = primitives[i / 3].corners[i % 3];
        flat = fabsf(glms_vec3_dot(normal, glms_vec3_sub(corner, origin))) <= ROUNDING * glms_vec3_norm_inf(corner);
    }
    return flat;
}

/* Takes the next `count` primitives. */
static void cut_up(struct cutter *cutter, size_t count)
{
    struct primitive *primitives = cutter->primitives + cutter->end;
    double area = 0;
    for (size_t i = 0; i < count; i++)
        area += primitives[i].area;
    bool flat = cutter->only_triangles && area > cutter->layer_area / 64 && is_flat(primitives, count);
    double enough = cutter->layer_area / (cutter->only_triangles ? 8 : 1);
    for (size_t attempt = 0; !flat && area > enough && attempt < (cutter->only_triangles ? 4 : 1); attempt++) {
        vec3s direction = direction_to_try(primitives, count, attempt);
        size_t cut = find_cut(primitives, count, area, direction);
        if (!cut)
            continue;
        float plane = -INFINITY;
        for (size_t i = 0; i < cut; i++)
            plane = fmaxf(plane, primitives[i].high);
        if (cutter->orthographic ? direction.z < 0 : plane > 0) { /* the eye is on the first side */
            reverse(primitives, count);
            cut = count - cut;
        }
        cut_up(cutter, cut);
        cut_up(cutter, count - cut);
        return;
    }
    if (flat || cutter->area + area > 2 * cutter->layer_area)
        visit_leaf(cutter, false);
    cutter->area += area;
    cutter->end += count;
    if (flat)
        visit_leaf(cutter, true);
}

/* Returns 0 if only the driver knows where some of them lie. */
static size_t count_primitives(const struct posed_instance *instances, size_t count)
{
    size_t total = 0;
    for (const struct posed_instance *each = instances; each < instances + count; each++) {
        const struct mesh *mesh = each->draw->mesh;
        if (!object_is_plain(each->draw->given->object) || mesh->kind != MESH_ORDINARY || !mesh->points ||
            (!mesh_has_surface(mesh) && (mesh->range_count > 1 || mesh->ranges[0].first)))
            return 0;
        total += primitives_in(mesh);
    }
    return total;
}

void bsp_visit(struct builtin_state state, const struct posed_instance *instances, size_t count, leaf_visitor *visit,
               void *user)
{
    enum { MOST_PRIMITIVES = 1 << 21, FEW_PRIMITIVES = 1000, FEW_LAYERS = 4 };
    size_t total = count_primitives(instances, count);
    total = total <= MOST_PRIMITIVES ? total : 0;
    struct cutter cutter = {instances,
                            memory_zeroed(count, sizeof(void *)),
                            memory_zeroed(total, sizeof(struct primitive)),
                            .low = {{INFINITY, INFINITY}},
                            .high = {{-INFINITY, -INFINITY}},
                            .orthographic = state.viewpoint.projection.m33 == 1,
                            .only_triangles = true,
                            .visit = visit,
                            .user = user};
    struct arena arena = {0};
    double area = 0;
    for (uint32_t i = 0; total && i < count; i++) {
        const struct mesh *mesh = instances[i].draw->mesh;
        cutter.indices[i] = mesh->indices;
        if (mesh_has_surface(mesh))
            mesh_triangles(mesh, &arena, &cutter.indices[i]);
        posing_select(&state, &instances[i]);
        area += add_primitives(&cutter, &state, i);
    }
    cutter.layer_area = ((double)cutter.high.x - cutter.low.x + 1) * (cutter.high.y - cutter.low.y + 1);
    if (total && isfinite(area) && (total <= FEW_PRIMITIVES || area > FEW_LAYERS * cutter.layer_area)) {
        cut_up(&cutter, total);
        visit_leaf(&cutter, false);
    } else {
        visit(user, instances, count, false);
    }
    arena_finish(&arena);
    free(cutter.indices);
    free(cutter.primitives);
}
