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
    tests[count++] = (struct CMUnitTest){name, run, reseed, NULL, NULL};
}

uint32_t unit_random(uint32_t below)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(seed >> 33) % below;
}

int main(void)
{
    return _cmocka_run_group_tests("units", tests, count, NULL, NULL) != 0;
}
