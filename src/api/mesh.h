/* A model that objects share: a caller's vertices, a primitive or a file. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "api/call.h"
#include "model/model.h"

struct glshot_mesh {
    atomic_size_t references;
    pthread_rwlock_t lock; /* held for reading while it is drawn */
    struct model model;
    bool creases;
    struct warnings warnings; /* from importing */
    struct arena arena;
};

/* With no model yet, and one reference. */
struct glshot_mesh *mesh_allocate(void);
void mesh_release(struct glshot_mesh *mesh);
