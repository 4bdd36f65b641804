#include "app/suite/prune.h"

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/suite/judge/verdict.h"
#include "app/suite/suite.h"
#include "base/files/path.h"

static bool add_failure(const struct suite *suite, const struct orphan *orphan, const char *path, struct report *run,
                        struct error *err)
{
    struct arena *arena = run->arena;
    struct warnings warnings = {0};
    const char *advice = orphan->can_be_pruned ? "`glshot test --prune` deletes it"
                         : orphan->scene       ? "delete it yourself: --prune keeps what a link leads to"
                                               : "delete it yourself: --prune keeps a file with no mark of glshot's";
    const struct verdict_desc desc = {
        .golden = file_is_inside(suite->golden, path) ? path : "", /* what a link leads to is not shown */
        .notes = {.notes = {{NOTE_TEST, orphan->file}}},
        .gone =
            text_format(arena, "no test owns %s, since its scene or shot is gone\nif that is meant, %s", path, advice),
        .report = suite->report,
    };
    struct test_result *result =
        report_add(run, path_without_extension(arena, orphan->file), orphan->scene ? orphan->scene : "");
    result->orphan = true;
    bool ok = verdict_give(&desc, result, &warnings, err);
    if (ok)
        suite->tell(suite->user, result, NULL, &warnings);
    else
        run->tests.count--;
    warnings_finish(&warnings);
    return ok;
}

bool suite_find_orphans(const struct suite *suite, const struct tests *tests, const struct report *run,
                        struct orphans *orphans, struct error *err)
{
    if (!orphans_find(tests, run, suite->golden, suite->report, orphans, err) ||
        (orphans->count && !suite_learn_inputs(suite, tests)))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < orphans->count; i++)
        if (!access_is_input(path_join(run->arena, suite->golden, orphans->items[i].file)))
            orphans->items[kept++] = orphans->items[i];
    orphans->count = kept;
    return true;
}

bool suite_settle_orphans(const struct suite *suite, const struct tests *tests, bool prune, struct report *run,
                          struct strings *pruned, struct strings *strays, struct error *err)
{
    struct orphans orphans = {0};
    bool ok = suite_find_orphans(suite, tests, run, &orphans, err);
    for (const struct orphan *orphan = orphans.items; ok && orphan < orphans.items + orphans.count; orphan++) {
        const char *path = path_join(run->arena, suite->golden, orphan->file);
        if (prune && orphan->can_be_pruned) {
            ok = output_remove(suite->golden, orphan->file, err);
            if (ok)
                strings_add(pruned, path);
            continue;
        }
        *ARENA_PUSH(run->arena, run->orphans) = path;
        if (orphan->is_golden)
            ok = add_failure(suite, orphan, path, run, err);
        else
            strings_add(strays, path);
    }
    return ok;
}
