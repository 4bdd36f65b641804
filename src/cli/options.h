/* The flags of every command, as tables. The same tables give --help, the man page and the completions. */
#pragma once

#include "export/sequence.h"

/* Everything that a command line can say. */
struct options {
    struct strings arguments;
    bool json, quiet, help, version;
    struct export_options export;
    struct sequence sequence;
    struct tolerance_settings tolerance;
    struct shard shard;
    struct strings filters;
    const char *output, *diff, *golden, *report;
    bool watch, update, prune, list;
    struct arena arena;
};

/* A table of flags, and where in the options it writes. */
struct option_group {
    const char *title;
    const struct field *fields;
    size_t offset;
    size_t given_offset; /* of the table's `given` bits; 0 if it keeps none */
};

extern const struct option_group options_general, options_drawing, options_view, options_export, options_render,
    options_turntable, options_animate, options_sequence, options_tolerance, options_compare, options_test,
    options_accept, options_report;

/* Sets the defaults. */
void options_init(struct options *options);
void options_finish(struct options *options);
