/* Peeling n layers draws each of them n times. So where planes divide many layers, they are cut into the leaves of a
 * BSP tree, which can be peeled one after another. */
#pragma once

#include "render/plan/posing.h"

/* It gets instances in the order of the list, some with only part of their primitives. They last for the call. A `flat`
 * leaf lies in one plane. */
typedef void leaf_visitor(void *user, const struct posed_instance *instances, size_t count, bool flat);

/* Goes through them from far to near. */
void bsp_visit(struct builtin_state state, const struct posed_instance *instances, size_t count, leaf_visitor *visit,
               void *user);
