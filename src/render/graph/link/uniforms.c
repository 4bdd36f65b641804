/* A uniform takes the first of: the user's value, a built-in one, a texture's size, a pass's camera, its initialiser,
 * glslViewer's, what its name suggests. */
#include <string.h>

#include "glsl/analyse/guess.h"
#include "render/graph/link/sources.h"
#include "render/graph/playback.h"
#include "render/plan/glslviewer.h"
#include "render/steps/steps.h"

struct linker {
    struct graph *graph;
    struct graph_step *step;
    struct graph_draw *draw;
    struct error *err;
};

/* A block's member may be named alone, or after the block's name, or after its instance's. */
static const struct entry *find_named(const struct entries *entries, const struct gpu_variable *uniform,
                                      const char *name)
{
    const struct entry *entry = entries_find(entries, name);
    const char *dot = strchr(name, '.');
    for (size_t i = 0; !entry && uniform->in_block && i < entries->count; i++) {
        const char *given = entries->items[i].name, *given_dot = strchr(given, '.');
        if ((dot && text_equal(given, dot + 1)) || (given_dot && text_equal(given_dot + 1, dot ? dot + 1 : name)))
            entry = &entries->items[i];
    }
    return entry;
}

static const char *meaning_of(const struct graph_draw *draw, const struct gpu_variable *uniform, const char *name)
{
    const struct entry *bound = find_named(&draw_object(draw)->bind, uniform, name);
    return bound ? bound->text : name;
}

static const struct entry *find_value(const struct graph_draw *draw, const struct entries *entries,
                                      const struct gpu_variable *uniform, const char *name)
{
    const struct entry *entry = find_named(entries, uniform, name);
    return entry ? entry : entries_find(entries, meaning_of(draw, uniform, name));
}

static bool check_whole(const struct gpu_variable *uniform, const struct entry *entry, double value, struct error *err)
{
    double low = uniform->scalar == GPU_INT ? INT32_MIN : 0, high = uniform->scalar == GPU_INT ? INT32_MAX : UINT32_MAX;
    if ((uniform->scalar != GPU_INT && uniform->scalar != GPU_UINT) ||
        (value == floor(value) && value >= low && value <= high))
        return true;
    return error_at(err, entry->place, "`%s` has type %s, which cannot hold %g", entry->name, uniform->type, value);
}

/* A driver reports an array only up to its last element in use, so a longer list is no mistake. */
static bool copy_value(const struct gpu_variable *uniform, const struct entry *entry, bool several, double *out,
                       struct error *err)
{
    const struct numbers *numbers = &entry->numbers;
    size_t size = (size_t)uniform->rows * (size_t)uniform->columns;
    size_t stride = numbers->colour && size == 3 ? 4 : size;
    const struct dialect_uniform *hosted = dialect_find_uniform(NULL, uniform->name);
    if (hosted && numbers->count == (size_t)hosted->fewest_values && numbers->count < size)
        stride = size = numbers->count;
    if (numbers->count % stride != 0 || (!several && numbers->count != stride)) {
        error_at(err, entry->place, "`%s` has type %s%s, which takes %zu number%s%s, not %zu", entry->name,
                 uniform->type, several ? "[]" : "", size, text_plural(size), several ? " for each element" : "",
                 numbers->count);
        if (size == 1 && numbers->count == 2)
            error_hint(err, "a comma separates values; for a decimal comma, write a point, as in 0.5");
        return false;
    }
    for (size_t i = 0; i < numbers->count / stride && i < (size_t)uniform->count; i++) {
        for (size_t c = 0; c < size; c++) {
            out[i * size + c] = numbers->items[i * stride + c];
            if (!check_whole(uniform, entry, out[i * size + c], err))
                return false;
        }
    }
    return true;
}

