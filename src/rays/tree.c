#include "rays/tree.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "rays/embree.h"

struct tree {
    RTCDevice device;
    RTCScene scene;
};

struct hit_query {
    embree_context context; /* first, since it is all that Embree hands back */
    tree_hit_visitor *visit;
    void *user;
};

/* Each hit is refused, so that the ray goes on. A packet of one ray is laid out as a single one is. */
static void filter_hit(const struct RTCFilterFunctionNArguments *arguments)
{
    const struct hit_query *query = (const struct hit_query *)arguments->context;
    query->visit(query->user, ((const struct RTCHit *)arguments->hit)->primID,
                 ((const struct RTCRay *)arguments->ray)->tfar);
    arguments->valid[0] = 0;
}

struct tree *tree_create(const struct tree_desc *desc, struct error *err)
{
    RTCDevice device = embree_open(desc->threads, desc->purpose, err);
    if (!device)
        return NULL;
    struct tree *tree = memory_zeroed(1, sizeof *tree);
    *tree = (struct tree){device, embree_new_scene(device)};
    embree_add_triangles(device, tree->scene, 0,
                         &(struct embree_triangles){desc->points, desc->point_count, (const uint32_t *)desc->triangles,
                                                    desc->triangle_count});
    embree_build(tree->scene, desc->threads);
    if (embree_check(device, desc->triangle_count, err))
        return tree;
    tree_destroy(tree);
    return NULL;
}

void tree_destroy(struct tree *tree)
{
    if (tree && tree->scene)
        embree.rtcReleaseScene(tree->scene);
    if (tree)
        embree.rtcReleaseDevice(tree->device);
    free(tree);
}

struct near_query {
    tree_near_visitor *visit;
    void *user;
};

static bool offer_near(struct RTCPointQueryFunctionArguments *arguments)
{
    const struct near_query *query = arguments->userPtr;
    float radius = query->visit(query->user, arguments->primID);
    if (radius >= arguments->query->radius)
        return false;
    arguments->query->radius = radius;
    return true;
}

void tree_visit_near(const struct tree *tree, const float point[3], float radius, tree_near_visitor *visit, void *user)
{
    struct RTCPointQuery query = {.x = point[0], .y = point[1], .z = point[2], .radius = radius};
    struct RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    embree.rtcPointQuery(tree->scene, &query, &context, offer_near, &(struct near_query){visit, user});
}

void tree_visit_hits(const struct tree *tree, const float origin[3], const float direction[3], tree_hit_visitor *visit,
                     void *user)
{
    struct hit_query query = {.visit = visit, .user = user};
    struct RTCRayHit ray = {
        .ray = {origin[0], origin[1], origin[2], 0, direction[0], direction[1], direction[2], 0, INFINITY, UINT32_MAX},
        .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    embree_cast(tree->scene, &query.context, filter_hit, false, &ray);
}
