/* Shared libraries that few runs need. They are opened when first used, so they cost other commands nothing. */
#pragma once

#include "base/error.h"

#define LIBRARY_POINTER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
#define LIBRARY_NAME(name) #name,

/* Given a list macro `#define FUNCTIONS(X) X(first) X(second)`, LIBRARY_DEFINE(zip, FUNCTIONS) makes `zip`, a struct of
 * pointers to those functions, and `zip_names`. They are a library's `pointers` and `names`. */
#define LIBRARY_DEFINE(variable, list)                                       \
    static const char *const variable##_names[] = {list(LIBRARY_NAME) NULL}; \
    static struct {                                                          \
        list(LIBRARY_POINTER)                                                \
    } variable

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
