#include "render/graph/link/link.h"

#include <string.h>
#include <sys/param.h>

#include "render/graph/link/sources.h"

static bool has_own_shader(const struct graph_draw *draw)
{
    return !text_starts_with(draw->shader->glsl.path, EFFECT_SHADERS);
}

static bool check_bind(const struct graph_draw *draw, const struct entry *bound, struct error *err)
{
    const struct object *object = draw_object(draw);
    const char *name = bound->text;
    struct suggestion suggestion = {.word = name};
    bool known = builtin_find(name) || entries_find(&draw->uniforms, name) || entries_find(&draw->textures, name) ||
                 entries_find(&object->attributes, name) || attributes_find(&object->instances, name) ||
                 attributes_find(&draw->mesh->vertices, name) || text_ends_with(name, "Resolution");
    for (const char *const *attribute = link_attribute_names; *attribute; attribute++) {
        known |= (text_starts_with(name, "a_") || text_starts_with(name, "v_")) && text_equal(name + 2, *attribute + 2);
        suggestion_offer(&suggestion, *attribute);
    }
    for (size_t i = 0; draw->uniform_sources && i < gpu_program_interface(draw->program)->uniform_count; i++)
        known |= draw->uniform_sources[i].seen_by &&
                 text_equal(gpu_program_interface(draw->program)->uniforms[i].name, bound->name);
    if (known)
        return true;
    for (const struct builtin *builtin = builtins; builtin->name; builtin++)
        suggestion_offer(&suggestion, builtin->name);
    error_at(err, bound->place, "`%s` is bound to `%s`, which is not a built-in name", bound->name, name);
    if (suggestion.best)
        return error_hint(err, "did you mean `%s`?", suggestion.best);
    return error_hint(err, "write the shader's name first, as in {mvp: u_modelViewProjectionMatrix}");
}

/* What the program has that glshot cannot serve. */
static void warn_of_limits(struct graph *graph, const struct graph_step *step, const struct graph_draw *draw)
{
    if (draw->shader->glsl.spare_data.file && !step->desc.target.more.count)
        warnings_note(&graph->warnings, WARNING_OUTPUT_UNUSED, draw->shader->glsl.spare_data,
                      "only gl_FragData[0] is drawn, except in a pass with `outputs`",
                      "nothing takes this element of `gl_FragData`");
    struct place sprite =
        draw->shader->glsl.dialect->exclusive ? glsl_find(&draw->shader->glsl, "gl_PointCoord") : NOWHERE;
    if (sprite.file && mesh_has_surface(draw->mesh) && glsl_may_read(&draw->shader->glsl, "gl_PointCoord", -1))
        warnings_note(&graph->warnings, WARNING_INPUT_UNFED, sprite,
                      "give it a point cloud with --mesh FILE, or a scene whose mesh has points",
                      "this shader is for points, and its mesh has faces");
}

/* The picture's target holds premultiplied colour, which is divided as it is read. A shader that replaces every pixel
 * can skip both, and so keep its values exactly. */
static void keep_replaced_values(const struct graph *graph, const struct graph_step *step, struct graph_draw *draw)
{
    const struct object *object = draw_object(draw);
    /* Blending over nothing does the same, so a driver that cannot blend need not. */
    bool over_nothing = draw->blend == BLEND_ALPHA && step->draw_count == 1 && step->desc.target.clear.w == 0 &&
                        step->desc.target.format == FORMAT_RGBA32F &&
                        !gpu_info(graph_device(graph)->gpu)->has[GPU_FLOAT_BLEND];
    if ((draw->blend != BLEND_REPLACE && !over_nothing) || !step->desc.output || step->desc.channel != CHANNEL_COLOR)
        return;
    bool covers = object_is_fullscreen(object) && !object->shader.stages[STAGE_VERTEX] &&
                  draw->planned->depth == DEPTH_OFF && !draw_state_is_selective(&draw->planned->state) &&
                  !glsl_find(&draw->shader->glsl, "discard").file;
    const struct draw_list *list = &step->planned->list;
    bool last =
        draw->planned->group == &list->instances->groups[list->instances->items[list->instances->count - 1].group];
    for (size_t i = 0; last && i < list->count; i++)
        covers &= !list->draws[i].sorted;
    draw->blend = covers && last ? BLEND_STRAIGHT : over_nothing ? BLEND_ALPHA : BLEND_PREMULTIPLY;
}

