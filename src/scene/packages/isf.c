/* The Interactive Shader Format, versions 1 and 2: a JSON header, in a comment, lists the inputs and the passes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/files/path.h"
#include "base/json.h"
#include "scene/packages/package.h"

enum { MOST_INPUTS = 256 };

struct isf {
    struct package *package;
    const json_t *header;
    struct place place; /* of the header */
    struct buffer declarations;
    struct object object; /* with what every pass has */
};

/* TOKEN_END if there is none before the code. */
static struct token find_header(const char *text)
{
    struct tokenizer tokenizer = {.at = text};
    struct token token;
    while ((token = token_next_or_comment(&tokenizer)).kind == TOKEN_COMMENT || token.in_directive)
        if (!token.kind ||
            (text_starts_with(token.text, "/*") && token.text[2 + strspn(token.text + 2, " \t\r\n")] == '{'))
            return token;
    return (struct token){0};
}

/* Other hosts have such headers too, with other keys, and their shaders declare what they use. */
static bool recognise(const struct package *package)
{
    static const char words[] =
        "RENDERSIZE isf_FragNormCoord vv_FragNormCoord PASSINDEX IMG_PIXEL IMG_NORM_PIXEL IMG_THIS_PIXEL TIME";
    struct token header = find_header(package->text);
    return header.kind && outline_has(&package->outline, "main", WORD_ANYWHERE) &&
           (memmem(header.text, header.length, "\"ISFVSN\"", strlen("\"ISFVSN\"")) ||
            memmem(header.text, header.length, "\"INPUTS\"", strlen("\"INPUTS\"")) ||
            outline_has_any(&package->outline, words));
}

/* Hosts accept a comma before a closing bracket, and tabs and line breaks in strings. */
static void loosen(char *json)
{
    bool quoted = false;
    for (char *c = json; *c; c++) {
        if (quoted && *c == '\\' && c[1])
            c++;
        else if (*c == '"')
            quoted = !quoted;
        else if (quoted ? *c == '\t' || *c == '\n' : *c == ',' && strchr("]}", c[1 + strspn(c + 1, " \t\n")]))
            *c = ' ';
    }
}

static json_t *parse_header(struct package *package, struct token comment)
{
    struct buffer text = {0};
    char *inside = arena_strndup(package->arena, comment.text + 2, comment.length - 2);
    for (char *c = inside; (c = strchr(c, '\r'));)
        *c = c[1] == '\n' ? ' ' : '\n';
    text_append_printable(&text, inside);
    loosen(text.data);
    json_error_t failure;
    json_t *header = json_loads(text.data, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &failure);
    buffer_finish(&text);
    if (!header) {
        error_at(package->err, ((struct place){package->path, (int)comment.line + failure.line}),
                 "the ISF header is not JSON: %s", failure.text);
        error_hint(package->err, "look for a missing comma, quote or bracket here, or just before");
    }
    return header;
}

static const json_t *member(const json_t *object, const char *key)
{
    const char *name;
    const json_t *value;
    json_object_foreach((json_t *)object, name, value) if (strcasecmp(name, key) == 0) return value;
    return NULL;
}

/* "" if it is no string. */
static const char *text_at(const struct isf *isf, const json_t *object, const char *key)
{
    const char *text = json_string_value(member(object, key));
    return arena_strdup(isf->package->arena, text ? text : "");
}

static double number_of(const json_t *value, double otherwise)
{
    const char *text = json_string_value(value);
    bool truth;
    double number;
    if (text)
        return text_to_number(text, &number) ? number : reader_truth(text, &truth) ? truth : otherwise;
    return json_is_boolean(value) ? json_is_true(value) : json_is_number(value) ? json_number_value(value) : otherwise;
}

/* Where the header has this name. */
static struct place place_of(const struct isf *isf, const char *name)
{
    const char *text = isf->package->text, *found = strstr(text, text_format(isf->package->arena, "\"%s\"", name));
    struct place place = {isf->package->path, 1};
    for (; found && text < found; text++)
        place.line += *text == '\n';
    return found ? place : isf->place;
}

static bool declare(struct isf *isf, const char *type, const char *name)
{
    struct token word = token_first(name);
    if (word.kind != TOKEN_WORD || word.length != strlen(name) || word.length > 200) {
        error_at(isf->package->err, place_of(isf, name), "`%.80s` cannot name an input or a target", name);
        return error_hint(isf->package->err, "use letters, digits and underscores, as for any GLSL name");
    }
    const char *line = text_format(isf->package->arena, "uniform %s %s;\n", type, name);
    if (!outline_has(&isf->package->outline, name, WORD_IN_UNIFORM) && !strstr(buffer_text(&isf->declarations), line))
        buffer_puts(&isf->declarations, line);
    return true;
}

