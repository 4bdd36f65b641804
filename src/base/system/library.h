/* Shared libraries that few runs need. They are opened when first used, so they cost other commands nothing. */
#pragma once

#include "base/error.h"

/* Given a list macro `#define FUNCTIONS(X) X(first) X(second)`, these make a struct of pointers to the functions, and
 * the table that fills it: static struct { FUNCTIONS(LIBRARY_POINTER) } zip; library_open(&(struct library){..., (const
 * char *[]){FUNCTIONS(LIBRARY_NAME) NULL}, &zip}, err) */
#define LIBRARY_POINTER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
#define LIBRARY_NAME(name) #name,

struct library {
    const char *file;    /* its soname */
    const char *purpose; /* such as "3MF files" */
    const char *package; /* Debian's */
    const char *const *names;
    void *pointers;
};

/* Fills the pointers, unless that has been done. Any thread may call it. */
bool library_open(const struct library *library, struct error *err);

/* The same, with dlerror for the reason of a failure. */
bool library_load(const struct library *library);
