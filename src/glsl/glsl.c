#include "glsl/glsl.h"

#include "glsl/analyse/normals.h"
#include "glsl/assemble.h"
#include "glsl/parse/branches.h"
#include "glsl/parse/version.h"
#include "glsl/recognise.h"
#include "glsl/rewrite/directives.h"
#include "glsl/rewrite/library.h"
#include "glsl/rewrite/varying.h"

static const char *choose_version(struct glsl_program *program, const struct glsl_request *request,
                                  const struct outline *fragment)
{
    struct outline vertex;
    outline_init(&vertex, source_join(&program->sources[STAGE_VERTEX], &program->arena));
    const char *line = program->dialect->version ? program->dialect->version : version_guess(&vertex, fragment);
    if (request->shader.stages[STAGE_COMPUTE] || request->shader.stages[STAGE_TESS_EVALUATION])
        line = request->shader.stages[STAGE_COMPUTE] ? "#version 310 es" : "#version 320 es";
    outline_finish(&vertex);
    int refused = request->fallbacks;
    for (; refused && version_fallback(line); refused--)
        line = version_fallback(line);
    program->has_fallback = version_fallback(line) || (program->dialect->may_be_es_100 && !refused);
    line = program->dialect->may_be_es_100 && refused ? "#version 100" : line;
    program->guessed_version = program->dialect->version ? NULL : line;
    return line;
}

/* A stage with no #version takes another stage's. */
static struct source_line shared_version(struct glsl_program *program, const struct glsl_request *request,
                                         const struct outline *fragment)
{
    if (request->shader.version)
        return (struct source_line){text_format(&program->arena, "#version %s", request->shader.version)};
    for (int stage = STAGE_COUNT - 1; stage >= 0; stage--)
        if (program->sources[stage].version.text)
            return program->sources[stage].version;
    return (struct source_line){choose_version(program, request, fragment)};
}

/* A driver lists gl_FragData whole, whichever elements are written. */
static struct place find_spare_data(struct glsl_program *program)
{
    struct tokenizer tokenizer = {.at =
                                      branches_keep(program->texts[STAGE_FRAGMENT], BRANCHES_CERTAIN, &program->arena)};
    for (struct token token; (token = token_next(&tokenizer)).kind;)
        if (token_is(token, "gl_FragData") && !token.in_directive && token_take(&tokenizer, "[") &&
            token_peek(&tokenizer).kind == TOKEN_NUMBER && !token_take(&tokenizer, "0"))
            return program->sources[STAGE_FRAGMENT].lines[token.line].place;
    return NOWHERE;
}

static void assemble_stages(struct glsl_program *program, const struct glsl_request *request,
                            const struct outline *fragment)
{
    struct arena *arena = &program->arena;
    struct source_line shared = shared_version(program, request, fragment);
    bool draws = !request->shader.stages[STAGE_COMPUTE];
    if (draws && !request->shader.stages[STAGE_VERTEX]) {
        struct source *vertex = &program->sources[STAGE_VERTEX];
        struct outline inputs;
        outline_init(&inputs, assemble_preprocess(request, &program->sources[STAGE_FRAGMENT], shared.text, arena));
        source_add_text(vertex, arena, varying_connect(arena, &inputs, &request->bind, program->dialect));
        outline_finish(&inputs);
        source_add_text(vertex, arena, embedded_text("shaders/glshot/default.vert"));
    }
    struct assembly assembly = {request, .dialect = program->dialect, .outline = fragment, .arena = arena};
    assembly.portable = &program->portable;
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        struct source *source = &program->sources[stage];
        if (!request->shader.stages[stage] && (stage != STAGE_VERTEX || !draws))
            continue;
        assembly.stage = stage;
        assembly.version = source->version.text && !request->shader.version ? source->version : shared;
        assemble_stage(&assembly, source);
        if (stage == STAGE_FRAGMENT && program->dialect->library)
            program->code = library_require_code(source, program->path, arena);
        assembly.earlier = program->texts[stage] = source_join(source, arena);
        program->desktop |= version_parse(assembly.version.text).desktop;
        struct loops loops = assemble_is_own(request, stage) ? (struct loops){0} : loops_count(source);
        if (loops.rounds >= LOOPS_LLVMPIPE_CAP) {
            program->long_stages |= 1U << stage;
            program->long_loop = loops.place.file ? loops.place : IN_FILE(request->shader.stages[stage]);
        }
    }
    if (outline_has(fragment, "gl_FragData", WORD_ANYWHERE))
        program->spare_data = find_spare_data(program);
}

