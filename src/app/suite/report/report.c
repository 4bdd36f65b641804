#include "app/suite/report/report.h"

struct test_result *report_add(struct report *report, const char *name, const char *scene)
{
    struct test_result result = {report->arena, name, report->golden, scene, .shot = "", .message = ""};
    return *ARENA_PUSH(report->arena, report->tests) = ARENA_CLONE(report->arena, result);
}

size_t report_count(const struct report *report, bool (*holds)(const struct test_result *result))
{
    size_t count = 0;
    for (size_t i = 0; i < report->tests.count; i++)
        count += holds(report->tests.items[i]);
    return count;
}
