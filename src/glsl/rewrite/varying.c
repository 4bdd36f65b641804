#include "glsl/rewrite/varying.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "glsl/parse/expression.h"
#include "glsl/parse/preprocess.h"

static bool is_input(const struct declaration *declaration)
{
    return token_is_any(declaration->storage, "in varying") && !declaration->inner && !declaration->initialised &&
           !text_starts_with(declaration->name.text, "gl_");
}

/* By default.vert. */
static bool can_be_fed(const struct declaration *declaration)
{
    static const char types[] = "float int uint vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 mat2 mat3 mat4";
    return is_input(declaration) && token_is_any(declaration->type, types) && !declaration->array;
}

/* Those that an output must share with the input: its layout and its interpolation. */
static void append_qualifiers(struct buffer *out, const struct declaration *input)
{
    struct tokenizer tokenizer = {.at = input->start};
    for (struct token token; (token = token_next(&tokenizer)).text < input->type.text;) {
        if (token_is_any(token, "in varying lowp mediump highp invariant"))
            continue;
        /* Symbols stay together, since some pairs are one operator. */
        if (token.kind != TOKEN_SYMBOL)
            buffer_puts(out, " ");
        buffer_append(out, token.text, token.length);
    }
}

/* The function in default.vert that feeds an input, or NULL. */
static const char *feeder_of(const char *name, struct token type, const struct glsl_names *bind,
                             const struct dialect *dialect)
{
    static const char *const known[] = {"position", "normal", "texcoord", "color", "tangent", "lightCoord"};
    const struct glsl_name *bound = glsl_names_find(bind, name);
    const char *hosted = dialect_find_input(dialect, name), *meant = bound ? bound->text : hosted ? hosted : name;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if ((text_starts_with(meant, "v_") || text_starts_with(meant, "a_")) && text_equal(meant + 2, known[i]))
            return known[i];
    if (text_equal(meant, "surfacePosition") && token_is(type, "vec2"))
        return "surface";
    return token_is(type, "vec2") ? "texcoord" : NULL;
}

char *varying_connect(struct arena *arena, const struct outline *fragment, const struct glsl_names *bind,
                      const struct dialect *dialect)
{
    struct buffer declarations = {0}, assignments = {0};
    struct map seen = {0};
    const char *statement = NULL;
    for (size_t i = 0; i < fragment->declaration_count; i++) {
        const struct declaration *input = &fragment->declarations[i];
        char *name = can_be_fed(input) ? arena_strndup(arena, input->name.text, input->name.length) : NULL;
        const char *feeder = name ? feeder_of(name, input->type, bind, dialect) : NULL;
        /* Branches of an #if may each declare it. */
        if (!feeder || map_get(&seen, name, input->name.length))
            continue;
        *map_slot(&seen, name, input->name.length) = name;
        int length = (int)input->type.length;
        if (input->start == statement) {
            buffer_truncate(&declarations, declarations.size - strlen(";"));
            buffer_printf(&declarations, ", %s;", name);
        } else {
            append_qualifiers(&declarations, input);
            buffer_printf(&declarations, " GLSHOT_OUT %.*s %s;", length, input->type.text, name);
        }
        statement = input->start;
        buffer_printf(&assignments, " %s = %.*s(glshot_%s());", name, length, input->type.text, feeder);
    }
    if (outline_has(fragment, "gl_TexCoord", WORD_ANYWHERE))
        buffer_puts(&assignments, " gl_TexCoord[0] = glshot_texcoord();");
    if (outline_has(fragment, "gl_Color", WORD_ANYWHERE))
        buffer_puts(&assignments, " gl_FrontColor = glshot_color();");
    struct buffer macros = {0};
    buffer_printf(&macros, "#define GLSHOT_DECLARATIONS%s\n#define GLSHOT_ASSIGNMENTS%s", buffer_text(&declarations),
                  buffer_text(&assignments));
    if (strstr(buffer_text(&assignments), "glshot_surface"))
        buffer_puts(&macros, "\n#define GLSHOT_SURFACE");
    if (strstr(buffer_text(&assignments), "glshot_tangent"))
        buffer_puts(&macros, "\n#define GLSHOT_TANGENT");
    if (strstr(buffer_text(&assignments), "glshot_lightCoord"))
        buffer_puts(&macros, "\n#define GLSHOT_LIGHT_COORD");
    char *text = arena_adopt(arena, buffer_take(&macros));
    buffer_finish(&declarations);
    buffer_finish(&assignments);
    map_finish(&seen, NULL);
    return text;
}

