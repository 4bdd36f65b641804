/* The words that models, shader text, scenes and the gpu share, so that none of them need know another. */
#pragma once

#include "base/graphics/numbers.h"

enum draw_mode { DRAW_TRIANGLES, DRAW_STRIP, DRAW_FAN, DRAW_LINES, DRAW_POINTS };

/* A run of indices, or of vertices where there are no indices. */
struct draw_range {
    enum draw_mode mode;
    size_t first, count;
};

/* The standard attributes. UV sets after the first have their number appended. */
#define ATTRIBUTE_POSITION "a_position"
#define ATTRIBUTE_NORMAL "a_normal"
#define ATTRIBUTE_TEXCOORD "a_texcoord"
#define ATTRIBUTE_COLOR "a_color"
#define ATTRIBUTE_TANGENT "a_tangent"

enum mesh_kind {
    MESH_ORDINARY,
    MESH_LATLONG,    /* a_position holds longitude, colatitude and radius */
    MESH_FULLSCREEN, /* a_position is in clip space */
};

enum cull { CULL_NONE, CULL_BACK, CULL_FRONT };

enum depth { DEPTH_ON, DEPTH_OFF, DEPTH_TEST, DEPTH_WRITE };

enum blend {
    BLEND_ALPHA,   /* source over */
    BLEND_ADD,     /* adds colour times alpha */
    BLEND_NONE,    /* writes the colour, and alpha 1 */
    BLEND_REPLACE, /* writes all four values as they are */
    BLEND_CUSTOM,  /* by a struct blending */
    /* Only glshot's own shaders use these. */
    BLEND_TINT, /* multiplies the colour; alpha is source over */
    BLEND_GLOW, /* adds the colour, and leaves alpha */
    /* What BLEND_REPLACE means in a target that is to be read with straight alpha. */
    BLEND_PREMULTIPLY, /* writes colour times alpha, and alpha */
    BLEND_STRAIGHT,    /* covers the target as its last draw, so the values are read as they are */
};

enum filter { FILTER_LINEAR, FILTER_NEAREST };

/* Of a material's maps, in mipmap levels. GL's own choice blurs them over more than a pixel. */
#define MAP_LOD_BIAS (-0.5F)

/* The border is clear black. Only a package's shaders have one, so nothing on the CPU samples it. */
enum wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR, WRAP_BORDER, WRAP_COUNT };

struct sampling {
    enum filter minify, magnify;
    bool mipmaps;
    enum wrap wrap[2];
};

/* The choices of the next structs are GL's own, and are numbered as these lists are. */
#define TEST_NAMES "always|never|less|lequal|equal|notequal|gequal|greater"
#define STENCIL_ACTION_NAMES "keep|zero|replace|incr|incr_wrap|decr|decr_wrap|invert"
#define BLEND_EQUATION_NAMES "func_add|func_subtract|func_reverse_subtract|min|max"
#define BLEND_FACTOR_NAMES                                                                                          \
    "zero|one|src_color|one_minus_src_color|dst_color|one_minus_dst_color|src_alpha|one_minus_src_alpha|dst_alpha|" \
    "one_minus_dst_alpha|constant_color|one_minus_constant_color|constant_alpha|one_minus_constant_alpha|"          \
    "src_alpha_saturate"

/* Each pair is for colour and for alpha. */
struct blending {
    int source[2], destination[2], equation[2];
    float constant[4];
};

/* The top bit of the stencil buffer is glshot's own. */
enum { STENCIL_MAX = 127 };

struct stencil {
    bool on;
    int test, reference, read_mask, write_mask;
    int on_fail, on_depth_fail, on_pass;
};

struct depth_test {
    bool given;
    int test;
};

/* The rarer settings of a draw. Zeroed, they change nothing. */
struct draw_state {
    struct depth_test depth;
    struct stencil stencil;
    struct blending blending; /* for BLEND_CUSTOM */
    float polygon_offset[2];  /* factor and units */
    unsigned hidden;          /* a bit for each of red, green, blue and alpha that is not written */
    bool decal;               /* in place of the polygon offset, it comes nearer by DEPTH_MARGIN */
};

/* Depths closer than this count as one, since one plane gives two triangles different roundings. As in a polygon
 * offset, the first is a share of the change over a pixel, and the second is in steps of a 24-bit depth. */
#define DEPTH_MARGIN_SLOPE (1.0F / 1024)
#define DEPTH_MARGIN_STEPS 8.0F

enum { ALL_HIDDEN = 15 };

/* Whether some pixels or channels that a draw covers may stay as they were, or depend on that. */
static inline bool draw_state_is_selective(const struct draw_state *state)
{
    return state->depth.given || state->stencil.on || state->hidden;
}

enum { MAX_OUTPUTS = 8 };

/* The formats of a target's outputs after the first. */
struct more_outputs {
    int count;
    enum pixel_format formats[MAX_OUTPUTS - 1];
};

/* In the order of running. A program has the last one alone, or not at all. */
enum shader_stage {
    STAGE_VERTEX,
    STAGE_TESS_CONTROL,
    STAGE_TESS_EVALUATION,
    STAGE_GEOMETRY,
    STAGE_FRAGMENT,
    STAGE_COMPUTE,
    STAGE_COUNT
};

/* In GL's order: +X, -X, +Y, -Y, +Z, -Z. */
enum { CUBE_FACES = 6 };
