/* A step draws into one target. It declares all that the loop in schedule.c needs to know about it. */
#pragma once

#include "render/builtin.h"
#include "render/scene_cache.h"
#include "scene/setup.h"

/* An object in a plan. The steps that draw it share its pose. */
struct instance {
    const struct setup_object *given;
    bool built_in;    /* glshot put it there, not the scene */
    struct pose pose; /* in the frame being drawn; it has no parts until first needed */
};

struct deferred_draw;
struct plan;
struct step;

struct texture_use {
    const struct texture *texture; /* NULL for none */
    struct gpu_texture *uploaded;
    struct step *step; /* in place of `uploaded` */
    int output;        /* of that step, as gpu_target_texture takes it */
    struct size size;  /* of the picture, unless there is a step */
};

/* Where a uniform's value comes from. One member is set, or none for a uniform of an unsupported type. */
struct uniform_source {
    const double *values;
    const struct builtin *builtin;
    const struct texture_use
        *uses; /* one for each element: a sampler's or an image's textures, or those whose sizes are wanted */
    const struct step *seen_by; /* a step whose camera matrix is wanted */
};

/* Where an attribute's values come from. */
struct attribute_source {
    const char *name; /* in the mesh; NULL for a constant or for instanced values */
    struct gpu_feed feed;
};

/* One of the scene's buffers. */
struct storage {
    const struct scene_buffer *given;
    struct gpu_buffer *buffer;
    struct gpu_buffer *saved; /* what it held before a step whose writes do not last */
    bool overwritten;         /* by such a step */
};

struct storage_use {
    struct storage *storage;
    bool writes;
};

/* One part of one instance. */
struct draw {
    struct instance *instance;
    size_t part;
    const struct mesh *mesh; /* at rest */
    const struct shader_text *shader;
    struct entries uniforms, textures;
    enum cull cull;
    enum depth depth;
    enum blend blend;
    struct draw_state state;
    bool sorted;           /* drawn after the others, far to near */
    const float *constant; /* optional: written in place of the colour that its shader gives */
    bool in_clip_space;    /* its vertex shader gets identity matrices */
    vec3s centre;          /* of the mesh, if sorted */

    const struct deferred_draw *deferred; /* NULL if the driver rasterises it */

    /* Found by linking. */
    struct gpu_program *program;
    struct uniform_source *uniform_sources;
    struct attribute_source *attribute_sources;
    struct storage **storages; /* one for each of the program's blocks; NULL where nothing feeds it */
    int patch;
};

static inline const struct object *draw_object(const struct draw *draw)
{
    return draw->instance->given->object;
}

/* What can change between two runs of a plan. */
enum change {
    CHANGE_TIME,   /* or the frame rate */
    CHANGE_EXTENT, /* the room that the objects take */
    CHANGE_VIEW,   /* the angle, the picture's camera, or its size */
    CHANGE_WINDOW,
    CHANGE_COUNT
};

#define AFTER(change) (1U << (change))
#define AFTER_ANY_FRAME_CHANGE (AFTER(CHANGE_TIME) | AFTER(CHANGE_EXTENT) | AFTER(CHANGE_VIEW))

enum step_sizing {
    SIZE_FIXED,      /* `size` */
    SIZE_OF_PICTURE, /* times `scale` */
    SIZE_OF_WINDOW,  /* and only what lies in the window is drawn */
};

struct step_target {
    enum step_sizing sizing;
    struct size size;
    double scale;
    /* Optional: turns the picture's size into the one that is scaled. It gets the step's `data`. */
    struct size (*measure)(const struct plan *plan, const void *data, struct size picture);
    int longest_side; /* optional: past this, a size that follows the picture's is scaled down */
    bool enlarged;    /* by the window's scale */
    enum pixel_format format;
    struct more_outputs more;
    const char *const *names; /* optional: of the outputs */
    unsigned open_formats;    /* a bit for each output whose format its shaders may choose */
    bool image;               /* a shader takes it as an image */
    int samples;              /* 0 for as many as the view asks */
    bool cube;
    int atlas_columns, atlas_tiles; /* optional: it is a square grid, whose tiles are drawn like a cube's faces */
    vec4s clear;                    /* premultiplied */
    const double *clear_depth;      /* optional */
};

static inline enum pixel_format step_format(const struct step_target *target, int output)
{
    return output > 0 ? target->more.formats[output - 1] : target->format;
}

/* A step that runs its one draw's compute shader, and draws nothing. */
struct step_dispatch {
    bool on;
    const int *groups; /* three; NULL for enough to cover the target */
};

struct step_camera {
    /* NULL for the picture's camera. `face` counts only in a cube or an atlas. */
    struct viewpoint (*place)(const void *data, const struct builtin_state *state, int face);
    bool unturned; /* it sees the scene as if the view's angle were 0 */
};

/* What a step does in a deferred plan. */
enum deferred_kind {
    DEFERRED_NEVER,
    DEFERRED_WHOLE,
    DEFERRED_FRONT,       /* it only finds the depths by which later draws peel */
    DEFERRED_UNDER_FRONT, /* it is read only where that step has drawn */
};

struct step_desc {
    const char *name;
    bool built_in;      /* glshot's own, so its name means nothing to a scene */
    struct place place; /* for messages */
    struct step_target target;
    struct step_camera camera;
    struct step_dispatch dispatch;
    bool writes_last; /* what its shaders write to buffers is there for later steps and frames */
    bool framed;      /* a fitted camera must hold what it draws */
    /* AFTER(change) for each that it must run again after. It also does when one of its inputs has run. */
    unsigned reruns;
    bool output; /* it is read back, as this channel of the frame */
    enum channel channel;
    enum image_format image_format;
    /* In place of a target: works a texture out on the CPU, from the draws' posed meshes. */
    struct gpu_texture *(*bake)(struct scene_cache *cache, const struct step *step, void *data, struct error *err);
    void *data; /* for `bake` and for the camera */
    enum deferred_kind deferred;
    bool varyings; /* it has no draws, and stands for the device's target of that name */
};

struct step {
    struct step_desc desc;
    size_t index; /* in the order of running */
    struct draw *draws;
    size_t draw_count;

    /* Found by linking. */
    struct step **inputs; /* those whose textures or buffers its draws read */
    size_t input_count;
    struct storage_use *storage_uses;
    size_t storage_use_count;
    bool loads_itself; /* its shader may read its own target as an image, which is therefore not cleared */
    bool uses_view;    /* its shaders read the camera or the angle */
    bool replayed;     /* it is drawn for each frame from 0, since a later frame depends on it */

    /* Kept from one run to the next. */
    struct gpu_target_desc fitted;     /* to this view. A deferred step has a target only if the driver needs it. */
    struct gpu_target *target, *spare; /* a step that reads itself draws into the spare, and they swap */
    struct gpu_texture *baked;
    const struct draw *cut; /* one whose loops llvmpipe cut short in what the target now holds; or NULL */
    uint64_t ran_at;        /* by the plan's clock; 0 if the target holds nothing */
};

/* In a deferred step, they come first. */
static inline bool step_has_forward_draws(const struct step *step)
{
    return step->draw_count && !step->draws->deferred;
}
