/* What the files of this folder share. */
#pragma once

#include "base/memory.h"
#include "gpu/context.h"
#include "gpu/gl.h"

/* One for each combination of filters, mipmaps, wrap modes and depth comparison. */
enum { SAMPLER_KINDS = 2 * 2 * 2 * WRAP_COUNT * WRAP_COUNT * 2 };

/* What llvmpipe gives for 2 to 4, and what resolve.frag reads. */
enum { FETCHED_SAMPLES = 4 };

/* Of what has been drawn since gpu_target_measure, from -1 to 1. */
struct bounds {
    bool measuring;
    float low[2], high[2];
    GLuint buffer;
};

/* How the names of layers.glsl's uniforms begin. They are no part of a program's interface. */
#define LAYERS_PREFIX "glshot_layer"

/* A call of gpu_target_draw_layers. */
struct peel {
    gpu_layer_issuer *issue;
    void *user;
    enum gpu_layer_pass pass;
    float test[4], (*samples)[2]; /* as in layers.glsl */
    GLint sample_count;
};

struct gpu {
    struct gl gl;
    struct context context;
    struct gpu_info info;
    struct gpu_target *target; /* where draws go */
    GLuint samplers[SAMPLER_KINDS];
    struct gpu_program *fill, *fill_outputs, *resolve, *halve, *depths; /* made when first needed */
    bool fetches_samples; /* pictures are resolved by a shader, and only where something was drawn */
    PFNGLGETGRAPHICSRESETSTATUSPROC reset_status; /* NULL if the driver cannot tell */
    float margin_slope;                           /* the driver's own DEPTH_MARGIN_SLOPE */
    struct bounds bounds;
    struct peel *peel;   /* NULL unless they are being drawn */
    char complaint[512]; /* the driver's words for its first error since gpu_check */
};

struct gpu_buffer {
    struct gpu *gpu;
    GLuint name;
};

struct texture_format {
    GLint stored;
    GLenum channels, type;
};

struct gpu_texture {
    struct gpu *gpu;
    GLuint name;
    enum gpu_shape shape;
    int size[3];
    struct texture_format stored;
    bool unfilterable, has_levels, has_mipmaps; /* the levels are allocated; and they are up to date */
    bool own_levels;                            /* they came with it, and are never made */
    enum pixel_format format;                   /* of a target's colour */
};

/* Its size along an axis at a mip level. Only a volume has fewer layers there. */
static inline int texture_side(const struct gpu_texture *texture, int axis, int level)
{
    int side = texture->size[axis] >> (axis < 2 || texture->shape == GPU_3D ? level : 0);
    return side ? side : 1;
}

struct gpu_target {
    struct gpu *gpu;
    struct gpu_target_desc desc;
    int face;
    /* Draws go to `drawn`. With one sample it holds the textures; with more, `resolved` does. */
    GLuint drawn, resolved;
    GLuint multisampled[2]; /* colour and depth: renderbuffers, but the colour is a texture if fetchable */
    /* ANGLE resolves only into a cube's first face, so a face goes by way of this framebuffer and renderbuffer. */
    GLuint flat, flat_colour;
    bool fetchable, assume_opaque;
    bool straight;    /* its last draw has left it with colour that is not premultiplied */
    struct rect area; /* outside which nothing is drawn */
    uint8_t background[4];
    struct gpu_texture *colours[MAX_OUTPUTS], *depth;
    /* These are there if it is layered. The first stands in for the renderbuffer. */
    struct gpu_texture *multisampled_depth, *layer_depths[2];
    GLuint layer_framebuffers[2];
};

/* Where a uniform lives. */
struct uniform_place {
    GLint location, unit;
    GLint block, offset, array_stride, matrix_stride, row_major;
};

struct uniform_block {
    GLuint buffer;
    char *data;
    GLint size;
};

struct gpu_program {
    struct gpu *gpu;
    GLuint name;
    bool captures;              /* gl_Position can be captured */
    bool stores;                /* it has storage blocks or images */
    unsigned unwritten, narrow; /* a bit for each output that it is known not to write, or to write without alpha */
    struct gpu_interface interface;
    struct uniform_place *places;
    GLint *attribute_locations; /* -1 for gl_Vertex and its kind */
    struct uniform_block *blocks;
    GLint block_count;
    GLint layer_test, layer_samples; /* locations */
    GLuint cuts;                     /* the counter of gpu_program_watch; otherwise 0 */
    struct arena arena;
};

GLenum texture_format(enum pixel_format format);

/* A texture whose pixels are yet to be drawn. */
struct gpu_texture *texture_create_blank(struct gpu *gpu, const struct gpu_target_desc *desc, int output);

void texture_bind(struct gpu *gpu, GLint unit, const struct gpu_variable *sampler, struct gpu_texture *texture,
                  const struct sampling *sampling);
GLuint texture_sampler(struct gpu *gpu, const struct sampling *sampling, bool compare);

/* The texture is bound to `point` of the active unit. It may change that unit's sampler, and the state of state_set. */
void mipmap_generate(struct gpu_texture *texture, GLenum point);

/* Fills in the interface of a linked program. Fails if it needs more than the driver has. */
bool reflect_program(struct gpu_program *program, struct buffer *log);

/* The parts of that which need ES 3.1 or GL 4.3. */
void reflect_outputs(struct gpu_program *program);
void reflect_storage(struct gpu_program *program);
struct gpu_variable reflect_type(GLenum code);

/* Fills in the features and their limits. */
void features_find(struct gpu *gpu);

/* Sets the fixed-function state. `lacks_alpha` is the program's. */
void state_set(const struct gpu *gpu, const struct gpu_draw *draw, bool lacks_alpha);

/* The bit of the stencil with which a draw marks its samples. */
enum { STENCIL_MARK = STENCIL_MAX + 1 };

/* After state_set: makes a draw set that bit where it passes its tests. With a stencil test of its own, it then changes
 * nothing else. */
void state_mark(const struct gl *gl, const struct stencil *stencil);

/* Sends draws to the outputs whose bits are set, if the target has several. */
void target_select(const struct gpu_target *target, unsigned outputs);

/* Sends the blocks' values to the driver. */
void program_flush(struct gpu_program *program);

/* To the framebuffer that is bound to `point`. */
void target_attach_face(const struct gpu_target *target, GLenum point);

/* Makes a texture for the depths of the framebuffer that is bound. */
struct gpu_texture *target_attach_depth(const struct gpu_target *target, int samples);

/* These add what layers need to a target, to the program in use, and to the state of a draw. */
void peel_build(struct gpu_target *target);
void peel_reflect(struct gpu_program *program);
void peel_set_state(const struct gpu_program *program);

/* Resolves the current face with the driver's own blit. */
void target_blit(const struct gpu_target *target, GLbitfield buffers);

/* Sets all up for a draw with two of glshot's own shaders. With fill.vert, three vertices cover the target. */
void draw_prepare_own(struct gpu *gpu, struct gpu_program **program, const char *vertex, const char *fragment);

/* Takes the place of a draw, with its attributes fed, while measuring. */
void bounds_add(const struct gpu_program *program, const struct gpu_draw *draw);

/* Ends the measuring. With none, the area is the whole target. */
struct rect bounds_take(struct gpu_target *target);

/* It reads the environment that the driver was started in. */
struct digest identity_find(const struct gpu_info *info);
