#include "app/cli/test_watch.h"

#include "app/cli/console.h"
#include "app/cli/test_run.h"
#include "app/files/access.h"
#include "app/process/interrupt.h"
#include "app/suite/watch/rerun.h"

#define WATCHING "watching for changes; Ctrl-C stops"

struct session {
    const struct options *options;
    struct rerun rerun;
    bool has_run, has_waited;
    struct buffer fault; /* what last kept the tests from being found, until they are */
};

/* Other files may change while it is not mended, so it is said only once. */
static void tell_fault(struct session *session, const struct error *err)
{
    struct buffer text = {0};
    error_describe(err, &text);
    if (!text_equal(buffer_text(&text), buffer_text(&session->fault))) {
        console_fail(err);
        console_note(WATCHING);
    }
    buffer_finish(&session->fault);
    session->fault = text;
}

static bool run_stale(struct session *session, const struct suite *suite, struct tests *tests, struct error *err)
{
    /* A test that is being saved would be run twice. It is waited for only once, in case that never ends. */
    session->has_waited = !session->has_waited && !rerun_is_settled(&session->rerun, suite, tests);
    if (session->has_waited)
        return true;
    struct tests stale;
    if (!rerun_choose(&session->rerun, suite, tests, &stale) && !session->fault.size)
        return true;
    buffer_truncate(&session->fault, 0);
    console_forget_warnings();
    if (session->has_run)
        console_note("running %zu of %zu test%s again", stale.count, tests->count, text_plural(tests->count));
    session->has_run = true;
    console_warn(&tests->warnings);
    struct arena arena = {0};
    struct report report = {&arena};
    bool ok = rerun_run(&session->rerun, suite, tests, &stale, &report, err);
    if (ok) {
        test_run_conclude(suite, tests, &report);
        console_note(WATCHING);
    }
    arena_finish(&arena);
    return ok;
}

static bool run_round(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    struct project project = {0};
    struct tests tests = {0};
    struct test_run run = {options};
    const struct suite suite = test_run_suite(&run, &project, NULL);
    watch_begin(&session->rerun.watch);
    watch_add(&session->rerun.watch, PROJECT_FILE);
    access_forget();
    access_note_inputs(&options->named);
    struct error fault = {0};
    bool loaded = test_run_load_project(options, &project, &fault), ok = true;
    rerun_watch_folders(&session->rerun, &suite, &options->arguments);
    if (loaded && test_run_find(options, &project, NULL, &tests, &fault)) {
        ok = run_stale(session, &suite, &tests, err);
    } else if (session->has_run) {
        tell_fault(session, &fault);
    } else {
        *err = fault;
        ok = false;
    }
    tests_finish(&tests);
    project_finish(&project);
    return ok;
}

enum status test_watch(struct options *options)
{
    struct session session = {options};
    struct error err = {0};
    while (!interrupt_pending() && run_round(&session, &err))
        watch_wait(&session.rerun.watch);
    rerun_finish(&session.rerun);
    buffer_finish(&session.fault);
    return err.kind ? console_fail(&err) : STATUS_DONE;
}
