#include "render/cache/scene_cache.h"

#include <stdlib.h>

#include "model/sides/sides.h"
#include "render/cache/texture_images.h"

enum { SPARE_SHADERS = 32 };
#define SPARE_TEXTURE_BYTES (32 * MEBIBYTE)

/* Of a shader with no #version. */
struct refusal {
    int count;             /* of the versions that the driver has refused */
    struct error furthest; /* what it said of the one in which it read furthest */
    struct error first;
};

static void destroy_shader(void *shader)
{
    glsl_finish(&((struct shader_text *)shader)->glsl);
    free(shader);
}

static bool is_all_own(const struct glsl_request *request)
{
    bool own = !request->folders.count && !request->bind.count;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        own &= !request->shader.stages[stage] || text_starts_with(request->shader.stages[stage], GLSL_OWN_SHADERS);
    return own && request->shader.stages[STAGE_FRAGMENT];
}

/* Sites hide the bounds of loops, and change them little. */
static void count_plain_loops(struct glsl_program *program, struct glsl_request request, struct inputs *inputs)
{
    struct glsl_program plain = {0};
    request.way = WAY_NONE;
    if (glsl_prepare(&plain, &request, inputs, &(struct error){0}))
        program->long_stages = plain.long_stages;
    program->long_loop = plain.long_loop;
    program->long_loop.file = arena_strdup_optional(&program->arena, plain.long_loop.file);
    glsl_finish(&plain);
}

const struct shader_text *scene_cache_shader(struct scene_cache *cache, const struct glsl_request *request,
                                             struct error *err)
{
    struct digest first_key = glsl_request_digest(request);
    const struct refusal *refusal = map_get(&cache->refusals, &first_key, sizeof first_key);
    struct glsl_request next = *request;
    next.fallbacks = refusal ? refusal->count : 0;
    struct digest key = refusal ? glsl_request_digest(&next) : first_key;
    struct cache *texts = is_all_own(request) ? cache->own_shaders : &cache->shaders;
    struct shader_text *shader = cache_get(texts, key);
    if (shader)
        return shader;
    shader = memory_zeroed(1, sizeof *shader);
    shader->request = first_key;
    if (!glsl_prepare(&shader->glsl, &next, &cache->assets->inputs, err)) {
        destroy_shader(shader);
        return NULL;
    }
    if (shader->glsl.portable.sites.count)
        count_plain_loops(&shader->glsl, next, &cache->assets->inputs);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        shader->digest = digest_add_text(shader->digest, shader->glsl.texts[stage]);
    return cache_put(texts, key, shader, 1, destroy_shader);
}

static void list_triangles(const struct mesh *mesh, struct mesh *out, struct arena *arena)
{
    const uint32_t *corners;
    size_t count = mesh_triangles(mesh, arena, &corners);
    mesh_set_triangles(out, corners, count);
}

/* Scales and then moves the first two components of an attribute, if the mesh has it. */
static void remap(struct mesh *mesh, const char *name, vec2s scale, vec2s offset, struct arena *arena)
{
    const struct attribute *attribute = attributes_find(&mesh->vertices, name);
    if (!attribute || attribute->size < 2)
        return;
    size_t size = (size_t)attribute->size;
    float *values = arena_copy(arena, attribute->values, mesh->vertices.rows * size, sizeof *values);
    for (size_t row = 0; row < mesh->vertices.rows; row++)
        for (size_t c = 0; c < 2; c++)
            values[row * size + c] = values[row * size + c] * scale.raw[c] + offset.raw[c];
    attributes_put(&mesh->vertices, name, attribute->size, values);
}

static void flip_texcoords(struct mesh *mesh, struct arena *arena)
{
    remap(mesh, ATTRIBUTE_TEXCOORD, (vec2s){{1, -1}}, (vec2s){{0, 1}}, arena);
    remap(mesh, ATTRIBUTE_TEXCOORD "1", (vec2s){{1, -1}}, (vec2s){{0, 1}}, arena);
}

static void note_copy(struct scene_cache *cache, const void *values)
{
    *map_slot(&cache->copied, &values, sizeof values) = cache;
}

