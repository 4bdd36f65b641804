/* What cannot be traced. */
#pragma once

#include "scene/cameras/camera.h"
#include "scene/setup.h"

/* Fails with the first such thing in the setup, or warns of what will be left out. */
bool support_check(const struct setup *setup, struct warnings *warnings, struct error *err);

/* Fails if floats could not hold the volumes that rays are tested by. */
bool support_check_size(const struct setup *setup, const struct extent *extent, struct error *err);
