#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Defines a test, which registers itself before main runs. */
#define TEST(name)                                            \
    static void name(void);                                   \
    static void run_##name(void **state)                      \
    {                                                         \
        (void)state;                                          \
        name();                                               \
    }                                                         \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        unit_add(#name, run_##name);                          \
    }                                                         \
    static void name(void)

void unit_add(const char *name, CMUnitTestFunction run);

/* From a fixed seed, which starts afresh in each test. */
uint32_t unit_random(uint32_t below);
