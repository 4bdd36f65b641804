#include "render/store.h"

#include <stdlib.h>
#include <string.h>

#include "image/cubemap.h"

static void add_to_key(struct buffer *key, const char *text)
{
    buffer_append(key, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void **shader_slot(struct store *store, const struct glsl_request *request)
{
    struct buffer key = {0};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        add_to_key(&key, request->shader->stages[stage]);
    add_to_key(&key, request->shader->common);
    for (int channel = 0; channel < SHADERTOY_CHANNELS; channel++)
        add_to_key(&key, request->channel_types[channel]);
    const struct entries lists[] = {request->defines, request->folders, request->bind};
    for (size_t l = 0; l < COUNT_OF(lists); l++) {
        buffer_append(&key, &lists[l].count, sizeof lists[l].count);
        for (size_t i = 0; i < lists[l].count; i++) {
            add_to_key(&key, lists[l].items[i].name);
            add_to_key(&key, lists[l].items[i].text);
        }
    }
    buffer_append(&key, &request->mesh->kind, sizeof request->mesh->kind);
    for (size_t i = 0; i < request->mesh->vertices.count; i++)
        add_to_key(&key, request->mesh->vertices.items[i].name);
    void **slot = map_slot(&store->shaders, key.data, key.size);
    buffer_finish(&key);
    return slot;
}

static void destroy_shader(void *shader)
{
    glsl_finish(&((struct store_shader *)shader)->glsl);
    free(shader);
}

struct store_shader *store_shader(struct store *store, const struct glsl_request *request, struct error *err)
{
    void **slot = shader_slot(store, request);
    if (*slot)
        return *slot;
    struct store_shader *shader = memory_zeroed(1, sizeof *shader);
    if (glsl_prepare(&shader->glsl, request, &store->scene->assets, err))
        return *slot = shader;
    destroy_shader(shader);
    return NULL;
}

const struct mesh *store_mesh(struct store *store, const struct mesh *mesh, enum store_variant variant)
{
    const uintptr_t key[] = {(uintptr_t)mesh, variant};
    void **slot = map_slot(&store->meshes, key, sizeof key);
    if (*slot)
        return *slot;
    struct mesh *made = arena_copy(&store->arena, mesh, 1, sizeof *mesh);
    if (variant == STORE_WIREFRAME)
        *made = mesh_wireframe(mesh, &store->arena);
    else
        mesh_make_tangents(made, &store->arena);
    return *slot = made;
}

static void destroy_buffer(void *buffer)
{
    gpu_buffer_destroy(buffer);
}

static void destroy_texture(void *texture)
{
    gpu_texture_destroy(texture);
}

static void drop_uploads(struct store *store)
{
    map_finish(&store->buffers, destroy_buffer);
    map_finish(&store->textures, destroy_texture);
}

void store_move_to(struct store *store, struct device *device)
{
    if (store->device == device)
        return;
    drop_uploads(store);
    store->device = device;
    gpu_activate(device->gpu);
}

bool store_compile(struct store *store, struct store_shader *shader, struct error *err)
{
    struct device *device = store->device;
    if (shader->program && shader->device == device)
        return true;
    struct gpu_log log = {0};
    shader->program = device_program(device, shader->glsl.texts, &log);
    shader->device = device;
    bool ok =
        shader->program || glsl_explain(&shader->glsl, log.stage, buffer_text(&log.text), &store->scene->assets, err);
    buffer_finish(&log.text);
    return ok;
}

const struct gpu_buffer *store_buffer(struct store *store, const void *data, size_t count, bool to_whole)
{
    const uintptr_t key[] = {(uintptr_t)data, count, to_whole};
    void **slot = map_slot(&store->buffers, key, sizeof key);
    if (*slot)
        return *slot;
    uint32_t *whole = to_whole ? memory_zeroed(count, sizeof *whole) : NULL;
    for (size_t i = 0; whole && i < count; i++)
        whole[i] = (uint32_t)llrintf(((const float *)data)[i]);
    *slot = gpu_buffer_create(store->device->gpu, whole ? whole : data, count * sizeof(uint32_t));
    free(whole);
    return *slot;
}

static bool check_fit(const struct texture *texture, const struct image *first, const struct gpu_variable *sampler,
                      struct error *err)
{
    bool layered = sampler->shape == GPU_3D || sampler->shape == GPU_ARRAY;
    const char *needs = NULL;
    if (sampler->texel == GPU_TEXEL_SHADOW)
        needs = "a pass's depth, as in {pass: NAME, depth: true}";
    else if (sampler->shape == GPU_CUBE && !texture->cube && texture->picture_count > 1)
        needs = "a cube map or a panorama, not layers";
    else if (sampler->shape != GPU_CUBE && !layered && texture->picture_count > 1)
        needs = texture->cube ? "one image, not a cube map" : "one image, not layers";
    else if (sampler->shape == GPU_1D && first->height > 1)
        needs = "an image one pixel high";
    else if (sampler->texel != GPU_TEXEL_FLOAT && first->radiance)
        needs = "an image that is not HDR";
    return !needs || error_at(err, texture->place, "`%s` is a %s, so it needs %s", sampler->name, sampler->type, needs);
}

static struct gpu_texture *upload(struct store *store, const struct texture *texture,
                                  const struct gpu_variable *sampler, struct gpu_texture_desc desc, struct error *err)
{
    struct arena scratch = {0};
    struct image faces[CUBE_FACES];
    if (desc.shape == GPU_CUBE && desc.count == 1) {
        cubemap_from_image(desc.images, faces, &scratch);
        desc.images = faces;
        desc.count = CUBE_FACES;
    }
    struct gpu_texture *uploaded = gpu_texture_create(store->device->gpu, &desc, err);
    if (!uploaded) {
        error_add_detail(err, "for `%s`: %s", sampler->name, texture->pictures->path ? texture->pictures->path : "");
        error_relocate(err, texture->place);
    }
    arena_finish(&scratch);
    return uploaded;
}

struct gpu_texture *store_texture(struct store *store, const struct texture *texture,
                                  const struct gpu_variable *sampler, struct error *err)
{
    struct image *images = memory_zeroed(texture->picture_count, sizeof *images);
    const struct gpu_texture_desc desc = {
        .shape = sampler->shape,
        .texel = texture->srgb ? GPU_TEXEL_SRGB : sampler->texel,
        .images = images,
        .count = texture->picture_count,
        .top_down = texture->top_down || sampler->shape == GPU_CUBE,
    };
    struct buffer key = {0};
    buffer_append(&key, (char[]){(char)desc.shape, (char)desc.texel, (char)desc.top_down}, 3);
    bool ok = true;
    for (size_t i = 0; ok && i < desc.count; i++) {
        const struct image *image = assets_image(&store->scene->assets, &texture->pictures[i], texture->place, err);
        ok = image != NULL;
        images[i] = ok ? *image : (struct image){0};
        buffer_append(&key, &(uintptr_t){(uintptr_t)image}, sizeof(uintptr_t));
    }
    void **slot =
        ok && check_fit(texture, images, sampler, err) ? map_slot(&store->textures, key.data, key.size) : NULL;
    if (slot && !*slot)
        *slot = upload(store, texture, sampler, desc, err);
    buffer_finish(&key);
    free(images);
    return slot ? *slot : NULL;
}

void store_finish(struct store *store)
{
    drop_uploads(store);
    map_finish(&store->shaders, destroy_shader);
    map_finish(&store->meshes, NULL);
    arena_finish(&store->arena);
}
