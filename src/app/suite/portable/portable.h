/* In a worker: looks for what works in a shot here, and may not on another device. */
#pragma once

#include "app/suite/portable/finding.h"
#include "render/renderer.h"

/* With this macro defined, glshot's own shaders are tried too. */
#define PORTABLE_OWN_MACRO "GLSHOT_CHECK_BUILT_IN"

/* Adds findings that the result does not have yet, with their diffs. `shot` is "" for a scene's only one. */
bool portable_check(struct renderer *renderer, const struct request *request, const char *shot,
                    struct job_result *result);
