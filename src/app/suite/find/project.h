/* glshot.yaml: which bare files are tests, and the settings that tests get by their names. */
#pragma once

#include "app/suite/find/tests.h"
#include "scene/scene.h"

struct pattern_of_tests {
    const char *text;
    struct place place;
};

struct rule {
    struct pattern_of_tests match;
    struct tolerance_settings tolerance;
    struct view view;
    struct shot_motion motion;
    const struct node *node;
    struct path_range named; /* among the project's */
};

/* A zeroed project has no tests and no rules. */
struct project {
    struct pattern_of_tests *patterns;
    size_t pattern_count;
    struct rule *rules;
    size_t rule_count;
    const struct node *schema; /* for editors */
    struct strings named;      /* the files that it names */
    struct arena arena;
};

/* Fills a zeroed project from the current folder's file, if there is one, and notes the files that it names as
 * inputs. project_finish is due in any case. */
bool project_load(struct project *project, struct error *err);
void project_finish(struct project *project);

/* Refuses a file that the rules name, and may not. */
bool project_check_reach(const struct project *project, const struct reach_options *options, struct error *err);

/* Adds the model files that rules put shaders on. */
void project_list_meshes(const struct project *project, struct strings *paths);

bool rule_matches(const struct rule *rule, const struct test *test);

/* What the rules that match a test give it. Later rules beat earlier ones. */
struct tolerance project_tolerance(const struct project *project, const struct test *test, struct arena *arena);

/* The same. `place` gets that of the last rule that has a say, if there is one. */
struct shot_motion project_motion(const struct project *project, const struct test *test, struct place *place);

/* The same, less what the scene, its objects or the shot give themselves. */
struct view project_view(const struct project *project, const struct test *test, const struct scene *scene,
                         const struct shot *shot, struct arena *arena);
