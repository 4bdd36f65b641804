#include "scene/packages/retroarch/parameters.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_PARAMETERS = 1024 };

static bool read_parameter(const struct config *config, struct tokenizer *tokenizer, struct place place)
{
    struct package *package = config->package;
    struct token word = token_next(tokenizer), label = token_next(tokenizer);
    char *end;
    double value = strtod(tokenizer->at, &end);
    if (word.kind != TOKEN_WORD || label.kind != TOKEN_STRING || end == tokenizer->at || !(fabs(value) <= FLT_MAX)) {
        warnings_note(package->warnings, WARNING_DATA_IGNORED, place,
                      "write #pragma parameter NAME \"Label\" DEFAULT MIN MAX STEP",
                      "this parameter lacks its name, its label or its default, so it is passed over");
        return true;
    }
    const char *name = arena_strndup(package->arena, word.text, word.length);
    if (entries_find(&(struct entries){package->defaults, package->default_count}, name))
        return true;
    if (package->default_count == MOST_PARAMETERS)
        return error_at(package->err, place, "more parameters than the limit of %d", MOST_PARAMETERS);
    const struct setting *given = config_find(&config->values, name);
    if (!config_number(config, given, &value))
        return false;
    package_add_default(package, name, given ? given->place : place, &value, 1, 1);
    return true;
}

static bool read_line(const struct config *config, const char *line, struct place place)
{
    struct tokenizer tokenizer = {.at = token_directive(line, "pragma")};
    return !tokenizer.at || !token_take(&tokenizer, "parameter") || read_parameter(config, &tokenizer, place);
}

/* RetroArch finds them within block comments too, which only the file's own text still has. */
bool parameters_read(const struct config *config, const char *path, const char *text, const struct source *shader)
{
    char *rest = arena_strdup(config->package->arena, text);
    struct place place = {path, 1};
    for (const char *line; (line = config_cut_line(&rest)); place.line++)
        if (!read_line(config, line, place))
            return false;
    for (const struct source_line *line = shader->lines; line < shader->lines + shader->count; line++)
        if (!read_line(config, line->text, line->place))
            return false;
    return true;
}
