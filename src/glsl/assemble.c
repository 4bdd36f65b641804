#include "glsl/assemble.h"

#include <string.h>

#include "base/text.h"
#include "glsl/parse/branches.h"
#include "glsl/parse/preprocess.h"
#include "glsl/parse/version.h"
#include "glsl/portable/portable.h"
#include "glsl/rewrite/directives.h"
#include "glsl/rewrite/varying.h"
#include "glsl/rewrite/window.h"
#include "glsl/webgl/webgl.h"

static void add_defines(const struct glsl_request *request, struct arena *arena, struct source *out)
{
    /* glslViewer's shaders ask for each attribute of a model by these macros. */
    static const char *const offered[][2] = {
        {ATTRIBUTE_NORMAL, "#define MODEL_VERTEX_NORMAL v_normal"},
        {ATTRIBUTE_TEXCOORD, "#define MODEL_VERTEX_TEXCOORD v_texcoord"},
        {ATTRIBUTE_COLOR, "#define MODEL_VERTEX_COLOR v_color"},
    };
    static const char *const kinds[] = {"", "#define GLSHOT_LATLONG", "#define GLSHOT_FULLSCREEN"};
    source_add_text(out, arena, kinds[request->mesh_kind]);
    if (request->windowed)
        source_add_text(out, arena, "#define GLSHOT_WINDOWED 1");
    if (request->cube)
        source_add_text(out, arena, "#define GLSHOT_CUBE");
    for (size_t i = 0; request->mesh_kind != MESH_FULLSCREEN && i < COUNT_OF(offered); i++)
        if (glsl_names_find(&request->attributes, offered[i][0]))
            source_add_text(out, arena, offered[i][1]);
    for (size_t i = 0; i < request->defines.count; i++) {
        const struct glsl_name *define = &request->defines.items[i];
        struct place place = define->place;
        place.file = arena_strdup_optional(arena, place.file);
        source_add_line(out, text_format(arena, "#define %s %s", define->name, define->text), place);
    }
}

const char *assemble_outline(const struct glsl_request *request, const struct source *source, struct outline *outline,
                             struct arena *arena)
{
    struct source whole = {0};
    add_defines(request, arena, &whole);
    if (request->shader.declarations)
        source_add_text(&whole, arena, request->shader.declarations);
    source_copy_lines(&whole, source, 0, source->count);
    const char *text = branches_keep(source_join(&whole, arena), BRANCHES_POSSIBLE, arena);
    outline_init(outline, text);
    source_finish(&whole);
    return text;
}

const char *assemble_preprocess(const struct glsl_request *request, const struct source *source, const char *version,
                                struct arena *arena)
{
    struct source whole = {0};
    source_add_line(&whole, version, NOWHERE);
    add_defines(request, arena, &whole);
    source_copy_lines(&whole, source, 0, source->count);
    const char *text = preprocess(source_join(&whole, arena), arena).text;
    source_finish(&whole);
    return text;
}

bool assemble_is_own(const struct glsl_request *request, enum shader_stage stage)
{
    return !request->shader.stages[stage] || text_starts_with(request->shader.stages[stage], GLSL_OWN_SHADERS);
}

/* Copies made for other hosts may declare some of these themselves. */
static void declare_uniforms(const struct assembly *assembly, const struct outline *live, const char *host_text,
                             struct source *out)
{
    const struct dialect *dialect = assembly->dialect;
    /* Where the host writes main, a variable of such a name can only be a local that hides the uniform. */
    bool hosted = assembly->stage == STAGE_FRAGMENT ? dialect->performance || dialect->version
                                                    : dialect->before[assembly->stage] != NULL;
    for (const struct dialect_uniform *uniform = dialect->declared; uniform->name; uniform++) {
        const struct glsl_name *sampler = glsl_names_find(&assembly->request->samplers, uniform->name);
        const char *type = uniform->type ? uniform->type : sampler ? sampler->text : NULL, *name = uniform->name;
        if ((outline_has(live, name, WORD_ANYWHERE) || live->pastes || token_find(host_text, name)) &&
            !outline_has(live, name, WORD_IN_UNIFORM | (uniform->rare || !hosted ? WORD_DECLARED : 0)) &&
            !glsl_names_find(&assembly->request->defines, name))
            source_add_line(
                out, text_format(assembly->arena, "uniform %s %s%s;", type ? type : "sampler2D", name, uniform->extent),
                NOWHERE);
    }
}

/* The host's macros may choose other branches, so a word that is only in those or their conditions counts too. */
static void define_needs(const char *host_text, const char *whole, const struct outline *live, struct source *out,
                         struct arena *arena)
{
    static const char prefix[] = "GLSHOT_NEEDS_";
    for (const char *at = host_text; (at = strstr(at, prefix)); at++) {
        const char *macro = arena_strndup(arena, at, token_first(at).length), *word = macro + strlen(prefix);
        if (outline_has(live, word, WORD_ANYWHERE) ? outline_lacks(live, word) : token_find(whole, word) != NULL)
            source_add_line(out, text_format(arena, "#define %s", macro), NOWHERE);
    }
}

