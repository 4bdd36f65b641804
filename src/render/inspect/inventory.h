/* What a linked plan's shaders ask of a device, and the sites that its instrumentation has given them. */
#pragma once

#include "glsl/portable/facts.h"
#include "scene/passes/pass.h"

struct graph;

struct inventory_shader {
    struct digest digest;
    struct portable_notes sites;
};

/* A zeroed inventory is empty and ready. It owns its lists and its texts. */
struct inventory {
    struct {
        struct inventory_shader *items;
        size_t count;
    } shaders;                            /* those that the instrumentation covers */
    struct portable_notes invalid, needs; /* as in struct portable_facts, with what linking shows */
    struct portable_notes unread;
    struct {
        struct pass_output *items;
        size_t count;
    } float_passes;
    bool reads_time, replays;
    bool has_unset_uniforms;
    bool ignores_alpha; /* the picture does, whatever its shaders write */
    struct arena arena;
};

void inventory_make(const struct graph *graph, struct inventory *inventory);
void inventory_finish(struct inventory *inventory);
