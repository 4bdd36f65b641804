/* Joins a plan to its compiled programs, and checks the result as a whole. */
#include "render/link.h"

#include <string.h>

static const char *first_word(struct arena *arena, const char *name)
{
    return arena_strndup(arena, name, strcspn(name, ".["));
}

struct place link_place(const struct call *call, const char *name, struct arena *arena)
{
    struct place place = glsl_find(&call->shader->glsl, first_word(arena, name));
    return place.file ? place : IN_FILE(call->shader->glsl.path);
}

static bool has_own_shader(const struct call *call)
{
    return call->actor->object->shader.stages[STAGE_FRAGMENT] != NULL;
}

static bool check_bind(const struct call *call, const struct entry *bound, struct error *err)
{
    const struct object *object = call->actor->object;
    const char *name = bound->text;
    struct suggestion suggestion = {.word = name};
    bool known = builtin_find(name) || entries_find(&call->uniforms, name) || entries_find(&call->textures, name) ||
                 entries_find(&object->attributes, name) || attributes_find(&object->instances, name) ||
                 attributes_find(&call->mesh->vertices, name) || text_ends_with(name, "Resolution");
    for (const char *const *attribute = link_attribute_names; *attribute; attribute++) {
        known |= (text_starts_with(name, "a_") || text_starts_with(name, "v_")) && text_equal(name + 2, *attribute + 2);
        suggestion_offer(&suggestion, *attribute);
    }
    for (size_t i = 0; call->bindings && i < gpu_program_interface(call->shader->program)->uniform_count; i++)
        known |= call->bindings[i].seen_by &&
                 text_equal(gpu_program_interface(call->shader->program)->uniforms[i].name, bound->name);
    if (known)
        return true;
    for (const struct builtin *builtin = builtins; builtin->name; builtin++)
        suggestion_offer(&suggestion, builtin->name);
    error_at(err, bound->place, "`%s` is bound to `%s`, which is not a built-in name", bound->name, name);
    if (suggestion.best)
        return error_hint(err, "did you mean `%s`?", suggestion.best);
    return error_hint(err, "write the shader's name first, as in {mvp: u_modelViewProjectionMatrix}");
}

static bool link_call(struct plan *plan, struct step *step, struct call *call, struct error *err)
{
    if (!store_compile(plan->store, call->shader, err) || !link_uniforms(plan, step, call, err))
        return false;
    const struct entries *bind = &call->actor->object->bind;
    for (size_t i = 0; i < bind->count; i++)
        if (!check_bind(call, &bind->items[i], err))
            return false;
    return link_attributes(plan, call, err);
}

/* One call for each of the user's shaders. */
struct survey {
    const struct call **calls;
    size_t count;
    struct map seen;
};

static bool first_sight(struct survey *survey, const void *thing)
{
    void **slot = map_slot(&survey->seen, (const void *)&thing, sizeof thing);
    bool first = !*slot;
    *slot = survey;
    return first;
}

static void warn_if_unused(struct plan *plan, const struct survey *survey, const struct entry *entry)
{
    const char *word = first_word(&plan->arena, entry->name);
    struct suggestion suggestion = {.word = entry->name};
    for (size_t i = 0; i < survey->count; i++) {
        const struct call *call = survey->calls[i];
        const struct entries *bind = &call->actor->object->bind;
        const struct gpu_interface *interface = gpu_program_interface(call->shader->program);
        bool used = glsl_find(&call->shader->glsl, word).file || (call->shader->glsl.shadertoy && builtin_find(word));
        for (size_t b = 0; b < bind->count; b++)
            used |= text_equal(bind->items[b].text, entry->name);
        if (used)
            return;
        for (size_t u = 0; u < interface->uniform_count; u++)
            suggestion_offer(&suggestion, interface->uniforms[u].name);
    }
    const char *hint = suggestion.best ? text_format(&plan->arena, "did you mean `%s`?", suggestion.best)
                       : survey->count ? "check its spelling, or remove it"
                                       : "the built-in material takes its settings from an object's `material`";
    warnings_note(&plan->warnings, ERROR_WARNING, entry->place, hint, "`%s` is set, but no shader has it", entry->name);
}

static void warn_of_unused(struct plan *plan)
{
    struct survey survey = {0};
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        for (const struct call *call = step->calls; call && call < step->calls + step->call_count; call++) {
            if (!has_own_shader(call) || !first_sight(&survey, call->shader))
                continue;
            survey.calls = memory_grow(survey.calls, survey.count, sizeof(void *));
            survey.calls[survey.count++] = call;
        }
    }
    arena_adopt(&plan->arena, survey.calls);
    for (size_t a = 0; a < plan->actor_count; a++) {
        const struct entries lists[] = {plan->actors[a]->view.uniforms, plan->actors[a]->view.textures};
        for (size_t l = 0; l < COUNT_OF(lists); l++)
            for (size_t i = 0; i < lists[l].count; i++)
                if (first_sight(&survey, lists[l].items[i].name))
                    warn_if_unused(plan, &survey, &lists[l].items[i]);
    }
    map_finish(&survey.seen, NULL);
}

/* A pass that reads itself or a later one gets that one's last frame. It is replayed, and so is all that it needs. */
static void choose_replayed(struct plan *plan)
{
    size_t count = plan->store->scene->passes.count;
    uint64_t replayed = 0;
    for (size_t round = 0; round < count; round++) {
        for (size_t i = 0; i < count; i++) {
            struct step *step = &plan->passes[i];
            step->replayed = step->reads >> i || (replayed >> i & 1);
            replayed |= step->replayed ? step->reads : 0;
        }
    }
}

bool plan_link(struct plan *plan, struct error *err)
{
    for (struct step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        for (size_t i = 0; i < step->call_count; i++)
            if (!link_call(plan, step, &step->calls[i], err))
                return false;
    warn_of_unused(plan);
    choose_replayed(plan);
    return gpu_check(plan->store->device->gpu, err);
}