const struct mesh *scene_cache_mesh(struct scene_cache *cache, const struct mesh *mesh, enum mesh_variant variant)
{
    const uintptr_t key[] = {(uintptr_t)mesh, variant};
    void **slot = map_slot(&cache->meshes, key, sizeof key);
    if (*slot)
        return *slot;
    struct mesh *made = arena_copy(&cache->arena, mesh, 1, sizeof *mesh);
    if (variant == MESH_WITH_TANGENTS || variant == MESH_SAME_VERTICES_WITH_TANGENTS)
        note_copy(cache, mesh->points);
    if (variant == MESH_WIREFRAME)
        *made = mesh_wireframe(mesh, &cache->arena);
    else if (variant == MESH_AS_TRIANGLES)
        list_triangles(mesh, made, &cache->arena);
    else if (variant == MESH_TOP_DOWN)
        flip_texcoords(made, &cache->arena);
    else if (variant == MESH_UNIT_QUAD || variant == MESH_HALF_QUAD)
        remap(made, ATTRIBUTE_POSITION, (vec2s){{0.5F, 0.5F}},
              variant == MESH_UNIT_QUAD ? (vec2s){{0.5F, 0.5F}} : (vec2s){0}, &cache->arena);
    else
        tangents_make(made, (struct tangent_space[]){tangents_plain_space(variant != MESH_WITH_TANGENTS)},
                      &cache->arena);
    return *slot = made;
}

/* One of a surface's copies with tangents. */
struct tangent_copy {
    const struct surface *surface;
    struct tangent_space space;
    const struct tangent_copy *next;
};

const struct surface *scene_cache_surface_with_tangents(struct scene_cache *cache, const struct surface *surface,
                                                        const struct tangent_space *space)
{
    struct digest key = digest_add(digest_of(&surface, sizeof(void *)), space, sizeof *space);
    void **slot = map_slot(&cache->meshes, &key, sizeof key);
    if (*slot)
        return *slot;
    void **first = map_slot(&cache->tangent_copies, &surface, sizeof(void *));
    const struct tangent_copy added = {model_surface_with_tangents(surface, space, &cache->arena), *space, *first};
    *first = ARENA_CLONE(&cache->arena, added);
    return *slot = (void *)added.surface;
}

const struct mesh *scene_cache_one_sided(struct scene_cache *cache, const struct model *model, size_t part,
                                         const struct mesh *mesh)
{
    void **searched = map_slot(&cache->sides, &model, sizeof(void *));
    if (!*searched)
        sides_find(model, &cache->sides, &cache->arena);
    *searched = cache;
    const bool *backed = map_get(&cache->sides, &model->parts[part].surface, sizeof(void *));
    if (!backed)
        return NULL;
    void **slot = map_slot(&cache->sides, (const void *[]){mesh, backed}, 2 * sizeof(void *));
    return *slot = *slot ? *slot : (void *)sides_separate(mesh, backed, &cache->arena);
}

const struct object *scene_cache_quad(struct scene_cache *cache)
{
    if (!cache->quad) {
        struct object quad = object_blank(NOWHERE);
        object_make_fullscreen(&quad, &cache->arena);
        cache->quad = ARENA_CLONE(&cache->arena, quad);
    }
    return cache->quad;
}

static void destroy_buffer(void *buffer)
{
    gpu_buffer_destroy(buffer);
}

static void destroy_texture(void *texture)
{
    gpu_texture_destroy(texture);
}

static void drop_uploads(struct scene_cache *cache)
{
    map_finish(&cache->buffers, destroy_buffer);
    cache_finish(&cache->textures);
}

void scene_cache_leave_device(struct scene_cache *cache)
{
    drop_uploads(cache);
    cache->device = NULL;
}

void scene_cache_move_to(struct scene_cache *cache, struct device *device)
{
    if (cache->device == device)
        return;
    drop_uploads(cache);
    cache->device = device;
    gpu_activate(device->gpu);
}

static void note_refusal(struct scene_cache *cache, const struct shader_text *shader, struct error *err)
{
    struct refusal *refusal = map_get(&cache->refusals, &shader->request, sizeof shader->request);
    if (!refusal && !shader->glsl.has_fallback)
        return;
    if (!refusal) {
        refusal = arena_copy(&cache->arena, &(struct refusal){0, *err, *err}, 1, sizeof *refusal);
        *map_slot(&cache->refusals, &shader->request, sizeof shader->request) = refusal;
    }
    if (text_equal(err->file, refusal->furthest.file) && err->line > refusal->furthest.line)
        refusal->furthest = *err;
    *err = refusal->furthest;
    refusal->count += shader->glsl.has_fallback;
    cache->has_fallback = shader->glsl.has_fallback;
}

const struct error *scene_cache_first_refusal(const struct scene_cache *cache, const struct shader_text *shader)
{
    const struct refusal *refusal = map_get(&cache->refusals, &shader->request, sizeof shader->request);
    return refusal ? &refusal->first : NULL;
}

