#include "app/cli/console.h"
#include "app/suite/report/review.h"

static enum status accept_report(struct options *options)
{
    struct acceptance acceptance = {options->arguments.items[0],
                                    options->golden,
                                    {options->arguments.items + 1, options->arguments.count - 1},
                                    options->only,
                                    options->alternate,
                                    options->export.worker.strict,
                                    options->seen};
    struct error err = {0};
    bool ok = review_accept(&acceptance, &options->arena, &err);
    console_warn(&acceptance.warnings);
    warnings_finish(&acceptance.warnings);
    struct strings accepted = acceptance.written;
    for (size_t i = 0; !options->quiet && i < accepted.count; i++)
        console_result("accepted %s", accepted.items[i]);
    if (accepted.count && acceptance.unchecked)
        console_note(
            "glshot: this report is from an earlier glshot, so it could be out of date; run `glshot test` to see");
    if (ok && !accepted.count)
        console_note("the report has no new picture to accept");
    if (ok)
        console_json(json_pack("{s:o}", "accepted", json_from_strings(&accepted)));
    strings_finish(&accepted);
    return ok ? STATUS_DONE : console_fail(&err);
}

static const struct option_group options_accept = {
    "Goldens",
    (const struct field[]){
        {NULL, field_text, OPTION(golden),
         .flag = {"golden", 0, "DIR", "where the goldens are (as when the report was made)"}},
        {NULL, option_list, OPTION(only), .flag = {"only", 0, "NAME", "exactly this test; may be repeated"}},
        {NULL, field_text, OPTION(seen),
         .flag = {"seen", 0, "CODE", "just the pictures that were reviewed, or none; the report gives the code"}},
        {NULL, field_text, OPTION(alternate),
         .flag = {"alternate", 0, "LABEL", "keep each golden, and add the picture as another that passes"}},
        {0},
    }};

const struct command command_accept = {
    "accept",
    "REPORT_DIR [NAME...]",
    "Make a report's pictures the goldens",
    1,
    SIZE_MAX,
    {&options_accept, &options_common},
    accept_report,
};
