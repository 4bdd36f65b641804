/* Drawing, in terms that need no GL header. Each object belongs to the gpu that made it, which must be the active one
 * whenever the object is used or destroyed. Destructors accept NULL. */
#pragma once

#include "base/digest.h"
#include "base/graphics/drawing.h"
#include "image/image.h"

enum gpu_backend { GPU_BACKEND_AUTO, GPU_BACKEND_EGL, GPU_BACKEND_OSMESA };

enum {
    GPU_DEVICE_AUTO = -1,
    GPU_DEVICE_SOFTWARE = -2,
    GPU_DEVICE_HARDWARE = -3,
    GPU_DEVICE_SOFTPIPE = -4 /* slow, but with no cap on loops */
};

/* What is named is used or reported missing. Only AUTO falls back. */
struct gpu_choice {
    enum gpu_backend backend;
    int device;  /* one of the above, or the index of an EGL device */
    int threads; /* for a software driver; 0 draws on the calling thread. The first context on a device settles it. */
    /* Optional. Mesa takes options only from the process's environment. This is called to give it those of a choice
     * while a context starts, and then with NULL. Without it, there is no GPU_DEVICE_SOFTPIPE. */
    void (*set_options)(const struct gpu_choice *choice);
};

/* What not every driver has. */
enum gpu_feature {
    GPU_GEOMETRY,
    GPU_TESSELLATION,
    GPU_COMPUTE,
    GPU_STORAGE,
    GPU_FLOAT_TARGETS,
    GPU_FLOAT_BLEND,  /* into 32 bits */
    GPU_FLOAT_FILTER, /* of 32 bits */
    GPU_SAMPLE_MASKS, /* a shader can read each sample of a texture, and choose those that it writes */
    GPU_BORDER_CLAMP,
    GPU_FEATURE_COUNT
};

struct gpu_info {
    enum gpu_backend backend;
    int device; /* -1 if the back end does not number it */
    bool software, llvmpipe, softpipe, desktop, has[GPU_FEATURE_COUNT];
    bool lost;             /* to a reset. It can only be destroyed. */
    bool own_driver;       /* gpu_shut_down ends it */
    bool gpus_hidden;      /* by CUDA_VISIBLE_DEVICES */
    char passed_over[256]; /* why a GPU that EGL lists is not in use; or empty */
    char renderer[256], version[256];
    struct digest identity; /* stands for all about the driver that can change a pixel */
    int glsl_version;       /* such as 320 or 450 */
    int max_size, max_samples, max_texture_size, max_cube_size, max_textures;
    int max_outputs, max_patch, max_groups[3]; /* 0 without the feature */
    size_t max_storage;                        /* bytes in one buffer */
};

struct gpu;

/* Gives ES 3, or desktop GL if that is asked for or all there is. The gpu is not yet active. NULL on failure. */
struct gpu *gpu_create(struct gpu_choice choice, bool desktop, struct error *err);
void gpu_activate(struct gpu *gpu);
void gpu_destroy(struct gpu *gpu);
const struct gpu_info *gpu_info(const struct gpu *gpu);

/* Ends the drivers that are glshot's alone, once every gpu is destroyed. Only then is Mesa's shader cache sure to be
 * written, and its threads gone. */
void gpu_shut_down(void);

/* Fails with the feature's name if the driver lacks it. `place` is what needs it. */
bool gpu_require(const struct gpu *gpu, enum gpu_feature feature, struct place place, struct error *err);

/* The number of EGL devices; 0 if EGL is missing or does not list them. */
int gpu_device_count(void);

/* Fails if the driver has refused anything since the last check, or has ever been reset. */
bool gpu_check(struct gpu *gpu, struct error *err);

/* Vertex values, indices, or what a storage block holds. */
struct gpu_buffer;

struct gpu_buffer *gpu_buffer_create(struct gpu *gpu, const void *data, size_t size);
void gpu_buffer_destroy(struct gpu_buffer *buffer);

/* `size` is that of the whole buffer. */
void gpu_buffer_write(struct gpu_buffer *buffer, const void *data, size_t size);
void gpu_buffer_copy(struct gpu_buffer *to, const struct gpu_buffer *from, size_t size);
bool gpu_buffer_read(const struct gpu_buffer *buffer, size_t size, struct words *out, struct error *err);

enum gpu_shape { GPU_2D, GPU_CUBE, GPU_1D, GPU_RECTANGLE, GPU_3D, GPU_ARRAY };

/* What a shader gets from a texel. */
enum gpu_texel {
    GPU_TEXEL_FLOAT,
    GPU_TEXEL_SRGB,
    GPU_TEXEL_INT,
    GPU_TEXEL_UINT,
    GPU_TEXEL_SHADOW,
    GPU_TEXEL_RGB9_E5 /* floats, which are packed in the four bytes of each pixel of a top-down image */
};

struct gpu_texture;

