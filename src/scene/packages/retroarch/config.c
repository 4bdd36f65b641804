#include "scene/packages/retroarch/config.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"

enum { MOST_NESTED = 16, MOST_FILES = 256, MOST_SETTINGS = 10000 };

#define PRESET_MAX_SIZE MEBIBYTE
#define SPACES " \t\f\v"

struct settings {
    struct setting *items;
    size_t count;
};

/* One preset, with what it includes. */
struct preset_lines {
    struct settings settings, references;
};

char *config_cut_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    if (!*line)
        return NULL;
    *rest = end + token_newline_length(end);
    *end = '\0';
    return line;
}

static char *skip_spaces(char *text)
{
    for (size_t length; (length = strspn(text, SPACES)) || (length = token_no_break_length(text));)
        text += length;
    return text;
}

/* A value ends at its closing quote or, with no quotes, at a space or a comment. Paths saved on Windows have
 * backslashes, and no other value has any. */
static const char *cut_value(char *text)
{
    text = skip_spaces(text);
    bool quoted = *text == '"';
    text += quoted;
    char *end = text + strcspn(text, quoted ? "\"" : SPACES "#");
    while (end > text && strchr(SPACES, end[-1]))
        end--;
    *end = '\0';
    for (char *c = text; (c = strchr(c, '\\'));)
        *c = '/';
    return skip_spaces(text);
}

static void note_climb(struct config *config, const struct setting *setting)
{
    struct arena *arena = config->package->arena;
    size_t length = 0;
    while (text_starts_with(setting->value + length, "../"))
        length += strlen("../");
    if (!length)
        return;
    const char *folder =
        path_resolve(arena, path_beside(arena, setting->place.file, arena_strndup(arena, setting->value, length)));
    config->top = !config->top || strlen(folder) < strlen(config->top) ? folder : config->top;
}

static bool read_lines(struct config *config, const char *path, struct place named_at, int depth,
                       struct preset_lines *out);

/* As in RetroArch, a line that is no setting counts as a comment. */
static bool read_line(struct config *config, char *line, struct place place, int depth, struct preset_lines *out)
{
    struct package *package = config->package;
    char *key = skip_spaces(line), *rest = key + strcspn(key, SPACES "=\"");
    char *equals = skip_spaces(rest), *value = *key == '#' ? rest : equals + 1;
    struct token word = {TOKEN_WORD, .text = key, .length = (size_t)(rest - key)};
    bool includes = token_is(word, "#include"), refers = token_is(word, "#reference");
    if (!includes && !refers && (*key == '#' || *equals != '='))
        return true;
    struct setting setting = {arena_strndup(package->arena, key, word.length), cut_value(value), place};
    if (out->settings.count + out->references.count == MOST_SETTINGS)
        return error_at(package->err, place, "more settings than the limit of %d", MOST_SETTINGS);
    note_climb(config, &setting);
    if (includes) {
        const char *path = config_path(config, &setting);
        return path && read_lines(config, path, place, depth + 1, out);
    }
    struct settings *list = refers ? &out->references : &out->settings;
    *ARENA_PUSH(package->arena, *list) = setting;
    return true;
}

static bool read_lines(struct config *config, const char *path, struct place named_at, int depth,
                       struct preset_lines *out)
{
    struct package *package = config->package;
    if (depth > MOST_NESTED || ++config->file_count > MOST_FILES) {
        error_at(package->err, named_at, "presets name each other past the limit of %d deep, or %d in all", MOST_NESTED,
                 MOST_FILES);
        return error_hint(package->err, "look for a #reference or an #include that leads back to its own file");
    }
    const struct buffer *file =
        inputs_read_text(&package->assets->inputs, path, PRESET_MAX_SIZE, named_at, package->err);
    if (!file)
        return false;
    char *rest = arena_strdup(package->arena, buffer_text(file));
    struct place place = {path, 1};
    for (char *line; (line = config_cut_line(&rest)); place.line++)
        if (!read_line(config, line, place, depth, out))
            return false;
    return true;
}

/* Within one preset, the first line that has a key counts. */
static void overlay(struct map *map, struct settings settings)
{
    for (size_t i = settings.count; i-- > 0;)
        *map_slot(map, settings.items[i].key, strlen(settings.items[i].key)) = &settings.items[i];
}

