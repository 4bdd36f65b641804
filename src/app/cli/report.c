#include "app/suite/report/report.h"

#include "app/cli/console.h"
#include "app/suite/report/review.h"

static enum status merge(struct options *options)
{
    struct error err;
    if (!options->output) {
        error_at(&err, NOWHERE, "`glshot report` needs -o DIR, the folder for the merged report");
        return console_fail(&err);
    }
    json_t *results = review_merge(&options->arguments, options->output, &err);
    if (!results)
        return console_fail(&err);
    size_t failed = report_count(results, "failed");
    console_result("%zu passed, %zu failed", report_count(results, "passed"), failed);
    console_json(results);
    return failed ? STATUS_DIFFERENT : STATUS_DONE;
}

static const struct option_group options_report = {
    "Output", (const struct field[]){
                  {NULL, field_text, OPTION(output), .flag = {"output", 'o', "DIR", "where the merged report goes"}},
                  {0},
              }};

const struct command command_report = {
    "report", "REPORT_DIR...", "Merge the reports of shards", 1, SIZE_MAX, {&options_report, &options_common}, merge,
};
