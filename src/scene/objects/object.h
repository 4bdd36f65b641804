/* One thing in a scene: a model, where it stands, and how it is drawn. */
#pragma once

#include "glsl/request.h"
#include "model/model.h"
#include "scene/objects/read_material.h"
#include "scene/passes/buffers.h"
#include "scene/settings/view.h"

#define PRESET_EXTENSION ".glslp"
#define SHADER_EXTENSIONS ".frag .fs .fp .glsl " PRESET_EXTENSION

enum { MAX_ROTATIONS = 4, MAX_INSTANCES = 10000000 };

struct rotation {
    vec3s axis;
    double degrees, speed; /* speed in degrees a second */
};

struct rotations {
    struct rotation items[MAX_ROTATIONS];
    size_t count;
};

/* A matrix as users write it. */
struct rows {
    double at[4][4];
};

/* Rows of object_fields. Those before OBJECT_OWN_KEYS also serve a pass. */
enum object_key {
    OBJECT_SHADER,
    OBJECT_BIND,
    OBJECT_CULL,
    OBJECT_DEPTH,
    OBJECT_BLEND,
    OBJECT_DEPTH_FUNC,
    OBJECT_STENCIL,
    OBJECT_POLYGON_OFFSET,
    OBJECT_COLOR_MASK,
    OBJECT_PATCH,
    OBJECT_OWN_KEYS
};

struct object {
    struct place place;
    field_mask given;
    const char *name; /* optional */
    const struct model *model;
    vec3s scale, translate;
    struct rotations rotate;
    const struct rows *matrix; /* optional: in place of those three, and of the turn that sets a model upright */
    uint32_t id;               /* optional: in the id channel, in place of its number in the list */
    struct shader shader;      /* with no fragment stage, it is the built-in material */
    struct material_settings material;
    struct view view;
    struct entries bind;       /* text */
    struct entries attributes; /* numbers */
    /* A package's textures, which those of the view replace. One with a text only stands in, for that reason. */
    struct entries inputs;
    const char *part;    /* optional: its name in a package, which may go before an input's, as in `image.iChannel0` */
    double frame_period; /* optional: its shader's frame number starts again after so many */
    struct attributes instances;
    enum cull cull;
    enum depth depth;
    enum blend blend;
    struct draw_state state;
    int patch; /* vertices in each, for tessellation; 0 for three */
    struct buffer_feeds vertex_buffers, instance_buffers;
};

/* Reading `mesh` needs a struct model_files as the reader's context. */
extern const struct field object_fields[];

/* An object with every default, and no model. */
struct object object_blank(struct place place);

/* Gives the object the `fullscreen` primitive. */
void object_make_fullscreen(struct object *object, struct arena *arena);
bool object_is_fullscreen(const struct object *object);

static inline bool object_has_own_shader(const struct object *object)
{
    return object->shader.stages[shader_main_stage(&object->shader)] != NULL;
}

static inline bool object_gives(const struct object *object, enum object_key key)
{
    return object->given & FIELD_BIT(key);
}

/* Whether its model, its pose, its material and its culling say all about how it is drawn. */
bool object_is_plain(const struct object *object);

/* Whether its mesh may not be where it is drawn. */
static inline bool object_places_vertices(const struct object *object)
{
    bool places = object->vertex_buffers.count || object->instance_buffers.count || object->instances.rows;
    for (int stage = 0; stage < STAGE_FRAGMENT; stage++)
        places |= object->shader.stages[stage] != NULL;
    return places;
}

/* Whether patches or buffers go by the order and number of its vertices, so that none may be split. */
static inline bool object_counts_vertices(const struct object *object)
{
    return object->patch || object->vertex_buffers.count;
}

/* Refuses a file that is by its name one of RetroArch's in another language than GLSL. */
bool shader_check_language(const char *path, struct place named_at, struct error *err);

bool object_read(struct reader *reader, const struct node *node, struct object *object);

/* Refuses a matrix that is not affine, or not finite. */
bool object_check_matrix(const struct rows *matrix, struct place place, struct error *err);

struct objects {
    const struct object *items;
    size_t count;
};
