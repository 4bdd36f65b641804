/* A plan on a device: each step with its back end, its programs, its inputs and its target, and what it last drew. */
#pragma once

#include "render/back_end.h"
#include "render/edges/edges.h"

/* A texture that plays, as one kind of sampler takes it. */
struct playback {
    const struct texture *texture;
    const struct gpu_variable *sampler;
    struct gpu_texture *uploaded; /* NULL until a step has needed it */
    struct digest shown;          /* as in struct playhead */
};

struct texture_use {
    const struct texture *texture; /* NULL for none */
    struct gpu_texture *uploaded;
    const struct playback *playback; /* in place of `uploaded` */
    struct graph_step *step;         /* likewise */
    int output;                      /* of that step, as gpu_target_texture takes it */
    struct size size;                /* of the image, unless there is a step */
    int layers;                      /* likewise; 1 for a cube */
};

/* Where a uniform's value comes from. One member is set, or none for a uniform of an unsupported type. */
struct uniform_source {
    const double *values;
    const struct builtin *builtin;
    /* One for each element: a sampler's or an image's textures, or those whose sizes are wanted. */
    const struct texture_use *uses;
    const struct graph_step *seen_by; /* a step whose camera matrix is wanted */
    bool times;                       /* with `uses`: how far each has played is wanted, in place of its size */
    bool unset;                       /* beside `values`: nothing gives it any */
};

/* Where an attribute's values come from. */
struct attribute_source {
    const char *name; /* in the mesh; NULL for a constant or for instanced values */
    struct gpu_feed feed;
    const struct builtin *builtin; /* in place of both: it has a value for each instance of the group */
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

/* The one sampler of this name, if a shader has it, is fed by the draw's back end. */
#define BACK_END_SAMPLER "glshot_backEnd"

/* Draws instances into the step's target, which has begun, by other means than the driver's rasteriser. */
typedef void draw_issuer(struct graph *graph, const struct graph_step *step, const struct builtin_state *state,
                         const struct posed_instance *instances, size_t count);

/* What the driver does for a draw. */
struct graph_draw {
    const struct draw *planned;
    const struct shader_text *shader;
    struct entries uniforms, textures;
    const struct texture_use *back_end_texture;
    const struct mesh *mesh;
    enum blend blend;
    draw_issuer *issuer; /* optional: it gets each run of instances whose draws have the same */
    bool instanced;      /* its attributes may have the names of built-in uniforms */

    /* Found by linking. */
    struct gpu_program *program;
    struct uniform_source *uniform_sources;
    struct attribute_source *attribute_sources;
    struct storage **storages; /* one for each of the program's blocks; NULL where nothing feeds it */
    int patch;
    bool per_instance; /* some of its uniforms are */
};

static inline const struct object *draw_object(const struct graph_draw *draw)
{
    return draw->planned->given->object;
}

/* What a step's back end needs of the driver. */
enum target_need { TARGET_AS_PLANNED, TARGET_OF_ONE_SAMPLE, TARGET_NONE };

struct graph_step {
    const struct step *planned;
    struct step_desc desc; /* with the formats and reruns that its back end and its shaders settle */
    /* One for each in its list, and then its back end's own; none if the driver has no part. */
    struct graph_draw *draws;
    size_t draw_count;
    const struct back_end *back_end;
    void *prepared; /* the back end's own */
    enum target_need target_need;
    int layer_samples; /* the most that its shaders can order layers for; 0 unless the driver orders some */

    /* Found by linking. */
    struct graph_step **inputs; /* those whose textures or buffers its draws read */
    size_t input_count;
    struct storage_use *storage_uses;
    size_t storage_use_count;
    struct playback **playbacks; /* those that its draws sample */
    size_t playback_count;
    bool is_input;     /* of some step */
    bool loads_itself; /* its shader may read its own target as an image, which is therefore not cleared */
    bool uses_view;    /* its shaders read the camera or the angle */
    bool replayed;     /* it is drawn for each frame, since a later frame depends on it */
    bool cannot_blend; /* it holds floats that the driver cannot blend, so what is blended must be opaque */

