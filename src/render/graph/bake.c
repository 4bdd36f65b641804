#include "render/graph/bake.h"

#include <stdlib.h>

/* Adds its size in bytes to *bytes. NULL on failure. */
static struct gpu_texture *make_texture(struct graph *graph, const struct graph_step *step, size_t *bytes,
                                        struct error *err)
{
    struct arena arena = {0};
    struct words drawn = {0};
    struct bake_input input = {step->planned, .arena = &arena};
    struct posed_instance *instances =
        posing_list(&graph->posing, step->planned, &(struct builtin_state){0}, &input.count);
    bool ok = !step->desc.bake_source || gpu_target_read_words(step->inputs[0]->target, 0, &drawn, err);
    input.instances = instances;
    input.drawn = (struct image){drawn.width, drawn.height, .format = IMAGE_FLOAT, .data = drawn.items};
    struct gpu_texture_desc desc;
    ok = ok && step->desc.bake(&input, &desc, err);
    struct gpu_texture *texture = ok ? gpu_texture_create(graph_device(graph)->gpu, &desc, err) : NULL;
    *bytes += ok ? image_bytes(desc.images) * desc.count : 0;
    free(instances);
    free(drawn.items);
    arena_finish(&arena);
    return texture;
}

static void destroy_texture(void *texture)
{
    gpu_texture_destroy(texture);
}

bool bake_run(struct graph *graph, struct graph_step *step, struct error *err)
{
    struct cache *shared = &graph_device(graph)->baked;
    struct digest key = step->desc.bake_key;
    size_t bytes = 0;
    if (!key.size)
        gpu_texture_destroy(step->baked);
    step->baked = key.size ? cache_get(shared, key) : NULL;
    if (step->baked)
        return true;
    step->baked = make_texture(graph, step, &bytes, err);
    if (step->baked && key.size)
        cache_put(shared, key, step->baked, bytes, destroy_texture);
    return step->baked != NULL;
}
