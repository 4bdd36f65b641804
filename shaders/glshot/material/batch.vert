#version 300 es
// Covers a batch of quads, in deferred shading.
#include "../fill.vert"
