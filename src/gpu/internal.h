/* What the files of this folder share. */
#pragma once

#include "base/memory.h"
#include "gpu/context.h"
#include "gpu/gl.h"

/* One for each combination of filters, mipmaps, wrap modes and depth comparison. */
enum { SAMPLER_KINDS = 2 * 2 * 2 * 3 * 3 * 2 };

struct gpu {
    struct gl gl;
    struct context context;
    struct gpu_info info;
    struct gpu_target *target; /* where draws go */
    GLuint samplers[SAMPLER_KINDS];
    struct gpu_program *fill; /* sets alpha to 1 */
};

struct gpu_buffer {
    struct gpu *gpu;
    GLuint name;
};

struct gpu_texture {
    struct gpu *gpu;
    GLuint name;
    enum gpu_shape shape;
    int size[3];
    bool unfilterable, has_mipmaps;
};

struct gpu_target {
    struct gpu *gpu;
    struct gpu_target_desc desc;
    int face;
    /* Draws go to `drawn`. With one sample it holds the textures; with more, `resolved` does. */
    GLuint drawn, resolved, renderbuffers[2];
    struct gpu_texture *colour, *depth;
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
    struct gpu_interface interface;
    struct uniform_place *places;
    GLint *attribute_locations; /* -1 for gl_Vertex and its kind */
    struct uniform_block *blocks;
    GLint block_count;
    struct arena arena;
};

/* A texture whose pixels are yet to be drawn. */
struct gpu_texture *texture_create_blank(struct gpu *gpu, const struct gpu_target_desc *desc, bool depth);

void texture_bind(struct gpu *gpu, GLint unit, const struct gpu_variable *sampler, struct gpu_texture *texture,
                  const struct sampling *sampling);

/* Fills in the interface of a linked program. Fails if it needs more than the driver has. */
bool reflect_program(struct gpu_program *program, struct buffer *log);

/* Sends the blocks' values to the driver. */
void program_flush(struct gpu_program *program);