static bool link_draw(struct graph *graph, struct graph_step *step, struct graph_draw *draw, struct error *err)
{
    link_instrumentation(graph, step, draw);
    if (!link_uniforms(graph, step, draw, err) || !link_storage(graph, step, draw, err))
        return false;
    if (has_own_shader(draw)) {
        warn_of_limits(graph, step, draw);
        keep_replaced_values(graph, step, draw);
    }
    const struct entries *bind = &draw_object(draw)->bind;
    bool stands_in = draw_object(draw)->shader.stages[STAGE_FRAGMENT] && !has_own_shader(draw);
    for (size_t i = 0; !stands_in && i < bind->count; i++)
        if (!check_bind(draw, &bind->items[i], err))
            return false;
    return link_attributes(graph, step, draw, err);
}

/* One draw for each of the user's shaders. */
struct user_shaders {
    const struct graph_draw **draws;
    size_t count;
    struct map seen;
};

static bool first_sight(struct user_shaders *shaders, struct digest digest)
{
    void **slot = map_slot(&shaders->seen, &digest, sizeof digest);
    bool first = !*slot;
    *slot = shaders;
    return first;
}

static void warn_if_unused(struct graph *graph, const struct user_shaders *shaders, const struct entry *entry)
{
    if (entries_find(&graph->plan->setup->scene->defaults.uniforms, entry->name)) /* a package offers it */
        return;
    const char *word = link_first_word(&graph->arena, entry->name);
    struct suggestion suggestion = {.word = entry->name};
    for (size_t i = 0; i < shaders->count; i++) {
        const struct graph_draw *draw = shaders->draws[i];
        const struct entries *bind = &draw_object(draw)->bind;
        const struct gpu_interface *interface = gpu_program_interface(draw->program);
        bool used = glsl_find(&draw->shader->glsl, word).file || dialect_find_uniform(draw->shader->glsl.dialect, word);
        const char *declarations = draw_object(draw)->shader.declarations;
        used |= declarations && token_find(declarations, word);
        /* Its size alone may be read. */
        used |= glsl_find(&draw->shader->glsl, text_format(&graph->arena, "%sResolution", word)).file != NULL;
        used |= entries_find(&draw_object(draw)->inputs, entry->name) != NULL;
        for (size_t b = 0; b < bind->count; b++)
            used |= text_equal(bind->items[b].text, entry->name);
        if (used)
            return;
        for (size_t u = 0; u < interface->uniform_count; u++)
            suggestion_offer(&suggestion, interface->uniforms[u].name);
    }
    const char *hint = suggestion.best  ? text_format(&graph->arena, "did you mean `%s`?", suggestion.best)
                       : shaders->count ? "check its spelling, or remove it"
                                        : "the built-in material takes its settings from an object's `material`";
    warnings_note(&graph->warnings, WARNING_SETTING_UNUSED, entry->place, hint, "`%s` is set, but no shader has it",
                  entry->name);
}

static void warn_of_unused_in(struct graph *graph, struct user_shaders *shaders, const struct view *view)
{
    const struct entries lists[] = {view->uniforms, view->textures, view->sampler};
    for (size_t l = 0; l < COUNT_OF(lists); l++) {
        for (size_t i = 0; i < lists[l].count; i++) {
            const struct entry *entry = &lists[l].items[i];
            if (!text_starts_with(entry->name, "glshot_") &&
                first_sight(shaders, digest_add_text(digest_of(&entry->place.line, sizeof(int)), entry->name)))
                warn_if_unused(graph, shaders, entry);
        }
    }
}

