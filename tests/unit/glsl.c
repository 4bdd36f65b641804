/* Reading GLSL text. */
#include <string.h>

#include "base/text.h"
#include "glsl/analyse/loops.h"
#include "glsl/dialect.h"
#include "glsl/parse/branches.h"
#include "glsl/parse/preprocess.h"
#include "glsl/rewrite/varying.h"
#include "glsl/webgl/webgl.h"
#include "unit.h"

TEST(tokens_have_their_kind_and_line)
{
    static const struct {
        const char *text;
        enum token_kind kind;
        unsigned line;
        bool in_directive;
    } expected[] = {
        {"/* a\r\n*/", TOKEN_COMMENT, 0},
        {"#", TOKEN_DIRECTIVE, 1, true},
        {"x_1", TOKEN_WORD, 1, true},
        {"##", TOKEN_SYMBOL, 2, true},
        {"\"//\"", TOKEN_STRING, 2, true},
        {"1.e-3f", TOKEN_NUMBER, 3},
        {"#", TOKEN_SYMBOL, 3},
        {"0xE", TOKEN_NUMBER, 3},
        {"+", TOKEN_SYMBOL, 3},
        {".5", TOKEN_NUMBER, 3},
        {"// b\\\nc", TOKEN_COMMENT, 3},
        {"\"open", TOKEN_STRING, 5},
        {"/*/", TOKEN_COMMENT, 6},
        {"", TOKEN_END, 6},
        {"", TOKEN_END, 6},
    };
    struct tokenizer tokenizer = {.at = "/* a\r\n*/ #\xc2\xa0x_1\\\r\n##\"//\"\r1.e-3f#0xE+.5// b\\\nc\n\"open\n/*/"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        struct token token = token_next_or_comment(&tokenizer);
        assert_int_equal(token.kind, expected[i].kind);
        assert_int_equal(token.length, strlen(expected[i].text));
        assert_memory_equal(token.text, expected[i].text, token.length);
        assert_int_equal(token.line, expected[i].line);
        assert_int_equal(token.in_directive, expected[i].in_directive);
    }
}

TEST(words_are_found_whole_and_outside_comments)
{
    assert_string_equal(token_find("mainImage /* main */ domain main(", "main"), "main(");
    assert_null(token_find("1e // e", "e"));
    assert_string_equal(token_directive(" # if  A", "if"), "A");
    assert_null(token_directive("#ifdef A", "if"));
}

TEST(cleaning_keeps_lines_and_columns)
{
    struct arena arena = {0};
    assert_string_equal(source_clean(&arena, "x/*\r\n*/y//\\\rz\r\n\"//\"\xc2\xa0w\\\r\n"),
                        "x  \n  y   \n \n\"//\" w\\\n");
    arena_finish(&arena);
}

TEST(an_outline_has_variables_and_no_parameters)
{
    struct outline outline;
    outline_init(&outline, "void f(in vec2 p, in float q);\nuniform highp vec2 a = vec2(1, 2), b[2];\n"
                           "#define M\nlayout(location = 1) flat in int c;");
    const struct declaration *found = outline.declarations;
    assert_int_equal(outline.declaration_count, 3);
    assert_true(token_is(found[0].name, "a") && found[0].initialised && !found[0].array);
    assert_true(token_is(found[1].name, "b") && token_is(found[1].type, "vec2") && !found[1].initialised &&
                found[1].array);
    assert_true(token_is(found[2].storage, "in") && text_starts_with(found[2].start, "layout"));
    assert_int_equal(found[2].name.line, 3);
    assert_true(outline_has(&outline, "f", WORD_VOID_FUNCTION) && outline_has(&outline, "M", WORD_MACRO));
    assert_true(outline_has(&outline, "b", WORD_IN_UNIFORM));
    assert_false(outline_has(&outline, "c", WORD_IN_UNIFORM | WORD_MACRO | WORD_VOID_FUNCTION));
    outline_finish(&outline);
}

TEST(the_default_vertex_shader_declares_each_input_once)
{
    struct arena arena = {0};
    struct outline outline;
    outline_init(&outline, "#if A\ncentroid in highp vec2 a,\nb;\n#else\nvarying vec2 a;\n#endif\nin vec3 other;");
    assert_true(text_starts_with(varying_connect(&arena, &outline, &(struct glsl_names){0}, dialect_of_host("glsl")),
                                 "#define GLSHOT_DECLARATIONS centroid GLSHOT_OUT vec2 a, b;\n"));
    outline_finish(&outline);
    arena_finish(&arena);
}