/* Leaves the source empty if the user gives no value. */
static bool bind_values(struct linker *linker, const struct gpu_variable *uniform, struct uniform_source *source)
{
    struct arena *arena = &linker->graph->arena;
    size_t size = (size_t)uniform->rows * (size_t)uniform->columns;
    double *values = NULL;
    for (int i = -1; i < (uniform->array ? uniform->count : 0); i++) {
        const char *name = i < 0 ? uniform->name : text_format(arena, "%s[%d]", uniform->name, i);
        const struct entry *entry = find_value(linker->draw, &linker->draw->uniforms, uniform, name);
        if (!entry)
            continue;
        if (!values)
            source->values = values =
                arena_copy(arena, uniform->initial, size * (size_t)uniform->count, sizeof *values);
        if (!copy_value(uniform, entry, i < 0 && uniform->array, values + (i < 0 ? 0 : (size_t)i * size), linker->err))
            return false;
    }
    return true;
}

static bool find_source(struct linker *linker, const struct entry *entry, struct texture_use *use)
{
    const struct texture *texture = use->texture = entry->texture;
    if (texture->pass) {
        size_t index;
        const struct passes *passes = &linker->graph->plan->setup->passes;
        struct pass_output output = {.index = texture->depth ? GPU_DEPTH_OUTPUT : 0};
        const char *copy = passes_copy_name(&linker->graph->arena, texture);
        use->step = copy ? graph_find_step(linker->graph, copy, true) : NULL;
        use->step = use->step ? use->step : graph_find_step(linker->graph, texture->pass, texture->built_in);
        if (texture->built_in && texture->output)
            output.index = step_find_output(&use->step->desc.target, texture->output);
        bool ok = texture->built_in || (passes_find(passes, texture, &index, linker->err) &&
                                        (!texture->output || passes_find_output(passes, texture->pass, texture->output,
                                                                                texture->place, &output, linker->err)));
        use->output = output.index;
        return ok;
    }
    struct assets *assets = linker->graph->plan->cache->assets;
    const struct bitmap_facts *facts = assets_facts(assets, texture->bitmaps, texture->place, linker->err);
    if (!facts)
        return false;
    struct stack stack = assets_texture_stack(assets, texture);
    use->size = (struct size){facts->shape.width, facts->shape.height};
    use->layers = stack.cube ? 1 : stack.count;
    return true;
}

static bool read_step(struct linker *linker, const struct gpu_variable *sampler, const struct texture_use *use)
{
    const struct texture *texture = use->texture;
    bool cube = use->step->desc.target.cube;
    enum gpu_texel texel =
        texture->depth ? GPU_TEXEL_FLOAT : link_texel(step_format(&use->step->desc.target, use->output));
    bool texel_fits = sampler->texel == texel || (sampler->texel == GPU_TEXEL_SHADOW && texture->depth);
    if (!texture->built_in && (sampler->shape != (cube ? GPU_CUBE : GPU_2D) || !texel_fits))
        return error_at(linker->err, texture->place, "`%s` is a %s, but pass `%s` needs a %s%s", sampler->name,
                        sampler->type, texture->pass, link_texel_prefix(texel),
                        cube ? "samplerCube" : "sampler2D, or a sampler2DShadow with `depth: true`");
    graph_add_input(linker->step, use->step);
    return true;
}

static void warn_unset(struct linker *linker, const struct gpu_variable *uniform, const char *name)
{
    struct arena *arena = &linker->graph->arena;
    struct suggestion suggestion = {.word = name};
    for (const struct builtin *builtin = builtins; builtin->name; builtin++)
        if (!text_starts_with(builtin->name, "glshot_"))
            suggestion_offer(&suggestion, builtin->name);
    const char *hint = text_format(arena, "use --set %s=VALUE or `uniforms`, or `bind` it to a built-in name%s%s", name,
                                   suggestion.best ? " such as " : "", suggestion.best ? suggestion.best : "");
    const char *outcome = "so it is zero";
    if (uniform->scalar == GPU_SAMPLER) {
        hint = text_format(arena, "use --texture %s=FILE or `textures`", name);
        outcome = "so it reads as black";
    } else if (uniform->scalar == GPU_UNSUPPORTED) {
        hint = "glshot sets numbers, vectors, matrices and ordinary samplers";
        outcome = "since its type is not supported";
    }
    warnings_note(&linker->graph->warnings,
                  uniform->scalar == GPU_SAMPLER || uniform->takes_texture ? WARNING_INPUT_UNFED : WARNING_LEFT_AT_ZERO,
                  link_place(linker->draw, name, arena), hint, "nothing sets uniform `%s`, %s", name, outcome);
}

