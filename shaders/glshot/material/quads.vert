#version 300 es
// Covers the packed quads of the visibility buffer.
#include "../fill.vert"
