/* From faces and curves to triangles and lines. */
#pragma once

#include <functional>

#include "import/cad/module/assembly.h"

/* Fills each patch's mesh and edges, and counts in `lost` those that get none. No triangle is further than about
 * `deflection` from its face. Faces that share an edge have the same points along it. */
void mesh_body(Body &body, double deflection, const cad_host &host);

/* Shares the rounds among the host's threads, and throws what any of them threw. */
void for_each_index(const cad_host &host, size_t count, const std::function<void(size_t)> &run);
