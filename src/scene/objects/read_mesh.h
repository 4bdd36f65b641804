/* An object's `mesh` key: a primitive, a model file, or vertices written out. */
#pragma once

#include "config/field.h"
#include "import/import.h"

/* The reader's context for field_mesh. A file or a primitive that several objects name is made once. */
struct model_files {
    struct import_context import;
    struct map made;           /* by their paths, or the digests of their shapes; and vertex shaders that were found */
    bool patches;              /* the object being read has `patch`, so its vertices need not make triangles */
    const struct model *given; /* optional: that object's, which then needs no `mesh` */
};

field_reader field_mesh; /* const struct model * */

/* Reads a map of attribute names to lists, with a row for each vertex or instance. */
bool attributes_read_map(struct reader *reader, const struct node *map, struct attributes *attributes);
