/* The flags of every command, as tables. The same tables give --help, the man page and the completions. */
#pragma once

#include "app/export/options/options.h"

/* Everything that a command line can say. */
struct options {
    struct strings arguments;
    struct strings named; /* the files that flags give to be read */
    bool json, quiet, help, version;
    struct export_options export;
    struct tolerance_settings tolerance;
    const double *distance; /* optional */
    struct size diff_size;  /* zero if none is given */
    struct strings filters, only;
    const char *images, *alternate, *against, *seen;
    const char *diff, *golden, *report, *files_from, *cameras;
    struct entries each; /* text */
    int layout;          /* an enum rig_layout, or -1 if none is given */
    bool watch, update, prune, list;
    bool portable;
    struct warnings repeats; /* flags of which only the last counts */
    struct arena arena;
};

/* In --help, it goes above this flag. */
struct option_heading {
    const char *flag, *title;
};

/* A table of flags, and where in the options it writes. */
struct option_group {
    const char *title;
    const struct field *fields;
    size_t offset;
    size_t given_offset;                   /* of the table's `given` bits; 0 if it keeps none */
    const struct option_heading *headings; /* optional, to divide a long table; ended by a zeroed one */
};

#define OPTION(member) .offset = offsetof(struct options, member)

/* A table that only one command has may be in that command's file. */
extern const struct option_group options_common, options_drawing, options_view, options_batch, options_encoding,
    options_tolerance, options_distance;

/* Of every command that exports pictures. */
#define EXPORT_GROUPS &options_batch, &options_encoding, &options_view, &options_drawing, &options_common

field_reader option_ring;  /* struct elevations */
field_reader option_range; /* struct frame_range */
field_reader option_shard; /* struct shard */
field_reader option_list;  /* struct strings */

/* Sets the defaults. */
void options_init(struct options *options);
void options_finish(struct options *options);
