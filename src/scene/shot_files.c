#include "scene/shot_files.h"

#include <string.h>

#include "glsl/parse/include.h"

static void add_range(const struct scene *scene, struct path_range range, struct strings *files)
{
    for (size_t i = range.first; i < range.end; i++)
        strings_add(files, scene->assets.inputs.paths.items[i]);
}

/* `done` has the stages that other objects share. */
static bool trace_stage(struct inputs *inputs, const struct setup_object *given, enum shader_stage stage,
                        struct map *done)
{
    const struct shader *shader = &given->object->shader;
    const struct entries *folders = &given->view.include;
    bool is_main = stage == shader_main_stage(shader);
    struct arena arena = {0};
    struct include_request request = {
        .paths = {is_main ? shader->prelude : NULL, is_main ? shader->common : NULL, shader->stages[stage]},
        .inputs = inputs,
        .arena = &arena,
    };
    struct digest key = entries_digest((struct digest){0}, folders, false);
    for (size_t i = 0; i < COUNT_OF(request.paths); i++)
        key = digest_add_text(key, request.paths[i]);
    void **slot = map_slot(done, &key, sizeof key);
    if (*slot)
        return true;
    *slot = done;
    request.folders = entries_as_names(folders, &arena);
    struct source source = {0};
    struct error found_again_when_drawn;
    bool ok = include_expand(&request, &source, &found_again_when_drawn) && !source.deferred_count;
    source_finish(&source);
    arena_finish(&arena);
    return ok;
}

bool shot_list_files(struct scene *scene, const struct shot *shot, const struct setup *setup, struct strings *files)
{
    add_range(scene, (struct path_range){0, scene->named_by_shots.first}, files);
    add_range(scene, shot->named, files);
    add_range(scene, (struct path_range){scene->named_by_shots.end, scene->loaded.end}, files);
    const char *name = setup->view.mesh;
    const struct named_mesh *mesh = name ? map_get(&scene->meshes, name, strlen(name)) : NULL;
    for (size_t i = 0; mesh && i < mesh->files.count; i++)
        strings_add(files, mesh->files.items[i]);
    struct inputs *inputs = &scene->assets.inputs;
    struct map done = {0};
    bool ok = true;
    inputs->trace = files;
    for (size_t pass = 0; pass <= setup->passes.count; pass++) {
        const struct setup_objects *objects = pass < setup->passes.count ? &setup->pass_objects[pass] : &setup->objects;
        for (const struct setup_object *given = objects->items; given < objects->items + objects->count; given++)
            for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++)
                ok &= !given->object->shader.stages[stage] || trace_stage(inputs, given, stage, &done);
    }
    inputs->trace = NULL;
    map_finish(&done, NULL);
    return ok;
}