/* For a package's input that has only a stand-in. */
static void warn_missing(struct linker *linker, const struct entry *entry)
{
    const char *part = draw_object(linker->draw)->part;
    const char *hint = text_format(&linker->graph->arena, "give it an image with --texture %s%s%s=FILE",
                                   part ? part : "", part ? "." : "", entry->name);
    warnings_note(&linker->graph->warnings, WARNING_INPUT_UNFED, entry->place, hint, "`%s` %s", entry->name,
                  entry->text);
}

static bool is_own_shader(const struct graph_draw *draw)
{
    return !text_starts_with(draw->shader->glsl.path, EFFECT_SHADERS);
}

/* A driver that cannot filter 32-bit floats would give the nearest texel. */
static bool check_filter(struct linker *linker, const struct gpu_variable *sampler, const struct texture_use *use)
{
    const struct gpu *gpu = graph_device(linker->graph)->gpu;
    const struct texture *texture = use->texture;
    const struct sampling *sampling = &texture->sampling;
    if (sampling->wrap[0] == WRAP_BORDER && !gpu_require(gpu, GPU_BORDER_CLAMP, texture->place, linker->err))
        return false;
    if (gpu_info(gpu)->has[GPU_FLOAT_FILTER] || texture->built_in || texture->depth ||
        sampler->texel != GPU_TEXEL_FLOAT ||
        (sampling->minify == FILTER_NEAREST && sampling->magnify == FILTER_NEAREST && !sampling->mipmaps))
        return true;
    bool wide = use->step ? format_facts[step_format(&use->step->desc.target, use->output)].bits == 32
                          : is_own_shader(linker->draw) && assets_facts(linker->graph->plan->cache->assets,
                                                                        texture->bitmaps, texture->place, linker->err)
                                                                   ->shape.format != IMAGE_8_BIT;
    if (!wide || glsl_only_fetches(&linker->draw->shader->glsl, sampler->name))
        return true;
    gpu_require(gpu, GPU_FLOAT_FILTER, texture->place, linker->err);
    return error_hint(linker->err, "use --sampler %s=nearest, or --device software%s", sampler->name,
                      use->step ? "; or give the pass `format: rgba16f`" : "");
}

static bool read_bitmaps(struct linker *linker, const struct gpu_variable *sampler, struct texture_use *use)
{
    if (use->texture->playing)
        use->playback = playback_link(linker->graph, linker->step, use->texture, sampler, linker->err);
    else
        use->uploaded = scene_cache_texture(linker->graph->plan->cache, use->texture, sampler,
                                            is_own_shader(linker->draw), linker->err);
    return use->playback || use->uploaded;
}

static bool bind_sampler(struct linker *linker, const struct gpu_variable *sampler, struct uniform_source *source)
{
    struct graph_draw *draw = linker->draw;
    struct arena *arena = &linker->graph->arena;
    if (draw->back_end_texture && text_equal(sampler->name, BACK_END_SAMPLER)) {
        source->uses = draw->back_end_texture;
        return true;
    }
    struct texture_use *uses = arena_zeroed(arena, (size_t)sampler->count, sizeof *uses);
    source->uses = uses;
    for (int i = 0; i < sampler->count; i++) {
        const char *name = sampler->array ? text_format(arena, "%s[%d]", sampler->name, i) : sampler->name;
        const struct entry *entry = find_value(draw, &draw->textures, sampler, name);
        if (!entry) {
            if (glsl_may_read(&draw->shader->glsl, sampler->name, sampler->array ? i : -1))
                warn_unset(linker, sampler, name);
            continue;
        }
        if (entry->text && glsl_may_read(&draw->shader->glsl, sampler->name, -1))
            warn_missing(linker, entry);
        if (!find_source(linker, entry, &uses[i]))
            return false;
        if (uses[i].step ? !read_step(linker, sampler, &uses[i]) : !read_bitmaps(linker, sampler, &uses[i]))
            return false;
        if (!check_filter(linker, sampler, &uses[i]))
            return false;
    }
    return true;
}

