/* The edges of a mesh that can get a line. */
#pragma once

#include "model/model.h"
#include "model/topology/weld.h"

/* Which way round the triangles on one side of an edge are. Back to back, they are both. */
enum { WINDS_FORWARD = 1, WINDS_BACKWARD = 2, WINDS_BOTH = 3 };

struct listed_edge {
    uint32_t ends[2];
    uint32_t opposite[2]; /* the third corner of the triangle on each side */
    uint8_t winding[2];   /* 0 beyond a border */
    bool smooth;          /* it gets a line only while it is on a silhouette */
};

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