static void add_host_text(const struct assembly *assembly, const struct source *source, const struct outline *live,
                          struct source *out)
{
    const struct dialect *dialect = assembly->dialect;
    const char *before = dialect->before[assembly->stage] ? embedded_text(dialect->before[assembly->stage]) : "";
    struct arena *arena = assembly->arena;
    if (dialect->declared)
        declare_uniforms(assembly, live, before, out);
    if (assembly->request->fallbacks && outline_has(assembly->outline, "GL_EXT_shader_texture_lod", WORD_ANYWHERE))
        source_add_text(out, arena, embedded_text("shaders/glshot/hosts/texture_lod.glsl"));
    if (assembly->request->shader.declarations)
        source_add_text(out, arena, assembly->request->shader.declarations);
    if (dialect->performance && assembly->stage == STAGE_FRAGMENT &&
        !glsl_names_find(&assembly->request->defines, "HW_PERFORMANCE"))
        source_add_text(out, arena, "#define HW_PERFORMANCE 1");
    if (*before && assembly->stage == STAGE_VERTEX)
        source_add_text(out, arena, "#define GLSHOT_VERTEX");
    if (!*before)
        return;
    define_needs(before, source_join(source, arena), live, out, arena);
    source_add_text(out, arena, before);
}

/* A shader that has its entry point as a function and as a macro wraps the one in the other, as for anti-aliasing. One
 * that has only the macro needs it here. */
static void add_host_ending(const struct assembly *assembly, const struct outline *live, struct source *out)
{
    const struct dialect *dialect = assembly->dialect;
    if (dialect->entry && outline_has(live, dialect->entry, WORD_VOID_FUNCTION))
        source_add_text(out, assembly->arena, text_format(assembly->arena, "#undef %s", dialect->entry));
    if (dialect->after)
        source_add_text(out, assembly->arena, embedded_text(dialect->after));
}

static void add_body(const struct assembly *assembly, const struct source *source, struct source *out)
{
    struct outline live = {0};
    if (assembly->request->shader.stages[assembly->stage] &&
        (assembly->dialect->declared || assembly->dialect->before[assembly->stage]))
        assemble_outline(assembly->request, source, &live, assembly->arena);
    if (assembly->request->shader.stages[assembly->stage])
        add_host_text(assembly, source, &live, out);
    source_copy_lines(out, source, source->preamble, source->count);
    if (assembly->stage == STAGE_FRAGMENT)
        add_host_ending(assembly, &live, out);
    outline_finish(&live);
}

/* Only the last stage that sees a vertex moves it into the window. */
static bool feeds_vertices_on(const struct shader *shader, enum shader_stage stage)
{
    for (size_t later = stage + 1; later < STAGE_FRAGMENT; later++)
        if (shader->stages[later])
            return true;
    return false;
}

/* ES makes these mediump, and llvmpipe would work out gl_FragCoord.x / 3.0 in 16 bits. precision.glsl has the factor.
 */
static void widen_coordinates(struct source *source, struct version version, struct arena *arena)
{
    const char *text = source_join(source, arena);
    if (token_find(text, "invariant")) /* which may redeclare them */
        return;
    struct source out = {0};
    source_copy_lines(&out, source, 0, 1);
    if (version.number == 100)
        source_add_text(&out, arena, "#define gl_FragCoord (gl_FragCoord * glshot_one)");
    source_add_text(&out, arena, "#define gl_PointCoord (gl_PointCoord * glshot_one)");
    source_copy_lines(&out, source, 1, source->count);
    source_take_lines(source, &out);
}

/* What glshot adds to a user's program is left out. */
static void try_way(const struct assembly *assembly, struct source *source)
{
    const struct glsl_request *request = assembly->request;
    bool own = assemble_is_own(request, shader_main_stage(&request->shader));
    if (own || !assemble_is_own(request, assembly->stage))
        portable_rewrite(&(struct portable_desc){request, assembly->stage, own, assembly->version, assembly->dialect,
                                                 assembly->outline, assembly->arena, assembly->portable},
                         source);
}

void assemble_stage(const struct assembly *assembly, struct source *source)
{
    const struct glsl_request *request = assembly->request;
    struct arena *arena = assembly->arena;
    struct source out = {0};
    struct version version = version_parse(assembly->version.text);
    source_add_line(&out, assembly->version.text, assembly->version.place);
    if (assembly->stage == STAGE_FRAGMENT && version.number == 100)
        source_add_text(&out, arena, "#extension GL_OES_standard_derivatives : enable");
    add_defines(request, arena, &out);
    if (directives_lift_extensions(source, &out, arena))
        add_defines(request, arena, &out);
    source_copy_lines(&out, source, 0, source->preamble);
    source_add_text(&out, arena, embedded_text("shaders/glshot/precision.glsl"));
    add_body(assembly, source, &out);
    source_take_lines(source, &out);
    if (assembly->earlier && !assemble_is_own(request, assembly->stage))
        varying_guard(source, assembly->earlier, arena);
    if (request->way)
        try_way(assembly, source);
    if (!assemble_is_own(request, assembly->stage))
        webgl_emulate(source, version, arena);
    if (request->windowed && !feeds_vertices_on(&request->shader, assembly->stage))
        window_rewrite(source, assembly->stage, arena);
    if (assembly->stage == STAGE_FRAGMENT && !version.desktop && !assemble_is_own(request, STAGE_FRAGMENT))
        widen_coordinates(source, version, arena);
}
