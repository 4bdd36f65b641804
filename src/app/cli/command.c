#include "app/cli/command.h"

#include <getopt.h>
#include <string.h>

const struct command *const commands[] = {&command_render,
                                          &command_turntable,
                                          &command_animate,
                                          &command_views,
                                          &command_check,
                                          &command_compare,
                                          &command_test,
                                          &command_accept,
                                          &command_report,
                                          &command_list,
                                          &command_info,
                                          &command_init,
                                          NULL};

/* getopt_long's value for a flag with no letter is this plus its index. */
enum { FIRST_LONG = 256, ARGUMENT = 1 };

size_t command_flags(const struct command *command, struct command_flag out[COMMAND_MAX_FLAGS])
{
    size_t count = 0;
    for (const struct option_group *const *group = command->groups; *group; group++) {
        for (const struct field *field = (*group)->fields; field->read; field++) {
            bool taken = !field->flag.name; /* a key of scenes alone */
            for (size_t i = 0; !taken && i < count; i++)
                taken = text_equal(out[i].field->flag.name, field->flag.name);
            if (!taken)
                out[count++] = (struct command_flag){*group, field};
        }
    }
    return count;
}

static bool unknown_flag(const struct command *command, const char *word, struct error *err)
{
    struct command_flag flags[COMMAND_MAX_FLAGS];
    struct suggestion suggestion = {.word = word + strspn(word, "-")};
    for (size_t i = command_flags(command, flags); i-- > 0;) {
        const char *name = flags[i].field->flag.name;
        if (word[1] == '-' && text_starts_with(name, suggestion.word))
            suggestion = (struct suggestion){suggestion.word, name, 0};
        suggestion_offer(&suggestion, name);
    }
    error_at(err, NOWHERE, "`glshot %s` has no option `%s`", command->name, word);
    if (text_equal(word, "--lighting") || text_starts_with(word, "--lighting="))
        return error_hint(err, "leave it out: the light is always summed accurately");
    for (const struct field *field = view_fields; command == &command_test && field->read; field++)
        if ((field->flag.name && text_equal(field->flag.name, suggestion.word)) ||
            (word[1] == field->flag.letter && !word[2]))
            return error_hint(err, "a test's view belongs in its scene file: put `%s` in a shot", field->key);
    if (suggestion.best && word[1] == '-')
        return error_hint(err, "did you mean --%s? Options are written in full", suggestion.best);
    return error_hint(err, "`glshot %s --help` lists the options", command->name);
}

static bool read_flag(struct command_flag flag, const char *value, struct options *options, struct error *err)
{
    const struct flag *spelling = &flag.field->flag;
    struct arena *arena = &options->arena;
    struct reader reader = {
        .arena = arena, .err = err, .label = text_format(arena, "--%s", spelling->name), .named = &options->named};
    char *base = (char *)options;
    struct field_set set = {flag.group->fields, base + flag.group->offset,
                            flag.group->given_offset ? (field_mask *)(base + flag.group->given_offset) : NULL, 0};
    const struct node *node = !spelling->argument ? node_from_text(arena, spelling->negates ? "false" : "true")
                              : strchr(spelling->argument, '=') ? node_from_pair(arena, value)
                                                                : node_from_text(arena, value);
    return field_read(&reader, &set, (size_t)(flag.field - flag.group->fields), node);
}

/* Each of these might be taken to ask for one more picture. */
static void note_repeat(const struct field *field, const char *earlier, const char *value, struct options *options)
{
    static const char *const hints[][2] = {
        {"angle", "`glshot turntable` draws several angles"},
        {"elevation", "`glshot turntable` and `glshot views` take several"},
        {"time", "`glshot animate` draws several times"},
        {"shot", "--all-shots draws each"},
        {"variant", "--all-variants draws each"},
    };
    for (size_t i = 0; earlier && field->read != option_ring && i < COUNT_OF(hints); i++)
        if (text_equal(field->flag.name, hints[i][0]) && !text_equal(earlier, value))
            warnings_note(&options->repeats, WARNING_SETTING_UNUSED, NOWHERE, hints[i][1],
                          "--%s is given more than once; only the last counts, so `%s` is not drawn", hints[i][0],
                          earlier);
}

static bool check_arguments(const struct command *command, const struct options *options, struct error *err)
{
    size_t count = options->arguments.count;
    if (options->help || options->version ||
        ((count >= command->fewest || options->files_from) && count <= command->most))
        return tolerance_check(&options->tolerance, NOWHERE, err);
    if (count < command->fewest)
        error_at(err, NOWHERE, "`glshot %s` needs %s", command->name, command->arguments);
    else
        error_at(err, NOWHERE, "`%s` is one argument too many", options->arguments.items[command->most]);
    return error_hint(err, "usage: glshot %s %s [OPTION...]", command->name, command->arguments);
}

