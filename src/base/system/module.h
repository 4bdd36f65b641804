/* Shared objects of our own, which wrap C++ libraries. The binary holds them, and opens each when it is first needed.
 */
#pragma once

#include "base/system/library.h"

struct module {
    const char *start, *end;
    char path[32]; /* once it has one */
};

/* Makes `variable`, a module that holds a file which the build has made. */
#define MODULE_EMBED(variable, file)                                                                             \
    __asm__(".pushsection .rodata\n" #variable "_start: .incbin \"" file "\"\n" #variable "_end:\n.popsection"); \
    extern const char variable##_start[] __attribute__((visibility("hidden")));                                  \
    extern const char variable##_end[] __attribute__((visibility("hidden")));                                    \
    static struct module variable = {variable##_start, variable##_end}

/* As library_open. The library's `file` is not used. */
bool module_open(struct module *module, struct library library, struct error *err);
