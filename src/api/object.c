/* Adding objects to a scene, moving them, and removing them. */
#include <string.h>
#include <sys/stat.h>

#include "api/files.h"
#include "api/scene.h"
#include "api/settings.h"
#include "scene/objects/moment.h"
#include "scene/objects/read_mesh.h"

/* A file that has been written again is another mesh. */
static struct digest key_of(const struct node *node, const struct model_files *models)
{
    struct stat status = {0};
    stat(node->text, &status);
    const int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                             status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, models->import.keep_coordinates,
                             models->patches};
    return node_digest(digest_of(facts, sizeof facts), node, NULL);
}

/* With a reference for the caller. NULL on failure. */
static struct glshot_mesh *read_mesh(struct glshot_scene *scene, const struct glshot_settings *settings,
                                     struct model_files models, struct error *err)
{
    struct glshot_mesh *mesh = mesh_allocate();
    struct assets *assets = &scene->scene.assets;
    struct strings read = {0};
    const struct node *node = node_get(settings_to_node(settings, true, &mesh->arena, err), "mesh");
    const struct model *model;
    models.import = (struct import_context){&mesh->arena, assets, &mesh->warnings, models.import.keep_coordinates};
    if (*node->text)
        inputs_permit(&assets->inputs, node->text);
    assets->inputs.trace = &read;
    bool ok = field_mesh(&(struct reader){&mesh->arena, err, "mesh", &models}, NULL, node, &model) &&
              files_embed_model(model, assets, &mesh->arena, err);
    assets->inputs.trace = NULL;
    files_forget(&assets->inputs, &read);
    strings_finish(&read);
    map_finish(&models.made, NULL);
    if (ok) {
        mesh->model = *model;
        return mesh;
    }
    mesh_release(mesh);
    return NULL;
}

/* A copy of the map without its `mesh`. */
static const struct node *other_keys(const struct node *map, struct arena *arena)
{
    struct node *copy = ARENA_CLONE(arena, *map);
    copy->keys = arena_zeroed(arena, map->count, sizeof(void *));
    copy->items = arena_zeroed(arena, map->count, sizeof(void *));
    copy->count = 0;
    for (size_t i = 0; i < map->count; i++) {
        copy->keys[copy->count] = map->keys[i];
        copy->items[copy->count] = map->items[i];
        copy->count += !text_equal(map->keys[i]->text, "mesh");
    }
    return copy;
}

static bool read_object(struct glshot_scene *scene, const struct node *node, struct glshot_mesh *mesh,
                        struct object *out, struct call *call)
{
    struct assets *assets = &scene->scene.assets;
    struct strings named = {0}, images = {0};
    struct reader reader = {&call->arena, &call->err, .context = &(struct model_files){.given = &mesh->model}, &named};
    pthread_rwlock_rdlock(&mesh->lock);
    bool ok = object_read(&reader, other_keys(node, &call->arena), out);
    pthread_rwlock_unlock(&mesh->lock);
    files_permit(&assets->inputs, &named);
    assets->inputs.trace = &images;
    ok = ok && files_embed_object(out, assets, &call->arena, &call->err);
    assets->inputs.trace = NULL;
    files_forget(&assets->inputs, &images);
    strings_finish(&named);
    strings_finish(&images);
    return ok;
}

static void use_own_matrix(struct glshot_object *object, struct rows matrix)
{
    object->matrix = matrix;
    object->object.matrix = &object->matrix;
    object->object.rotate.count = 0;
}

static struct glshot_object *add(struct glshot_scene *scene, struct glshot_mesh *mesh,
                                 const struct glshot_settings *settings, struct call *call)
{
    const struct node *node = settings_to_node(settings, false, &call->arena, &call->err);
    if (!node || !scene_check_edits(&scene->scene, &call->err))
        return NULL;
    const struct node *name = node_get(node, "mesh");
    if (!name == !mesh) {
        error_fill(&call->err, ERROR_INPUT, NOWHERE,
                   "an object needs either a mesh, or the setting `mesh` to name one");
        return NULL;
    }
    /* A user's shader may count on the file's own coordinates. */
    const struct model_files models = {.import.keep_coordinates = node_get(node, "shader"),
                                       .patches = node_get(node, "patch")};
    struct digest key = name ? key_of(name, &models) : (struct digest){0};
    mesh = name ? map_get(&scene->named, &key, sizeof key) : mesh;
    if (mesh)
        mesh->references++;
    else
        mesh = read_mesh(scene, settings, models, &call->err);
    struct object object;
    if (!mesh || !read_object(scene, node, mesh, &object, call)) {
        mesh_release(mesh);
        return NULL;
    }
    struct glshot_object *added = scene_append(scene, &object, &call->arena);
    added->mesh = mesh;
    added->mesh_key = key;
    if (name)
        *map_slot(&scene->named, &key, sizeof key) = mesh;
    if (object.matrix)
        use_own_matrix(added, *object.matrix);
    scene_edit_list(&scene->scene);
    return added;
}

