#include "glsl/glsl.h"

#include "glsl/assemble.h"
#include "glsl/parse/branches.h"
#include "glsl/parse/version.h"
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
    program->has_fallback = version_fallback(line) || (program->dialect->library && !refused);
    line = program->dialect->library && refused ? "#version 100" : line; /* it may supply what later ones have */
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
        source_add_text(vertex, arena, varying_connect(arena, &inputs, &request->bind));
        outline_finish(&inputs);
        source_add_text(vertex, arena, embedded_text("shaders/glshot/default.vert"));
    }
    struct assembly assembly = {request, .dialect = program->dialect, .outline = fragment, .arena = arena};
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

bool glsl_prepare(struct glsl_program *program, const struct glsl_request *request, struct inputs *inputs,
                  struct error *err)
{
    const struct shader *shader = &request->shader;
    enum shader_stage last = shader_main_stage(shader);
    program->path = shader->stages[last];
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        struct include_request include = {
            .paths = {stage == last ? shader->prelude : NULL, stage == last ? shader->common : NULL,
                      shader->stages[stage]},
            .place = shader->place,
            .folders = request->folders,
            .inputs = inputs,
            .arena = &program->arena,
        };
        if (!include_expand(&include, &program->sources[stage], err))
            return false;
        if (!assemble_is_own(request, stage))
            directives_drop_hosted(&program->sources[stage], &program->arena);
    }
    struct outline fragment, live = {0};
    outline_init(&fragment, source_join(&program->sources[last], &program->arena));
    bool own = assemble_is_own(request, last);
    if (!own)
        assemble_outline(request, &program->sources[last], &live, &program->arena);
    program->dialect = dialect_recognise(own ? &fragment : &live, request, err);
    outline_finish(&live);
    if (program->dialect)
        assemble_stages(program, request, &fragment);
    outline_finish(&fragment);
    return program->dialect != NULL;
}

void glsl_finish(struct glsl_program *program)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        source_finish(&program->sources[stage]);
    arena_finish(&program->arena);
}
