#include "app/suite/find/project.h"

#include <fnmatch.h>

#include "app/files/access.h"
#include "base/files/path.h"
#include "base/files/textfile.h"

enum { PROJECT_VERSION = 1, MOST_ITEMS = 1000 };

#define SHORTEST "the shortest " PROJECT_FILE " is `tests: [\"shaders/*.frag\"]`"

static bool read_pattern(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct pattern_of_tests *pattern = out;
    if (node->kind != NODE_TEXT || !*node->text)
        return reader_expected(reader, node, "a pattern, such as \"shaders/*.frag\"");
    pattern->place = node->place;
    struct reader names_no_file = *reader;
    names_no_file.named = NULL;
    if (!field_path(&names_no_file, field, node, &pattern->text))
        return false;
    pattern->text = path_normalise(reader->arena, pattern->text);
    return true;
}

static bool count_items(struct reader *reader, const struct node *node, size_t *count)
{
    *count = node->kind == NODE_EMPTY ? 0 : node_item_count(node);
    return *count <= MOST_ITEMS || reader_expected(reader, node, "a list of up to %d", MOST_ITEMS);
}

static bool read_patterns(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct project *project = out;
    size_t count;
    if (!count_items(reader, node, &count))
        return false;
    project->patterns = arena_zeroed(reader->arena, count, sizeof *project->patterns);
    for (size_t i = 0; i < count; i++)
        if (!read_pattern(reader, field, node_item(node, i), &project->patterns[i]))
            return false;
    project->pattern_count = count;
    return true;
}

static bool read_rule(struct reader *reader, const struct node *node, struct rule *rule)
{
    static const struct field fields[] = {
        {"match", read_pattern, MEMBER(rule, match)},
        {"tolerance", field_tolerance, MEMBER(rule, tolerance)},
        {0},
    };
    const struct field_set sets[] = {{fields, rule, NULL, 0},
                                     {tolerance_fields, &rule->tolerance, &rule->tolerance.given, 0},
                                     {view_fields, &rule->view, &rule->view.given, 0},
                                     {shot_motion_fields, &rule->motion, &rule->motion.given, 0},
                                     {0}};
    rule->node = node;
    rule->named.first = reader->named->count;
    if (!fields_read(reader, node, "a rule", sets))
        return false;
    rule->named.end = reader->named->count;
    if (rule->match.text)
        return tolerance_check(&rule->tolerance, node->place, reader->err);
    error_at(reader->err, node->place, "a rule needs `match`");
    return error_hint(reader->err, "`match: \"*\"` is for every test");
}

/* One rule may give `frames` and another `duration`, so only a test shows whether it has both. None can if no rule
 * does. */
static bool check_motion(const struct project *project, struct error *err)
{
    struct shot_motion most = {0};
    struct place place = NOWHERE;
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++) {
        most.frames = rule->motion.frames > most.frames ? rule->motion.frames : most.frames;
        most.duration = fmax(most.duration, rule->motion.duration);
        most.sweep = fmax(most.sweep, fabs(rule->motion.sweep));
        place = rule->motion.given && !place.file ? rule->node->place : place;
    }
    return shot_motion_check(&most, place, err);
}

static bool read_rules(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct project *project = out;
    size_t count;
    if (!count_items(reader, node, &count))
        return false;
    project->rules = arena_zeroed(reader->arena, count, sizeof *project->rules);
    for (size_t i = 0; i < count; i++)
        if (!read_rule(reader, node_item(node, i), &project->rules[i]))
            return false;
    project->rule_count = count;
    return check_motion(project, reader->err);
}

static bool read_version(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)out;
    int version;
    if (!field_whole(reader, field, node, &version))
        return false;
    if (version <= PROJECT_VERSION)
        return true;
    error_at(reader->err, node->place, "this file is version %d, and this glshot reads up to version %d", version,
             PROJECT_VERSION);
    return error_hint(reader->err, "install a newer glshot");
}

bool project_load(struct project *project, struct error *err)
{
    static const struct field fields[] = {
        {"version", read_version, .min = 1, .max = 1000000},
        {"tests", read_patterns},
        {"rules", read_rules},
        {"$schema", field_node, .offset = offsetof(struct project, schema)},
        {0},
    };
    if (!file_exists(PROJECT_FILE))
        return true;
    struct buffer text = {0};
    const struct node *root = textfile_read(PROJECT_FILE, SCENE_MAX_FILE_SIZE, &text, err)
                                  ? node_parse_yaml(&project->arena, PROJECT_FILE, &text, SHORTEST, err)
                                  : NULL;
    arena_adopt(&project->arena, buffer_take(&text));
    if (!root || node_get(root, "objects")) /* a scene may have that name */
        return root != NULL;
    struct reader reader = {.arena = &project->arena, .err = err, .label = "version", .named = &project->named};
    /* A newer version's keys would otherwise be reported as mistakes. */
    const struct node *version = node_get(root, "version");
    bool ok = (!version || read_version(&reader, &fields[0], version, NULL)) &&
              fields_read_table(&reader, root, PROJECT_FILE, fields, project, NULL);
    access_note_inputs(&project->named);
    return ok;
}