struct glshot_object *glshot_scene_add(struct glshot_scene *scene, struct glshot_mesh *mesh,
                                       const struct glshot_settings *settings, struct glshot_error **error)
{
    struct call call;
    struct glshot_object *added = NULL;
    call_begin(&call);
    if (call_require(scene, "scene", &call.err)) {
        pthread_mutex_lock(&scene->lock);
        added = add(scene, mesh, settings, &call);
        pthread_mutex_unlock(&scene->lock);
    }
    call_end(&call, added != NULL, error);
    return added;
}

struct glshot_object *glshot_scene_next_object(struct glshot_scene *scene, const struct glshot_object *previous)
{
    if (!scene)
        return NULL;
    struct call call;
    call_begin(&call);
    pthread_mutex_lock(&scene->lock);
    struct glshot_object *next = previous ? TAILQ_NEXT(previous, link) : TAILQ_FIRST(&scene->objects);
    pthread_mutex_unlock(&scene->lock);
    call_end(&call, true, NULL);
    return next;
}

/* Begins the call. If it succeeds, the scene is locked. */
static bool begin_edit(struct glshot_object *object, struct call *call)
{
    call_begin(call);
    if (!call_require(object, "object", &call->err) || !scene_check_edits(&object->scene->scene, &call->err))
        return false;
    pthread_mutex_lock(&object->scene->lock);
    return true;
}

bool glshot_object_remove(struct glshot_object *object, struct glshot_error **error)
{
    struct call call;
    if (!begin_edit(object, &call))
        return call_end(&call, false, error);
    struct glshot_scene *scene = object->scene;
    scene_edit_list(&scene->scene);
    scene->scene.edits.removals++;
    scene_release_object(object);
    pthread_mutex_unlock(&scene->lock);
    return call_end(&call, true, error);
}

int glshot_object_id(const struct glshot_object *object)
{
    if (!object)
        return 0;
    struct call call;
    call_begin(&call);
    pthread_mutex_lock(&object->scene->lock);
    bool by_nodes = object->scene->scene.is_model;
    pthread_mutex_unlock(&object->scene->lock);
    call_end(&call, true, NULL);
    return by_nodes ? 0 : (int)object->object.id;
}

bool glshot_object_set_matrix(struct glshot_object *object, const double matrix[16], struct glshot_error **error)
{
    struct call call;
    if (!begin_edit(object, &call))
        return call_end(&call, false, error);
    struct scene *scene = &object->scene->scene;
    struct rows rows = {0};
    if (matrix)
        memcpy(&rows, matrix, sizeof rows);
    bool ok = call_require(matrix, "matrix", &call.err) && object_check_matrix(&rows, NOWHERE, &call.err);
    if (ok && object->object.matrix != &object->matrix)
        scene_edit_list(scene);
    if (ok) {
        use_own_matrix(object, rows);
        scene->edits.moves++;
    }
    pthread_mutex_unlock(&object->scene->lock);
    return call_end(&call, ok, error);
}

void glshot_object_get_matrix(const struct glshot_object *object, double matrix[16])
{
    if (!object || !matrix)
        return;
    struct call call;
    const struct scene *scene = &object->scene->scene;
    const struct object *own = &object->object;
    call_begin(&call);
    pthread_mutex_lock(&object->scene->lock);
    /* A turn that `model_up` asks for comes before the matrix, and so is no part of it. */
    bool is_turned = !scene->is_model && (!object->mesh || object->mesh_key.size) && own->model->path &&
                     !VIEW_GIVES(&own->view, model_up);
    struct rows rows = moment_matrix(own, &(struct moment){.up = is_turned ? own->model->up : scene->up,
                                                           .scene_up = scene->up,
                                                           .turn = is_turned ? own->model->turn : NULL});
    pthread_mutex_unlock(&object->scene->lock);
    memcpy(matrix, &rows, sizeof rows);
    call_end(&call, true, NULL);
}