/* A sampler's name followed by Resolution; as an array, of the samplers numbered from 0. Leaves the source empty for
 * any other. */
static bool bind_sizes(struct linker *linker, const struct gpu_variable *uniform, const char *name,
                       struct uniform_source *source)
{
    static const char suffix[] = "Resolution";
    if (!text_ends_with(name, suffix) || uniform->columns != 1)
        return true;
    struct arena *arena = &linker->graph->arena;
    const char *stem = arena_strndup(arena, name, strlen(name) - strlen(suffix));
    struct texture_use *uses = arena_zeroed(arena, (size_t)uniform->count, sizeof *uses);
    for (int i = 0; i < uniform->count; i++) {
        const struct entry *entry =
            entries_find(&linker->draw->textures, uniform->array ? text_format(arena, "%s%d", stem, i) : stem);
        if (entry || dialect_find_uniform(NULL, name))
            source->uses = uses;
        if (entry && !find_source(linker, entry, &uses[i]))
            return false;
    }
    return true;
}

/* Shadertoy's iChannelTime. Leaves the source empty for any other uniform, and if no channel plays. */
static void bind_times(struct linker *linker, const struct gpu_variable *uniform, const char *name,
                       struct uniform_source *source)
{
    if (!text_equal(name, "iChannelTime") || uniform->rows != 1)
        return;
    struct arena *arena = &linker->graph->arena;
    struct texture_use *uses = arena_zeroed(arena, (size_t)uniform->count, sizeof *uses);
    for (int i = 0; i < uniform->count; i++) {
        const struct entry *entry = entries_find(&linker->draw->textures, text_format(arena, "iChannel%d", i));
        if (!entry || !entry->texture->playing)
            continue;
        uses[i].texture = entry->texture;
        *source = (struct uniform_source){.uses = uses, .times = true};
        linker->step->desc.reruns |= AFTER(CHANGE_TIME);
    }
}

/* u_NAMEMatrix for a scene's pass, and glshot_NAMEMatrix for one of glshot's steps. */
static const struct graph_step *find_camera(struct graph *graph, const char *name)
{
    for (size_t i = 0; i < graph->step_count; i++) {
        const struct step_desc *desc = &graph->steps[i].desc;
        if (text_equal(name, text_format(&graph->arena, "%s_%sMatrix", desc->built_in ? "glshot" : "u", desc->name)))
            return &graph->steps[i];
    }
    return NULL;
}

static const struct builtin *find_builtin(const struct linker *linker, const struct gpu_variable *uniform,
                                          const char *name)
{
    const struct dialect_uniform *hosted = dialect_find_uniform(linker->draw->shader->glsl.dialect, name);
    hosted = hosted && hosted->rare && hosted->type && !text_equal(hosted->type, uniform->type) ? NULL : hosted;
    const struct builtin *builtin =
        plan_find_builtin(linker->graph->plan, hosted && hosted->builtin ? hosted->builtin : name);
    if (!builtin && uniform->in_block && strchr(name, '.'))
        builtin = builtin_find(strchr(name, '.') + 1);
    return builtin && builtin->matrix == (uniform->columns > 1) ? builtin : NULL;
}

static bool has_model_view(const struct graph_draw *draw)
{
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    for (size_t i = 0; i < interface->uniform_count; i++) {
        const char *meant = guess_uniform(interface->uniforms[i].name);
        if (meant && text_equal(meant, "u_modelViewMatrix"))
            return true;
    }
    return false;
}