struct gpu_texture_desc {
    enum gpu_shape shape;
    enum gpu_texel texel;
    const struct image *images; /* of one size: one image, six faces, or the layers */
    size_t count;
    bool top_down; /* the top row is at coordinate 0 */
    bool premultiply;
    bool exact; /* more than 8 bits are kept as 32-bit floats, even if the driver cannot filter those */
    /* Above 1, `images` goes on with so many mip levels in all, and no others are made. Each has room for `count`
     * images, of which a volume's use fewer and fewer. */
    int levels;
};

struct gpu_texture *gpu_texture_create(struct gpu *gpu, const struct gpu_texture_desc *desc, struct error *err);
void gpu_texture_destroy(struct gpu_texture *texture);

/* Replaces part of an RGBA32F target's texture. The area and its rows count from the bottom. */
void gpu_texture_write(struct gpu_texture *texture, struct rect area, const float *pixels);

/* An offscreen colour and depth buffer. */
struct gpu_target;

struct gpu_target_desc {
    int width, height;
    int samples; /* 1 for none; at most gpu_max_samples */
    enum pixel_format format;
    bool cube;
    bool opaque;              /* alpha stays as it was cleared */
    bool read;                /* it is for gpu_target_read, and not for textures */
    bool image;               /* shaders may take its textures as images */
    struct more_outputs more; /* only with one sample, and no cube */
    bool layered;             /* for gpu_target_draw_layers; with more than one sample, it needs GPU_SAMPLE_MASKS */
};

static inline enum pixel_format gpu_output_format(const struct gpu_target_desc *desc, int output)
{
    return output ? desc->more.formats[output - 1] : desc->format;
}

int gpu_max_samples(struct gpu *gpu, enum pixel_format format);
struct gpu_target *gpu_target_create(struct gpu *gpu, const struct gpu_target_desc *desc, struct error *err);
void gpu_target_destroy(struct gpu_target *target);
const struct gpu_target_desc *gpu_target_desc(const struct gpu_target *target);

/* Returns whether it pays to know where the draws will land. If so, make them once before gpu_target_begin, which draws
 * nothing, and once after. */
bool gpu_target_measure(struct gpu_target *target);

/* Assumes that what is drawn from now on is opaque wherever it shows, so that blending would change nothing and can be
 * left out. If that proves wrong, gpu_target_read gives an image that is not `opaque`, and it must be drawn again
 * without the assumption. Returns whether the target can make it. */
bool gpu_target_assume_opaque(struct gpu_target *target, bool assume);

/* Clears one face to a premultiplied colour, and sends draws there. Later outputs, and integers, are cleared to 0. */
void gpu_target_begin(struct gpu_target *target, int face, const float colour[4]);

/* Sends draws to it again, after they have gone to another, and clears nothing. */
void gpu_target_resume(struct gpu_target *target);

/* After that, gives the depth another value than 1. */
void gpu_target_clear_depth(struct gpu_target *target, float depth);

/* Sends draws to part of the target, counted from its bottom left, until the next gpu_target_begin. */
void gpu_target_viewport(struct gpu_target *target, struct rect area);

enum { GPU_LAYER_SAMPLERS = 2, GPU_MOST_LAYERED_SAMPLES = 32 };

enum gpu_layer_pass {
    GPU_LAYER_SOLID, /* by layer.frag: the depths of what hides all behind it */
    GPU_LAYER_FIND,  /* by the same: the depths of all that shows */
    GPU_LAYER_BLEND, /* the colours */
};

typedef void gpu_layer_issuer(void *user, enum gpu_layer_pass pass);

/* Blends draws from far to near at each sample of a target that has begun. `issue` is called twice for each layer, and
 * makes the same draws each time, with programs that have layers.glsl. Those that are within DEPTH_MARGIN of each other
 * keep their order, and so do all that are left for the last of `most_layers`. */
void gpu_target_draw_layers(struct gpu_target *target, unsigned most_layers, gpu_layer_issuer *issue, void *user);

/* Makes what was drawn available as textures. */
void gpu_target_end(struct gpu_target *target);

enum { GPU_DEPTH_OUTPUT = -1 };

struct gpu_texture *gpu_target_texture(struct gpu_target *target, int output);

/* After gpu_target_end: copies one output's numbers, as they are stored. */
bool gpu_target_read_words(struct gpu_target *target, int output, struct words *out, struct error *err);

/* Outside which nothing was drawn since gpu_target_begin, as far as is known. */
struct rect gpu_target_area(const struct gpu_target *target);

/* In place of gpu_target_end: copies the picture into out, with straight alpha, in 8 bits or as floats. */
bool gpu_target_read(struct gpu_target *target, struct image *out, struct error *err);

/* The same with the colours as they are stored. */
bool gpu_target_read_premultiplied(struct gpu_target *target, struct image *out, struct error *err);

/* For a layered target on llvmpipe: fills a float image of its size with the depths of each pixel's samples. `scratch`
 * is a float target of that size, with one sample. Draws then go to that. */
