#include "glsl/rewrite/window.h"

#include <string.h>

#include "base/files/embedded.h"
#include "base/text.h"
#include "glsl/parse/token.h"

/* A macro of window_before.glsl. Its name is as long as gl_FragCoord, so that columns stay. */
static const char coordinate[] = "glshot_Coord";

/* Lines that go before a use of a word. They are then under the same #if, which only the driver can judge. */
static const struct {
    const char *word, *lines;
} markers[] = {
    {"gl_PointSize", "#define GLSHOT_WRITES_POINT_SIZE"},
    {"origin_upper_left", "#undef GLSHOT_WINDOW_Y\n#define GLSHOT_WINDOW_Y glshot_windowTop"},
    {"pixel_center_integer", "#undef GLSHOT_PIXEL_SHIFT\n#define GLSHOT_PIXEL_SHIFT 0.5"},
};

static const char *const stage_macros[STAGE_COUNT] = {
    [STAGE_VERTEX] = "#define GLSHOT_WINDOW_VERTEX",
    [STAGE_TESS_EVALUATION] = "#define GLSHOT_WINDOW_VERTEX",
    [STAGE_GEOMETRY] = "#define GLSHOT_WINDOW_GEOMETRY",
    [STAGE_FRAGMENT] = "",
};

struct rewriter {
    struct source out;
    struct arena *arena;
    struct token previous;
    int branches;    /* open conditionals */
    bool declared;   /* the uniforms are, whichever branches are taken */
    bool after_code; /* no directive has come since the last line of code */
};

/* A redeclaration of a built-in variable is no use of it, and nor is a member such as gl_in[0].gl_PointSize. */
static bool is_use(struct token token, struct token previous)
{
    return token.kind == TOKEN_WORD && !token_is_any(previous, "float vec4 invariant .");
}

/* Returns the line with gl_FragCoord replaced, and sets the bit of each marker that it calls for. */
static const char *rewrite_line(struct rewriter *rewriter, const char *line, unsigned *marked)
{
    char *copy = NULL;
    struct tokenizer tokenizer = {.at = line};
    for (struct token token; (token = token_next(&tokenizer)).kind; rewriter->previous = token) {
        if (!is_use(token, rewriter->previous))
            continue;
        for (size_t i = 0; i < COUNT_OF(markers); i++)
            *marked |= (unsigned)token_is(token, markers[i].word) << i;
        if (token_is(token, "gl_FragCoord")) {
            copy = copy ? copy : arena_strdup(rewriter->arena, line);
            memcpy(copy + (token.text - line), coordinate, token.length);
        }
    }
    return copy ? copy : line;
}

/* Declarations must follow every #extension, and precede all code. So they go before the first code of each branch, as
 * a macro that is then emptied. */
static void declare_before(struct rewriter *rewriter, const char *line)
{
    enum token_kind kind = token_first(line).kind;
    if (rewriter->declared || kind == TOKEN_END)
        return;
    rewriter->branches += token_opens_branch(line) - (token_directive(line, "endif") != NULL);
    if (kind != TOKEN_DIRECTIVE && !rewriter->after_code) {
        source_add_text(&rewriter->out, rewriter->arena,
                        "GLSHOT_WINDOW_DECLARATIONS\n#undef GLSHOT_WINDOW_DECLARATIONS\n"
                        "#define GLSHOT_WINDOW_DECLARATIONS");
        rewriter->declared = rewriter->branches == 0;
    }
    rewriter->after_code = kind != TOKEN_DIRECTIVE;
}

void window_rewrite(struct source *source, enum shader_stage stage, struct arena *arena)
{
    struct rewriter rewriter = {.arena = arena};
    struct source *out = &rewriter.out;
    source_copy_lines(out, source, 0, 1);
    source_add_text(out, arena, stage_macros[stage]);
    source_add_text(out, arena, embedded_text("shaders/glshot/window_before.glsl"));
    /* Nothing may come between lines that backslashes join. */
    for (size_t first = 1, end = 1; first < source->count; first = end) {
        unsigned marked = 0;
        if (token_first(source->lines[first].text).kind == TOKEN_DIRECTIVE || rewriter.previous.in_directive)
            rewriter.previous = (struct token){0};
        do
            source->lines[end].text = rewrite_line(&rewriter, source->lines[end].text, &marked);
        while (text_ends_with(source->lines[end++].text, "\\") && end < source->count);
        declare_before(&rewriter, source->lines[first].text);
        for (size_t i = 0; i < COUNT_OF(markers); i++)
            if (marked >> i & 1)
                source_add_text(out, arena, markers[i].lines);
        source_copy_lines(out, source, first, end);
    }
    source_add_text(out, arena, embedded_text("shaders/glshot/window_after.glsl"));
    source_take_lines(source, out);
}
