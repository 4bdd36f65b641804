#include "app/suite/record.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/files/numbered.h"
#include "base/files/path.h"
#include "scene/shot_files.h"

static json_t *json_digest(struct digest digest)
{
    return json_sprintf("%016llx", (unsigned long long)digest.hash);
}

/* The same from any current folder, and wherever the project is checked out. */
static const char *name_in_record(struct arena *arena, const char *scene, const char *path)
{
    const char *name = *path == '/' && *scene != '/' ? path : path_relative(arena, path_folder(arena, scene), path);
    return text_escape(arena, name);
}

static const char *path_of(struct arena *arena, const char *scene, const char *name)
{
    char *path = arena_strdup(arena, name);
    text_unescape(path);
    return *path == '/' ? path : path_relative(arena, "", path_beside(arena, scene, path));
}

/* The keys that a rule shares with a shot. */
static const struct field *const setting_tables[] = {view_fields, shot_motion_fields};

/* Of one setting or, with a NULL key, of all of them. Its size is 0 if no rule gives any. */
static struct digest add_rules(struct digest digest, const struct project *project, const struct test *test,
                               const char *key)
{
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++) {
        if (!(rule->view.given | rule->motion.given) || (key && !node_get(rule->node, key)) ||
            !rule_matches(rule, test))
            continue;
        for (size_t table = 0; table < COUNT_OF(setting_tables); table++)
            for (const struct field *field = setting_tables[table]; field->read; field++)
                if ((!key || key == field->key) && node_get(rule->node, field->key))
                    digest = node_digest(digest_add_text(digest, field->key), node_get(rule->node, field->key), NULL);
    }
    return digest;
}

static json_t *digest_rules(const struct project *project, const struct test *test)
{
    struct digest digest = add_rules((struct digest){0}, project, test, NULL);
    return digest.size ? json_digest(digest) : NULL;
}

/* A built-in scene is part of glshot. */
static json_t *digest_scene(const struct scene *scene, const struct shot *shot)
{
    return scene->root && !embedded_find(scene->path) ? json_digest(scene_shot_digest(scene, shot)) : NULL;
}

static json_t *digest_settings(const struct project *project, const struct test *test, const struct scene *scene,
                               const struct shot *shot)
{
    json_t *settings = json_object();
    const struct node *layers[] = {scene->root, shot->node};
    for (size_t table = 0; table < COUNT_OF(setting_tables); table++) {
        for (const struct field *field = setting_tables[table]; field->read; field++) {
            struct digest digest = add_rules((struct digest){0}, project, test, field->key);
            for (size_t i = 0; i < COUNT_OF(layers); i++)
                if (layers[i] && node_get(layers[i], field->key))
                    digest = node_digest(digest, node_get(layers[i], field->key), NULL);
            if (digest.size)
                json_object_set_new(settings, field->key, json_digest(digest));
        }
    }
    return settings;
}

/* Returns false for a file that is needed and cannot be read. One that was only looked for may be missing. */
static bool add_file(json_t *files, struct scene *scene, const char *path, struct arena *arena)
{
    struct inputs *inputs = &scene->assets.inputs;
    if (embedded_find(path) || (scene->root && text_equal(path, scene->path)))
        return true;
    if (!file_exists(path))
        return inputs_know(inputs, path) || file_is_folder(path);
    if (!file_is_special(path))
        inputs_hash(inputs, path, &(struct error){0});
    const struct digest *digest = inputs_digest(inputs, path);
    if (digest)
        json_object_set_new(files, name_in_record(arena, scene->path, path), json_digest(*digest));
    return digest != NULL;
}

/* Adds the files that patterns among the paths stand for, and those that would lengthen their runs. */
static bool add_numbered(struct inputs *inputs, struct strings *paths)
{
    struct strings frames = {0};
    bool ok = true;
    inputs->trace = paths;
    for (size_t i = 0, count = paths->count; i < count; i++)
        if (numbered_is_pattern(paths->items[i]))
            ok &= inputs_list_numbered(inputs, paths->items[i], &frames, &(struct error){0});
    inputs->trace = NULL;
    strings_finish(&frames);
    return ok;
}

json_t *record_make(const struct project *project, const struct test *test, struct scene *scene,
                    const struct shot *shot, const struct setup *setup, bool *is_whole, struct strings *absent,
                    struct arena *arena)
{
    struct strings paths = {0};
    *is_whole = shot_list_files(scene, shot, setup, &paths);
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++)
        if (rule->named.first < rule->named.end && rule_matches(rule, test))
            for (size_t i = rule->named.first; i < rule->named.end; i++)
                strings_add(&paths, project->named.items[i]);
    *is_whole &= add_numbered(&scene->assets.inputs, &paths);
    strings_sort_unique(&paths);
    json_t *files = json_object();
    for (size_t i = 0; i < paths.count; i++) {
        *is_whole &= add_file(files, scene, paths.items[i], arena);
        if (!file_exists(paths.items[i]) && !file_is_folder(paths.items[i]))
            strings_add(absent, paths.items[i]);
    }
    strings_finish(&paths);
    return json_pack("{s:o*, s:o*, s:o, s:o}", "scene", digest_scene(scene, shot), "rules", digest_rules(project, test),
                     "files", files, "settings", digest_settings(project, test, scene, shot));
}

