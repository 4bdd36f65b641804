/* Which shells are cavities in others. */
#pragma once

#include "scene/section/contours.h"

/* A shell is a cavity if it lies within a solid one that faces the other way. It then takes that one's owner, and is
 * left open if that is. False if it would take too long. */
bool cavities_find(struct contours *contours);
