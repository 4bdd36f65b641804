/* What every function of glshot.h does on its way in and out. */
#pragma once

#include <fenv.h>
#include <glshot.h>
#include <locale.h>

#include "base/error.h"
#include "base/text.h"

struct call {
    struct error err;
    struct arena arena; /* for the length of the call */
    bool holds_forks;
    locale_t locale;
    fenv_t rounding;
};

/* Until call_end, numbers are read and rounded as on the command line, and a fork waits. Calls do not nest. */
void call_begin(struct call *call);

/* Gives the caller the error, unless `ok`, which it returns. */
bool call_end(struct call *call, bool ok, struct glshot_error **error);

/* Gives the calling thread the C locale and the default rounding. Returns its last locale, or NULL if it had none. */
locale_t call_use_defaults(void);

/* Fails for NULL. `name` is the argument's. */
bool call_require(const void *argument, const char *name, struct error *err);

/* Copies a struct that begins with its size, from a caller whose header may be older or newer. */
bool call_read_struct(const void *given, void *out, size_t size, const char *name, struct error *err);

/* The whole text of an error or a warning. */
char *call_describe(const struct error *err, struct arena *arena);

/* Waits for the calls of other threads, and holds back any more until call_resume, which a forked child needs too. */
void call_suspend(void);
void call_resume(void);
