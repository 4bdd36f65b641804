#include "render/crew.h"

#include "base/machine.h"
#include "image/chunk.h"

void crew_init(struct crew *crew, const struct crew_options *options, size_t tasks)
{
    *crew = (struct crew){.options = *options};
    int *jobs = &crew->options.pool.jobs;
    *jobs = *jobs ? *jobs : machine_cores();
    *jobs = tasks && tasks < (size_t)*jobs ? (int)tasks : *jobs;
}

bool crew_open(struct crew *crew, const char *path, const char *shot, const struct view *flags, struct view *request,
               struct error *err)
{
    if (!crew->renderer) {
        /* Workers beat the driver's threads, which leave vertices to one. Those get only the cores left over. */
        int threads = machine_cores() / crew->options.pool.jobs;
        crew->renderer = renderer_create(&(struct render_options){crew->options.choice, threads > 1 ? threads : 0});
    }
    arena_finish(&crew->arena);
    if (!renderer_open(crew->renderer, path, err))
        return false;
    const struct shot *found = shot ? scene_find_shot(renderer_scene(crew->renderer), shot, err) : NULL;
    *request = found ? found->view : (struct view){0};
    view_overlay(request, flags, &crew->arena);
    return found || !shot;
}

bool crew_draw(struct crew *crew, const struct view *request, bool draw, struct pool_result *result)
{
    bool ok = draw ? renderer_draw(crew->renderer, request, &crew->image, &result->warnings, &result->error)
                   : renderer_prepare(crew->renderer, request, &result->warnings, &result->error);
    return ok && crew_check_strict(crew, result);
}

bool crew_check_strict(const struct crew *crew, struct pool_result *result)
{
    return !crew->options.strict || warnings_refuse(&result->warnings, ERROR_WARNING, &result->error);
}

struct encode_options crew_notes(struct crew *crew, const struct view *request, enum compression compression)
{
    const struct scene *scene = renderer_scene(crew->renderer);
    const struct gpu_info *gpu = renderer_gpu(crew->renderer);
    struct view view = scene_view(scene, NULL, request, &crew->arena);
    view.given |= FIELD_BIT(VIEW_RESOLUTION) | FIELD_BIT(VIEW_ANGLE) | FIELD_BIT(VIEW_TIME) | FIELD_BIT(VIEW_SAMPLES);
    /* The scene's own name files, which would make the bytes depend on where the scene is. */
    view.textures = request->textures;
    view.include = request->include;
    view.given &= request->given | ~FIELD_BIT(VIEW_ENVIRONMENT);
    struct buffer flags = {0};
    view_describe(&view, &flags);
    return (struct encode_options){compression,
                                   {{NOTE_SCENE, scene->name},
                                    {NOTE_VIEW, arena_adopt(&crew->arena, buffer_take(&flags))},
                                    {NOTE_RENDERER, text_format(&crew->arena, "%s; %s", gpu->renderer, gpu->version)}}};
}

void crew_finish(struct crew *crew)
{
    renderer_destroy(crew->renderer);
    image_finish(&crew->image);
    arena_finish(&crew->arena);
}