void record_list_files(const json_t *record, const char *scene, struct strings *paths, struct arena *arena)
{
    json_t *files = json_object_get(record, "files"), *unused;
    const char *name;
    strings_add(paths, scene);
    json_object_foreach(files, name, unused) strings_add(paths, path_of(arena, scene, name));
}

void record_add_es(json_t *record, const struct test *test, const struct strings *shaders, struct arena *arena)
{
    json_t *names = json_array();
    for (size_t i = 0; i < shaders->count; i++)
        json_array_append_new(names, json_string(name_in_record(arena, test->source, shaders->items[i])));
    json_object_set_new(record, "es", names);
}

static bool has_file(const json_t *record, const char *name)
{
    return json_object_get(json_object_get(record, "files"), name) != NULL;
}

bool record_had_es(const json_t *before, const json_t *now, const char *scene, const char *shader, struct arena *arena)
{
    const json_t *names = json_object_get(before, "es");
    const char *name = name_in_record(arena, scene, shader);
    bool had = false, is_new = has_file(now, name) && !has_file(before, name);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *old = json_string_value(json_array_get(names, i));
        had |= old && (text_equal(old, name) || (is_new && has_file(before, old) && !has_file(now, old)));
    }
    return had;
}

char *record_to_note(const json_t *record, struct arena *arena)
{
    struct buffer text = {0};
    json_append_to(&text, record, JSON_COMPACT | JSON_SORT_KEYS);
    return arena_adopt(arena, buffer_take(&text));
}

json_t *record_from_note(const char *note)
{
    json_t *record = note ? json_loads(note, 0, NULL) : NULL;
    if (json_is_object(json_object_get(record, "files")))
        return record;
    json_decref(record);
    return NULL;
}

static bool differs_from(const json_t *record, const char *key, const json_t *value)
{
    const json_t *own = json_object_get(record, key);
    return (own || value) && !json_equal(own, value);
}

/* With a scene, the keys are files. */
static void compare_part(const json_t *before, const json_t *now, const char *part, const char *scene,
                         struct strings *changed, struct arena *arena)
{
    json_t *old = json_object_get(before, part), *new = json_object_get(now, part), *both = json_object(), *unused;
    const char *key;
    json_object_update(both, new);
    json_object_update(both, old);
    json_object_foreach(both, key, unused)
    {
        if (differs_from(old, key, json_object_get(new, key)))
            strings_add(changed, scene ? path_of(arena, scene, key) : key);
    }
    json_decref(both);
}

void record_compare(const json_t *before, const json_t *now, const char *scene, struct strings *changed,
                    struct arena *arena)
{
    if (differs_from(before, "scene", json_object_get(now, "scene")))
        strings_add(changed, path_relative(arena, "", scene));
    if (differs_from(before, "rules", json_object_get(now, "rules")))
        strings_add(changed, PROJECT_FILE);
    compare_part(before, now, "files", scene, changed, arena);
    compare_part(before, now, "settings", NULL, changed, arena);
}

static bool scene_is_stale(struct record_checker *checker, const json_t *record, const struct test *test)
{
    struct scene *outline = &checker->outline;
    struct error is_stale;
    if (!outline->path || !text_equal(outline->path, test->source)) {
        scene_finish(outline);
        if (file_is_special(test->source) || !scene_outline(outline, test->source, &is_stale))
            return true;
    }
    const struct shot *shot = scene_find_shot(outline, test->shot, &is_stale);
    json_t *digest = shot ? digest_scene(outline, shot) : NULL;
    bool stale = differs_from(record, "scene", digest);
    json_decref(digest);
    return stale;
}

static const json_t *digest_file(struct record_checker *checker, const char *path)
{
    void **slot = map_slot(&checker->digests, path, strlen(path));
    int fd = *slot || file_is_special(path) ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    struct digest digest;
    if (fd >= 0 && digest_read(fd, &digest))
        *slot = json_digest(digest);
    if (fd >= 0)
        close(fd);
    return *slot;
}

const char *record_find_stale(struct record_checker *checker, const json_t *record, const struct project *project,
                              const struct test *test)
{
    if (json_object_get(record, "scene") && scene_is_stale(checker, record, test))
        return test->source;
    json_t *rules = digest_rules(project, test), *files = json_object_get(record, "files"), *digest;
    const char *stale = differs_from(record, "rules", rules) ? PROJECT_FILE : NULL, *name;
    json_decref(rules);
    json_object_foreach(files, name, digest)
    {
        const char *path = stale ? NULL : path_of(&checker->arena, test->source, name);
        if (path && !json_equal(digest, digest_file(checker, path)))
            stale = path;
    }
    return stale;
}

static void release(void *digest)
{
    json_decref(digest);
}

void record_checker_finish(struct record_checker *checker)
{
    scene_finish(&checker->outline);
    map_finish(&checker->digests, release);
    arena_finish(&checker->arena);
}
