/* The back end that traces paths. It draws the picture's step, and needs no driver. */
#pragma once

#include "render/back_end.h"

extern const struct back_end trace_back_end;
