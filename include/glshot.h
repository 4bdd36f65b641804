/* libglshot: draws models, meshes and shaders with no display, and compares pictures.
 *
 *     struct glshot_error *error = NULL;
 *     struct glshot_renderer *renderer = glshot_renderer_create(NULL, &error);
 *     struct glshot_scene *scene = glshot_scene_load("chair.glb", NULL, &error);
 *     struct glshot_frame *frame = glshot_render(renderer, scene, NULL, NULL, &error);
 *     if (!frame)
 *         puts(error->message);
 *
 * Errors   A function that can fail returns NULL or false, and sets *error unless that holds an earlier one. `error`
 *          may be NULL. A NULL in place of an object is such a failure, so calls can be checked once, as above.
 * Memory   Whatever is passed in is copied. Each destroy function takes NULL, and they may come in any order.
 * Structs  Those that you fill begin with their size: zero one, and set `size` to its sizeof. Those that you are given
 *          are read-only. Both may gain members at the end.
 * Threads  Any thread may call anything. A renderer, and a scene, serve one call at a time, and others wait.
 *          Settings may be shared once they are no longer changed.
 *
 * Matrices are 16 numbers in rows, with the translation in the last column. */
#ifndef GLSHOT_H
#define GLSHOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *glshot_version(void);

/* ---- Errors ---- */

enum glshot_error_kind {
    GLSHOT_ERROR_INCOMPLETE = 1, /* the picture lacks something that its files name, or nothing shows in it */
    GLSHOT_ERROR_INPUT = 2,      /* the arguments or the files are at fault */
    GLSHOT_ERROR_MACHINE = 3,    /* the machine or its driver is */
};

struct glshot_error {
    enum glshot_error_kind kind;
    const char *message; /* whole: the place, the cause and what to do */
    const char *file;    /* "" if there is none */
    int line;            /* 0 if there is none */
};

void glshot_error_destroy(struct glshot_error *error);

/* ---- Images ---- */

enum glshot_type { GLSHOT_UINT8, GLSHOT_UINT16, GLSHOT_FLOAT };

/* Top row first, with straight alpha. Colours are sRGB, or as floats linear. */
struct glshot_image {
    size_t size;
    const void *data;
    int width, height;
    int channels; /* 1 for grey, 3 for RGB, 4 for RGBA */
    enum glshot_type type;
    ptrdiff_t stride;   /* bytes from a row to the one below it, so negative for GL's order; 0 for no padding */
    const char *origin; /* optional: what drew it, as a frame gives that. It makes a comparison strict. */
    const char *path;   /* for glshot_compare: an image file, in place of all the above */
};

struct glshot_bytes {
    const void *data;
    size_t size;
};

/* The contents of a file whose kind is that of the name's extension: .png, .jpg, .webp, .exr or .npy. */
struct glshot_bytes *glshot_encode(const struct glshot_image *image, const char *name, struct glshot_error **error);
void glshot_bytes_destroy(struct glshot_bytes *bytes);

/* ---- Settings ---- */

/* Keys and values as in a scene file, which are checked when they are used. A slash leads into a map or a list, as in
 * "material/color" and "lights/0/direction". A key that is set again is replaced. NULL stands for no settings. */
struct glshot_settings;

struct glshot_settings *glshot_settings_create(void);
void glshot_settings_destroy(struct glshot_settings *settings);

/* NULL text is an empty value. */
void glshot_settings_set(struct glshot_settings *settings, const char *key, const char *text);
void glshot_settings_set_number(struct glshot_settings *settings, const char *key, double number);
void glshot_settings_set_numbers(struct glshot_settings *settings, const char *key, const double *numbers,
                                 size_t count);

/* For a key that takes an image, such as "environment" or "material/color_map". */
void glshot_settings_set_image(struct glshot_settings *settings, const char *key, const struct glshot_image *image);

/* ---- Meshes ---- */

/* Only the positions and their count have to be given. */
struct glshot_mesh_desc {
    size_t size;
    size_t vertex_count;
    const float *positions; /* 3 for each vertex */
    const float *normals;   /* 3; without them, each vertex gets the mean of its faces' */
    const float *colors;    /* 4: sRGB and alpha, from 0 to 1 */
    const float *texcoords; /* 2, from the bottom left of an image */
    const uint32_t *faces;  /* `corners` vertices for each; without them, the vertices are taken in turn */
    size_t face_count;
    int corners;      /* 3 or 0 for triangles, 2 for lines, 1 for points */
    bool creases;     /* where normals are made, edges of over 40 degrees stay sharp */
    double origin[3]; /* is added to the positions, for coordinates that are too large for floats */
};

/* Any number of objects, in any scenes, may show one mesh. Those keep it until they go. */
struct glshot_mesh;

struct glshot_mesh *glshot_mesh_create(const struct glshot_mesh_desc *desc, struct glshot_error **error);
void glshot_mesh_destroy(struct glshot_mesh *mesh);

/* The quick way to deform a mesh that has no `creases`. With NULL normals, they are made again. */
bool glshot_mesh_set_positions(struct glshot_mesh *mesh, const float *positions, const float *normals,
                               size_t vertex_count, struct glshot_error **error);

/* Changes anything else. On failure, either leaves the mesh as it was. */
bool glshot_mesh_replace(struct glshot_mesh *mesh, const struct glshot_mesh_desc *desc, struct glshot_error **error);

/* ---- Scenes ---- */

/* The one setting for making a scene is "allow_read": a folder, or a list, under which its files may name others. */
struct glshot_scene;

/* An empty one, whose up is Y. */
struct glshot_scene *glshot_scene_create(const struct glshot_settings *settings, struct glshot_error **error);

