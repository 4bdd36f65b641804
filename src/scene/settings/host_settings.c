#include "scene/settings/host_settings.h"

#include <stdlib.h>

void known_shaders_finish(struct known_shaders *known)
{
    map_finish(&known->by_request, free);
}

struct glsl_recognition host_settings_recognise(struct scene *scene, const struct object *object,
                                                const struct view *view, struct known_shaders *known)
{
    const char *fragment = object->shader.stages[STAGE_FRAGMENT];
    if (!fragment || text_starts_with(fragment, GLSL_OWN_SHADERS))
        return (struct glsl_recognition){0};
    struct arena arena = {0};
    const struct glsl_request request = {object->shader, entries_as_names(&view->defines, &arena),
                                         entries_as_names(&view->include, &arena),
                                         .mesh_kind = object_is_fullscreen(object) ? MESH_FULLSCREEN : MESH_ORDINARY};
    struct digest key = glsl_request_digest(&request);
    void **slot = map_slot(&known->by_request, &key, sizeof key);
    struct glsl_recognition *found = *slot;
    if (!found) {
        *slot = found = memory_zeroed(1, sizeof *found);
        *found = glsl_recognise(&request, &scene->assets.inputs);
    }
    arena_finish(&arena);
    return *found;
}

void host_settings_adapt_texture(const struct dialect *dialect, struct texture *texture)
{
    texture->top_down |= dialect->top_down && !(texture->pass && dialect->bottom_up_passes);
    if (texture->pass)
        return;
    texture->premultiply = dialect->premultiplied;
    const struct sampling *host = dialect->sampling;
    struct sampling *sampling = &texture->sampling;
    if (host && !texture->gives.filter) {
        sampling->minify = host->minify;
        sampling->magnify = host->magnify;
    }
    if (host && !texture->gives.mipmaps)
        sampling->mipmaps &= host->mipmaps;
    for (int axis = 0; host && !texture->gives.wrap && axis < 2; axis++)
        sampling->wrap[axis] = host->wrap[axis];
}
