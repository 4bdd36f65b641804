/* Learning which files each test depends on. That is done apart from drawing, which may hang or crash. */
#pragma once

#include "app/suite/settings.h"

/* Loads each shot in a worker. `paths` has a list for each test, which is replaced by the files that it reads or looks
 * for in vain, unless loading hangs or crashes. Returns false on an interrupt. */
bool test_inputs_learn(const struct suite *suite, const struct tests *tests, struct strings **paths);