TEST(a_dialect_is_recognised_by_its_entry_points)
{
    static const struct {
        const char *text;
        bool opaque, declares;
    } shaders[] = {{"void mainImage(); float main;", true, true},
                   {"void mainImage(); void\nmain ();", false, true},
                   {"void main();"}};
    struct dialect_text text = {0};
    struct error err;
    const struct glsl_request request = {.shader.stages[STAGE_FRAGMENT] = "a.frag"};
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        outline_init(&text.fragment, shaders[i].text);
        const struct dialect *dialect = dialect_recognise(&text, &request, &err);
        assert_int_equal(dialect->opaque, shaders[i].opaque);
        assert_int_equal(dialect->declared != NULL, shaders[i].declares);
        outline_finish(&text.fragment);
    }
    assert_null(dialect_recognise(&text, &request, &err));
}

TEST(the_quad_follows_from_what_reaches_gl_position)
{
    static const struct {
        const char *body;
        enum quad_span span;
        bool projected;
    } shaders[] = {
        {"vec4 p = vec4(aPosition, 1.0); p.xy = p.xy * 2.0 - 1.0; gl_Position = p;", QUAD_UNIT},
        {"gl_Position = vec4(2. * (aPosition.xy - vec2(.5)), 0, 1);", QUAD_UNIT},
        {"vec3 p = aPos; p.xy *= 2.; p -= 1.; p.y = -p.y; gl_Position = vec4(p + sin(t) * 0.1, 1);", QUAD_UNIT},
        {"gl_Position = vec4(1.0 - position.x / 0.5, position.y, 0, 1);", QUAD_UNIT},
        {"gl_Position = vec4(position * 2.0, 1.0);", QUAD_HALF},
        {"at = aPosition.xy * 2.0 - 1.0; gl_Position = vec4(aPosition, 1.0);", QUAD_CLIP},
        {"vec4 p = aPosition; p.z = p.z * 2.0 - 1.0; if (p.x == 2.0 - 1.0) {} gl_Position = p;", QUAD_CLIP},
        {"gl_Position = a_position * 2.0 - 1.0;", QUAD_CLIP},
        {"vec4 p = modelMatrix * vec4(position * 2.0, 1); gl_Position = projectionMatrix * p;", QUAD_CLIP, true},
        {"gl_Position = ((((- . * ; = (", QUAD_CLIP},
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        struct quad quad = quad_find(shaders[i].body);
        assert_int_equal(quad.span, shaders[i].span);
        assert_int_equal(quad.projected, shaders[i].projected);
    }
}

TEST(only_the_branches_that_the_text_decides_are_dropped)
{
    static const char text[] = "#define N (1 + 2)\n#if N * 2 == 6 && !defined M\na\n#else\nb\n#endif\n"
                               "#ifdef GL_ES\n#define K\nc\n#elif 1\nd\n#else\ne\n#endif\n#ifndef K\nf\n#endif\n";
    struct arena arena = {0};
    const char *possible = branches_keep(text, BRANCHES_POSSIBLE, &arena);
    const char *certain = branches_keep(text, BRANCHES_CERTAIN, &arena);
    assert_int_equal(strlen(possible), strlen(text));
    for (char word[2] = "a"; *word <= 'f'; ++*word) {
        assert_int_equal(token_find(possible, word) != NULL, strchr("acdf", *word) != NULL);
        assert_int_equal(token_find(certain, word) != NULL, *word == 'a');
    }
    arena_finish(&arena);
}

TEST(webgl_emulation_leaves_members_uniforms_and_the_bodies_of_plain_macros_alone)
{
    static const char *const lines[][2] = {
        {"struct S { float a; }; uniform B { vec2 b; }; uniform float c;"},
        {"#define FIELD float d;"},
        {"#define EACH(i) for (int i; i < 2;)", "#define EACH(i) for (int i = int(0); i < 2;)"},
        {"void f(out S s, inout int e) { mat2 g, h = g; }",
         "void f(out S s, inout int e) { s.a = float(0); mat2 g = mat2(0), h = g; }"},
    };
    struct arena arena = {0};
    struct source source = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        source_add_line(&source, lines[i][0], NOWHERE);
    webgl_emulate(&source, (struct version){300}, &arena);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_string_equal(source.lines[i].text, lines[i][lines[i][1] != NULL]);
    const struct source_line *last = &source.lines[COUNT_OF(lines) - 1];
    assert_int_equal(source_column(last, (size_t)(strchr(last->text, 'h') - last->text)), 40);
    source_finish(&source);
    arena_finish(&arena);
}

