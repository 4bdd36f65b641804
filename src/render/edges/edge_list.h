/* The edges of a mesh that can get a line. */
#pragma once

#include "model/model.h"
#include "model/topology/weld.h"

/* Which way round the triangles on one side of an edge are. Back to back, they are both. */
enum { WINDS_FORWARD = 1, WINDS_BACKWARD = 2, WINDS_BOTH = 3 };

/* How far the faces at an edge must turn for it to be a crease. */
enum crease_rule { CREASE_FACETED, CREASE_SMOOTH_SHADED, CREASE_NEVER };

struct listed_edge {
    uint32_t ends[2];
    uint32_t opposite[2]; /* the third corner of the triangle on each side */
    uint8_t winding[2];   /* 0 beyond a border */
    bool smooth;          /* it gets a line only while it is on a silhouette */
    uint8_t crease;       /* an enum crease_rule */
};

/* Whether it is one, if these are the unit normals from its ends to each opposite corner. */
bool edge_list_is_crease(const struct listed_edge *edge, vec3s first, vec3s second);

struct edge_list {
    struct welded mesh;
    const struct listed_edge *edges;
    size_t edge_count;
};

struct edge_list_request {
    const struct mesh *mesh;
    const struct surface *surface; /* that it has the vertices of */
    bool only_occludes;            /* no edges are wanted */
    bool borders;
};

struct edge_list edge_list_make(const struct edge_list_request *request, struct arena *arena);