static bool read_stages(struct glsl_program *program, const struct glsl_request *request, struct inputs *inputs,
                        bool lenient, struct error *err)
{
    const struct shader *shader = &request->shader;
    enum shader_stage last = shader_main_stage(shader);
    program->path = arena_strdup(&program->arena, shader->stages[last]); /* a built-in program outlives its scene */
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        struct include_request include = {
            .paths = {stage == last ? shader->prelude : NULL, stage == last ? shader->common : NULL,
                      shader->stages[stage]},
            .place = shader->place,
            .folders = request->folders,
            .inputs = inputs,
            .arena = &program->arena,
            .lenient = lenient,
        };
        if (!include_expand(&include, &program->sources[stage], err))
            return false;
        if (!assemble_is_own(request, stage))
            directives_drop_hosted(&program->sources[stage], &program->arena);
    }
    return true;
}

/* Sets the program's dialect and quad. `more` is optional. */
static bool counts_lights(struct glsl_program *program)
{
    if (!program->dialect->light_macros)
        return false;
    struct outline whole;
    outline_init(&whole, source_join(&program->sources[STAGE_FRAGMENT], &program->arena));
    bool counts = outline_has_any(&whole, program->dialect->light_macros);
    outline_finish(&whole);
    return counts;
}

static bool recognise(struct glsl_program *program, const struct glsl_request *request, struct glsl_recognition *more,
                      struct error *err)
{
    enum shader_stage last = shader_main_stage(&request->shader);
    if (assemble_is_own(request, last)) {
        program->dialect = dialect_of_host("glsl");
        return true;
    }
    const struct source *sources = program->sources;
    struct dialect_text text = {.version = sources[sources[last].version.text ? last : STAGE_VERTEX].version.text};
    const char *fragment = assemble_outline(request, &sources[last], &text.fragment, &program->arena), *vertex = "";
    if (!assemble_is_own(request, STAGE_VERTEX))
        vertex = assemble_outline(request, &sources[STAGE_VERTEX], &text.vertex, &program->arena);
    program->quad = text.quad = quad_find(vertex);
    program->dialect = dialect_recognise(&text, request, err);
    if (more && program->dialect && program->dialect->exclusive) {
        more->needs_surface =
            (text.quad.projected || !*vertex) && (normals_are_used(&text, vertex, fragment) || counts_lights(program));
        more->stretches = text.quad.span != QUAD_CLIP;
        more->inputs_are_fed = varying_all_fed(&text.vertex, &text.fragment, &program->arena);
    }
    outline_finish(&text.vertex);
    outline_finish(&text.fragment);
    return program->dialect != NULL;
}

struct glsl_recognition glsl_recognise(const struct glsl_request *request, struct inputs *inputs)
{
    struct glsl_program program = {0};
    struct glsl_recognition found = {0};
    struct error found_again_when_prepared;
    if (read_stages(&program, request, inputs, true, &found_again_when_prepared) &&
        recognise(&program, request, &found, &found_again_when_prepared))
        found.dialect = program.dialect;
    glsl_finish(&program);
    return found;
}

bool glsl_prepare(struct glsl_program *program, const struct glsl_request *request, struct inputs *inputs,
                  struct error *err)
{
    if (!read_stages(program, request, inputs, false, err) || !recognise(program, request, NULL, err))
        return false;
    for (int stage = 0; program->dialect->overrides_version && stage < STAGE_COUNT; stage++)
        program->sources[stage].version = (struct source_line){0};
    struct outline fragment;
    outline_init(&fragment, source_join(&program->sources[shader_main_stage(&request->shader)], &program->arena));
    assemble_stages(program, request, &fragment);
    outline_finish(&fragment);
    return true;
}

void glsl_finish(struct glsl_program *program)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        source_finish(&program->sources[stage]);
    arena_finish(&program->arena);
}
