/* Directives that a driver would refuse where they stand. */
#pragma once

#include "glsl/parse/source.h"

/* The directives of VS Code's Shader Toy extension: #iUniform becomes a declaration, and the others go. */
void directives_drop_hosted(struct source *source, struct arena *arena);

/* Whether the line is one of those. */
bool directives_is_hosted(const char *line);

/* WebGL allows #extension after code. If the preamble has code, this gives `head` the preamble's directives, and then
 * lines that undo their macros; and it leaves `source` with no #extension and no preamble. Returns whether it did. */
bool directives_lift_extensions(struct source *source, struct source *head, struct arena *arena);