static void warn_of_unused(struct graph *graph)
{
    struct user_shaders shaders = {0};
    for (size_t s = 0; s < graph->step_count; s++) {
        for (size_t i = 0; i < graph->steps[s].draw_count; i++) {
            const struct graph_draw *draw = &graph->steps[s].draws[i];
            if (has_own_shader(draw) &&
                first_sight(&shaders, entries_digest(draw->shader->digest, &draw_object(draw)->bind, false)))
                POINTER_PUSH(shaders.draws, shaders.count) = draw;
        }
    }
    arena_adopt(&graph->arena, shaders.draws);
    for (size_t s = 0; s < graph->step_count; s++)
        for (size_t i = 0; i < graph->steps[s].draw_count; i++)
            warn_of_unused_in(graph, &shaders, &graph->steps[s].draws[i].planned->given->view);
    map_finish(&shaders.seen, NULL);
}

/* With all that it reads, but for what never changes. */
static void mark_replayed(struct graph_step *step)
{
    if (step->replayed || (!step->desc.reruns && !step->input_count))
        return;
    step->replayed = true;
    for (size_t i = 0; i < step->input_count; i++)
        mark_replayed(step->inputs[i]);
}

/* Whether the step leaves something for its own next frame, other than by a sampler. */
static bool carries_on(const struct graph_step *step)
{
    bool writes = false;
    for (size_t i = 0; i < step->storage_use_count; i++)
        writes |= step->storage_uses[i].writes;
    return step->loads_itself || (writes && step->desc.writes_last);
}

/* The most reads of a last frame along any chain of inputs. With no cycle, a chain has each step at most once. */
static double measure_memory(struct graph *graph)
{
    size_t *ages = arena_zeroed(&graph->arena, graph->step_count, sizeof *ages), oldest = 0;
    for (bool grown = true; grown;) {
        grown = false;
        for (size_t s = 0; s < graph->step_count; s++) {
            const struct graph_step *step = &graph->steps[s];
            for (size_t i = 0; i < step->input_count; i++) {
                size_t age = ages[step->inputs[i] - graph->steps] + (step->inputs[i] >= step);
                grown |= age > ages[s];
                ages[s] = MAX(ages[s], age);
            }
            oldest = MAX(oldest, ages[s]);
            if (oldest >= graph->step_count || carries_on(step))
                return INFINITY;
        }
    }
    return (double)oldest;
}

bool link_graph(struct graph *graph, struct error *err)
{
    if (!link_storage_begin(graph, err))
        return false;
    for (size_t s = 0; s < graph->step_count; s++)
        if (!graph->steps[s].desc.bake && !link_target(graph, &graph->steps[s], err))
            return false;
    for (size_t s = 0; s < graph->step_count; s++)
        for (size_t i = 0; i < graph->steps[s].draw_count; i++)
            if (!link_draw(graph, &graph->steps[s], &graph->steps[s].draws[i], err))
                return false;
    for (size_t s = 0; s < graph->step_count; s++)
        if (!graph->steps[s].desc.bake && !link_blending(graph, &graph->steps[s], err))
            return false;
    warn_of_unused(graph);
    link_storage_end(graph);
    for (size_t s = 0; s < graph->step_count; s++)
        if (carries_on(&graph->steps[s]))
            mark_replayed(&graph->steps[s]);
    /* A step that reads itself or a later one gets that one's last frame. */
    for (size_t s = 0; s < graph->step_count; s++) {
        struct graph_step *step = &graph->steps[s];
        for (size_t i = 0; i < step->input_count; i++) {
            if (step->inputs[i] == step && step->loads_itself) {
                error_at(err, step->desc.place, "pass `%s` reads itself both as an image and with a sampler",
                         step->desc.name);
                return error_hint(err, "declare the image `writeonly`: the sampler then gives the last frame");
            }
            if (step->inputs[i] >= step)
                mark_replayed(step);
        }
    }
    graph->memory = measure_memory(graph);
    return gpu_check(graph_device(graph)->gpu, err);
}