bool project_check_reach(const struct project *project, const struct reach_options *options, struct error *err)
{
    struct reach reach = {options};
    reach_add_scene(&reach, PROJECT_FILE);
    bool ok = true;
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++)
        for (size_t i = rule->named.first; ok && i < rule->named.end; i++)
            ok = reach_check(&reach, project->named.items[i], err) || error_relocate(err, rule->match.place);
    reach_finish(&reach);
    return ok;
}

void project_finish(struct project *project)
{
    strings_finish(&project->named);
    arena_finish(&project->arena);
}

bool rule_matches(const struct rule *rule, const struct test *test)
{
    const char *pattern = rule->match.text;
    if (fnmatch(pattern, test->name, FNM_LEADING_DIR) == 0 || text_equal(pattern, test->name) ||
        (test->file && fnmatch(pattern, test->file, 0) == 0))
        return true;
    struct arena arena = {0};
    const char *source =
        *test->source == '/' ? path_relative(&arena, "", test->source) : path_normalise(&arena, test->source);
    bool matches = !test->file && fnmatch(pattern, source, FNM_LEADING_DIR) == 0;
    arena_finish(&arena);
    return matches;
}

void project_list_meshes(const struct project *project, struct strings *paths)
{
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++)
        if (rule->view.mesh && *path_extension(rule->view.mesh))
            strings_add(paths, rule->view.mesh);
}

struct tolerance project_tolerance(const struct project *project, const struct test *test, struct arena *arena)
{
    struct tolerance tolerance = tolerance_default;
    for (size_t i = 0; i < project->rule_count; i++)
        if (project->rules[i].tolerance.given && rule_matches(&project->rules[i], test))
            tolerance_overlay(&tolerance, &project->rules[i].tolerance, arena);
    return tolerance;
}

struct shot_motion project_motion(const struct project *project, const struct test *test, struct place *place)
{
    struct shot_motion motion = {0};
    for (const struct rule *rule = project->rules; rule < project->rules + project->rule_count; rule++) {
        if (rule->motion.given && rule_matches(rule, test)) {
            shot_motion_overlay(&motion, &rule->motion);
            *place = rule->node->place;
        }
    }
    return motion;
}

static void yield_to(struct view *view, const struct view *own, struct arena *arena)
{
    field_mask by_name = view_rows(VIEW_BY_NAME);
    view->given &= by_name | ~own->given;
    for (size_t row = 0; row < VIEW_ROW_COUNT; row++) {
        if (!(view->given & own->given & FIELD_BIT(row)))
            continue;
        struct entries *entries = (void *)((char *)view + view_fields[row].offset);
        const struct entries *taken = (const void *)((const char *)own + view_fields[row].offset);
        struct entry *kept = arena_zeroed(arena, entries->count, sizeof *kept);
        size_t count = 0;
        for (size_t i = 0; i < entries->count; i++)
            if (!entries_find(taken, entries->items[i].name))
                kept[count++] = entries->items[i];
        *entries = (struct entries){kept, count};
    }
}

static void yield_to_objects(struct view *view, const struct objects *objects, struct arena *arena)
{
    for (size_t i = 0; i < objects->count; i++)
        yield_to(view, &objects->items[i].view, arena);
}

struct view project_view(const struct project *project, const struct test *test, const struct scene *scene,
                         const struct shot *shot, struct arena *arena)
{
    struct view view = {0};
    for (size_t i = 0; i < project->rule_count; i++)
        if (project->rules[i].view.given && rule_matches(&project->rules[i], test))
            view_overlay(&view, &project->rules[i].view, arena);
    /* What a bare file's scene gives was chosen by glshot, not by its author. */
    if (!view.given ||
        (*path_extension(scene->path) && !path_has_extension(scene->path, SCENE_EXTENSIONS " " SCENE_JSON_EXTENSION)))
        return view;
    yield_to(&view, &shot->view, arena);
    yield_to(&view, &scene->view, arena);
    yield_to_objects(&view, &scene->objects, arena);
    for (size_t i = 0; i < scene->passes.count; i++)
        yield_to_objects(&view, &scene->passes.items[i].objects, arena);
    return view;
}