TEST(macros_expand_as_in_c_and_lines_stay)
{
    static const char *const texts[][2] = {
        {"#define A B+=A\n#define B 1\nA", "\n\n 1 +=A"},
        {"#define F(a, b) a##b a\n#define X y\nF(X, 2)\nz", "\n\n X2 y\n z"},
        {"#define G F\n#define F(a) (a)\nG(F(1,\n)) F", "\n\n ( ( 1 ) )\n F"},
        {"#define P +\nP+\n#undef P\nP", "\n + +\n\n P"},
        {"#version 300 es\n#if defined GL_ES && __VERSION__ > 100\na\n#else\nb\n#endif", "\n\n a"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct preprocessed code = preprocess(texts[i][0], &arena);
        assert_string_equal(code.text, texts[i][1]);
        assert_true(code.exact);
    }
    assert_false(preprocess("#ifdef GL_X\n#define N 1\n#endif\nN", &arena).exact);
    struct buffer doubling = {0};
    for (int i = 0; i < 60; i++)
        buffer_printf(&doubling, "#define M%d M%d M%d\n", i, i + 1, i + 1);
    buffer_puts(&doubling, "M0");
    assert_false(preprocess(buffer_text(&doubling), &arena).exact);
    buffer_finish(&doubling);
    arena_finish(&arena);
}

static bool is_plainly_short(const char *before, const char *body)
{
    struct arena arena = {0};
    struct source source = {0};
    source_add_text(&source, &arena, text_format(&arena, "%s\nvoid main() { %s }", before, body));
    double rounds = loops_count(&source).rounds;
    source_finish(&source);
    arena_finish(&arena);
    return rounds < LOOPS_LLVMPIPE_CAP;
}

#define ROW "void row() { for (int j = 0; j < 300; j++) x++; }"

TEST(loops_with_small_constant_bounds_are_plainly_short)
{
    static const char *const shaders[][2] = {
        {ROW, "for (int i = 0; i < 200; ++i) { row(); if (x > 1) break; }"},
        {"const int A = 4, B = A * 2;\n#define EACH(i, n) for (int i = 0; i < n; i++)", "EACH(k, B) f(k, float(k));"},
        {"", "for (float t = 1.; t >= 0. && !hit; t -= 1. / 64.) x += t;"},
        {ROW "void never() { while (true) {} }", "switch (n) { case 1: row(); default: row(); }"},
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++)
        assert_true(is_plainly_short(shaders[i][0], shaders[i][1]));
}

TEST(no_loop_that_could_pass_the_cap_is_taken_for_short)
{
    static const char *const shaders[][2] = {
        {ROW, "for (int i = 0; i < 300; i++) { row(); if (x > 1) break; }"},
        {ROW, "for (int i = 0; i < 150; i++) if (x > 1) row(); else row();"},
        {ROW, "for (int i = 0; i < 300; i++) switch (n) { case 1: row(); }"},
        {"void row(); void all() { for (int i = 0; i < 300; i++) row(); }" ROW, "all();"},
        {ROW "void row(int a) {}", "for (int i = 0; i < 300; i++) row();"},
        {"uniform int n;", "for (int i = 0; i < n; i++) {}"},
        {"const int n = 2; void f(int n) { for (int i = 0; i < n; i++) {} }", "f(u);"},
        {"const int n = 2;", "int a = 1, n = u; for (int i = 0; i < n; i++) {}"},
        {"const int n = 99999; void f() { const int n = 2; }", "for (int i = 0; i < n; i++) {}"},
        {"void back(inout int i) { i--; }", "for (int i = 0; i < 2; i++) back(i);"},
        {"int i; void back() { i--; }", "for (i = 0; i < 2; i++) back();"},
        {"#define BACK --i", "for (int i = 0; i < 2; i++) BACK;"},
        {"", "for (int i = 0; i < 2; i++) i *= u;"},
        {"", "for (int i = 0; i < 2 || u; i++) {}"},
        {"", "for (int i = 0; i < 2 && a || b; i++) {}"},
        {"", "for (int i = 0; i < 2; i--) {}"},
        {"", "for (int i = 0; i < 2; i += 1 / 2) {}"},
        {"", "for (uint i = 2u; i >= 0u; i--) {}"},
        {"", "for (float t = 1e9; t < 1e9 + 99.; t++) {}"},
        {"", "do x++; while (x < u);"},
        {"float f() { while (u) {} } float g = f();", ""},
        {"#ifdef GL_X\n#define N 99999\n#else\n#define N 2\n#endif", "for (int i = 0; i < N; i++) {}"},
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++)
        if (is_plainly_short(shaders[i][0], shaders[i][1]))
            fail_msg("%s %s", shaders[i][0], shaders[i][1]);
}
