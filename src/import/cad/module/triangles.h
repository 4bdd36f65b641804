/* From the triangles that Open CASCADE leaves on a face to a patch's mesh. */
#pragma once

#include <TopTools_IndexedMapOfShape.hxx>
#include <TopoDS_Face.hxx>

#include "import/cad/module/assembly.h"

/* Adds them, with the surface's own normals, and the pieces of those edges that `edges` numbers. False if it has none.
 */
bool take_triangles(const TopoDS_Face &face, const TopTools_IndexedMapOfShape &edges, Patch &patch);

/* Gives one position to vertices that are this close. Faces that have their own transforms round differently. */
void weld(Body &body, double within);

/* Reverses each sewn shell whose volume is negative. */
void turn_shells_outward(Body &body);