/* On a mesh, an initialiser beats the guess. A normal matrix leads to the space that the shader has positions in. */
static const struct builtin *guess_builtin(const struct linker *linker, const struct gpu_variable *uniform,
                                           const char *name)
{
    const struct graph_draw *draw = linker->draw;
    const char *meant = guess_uniform(uniform->in_block && strchr(name, '.') ? strchr(name, '.') + 1 : name);
    if (!meant || uniform->array || (uniform->columns > 1 && uniform->rows < 3))
        return NULL;
    if (glsl_has_initialiser(&draw->shader->glsl, uniform->name) &&
        (uniform->columns > 1 || text_equal(meant, "u_camera") || !object_is_fullscreen(draw_object(draw))))
        return NULL;
    if (text_equal(meant, "u_normalMatrix") && !has_model_view(draw))
        meant = "u_modelNormalMatrix";
    if (uniform->rows == 3 && uniform->columns == 3 && !strcasestr(name, "normal") && !strcasestr(name, "nmat"))
        return NULL;
    return find_builtin(linker, uniform, meant);
}

static bool bind_number(struct linker *linker, const struct gpu_variable *uniform, struct uniform_source *source)
{
    const char *name = meaning_of(linker->draw, uniform, uniform->name);
    if (text_equal(uniform->name, GLSL_INSTRUMENTATION))
        source->values = link_instrumentation_sites(linker->graph, linker->draw);
    else if (!bind_values(linker, uniform, source))
        return false;
    if (source->values)
        return true;
    bind_times(linker, uniform, name, source);
    if (source->times)
        return true;
    source->builtin = find_builtin(linker, uniform, name);
    if (source->builtin)
        return true;
    if (!bind_sizes(linker, uniform, name, source))
        return false;
    source->seen_by = uniform->columns > 1 ? find_camera(linker->graph, name) : NULL;
    linker->step->uses_view |= source->seen_by != NULL;
    if (source->uses || source->seen_by) {
        linker->step->desc.reruns |= AFTER(CHANGE_VIEW); /* another step's size or camera may follow the picture's */
        return true;
    }
    bool initialised = glsl_has_initialiser(&linker->draw->shader->glsl, uniform->name);
    if (linker->draw->planned->given->for_glslviewer && !initialised)
        source->builtin = glslviewer_find_builtin(name, uniform->columns > 1);
    source->builtin = source->builtin ? source->builtin : guess_builtin(linker, uniform, name);
    if (source->builtin)
        return true;
    source->values = uniform->initial;
    /* A block lists its members whether or not they are read, and padding is there not to be. */
    bool padding = uniform->in_block && strcasestr(name, "pad");
    source->unset = !padding && !initialised;
    if (source->unset) {
        warn_unset(linker, uniform, uniform->name);
        source->values = link_unset_values(linker->graph, linker->draw, uniform);
    }
    return true;
}

bool link_uniforms(struct graph *graph, struct graph_step *step, struct graph_draw *draw, struct error *err)
{
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    struct linker linker = {graph, step, draw, err};
    step->uses_view |= interface->fixed_matrices;
    draw->uniform_sources = arena_zeroed(&graph->arena, interface->uniform_count, sizeof *draw->uniform_sources);
    for (size_t i = 0; i < interface->uniform_count; i++) {
        const struct gpu_variable *uniform = &interface->uniforms[i];
        struct uniform_source *source = &draw->uniform_sources[i];
        if (uniform->scalar == GPU_UNSUPPORTED)
            warn_unset(&linker, uniform, uniform->name);
        else if (uniform->scalar == GPU_IMAGE     ? !link_image(graph, step, draw, uniform, source, err)
                 : uniform->scalar == GPU_SAMPLER ? !bind_sampler(&linker, uniform, source)
                                                  : !bind_number(&linker, uniform, source))
            return false;
        step->uses_view |= source->builtin && source->builtin->uses_view;
        draw->per_instance |= source->builtin && source->builtin->per_instance;
    }
    return true;
}
