#include "scene/nodes/faults.h"

#include <stdlib.h>

#include "scene/nodes/match.h"

/* Those of the picture, and then of each pass. */
struct all_objects {
    const struct setup_object **items;
    size_t count;
};

static struct all_objects list_objects(const struct setup *setup)
{
    struct all_objects all = {0};
    for (size_t list = 0; list <= setup->passes.count; list++) {
        const struct setup_objects *objects = list ? &setup->pass_objects[list - 1] : &setup->objects;
        for (size_t i = 0; i < objects->count; i++)
            POINTER_PUSH(all.items, all.count) = &objects->items[i];
    }
    return all;
}

static const struct entries *patterns_of(const struct view *view, enum view_row row)
{
    return row == VIEW_ROW_hide ? &view->hide : &view->isolate;
}

/* Of a pattern that was given for these objects. */
static bool report_unmatched(struct setup *setup, struct all_objects objects, enum view_row row,
                             const struct entry *pattern, struct error *err)
{
    struct place place = pattern->place.file ? pattern->place : IN_FILE(setup->scene->path);
    const char *what = setup->scene->is_model ? "node" : "object or node";
    if (pattern->is_optional) {
        warnings_note(&setup->warnings, WARNING_SETTING_UNUSED, place, NULL,
                      "`%.200s` matches no %s here, and hides nothing", pattern->name, what);
        *ARENA_PUSH(&setup->arena, setup->unmatched) = pattern->name;
        return true;
    }
    error_at(err, place, "there is no %s `%.200s` to %s; the nearest names are:", what, pattern->name,
             view_fields[row].key);
    struct near_names near = {pattern->name};
    for (size_t i = 0; i < objects.count; i++)
        match_offer_names(setup->scene, objects.items[i]->whole, &near);
    match_list_near(&near, err);
    return error_hint(err, "`glshot info` lists every name. A pattern must match a whole one; * stands for any text.");
}

static bool check_patterns(struct setup *setup, struct all_objects objects, const struct view *view, enum view_row row,
                           struct error *err)
{
    const struct entries *patterns = patterns_of(view, row);
    bool *used = memory_zeroed(patterns->count, sizeof *used), ok = true;
    for (size_t i = 0; i < objects.count; i++)
        match_patterns(setup->scene, objects.items[i]->whole, patterns, used, NULL);
    for (size_t i = 0; ok && i < patterns->count; i++)
        ok = used[i] || report_unmatched(setup, objects, row, &patterns->items[i], err);
    free(used);
    return ok;
}

/* A pass gives its own patterns to all of its objects, and has copies of the picture's objects, which are checked. */
static bool check_row(struct setup *setup, struct all_objects all, enum view_row row, struct error *err)
{
    bool ok = check_patterns(setup, all, &setup->view, row, err);
    for (size_t i = 0; ok && i < setup->objects.count; i++)
        ok = check_patterns(setup, (struct all_objects){all.items + i, 1}, &all.items[i]->whole->view, row, err);
    const struct setup_object **next = all.items + setup->objects.count;
    for (size_t pass = 0; ok && pass < setup->passes.count; pass++) {
        struct all_objects objects = {next, setup->pass_objects[pass].count};
        struct arena arena = {0};
        struct view every = {0};
        struct entries *merged = (struct entries *)patterns_of(&every, row);
        for (size_t i = 0; i < objects.count; i++)
            *merged = entries_merge(&arena, *patterns_of(&next[i]->whole->view, row), *merged);
        ok = check_patterns(setup, objects, &every, row, err);
        arena_finish(&arena);
        next += objects.count;
    }
    return ok;
}

static bool check_remains(const struct setup *setup, struct error *err)
{
    bool isolates = false;
    for (const struct setup_object *given = setup->objects.items; given < setup->objects.items + setup->objects.count;
         given++) {
        if (given->object->model->part_count)
            return true;
        isolates |= given->view.isolate.count > 0;
    }
    if (!setup->objects.count)
        return true;
    error_at(err, IN_FILE(setup->scene->path), "%s, so nothing is left to draw",
             isolates ? "all that is isolated is hidden or has no mesh" : "every mesh is hidden");
    return error_hint(err, "a node takes its children with it; `glshot info` shows the tree, and where its meshes are");
}

bool faults_check_patterns(struct setup *setup, struct error *err)
{
    struct all_objects all = list_objects(setup);
    bool ok = check_row(setup, all, VIEW_ROW_hide, err) && check_row(setup, all, VIEW_ROW_isolate, err) &&
              check_remains(setup, err);
    free((void *)all.items);
    return ok;
}

static bool lacks_texture(const struct model *model)
{
    for (const struct part *part = model->parts; part < model->parts + model->part_count; part++) {
        const struct surface *surface = part->surface;
        bool lacks = surface->material && surface->material->lacks_texture;
        for (size_t i = 0; surface->variant_materials && i < model->variant_count; i++)
            lacks |= surface->variant_materials[i] && surface->variant_materials[i]->lacks_texture;
        if (lacks)
            return true;
    }
    return false;
}

/* Some readers do not say which material lacks a texture. Then no hidden part is known to, and the warning stays. */
static bool only_hidden_parts_lack(struct all_objects all, const char *path)
{
    bool hidden = false;
    for (size_t i = 0; i < all.count; i++) {
        const struct model *whole = all.items[i]->whole->model, *shown = all.items[i]->object->model;
        if (!whole->path || !text_equal(whole->path, path))
            continue;
        bool unused = all.items[i]->for_glslviewer; /* such a shader is given none of a model's textures */
        if (lacks_texture(shown) && !unused)
            return false;
        hidden |= unused || lacks_texture(whole);
    }
    return hidden;
}

void faults_add_warnings(const struct setup *setup, const struct warnings *loading, struct warnings *out)
{
    /* A full list may have turned another omission away, on account of these. */
    if (!loading->count || loading->count >= MOST_WARNINGS) {
        warnings_add_all(out, loading);
        return;
    }
    struct all_objects all = list_objects(setup);
    const char *judged = NULL;
    bool excused = false;
    for (const struct error *each = loading->items; each && each < loading->items + loading->count; each++) {
        bool of_texture = each->warning == WARNING_TEXTURE_MISSING;
        if (of_texture && !(judged && text_equal(judged, each->file)))
            excused = only_hidden_parts_lack(all, judged = each->file);
        if (!of_texture || !excused)
            warnings_add(out, each);
    }
    free((void *)all.items);
}
