#include "render/inspect/inventory.h"

#include <string.h>

#include "glsl/parse/version.h"
#include "render/graph/graph.h"

static void add(struct inventory *inventory, struct portable_notes *notes, struct portable_note note)
{
    struct arena *arena = &inventory->arena;
    note.place.file = arena_strdup_optional(arena, note.place.file);
    note.code = arena_strdup_optional(arena, note.code);
    note.message = arena_strdup(arena, note.message);
    *ARENA_PUSH(arena, *notes) = note;
}

static void add_all(struct inventory *inventory, struct portable_notes *notes, struct portable_notes more)
{
    for (size_t i = 0; i < more.count; i++)
        add(inventory, notes, more.items[i]);
}

static void check_limit(struct inventory *inventory, struct place place, const char *what, double needed,
                        int guaranteed)
{
    if (needed > guaranteed)
        add(inventory, &inventory->needs,
            (struct portable_note){
                place, NULL,
                text_format(&inventory->arena, "%s: %.0f, and ES 3.0 guarantees only %d", what, needed, guaranteed),
                "keep within that, or ask the device for its own limit"});
}

/* NULL if the stage does not use it. */
static const struct portable_uniform *find_use(const struct glsl_program *glsl, enum shader_stage stage,
                                               const char *name)
{
    size_t length = strcspn(name, ".[");
    for (size_t i = 0; i < glsl->portable.uniforms.count; i++) {
        const struct portable_uniform *use = &glsl->portable.uniforms.items[i];
        if (use->stage == stage && strncmp(use->declaration.message, name, length) == 0 &&
            !use->declaration.message[length])
            return use;
    }
    return NULL;
}

/* The vectors are the fewest that any packing needs. */
static void check_stage(struct inventory *inventory, const struct graph_draw *draw, enum shader_stage stage,
                        int vectors)
{
    enum { SAMPLERS = 16 };
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    double rows = 0, numbers = 0, longest = 0, samplers = 0;
    struct place largest = NOWHERE, last_sampler = NOWHERE;
    for (const struct gpu_variable *uniform = interface->uniforms;
         uniform < interface->uniforms + interface->uniform_count; uniform++) {
        const struct portable_uniform *use =
            uniform->in_block ? NULL : find_use(&draw->shader->glsl, stage, uniform->name);
        double length = (double)uniform->count * uniform->columns;
        if (!use)
            continue;
        samplers += uniform->scalar == GPU_SAMPLER ? uniform->count : 0;
        last_sampler = uniform->scalar == GPU_SAMPLER ? use->declaration.place : last_sampler;
        largest = length > longest ? use->declaration.place : largest;
        longest = fmax(longest, length);
        numbers += length * uniform->rows;
        rows += uniform->rows > 2 ? length : uniform->rows == 2 ? length / 2 : 0;
    }
    struct place file = IN_FILE(draw_object(draw)->shader.stages[stage]);
    check_limit(inventory, largest.file ? largest : file, "the vectors that this stage's uniforms take",
                ceil(fmax(fmax(rows, longest), numbers / 4)), vectors);
    check_limit(inventory, last_sampler.file ? last_sampler : file, "this stage's samplers", samplers, SAMPLERS);
}

static void check_interface(struct inventory *inventory, const struct graph_draw *draw)
{
    enum { VERTEX_VECTORS = 256, FRAGMENT_VECTORS = 224, ATTRIBUTES = 16, BLOCK_VECTORS = 1024 };
    const struct glsl_program *glsl = &draw->shader->glsl;
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    check_stage(inventory, draw, STAGE_VERTEX, VERTEX_VECTORS);
    check_stage(inventory, draw, STAGE_FRAGMENT, FRAGMENT_VECTORS);
    double attributes = 0;
    for (size_t i = 0; i < interface->attribute_count; i++)
        attributes += interface->attributes[i].columns;
    check_limit(inventory, IN_FILE(draw_object(draw)->shader.stages[STAGE_VERTEX]), "the attributes", attributes,
                ATTRIBUTES);
    for (const struct gpu_variable *uniform = interface->uniforms;
         uniform < interface->uniforms + interface->uniform_count; uniform++) {
        if (!uniform->in_block || uniform->count * uniform->columns <= BLOCK_VECTORS)
            continue;
        const char *dot = strrchr(uniform->name, '.');
        check_limit(inventory, glsl_find(glsl, dot ? dot + 1 : uniform->name), "the vectors in this uniform block",
                    (double)uniform->count * uniform->columns, BLOCK_VECTORS);
    }
}

/* Mesa's ES lacks that extension, though WebGL 1 has it. */
static void check_refusal(struct inventory *inventory, const struct graph *graph, const struct shader_text *shader)
{
    const struct error *refusal = scene_cache_first_refusal(graph->plan->cache, shader);
    const char *hosted = shader->glsl.dialect->version;
    if (refusal && shader->glsl.desktop && !(hosted && version_parse(hosted).desktop) &&
        !glsl_find(&shader->glsl, "GL_EXT_shader_texture_lod").file)
        add(inventory, &inventory->invalid,
            (struct portable_note){
                {refusal->file, refusal->line, refusal->column},
                NULL,
                text_format(&inventory->arena, "only desktop GLSL compiles this: %s", refusal->message),
                "--glsl 100 or --glsl 300es shows all that ES refuses"});
}

