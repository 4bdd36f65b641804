#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compare/tolerance.h"

extern const struct tolerance tolerance_drift;

/* cmocka's own passes on NaN. */
#undef assert_float_equal
#define assert_float_equal(got, wanted, within) unit_assert_near(got, wanted, within, __FILE__, __LINE__)
void unit_assert_near(double got, double wanted, double within, const char *file, int line);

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
