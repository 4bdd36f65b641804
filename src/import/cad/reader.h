/* What the module's results are gathered in. */
#pragma once

#include "import/cad/module.h"
#include "import/importer.h"

/* Set `importer`, and zero the rest. */
struct cad_reader {
    struct importer *importer;
    struct map files;    /* those that were named, by their real paths */
    const char *missing; /* the first that is */
    struct model_node *nodes;
    struct surface *meshes; /* with no material, and no colours */
    struct cad_surface *surfaces;
    struct part *parts;
    struct material *materials;
    struct map material_numbers; /* by their colours */
    size_t node_count, mesh_count, surface_count, part_count, material_count;
};

/* The functions of struct cad_host, whose `user` is the reader. */
void cad_add_node(void *user, const char *name, int parent, const double matrix[16]);
void cad_add_mesh(void *user, const struct cad_mesh *mesh);
void cad_add_surface(void *user, size_t mesh, const struct cad_run *runs, size_t count);
void cad_add_part(void *user, int node, size_t surface);

/* Hands what they gathered to the importer's model. */
void cad_make_model(struct cad_reader *reader);