    /* Kept from one run to the next. */
    struct gpu_target_desc fitted;     /* to this view, whatever its need */
    struct gpu_target *target, *spare; /* a step that reads itself draws into the spare, and they swap */
    struct gpu_texture *baked;
    const struct graph_draw *cut; /* one whose loops llvmpipe cut short in what the target now holds; or NULL */
    uint64_t ran_at;              /* by the graph's clock; 0 if the target holds nothing */
};

/* Such a target is cleared only when the replay starts. */
static inline bool graph_keeps_pixels(const struct graph_step *step)
{
    return step->desc.dispatch.on && step->replayed && !step->spare && (step->loads_itself || !step->desc.target.image);
}

static inline struct graph_draw *graph_draw_of(const struct graph_step *step, const struct posed_instance *instance)
{
    return &step->draws[instance->draw - step->planned->list.draws];
}

/* How far the replayed steps have come, and for which settings. */
struct replay {
    struct view view;
    double frames_done;
};

/* Set the first seven members, and zero the rest. The plan must outlive it. */
struct graph { /* NOLINT(clang-analyzer-optin.performance.Padding): a renderer has two */
    const struct plan *plan;
    const struct back_end *back_end;
    bool small;      /* its pictures take less time to shade than a shader takes to compile */
    bool one_frame;  /* no other is expected */
    int threads;     /* that it may decode on */
    int samples;     /* that the view asks for */
    struct gpu *gpu; /* NULL if it is prepared before the context is chosen */

    struct graph_step *steps; /* one for each of the plan's */
    size_t step_count;
    void *prepared;               /* the back end's own */
    struct gpu_info own_renderer; /* stands for the driver in the picture, if its back end needs none; or has no name */
    bool heeds_gpu;               /* its shaders depend on `samples` and `gpu`, and cannot be linked without that */
    struct warnings warnings;

    /* Found by linking. */
    struct storage *storages; /* one for each of the scene's buffers */
    size_t storage_count;
    struct map playbacks;
    double memory; /* how many frames before one can bear on it; infinite if a step depends on its own last frame */
    bool watches_loops;
    const struct graph_draw *unwatched; /* one whose loops may be cut short with no sign of it; or NULL */
    bool needs_blending;                /* its picture cannot be assumed to be opaque */

    struct progress progress; /* of the run that is under way */

    /* Kept from one run to the next. */
    struct posing posing;
    struct edges *edges;
    uint64_t clock, changed_at[CHANGE_COUNT];
    struct replay replay;
    struct arena arena;
};

static inline struct device *graph_device(const struct graph *graph)
{
    return graph->plan->cache->device;
}

/* Adds the plan's steps and draws, with no back ends yet. */
void graph_add_steps(struct graph *graph);

/* For a back end: gives a draw of the built-in material its shader. `rasterised` is as for plan_read_shader. */
bool graph_set_effect(const struct graph_step *step, struct graph_draw *draw, const struct effect *effect,
                      bool rasterised, struct error *err);

/* Does nothing if it is one already. */
void graph_add_input(struct graph_step *step, struct graph_step *input);

/* NULL if there is none of that name. */
struct graph_step *graph_find_step(const struct graph *graph, const char *name, bool built_in);

/* For a step whose target has been fitted, in the frame that is being drawn. */
struct builtin_state graph_step_state(const struct graph *graph, const struct graph_step *step);

/* Whether one of these has changed, each as AFTER gives it, since that time by its clock. */
bool graph_has_changed(const struct graph *graph, unsigned changes, uint64_t since);

/* Whether any step is left to a driver, or may be. */
static inline bool graph_needs_driver(const struct graph *graph)
{
    return !graph->back_end->needs_no_driver;
}

/* Whether a shader needs desktop GL. */
bool graph_needs_desktop(const struct graph *graph);

/* A draw whose loops llvmpipe has cut short, or may have, in the last frame or in what that was made from; or NULL. */
const struct graph_draw *graph_find_cut(const struct graph *graph);

void graph_finish(struct graph *graph);
