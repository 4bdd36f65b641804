/* Finding the tests that glshot draws, and naming them. */
#pragma once

#include "app/suite/find/project.h"

/* Each path is a folder, or a scene, shader or model. A folder stands for its scenes and for the project's tests in it.
 * With no path, that is scenes/ and all of the project's. The goldens, if given, tell a broken JSON scene from other
 * JSON. */
bool tests_discover(struct tests *tests, const struct strings *paths, const struct project *project, const char *golden,
                    struct error *err);

/* The same where it is no mistake for a path or a pattern to have no tests, as in an earlier revision. */
bool tests_discover_any(struct tests *tests, const struct strings *paths, const struct project *project,
                        struct error *err);
