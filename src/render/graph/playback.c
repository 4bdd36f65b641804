#include "render/graph/playback.h"

struct playback *playback_link(struct graph *graph, struct graph_step *step, const struct texture *texture,
                               const struct gpu_variable *sampler, struct error *err)
{
    if (!scene_cache_check_sampler(graph->plan->cache, texture, sampler, err))
        return NULL;
    const int kind[] = {sampler->shape, sampler->texel, texture->playing->bitmaps->heed};
    struct digest key = texture_digest(digest_of(kind, sizeof kind), texture->playing);
    void **slot = map_slot(&graph->playbacks, &key, sizeof key);
    *slot = *slot
                ? *slot
                : arena_copy(&graph->arena, &(struct playback){texture->playing, sampler}, 1, sizeof(struct playback));
    step->desc.reruns |= AFTER(CHANGE_TIME);
    for (size_t i = 0; i < step->playback_count; i++)
        if (step->playbacks[i] == *slot)
            return *slot;
    return POINTER_PUSH(step->playbacks, step->playback_count) = *slot;
}

static bool locate(const struct graph *graph, const struct texture *texture, struct playhead *head, struct error *err)
{
    struct assets *assets = graph->plan->cache->assets;
    *head = (struct playhead){graph->posing.view.time, graph->posing.view.fps};
    return movies_locate(&assets->movies, &assets->inputs, texture, head, err);
}

static bool update(struct graph *graph, struct playback *playback, struct error *err)
{
    struct playhead head;
    if (!locate(graph, playback->texture, &head, err))
        return false;
    if (playback->uploaded && digest_equal(playback->shown, head.shown))
        return true;
    struct scene_cache *cache = graph->plan->cache;
    struct arena arena = {0};
    const struct texture *shown =
        movies_show(&cache->assets->movies, &cache->assets->inputs, playback->texture, &head, &arena, err);
    gpu_texture_destroy(playback->uploaded);
    playback->uploaded = shown ? scene_cache_upload(cache, shown, playback->sampler, true, err) : NULL;
    playback->shown = head.shown;
    arena_finish(&arena);
    return playback->uploaded != NULL;
}

bool playback_update(struct graph *graph, const struct graph_step *step, struct error *err)
{
    for (size_t i = 0; i < step->playback_count; i++)
        if (!update(graph, step->playbacks[i], err))
            return false;
    return true;
}

double playback_time(const struct graph *graph, const struct texture *texture)
{
    struct playhead head;
    struct error found_by_the_setup;
    bool plays = texture && texture->playing && locate(graph, texture->playing, &head, &found_by_the_setup);
    return plays && head.duration ? movie_loop_time(head.time, head.duration) : 0;
}
