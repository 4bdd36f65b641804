#include "scene/settings/shader_settings.h"

#include <string.h>
#include <sys/param.h>

#include "base/files/path.h"
#include "model/primitive.h"
#include "scene/objects/read_mesh.h"
#include "scene/settings/host_settings.h"

static const struct model *load_mesh(struct scene *scene, const char *name, struct error *err)
{
    void **slot = map_slot(&scene->meshes, name, strlen(name));
    struct named_mesh *mesh = *slot = *slot ? *slot : arena_zeroed(&scene->arena, 1, sizeof *mesh);
    if (mesh->model)
        return mesh->model;
    struct model_files models = {{&scene->arena, &scene->assets, &scene->warnings, .keep_coordinates = true}};
    struct reader reader = {&scene->arena, err, "--mesh", &models};
    scene->assets.inputs.trace = &mesh->files;
    if (!field_mesh(&reader, NULL, node_from_text(&scene->arena, arena_strdup(&scene->arena, name)), &mesh->model))
        mesh->model = NULL;
    scene->assets.inputs.trace = NULL;
    map_finish(&models.made, NULL);
    return mesh->model;
}

/* A preset that is still an object's shader was not where a package can be. */
static bool check_shader(const struct scene *scene, const struct shader *shader, const struct view *view,
                         struct error *err)
{
    const char *path = shader->stages[shader_main_stage(shader)];
    if (scene->chain && view->mesh) {
        error_at(err, IN_FILE(scene->path), "a RetroArch shader filters a picture, and cannot go on a mesh");
        return error_hint(
            err, "leave out `mesh`, or draw the mesh first and give that picture as --texture " SOURCE_SAMPLER "=FILE");
    }
    if (!path_has_extension(path, PRESET_EXTENSION))
        return shader_check_language(path, shader->place, err);
    error_at(err, shader->place, "a preset cannot be the shader of a mesh, of a pass, or of one object among others");
    return error_hint(err,
                      "give it a scene of its own: `objects: [{mesh: fullscreen, shader: FILE}]`, with no `passes`");
}

const struct object *shader_settings_apply(struct scene *scene, const struct object *object, bool in_picture,
                                           const struct view *view, struct arena *arena, struct error *err)
{
    const char *fragment = object->shader.stages[shader_main_stage(&object->shader)];
    if (fragment && !check_shader(scene, &object->shader, view, err))
        return NULL;
    if (!fragment || text_starts_with(fragment, GLSL_OWN_SHADERS) ||
        !(view->mesh || view->bind.count || view->glsl || view->prelude || view->host))
        return object;
    struct object *changed = ARENA_CLONE(arena, *object);
    changed->bind = entries_merge(arena, view->bind, object->bind);
    changed->shader.version = view->glsl;
    changed->shader.prelude = view->prelude;
    changed->shader.host = object->shader.host ? object->shader.host : view->host;
    if (view->mesh && in_picture && object_is_fullscreen(object))
        changed->model = load_mesh(scene, view->mesh, err);
    return changed->model ? changed : NULL;
}

/* The objects of a package are the picture's, and one for each pass. */
static const struct object *package_object(const struct scene *scene, size_t index)
{
    return index < scene->passes.count ? scene->passes.items[index].objects.items : scene->objects.items;
}

/* What follows `PART.` in a name; NULL if it does not start so. */
static const char *after_part(const struct object *object, const char *name)
{
    size_t length = object && object->part ? strlen(object->part) : 0;
    return length && strncmp(name, object->part, length) == 0 && name[length] == '.' ? name + length + 1 : NULL;
}

/* A name alone is meant for the passes in which it is an image, if there are any, and not for those that have a buffer
 * by that name. */
static bool is_meant_for_others(const struct scene *scene, const struct object *object, const char *name)
{
    const struct entry *own = entries_find(&object->inputs, name);
    for (size_t i = 0; (object->part || scene->chain) && i <= scene->passes.count; i++) {
        const struct entry *other = entries_find(&package_object(scene, i)->inputs, name);
        if (after_part(package_object(scene, i), name) || (own && own->texture->pass && other && !other->texture->pass))
            return true;
    }
    return false;
}

static struct entries for_part(const struct scene *scene, const struct object *object, struct entries all,
                               struct arena *arena)
{
    struct entry *items = arena_zeroed(arena, all.count, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (after_part(object, all.items[i].name)) {
            items[count] = all.items[i];
            items[count++].name = after_part(object, all.items[i].name);
        }
    }
    struct entries named = {items, count};
    for (size_t i = 0; i < all.count; i++)
        if (!after_part(object, all.items[i].name) && !entries_find(&named, all.items[i].name) &&
            !is_meant_for_others(scene, object, all.items[i].name))
            items[count++] = all.items[i];
    return (struct entries){items, count};
}

static bool has_default_sampling(const struct texture *texture)
{
    const struct sampling *sampling = &texture->sampling;
    return !texture->pass && !texture->top_down && !texture->srgb && sampling->mipmaps && !sampling->minify &&
           !sampling->magnify && !texture->gives.wrap;
}

