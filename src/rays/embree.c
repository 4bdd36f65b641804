#include "rays/embree.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/parallel.h"

#if RTC_VERSION_MAJOR >= 4
#define EMBREE_FILE "libembree4.so.4"
#define EMBREE_PACKAGE "libembree4-4"
#else
#define EMBREE_FILE "libembree3.so.3"
#define EMBREE_PACKAGE "libembree3-3"
#endif

struct embree_functions embree;

RTCDevice embree_open(int threads, const char *purpose, struct error *err)
{
    static const char *const names[] = {EMBREE_FUNCTIONS(LIBRARY_NAME) NULL};
    if (!library_open(&(struct library){EMBREE_FILE, purpose, EMBREE_PACKAGE, names, &embree}, err))
        return NULL;
    char options[64];
    threads = threads > 1 ? threads : 1;
    snprintf(options, sizeof options, "threads=%d,user_threads=%d", threads, threads);
    RTCDevice device = embree.rtcNewDevice(options);
    if (!device)
        embree_check(NULL, 0, err);
    return device;
}

RTCScene embree_new_scene(RTCDevice device)
{
    RTCScene scene = embree.rtcNewScene(device);
    embree.rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | EMBREE_QUERY_FILTERS);
    return scene;
}

void embree_attach(RTCScene scene, unsigned id, RTCGeometry geometry)
{
    embree.rtcCommitGeometry(geometry);
    embree.rtcAttachGeometryByID(scene, geometry, id);
    embree.rtcReleaseGeometry(geometry);
}

void embree_add_triangles(RTCDevice device, RTCScene scene, unsigned id, const struct embree_triangles *triangles)
{
    enum { ROW = 12 };
    RTCGeometry geometry = embree.rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *points = embree.rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, ROW,
                                                   triangles->point_count);
    void *corners =
        embree.rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, ROW, triangles->count);
    if (points && corners) {
        memcpy(points, triangles->points, triangles->point_count * ROW);
        memcpy(corners, triangles->corners, triangles->count * ROW);
    }
    const float *m = triangles->matrix, *from = triangles->points;
    for (size_t i = 0; points && m && i < triangles->point_count; i++, from += 3)
        for (size_t c = 0; c < 3; c++)
            points[3 * i + c] = m[c] * from[0] + m[4 + c] * from[1] + m[8 + c] * from[2] + m[12 + c];
    embree_attach(scene, id, geometry);
}

static void join_build(void *scene, size_t thread)
{
    (void)thread;
    embree.rtcJoinCommitScene(scene);
}

void embree_build(RTCScene scene, int threads)
{
    parallel_for(threads > 1 ? (size_t)threads : 1, threads, join_build, scene);
}

bool embree_check(RTCDevice device, size_t triangles, struct error *err)
{
    enum RTCError failure = embree.rtcGetDeviceError(device);
    if (device && failure == RTC_ERROR_NONE)
        return true;
    if (failure == RTC_ERROR_OUT_OF_MEMORY || memory_is_short())
        return error_machine(err, ERROR_OUT_OF_MEMORY " in Embree, with %zu triangles", triangles);
    return error_machine(err, "Embree failed with its error %d, on %zu triangles", failure, triangles);
}
