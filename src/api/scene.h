/* A scene that a caller holds, and edits through its objects. */
#pragma once

#include <sys/queue.h>

#include "api/mesh.h"
#include "scene/setup.h"

struct glshot_object {
    struct glshot_scene *scene;
    TAILQ_ENTRY(glshot_object) link;
    struct object object;
    struct rows matrix;
    struct glshot_mesh *mesh; /* NULL if it was loaded with the scene */
    struct digest mesh_key;   /* optional: among the scene's named meshes */
    struct arena arena;
};

struct glshot_scene {
    pthread_mutex_t lock;
    struct scene scene;
    struct reach_options reach;

    TAILQ_HEAD(, glshot_object) objects;
    size_t count;
    uint64_t listed;     /* the count of edits to lists at which the scene's own was last made from those */
    struct object *list; /* that one */
    struct map named;    /* meshes by the digests of their `mesh` keys, while an object has them */
    uint32_t *free_ids, last_id;
    size_t free_id_count;

    struct lights own_lights;
    struct digest lights; /* of the setting that stands in for those, if one does */
};

/* Locks it and its meshes, and brings the engine's scene up to date. */
void scene_begin_drawing(struct glshot_scene *scene);
void scene_end_drawing(struct glshot_scene *scene);

/* NULL gives it its own again. */
bool scene_use_lights(struct glshot_scene *scene, const struct node *lights, struct reader *reader);

/* Those of the models that have been added. */
void scene_add_warnings(const struct glshot_scene *scene, const struct setup *setup, struct warnings *warnings);

/* A new one at the end of the list, with an id of its own. It takes the arena over. */
struct glshot_object *scene_append(struct glshot_scene *scene, const struct object *object, struct arena *arena);
void scene_release_object(struct glshot_object *object);
