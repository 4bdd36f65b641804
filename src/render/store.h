/* What has been made from a scene's data, kept so that each thing is made once. */
#pragma once

#include "render/device.h"
#include "scene/glsl.h"
#include "scene/scene.h"

struct store_shader {
    struct glsl_program glsl;
    struct gpu_program *program;
    const struct device *device; /* where `program` is */
};

/* Set `scene`, and zero the rest. */
struct store {
    struct scene *scene;
    struct device *device; /* the active one; NULL until a context is needed */
    struct map shaders, meshes, buffers, textures;
    struct arena arena;
};

/* These need no context. */
struct store_shader *store_shader(struct store *store, const struct glsl_request *request, struct error *err);

enum store_variant { STORE_WIREFRAME, STORE_WITH_TANGENTS };
const struct mesh *store_mesh(struct store *store, const struct mesh *mesh, enum store_variant variant);

/* Makes the device active. What was uploaded to another is dropped. */
void store_move_to(struct store *store, struct device *device);

bool store_compile(struct store *store, struct store_shader *shader, struct error *err);

/* `data` is `count` floats or indices, which last as long as the scene. With `to_whole`, floats become integers. */
const struct gpu_buffer *store_buffer(struct store *store, const void *data, size_t count, bool to_whole);

/* The texture's pictures, in the form that a sampler needs. */
struct gpu_texture *store_texture(struct store *store, const struct texture *texture,
                                  const struct gpu_variable *sampler, struct error *err);
void store_finish(struct store *store);