bool command_parse(const struct command *command, int argc, char **argv, struct options *options, struct error *err)
{
    struct command_flag flags[COMMAND_MAX_FLAGS];
    struct option longs[COMMAND_MAX_FLAGS + 1] = {0};
    const char *values[COMMAND_MAX_FLAGS] = {0};
    size_t count = command_flags(command, flags);
    const char *letters = "-:"; /* arguments in their order, and no messages from getopt */
    for (size_t i = 0; i < count; i++) {
        const struct flag *flag = &flags[i].field->flag;
        longs[i] = (struct option){flag->name, flag->argument != NULL, NULL,
                                   flag->letter ? flag->letter : FIRST_LONG + (int)i};
        if (flag->letter)
            letters = text_format(&options->arena, "%s%c%s", letters, flag->letter, flag->argument ? ":" : "");
    }
    for (int at = optind, code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1; at = optind) {
        if (code == ARGUMENT) {
            strings_add(&options->arguments, optarg);
            continue;
        }
        int meant = code == '?' || code == ':' ? optopt : code;
        bool is_long = text_starts_with(argv[at], "--");
        const char *word = is_long ? arena_strndup(&options->arena, argv[at], strcspn(argv[at], "="))
                                   : text_format(&options->arena, "-%c", meant);
        size_t i = 0;
        while (i < count && longs[i].val != meant)
            i++;
        if (i == count || (is_long && !text_equal(word + 2, longs[i].name)))
            return unknown_flag(command, word, err);
        if (code == ':')
            return error_at(err, NOWHERE, "`%s` needs a value: %s", word, flags[i].field->flag.argument);
        if (code == '?')
            return error_at(err, NOWHERE, "`%s` takes no value", word);
        if (!read_flag(flags[i], optarg, options, err))
            return false;
        note_repeat(flags[i].field, values[i], optarg, options);
        values[i] = optarg;
    }
    for (; optind < argc; optind++)
        strings_add(&options->arguments, argv[optind]);
    return check_arguments(command, options, err) &&
           (options->help || !options->export.worker.strict || warnings_refuse(&options->repeats, ERROR_WARNING, err));
}

static void overview(struct buffer *out)
{
    buffer_puts(out, "glshot draws models, shaders and scenes with no display, and tests pictures against goldens.\n\n"
                     "Usage: glshot COMMAND [ARGUMENT...] [OPTION...]\n\n");
    for (const struct command *const *command = commands; *command; command++)
        buffer_printf(out, "  %-10s %-21s %s\n", (*command)->name, (*command)->arguments, (*command)->summary);
    buffer_puts(out, "\nSCENE is a model, a folder of models, a shader, a scene file, or a name from `glshot list`.\n"
                     "`glshot COMMAND --help` lists a command's options. To start: glshot render globe\n");
}

/* NULL if none goes above this flag. */
static const char *heading_of(const struct command_flag *flags, size_t index)
{
    const struct option_group *group = flags[index].group;
    for (const struct option_heading *heading = group->headings; heading && heading->flag; heading++)
        if (text_equal(heading->flag, flags[index].field->flag.name))
            return heading->title;
    return index == 0 || group != flags[index - 1].group ? group->title : NULL;
}

static void describe_flag(const struct flag *flag, struct buffer *out)
{
    enum { HELP_COLUMN = 30, WIDTH = 100 };
    size_t start = out->size;
    buffer_printf(out, "  %s --%s%s%s", flag->letter ? (char[]){'-', flag->letter, ',', '\0'} : "   ", flag->name,
                  flag->argument ? " " : "", flag->argument ? flag->argument : "");
    size_t column = out->size - start;
    for (const char *word = flag->help; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (word == flag->help ? column >= HELP_COLUMN : column + 1 + length > WIDTH) {
            buffer_puts(out, "\n");
            column = 0;
        }
        size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        buffer_printf(out, "%*s%.*s", (int)gap, "", (int)length, word);
        column += gap + length;
        word += length;
    }
    buffer_puts(out, "\n");
}

void command_help(const struct command *command, struct buffer *out)
{
    if (!command) {
        overview(out);
        return;
    }
    struct command_flag flags[COMMAND_MAX_FLAGS];
    size_t count = command_flags(command, flags);
    buffer_printf(out, "Usage: glshot %s %s [OPTION...]\n%s. Defaults are in brackets.\n", command->name,
                  command->arguments, command->summary);
    if (command->note)
        buffer_printf(out, "%s\n", command->note);
    for (size_t i = 0; i < count; i++) {
        const char *heading = heading_of(flags, i);
        if (heading)
            buffer_printf(out, "\n%s:\n", heading);
        describe_flag(&flags[i].field->flag, out);
    }
}
