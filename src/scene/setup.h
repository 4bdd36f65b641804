/* A scene with settings applied to it: all that holds from one frame to the next. */
#pragma once

#include "scene/glslviewer/facts.h"
#include "scene/objects/setup_object.h"
#include "scene/settings/host_settings.h"

enum { SETUP_MAX_LIGHTS = 32 };

struct setup_light {
    struct light light;
    const struct setup_object *carrier; /* NULL for one of the scene's own */
    int node;
};

/* In its views, the settings that are per frame mean nothing. A zeroed setup is empty. */
struct setup {
    const struct scene *scene;
    struct view view;
    double origin[3]; /* the point of the scene file's coordinates that is drawn at zero */
    bool recentred;   /* so the origin follows the camera's position */
    struct setup_objects objects;
    struct passes passes;                     /* the scene's, or those that glslViewer makes of its shader */
    const struct setup_objects *pass_objects; /* for each of those */
    struct size source_size;                  /* of the picture that a chain filters */
    struct pass_output shown;                 /* optional: it stands for the picture */
    struct setup_light lights[SETUP_MAX_LIGHTS];
    size_t light_count;
    const struct model_camera *model_camera; /* optional */
    const struct setup_object *camera_carrier;
    struct glslviewer_facts glslviewer;
    bool has_section;
    bool holds_time; /* a section has cut what moves, or a map or the environment plays: it serves the view's time */
    bool has_own_models; /* made from the scene's. They end with the setup, so what is cached of them must too. */
    struct {
        const char **items;
        size_t count;
    } unmatched; /* optional patterns */
    struct known_shaders known;
    struct warnings warnings;
    struct arena arena;
};

/* Fills a zeroed setup; setup_finish is due in any case, and may come after the scene's end. It keeps its own copy of
 * the settings, and serves all that have the same view_digest and a camera and a time that it suits. */
bool setup_make(struct setup *setup, struct scene *scene, const struct view *settings, struct error *err);
void setup_finish(struct setup *setup);

bool setup_suits_frame(const struct setup *setup, const struct view *settings);

/* After objects have moved. */
bool setup_suits_poses(const struct setup *setup);

/* Every setting of one frame: the setup's, with those that are per frame from `settings`. */
struct view setup_frame_view(const struct setup *setup, const struct view *settings);

/* From the scene file's coordinates to those that are drawn. */
vec3s setup_point(const struct setup *setup, vec3s point);

/* The material of one of an object's parts, in the chosen variant. NULL for the default. */
const struct material *setup_material(const struct setup_object *given, size_t part);

/* How much larger than its triangles' a bare model's exact faces are, along each of its own axes. Zero for a scene. */
vec3s setup_extra_size(const struct setup *setup);

/* Ids count from 1: the nodes of a bare model, or the objects of a scene file. */
size_t setup_id_count(const struct setup *setup);
size_t setup_id_of(const struct setup *setup, const struct setup_object *given, size_t part);

/* By id, from 0. One that is not in use has "". */
const char **setup_id_names(const struct setup *setup, struct arena *arena);
