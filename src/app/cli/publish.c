#include "app/cli/publish.h"

#include "app/cli/console.h"
#include "app/suite/groups/groups.h"
#include "app/suite/name.h"
#include "base/files/path.h"

static bool is_namesake(const struct test_result *result)
{
    return result->namesake;
}

/* The command takes no more than this run has shown to be acceptable. */
static void offer_accept(const char *folder, const struct report *run, const struct report *all)
{
    enum { MOST_NAMED = 12 };
    const char *golden = run->golden;
    size_t count = report_count(run, result_can_accept);
    bool by_name = count < report_count(all, result_has_new_picture);
    struct buffer command = {0};
    buffer_puts(&command, *folder == '-' ? "glshot accept ./" : "glshot accept ");
    text_append_shell_word(&command, folder);
    if (!test_name_is_safe(golden) || (by_name && report_count(run, is_namesake))) {
        buffer_puts(&command, " --golden ");
        text_append_shell_word(&command, golden);
    }
    for (size_t i = 0; by_name && i < run->tests.count; i++) {
        if (result_can_accept(run->tests.items[i])) {
            buffer_puts(&command, " --only ");
            text_append_shell_word(&command, run->tests.items[i]->name);
        }
    }
    if (count)
        console_result("if the new pictures are right: %s",
                       by_name && count > MOST_NAMED ? "choose them in the report" : buffer_text(&command));
    buffer_finish(&command);
}

/* Of a few failures, the lines above say enough. */
void publish_groups(const struct report *report)
{
    enum { FEW = 3, MOST_SHOWN = 8 };
    struct groups groups = groups_list(report);
    while (groups.count && !result_is_failure(groups.items[groups.count - 1].tests.items[0]))
        groups.count--;
    if (report_count(report, result_is_failure) <= FEW)
        return;
    for (size_t i = 0; i < groups.count; i++) {
        const struct group *group = &groups.items[i];
        if (!groups_show(&groups, i, MOST_SHOWN))
            continue;
        console_result("group %zu (%s): %s", group->number,
                       group->tests.count > 1 ? text_format(report->arena, "%zu tests", group->tests.count)
                                              : result_label(group->tests.items[0]),
                       group->description);
    }
    if (groups.count > MOST_SHOWN)
        console_result("the report has %zu more group%s", groups.count - MOST_SHOWN,
                       text_plural(groups.count - MOST_SHOWN));
}

enum status publish(const struct suite *suite, const struct tests *tests, const struct report *run)
{
    if (!suite->report)
        return STATUS_DONE;
    const struct report_claim claim = suite_claim(suite, tests);
    struct report all;
    struct error err;
    if (!report_finish(&claim, run, &all, &err))
        return console_fail(&err);
    size_t failed = report_count(run, result_is_failure), others = report_count(&all, result_is_failure) - failed;
    const char *page = path_join(run->arena, suite->report, "index.html");
    size_t changed = report_count(run, result_is_changed);
    publish_groups(run);
    if (changed)
        console_result("%zu passed with differing pixels", changed);
    if (failed && others)
        console_result("report: %s, with %zu failure%s of other runs", page, others, text_plural(others));
    else if (failed || changed || report_count(run, result_is_new))
        console_result("report: %s", page);
    offer_accept(suite->report, run, &all);
    return STATUS_DONE;
}

size_t publish_totals(const struct report *report)
{
    size_t failed = report_count(report, result_is_failure);
    console_result("%zu passed, %zu failed", report->tests.count - failed, failed);
    return failed;
}
