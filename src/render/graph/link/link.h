/* Joins a graph to the active device. */
#pragma once

#include "render/graph/graph.h"

/* Compiles and uploads, finds the source of every uniform and attribute, and from those each step's inputs. */
bool link_graph(struct graph *graph, struct error *err);
