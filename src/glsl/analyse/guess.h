/* The built-in names that other programs' names seem to mean. Each gives NULL if there is none. */
#pragma once

/* For `aPos`, `in_normal`, `aVertexColor` and the like. */
const char *guess_attribute(const char *name);

/* The same for any name that holds such a word. It suits a hint, or a quad, which has little else to offer. */
const char *guess_attribute_loosely(const char *name);

/* For `model`, `uProjectionMatrix`, `time` and the like. */
const char *guess_uniform(const char *name);
