/* The faults that `hide` and `isolate` add to a setup, and those that they take away. */
#pragma once

#include "scene/setup.h"

/* Refuses a pattern that matches in none of the objects that it is given for, and a picture with nothing left. An
 * optional pattern gets a warning, and goes in the setup's `unmatched`. */
bool faults_check_patterns(struct setup *setup, struct error *err);

/* Adds the warnings from loading, but for those of missing textures that only hidden parts would have had. */
void faults_add_warnings(const struct setup *setup, const struct warnings *loading, struct warnings *out);
