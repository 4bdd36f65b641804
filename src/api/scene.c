#include "api/scene.h"

#include <stdlib.h>

#include "api/files.h"
#include "api/settings.h"
#include "base/files/path.h"
#include "base/system/machine.h"
#include "import/importer.h"
#include "scene/nodes/faults.h"

static bool read_folders(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    for (size_t i = 0; i < node_item_count(node); i++) {
        const char *folder;
        if (!field_path(reader, field, node_item(node, i), &folder))
            return false;
        strings_add(out, path_absolute(reader->arena, folder));
    }
    return true;
}

struct glshot_object *scene_append(struct glshot_scene *scene, const struct object *object, struct arena *arena)
{
    struct glshot_object *added = memory_zeroed(1, sizeof *added);
    *added = (struct glshot_object){scene, .object = *object, .arena = *arena};
    *arena = (struct arena){0};
    added->object.id = scene->free_id_count ? scene->free_ids[--scene->free_id_count] : ++scene->last_id;
    TAILQ_INSERT_TAIL(&scene->objects, added, link);
    scene->count++;
    return added;
}

void scene_release_object(struct glshot_object *object)
{
    struct glshot_scene *scene = object->scene;
    assets_wait_for_readers(&scene->scene.assets);
    TAILQ_REMOVE(&scene->objects, object, link);
    scene->count--;
    *ARRAY_PUSH(scene->free_ids, scene->free_id_count) = object->object.id;
    if (object->mesh_key.size && object->mesh->references == 1)
        map_remove(&scene->named, &object->mesh_key, sizeof object->mesh_key);
    mesh_release(object->mesh);
    arena_finish(&object->arena);
    free(object);
}

static void destroy(struct glshot_scene *scene)
{
    for (struct glshot_object *object = TAILQ_FIRST(&scene->objects), *next; object; object = next) {
        next = TAILQ_NEXT(object, link);
        scene_release_object(object);
    }
    scene_finish(&scene->scene);
    strings_finish(&scene->reach.folders);
    map_finish(&scene->named, NULL);
    free(scene->list);
    free(scene->free_ids);
    free(scene);
}

void glshot_scene_destroy(struct glshot_scene *scene)
{
    if (scene)
        destroy(scene);
}

/* As the command line finds it. */
static const char *locate(const char *name, struct arena *arena)
{
    const char *local = text_format(arena, SCENES_FOLDER "/%s.yaml", name), *built_in = scene_builtin_path(arena, name);
    return file_exists(name) ? name : file_exists(local) ? local : built_in ? built_in : name;
}

static bool load(struct glshot_scene *owner, const char *path, const struct buffer *bytes, struct call *call)
{
    struct scene *scene = &owner->scene;
    if (bytes && bytes->size > IMPORT_MAX_FILE_SIZE)
        return error_at(&call->err, IN_FILE(path), "%zu bytes are past the limit of %zu", bytes->size,
                        (size_t)IMPORT_MAX_FILE_SIZE);
    if (bytes)
        inputs_provide(&scene->assets.inputs, path, bytes->data, bytes->size);
    if (!scene_load(scene, bytes ? path : locate(path, &call->arena), &call->err))
        return false;
    struct map models = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < scene->objects.count; i++) {
        const struct object *object = &scene->objects.items[i];
        void **seen = map_slot(&models, &object->model, sizeof(void *));
        ok = *seen || files_embed_model(object->model, &scene->assets, &scene->arena, &call->err);
        *seen = scene;
        scene_append(owner, object, &(struct arena){0});
    }
    map_finish(&models, NULL);
    owner->own_lights = scene->lights;
    return ok;
}

/* With no path, it is empty. `missing` is optional: the name of an argument that is NULL. */
static struct glshot_scene *create(const char *path, const struct buffer *bytes, const char *missing,
                                   const struct glshot_settings *settings, struct glshot_error **error)
{
    static const struct field fields[] = {{"allow_read", read_folders, MEMBER(reach_options, folders)}, {0}};
    struct call call;
    call_begin(&call);
    struct glshot_scene *scene = memory_zeroed(1, sizeof *scene);
    pthread_mutex_init(&scene->lock, NULL);
    TAILQ_INIT(&scene->objects);
    scene->scene.assets =
        (struct assets){.inputs.reach.options = &scene->reach, .lazy = true, .threads = machine_cores()};
    bool ok = (!missing || call_require(NULL, missing, &call.err)) &&
              settings_read(settings, &(struct reader){&call.arena, &call.err}, "a scene's settings",
                            (struct field_set[]){{fields, &scene->reach}, {0}}) &&
              (path ? load(scene, path, bytes, &call) : scene_init_empty(&scene->scene, "", &call.err));
    if (!ok)
        destroy(scene);
    call_end(&call, ok, error);
    return ok ? scene : NULL;
}

struct glshot_scene *glshot_scene_create(const struct glshot_settings *settings, struct glshot_error **error)
{
    return create(NULL, NULL, NULL, settings, error);
}

struct glshot_scene *glshot_scene_load(const char *path, const struct glshot_settings *settings,
                                       struct glshot_error **error)
{
    return create(path, NULL, path ? NULL : "path", settings, error);
}

struct glshot_scene *glshot_scene_load_memory(const char *path, const void *data, size_t size,
                                              const struct glshot_settings *settings, struct glshot_error **error)
{
    return create(path, &(struct buffer){(char *)data, size}, !path ? "path" : !data ? "data" : NULL, settings, error);
}

void scene_begin_drawing(struct glshot_scene *scene)
{
    pthread_mutex_lock(&scene->lock);
    bool is_stale = scene->listed != scene->scene.edits.lists;
    if (is_stale)
        scene->list = memory_resize(scene->list, scene->count + 1, sizeof *scene->list);
    size_t index = 0;
    for (struct glshot_object *object = TAILQ_FIRST(&scene->objects); object; object = TAILQ_NEXT(object, link)) {
        if (object->mesh)
            pthread_rwlock_rdlock(&object->mesh->lock);
        if (is_stale)
            scene->list[index++] = object->object;
    }
    if (is_stale)
        scene->scene.objects = (struct objects){scene->list, scene->count};
    scene->listed = scene->scene.edits.lists;
}

void scene_end_drawing(struct glshot_scene *scene)
{
    for (struct glshot_object *object = TAILQ_FIRST(&scene->objects); object; object = TAILQ_NEXT(object, link))
        if (object->mesh)
            pthread_rwlock_unlock(&object->mesh->lock);
    pthread_mutex_unlock(&scene->lock);
}

bool scene_use_lights(struct glshot_scene *scene, const struct node *lights, struct reader *reader)
{
    struct digest digest = lights ? node_digest((struct digest){0}, lights, NULL) : (struct digest){0};
    if (digest_equal(digest, scene->lights))
        return true;
    struct lights read = {0};
    reader->label = "lights";
    if (lights && !field_lights(reader, NULL, lights, &read))
        return false;
    scene->scene.lights = lights ? read : scene->own_lights;
    scene->lights = digest;
    scene->listed = ++scene->scene.edits.lists;
    return true;
}

void scene_add_warnings(const struct glshot_scene *scene, const struct setup *setup, struct warnings *warnings)
{
    for (struct glshot_object *object = TAILQ_FIRST(&scene->objects); object; object = TAILQ_NEXT(object, link))
        if (object->mesh)
            faults_add_warnings(setup, &object->mesh->warnings, warnings);
}
