#include "app/cli/console.h"
#include "app/cli/publish.h"
#include "app/suite/report/json.h"
#include "app/suite/report/review.h"

static enum status merge(struct options *options)
{
    struct error err;
    if (!options->export.output) {
        error_at(&err, NOWHERE, "`glshot report` needs -o DIR, the folder for the merged report");
        return console_fail(&err);
    }
    struct report merged = {&options->arena};
    if (!review_merge(&options->arguments, options->export.output, &merged, &err))
        return console_fail(&err);
    publish_groups(&merged);
    size_t failed = publish_totals(&merged);
    console_json(options->json ? report_to_json(&merged) : NULL);
    return failed ? STATUS_DIFFERENT : STATUS_DONE;
}

static const struct option_group options_report = {
    "Output",
    (const struct field[]){
        {NULL, field_text, OPTION(export.output), .flag = {"output", 'o', "DIR", "where the merged report goes"}},
        {0},
    }};

const struct command command_report = {
    "report", "REPORT_DIR...", "Merge the reports of shards", 1, SIZE_MAX, {&options_report, &options_common}, merge,
};
