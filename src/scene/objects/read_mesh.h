/* An object's `mesh` key: a primitive, a model file, or vertices written out. */
#pragma once

#include "config/field.h"
#include "import/import.h"

/* The reader's context for field_mesh. A file that several objects name is imported once. */
struct model_files {
    struct import_context import;
    struct map by_path;
    bool patches; /* the object being read has `patch`, so its vertices need not make triangles */
};

field_reader field_mesh; /* const struct model * */

/* Reads a map of attribute names to lists, with a row for each vertex or instance. */
bool attributes_read_map(struct reader *reader, const struct node *map, struct attributes *attributes);