struct gpu_program *scene_cache_program(struct scene_cache *cache, const struct shader_text *shader, struct error *err)
{
    struct gpu_log log = {0};
    struct gpu_program *program = device_program(cache->device, shader->digest, shader->glsl.texts, &log);
    struct error lost;
    if (!program && !gpu_check(cache->device->gpu, &lost) && gpu_info(cache->device->gpu)->lost) {
        *err = lost;
    } else if (!program) {
        glsl_explain(&shader->glsl, log.stage, buffer_text(&log.text), &cache->assets->inputs, err);
        note_refusal(cache, shader, err);
    }
    buffer_finish(&log.text);
    return program;
}

const struct gpu_buffer *scene_cache_buffer(struct scene_cache *cache, const void *data, size_t count, bool to_whole)
{
    const uintptr_t key[] = {(uintptr_t)data, count, to_whole};
    void **slot = map_slot(&cache->buffers, key, sizeof key);
    if (*slot)
        return *slot;
    if (to_whole)
        note_copy(cache, data);
    uint32_t *whole = to_whole ? memory_zeroed(count, sizeof *whole) : NULL;
    for (size_t i = 0; whole && i < count; i++)
        whole[i] = (uint32_t)llrintf(((const float *)data)[i]);
    *slot = gpu_buffer_create(cache->device->gpu, whole ? whole : data, count * sizeof(uint32_t));
    free(whole);
    return *slot;
}

bool scene_cache_is_behind(const struct scene_cache *cache, const struct model *model)
{
    const uint64_t *taken = map_get(&cache->deformations, &model, sizeof(void *));
    return (taken ? *taken : 0) != model->deformations;
}

/* False if other meshes have been made from it. */
static bool upload_again(struct scene_cache *cache, const struct mesh *mesh)
{
    static const char *const names[] = {ATTRIBUTE_POSITION, ATTRIBUTE_NORMAL, ATTRIBUTE_TANGENT};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct attribute *attribute = attributes_find(&mesh->vertices, names[i]);
        if (!attribute)
            continue;
        if (map_get(&cache->copied, &attribute->values, sizeof(void *)))
            return false;
        const uintptr_t key[] = {(uintptr_t)attribute->values, mesh->vertices.rows * (size_t)attribute->size, false};
        struct gpu_buffer *buffer = map_get(&cache->buffers, key, sizeof key);
        if (buffer)
            gpu_buffer_write(buffer, attribute->values, key[1] * sizeof(float));
    }
    return true;
}

bool scene_cache_deform(struct scene_cache *cache, const struct model *model)
{
    for (const struct part *part = model->parts; part < model->parts + model->part_count; part++) {
        if (!upload_again(cache, &part->surface->mesh))
            return false;
        for (const struct tangent_copy *copy = map_get(&cache->tangent_copies, &part->surface, sizeof(void *)); copy;
             copy = copy->next)
            if (!tangents_update(&copy->surface->mesh, &part->surface->mesh, &copy->space) ||
                !upload_again(cache, &copy->surface->mesh))
                return false;
    }
    void **taken = map_slot(&cache->deformations, &model, sizeof(void *));
    *taken = *taken ? *taken : arena_zeroed(&cache->arena, 1, sizeof(uint64_t));
    *(uint64_t *)*taken = model->deformations;
    return true;
}

static bool check_fit(const struct texture *texture, const struct stack *stack, const struct image *first,
                      const struct gpu_variable *sampler, struct error *err)
{
    bool layered = sampler->shape == GPU_3D || sampler->shape == GPU_ARRAY;
    const char *needs = NULL;
    if (sampler->texel == GPU_TEXEL_SHADOW)
        needs = "a pass's depth, as in {pass: NAME, depth: true}";
    else if (sampler->shape == GPU_CUBE && !stack->cube && stack->count > 1)
        needs = "a cube map or a panorama, not layers";
    else if (sampler->shape != GPU_CUBE && !layered && stack->count > 1)
        needs = stack->cube ? "one image, not a cube map" : "one image, not layers";
    else if (sampler->shape == GPU_1D && first->height > 1)
        needs = "an image one pixel high";
    else if (sampler->texel != GPU_TEXEL_FLOAT && first->format == IMAGE_FLOAT)
        needs = "an image that is not HDR";
    return !needs || error_at(err, texture->place, "`%s` is a %s, so it needs %s", sampler->name, sampler->type, needs);
}