void gpu_target_read_depths(const struct gpu_target *target, struct gpu_target *scratch, struct image *out);

/* Copies the lowest rows of a float target of one sample, bottom first. */
void gpu_target_read_rows(struct gpu_target *target, int rows, float *out);

enum gpu_scalar { GPU_FLOAT, GPU_INT, GPU_UINT, GPU_BOOL, GPU_DOUBLE, GPU_SAMPLER, GPU_IMAGE, GPU_UNSUPPORTED };

/* A uniform or an attribute that a program really uses. */
struct gpu_variable {
    const char *name; /* an array's has no [0] */
    const char *type; /* as GLSL spells it */
    enum gpu_scalar scalar;
    int rows, columns; /* a vector is one column */
    int count;         /* of an array's elements, up to the last one used */
    bool array, in_block;
    bool takes_texture;   /* of an unsupported type: it is a sampler or an image */
    enum gpu_shape shape; /* of a sampler */
    enum gpu_texel texel;
    int binding;           /* of an image; ES fixes it, so two may share one */
    const double *initial; /* a uniform's value as linked */
};

struct gpu_output {
    const char *name;
    int location;
    enum gpu_scalar scalar;
};

struct gpu_block {
    const char *name;
    size_t size; /* the fewest bytes that hold it, with one element of an array that has no length */
    int binding; /* as for an image */
};

struct gpu_interface {
    const struct gpu_variable *uniforms, *attributes;
    size_t uniform_count, attribute_count;
    int group_size[3];   /* of a compute shader */
    bool fixed_matrices; /* it uses gl_ModelViewMatrix or its kind */
    /* These are known from ES 3.1 and GL 4.3 on. */
    bool lacks_alpha;                 /* its colour output has fewer than four channels, and is drawn opaque */
    const struct gpu_output *outputs; /* each element of an array is one; gl_FragColor and its kind are left out */
    const struct gpu_block *storage_blocks;
    size_t output_count, storage_block_count;
};

struct gpu_program;

struct gpu_log {
    enum shader_stage stage; /* STAGE_COUNT for the linker */
    struct buffer text;
};

/* A stage that is not there has NULL text. On failure, returns NULL and fills the log. */
struct gpu_program *gpu_program_create(struct gpu *gpu, const char *const texts[STAGE_COUNT], struct gpu_log *log);
void gpu_program_destroy(struct gpu_program *program);
const struct gpu_interface *gpu_program_interface(const struct gpu_program *program);

/* Makes a program whose texts were made to count cut loops look like the `plain` one that they were made from. Some of
 * its names have the prefix `renamed`. */
void gpu_program_watch(struct gpu_program *program, const struct gpu_program *plain, const char *renamed);

/* Whether such a program's loops have been cut short since the last call. It waits for the draws. */
bool gpu_program_take_cut(struct gpu_program *program);

/* Comes before the two calls below, and before gpu_draw. */
void gpu_program_use(struct gpu_program *program);

/* Takes rows × columns × count values. */
void gpu_program_set(struct gpu_program *program, size_t uniform, const double *values);

/* A NULL texture reads as black. */
void gpu_program_set_texture(struct gpu_program *program, size_t uniform, int element, struct gpu_texture *texture,
                             const struct sampling *sampling);

/* `texture` is that of a target made for images, or NULL. */
void gpu_program_set_image(struct gpu_program *program, size_t uniform, struct gpu_texture *texture);

/* With a NULL buffer, the block gets none. */
void gpu_program_set_storage(struct gpu_program *program, size_t block, const struct gpu_buffer *buffer);

/* What feeds one attribute: a buffer of the attribute's own scalar type, or a constant. */
struct gpu_feed {
    const struct gpu_buffer *buffer;
    int size; /* values in each row of the buffer */
    bool per_instance;
    size_t offset, stride; /* optional: in bytes */
    float constant[16];
};

struct gpu_draw {
    const struct gpu_feed *feeds;     /* one for each attribute of the program in use */
    const struct gpu_buffer *indices; /* optional */
    const struct draw_range *ranges;
    size_t range_count, vertex_count, instances;
    enum cull cull;
    enum depth depth;
    enum blend blend;
    struct draw_state state;
    struct rect scissor;                  /* optional: from the bottom left */
    int patch;                            /* optional: the vertices are patches of so many */
    const float *constant;                /* optional: four values to write in place of the shader's */
    bool mirrored;                        /* front faces wind clockwise */
    const float *model_view, *projection; /* for fixed_matrices */
};

/* Whatever these two write to buffers and images is there for all that follows. */
void gpu_dispatch(struct gpu_program *program, const int groups[3]);
void gpu_draw(struct gpu_program *program, const struct gpu_draw *draw);

/* Has the driver start on the draws so far, and does not wait for its threads. */
void gpu_flush(struct gpu *gpu);
