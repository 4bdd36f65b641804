#include "app/cli/publish.h"

#include "app/cli/console.h"
#include "app/suite/name.h"
#include "app/suite/report/report.h"
#include "base/files/path.h"

/* The command takes no more than this run has shown to be acceptable. */
static void offer_accept(const char *folder, const json_t *results, const json_t *all)
{
    enum { MOST_NAMED = 12 };
    const json_t *entries = json_object_get(results, "tests");
    const char *golden = json_text_at(results, "golden");
    size_t count = report_count_if(results, report_can_accept);
    bool by_name = count < report_count_if(all, report_has_new_picture);
    struct buffer command = {0};
    buffer_puts(&command, *folder == '-' ? "glshot accept ./" : "glshot accept ");
    text_append_shell_word(&command, folder);
    if (!test_name_is_safe(golden) || (by_name && report_count_if(results, report_is_namesake))) {
        buffer_puts(&command, " --golden ");
        text_append_shell_word(&command, golden);
    }
    for (size_t i = 0; by_name && i < json_array_size(entries); i++) {
        if (report_can_accept(json_array_get(entries, i))) {
            buffer_puts(&command, " --only ");
            text_append_shell_word(&command, json_text_at(json_array_get(entries, i), "name"));
        }
    }
    if (count)
        console_result("if the new pictures are right: %s",
                       by_name && count > MOST_NAMED ? "choose them in the report" : buffer_text(&command));
    buffer_finish(&command);
}

enum status publish(const struct report_claim *claim, const json_t *results)
{
    struct error err;
    json_t *all = report_finish(claim, results, &err);
    if (!all)
        return console_fail(&err);
    struct arena arena = {0};
    size_t failed = report_count(results, "failed"), others = report_count(all, "failed") - failed;
    const char *page = path_join(&arena, claim->folder, "index.html");
    size_t changed = report_count(results, "changed");
    if (changed)
        console_result("%zu passed with differing pixels", changed);
    if (failed && others)
        console_result("report: %s, with %zu failure%s of other runs", page, others, text_plural(others));
    else if (failed || changed || report_count_if(results, report_is_new))
        console_result("report: %s", page);
    offer_accept(claim->folder, results, all);
    json_decref(all);
    arena_finish(&arena);
    return STATUS_DONE;
}
