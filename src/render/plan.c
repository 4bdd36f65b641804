#include "render/plan.h"

#include <stdlib.h>

#include "render/predecode.h"

struct step *plan_add_step(struct plan *plan, const struct step_desc *desc)
{
    struct step step = {.desc = *desc, .index = plan->step_count};
    step.desc.deferred = plan->deferred ? desc->deferred : DEFERRED_NEVER;
    return POINTER_PUSH(plan->steps, plan->step_count) = ARENA_CLONE(&plan->arena, step);
}

static struct instance *instance_of(struct plan *plan, const struct setup_object *given)
{
    void **slot = map_slot(&plan->instances_by_object, &(uintptr_t){(uintptr_t)given}, sizeof(uintptr_t));
    struct instance instance = {.given = given};
    if (!*slot)
        *slot = POINTER_PUSH(plan->instances, plan->instance_count) = ARENA_CLONE(&plan->arena, instance);
    return *slot;
}

struct draw *plan_add_draw(struct plan *plan, struct step *step, const struct setup_object *given, size_t part)
{
    const struct object *object = given->object;
    struct draw *draw = ARRAY_PUSH(step->draws, step->draw_count);
    *draw = (struct draw){.instance = instance_of(plan, given),
                          .part = part,
                          .mesh = &object->model->parts[part].surface->mesh,
                          .cull = object->cull,
                          .depth = object->depth,
                          .blend = object->blend,
                          .state = object->state};
    if (step->desc.built_in && step->desc.camera.place) /* such tests are meant for the scene's own cameras */
        draw->state = (struct draw_state){.blending = object->state.blending};
    return draw;
}

void step_add_input(struct step *step, struct step *input)
{
    for (size_t i = 0; i < step->input_count; i++)
        if (step->inputs[i] == input)
            return;
    POINTER_PUSH(step->inputs, step->input_count) = input;
}

static const char *sampler_type(const struct plan *plan, const struct texture *texture)
{
    size_t index;
    struct error found_again_when_linked;
    const struct passes *passes = &plan->setup->scene->passes;
    if (!texture->pass)
        return texture->cube ? "samplerCube" : texture->bitmap_count > 1 ? "sampler3D" : "sampler2D";
    bool cube = !texture->built_in && passes_find(passes, texture, &index, &found_again_when_linked) &&
                pass_gives(&passes->items[index], PASS_CUBE);
    return cube ? "samplerCube" : "sampler2D";
}

bool plan_assign_shader(struct plan *plan, const struct step *step, struct draw *draw, const struct effect *effect,
                        struct error *err)
{
    const struct entries *textures = &effect->textures;
    predecode_textures(plan->cache->assets, textures);
    for (size_t i = 0; i < textures->count; i++)
        if (!textures->items[i].texture->pass &&
            !assets_check_texture(plan->cache->assets, textures->items[i].texture, err))
            return false;
    struct arena scratch = {0};
    struct glsl_name attributes[MESH_MAX_ATTRIBUTES],
        *samplers = arena_zeroed(&scratch, textures->count, sizeof *samplers);
    for (size_t i = 0; i < draw->mesh->vertices.count; i++)
        attributes[i] = (struct glsl_name){.name = draw->mesh->vertices.items[i].name};
    for (size_t i = 0; i < textures->count; i++)
        samplers[i] = (struct glsl_name){textures->items[i].name, sampler_type(plan, textures->items[i].texture)};
    struct glsl_request request = {
        .shader = effect->shader,
        .defines = entries_as_names(&effect->defines, &scratch),
        .folders = entries_as_names(&draw->instance->given->view.include, &scratch),
        .bind = entries_as_names(&draw_object(draw)->bind, &scratch),
        .attributes = {attributes, draw->deferred ? 0 : draw->mesh->vertices.count},
        .samplers = {samplers, textures->count},
        .mesh_kind = draw->mesh->kind,
        .windowed = plan->windowed && step->desc.target.sizing == SIZE_OF_WINDOW && !draw->deferred,
        .cube = step->desc.target.cube && draw->mesh->kind == MESH_FULLSCREEN && !draw->instance->built_in,
    };
    draw->uniforms = effect->uniforms;
    draw->textures = effect->textures;
    draw->shader = scene_cache_shader(plan->cache, &request, err);
    arena_finish(&scratch);
    plan->desktop |= draw->shader && draw->shader->glsl.desktop;
    return draw->shader != NULL;
}

bool plan_add_quad(struct plan *plan, struct step *step, const struct effect *effect, enum blend blend,
                   struct error *err)
{
    struct setup_object given = {.object = scene_cache_quad(plan->cache), .moment.up = AXIS_Y};
    struct draw *draw = plan_add_draw(plan, step, ARENA_CLONE(&plan->arena, given), 0);
    draw->instance->built_in = true;
    draw->cull = CULL_BACK;
    draw->depth = DEPTH_OFF;
    draw->blend = blend;
    return plan_assign_shader(plan, step, draw, effect, err);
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

struct step *plan_find_step(const struct plan *plan, const char *name, bool built_in)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i]->desc.built_in == built_in && text_equal(plan->steps[i]->desc.name, name))
            return plan->steps[i];
    return NULL;
}

const struct draw *plan_find_cut(const struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i]->cut)
            return plan->steps[i]->cut;
    return plan->unwatched;
}

void plan_finish(struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++) {
        struct step *step = plan->steps[i];
        free(step->draws);
        free(step->inputs);
        free(step->storage_uses);
        gpu_target_destroy(step->desc.output || step->desc.varyings ? NULL : step->target); /* those are the device's */
        gpu_target_destroy(step->spare);
        gpu_texture_destroy(step->baked);
    }
    for (size_t i = 0; i < plan->storage_count; i++) {
        gpu_buffer_destroy(plan->storages[i].buffer);
        gpu_buffer_destroy(plan->storages[i].saved);
    }
    mapped_pictures_finish(&plan->mapped_pictures);
    free(plan->steps);
    free(plan->instances);
    free(plan->builtins);
    map_finish(&plan->instances_by_object, NULL);
    warnings_finish(&plan->warnings);
    framing_finish(&plan->framing);
    arena_finish(&plan->arena);
    *plan = (struct plan){0};
}