static void add_shader(struct inventory *inventory, const struct graph *graph, const struct graph_draw *draw)
{
    const struct portable_facts *facts = &draw->shader->glsl.portable;
    for (size_t i = 0; i < inventory->shaders.count; i++)
        if (digest_equal(inventory->shaders.items[i].digest, draw->shader->digest))
            return;
    struct inventory_shader shader = {draw->shader->digest};
    add_all(inventory, &shader.sites, facts->sites);
    *ARENA_PUSH(&inventory->arena, inventory->shaders) = shader;
    add_all(inventory, &inventory->invalid, facts->invalid);
    add_all(inventory, &inventory->needs, facts->needs);
    if (facts->unread.message)
        add(inventory, &inventory->unread, facts->unread);
    check_refusal(inventory, graph, draw->shader);
    check_interface(inventory, draw);
}

static void check_texture(struct inventory *inventory, const struct gpu_variable *sampler,
                          const struct texture_use *use)
{
    enum { SIDE = 2048, DEEP = 256 };
    if (!use->texture || use->step || use->texture->built_in)
        return;
    struct place place = use->texture->place.file ? use->texture->place : IN_FILE(use->texture->bitmaps->path);
    int side = use->size.width > use->size.height ? use->size.width : use->size.height;
    check_limit(inventory, place, text_format(&inventory->arena, "the longer side of texture `%s`", sampler->name),
                side, sampler->shape == GPU_3D ? DEEP : SIDE);
    check_limit(inventory, place, text_format(&inventory->arena, "the layers of texture `%s`", sampler->name),
                use->layers, DEEP);
}

static void check_uniforms(struct inventory *inventory, const struct graph_draw *draw, bool own)
{
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    for (size_t i = 0; i < interface->uniform_count; i++) {
        const struct uniform_source *source = &draw->uniform_sources[i];
        inventory->reads_time |= source->builtin && builtin_is_clock(source->builtin);
        inventory->has_unset_uniforms |= source->unset;
        for (int element = 0;
             !own && interface->uniforms[i].scalar == GPU_SAMPLER && element < interface->uniforms[i].count; element++)
            check_texture(inventory, &interface->uniforms[i], &source->uses[element]);
    }
}

/* A format that the scene leaves open is glshot's choice, and a package's is its host's. */
static void check_pass(struct inventory *inventory, const struct pass *pass)
{
    enum { SIDE = 2048, OUTPUTS = 4, SAMPLES = 4 };
    struct arena *arena = &inventory->arena;
    check_limit(inventory, pass->place, text_format(arena, "the outputs of pass `%s`", pass->name), pass->outputs.count,
                OUTPUTS);
    check_limit(inventory, pass->place, text_format(arena, "the samples of pass `%s`", pass->name), pass->samples,
                SAMPLES);
    if (pass_gives(pass, PASS_RESOLUTION))
        check_limit(inventory, pass->place, text_format(arena, "the longer side of pass `%s`", pass->name),
                    fmax(pass->resolution.width, pass->resolution.height), SIDE);
    bool floats =
        !pass->outputs.count && pass_gives(pass, PASS_FORMAT) && format_facts[pass->format].kind == NUMBER_FLOAT;
    for (int i = 0; i < pass->outputs.count; i++)
        floats |= pass->outputs.given >> i & 1 && format_facts[pass->outputs.formats[i]].kind == NUMBER_FLOAT;
    if (floats && !pass->compute)
        add(inventory, &inventory->needs,
            (struct portable_note){
                pass->place, NULL,
                text_format(arena, "pass `%s` draws floats, which ES 3.0 does only with EXT_color_buffer_float",
                            pass->name),
                "use rgba8 or integers, or ask the device for that extension"});
}

void inventory_make(const struct graph *graph, struct inventory *inventory)
{
    const struct scene *scene = graph->plan->setup->scene;
    const struct passes *passes = &graph->plan->setup->passes;
    for (const struct graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++) {
        inventory->replays |= step->replayed;
        for (const struct graph_draw *draw = step->draws; draw < step->draws + step->draw_count; draw++) {
            if (!draw->program)
                continue;
            bool own = text_starts_with(draw->shader->glsl.path, EFFECT_SHADERS);
            inventory->ignores_alpha |= step->desc.output && draw->planned->blend == BLEND_NONE;
            if (draw->shader->glsl.dialect->library || (own && !graph->plan->instrumentation.own_shaders))
                continue;
            add_shader(inventory, graph, draw);
            check_uniforms(inventory, draw, own);
        }
    }
    for (size_t p = 0; p < passes->count; p++) {
        struct pass *pass = ARENA_CLONE(&inventory->arena, passes->items[p]); /* glslViewer's end with the setup */
        pass->name = arena_strdup(&inventory->arena, pass->name);
        const struct step_target *target = &graph_find_step(graph, pass->name, false)->desc.target;
        for (int i = 0; i <= target->more.count; i++)
            if (format_facts[step_format(target, i)].kind == NUMBER_FLOAT)
                *ARENA_PUSH(&inventory->arena, inventory->float_passes) = (struct pass_output){pass, i};
        if (!scene->is_shader && scene->passes.count) /* the user wrote it */
            check_pass(inventory, pass);
    }
}

void inventory_finish(struct inventory *inventory)
{
    arena_finish(&inventory->arena);
    *inventory = (struct inventory){0};
}