void shader_settings_choose_textures(const struct scene *scene, const struct object *object,
                                     const struct dialect *dialect, struct view *view, struct arena *arena)
{
    if (!object->inputs.count && !object->part && !view->sampler.count && !view->textures.count)
        return;
    const struct entry *source = entries_find(&view->textures, SOURCE_SAMPLER);
    const struct entry *source_words = entries_find(&view->sampler, SOURCE_SAMPLER);
    view->sampler = for_part(scene, object, view->sampler, arena);
    struct entries merged = entries_merge(arena, for_part(scene, object, view->textures, arena), object->inputs);
    struct entry *items = arena_copy(arena, merged.items, merged.count, sizeof *items);
    for (struct entry *entry = items; entry < items + merged.count; entry++) {
        const struct entry *input = entries_find(&object->inputs, entry->name);
        const struct entry *words = entries_find(&view->sampler, entry->name);
        struct texture *texture = texture_heeding(arena, entry->texture, input && input->is_table ? 0 : PHOTO_ALL);
        if (input && has_default_sampling(texture)) {
            texture->sampling = input->texture->sampling;
            texture->top_down = input->texture->top_down;
            texture->srgb = input->texture->srgb;
        }
        if (dialect && !input)
            host_settings_adapt_texture(dialect, texture);
        if (entry->shows_source && source && !has_default_sampling(source->texture))
            texture->sampling = source->texture->sampling;
        if (entry->shows_source && source_words)
            texture_apply_words(texture, source_words->text, arena);
        if (words)
            texture_apply_words(texture, words->text, arena);
        entry->texture = texture;
        if (entry->is_parameter && entries_find(&view->defines, GLSL_CHECK_MACRO))
            entry->text = NULL; /* nothing is drawn, so nothing is missing */
    }
    view->textures = (struct entries){items, merged.count};
}

/* Flags are listed from the last to the first. */
static const struct texture *first_image(struct entries textures)
{
    const struct texture *found = NULL;
    for (const struct entry *entry = textures.items; entry && entry < textures.items + textures.count; entry++)
        if (!entry->texture->pass && !entry->text && (!found || !entry->place.file))
            found = entry->texture;
    return found;
}

static bool measure(struct scene *scene, const struct texture *texture, struct size *out, struct error *err)
{
    struct bitmap source = *texture->bitmaps;
    source.heed = source.pixels.data ? 0 : PHOTO_ALL;
    struct movie *movie = NULL;
    if (!movies_find(&scene->assets.movies, &scene->assets.inputs, texture, &source, &movie, err))
        return false;
    if (movie) {
        *out = movie->size;
        return true;
    }
    const struct bitmap_facts *facts = assets_facts(&scene->assets, &source, texture->place, err);
    *out = facts ? (struct size){facts->shape.width, facts->shape.height} : *out;
    return facts != NULL;
}

enum { MOST_ENLARGEMENT = 4 };

/* With none, the size is that which gives the usual picture. */
bool shader_settings_source_size(struct scene *scene, const struct view *request, struct size *out, struct error *err)
{
    struct arena arena = {0};
    struct view view = scene_view(scene, scene->passes.items->objects.items, request, &arena);
    const struct entry *source = entries_find(&view.textures, SOURCE_SAMPLER);
    *out = (struct size){view_defaults.resolution.width / MOST_ENLARGEMENT,
                         view_defaults.resolution.height / MOST_ENLARGEMENT};
    bool ok = !source ||
              (source->texture->pass ? error_at(err, source->place, "`" SOURCE_SAMPLER "` takes an image, not a pass")
                                     : measure(scene, source->texture, out, err));
    arena_finish(&arena);
    return ok;
}

/* A scaler's own multiple of the source; or else the largest, up to a limit, that a full HD screen holds. */
static struct size enlarge(const struct scene *scene, struct size source)
{
    int factor = MAX(MIN(MIN(1920 / source.width, 1080 / source.height), MOST_ENLARGEMENT), 1);
    const struct passes *passes = &scene->passes;
    const struct pass *last = &passes->items[passes->count - 1];
    struct size usual = {source.width * factor, source.height * factor};
    struct size own = pass_size_in_chain(passes, last, source, usual);
    int multiple = own.width / source.width;
    bool is_scaler = scene->chain == CHAIN_ENDS_IN_PASS && multiple > 1 &&
                     size_equal(own, (struct size){source.width * multiple, source.height * multiple}) &&
                     size_equal(own, pass_size_in_chain(passes, last, source, (struct size){1, 1}));
    return is_scaler ? own : usual;
}

static const struct texture *first_texture(const struct scene *scene, const struct view *request, struct arena *arena)
{
    const struct texture *texture = first_image(request->textures);
    for (size_t list = 0; list <= scene->passes.count; list++) {
        struct objects objects = list ? scene->passes.items[list - 1].objects : scene->objects;
        for (size_t i = 0; !texture && i < objects.count; i++) {
            texture = first_image(scene_view(scene, &objects.items[i], request, arena).textures);
            texture = texture ? texture : first_image(objects.items[i].inputs);
        }
    }
    return texture;
}

bool shader_settings_find_size(struct scene *scene, struct view *request, struct error *err)
{
    struct arena arena = {0};
    struct view view = scene_view(scene, NULL, request, &arena);
    bool enlarged = scene->chain && !VIEW_GIVES(&view, resolution), wanted = enlarged || view.resolution.width == 0;
    const struct texture *texture = wanted && !scene->chain ? first_texture(scene, request, &arena) : NULL;
    arena_finish(&arena);
    if (!wanted)
        return true;
    if (!scene->chain && !texture) {
        error_at(err, IN_FILE(scene->path), "the resolution is `source`, and no texture is given");
        return error_hint(err, "add --texture NAME=FILE, or give a size");
    }
    struct size size = {0};
    if (texture ? !measure(scene, texture, &size, err) : !shader_settings_source_size(scene, request, &size, err))
        return false;
    request->resolution = enlarged ? enlarge(scene, size) : size;
    request->given |= VIEW_BIT(resolution);
    return true;
}
