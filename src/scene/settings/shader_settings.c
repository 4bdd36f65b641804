#include "scene/settings/shader_settings.h"

#include <string.h>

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

const struct object *shader_settings_apply(struct scene *scene, const struct object *object, bool in_picture,
                                           const struct view *view, struct arena *arena, struct error *err)
{
    const char *fragment = object->shader.stages[shader_main_stage(&object->shader)];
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
    for (size_t i = 0; object->part && i <= scene->passes.count; i++) {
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
    view->sampler = for_part(scene, object, view->sampler, arena);
    struct entries merged = entries_merge(arena, for_part(scene, object, view->textures, arena), object->inputs);
    struct entry *items = arena_copy(arena, merged.items, merged.count, sizeof *items);
    for (struct entry *entry = items; entry < items + merged.count; entry++) {
        const struct entry *input = entries_find(&object->inputs, entry->name);
        const struct entry *words = entries_find(&view->sampler, entry->name);
        struct texture *texture = texture_heeding(arena, entry->texture, PHOTO_ALL);
        if (input && has_default_sampling(texture)) {
            texture->sampling = input->texture->sampling;
            texture->top_down = input->texture->top_down;
            texture->srgb = input->texture->srgb;
        }
        if (dialect && !input)
            host_settings_adapt_texture(dialect, texture);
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

bool shader_settings_find_size(struct scene *scene, struct view *request, struct error *err)
{
    struct arena arena = {0};
    bool wanted = scene_view(scene, NULL, request, &arena).resolution.width == 0;
    const struct texture *texture = wanted ? first_image(request->textures) : NULL;
    for (size_t list = 0; wanted && list <= scene->passes.count; list++) {
        struct objects objects = list ? scene->passes.items[list - 1].objects : scene->objects;
        for (size_t i = 0; !texture && i < objects.count; i++) {
            texture = first_image(scene_view(scene, &objects.items[i], request, &arena).textures);
            texture = texture ? texture : first_image(objects.items[i].inputs);
        }
    }
    arena_finish(&arena);
    if (wanted && !texture) {
        error_at(err, IN_FILE(scene->path), "the resolution is `source`, and no texture is given");
        return error_hint(err, "add --texture NAME=FILE, or give a size");
    }
    struct bitmap source = wanted ? *texture->bitmaps : (struct bitmap){0};
    source.heed = source.pixels.data ? 0 : PHOTO_ALL;
    struct movie *movie = NULL;
    if (wanted && !movies_find(&scene->assets.movies, &scene->assets.inputs, texture, &source, &movie, err))
        return false;
    const struct bitmap_facts *facts =
        wanted && !movie ? assets_facts(&scene->assets, &source, texture->place, err) : NULL;
    if (facts || movie) {
        request->resolution = movie ? movie->size : (struct size){facts->shape.width, facts->shape.height};
        request->given |= VIEW_BIT(resolution);
    }
    return facts || movie || !wanted;
}
