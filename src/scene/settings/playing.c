#include "scene/settings/playing.h"

#include "scene/settings/shader_settings.h"

/* Copies each frame's pixels, since the movie will move on. */
static const struct bitmap *copy_frames(struct playing *playing, const struct texture *texture,
                                        const struct playhead *head)
{
    struct assets *assets = playing->assets;
    const struct texture *shown =
        movies_show(&assets->movies, &assets->inputs, texture, head, playing->arena, playing->err);
    struct bitmap *bitmaps = shown ? (struct bitmap *)shown->bitmaps : NULL;
    for (size_t i = 0; shown && i < shown->bitmap_count; i++) {
        struct image *pixels = &bitmaps[i].pixels;
        if (!pixels->data || texture->bitmaps[i].pixels.data)
            continue;
        pixels->data = arena_copy(playing->arena, pixels->data, image_bytes(pixels), 1);
        bitmaps[i].digest = bitmap_from_pixels(*pixels).digest;
    }
    return bitmaps;
}

/* Leaves a still, or NULL, as it is. */
static bool stop(struct playing *playing, const struct texture **texture, bool for_shader)
{
    struct assets *assets = playing->assets;
    struct playhead head = {playing->view->time, playing->view->fps};
    if (!*texture)
        return true;
    if (!movies_locate(&assets->movies, &assets->inputs, *texture, &head, playing->err))
        return false;
    if (!head.duration)
        return true;
    playing->longest = fmax(playing->longest, head.duration);
    playing->holds_time |= !for_shader;
    if (head.caveat)
        warnings_note(playing->warnings, WARNING_APPROXIMATED, (*texture)->place, NULL, "%s", head.caveat);
    struct digest key = texture_digest(head.shown, *texture);
    void **bitmaps = map_slot(&playing->stopped, &key, sizeof key);
    if (!*bitmaps && !(*bitmaps = (void *)copy_frames(playing, *texture, &head)))
        return false;
    struct texture *stopped = ARENA_CLONE(playing->arena, **texture);
    stopped->bitmaps = *bitmaps;
    stopped->playing = for_shader ? *texture : NULL;
    *texture = stopped;
    return true;
}

const struct object *playing_stop_object(struct playing *playing, const struct object *object, struct view *view)
{
    struct entry *entries = arena_copy(playing->arena, view->textures.items, view->textures.count, sizeof *entries);
    view->textures.items = entries;
    for (size_t i = 0; object_has_own_shader(object) && i < view->textures.count; i++)
        if (!stop(playing, &entries[i].texture, true))
            return NULL;
    for (size_t i = 0; i < MAP_COUNT; i++) {
        const struct texture *texture = object->material.values.maps[i].texture;
        if (!stop(playing, &texture, false))
            return NULL;
        if (texture == object->material.values.maps[i].texture)
            continue;
        struct object *copy = ARENA_CLONE(playing->arena, *object);
        copy->material.values.maps[i].texture = texture;
        object = copy;
    }
    return object;
}

bool playing_stop_environment(struct playing *playing, struct environment *environment)
{
    return stop(playing, &environment->texture, false);
}

void playing_finish(struct playing *playing)
{
    map_finish(&playing->stopped, NULL);
}

bool playing_duration(struct scene *scene, const struct view *settings, double *out, struct error *err)
{
    struct arena arena = {0};
    struct warnings found_again_when_drawn = {0};
    struct view whole = scene_view(scene, NULL, settings, &arena);
    struct playing playing = {&scene->assets, &whole, &found_again_when_drawn, &arena, err};
    bool ok = playing_stop_environment(&playing, &whole.environment);
    for (size_t list = 0; list <= scene->passes.count; list++) {
        struct objects objects = list ? scene->passes.items[list - 1].objects : scene->objects;
        for (const struct object *each = objects.items; ok && each < objects.items + objects.count; each++) {
            struct view view = scene_view(scene, each, settings, &arena);
            shader_settings_choose_textures(scene, each, NULL, &view, &arena);
            ok = playing_stop_object(&playing, each, &view) != NULL;
        }
    }
    *out = playing.longest;
    playing_finish(&playing);
    warnings_finish(&found_again_when_drawn);
    arena_finish(&arena);
    return ok;
}
