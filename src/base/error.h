/* Errors and warnings as plain values, which can be stored or sent to another process. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

/* Where something was written. A NULL file, and a line or column of 0, mean unknown. */
struct place {
    const char *file;
    int line, column;
};

#define NOWHERE ((struct place){0})
#define IN_FILE(path) ((struct place){.file = (path)})

enum error_kind {
    ERROR_NONE,
    ERROR_WARNING,
    ERROR_OMISSION, /* a warning that the picture is incomplete */
    ERROR_INPUT,    /* the user's command or files are at fault */
    ERROR_MACHINE,  /* the machine is */
};

/* In the message of every ERROR_MACHINE that has this cause. */
#define ERROR_OUT_OF_MEMORY "out of memory"

enum warning {
    WARNING_NONE,
#define WARNING(name, incomplete) WARNING_##name,
#include "base/warnings.def"
#undef WARNING
};

struct error {
    enum error_kind kind;
    enum warning warning; /* which, if it is one */
    int line, column;
    char file[1024];
    char message[1024];
    char detail[2048]; /* lines shown under the message: source text, or another program's words */
    char hint[1024];   /* what to do about it */
};

__attribute__((format(printf, 4, 5))) void error_fill(struct error *err, enum error_kind kind, struct place place,
                                                      const char *format, ...);
__attribute__((format(printf, 2, 3))) void error_fill_hint(struct error *err, const char *format, ...);
__attribute__((format(printf, 2, 3))) void error_add_detail(struct error *err, const char *format, ...);

static inline bool error_failed(void)
{
    return false;
}

/* Each gives false, so that a function can fail in one statement. As macros, they show that to static analysis. */
#define error_at(err, place, ...) (error_fill(err, ERROR_INPUT, place, __VA_ARGS__), error_failed())
#define error_machine(err, ...) (error_fill(err, ERROR_MACHINE, NOWHERE, __VA_ARGS__), error_failed())
#define error_hint(err, ...) (error_fill_hint(err, __VA_ARGS__), error_failed())

/* Moves an error about a whole file to the place that names the file. Gives false. */
bool error_relocate(struct error *err, struct place place);

/* Appends "FILE:LINE:COLUMN: message", then any detail and hint on indented lines, with no final newline. */
void error_describe(const struct error *err, struct buffer *out);

enum { MOST_WARNINGS = 1000 };

/* Distinct warnings, in the order first seen. A zeroed list is empty and ready. */
struct warnings {
    struct error *items;
    size_t count;
};

/* Returns false if the warning is left out, as a repeat or as one too many to be read. */
bool warnings_add(struct warnings *warnings, const struct error *warning);
void warnings_add_all(struct warnings *warnings, const struct warnings *more);

/* The hint may be NULL. */
__attribute__((format(printf, 5, 6))) void warnings_note(struct warnings *warnings, enum warning kind,
                                                         struct place place, const char *hint, const char *format, ...);

bool warning_is_omission(enum warning kind);

/* Whether one of them makes the picture incomplete. */
bool warnings_have_omission(const struct warnings *warnings);

/* Takes the first warning of at least this kind out of the list, and fails with it. */
bool warnings_refuse(struct warnings *warnings, enum error_kind least, struct error *err);
void warnings_finish(struct warnings *warnings);
