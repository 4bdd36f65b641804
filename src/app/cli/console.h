/* All that glshot prints. Results go to standard output, and messages to standard error. */
#pragma once

#include "app/cli/command.h"
#include "base/json.h"

void console_init(const struct options *options);

/* Prints the error, unless it is of kind ERROR_NONE, and gives its exit status. */
enum status console_fail(const struct error *err);

/* Each distinct warning is printed once. One that fails the command is printed even when quiet. */
void console_warn(const struct warnings *warnings);
void console_forget_warnings(void);

/* The exit status of a result with these warnings. If it is incomplete, its JSON entry, which may be NULL, says so. */
enum status console_judge(const struct warnings *warnings, json_t *entry);

/* One line of results, unless they are wanted as JSON. Control characters in users' names never reach the terminal. */
__attribute__((format(printf, 1, 2))) void console_result(const char *format, ...);

/* The same for each line of a text. */
void console_lines(const char *indent, const char *text);

/* One line on standard error, unless quiet. */
__attribute__((format(printf, 1, 2))) void console_note(const char *format, ...);

/* Shows a line on a terminal until the next thing is printed. NULL clears it. */
void console_status(const char *line);

/* Prints the value if JSON is wanted, and releases it. */
void console_json(json_t *value);

/* The same for {"results": [...]}, an entry at a time, so that a long batch keeps none. */
void console_json_add_result(json_t *entry);
void console_json_end_results(void);

/* Refuses a typed output that leads, by any name, to where text goes. `prints_result` says that a result is printed
 * even when the image is on standard output. */
bool console_check_output(const char *path, bool prints_result, struct error *err);

/* Gives the exit status, which is worse if the results could not be written. */
enum status console_finish(enum status status);

static inline enum status status_worse(enum status a, enum status b)
{
    return a > b ? a : b;
}
