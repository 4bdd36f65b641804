#include "rays/hierarchy.h"

#include <stdlib.h>

#include "base/memory.h"
#include "rays/embree.h"

#define PURPOSE "traced pictures"

struct hierarchy {
    RTCDevice device;
    RTCScene scene;
};

/* Embree picks its code by what the CPU has, and takes reciprocals from it, which each maker approximates in its own
 * way. */
bool hierarchy_identify(struct hierarchy_library *out, struct error *err)
{
    RTCDevice device = embree_open(1, PURPOSE, err);
    if (!device)
        return false;
    for (int i = 0; i < 3; i++)
        out->version[i] = (int)embree.rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_VERSION_MAJOR + i);
    embree.rtcReleaseDevice(device);
    out->identity = digest_of(out->version, sizeof out->version);
#if defined(__x86_64__)
    const bool facts[] = {__builtin_cpu_supports("sse4.2"), __builtin_cpu_supports("avx"),
                          __builtin_cpu_supports("avx2"), __builtin_cpu_supports("avx512vl"), __builtin_cpu_is("amd")};
    out->identity = digest_add(out->identity, facts, sizeof facts);
#endif
    return true;
}

static void add_mesh(RTCDevice device, RTCScene scene, size_t id, const struct hierarchy_mesh *mesh,
                     const float *matrix)
{
    const struct embree_triangles triangles = {mesh->points, mesh->point_count, mesh->corners, mesh->triangle_count,
                                               matrix};
    embree_add_triangles(device, scene, (unsigned)id, &triangles);
}

struct mesh_use {
    size_t instances;
    RTCScene scene; /* optional */
};

/* Rays are quickest through one level, so a mesh is copied for each instance unless that would take much memory. */
static bool is_worth_sharing(const struct hierarchy_desc *desc, const struct mesh_use *use, size_t mesh)
{
    enum { MOST_COPIED = 1000000 };
    return (use->instances - 1) * desc->meshes[mesh].triangle_count > MOST_COPIED / desc->mesh_count;
}

static void add_instance(const struct hierarchy *hierarchy, const struct hierarchy_desc *desc, size_t id,
                         struct mesh_use *use)
{
    const struct hierarchy_instance *instance = &desc->instances[id];
    const struct hierarchy_mesh *mesh = &desc->meshes[instance->mesh];
    if (instance->singular || !is_worth_sharing(desc, use, instance->mesh)) {
        add_mesh(hierarchy->device, hierarchy->scene, id, mesh, instance->matrix);
        return;
    }
    if (!use->scene) {
        use->scene = embree_new_scene(hierarchy->device);
        add_mesh(hierarchy->device, use->scene, 0, mesh, NULL);
        embree_build(use->scene, desc->threads);
    }
    RTCGeometry geometry = embree.rtcNewGeometry(hierarchy->device, RTC_GEOMETRY_TYPE_INSTANCE);
    embree.rtcSetGeometryInstancedScene(geometry, use->scene);
    embree.rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, instance->matrix);
    embree_attach(hierarchy->scene, (unsigned)id, geometry);
}

struct hierarchy *hierarchy_create(const struct hierarchy_desc *desc, struct error *err)
{
    RTCDevice device = embree_open(desc->threads, PURPOSE, err);
    if (!device)
        return NULL;
    struct hierarchy *hierarchy = memory_zeroed(1, sizeof *hierarchy);
    *hierarchy = (struct hierarchy){device, embree_new_scene(device)};
    struct mesh_use *uses = memory_zeroed(desc->mesh_count, sizeof *uses);
    for (size_t i = 0; i < desc->instance_count; i++)
        uses[desc->instances[i].mesh].instances++;
    for (size_t i = 0; i < desc->instance_count; i++)
        add_instance(hierarchy, desc, i, &uses[desc->instances[i].mesh]);
    embree_build(hierarchy->scene, desc->threads);
    size_t triangles = 0;
    for (size_t i = 0; i < desc->mesh_count; i++) {
        triangles += desc->meshes[i].triangle_count;
        if (uses[i].scene)
            embree.rtcReleaseScene(uses[i].scene);
    }
    free(uses);
    if (embree_check(device, triangles, err))
        return hierarchy;
    hierarchy_destroy(hierarchy);
    return NULL;
}

void hierarchy_destroy(struct hierarchy *hierarchy)
{
    if (hierarchy && hierarchy->scene)
        embree.rtcReleaseScene(hierarchy->scene);
    if (hierarchy)
        embree.rtcReleaseDevice(hierarchy->device);
    free(hierarchy);
}

struct query {
    embree_context context; /* first, since it is all that Embree hands back */
    ray_filter *filter;
    void *user;
};

static struct ray_hit hit_of(const struct RTCRay *ray, const struct RTCHit *hit)
{
    return (struct ray_hit){hit->instID[0] == RTC_INVALID_GEOMETRY_ID ? hit->geomID : hit->instID[0], hit->primID,
                            hit->u, hit->v, ray->tfar};
}

/* A packet of one ray is laid out as a single one is. */
static void apply_filter(const struct RTCFilterFunctionNArguments *arguments)
{
    const struct query *query = (const struct query *)arguments->context;
    struct ray_hit hit = hit_of((const struct RTCRay *)arguments->ray, (const struct RTCHit *)arguments->hit);
    if (!query->filter(query->user, &hit))
        arguments->valid[0] = 0;
}

INLINED void cast(const struct hierarchy *hierarchy, const struct ray *ray, struct query query, bool any,
                  struct RTCRayHit *out)
{
    const float4 o = ray->origin, d = ray->direction;
    out->ray = (struct RTCRay){o[0], o[1], o[2], ray->near, d[0], d[1], d[2], 0, ray->far, UINT32_MAX};
    out->hit.geomID = out->hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    embree_cast(hierarchy->scene, &query.context, query.filter ? apply_filter : NULL, any, out);
}

bool hierarchy_intersect(const struct hierarchy *hierarchy, const struct ray *ray, ray_filter *filter, void *user,
                         struct ray_hit *out)
{
    struct RTCRayHit found;
    cast(hierarchy, ray, (struct query){.filter = filter, user}, false, &found);
    if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return false;
    *out = hit_of(&found.ray, &found.hit);
    return true;
}

bool hierarchy_occludes(const struct hierarchy *hierarchy, const struct ray *ray, ray_filter *filter, void *user)
{
    struct RTCRayHit found;
    cast(hierarchy, ray, (struct query){.filter = filter, user}, true, &found);
    return found.ray.tfar < 0;
}
