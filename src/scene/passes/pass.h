/* Drawing into a named texture, for later passes and the scene's objects to read. */
#pragma once

#include "scene/cameras/camera.h"

enum { MAX_PASSES = 64 };

enum pass_key {
    PASS_RESOLUTION,
    PASS_FORMAT,
    PASS_CAMERA,
    PASS_CUBE,
    PASS_BACKGROUND,
    PASS_OUTPUTS,
    PASS_DISPATCH,
    PASS_CLEAR_DEPTH
};

struct pass_outputs {
    const char *names[MAX_OUTPUTS];
    enum pixel_format formats[MAX_OUTPUTS];
    int count;      /* 0 for a pass that lists none */
    unsigned given; /* a bit for each format that the scene gives */
};

/* The sampler that takes the picture which a chain of passes filters. Such a chain's first pass has it. */
#define SOURCE_SAMPLER "Texture"

/* Whether a scene's passes are such a chain; and if so, whether the picture is only a copy of the last. */
enum chain_kind { CHAIN_NONE, CHAIN_ENDS_IN_PICTURE, CHAIN_ENDS_IN_PASS };

enum scale_type { SCALE_NONE, SCALE_OF_INPUT, SCALE_OF_PICTURE, SCALE_ABSOLUTE };

/* One side of a pass in a chain. */
struct pass_scale {
    enum scale_type type;
    float factor; /* in pixels, if it is absolute */
};

struct pass {
    const char *name;
    struct place place;
    field_mask given;
    struct objects objects;
    bool covers;            /* it has no objects of its own, only a shader over the whole texture */
    struct size resolution; /* if not given, the picture's times `scale` */
    double scale;
    const char *formulas[2];     /* optional: the width and the height, in terms of the picture's */
    struct pass_scale scales[2]; /* optional: the same, in a chain */
    int input;                   /* for those: the index of an earlier pass, or -1 for the source picture */
    bool top_down;               /* its texture has the top of the picture at y = 0 */
    enum pixel_format format;
    int samples;
    struct camera camera; /* if not given, the scene's */
    vec3s cube;           /* if given, the point from which six faces are drawn */
    float background[4];
    double clear_depth;
    struct pass_outputs outputs;
    const char *compute; /* optional: its one object has this shader, and is not drawn */
    int groups[3];
    bool finite;     /* NaN or infinity in it is a fault */
    bool from_light; /* its camera is glslViewer's light */
    bool primed;     /* an earlier pass that reads it gets, in frame 0, what it draws at time 0, and not zeros */
};

struct passes {
    const struct pass *items;
    size_t count;
};

static inline bool pass_gives(const struct pass *pass, enum pass_key key)
{
    return pass->given & FIELD_BIT(key);
}

/* Whether it holds what its shaders write, and not a picture with premultiplied colour over a background. */
static inline bool pass_holds_numbers(const struct pass *pass)
{
    return pass->covers || pass->outputs.count || number_is_whole(format_facts[pass->format].kind);
}

/* One texture of one pass. */
struct pass_output {
    const struct pass *pass;
    int index;
};

/* With a NULL `output`, the name may be PASS.OUTPUT; a pass alone stands for its first. */
bool passes_find_output(const struct passes *passes, const char *name, const char *output, struct place place,
                        struct pass_output *out, struct error *err);

/* PASS, or PASS.OUTPUT. */
const char *pass_output_name(struct pass_output output, struct arena *arena);

/* The value of a formula, which may name $WIDTH, $HEIGHT and uniforms. NaN if it has none. */
double pass_work_out(const char *formula, struct size picture, const struct entries *uniforms);

/* What the pass's formulas make of the picture's size. */
struct size pass_size(const struct pass *pass, struct size picture, const struct entries *uniforms);

/* What its scales make of those sizes. */
struct size pass_size_in_chain(const struct passes *passes, const struct pass *pass, struct size source,
                               struct size picture);

/* A pass may name the scene's objects. */
bool passes_read(struct reader *reader, const struct node *map, struct objects scene_objects, struct passes *out);

/* Finds the pass that a texture names, and checks that it can give what the texture asks for. */
bool passes_find(const struct passes *passes, const struct texture *texture, size_t *index, struct error *err);
