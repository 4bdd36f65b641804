/* What cannot be traced. */
#pragma once

#include "scene/setup.h"

/* Fails with the first such thing in the setup. */
bool support_check(const struct setup *setup, struct error *err);
