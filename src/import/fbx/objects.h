/* What the records describe: objects with properties, and connections between them. */
#pragma once

#include "import/fbx/records.h"

struct fbx_property {
    struct word name; /* a member of a compound is "Compound|member" */
    double numbers[4];
    size_t count;
    struct word text;
};

struct fbx_properties {
    struct fbx_property *items; /* by name */
    size_t count;
};

/* From a source, such as a texture, to a destination, such as a material. */
struct fbx_connection {
    struct fbx_object *source, *destination;
    struct word property; /* the destination's; empty if it is to the whole object */
    const struct fbx_connection *next_source, *next_destination; /* in the file's order */
};

struct fbx_object {
    const struct fbx_record *record;
    struct word class, subclass; /* "Geometry" and "Mesh" */
    struct word name;
    const struct fbx_connection *sources, *destinations;
    struct fbx_properties properties; /* once fbx_own_properties has read them */
    bool properties_read;
    int node;  /* of a Model, in the model that is made; otherwise -1 */
    bool read; /* by the one reader of its class, which keeps what it made of it here */
    void *made;
};

struct fbx_scene {
    struct fbx_file file;
    struct arena arena;
    struct fbx_object **objects;
    size_t object_count;
    struct fbx_connection *connections;
    size_t connection_count;
    struct fbx_object settings;
    bool is_legacy;       /* from before version 6 */
    struct map by_id;     /* from version 7 a number, and before that a class and a name */
    struct map templates; /* objects that hold the default properties of each class */
};

bool fbx_scene_read(struct fbx_scene *scene);
void fbx_scene_finish(struct fbx_scene *scene);

/* The one that an id, or a value such as "Model::Cube", stands for; or NULL. */
struct fbx_object *fbx_find_object(const struct fbx_scene *scene, struct word class, struct fbx_value id);

/* Each source or destination of one class, which may be NULL for any. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `link` is declared */
#define FBX_EACH_SOURCE(link, object, class)                                                \
    for (const struct fbx_connection *link = fbx_sources((object)->sources, class); (link); \
         (link) = fbx_sources((link)->next_source, class))
#define FBX_EACH_DESTINATION(link, object, class)                                                     \
    for (const struct fbx_connection *link = fbx_destinations((object)->destinations, class); (link); \
         (link) = fbx_destinations((link)->next_destination, class))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The first such connection from this one on; or NULL. */
const struct fbx_connection *fbx_sources(const struct fbx_connection *link, const char *class);
const struct fbx_connection *fbx_destinations(const struct fbx_connection *link, const char *class);

/* The first source of a class; or NULL. */
struct fbx_object *fbx_source(const struct fbx_object *object, const char *class);

struct fbx_properties fbx_own_properties(struct fbx_scene *scene, struct fbx_object *object);

/* Each is NULL if there is none. The second also looks among the defaults of the object's class. */
const struct fbx_property *fbx_own_property(struct fbx_scene *scene, struct fbx_object *object, struct word name);
const struct fbx_property *fbx_property(struct fbx_scene *scene, struct fbx_object *object, const char *name);

/* What is not finite counts as not given. */
double fbx_scalar(struct fbx_scene *scene, struct fbx_object *object, const char *name, double otherwise);
vec3s fbx_vector(struct fbx_scene *scene, struct fbx_object *object, const char *name, float otherwise);

/* The part of a property's name after its compounds'. */
struct word fbx_member_name(struct word name);

/* One of `count` values from 0. */
int fbx_enum(struct fbx_scene *scene, struct fbx_object *object, const char *name, int count, int otherwise);

static inline struct word fbx_word(const char *text)
{
    return (struct word){text, strlen(text)};
}

/* The property that a member of a take's `Transform` channel stands for. */
struct word fbx_transform_property(struct word channel);

/* For legacy.c, which adds the objects of a file from before version 6. */
struct fbx_object *fbx_add_object(struct fbx_scene *scene, const struct fbx_record *record, struct word class);
void fbx_connect(struct fbx_scene *scene, struct fbx_object *source, struct fbx_object *destination,
                 struct word property);
void fbx_add_property(struct fbx_scene *scene, struct fbx_object *object, struct fbx_property property);
void fbx_read_numbers(struct fbx_values values, struct fbx_property *property);
void fbx_legacy_read(struct fbx_scene *scene);
