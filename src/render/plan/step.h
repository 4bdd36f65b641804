/* A step draws a list of draws into one target. All of this is plain data, which says nothing of how it is drawn. */
#pragma once

#include "base/text.h"
#include "render/cache/scene_cache.h"
#include "render/material/material.h"
#include "render/plan/builtin.h"
#include "render/plan/instances.h"

struct plan;
struct step;

/* A wireframe's faces hide only lines, so they come after all other draws, and the lines after them. */
enum draw_phase { PHASE_FIRST, PHASE_WIREFRAME_FACES, PHASE_WIREFRAME_LINES };

/* Every instance of one group, or one of glshot's own quads. */
struct draw {
    const struct setup_object *given;
    const struct instance_group *group; /* NULL for a quad */
    const struct mesh *mesh;            /* at rest */

    /* With no shader, the back end makes one, which gives this output of the group's material. */
    const struct shader_text *shader;
    struct entries uniforms, textures;
    enum material_output output;

    enum cull cull;
    enum depth depth;
    enum blend blend;
    struct draw_state state;
    enum draw_phase phase;
    bool translucent;   /* in the picture it is blended, whatever it is here */
    bool by_coverage;   /* a cut-out that is blended by the share of each pixel that it covers */
    bool sorted;        /* its instances are drawn after the others, far to near */
    bool layered;       /* and with those of all such draws, they are ordered at each sample */
    vec3s centre;       /* of the mesh, if sorted */
    bool writes_id;     /* -1 and the instance's id stand in for what its shader gives */
    bool in_clip_space; /* its vertex shader gets identity matrices */
    bool on_unit_quad;  /* but for one that takes 0 to 1 over the picture */
    bool y_down;        /* in the world and the eye space that its shader sees */
    bool upside_down;   /* and in the mesh's own */
};

/* The quads are drawn first. Then each instance is, in turn, by each of the draws of its group. */
struct draw_list {
    struct draw *draws; /* the quads, and then the others by their groups */
    size_t count;
    const struct instances *instances; /* NULL if there are only quads */
};

/* What can change between two runs of a plan. */
enum change {
    CHANGE_TIME,   /* or the frame rate */
    CHANGE_EDIT,   /* objects have been moved or deformed, other than by time */
    CHANGE_EXTENT, /* the room that the objects take */
    CHANGE_VIEW,   /* the angle, the picture's camera, or its size */
    CHANGE_WINDOW,
    CHANGE_COUNT
};

#define AFTER(change) (1U << (change))
#define AFTER_ANY_FRAME_CHANGE (AFTER(CHANGE_TIME) | AFTER(CHANGE_EDIT) | AFTER(CHANGE_EXTENT) | AFTER(CHANGE_VIEW))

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

/* The output that has this name, or -1. */
static inline int step_find_output(const struct step_target *target, const char *name)
{
    for (int i = 0; target->names && i <= target->more.count; i++)
        if (text_equal(target->names[i], name))
            return i;
    return -1;
}

static inline int step_faces(const struct step_target *target)
{
    return target->cube ? CUBE_FACES : 1;
}

/* The window as a step of its size sees it. */
static inline struct window step_window(const struct step_target *target, struct window window)
{
    return (struct window){window.area, target->enlarged ? window.scale : 1};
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

/* For a step that shows the picture's objects through the picture's camera: how much of it is read. */
enum step_use {
    USE_OTHER, /* it is no such step */
    USE_WHOLE,
    USE_DEPTH,       /* only its depths, by which a later step leaves out what lies in front of them */
    USE_UNDER_DEPTH, /* only where that step has drawn */
    USE_CHANNELS,    /* it finds all of the frame's channels but colour, and later steps only copy them out */
};

/* One instance at one time. */
struct posed_instance {
    const struct draw *draw;
    const struct posed_part *part;
    uint32_t id;
    enum cull cull;
    const vec2s *depth_terms; /* optional: in place of the projection's. All of a step's objects have them, or none. */
    const uint32_t *indices;  /* optional: of separate triangles, lines or points, in place of the draw's own */
    size_t index_count;
};

struct bake_input {
    const struct step *step;
    const struct posed_instance *instances;
    size_t count;
    struct image drawn; /* by the step's `bake_source` */
    struct arena *arena;
};

/* Works a texture out on the CPU. Its images may belong to the arena. */
typedef bool step_baker(const struct bake_input *input, struct gpu_texture_desc *out, struct error *err);

struct step_desc {
    const char *name;
    bool built_in;      /* glshot's own, so its name means nothing to a scene */
    struct place place; /* for messages */
    struct step_target target;
    struct step_camera camera;
    struct step_dispatch dispatch;
    bool writes_last; /* what its shaders write to buffers is there for later steps and frames */
    bool framed;      /* a fitted camera must hold its objects */
    bool primed;      /* if it is replayed, and reads nothing that feeds back, it also runs once before frame 0 */

    /* AFTER(change) for each that it must run again after. It also does when one of its inputs has run. */
    unsigned reruns;

    bool output; /* it is read back, as this channel of the frame */
    enum channel channel;
    enum image_format image_format;
    enum step_use use;

    step_baker *bake;       /* in place of a target and of shaders */
    struct digest bake_key; /* optional: stands for all that it bakes from, so that other plans can share the result */
    const struct step *bake_source; /* optional: an earlier one, whose target holds floats */
    void *data;                     /* for `bake` and for the camera */
};

struct step {
    struct step_desc desc;
    const struct plan *plan;
    size_t index; /* in the order of running */
    struct draw_list list;
    struct arena *arena; /* the plan's */
};
