/* The back end that has the driver rasterise and shade each draw. It can draw every step. */
#pragma once

#include "render/graph/graph.h"

extern const struct back_end forward_back_end;