static bool read_preset(struct config *config, const char *path, struct place named_at, int depth)
{
    struct preset_lines lines = {0};
    if (!read_lines(config, path, named_at, depth, &lines))
        return false;
    for (size_t i = 0; i < lines.references.count; i++) {
        const struct setting *reference = &lines.references.items[i];
        const char *referred = config_path(config, reference);
        if (!referred || !read_preset(config, referred, reference->place, depth + 1))
            return false;
    }
    overlay(&config->values, lines.settings);
    if (!config->chain_path) {
        config->chain_path = path;
        overlay(&config->chain, lines.settings);
    }
    const struct setting *count = config_find(&config->values, "shaders");
    if (count && count != config_find(&config->chain, "shaders"))
        warnings_note(config->package->warnings, WARNING_PASS_LEFT_OUT, count->place,
                      "list all the passes in one preset; others may change only its parameters and textures",
                      "these passes are left out, since #reference takes those of %s", config->chain_path);
    return true;
}

bool config_read(struct config *config)
{
    const struct package *package = config->package;
    config->reach.options = package->assets->inputs.reach.options;
    reach_add_scene(&config->reach, package->path);
    return read_preset(config, package->path, package->base.shader.place, 0);
}

void config_finish(struct config *config)
{
    map_finish(&config->chain, NULL);
    map_finish(&config->values, NULL);
    reach_finish(&config->reach);
}

const struct setting *config_find(const struct map *settings, const char *key)
{
    const struct setting *setting = map_get(settings, key, strlen(key));
    return setting && *setting->value ? setting : NULL;
}

/* A collection's presets name files in many of its folders, and one flag should allow them all. */
static void hint_at_collection(const struct config *config, const char *path)
{
    struct reach collection = {0};
    if (config->top && strlen(config->top) > 1)
        reach_add(&collection, config->top);
    if (reach_allows(&collection, path)) {
        struct buffer folder = {0};
        text_append_shell_word(&folder, config->top);
        error_fill_hint(config->package->err,
                        "if it is meant to be read, give --allow-read %s; a collection that has .git or " PROJECT_FILE
                        " at its top needs no flag",
                        buffer_text(&folder));
        buffer_finish(&folder);
    }
    reach_finish(&collection);
}

const char *config_path(struct config *config, const struct setting *setting)
{
    struct package *package = config->package;
    struct inputs *inputs = &package->assets->inputs;
    const char *value = setting->value, *path = path_beside(package->arena, setting->place.file, value);
    if (!*value || *value == ':' || text_starts_with(value + 1, ":/")) {
        error_fill(package->err, ERROR_INPUT, setting->place, "`%s` names %s", setting->key,
                   !*value         ? "no file"
                   : *value == ':' ? "a file by RetroArch's own folder, `:`, which glshot does not know"
                                   : "a file on a Windows drive");
        error_fill_hint(package->err, "write the path from the preset's folder");
        return NULL;
    }
    if (reach_allows(&config->reach, path)) {
        inputs_permit(inputs, path);
    } else if (!reach_check(&inputs->reach, path, package->err)) {
        hint_at_collection(config, path);
        error_relocate(package->err, setting->place);
        return NULL;
    }
    return path;
}

/* RetroArch reads as much of a value as is a number, and presets count on that. But nobody means 1 by `1,5`. */
bool config_number(const struct config *config, const struct setting *setting, double *out)
{
    if (!setting)
        return true;
    char *end;
    *out = strtod(setting->value, &end);
    if (end == setting->value || !(fabs(*out) <= FLT_MAX) || *end == ',') {
        error_at(config->package->err, setting->place, "`%s` is `%.80s`, which is not a number", setting->key,
                 setting->value);
        return error_hint(config->package->err, "write one number, with a point for any decimals, as in 1.5");
    }
    if (*end)
        warnings_note(config->package->warnings, WARNING_DATA_IGNORED, setting->place, "write the number alone",
                      "`%s` is `%.80s`, which is read as %g, as in RetroArch", setting->key, setting->value, *out);
    return true;
}

bool config_truth(const struct config *config, const struct setting *setting, bool otherwise)
{
    bool truth;
    if (!setting)
        return otherwise;
    if (reader_truth(setting->value, &truth))
        return truth;
    if (text_equal(setting->value, "0") || text_equal(setting->value, "1"))
        return *setting->value == '1';
    warnings_note(config->package->warnings, WARNING_DATA_IGNORED, setting->place, "write true or false",
                  "`%s` is `%.80s`, so it is passed over, as in RetroArch", setting->key, setting->value);
    return otherwise;
}
