/* The choice of a GL driver, and every option that glshot gives one. */
#pragma once

#include "config/field.h"
#include "gpu/gpu.h"

#define BACKEND_CHOICES "auto|egl|osmesa"

field_reader field_device; /* int, as in struct gpu_choice */

/* For struct gpu_choice. Mesa takes options only from the environment, so that has them while a context starts. A
 * variable that the user has set is kept. */
void driver_options_set(const struct gpu_choice *choice);

/* A guess, for before there is a context. */
bool driver_options_may_get_gpu(struct gpu_choice choice);