bool scene_cache_check_sampler(struct scene_cache *cache, const struct texture *texture,
                               const struct gpu_variable *sampler, struct error *err)
{
    const struct stack stack = assets_texture_stack(cache->assets, texture);
    for (size_t i = 0; i < texture->bitmap_count; i++) {
        const struct bitmap_facts *facts = assets_facts(cache->assets, &texture->bitmaps[i], texture->place, err);
        if (!facts || !check_fit(texture, &stack, &facts->shape, sampler, err))
            return false;
    }
    return true;
}

static struct gpu_texture_desc describe(const struct texture *texture, const struct gpu_variable *sampler, bool exact)
{
    return (struct gpu_texture_desc){
        .shape = sampler->shape,
        .texel = texture->srgb ? GPU_TEXEL_SRGB : sampler->texel,
        .top_down = sampler->shape == GPU_CUBE ? !texture->faces_flipped : texture->top_down,
        .premultiply = texture->premultiply,
        .exact = exact,
    };
}

struct gpu_texture *scene_cache_upload(struct scene_cache *cache, const struct texture *texture,
                                       const struct gpu_variable *sampler, bool exact, struct error *err)
{
    struct gpu_texture_desc desc = describe(texture, sampler, exact);
    struct arena scratch = {0};
    bool gathered = texture_images_gather(cache->assets, texture, desc.exact, &desc, &scratch, err);
    struct gpu_texture *uploaded = gathered ? gpu_texture_create(cache->device->gpu, &desc, err) : NULL;
    if (gathered && !uploaded) {
        error_add_detail(err, "for `%s`: %s", sampler->name, texture->bitmaps->path ? texture->bitmaps->path : "");
        error_relocate(err, texture->place);
    }
    arena_finish(&scratch);
    return uploaded;
}

struct gpu_texture *scene_cache_texture(struct scene_cache *cache, const struct texture *texture,
                                        const struct gpu_variable *sampler, bool exact, struct error *err)
{
    if (!scene_cache_check_sampler(cache, texture, sampler, err))
        return NULL;
    const struct gpu_texture_desc desc = describe(texture, sampler, exact);
    const int settings[] = {(int)desc.shape, (int)desc.texel, desc.top_down, desc.premultiply, exact};
    struct digest key = digest_of(settings, sizeof settings);
    size_t bytes = 0;
    for (size_t i = 0; i < texture->bitmap_count; i++) {
        const struct bitmap_facts *facts = assets_facts(cache->assets, &texture->bitmaps[i], texture->place, err);
        if (!facts)
            return NULL;
        key = bitmap_add_substitute(digest_add(key, &facts->digest, sizeof facts->digest), &texture->bitmaps[i]);
        bytes += image_bytes(&facts->shape) * (size_t)stack_count_at(&facts->stack, 0);
    }
    struct gpu_texture *uploaded = cache_get(&cache->textures, key);
    if (uploaded)
        return uploaded;
    enum { OVERHEAD = 16384 }; /* so that tiny ones are bounded too */
    uploaded = scene_cache_upload(cache, texture, sampler, exact, err);
    return uploaded ? cache_put(&cache->textures, key, uploaded, bytes + OVERHEAD, destroy_texture) : NULL;
}

void scene_cache_trim(struct scene_cache *cache)
{
    cache_trim(&cache->shaders, SPARE_SHADERS);
    cache_trim(cache->own_shaders, SPARE_SHADERS);
    cache_trim(&cache->textures, SPARE_TEXTURE_BYTES);
    cache_trim(&cache->mapped_images, SPARE_TEXTURE_BYTES);
    cache_trim(&cache->premultiplied, SPARE_TEXTURE_BYTES);
    assets_trim(cache->assets);
    if (cache->device)
        device_trim(cache->device);
}

void scene_cache_drop_meshes(struct scene_cache *cache)
{
    map_finish(&cache->buffers, destroy_buffer);
    map_finish(&cache->meshes, NULL);
    map_finish(&cache->sides, NULL);
    map_finish(&cache->copied, NULL);
    map_finish(&cache->tangent_copies, NULL);
    map_finish(&cache->deformations, NULL);
    map_finish(&cache->refusals, NULL);
    cache->quad = NULL;
    arena_finish(&cache->arena);
}

void scene_cache_finish(struct scene_cache *cache)
{
    scene_cache_drop_meshes(cache);
    cache_finish(&cache->shaders);
    cache_finish(&cache->textures);
    cache_finish(&cache->mapped_images);
    cache_finish(&cache->premultiplied);
}
