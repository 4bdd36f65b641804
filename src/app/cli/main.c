#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "app/cli/console.h"
#include "app/files/access.h"
#include "app/files/pipes.h"
#include "app/process/interrupt.h"
#include "app/process/oom.h"

static const struct command *find_command(const char *name, struct error *err)
{
    struct suggestion suggestion = {.word = name};
    for (const struct command *const *command = commands; *command; command++) {
        if (text_equal((*command)->name, name))
            return *command;
        suggestion_offer(&suggestion, (*command)->name);
    }
    error_at(err, NOWHERE, "`%s` is not a command", name);
    if (suggestion.best)
        error_hint(err, "did you mean `%s`?", suggestion.best);
    else
        error_hint(err, "the command comes first, as in `glshot render SCENE`; `glshot --help` lists them");
    return NULL;
}

static enum status show_help(const struct command *command, FILE *stream)
{
    struct buffer text = {0};
    command_help(command, &text);
    fputs(buffer_text(&text), stream);
    buffer_finish(&text);
    return stream == stdout ? STATUS_DONE : STATUS_BAD_INPUT;
}

static enum status show_version(void)
{
    puts("glshot " GLSHOT_VERSION);
    return STATUS_DONE;
}

static enum status run(int argc, char **argv, struct options *options)
{
    if (argc < 2)
        return show_help(NULL, stderr);
    if (text_equal(argv[1], "--version"))
        return show_version();
    bool help = text_equal(argv[1], "-h") || text_equal(argv[1], "--help") || text_equal(argv[1], "help");
    if (help && argc == 2)
        return show_help(NULL, stdout);
    struct error err;
    const struct command *command = find_command(argv[1 + help], &err);
    if (command && command->set_defaults)
        command->set_defaults(options);
    bool ok = command && (help || command_parse(command, argc - 1, argv + 1, options, &err));
    for (int i = 2; !ok && i < argc; i++) /* the mistake may have come first */
        options->json |= text_equal(argv[i], "--json");
    console_init(options);
    if (!ok)
        return console_fail(&err);
    if (help || options->help)
        return show_help(command, stdout);
    console_warn(&options->repeats);
    access_note_inputs(&options->named);
    for (size_t i = 0; i < options->arguments.count; i++)
        pipes_share(options->arguments.items[i]);
    for (size_t i = 0; i < options->named.count; i++)
        pipes_share(options->named.items[i]);
    for (size_t i = 0; i < options->each.count; i++)
        strings_add(&options->named, options->each.items[i].text);
    return options->version ? show_version() : command->run(options);
}

int main(int argc, char **argv)
{
    /* If one were closed, a worker's socket would take its number. Writing to these still fails. */
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    /* A closed pipe or a file-size limit is then a failed write, which is reported and cleared away. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if the caller ignored it, workers would leave no status */
    oom_catch();
    struct options options;
    options_init(&options);
    options.export.worker.pool.notice = console_warn;
    enum status status = console_finish(run(argc, argv, &options));
    options_finish(&options);
    interrupt_deliver();
    return (int)status;
}
