#include <math.h>
#include <stdlib.h>

#include "unit.h"

static struct CMUnitTest tests[256];
static size_t count;
static uint64_t seed;

static int reseed(void **state)
{
    (void)state;
    seed = 1;
    return 0;
}

void unit_add(const char *name, CMUnitTestFunction run)
{
    if (count == sizeof tests / sizeof *tests)
        abort();
    tests[count++] = (struct CMUnitTest){name, run, reseed, NULL, NULL};
}

void unit_assert_near(double got, double wanted, double within, const char *file, int line)
{
    if (fabs(got - wanted) <= within)
        return;
    print_error("%g is not within %g of %g\n", got, within, wanted);
    _fail(file, line);
}

uint32_t unit_random(uint32_t below)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(seed >> 33) % below;
}

/* An argument chooses tests by a pattern, such as "*order*". */
int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("units", tests, count, NULL, NULL) != 0;
}
