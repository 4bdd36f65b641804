/* View settings. One table serves flags, a scene's top level, its objects and its shots. */
#pragma once

#include "scene/cameras/read_camera.h"
#include "scene/objects/read_texture.h"
#include "scene/settings/read_section.h"

enum view_trait {
    VIEW_PER_FRAME = 1,  /* it can change from one frame to the next at no cost */
    VIEW_PER_OBJECT = 2, /* an object or a pass can give it too */
    VIEW_BY_NAME = 4,    /* it is a struct entries, and layers of it merge by name */
    VIEW_MOVES_CAMERA = 8,
    VIEW_OF_CAMERA = VIEW_PER_FRAME | VIEW_MOVES_CAMERA,
};

enum view_row {
#define VIEW_SETTING(type, name, ...) VIEW_ROW_##name,
#include "scene/settings/view_settings.def"
#undef VIEW_SETTING
    VIEW_ROW_COUNT
};

#define VIEW_BIT(name) FIELD_BIT(VIEW_ROW_##name)
#define VIEW_GIVES(view, name) (((view)->given & VIEW_BIT(name)) != 0)

enum fit { FIT_TURN, FIT_VIEW };
enum up { UP_X, UP_Y, UP_Z, UP_MINUS_X, UP_MINUS_Y, UP_MINUS_Z };
enum align { ALIGN_CENTER, ALIGN_BASELINE };
enum preset { PRESET_NONE, PRESET_PRODUCT, PRESET_DRAFT };
enum light_frame { LIGHT_FRAME_VIEW, LIGHT_FRAME_WORLD };
enum normal_frame { NORMAL_FRAME_WORLD, NORMAL_FRAME_CAMERA };
enum tone_map { TONE_MAP_NEUTRAL, TONE_MAP_ACES, TONE_MAP_AGX, TONE_MAP_NONE };
enum shading { SHADING_LIT, SHADING_NORMALS, SHADING_WIREFRAME, SHADING_CLAY };

struct background {
    float colour[4]; /* straight alpha */
    bool environment;
};

struct environment {
    enum { ENVIRONMENT_STUDIO, ENVIRONMENT_NONE, ENVIRONMENT_IMAGE } kind;
    const struct texture *texture;
};

/* A zeroed view gives nothing. */
struct view { // NOLINT(clang-analyzer-optin.performance.Padding): its members are in the order of --help
    field_mask given;
#define VIEW_SETTING(type, name, ...) type name;
#include "scene/settings/view_settings.def"
#undef VIEW_SETTING
};

extern const struct field view_fields[];

/* The value of each setting that nobody gives. */
extern const struct view view_defaults;

/* What a preset gives. */
const struct view *view_preset(enum preset preset);

field_reader field_resolution; /* struct size */

/* The rows that have a trait. */
field_mask view_rows(enum view_trait trait);

/* Lays what `over` gives on the view. */
void view_overlay(struct view *view, const struct view *over, struct arena *arena);

/* A copy that points only into the arena. */
struct view view_copy(const struct view *view, struct arena *arena);

/* Of the given settings, but for those that are per frame. With `places`, where each was written counts too. */
struct digest view_digest(const struct view *view, bool places);

/* Whether two frames of one setup have the same size and the same settings for the camera. The angle is not one. */
bool view_same_camera(const struct view *a, const struct view *b);

/* Whether they have all the same settings. */
bool view_same_frame(const struct view *a, const struct view *b);

/* The background's colour as light, premultiplied. */
vec4s view_linear_background(const struct view *view);

/* Time × fps, rounded. */
double view_frame(const struct view *view);

/* Appends the given settings as flags. */
void view_describe(const struct view *view, struct buffer *out);
