/* Areas to leave out of a comparison, painted in an image. */
#pragma once

#include "base/files/file.h"
#include "compare/tolerance.h"

/* Reads the tolerance's mask, if it has one, and adds what is visible and not black in it to the ignored areas. Refuses
 * a mask that is not of this size, or that leaves nothing to compare. */
bool mask_apply(struct tolerance *tolerance, file_reader *read, struct size size, struct arena *arena,
                struct error *err);

/* Whether the ignored areas hide all of a picture. */
bool mask_hides_all(const struct tolerance *tolerance, struct size size);