/* From a model, a scene file or a shader, or by a built-in scene's name. */
struct glshot_scene *glshot_scene_load(const char *path, const struct glshot_settings *settings,
                                       struct glshot_error **error);

/* From such a file's contents. `path` need not exist: it gives the format, and the folder of the files that it names.
 */
struct glshot_scene *glshot_scene_load_memory(const char *path, const void *data, size_t size,
                                              const struct glshot_settings *settings, struct glshot_error **error);

/* Its objects go with it. */
void glshot_scene_destroy(struct glshot_scene *scene);

struct glshot_object;

/* The settings are an object's keys in a scene file, such as "matrix" and "material". With a NULL mesh, "mesh" names a
 * model file or a primitive. */
struct glshot_object *glshot_scene_add(struct glshot_scene *scene, struct glshot_mesh *mesh,
                                       const struct glshot_settings *settings, struct glshot_error **error);

/* The first object for NULL, and NULL after the last. */
struct glshot_object *glshot_scene_next_object(struct glshot_scene *scene, const struct glshot_object *previous);

/* Takes it out of its scene, and destroys it. */
bool glshot_object_remove(struct glshot_object *object, struct glshot_error **error);

/* Its number in the id channel, from 1. That stays until it is removed, and may then go to another. It is 0 in a scene
 * that is just a model file, whose nodes have the ids until it is edited. */
int glshot_object_id(const struct glshot_object *object);

/* From the coordinates of its mesh or its model file to the scene's. */
bool glshot_object_set_matrix(struct glshot_object *object, const double matrix[16], struct glshot_error **error);
void glshot_object_get_matrix(const struct glshot_object *object, double matrix[16]);

/* ---- Drawing ---- */

enum glshot_convention {
    GLSHOT_OPENCV, /* the camera looks along its +Z, with +Y down */
    GLSHOT_OPENGL, /* along its -Z, with +Y up */
};

struct glshot_camera {
    size_t size;
    double camera_to_world[16];
    double fx, fy; /* focal lengths in pixels; if it is orthographic, pixels to a unit */
    double cx, cy; /* in pixels from the top left corner, so the first pixel's centre is (0.5, 0.5) */
    enum glshot_convention convention;
    int width, height; /* optional: the size that it is for. With another "resolution", it is scaled to that. */
    bool orthographic;
    double z_near, z_far; /* optional: what is nearer or further is left out */
};

/* A channel that was not asked for is NULL. All but colour hold what is at the pixel's centre, and zeros where there is
 * nothing. No image has padding. */
struct glshot_frame {
    const struct glshot_image *color;   /* RGBA */
    const struct glshot_image *depth;   /* a float: the distance along the view axis */
    const struct glshot_image *normal;  /* three floats */
    const struct glshot_image *albedo;  /* three floats, linear */
    const struct glshot_image *mask;    /* 8 bits: 255 where there is something */
    const struct glshot_image *id;      /* 16 bits */
    const struct glshot_camera *camera; /* what saw it, in the convention of the one given, or else OpenCV's */
    const char *const *id_names;        /* with `id`: the name of each number, from 0 */
    size_t id_count;
    const char *const *warnings;
    size_t warning_count;
    bool incomplete;
};

/* Its GL context starts when it is first needed, on a thread of its own, so the caller's context is never touched.
 * The settings are "backend", "device" and "threads". */
struct glshot_renderer;

struct glshot_renderer *glshot_renderer_create(const struct glshot_settings *settings, struct glshot_error **error);
void glshot_renderer_destroy(struct glshot_renderer *renderer);

/* The name and version of what draws. The text lasts as long as the renderer. */
const char *glshot_renderer_driver(struct glshot_renderer *renderer, struct glshot_error **error);

/* With a NULL camera, the scene's own is used, or one is fitted. The settings are any view setting, and:
 *
 *     "channels"          some of color (the default), depth, normal, albedo, mask and id, in a list or with commas
 *     "color_type"        uint8 (the default), uint16, or float for linear light before tone mapping
 *     "lights"            in place of the scene's
 *     "shot"              one of a scene file's
 *     "allow_incomplete"  true gives an incomplete picture in place of the error */
struct glshot_frame *glshot_render(struct glshot_renderer *renderer, struct glshot_scene *scene,
                                   const struct glshot_camera *camera, const struct glshot_settings *settings,
                                   struct glshot_error **error);
void glshot_frame_destroy(struct glshot_frame *frame);

/* No driver survives a fork. Call the first before one, and the second after it in both processes, as pthread_atfork
 * would: Mesa's software driver is then stopped, and starts again where it is needed. A child that cannot draw gets an
 * error. */
void glshot_before_fork(void);
void glshot_after_fork(void);

/* ---- Comparing, which needs no GL ---- */

struct glshot_comparison {
    bool match;
    const char *message;
    const char *mode; /* "rounding" if both images have the same origin, or else "drift"; "exact" or "limits" */
    double score;     /* the share of the tolerance that was used: up to 1 matches */
    size_t differing_pixels;
    int max_delta;                   /* in levels of 255 */
    double psnr;                     /* in decibels; 0 if the sizes differ, when no pixel is counted */
    const struct glshot_image *diff; /* with faults in red; NULL if no pixel differs */
};

/* Images that differ are no error. The settings are a tolerance: "exact", "leniency", "max_delta", "max_pixels",
 * "ignore" and "mask". */
struct glshot_comparison *glshot_compare(const struct glshot_image *actual, const struct glshot_image *expected,
                                         const struct glshot_settings *settings, struct glshot_error **error);
void glshot_comparison_destroy(struct glshot_comparison *comparison);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
