/* Embree, 3 or 4, which is opened when the first device is made. Only this folder includes it. */
#pragma once

#include <stdint.h>

#include "base/system/library.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
typedef struct RTCRayQueryContext embree_context;
#define EMBREE_QUERY_FILTERS RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS
#else
#include <embree3/rtcore.h>
typedef struct RTCIntersectContext embree_context;
#define EMBREE_QUERY_FILTERS RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION
#endif

/* clang-format off */
#define EMBREE_FUNCTIONS(X) \
    X(rtcNewDevice) X(rtcReleaseDevice) X(rtcGetDeviceError) X(rtcGetDeviceProperty) X(rtcNewScene) X(rtcReleaseScene) \
    X(rtcSetSceneFlags) X(rtcJoinCommitScene) X(rtcNewGeometry) X(rtcReleaseGeometry) X(rtcSetNewGeometryBuffer) \
    X(rtcSetGeometryInstancedScene) X(rtcSetGeometryTransform) X(rtcCommitGeometry) X(rtcAttachGeometryByID) \
    X(rtcPointQuery) X(rtcIntersect1) X(rtcOccluded1)
/* clang-format on */

extern struct embree_functions {
    EMBREE_FUNCTIONS(LIBRARY_POINTER)
} embree;

/* It starts no threads of its own, so the process can still fork. `purpose` is for a message, such as "comparisons of
 * models". NULL on failure. */
RTCDevice embree_open(int threads, const char *purpose, struct error *err);

/* Embree's calls take the NULL of an earlier one that failed, and the device keeps the first error for embree_check. */
RTCScene embree_new_scene(RTCDevice device);

/* Both arrays have rows of three. `matrix` is optional: 16 floats in columns, which the points are taken through. */
struct embree_triangles {
    const float *points;
    size_t point_count;
    const uint32_t *corners;
    size_t count;
    const float *matrix;
};

void embree_add_triangles(RTCDevice device, RTCScene scene, unsigned id, const struct embree_triangles *triangles);

/* Commits the geometry, and hands it over to the scene. */
void embree_attach(RTCScene scene, unsigned id, RTCGeometry geometry);

/* On as many threads as the device was opened for, or on one. */
void embree_build(RTCScene scene, int threads);
bool embree_check(RTCDevice device, size_t triangles, struct error *err);

/* `filter` is optional, and gets the context. With `any`, a hit only makes the ray's `tfar` negative. */
static inline void embree_cast(RTCScene scene, embree_context *context, RTCFilterFunctionN filter, bool any,
                               struct RTCRayHit *ray)
{
#if RTC_VERSION_MAJOR >= 4
    const enum RTCRayQueryFlags flags = filter ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : RTC_RAY_QUERY_FLAG_NONE;
    rtcInitRayQueryContext(context);
    if (any)
        embree.rtcOccluded1(scene, &ray->ray,
                            &(struct RTCOccludedArguments){flags, RTC_FEATURE_FLAG_ALL, context, filter});
    else
        embree.rtcIntersect1(scene, ray, &(struct RTCIntersectArguments){flags, RTC_FEATURE_FLAG_ALL, context, filter});
#else
    rtcInitIntersectContext(context);
    context->filter = filter;
    if (any)
        embree.rtcOccluded1(scene, context, &ray->ray);
    else
        embree.rtcIntersect1(scene, context, ray);
#endif
}
