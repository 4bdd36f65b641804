/* Which of a mesh's corners share a tangent. */
#pragma once

#include "model/mesh.h"

/* What tangents are made from, besides the mesh's points. It has no padding. */
struct tangent_space {
    int uv_set;
    float transform[2][2]; /* rows that give the map's right and its up from (u, v) */
    int keeps_vertices;    /* none is split: each has the tangent of its first triangle */
};

#define NO_TANGENT_GROUP UINT32_MAX

struct tangent_face {
    vec3s tangent;  /* of any length */
    int8_t sign;    /* -1 if it is mirrored in the map. An unmapped one takes that of the first group to reach it. */
    bool unmapped;  /* it has no area in the map */
    bool collapsed; /* two of its corners lie in one place, so it joins nothing */
};

struct tangent_faces {
    struct tangent_face *items;
    const uint32_t *corners; /* the mesh's vertex at each */
    const uint32_t *firsts;  /* for each vertex: the first that is equal to it */
    size_t count, vertex_count;
};

struct tangent_faces tangent_faces_find(const struct mesh *mesh, const struct tangent_space *space,
                                        struct arena *arena);

struct tangent_groups {
    uint32_t *of_corner; /* or NO_TANGENT_GROUP */
    uint32_t *members;   /* the corners, group by group */
    int8_t *signs;       /* as those of their faces */
    size_t count, member_count;
};

struct tangent_groups tangent_groups_find(struct tangent_faces *faces, struct arena *arena);
