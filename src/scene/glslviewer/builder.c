#include "scene/glslviewer/builder.h"

void viewer_put(struct viewer_builder *builder, struct entries *list, struct entry entry)
{
    *list = entries_merge(builder->arena, *list, (struct entries){ARENA_CLONE(builder->arena, entry), 1});
}

void viewer_define(struct viewer_builder *builder, struct setup_object *given, const char *macro, const char *text)
{
    viewer_put(builder, &given->view.defines, (struct entry){macro, .text = text});
}

void viewer_set(struct viewer_builder *builder, struct setup_object *given, const char *uniform, double value)
{
    viewer_put(builder, &given->view.uniforms,
               (struct entry){uniform, given->object->place, .numbers = {ARENA_CLONE(builder->arena, value), 1}});
}

struct object *viewer_edit(struct viewer_builder *builder, struct setup_object *given)
{
    struct object *object = ARENA_CLONE(builder->arena, *given->object);
    given->object = object;
    return object;
}

struct setup_object viewer_object(struct viewer_builder *builder, const struct model *model)
{
    const struct object *first = builder->first->object;
    struct object blank = object_blank(first->place), *object = ARENA_CLONE(builder->arena, blank);
    object->model = model;
    object->shader = first->shader;
    object->bind = first->bind;
    *builder->setup->has_own_models = true;
    enum axis up = builder->setup->scene->up;
    return (struct setup_object){object,          builder->first->view, {.up = up, .scene_up = up}, -1,
                                 .whole = object, .unframed = true,     .for_glslviewer = true};
}

struct setup_object viewer_cover(struct viewer_builder *builder, const char *macro)
{
    struct setup_object cover = viewer_object(builder, builder->quad);
    struct object *object = viewer_edit(builder, &cover);
    if (!builder->quad)
        object_make_fullscreen(object, builder->arena);
    builder->quad = object->model;
    for (int stage = 0; stage < STAGE_FRAGMENT; stage++)
        object->shader.stages[stage] = NULL;
    object->blend = BLEND_REPLACE;
    object->given |= FIELD_BIT(OBJECT_BLEND);
    cover.whole = object;
    viewer_define(builder, &cover, macro, "1");
    return cover;
}

void viewer_replace_fragment(struct viewer_builder *builder, struct setup_object *given, const char *path)
{
    struct object *object = viewer_edit(builder, given);
    object->shader.stages[STAGE_FRAGMENT] = path;
    object->shader.common = object->shader.prelude = NULL;
    object->blend = BLEND_REPLACE;
    object->given |= FIELD_BIT(OBJECT_BLEND);
}

struct pass *viewer_add_pass(struct viewer_builder *builder, const char *name, struct viewer_objects objects)
{
    *ARENA_PUSH(builder->arena, builder->lists) = objects;
    struct pass *pass = ARENA_PUSH(builder->arena, builder->passes);
    *pass = (struct pass){name,
                          IN_FILE(builder->first->object->shader.stages[STAGE_FRAGMENT]),
                          FIELD_BIT(PASS_BACKGROUND),
                          .scale = 1,
                          .format = FORMAT_RGBA32F,
                          .samples = 1};
    return pass;
}

struct pass *viewer_add_cover(struct viewer_builder *builder, const char *name, struct setup_object cover,
                              struct viewer_size size)
{
    struct pass *pass = viewer_add_pass(builder, name, (struct viewer_objects){ARENA_CLONE(builder->arena, cover), 1});
    pass->covers = true;
    pass->scale = size.scale;
    pass->resolution = size.fixed;
    pass->given |= size.fixed.width ? FIELD_BIT(PASS_RESOLUTION) : 0;
    return pass;
}

struct entry viewer_input(struct viewer_builder *builder, const char *sampler, struct texture texture)
{
    if (texture.pass)
        texture.place = IN_FILE(builder->first->object->shader.stages[STAGE_FRAGMENT]);
    return (struct entry){sampler, texture.place, .texture = ARENA_CLONE(builder->arena, texture)};
}

void viewer_share(struct viewer_builder *builder, const char *name, struct sampling sampling)
{
    viewer_put(builder, &builder->inputs,
               viewer_input(builder, name, (struct texture){.pass = name, .sampling = sampling}));
}

void viewer_offer_macro(struct viewer_builder *builder, const char *macro, const char *text)
{
    if (!outline_has(&builder->shader->own, macro, WORD_MACRO))
        viewer_put(builder, &builder->defines, (struct entry){macro, .text = text});
}
