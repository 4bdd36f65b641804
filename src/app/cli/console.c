#include "app/cli/console.h"

#include "app/files/output.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* So many warnings are remembered, to be printed only once. */
enum { REMEMBERED = 256 };

static struct {
    bool quiet, json, allow_incomplete, incomplete, json_printed, results_open, status_shown;
    struct warnings warned;
    struct error last_error;
} console;

void console_init(const struct options *options)
{
    console.quiet = options->quiet;
    console.json = options->json;
    console.allow_incomplete = options->export.worker.allow_incomplete;
}

void console_status(const char *line)
{
    if (line || console.status_shown)
        fprintf(stderr, "\r%s\033[K", line ? line : "");
    console.status_shown = line != NULL;
}

static void print_message(const struct error *err)
{
    struct buffer text = {0};
    error_describe(err, &text);
    console_status(NULL);
    fflush(stdout);
    fprintf(stderr, "glshot: %s\n", buffer_text(&text));
    buffer_finish(&text);
}

enum status console_fail(const struct error *err)
{
    /* When the machine is at fault, every scene of a batch fails in the same words. */
    if (err->kind && (err->kind != ERROR_MACHINE || warnings_add(&console.warned, err)))
        print_message(err);
    console.last_error = *err;
    return err->kind == ERROR_MACHINE ? STATUS_BAD_MACHINE : STATUS_BAD_INPUT;
}

void console_warn(const struct warnings *warnings)
{
    if (console.warned.count >= REMEMBERED && warnings->count && warnings->count < REMEMBERED)
        console_forget_warnings();
    for (size_t i = 0; i < warnings->count; i++) {
        bool fails = warnings->items[i].kind == ERROR_OMISSION && !console.allow_incomplete;
        if ((fails || !console.quiet) && warnings_add(&console.warned, &warnings->items[i]))
            print_message(&warnings->items[i]);
    }
}

enum status console_judge(const struct warnings *warnings, json_t *entry)
{
    if (!warnings_have_omission(warnings))
        return STATUS_DONE;
    json_object_set_new(entry, "incomplete", json_true());
    console.incomplete = true;
    return console.allow_incomplete ? STATUS_DONE : STATUS_DIFFERENT;
}

void console_forget_warnings(void)
{
    warnings_finish(&console.warned);
}

__attribute__((format(printf, 2, 0))) static void print_line(FILE *stream, const char *format, va_list args)
{
    char *line;
    if (vasprintf(&line, format, args) < 0)
        memory_exhausted();
    struct buffer printable = {0};
    text_append_printable(&printable, line);
    console_status(NULL);
    fprintf(stream, "%s\n", buffer_text(&printable));
    fflush(stream);
    buffer_finish(&printable);
    free(line);
}

void console_result(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!console.json)
        print_line(stdout, format, args);
    va_end(args);
}

void console_lines(const char *indent, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        console_result("%s%.*s", indent, (int)length, text);
    }
}

void console_note(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!console.quiet)
        print_line(stderr, format, args);
    va_end(args);
}

void console_json(json_t *value)
{
    if (console.json) {
        struct buffer text = {0};
        json_append_to(&text, value, JSON_INDENT(2));
        puts(buffer_text(&text));
        fflush(stdout);
        buffer_finish(&text);
        console.json_printed = true;
    }
    json_decref(value);
}

void console_json_add_result(json_t *entry)
{
    if (console.json) {
        struct buffer text = {0};
        json_append_to(&text, entry, JSON_INDENT(2));
        console_status(NULL);
        fputs(console.results_open ? "," : "{\n  \"results\": [", stdout);
        for (char *rest = text.data; rest;)
            printf("\n    %s", strsep(&rest, "\n"));
        fflush(stdout);
        console.results_open = true;
        buffer_finish(&text);
    }
    json_decref(entry);
}

void console_json_end_results(void)
{
    if (console.results_open)
        puts(console.incomplete ? "\n  ],\n  \"incomplete\": true\n}" : "\n  ]\n}");
    else
        console_json(json_pack("{s:[]}", "results"));
    fflush(stdout);
    console.json_printed |= console.results_open;
    console.results_open = console.incomplete = false;
}

bool console_check_output(const char *path, bool prints_result, struct error *err)
{
    bool to_stdout = output_is_stdout(path);
    if (file_same(path, "/dev/null") || (!to_stdout && !file_same(path, "/dev/stderr")))
        return true;
    const char *reason = !to_stdout              ? "messages and the image cannot both go to standard error"
                         : console.json          ? "--json and the image cannot both go to standard output"
                         : prints_result         ? "the verdict and the image cannot both go to standard output"
                         : isatty(STDOUT_FILENO) ? "standard output is a terminal, which cannot show an image"
                                                 : NULL;
    if (!reason)
        return true;
    error_at(err, NOWHERE, "%s", reason);
    return error_hint(err, "write the image to a file of its own");
}

enum status console_finish(enum status status)
{
    if (!console.json_printed && console.last_error.kind)
        console_json(json_pack("{s:o}", "error", json_from_error(&console.last_error)));
    console_status(NULL);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        struct error err;
        error_machine(&err, "cannot write to standard output");
        status = console_fail(&err);
    }
    console_forget_warnings();
    return status;
}
