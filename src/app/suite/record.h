/* What a test's picture was drawn from. Its golden keeps this as a note, in JSON:
 *
 *   scene, rules   digests of what the scene file and glshot.yaml say of this test
 *   files          a digest of each other file, by its path from the scene's folder
 *   settings       a digest of what is written for each view setting, and for `frames`, `duration` and `sweep`
 *   es             the shaders that compiled as OpenGL ES, by the same paths
 */
#pragma once

#include "app/suite/find/project.h"
#include "base/json.h"
#include "scene/setup.h"

/* Gives all but `es`. `setup` is the shot's. `is_whole` says whether every file that the picture needs could be read.
 * `absent` gets the paths that were looked for in vain.
 */
json_t *record_make(const struct project *project, const struct test *test, struct scene *scene,
                    const struct shot *shot, const struct setup *setup, bool *is_whole, struct strings *absent,
                    struct arena *arena);

/* Adds the paths of its files, from the current folder. */
void record_list_files(const json_t *record, const char *scene, struct strings *paths, struct arena *arena);

void record_add_es(json_t *record, const struct test *test, const struct strings *shaders, struct arena *arena);

/* Whether a shader of `now` was one of those before, by its name or by another that is no longer used. */
bool record_had_es(const json_t *before, const json_t *now, const char *scene, const char *shader, struct arena *arena);

char *record_to_note(const json_t *record, struct arena *arena);

/* NULL if the note is NULL, or is no record. */
json_t *record_from_note(const char *note);

/* Adds the files that differ, by their paths from the current folder, and then the settings. */
void record_compare(const json_t *before, const json_t *now, const char *scene, struct strings *changed,
                    struct arena *arena);

/* Checks records against the files as they are now, and loads no model. A zeroed checker is ready. */
struct record_checker {
    struct scene outline; /* the last scene */
    struct map digests;
    struct arena arena;
};

/* The path of an input that is gone or has changed, or NULL. It lasts as long as the checker. */
const char *record_find_stale(struct record_checker *checker, const json_t *record, const struct project *project,
                              const struct test *test);
void record_checker_finish(struct record_checker *checker);