static bool declare_image(struct isf *isf, const char *name)
{
    struct arena *arena = isf->package->arena;
    const char *size = text_format(arena, "_%s_imgSize", name);
    if (entries_find(&isf->object.bind, size))
        return true;
    if (!declare(isf, "sampler2D", name))
        return false;
    buffer_printf(&isf->declarations,
                  "uniform vec2 %s;\n#define _%s_imgRect vec4(0.0, 0.0, %s)\n#define _%s_flip false\n", size, name,
                  size, name);
    package_add_entry(isf->package, &isf->object.bind,
                      (struct entry){size, isf->place, text_format(arena, "%sResolution", name)});
    return true;
}

static void read_default(struct isf *isf, const json_t *input, const char *name, const char *type)
{
    const json_t *given = member(input, "DEFAULT");
    size_t size = package_type_size(token_first(type));
    double values[4] = {0};
    if (size == 1) {
        /* Without a default, a slider stands at 0.5, and a menu at its first item. */
        double usual = text_equal(type, "float") ? 0.5 : number_of(json_array_get(member(input, "VALUES"), 0), 0);
        usual = fmin(fmax(usual, number_of(member(input, "MIN"), usual)), number_of(member(input, "MAX"), INFINITY));
        values[0] = text_equal(type, "int") ? trunc(number_of(given, usual)) : number_of(given, usual);
    }
    for (size_t i = 0; size > 1 && i < size; i++)
        values[i] = number_of(json_array_get(given, i), i == 3);
    package_add_default(isf->package, name, place_of(isf, name), values, size, size);
}

static bool read_input(struct isf *isf, const json_t *input)
{
    static const struct {
        const char *name, *type; /* no type for an image */
        enum stand_in stand_in;
        const char *reason;
    } kinds[] = {
        {"float", "float"},
        {"long", "int"},
        {"bool", "bool"},
        {"event", "bool"},
        {"point2D", "vec2"},
        {"color", "vec4"},
        {"image", NULL, STAND_IN_BLACK, "is an image that the shader takes, and reads as black"},
        {"audio", NULL, STAND_IN_FLAT_WAVE, "is sound, and reads as silence"},
        {"audioFFT", NULL, STAND_IN_BLACK, "is sound, and reads as silence"},
    };
    struct package *package = isf->package;
    const char *name = text_at(isf, input, "NAME"), *kind = text_at(isf, input, "TYPE");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcasecmp(kind, kinds[i].name) != 0)
            continue;
        if (kinds[i].type) {
            read_default(isf, input, name, kinds[i].type);
            return declare(isf, kinds[i].type, name);
        }
        struct entry entry = package_stand_in(package, name, place_of(isf, name), kinds[i].stand_in, kinds[i].reason);
        entry.is_parameter = true;
        package_add_entry(package, &isf->object.inputs, entry);
        return declare_image(isf, name);
    }
    error_at(package->err, place_of(isf, name), "input `%.80s` has the TYPE `%.80s`, which ISF lacks", name, kind);
    return error_hint(package->err, "use float, long, bool, event, point2D, color, image, audio or audioFFT");
}

static bool read_import(struct isf *isf, const char *name, const json_t *import)
{
    struct package *package = isf->package;
    struct place place = place_of(isf, name);
    if (!*text_at(isf, import, "PATH")) {
        error_at(package->err, place, "the imported image `%.80s` needs a PATH that is one file's name", name);
        return error_hint(package->err, "imported cube maps are not supported");
    }
    struct bitmap bitmap = {.path = path_beside(package->arena, package->path, text_at(isf, import, "PATH"))};
    const char *reason = text_format(package->arena, "reads as black, since there is no file %s", bitmap.path);
    package_add_entry(package, &isf->object.inputs,
                      package_finds(package, bitmap.path)
                          ? package_bitmap_input(package, name, place, &bitmap, 1)
                          : package_stand_in(package, name, place, STAND_IN_BLACK, reason));
    return declare_image(isf, name);
}

static bool read_inputs(struct isf *isf)
{
    const json_t *inputs = member(isf->header, "INPUTS"), *imports = member(isf->header, "IMPORTED"), *value;
    if (json_array_size(inputs) + json_array_size(imports) + json_object_size(imports) > MOST_INPUTS)
        return error_at(isf->package->err, isf->place, "more inputs than the limit of %d", MOST_INPUTS);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(inputs); i++)
        ok = read_input(isf, json_array_get(inputs, i));
    for (size_t i = 0; ok && i < json_array_size(imports); i++)
        ok = read_import(isf, text_at(isf, json_array_get(imports, i), "NAME"), json_array_get(imports, i));
    const char *name;
    json_object_foreach((json_t *)imports, name, value) ok =
        ok && read_import(isf, arena_strdup(isf->package->arena, name), value);
    return ok;
}

/* One item of PASSES. Several may draw to one target. */
struct isf_pass {
    const char *target, *name; /* "" for none */
    const char *formulas[2];
    bool persistent, floats;
};

