/* A C interface to Open CASCADE, which reads STEP and IGES and meshes their faces. It is a shared object of its own,
 * built from module/, which glshot embeds and opens when first needed. It opens no file, and prints nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CAD_MAX_DEPTH = 256, CAD_MAX_NODES = 1000000 };

struct cad_file {
    const char *path;
    const char *text; /* NULL if the file is missing */
    size_t size;
};

enum cad_report {
    CAD_HIDDEN_DRAWN,
    CAD_LEFT_OUT,
    /* These end the reading. */
    CAD_DAMAGED,
    CAD_PAST_LIMIT,
    CAD_OUT_OF_MEMORY,
    CAD_MACHINE_FAILED,
};

/* In millimetres. Its arrays last as long as the call that they are given to. */
struct cad_mesh {
    bool lines; /* or else triangles */
    size_t rows, index_count, edge_count;
    const float *points;
    const float *normals; /* optional; a zero one is unknown */
    const uint32_t *indices;
    const uint32_t *edges; /* optional: pairs of vertices */
};

/* The colour of the vertices from the run before up to `end`. */
struct cad_run {
    size_t end;
    bool coloured;
    float colour[4]; /* linear */
};

/* What the module calls. Each `add` function numbers what it is given, from 0. */
struct cad_host {
    void *user;
    int threads;
    void (*parallel_for)(size_t count, int threads, void (*run)(void *user, size_t index), void *user);
    /* Finds the file that the one at `from` names. What it gives lasts to the end. False ends the reading. */
    bool (*open)(void *user, const char *from, const char *name, struct cad_file *out);
    void (*report)(void *user, enum cad_report kind, const char *path, int line, const char *text);
    void (*add_node)(void *user, const char *name, int parent, const double matrix[16]);
    void (*add_mesh)(void *user, const struct cad_mesh *mesh);
    void (*add_surface)(void *user, size_t mesh, const struct cad_run *runs, size_t count);
    void (*add_part)(void *user, int node, size_t surface);
};

/* The contents decide the format. Any thread may call it, and they take turns. */
bool cad_module_read(const struct cad_host *host, const struct cad_file *file);

#ifdef __cplusplus
}
#endif
