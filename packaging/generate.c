/* Prints the start of the man page, or a shell's completions, from the option tables. Usage: generate man|bash|zsh|fish
 */
#include <stdio.h>
#include <string.h>

#include "app/cli/command.h"
#include "app/files/catalogue.h"

static struct arena arena;

/* Puts `before` in front of each of the special characters. */
static const char *escaped(const char *text, const char *special, const char *before)
{
    struct buffer out = {0};
    for (; *text; text++)
        buffer_printf(&out, "%s%c", strchr(special, *text) ? before : "", *text);
    return arena_adopt(&arena, buffer_take(&out));
}

/* Words that a flag's value may be, with spaces between; "" if it is a file; NULL if it cannot be completed. */
static const char *values_of(const struct flag *flag)
{
    if (strstr(flag->argument, "FILE") || text_equal(flag->argument, "DIR"))
        return "";
    char *words = arena_strndup(&arena, flag->argument, strspn(flag->argument, "abcdefghijklmnopqrstuvwxyz|"));
    for (char *c = words; (c = strchr(c, '|'));)
        *c = c[1] ? ' ' : '\0';
    return *words ? words : NULL;
}

static const char *scenes_for(const struct command *command)
{
    struct strings names = {0};
    const char *words = "";
    if (strstr(command->arguments, "SCENE") || command == &command_init)
        catalogue_builtin_names(&names, &arena);
    for (size_t i = 0; i < names.count; i++)
        words = text_format(&arena, "%s%s%s", words, i ? " " : "", names.items[i]);
    strings_finish(&names);
    return words;
}

static const char *command_names(void)
{
    const char *words = commands[0]->name;
    for (const struct command *const *command = commands + 1; *command; command++)
        words = text_format(&arena, "%s %s", words, (*command)->name);
    return words;
}

static void man_start(void)
{
    puts(".TH GLSHOT 1 \"\" \"glshot " GLSHOT_VERSION "\"\n.SH NAME\n"
         "glshot \\- draw scenes, shaders and models with no display, and test them against goldens\n"
         ".SH SYNOPSIS\n.B glshot\n.I COMMAND\n.RI [ ARGUMENT ...]\n.RI [ OPTION ...]\n.SH DESCRIPTION\n"
         "SCENE is a scene file, a fragment shader, a model, or a name from \\fBglshot list\\fR.\n"
         "Long options are written in full. Defaults are in brackets.\n.SH COMMANDS");
}

static void man_command(const struct command *command, const struct command_flag *flags, size_t count)
{
    printf(".SS glshot %s %s\n%s.\n", command->name, command->arguments, command->summary);
    if (command->note)
        puts(escaped(command->note, "-", "\\"));
    for (size_t i = 0; i < count; i++) {
        const struct flag *flag = &flags[i].field->flag;
        printf(".TP\n\\fB%s\\-\\-%s\\fR %s\n\\&%s\n", flag->letter ? text_format(&arena, "\\-%c, ", flag->letter) : "",
               escaped(flag->name, "-", "\\"), flag->argument ? flag->argument : "", escaped(flag->help, "-", "\\"));
    }
}

static void bash_start(void)
{
    printf("_glshot() {\n    local word=$2 before=$3 words='%s' flags='--help --version'\n"
           "    [ \"$COMP_CWORD\" = 1 ] || case ${COMP_WORDS[1]} in\n",
           command_names());
}

static void bash_command(const struct command *command, const struct command_flag *flags, size_t count)
{
    printf("    %s)\n        words='%s' flags='", command->name, scenes_for(command));
    for (size_t i = 0; i < count; i++)
        printf("--%s ", flags[i].field->flag.name);
    puts("'\n        case $before in");
    for (size_t i = 0; i < count; i++) {
        const struct flag *flag = &flags[i].field->flag;
        if (flag->argument)
            printf("        --%s%s) words='%s' ;;\n", flag->name,
                   flag->letter ? text_format(&arena, "|-%c", flag->letter) : "",
                   values_of(flag) ? values_of(flag) : "");
    }
    puts("        esac ;;");
}

static const char bash_end[] = "    esac\n    [[ $word != -* ]] || words=$flags\n"
                               "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\"\n"
                               "        [[ $COMP_CWORD = 1 || $before = -* ]] || compgen -f -- \"$word\")\n"
                               "}\ncomplete -o default -o filenames -F _glshot glshot\n";

static void zsh_start(void)
{
    printf("#compdef glshot\nif (( CURRENT == 2 )); then\n    compadd %s\n    return\nfi\n"
           "shift words\n(( CURRENT-- ))\ncase $words[1] in\n",
           command_names());
}

static void zsh_command(const struct command *command, const struct command_flag *flags, size_t count)
{
    printf("%s) _arguments -s \\\n", command->name);
    for (size_t i = 0; i < count; i++) {
        const struct flag *flag = &flags[i].field->flag;
        const char *values = flag->argument ? values_of(flag) : NULL;
        const char *action = !flag->argument ? ""
                             : !values       ? ":value: "
                             : !*values      ? ":file:_files"
                                             : text_format(&arena, ":value:(%s)", values);
        const char *rest = text_format(&arena, "[%s]%s", escaped(flag->help, "[]:", "\\"), action);
        printf("    \"*--%s%s%s\" \\\n", flag->name, flag->argument ? "=" : "", rest);
        if (flag->letter)
            printf("    \"*-%c%s%s\" \\\n", flag->letter, flag->argument ? "+" : "", rest);
    }
    printf("    '*:file:{_files; compadd %s}' ;;\n", scenes_for(command));
}

static void fish_start(void)
{
    for (const struct command *const *command = commands; *command; command++)
        printf("complete -c glshot -f -n __fish_use_subcommand -a %s -d \"%s\"\n", (*command)->name,
               (*command)->summary);
}

static void fish_command(const struct command *command, const struct command_flag *flags, size_t count)
{
    const char *start = text_format(&arena, "complete -c glshot -n '__fish_seen_subcommand_from %s'", command->name);
    printf("%s -a '%s'\n", start, scenes_for(command));
    for (size_t i = 0; i < count; i++) {
        const struct flag *flag = &flags[i].field->flag;
        const char *values = flag->argument ? values_of(flag) : NULL;
        printf("%s -l %s%s%s -d \"%s\"\n", start, flag->name,
               flag->letter ? text_format(&arena, " -s %c", flag->letter) : "",
               !flag->argument ? ""
               : !values       ? " -x"
               : !*values      ? " -r"
                               : text_format(&arena, " -xa '%s'", values),
               flag->help);
    }
}

static const struct {
    const char *name;
    void (*start)(void);
    void (*command)(const struct command *command, const struct command_flag *flags, size_t count);
    const char *end;
} formats[] = {
    {"man", man_start, man_command, ""},
    {"bash", bash_start, bash_command, bash_end},
    {"zsh", zsh_start, zsh_command, "esac\n"},
    {"fish", fish_start, fish_command, ""},
};

int main(int argc, char **argv)
{
    for (size_t f = 0; argc == 2 && f < COUNT_OF(formats); f++) {
        if (!text_equal(argv[1], formats[f].name))
            continue;
        formats[f].start();
        for (const struct command *const *command = commands; *command; command++) {
            struct command_flag flags[COMMAND_MAX_FLAGS];
            size_t count = command_flags(*command, flags);
            formats[f].command(*command, flags, count);
        }
        fputs(formats[f].end, stdout);
        arena_finish(&arena);
        return fflush(stdout) != 0;
    }
    return 2;
}
