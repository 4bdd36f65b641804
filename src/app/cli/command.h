/* The commands, and reading a command line for one. */
#pragma once

#include "app/cli/options.h"

enum status { STATUS_DONE, STATUS_DIFFERENT, STATUS_BAD_INPUT, STATUS_BAD_MACHINE };

enum { COMMAND_MAX_GROUPS = 12, COMMAND_MAX_FLAGS = 128 };

struct command {
    const char *name, *arguments, *summary;
    size_t fewest, most;                                   /* arguments */
    const struct option_group *groups[COMMAND_MAX_GROUPS]; /* of two flags with one name, the first counts */
    enum status (*run)(struct options *options);
    void (*set_defaults)(struct options *options); /* optional */
    const char *note;                              /* optional: for --help */
};

extern const struct command command_render, command_turntable, command_animate, command_views, command_check,
    command_compare, command_test, command_accept, command_report, command_list, command_info, command_init;

/* Ends with NULL. */
extern const struct command *const commands[];

struct command_flag {
    const struct option_group *group;
    const struct field *field;
};

size_t command_flags(const struct command *command, struct command_flag out[COMMAND_MAX_FLAGS]);

/* argv[0] is the command's name. */
bool command_parse(const struct command *command, int argc, char **argv, struct options *options, struct error *err);

/* With a NULL command, the overview. */
void command_help(const struct command *command, struct buffer *out);
