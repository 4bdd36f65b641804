/* Which tests changed in the same way, among those that have one cause. */
#pragma once

#include "app/suite/groups/member.h"

/* Sets `cluster` in each member, all of which have a `change`. With a shared cause, changes that are mostly unlike each
 * other are taken to depend on the pictures, and only the plainly odd ones are then set apart. */
void likeness_cluster(struct members members, bool shares_cause);
