#include "render/plan/plan.h"

#include <stdlib.h>

#include "render/plan/predecode.h"

struct step *plan_add_step(struct plan *plan, const struct step_desc *desc)
{
    struct step step = {*desc, plan, plan->step_count, .arena = &plan->arena};
    return POINTER_PUSH(plan->steps, plan->step_count) = ARENA_CLONE(&plan->arena, step);
}

static const char *sampler_type(const struct plan *plan, const struct texture *texture)
{
    size_t index;
    struct error found_again_when_linked;
    const struct passes *passes = &plan->setup->passes;
    if (!texture->pass) {
        struct stack stack = assets_texture_stack(plan->cache->assets, texture);
        return stack.cube ? "samplerCube" : stack.count > 1 ? "sampler3D" : "sampler2D";
    }
    bool cube = !texture->built_in && passes_find(passes, texture, &index, &found_again_when_linked) &&
                pass_gives(&passes->items[index], PASS_CUBE);
    return cube ? "samplerCube" : "sampler2D";
}

const struct shader_text *plan_read_shader(const struct step *step, const struct draw *draw,
                                           const struct effect *effect, bool rasterised, struct error *err)
{
    const struct plan *plan = step->plan;
    const struct entries *textures = &effect->textures;
    predecode_textures(plan->cache->assets, textures);
    for (size_t i = 0; i < textures->count; i++)
        if (!textures->items[i].texture->pass &&
            !assets_check_texture(plan->cache->assets, textures->items[i].texture, err))
            return NULL;
    struct arena scratch = {0};
    struct glsl_name attributes[MESH_MAX_ATTRIBUTES],
        *samplers = arena_zeroed(&scratch, textures->count, sizeof *samplers);
    for (size_t i = 0; i < draw->mesh->vertices.count; i++)
        attributes[i] = (struct glsl_name){.name = draw->mesh->vertices.items[i].name};
    for (size_t i = 0; i < textures->count; i++)
        samplers[i] = (struct glsl_name){textures->items[i].name, sampler_type(plan, textures->items[i].texture)};
    bool own = text_starts_with(effect->shader.stages[shader_main_stage(&effect->shader)], EFFECT_SHADERS);
    struct glsl_request request = {
        .shader = effect->shader,
        .defines = entries_as_names(&effect->defines, &scratch),
        .folders = entries_as_names(&draw->given->view.include, &scratch),
        .bind = entries_as_names(&draw->given->object->bind, &scratch),
        .attributes = {attributes, rasterised ? draw->mesh->vertices.count : 0},
        .samplers = {samplers, textures->count},
        .mesh_kind = draw->mesh->kind,
        .windowed = plan->windowed && step->desc.target.sizing == SIZE_OF_WINDOW && rasterised,
        .cube = step->desc.target.cube && draw->mesh->kind == MESH_FULLSCREEN && draw->group,
        .way = own && !plan->instrumentation.own_shaders ? WAY_NONE : plan->instrumentation.way,
    };
    const struct shader_text *shader = scene_cache_shader(plan->cache, &request, err);
    arena_finish(&scratch);
    return shader;
}

bool plan_add_quad(struct plan *plan, struct step *step, const struct effect *effect, enum blend blend,
                   enum depth depth, struct error *err)
{
    struct setup_object given = {.object = scene_cache_quad(plan->cache)};
    struct draw draw = {.given = ARENA_CLONE(&plan->arena, given),
                        .mesh = &given.object->model->parts->surface->mesh,
                        .uniforms = effect->uniforms,
                        .textures = effect->textures,
                        .cull = CULL_BACK,
                        .depth = depth,
                        .blend = blend};
    draw.shader = plan_read_shader(step, &draw, effect, true, err);
    *ARRAY_PUSH(step->list.draws, step->list.count) = draw;
    return draw.shader != NULL;
}

void plan_add_builtins(struct plan *plan, const struct builtin *table)
{
    for (; table->name; table++)
        *ARRAY_PUSH(plan->builtins, plan->builtin_count) = *table;
}

const struct builtin *plan_find_builtin(const struct plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->builtin_count; i++)
        if (text_equal(plan->builtins[i].name, name))
            return &plan->builtins[i];
    return builtin_find(name);
}

const struct step *plan_find_step(const struct plan *plan, const char *name, bool built_in)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i]->desc.built_in == built_in && text_equal(plan->steps[i]->desc.name, name))
            return plan->steps[i];
    return NULL;
}

const struct step *plan_find_earlier(const struct step *step, const char *name)
{
    const struct step *found = plan_find_step(step->plan, name, true);
    return found && found->index < step->index ? found : NULL;
}

static void warn_of_damage(const struct material *material, const struct assets *assets, struct warnings *warnings)
{
    for (size_t i = 0; i < MAP_COUNT; i++) {
        const struct texture *texture = material->maps[i].texture;
        const char *reason = texture && !texture->pass ? assets_damage(assets, texture->bitmaps) : NULL;
        if (reason)
            warnings_note(warnings, WARNING_MAP_LEFT_OUT, texture->place, NULL, "a texture is left out: %s: %s",
                          texture->bitmaps->path, reason);
    }
}

void plan_warn_of_damage(const struct plan *plan, struct warnings *warnings)
{
    const struct assets *assets = plan->cache->assets;
    for (struct step **step = plan->steps; assets->damage.root && step < plan->steps + plan->step_count; step++)
        for (const struct draw *draw = (*step)->list.draws; draw < (*step)->list.draws + (*step)->list.count; draw++)
            if (!draw->shader)
                warn_of_damage(&draw->group->use.material, assets, warnings);
}

bool plan_holds_positions(const struct plan *plan, const struct model *model)
{
    for (struct step **step = plan->steps; step < plan->steps + plan->step_count; step++) {
        for (const struct draw *draw = (*step)->list.draws; draw < (*step)->list.draws + (*step)->list.count; draw++) {
            const struct instance_group *group = draw->group;
            if (group && group->use.object->model == model &&
                (draw->sorted || group->seen.measured || material_is_glass(&group->use)))
                return true;
        }
    }
    return false;
}

void plan_finish(struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        free(plan->steps[i]->list.draws);
    free(plan->steps);
    free(plan->builtins);
    warnings_finish(&plan->warnings);
    arena_finish(&plan->arena);
    *plan = (struct plan){0};
}
