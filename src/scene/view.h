/* View settings. One table serves flags, a scene's top level, its objects and its shots. */
#pragma once

#include "scene/texture.h"

/* Rows of view_fields. */
enum view_setting {
    VIEW_RESOLUTION,
    VIEW_ANGLE,
    VIEW_ELEVATION,
    VIEW_ZOOM,
    VIEW_FIT,
    VIEW_TIME,
    VIEW_FPS,
    VIEW_SAMPLES,
    VIEW_BACKGROUND,
    VIEW_ENVIRONMENT,
    VIEW_EXPOSURE,
    VIEW_SHADOW,
    /* An object can give the rest. */
    VIEW_SHADING,
    VIEW_MODEL_UP,
    VIEW_ANIMATION,
    /* These merge by name. */
    VIEW_UNIFORMS,
    VIEW_TEXTURES,
    VIEW_DEFINES,
    VIEW_INCLUDE,
    VIEW_SETTING_COUNT,
};

#define VIEW_NOT_FOR_OBJECTS (FIELD_BIT(VIEW_SHADING) - 1)

enum fit { FIT_TURN, FIT_VIEW };
enum axis { AXIS_X, AXIS_Y, AXIS_Z };
enum shading { SHADING_LIT, SHADING_NORMALS, SHADING_WIREFRAME, SHADING_CLAY };

struct size {
    int width, height;
};

struct background {
    float colour[4]; /* straight alpha */
    bool environment;
};

struct environment {
    enum { ENVIRONMENT_STUDIO, ENVIRONMENT_NONE, ENVIRONMENT_IMAGE } kind;
    const struct texture *texture;
};

/* A zeroed view gives nothing. */
struct view {
    uint32_t given; /* a FIELD_BIT for each setting that this view gives */
    struct size resolution;
    double angle, elevation; /* degrees */
    double zoom;
    enum fit fit;
    double time, fps;
    int samples;
    struct background background;
    struct environment environment;
    double exposure; /* stops */
    bool shadow;
    enum shading shading;
    enum axis model_up;
    const char *animation;
    struct entries uniforms, textures, defines, include;
};

extern const struct field view_fields[];

/* The value of each setting that nobody gives. */
extern const struct view view_defaults;

field_reader field_resolution; /* struct size */

static inline bool view_gives(const struct view *view, enum view_setting setting)
{
    return view->given & FIELD_BIT(setting);
}

/* Lays what `over` gives on the view. */
void view_overlay(struct view *view, const struct view *over, struct arena *arena);

/* Time × fps, rounded. */
double view_frame(const struct view *view);

/* Appends the given settings as flags. */
void view_describe(const struct view *view, struct buffer *out);