static void read_target_settings(struct isf *isf, const json_t *settings, struct isf_pass *pass)
{
    static const char *const sides[] = {"WIDTH", "HEIGHT"};
    pass->persistent |= number_of(member(settings, "PERSISTENT"), 0) > 0;
    pass->floats |= number_of(member(settings, "FLOAT"), 0) > 0;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const json_t *side = member(settings, sides[i]);
        if (json_is_number(side))
            pass->formulas[i] = text_format(isf->package->arena, "%g", json_number_value(side));
        else if (*text_at(isf, settings, sides[i]))
            pass->formulas[i] = text_at(isf, settings, sides[i]);
    }
}

static struct isf_pass read_pass(struct isf *isf, const json_t *list, size_t index)
{
    struct isf_pass pass = {text_at(isf, json_array_get(list, index), "TARGET")};
    const json_t *old = member(isf->header, "PERSISTENT_BUFFERS"); /* version 1 */
    pass.name = pass.target;
    pass.persistent = json_object_get(old, pass.target) != NULL;
    read_target_settings(isf, json_object_get(old, pass.target), &pass);
    for (size_t i = 0; i < json_array_size(old); i++)
        pass.persistent |= json_is_string(json_array_get(old, i)) &&
                           text_equal(json_string_value(json_array_get(old, i)), pass.target);
    for (size_t i = 0; *pass.target && i < json_array_size(list); i++) {
        if (!text_equal(text_at(isf, json_array_get(list, i), "TARGET"), pass.target))
            continue;
        read_target_settings(isf, json_array_get(list, i), &pass);
        if (i > index)
            pass.name = text_format(isf->package->arena, "%s-%zu", pass.target, index);
    }
    return pass;
}

/* A target holds what was last drawn to it in this frame. Before that, only a persistent one holds anything. */
static struct object object_for(struct isf *isf, const struct isf_pass *passes, size_t count, size_t index)
{
    struct package *package = isf->package;
    struct object object = isf->object;
    for (size_t step = 0; step < count; step++) {
        size_t i = (index + step) % count;
        const struct isf_pass *pass = &passes[i];
        if (*pass->target)
            package_add_entry(package, &object.inputs,
                              i < index || pass->persistent
                                  ? package_pass_input(package, pass->target, pass->name, package_sampling)
                                  : package_stand_in(package, pass->target, isf->place, STAND_IN_CLEAR, NULL));
    }
    struct numbers number = {arena_copy(package->arena, &(double){(double)index}, 1, sizeof(double)), 1};
    package_add_entry(package, &object.view.uniforms, (struct entry){"PASSINDEX", isf->place, .numbers = number});
    return object;
}

static bool add_pass(struct isf *isf, const struct isf_pass *read, const struct object *object)
{
    struct package *package = isf->package;
    struct pass *pass = package_add_pass(package, read->name, object, read->floats ? FORMAT_RGBA32F : FORMAT_RGBA8);
    struct entries defaults = {package->defaults, package->default_count};
    for (size_t i = 0; i < COUNT_OF(read->formulas); i++) {
        const char *formula = pass->formulas[i] = read->formulas[i];
        if (formula && isnan(pass_work_out(formula, view_defaults.resolution, &defaults))) {
            error_at(package->err, place_of(isf, formula), "cannot work out the size `%.80s`", formula);
            return error_hint(package->err, "use $WIDTH, $HEIGHT, the inputs' names, arithmetic, floor, ceil, round, "
                                            "abs, sqrt, pow, min and max");
        }
    }
    return true;
}

static bool read_passes(struct isf *isf)
{
    struct package *package = isf->package;
    const json_t *list = member(isf->header, "PASSES");
    size_t listed = json_array_size(list), count = listed ? listed : 1;
    if (count > MAX_PASSES)
        return error_at(package->err, place_of(isf, "PASSES"), "more passes than the limit of %d", MAX_PASSES);
    struct isf_pass passes[MAX_PASSES];
    for (size_t i = 0; i < count; i++) {
        passes[i] = read_pass(isf, list, i);
        if (*passes[i].target && !declare_image(isf, passes[i].target))
            return false;
    }
    isf->object.shader.declarations = arena_strdup(package->arena, buffer_text(&isf->declarations));
    for (size_t i = 0; i < count; i++) {
        package->picture = object_for(isf, passes, count, i);
        if (*passes[i].target && !add_pass(isf, &passes[i], &package->picture))
            return false;
    }
    if (*passes[count - 1].target)
        package_show_pass(package, passes[count - 1].name);
    return true;
}

static bool read_package(struct package *package)
{
    struct token comment = find_header(package->text);
    json_t *header = parse_header(package, comment);
    struct isf isf = {package, header, {package->path, (int)comment.line + 1}, .object = package->base};
    const char **vertex = &isf.object.shader.stages[STAGE_VERTEX];
    const char *beside = text_format(package->arena, "%s.vs", path_without_extension(package->arena, package->path));
    if (!*vertex)
        *vertex = package_finds(package, beside) ? beside : GLSL_OWN_SHADERS "hosts/isf.vert";
    isf.object.shader.host = "isf";
    bool ok = header && read_inputs(&isf) && read_passes(&isf);
    buffer_finish(&isf.declarations);
    json_decref(header);
    return ok;
}

const struct package_kind package_isf = {recognise, read_package};
