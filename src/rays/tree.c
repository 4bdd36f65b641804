#include "rays/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/library.h"
#include "base/text.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define EMBREE "4"
#define EMBREE_PACKAGE "libembree4-4"
typedef struct RTCRayQueryContext ray_context;
#else
#include <embree3/rtcore.h>
#define EMBREE "3"
#define EMBREE_PACKAGE "libembree3-3"
typedef struct RTCIntersectContext ray_context;
#endif

/* clang-format off */
#define FUNCTIONS(X) \
    X(rtcNewDevice) X(rtcReleaseDevice) X(rtcGetDeviceError) X(rtcNewScene) X(rtcReleaseScene) X(rtcSetSceneFlags) \
    X(rtcCommitScene) X(rtcNewGeometry) X(rtcReleaseGeometry) X(rtcSetNewGeometryBuffer) X(rtcCommitGeometry) \
    X(rtcAttachGeometry) X(rtcSetGeometryIntersectFilterFunction) X(rtcPointQuery) X(rtcIntersect1)
/* clang-format on */
LIBRARY_DEFINE(embree, FUNCTIONS);

struct tree {
    RTCDevice device;
    RTCScene scene;
};

struct hit_query {
    ray_context context; /* first, since it is all that Embree hands back */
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

static void fill_buffer(RTCGeometry geometry, enum RTCBufferType type, enum RTCFormat format, const void *rows,
                        size_t count)
{
    enum { ROW = 12 };
    void *buffer = embree.rtcSetNewGeometryBuffer(geometry, type, 0, format, ROW, count);
    if (buffer)
        memcpy(buffer, rows, count * ROW);
}

/* Embree's calls take the NULL of an earlier one that failed, and the device keeps the first error. */
static void build(struct tree *tree, const struct tree_desc *desc)
{
    tree->scene = embree.rtcNewScene(tree->device);
    embree.rtcSetSceneFlags(tree->scene, RTC_SCENE_FLAG_ROBUST);
    RTCGeometry geometry = embree.rtcNewGeometry(tree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    fill_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, desc->points, desc->point_count);
    fill_buffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, desc->triangles, desc->triangle_count);
    embree.rtcSetGeometryIntersectFilterFunction(geometry, filter_hit);
    embree.rtcCommitGeometry(geometry);
    embree.rtcAttachGeometry(tree->scene, geometry);
    embree.rtcReleaseGeometry(geometry);
    embree.rtcCommitScene(tree->scene);
}

struct tree *tree_create(const struct tree_desc *desc, struct error *err)
{
    const struct library library = {"libembree" EMBREE ".so." EMBREE, desc->purpose, EMBREE_PACKAGE, embree_names,
                                    &embree};
    if (!library_open(&library, err))
        return NULL;
    struct arena arena = {0};
    struct tree *tree = memory_zeroed(1, sizeof *tree);
    tree->device = embree.rtcNewDevice(text_format(&arena, "threads=%d", desc->threads > 1 ? desc->threads : 1));
    arena_finish(&arena);
    if (tree->device)
        build(tree, desc);
    enum RTCError failure = embree.rtcGetDeviceError(tree->device);
    if (tree->device && failure == RTC_ERROR_NONE)
        return tree;
    if (failure == RTC_ERROR_OUT_OF_MEMORY || memory_is_short())
        error_machine(err, ERROR_OUT_OF_MEMORY " in Embree, with %zu triangles", desc->triangle_count);
    else
        error_machine(err, "Embree failed with its error %d, on %zu triangles", failure, desc->triangle_count);
    tree_destroy(tree);
    return NULL;
}

void tree_destroy(struct tree *tree)
{
    if (tree && tree->scene)
        embree.rtcReleaseScene(tree->scene);
    if (tree && tree->device)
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
#if RTC_VERSION_MAJOR >= 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    rtcInitRayQueryContext(&query.context);
    arguments.context = &query.context;
    embree.rtcIntersect1(tree->scene, &ray, &arguments);
#else
    rtcInitIntersectContext(&query.context);
    embree.rtcIntersect1(tree->scene, &query.context, &ray);
#endif
}
