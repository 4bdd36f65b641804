/* From drafts to a model that has one root, and a node under it for each named group. */
#pragma once

#include "import/draft.h"
#include "import/importer.h"
#include "import/scanner.h"

/* Set `importer`, and zero the rest. */
struct builder {
    struct importer *importer;
    struct draft *drafts;
    size_t draft_count;
    struct model_node *nodes;
    size_t node_count;
};

/* Returns the new node's number. */
int builder_add_node(struct builder *builder, struct word name);

/* The same, under that node in place of the root. */
int builder_add_child(struct builder *builder, struct word name, int parent);

/* The draft's address holds until the next is added. */
struct draft *builder_add_draft(struct builder *builder, struct draft draft);

/* Makes a part of each draft that draws something, with normals where it lacks them. Whatever touches a point that is
 * NaN or infinite is left out, with a warning. It first frees the importer's file. */
bool builder_make_model(struct builder *builder);
void builder_finish(struct builder *builder);

/* Fails if this many vertices, or corners of triangles, are too many to add to a draft. */
bool builder_check_count(struct builder *builder, size_t vertices, size_t corners);
