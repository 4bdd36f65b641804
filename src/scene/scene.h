/* A scene as plain data, from a scene file, a bare fragment shader, a package of shaders or a model file. */
#pragma once

#include "compare/tolerance.h"
#include "model/assets.h"
#include "scene/lights/read_lights.h"
#include "scene/passes/probe.h"
#include "scene/settings/shot_motion.h"

#define SCENE_EXTENSIONS ".yaml .yml"
#define SCENE_JSON_EXTENSION ".json"
#define SCENE_MAX_FILE_SIZE (64 * MEBIBYTE)
#define DEFAULT_SHOT "default"

enum { SCENE_VERSION = 1 };

/* Some of the paths in a scene's inputs. */
struct path_range {
    size_t first, end;
};

/* A model that the setting `mesh` names. */
struct named_mesh {
    const struct model *model;
    struct strings files;
};

struct shot {
    const char *name;
    const struct node *node; /* NULL for a scene's only shot, if it is not written */
    struct path_range named;
    struct view view;
    struct shot_motion motion;
    struct probes probes; /* of its first frame */
    bool probes_only;     /* it has no golden */
    struct tolerance_settings tolerance;
};

/* Tells a scene from every other, even from one that once had its address. */
struct scene_id {
    uint64_t words[2];
};

/* How often a scene has been changed between frames, in each way. Whoever changes it counts the first three. */
struct scene_edits {
    uint64_t lists;                      /* its objects or its lights are others */
    uint64_t removals;                   /* and what an earlier object pointed to may be gone */
    uint64_t moves;                      /* an object's `matrix` holds other numbers */
    uint64_t deformations, replacements; /* of its objects' models */
};

struct scene {
    struct scene_id id;
    struct scene_edits edits;
    const char *found_in; /* optional: the folder whose search found it */
    const char *path, *name, *description;
    bool is_model;        /* it is a bare model file */
    bool is_shader;       /* or a bare shader, or a package */
    double duration;      /* optional: in seconds, of a package that has one */
    struct view defaults; /* what a bare file has in place of the usual ones. A preset beats them. */
    struct view view;
    enum axis up; /* model files are turned to it, and it is the default of the picture's cameras */
    struct objects objects;
    struct passes passes;
    enum chain_kind chain;
    struct scene_buffers buffers;
    struct lights lights;
    struct tolerance_settings tolerance;
    const struct shot *shots; /* at least one */
    size_t shot_count;

    const struct node *root;          /* of a scene file */
    struct digest digest;             /* of that, but for its shots and what cannot change a picture */
    struct path_range loaded;         /* the files that loading met */
    struct path_range named_by_shots; /* within those */

    struct warnings warnings; /* from loading */
    struct assets assets;     /* grows as shaders and textures are first needed */
    struct map meshes;        /* and this, of struct named_mesh, as the setting `mesh` names them */
    struct arena arena;
};

/* Fills a scene that is zeroed, but for `found_in` and the options of its assets. Whether or not it succeeds, `assets`
 * lists the files tried, and scene_finish is due. Shaders and images are only named at this point, but for a shader
 * that may be a package. */
bool scene_load(struct scene *scene, const char *path, struct error *err);

/* The same for one with no objects and no file. `name` stands for it in messages. */
bool scene_init_empty(struct scene *scene, const char *name, struct error *err);

/* Reads just the description, the digest, and the shots' names and nodes. It opens no other file, so it cannot hang or
 * crash. */
bool scene_outline(struct scene *scene, const char *path, struct error *err);
void scene_finish(struct scene *scene);

/* Refuses a scene whose objects cannot be edited. */
bool scene_check_edits(const struct scene *scene, struct error *err);

/* Comes before its list of objects is changed. A bare model becomes an object, and keeps its coordinates. */
void scene_edit_list(struct scene *scene);

/* Its `edits`, with those of its models. */
struct scene_edits scene_count_edits(const struct scene *scene);

/* NULL if there is no built-in scene of that name. */
const char *scene_builtin_path(struct arena *arena, const char *name);

/* NULL on failure. */
const struct shot *scene_find_shot(const struct scene *scene, const char *name, struct error *err);

/* Of all in a scene file that bears on one shot's picture and probes. Comments and layout do not count. */
struct digest scene_shot_digest(const struct scene *scene, const struct shot *shot);

/* For a frame of a sequence: a preset may fit each picture anew, and the camera would then move between frames. */
void scene_hold_camera(const struct scene *scene, struct view *settings);

/* Every setting, with `request` over the object's, which may be NULL, over the scene's, over a preset, over the
 * defaults. Those of a preset do not count as given. */
struct view scene_view(const struct scene *scene, const struct object *object, const struct view *request,
                       struct arena *arena);
