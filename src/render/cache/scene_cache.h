/* What has been made from a scene's data, kept so that each thing is made once. */
#pragma once

#include "glsl/glsl.h"
#include "model/assets.h"
#include "render/cache/device.h"
#include "scene/objects/object.h"

struct shader_text {
    struct glsl_program glsl;
    struct digest digest;  /* of its texts */
    struct digest request; /* of the request, before any fallback */
};

/* Set `assets` and `own_shaders`, and zero the rest. */
struct scene_cache {
    struct assets *assets;
    struct device *device; /* the active one; NULL until a context is needed */
    /* Each shot can ask for others of these, so they are kept by content, and within a bound. */
    struct cache shaders, textures, mapped_images, premultiplied;
    struct cache *own_shaders; /* glshot's own texts, which serve every scene */
    /* These stand beside the scene's own meshes, which last as long as it does, and go when those do. */
    struct map meshes, sides, buffers;
    struct map copied;         /* the arrays of vertices that some of those have copies of */
    struct map tangent_copies; /* by surface */
    struct map deformations;   /* by model, those that its buffers have taken */
    const struct object *quad;
    struct map refusals; /* the versions that shaders with no #version have failed as */
    bool has_fallback;   /* set when a program fails, if asking for its shader again will give another version */
    struct arena arena;
};

/* These need no context. */
const struct shader_text *scene_cache_shader(struct scene_cache *cache, const struct glsl_request *request,
                                             struct error *err);

enum mesh_variant {
    MESH_WIREFRAME,
    MESH_WITH_TANGENTS,
    MESH_SAME_VERTICES_WITH_TANGENTS,
    MESH_AS_TRIANGLES,
    MESH_TOP_DOWN,  /* v is 1 minus its own */
    MESH_UNIT_QUAD, /* of the fullscreen one: from 0 to 1 */
    MESH_HALF_QUAD, /* from -0.5 to 0.5 */
};
const struct mesh *scene_cache_mesh(struct scene_cache *cache, const struct mesh *mesh, enum mesh_variant variant);

const struct surface *scene_cache_surface_with_tangents(struct scene_cache *cache, const struct surface *surface,
                                                        const struct tangent_space *space);

/* What sides_separate makes of a part's mesh, or of a copy with tangents. NULL if no face of it is backed. */
const struct mesh *scene_cache_one_sided(struct scene_cache *cache, const struct model *model, size_t part,
                                         const struct mesh *mesh);

/* A fullscreen object with no shader. */
const struct object *scene_cache_quad(struct scene_cache *cache);

/* Makes the device active. What was uploaded to another is dropped. */
void scene_cache_move_to(struct scene_cache *cache, struct device *device);

/* Drops what was uploaded, before the device is finished. */
void scene_cache_leave_device(struct scene_cache *cache);

struct gpu_program *scene_cache_program(struct scene_cache *cache, const struct shader_text *shader, struct error *err);

/* What the driver said of the first version that a shader with no #version was tried as; NULL if it took that. */
const struct error *scene_cache_first_refusal(const struct scene_cache *cache, const struct shader_text *shader);

/* `data` is `count` floats or indices, which last as long as the scene. With `to_whole`, floats become integers. */
const struct gpu_buffer *scene_cache_buffer(struct scene_cache *cache, const void *data, size_t count, bool to_whole);

/* The texture's images, in the form that a sampler needs. `exact` is as in struct gpu_texture_desc, and also
 * keeps a file's own mip levels. */
struct gpu_texture *scene_cache_texture(struct scene_cache *cache, const struct texture *texture,
                                        const struct gpu_variable *sampler, bool exact, struct error *err);

/* The two parts of that: whether the sampler takes such a texture, and an upload that is the caller's own. */
bool scene_cache_check_sampler(struct scene_cache *cache, const struct texture *texture,
                               const struct gpu_variable *sampler, struct error *err);
struct gpu_texture *scene_cache_upload(struct scene_cache *cache, const struct texture *texture,
                                       const struct gpu_variable *sampler, bool exact, struct error *err);

/* Whether the model has been deformed since scene_cache_deform last took it. */
bool scene_cache_is_behind(const struct scene_cache *cache, const struct model *model);

/* Uploads its positions, normals and tangents again. False if that is not enough, since other meshes have been made
 * from them. */
bool scene_cache_deform(struct scene_cache *cache, const struct model *model);

/* Drops all that stands beside the scene's meshes. */
void scene_cache_drop_meshes(struct scene_cache *cache);

/* Drops shaders, programs, images and textures, but for those asked for since the last call and a few more. */
void scene_cache_trim(struct scene_cache *cache);
void scene_cache_finish(struct scene_cache *cache);