/* NaN if it gives none, and infinite if that cannot be worked out. */
static double location_of(const struct declaration *declaration)
{
    struct tokenizer tokenizer = {.at = declaration->start};
    for (struct token token; (token = token_next(&tokenizer)).text < declaration->type.text;) {
        if (token_is(token, "location") && token_take(&tokenizer, "=")) {
            double location = expression_read(&tokenizer, &(struct expression_scope){0});
            return isnan(location) ? INFINITY : location;
        }
    }
    return NAN;
}

/* The locations at which a stage has outputs, as bits. One that may take several, or is a block, counts for all after
 * it too. */
static uint64_t find_locations(const struct outline *stage, const char *text)
{
    uint64_t found = 0;
    for (size_t i = 0; i < stage->declaration_count; i++) {
        const struct declaration *output = &stage->declarations[i];
        double location = token_is(output->storage, "out") ? location_of(output) : NAN;
        bool single = !output->array && (token_is(output->type, "float") || text_starts_with(output->type.text, "vec"));
        if (!isnan(location))
            found |= location >= 0 && location < 64 ? (single ? 1ULL : UINT64_MAX) << (int)location : UINT64_MAX;
    }
    struct tokenizer tokenizer = {.at = text};
    for (struct token token; (token = token_next(&tokenizer)).kind;)
        if (token_is(token, "out") && token_next(&tokenizer).kind == TOKEN_WORD && token_take(&tokenizer, "{"))
            return UINT64_MAX;
    return found;
}

static bool is_fed(const struct declaration *input, const char *name, const struct outline *earlier, uint64_t locations)
{
    double location = location_of(input);
    if (isnan(location))
        return outline_has(earlier, name, WORD_IN_OUTPUT);
    return location >= 0 && location < 64 ? locations >> (int)location & 1 : locations != 0;
}

bool varying_all_fed(const struct outline *vertex, const struct outline *fragment, struct arena *arena)
{
    for (size_t i = 0; i < fragment->declaration_count; i++) {
        const struct declaration *input = &fragment->declarations[i];
        if (is_input(input) && !is_fed(input, arena_strndup(arena, input->name.text, input->name.length), vertex, 0))
            return false;
    }
    return true;
}

void varying_guard(struct source *source, const char *earlier, struct arena *arena)
{
    struct preprocessed code = preprocess(source_join(source, arena), arena), feeding = preprocess(earlier, arena);
    struct outline inputs, outputs;
    outline_init(&inputs, code.text);
    outline_init(&outputs, feeding.text);
    uint64_t locations = find_locations(&outputs, feeding.text);
    struct source out = {0};
    size_t copied = 1;
    source_copy_lines(&out, source, 0, copied);
    static const char *const built_in[][2] = {{"gl_TexCoord", "gl_TexCoord"},
                                              {"gl_Color", "gl_FrontColor"},
                                              {"gl_SecondaryColor", "gl_FrontSecondaryColor"},
                                              {"gl_FogFragCoord", "gl_FogFragCoord"}};
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (outline_has(&inputs, built_in[i][0], WORD_ANYWHERE) &&
            !outline_has(&inputs, built_in[i][0], WORD_DECLARED) &&
            !outline_has(&outputs, built_in[i][1], WORD_ANYWHERE))
            source_add_line(&out, text_format(arena, "#define %s " VARYING_UNFED "%s", built_in[i][0], built_in[i][0]),
                            NOWHERE);
    for (size_t i = 0; i < inputs.declaration_count; i++) {
        const struct declaration *input = &inputs.declarations[i];
        const char *name = arena_strndup(arena, input->name.text, input->name.length);
        size_t line = input->end.line;
        if (!is_input(input) || is_fed(input, name, &outputs, locations) ||
            (!feeding.exact && token_find(earlier, name)))
            continue;
        /* Where its own line goes on to read it, no macro can come between. */
        const char *rest = arena_strndup(arena, input->end.text, strcspn(input->end.text, "\n"));
        if (token_find(rest, name)) {
            source_copy_lines(&out, source, copied, line);
            copied = copied > line ? copied : line;
            source_add_line(&out, text_format(arena, "#error " VARYING_UNFED "%s", name), source->lines[line].place);
            continue;
        }
        source_copy_lines(&out, source, copied, line + 1);
        copied = line + 1;
        source_add_line(&out, text_format(arena, "#define %s " VARYING_UNFED "%s", name, name), NOWHERE);
    }
    source_copy_lines(&out, source, copied, source->count);
    source_take_lines(source, &out);
    outline_finish(&inputs);
    outline_finish(&outputs);
}
