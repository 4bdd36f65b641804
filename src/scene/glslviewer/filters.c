#include "scene/glslviewer/filters.h"

#include <math.h>
#include <sys/param.h>

static const struct sampling linear_clamped = {.wrap = {WRAP_CLAMP, WRAP_CLAMP}}, linear_repeated = {0},
                             nearest_clamped = {FILTER_NEAREST, FILTER_NEAREST, .wrap = {WRAP_CLAMP, WRAP_CLAMP}},
                             nearest_repeated = {FILTER_NEAREST, FILTER_NEAREST};

static void add_buffer(struct viewer_builder *builder, const char *sampler, const char *macro)
{
    viewer_add_cover(builder, sampler, viewer_cover(builder, macro), viewer_shader_size(builder->shader, sampler));
    viewer_share(builder, sampler, linear_clamped);
}

/* Adds the pass that a pyramid or a flood starts from, and gives its size. */
static struct size add_source(struct viewer_builder *builder, const char *name, const char *sampler, const char *macro)
{
    struct viewer_size asked = viewer_shader_size(builder->shader, sampler);
    struct size picture = builder->setup->view->resolution;
    if (!asked.fixed.width) {
        asked.fixed =
            (struct size){(int)fmax(picture.width * asked.scale, 1), (int)fmax(picture.height * asked.scale, 1)};
        builder->setup->facts->holds_size = true;
    }
    viewer_add_cover(builder, name, viewer_cover(builder, macro), (struct viewer_size){asked.fixed, 1});
    return asked.fixed;
}

/* One step of an algorithm, which is the shader's own if it has that macro. */
struct step_cover {
    struct setup_object cover;
    bool own;
};

static struct step_cover begin_step(struct viewer_builder *builder, const char *macro, const char *built_in)
{
    struct step_cover step = {viewer_cover(builder, macro), viewer_shader_tests(builder->shader, macro) != NULL};
    if (!step.own) {
        viewer_replace_fragment(builder, &step.cover, built_in);
        viewer_edit(builder, &step.cover)->shader.version = NULL;
        return step;
    }
    /* glslViewer leaves blending on, over a clear target. */
    enum { SRC_ALPHA = 6 }; /* among BLEND_FACTOR_NAMES */
    struct object *object = viewer_edit(builder, &step.cover);
    object->blend = BLEND_CUSTOM;
    object->state.blending = (struct blending){.source = {SRC_ALPHA, SRC_ALPHA}};
    return step;
}

/* glshot's shaders have the same names with another prefix. NULL if the shader has no such uniform. */
static const char *name_in(struct viewer_builder *builder, const struct step_cover *step, const char *stem)
{
    const char *name = text_format(builder->arena, "%s_%s", step->own ? "u" : "glshot", stem);
    return !step->own || viewer_shader_declares(builder->shader, name) ? name : NULL;
}

static void set_number(struct viewer_builder *builder, struct step_cover *step, const char *stem, double value)
{
    const char *name = name_in(builder, step, stem);
    if (name)
        viewer_set(builder, &step->cover, name, value);
}

static void set_texture(struct viewer_builder *builder, struct step_cover *step, const char *stem,
                        struct texture texture)
{
    const char *name = name_in(builder, step, stem);
    if (name)
        viewer_put(builder, &viewer_edit(builder, &step->cover)->inputs, viewer_input(builder, name, texture));
}

struct pyramid {
    const char *sampler;
    struct size size;
    int depth; /* how many times it is halved */
};

/* Level 0 is the source on the way down, and the result on the way up. The last level serves both ways. */
static struct texture pyramid_level(struct viewer_builder *builder, const struct pyramid *pyramid, int level, bool up)
{
    up &= level < pyramid->depth;
    const char *name = up && !level
                           ? pyramid->sampler
                           : text_format(builder->arena, "%s_%s%d", pyramid->sampler, up ? "up" : "down", level);
    return (struct texture){.pass = name, .sampling = up || level ? nearest_clamped : linear_repeated};
}

static void add_pyramid_level(struct viewer_builder *builder, const struct pyramid *pyramid, int level, bool up)
{
    int finer = up ? level : level - 1;
    struct size size = {MAX(pyramid->size.width >> level, 1), MAX(pyramid->size.height >> level, 1)};
    struct step_cover step = begin_step(builder, "PYRAMID_ALGORITHM", VIEWER_SHADERS "pyramid.frag");
    struct texture fine = pyramid_level(builder, pyramid, finer, false);
    set_number(builder, &step, "pyramidDepth", finer);
    set_number(builder, &step, "pyramidTotalDepth", pyramid->depth);
    set_number(builder, &step, "pyramidUpscaling", up);
    set_texture(builder, &step, "pyramidTex0", fine);
    set_texture(builder, &step, "pyramidTex1", up ? pyramid_level(builder, pyramid, level + 1, true) : fine);
    if (step.own && viewer_shader_declares(builder->shader, "u_pixel"))
        viewer_put(
            builder, &step.cover.view.uniforms,
            (struct entry){"u_pixel", step.cover.object->place,
                           .numbers = {arena_copy(builder->arena, (double[]){1.0 / size.width, 1.0 / size.height}, 2,
                                                  sizeof(double)),
                                       2}});
    viewer_add_cover(builder, pyramid_level(builder, pyramid, level, up).pass, step.cover,
                     (struct viewer_size){size, 1});
}

static void add_pyramid(struct viewer_builder *builder, const char *sampler, const char *macro)
{
    enum { LEAST_DEPTH = 2, MOST_DEPTH = 12 };
    struct pyramid pyramid = {sampler, .depth = LEAST_DEPTH};
    pyramid.size = add_source(builder, pyramid_level(builder, &pyramid, 0, false).pass, sampler, macro);
    pyramid.depth = MIN(MAX(ilogb(MIN(pyramid.size.width, pyramid.size.height)) - 1, LEAST_DEPTH), MOST_DEPTH);
    for (int level = 1; level <= pyramid.depth; level++)
        add_pyramid_level(builder, &pyramid, level, false);
    for (int level = pyramid.depth - 1; level >= 0; level--)
        add_pyramid_level(builder, &pyramid, level, true);
    viewer_share(builder, sampler, nearest_clamped);
}

static void add_flood(struct viewer_builder *builder, const char *sampler, const char *macro)
{
    const char *last = text_format(builder->arena, "%s_step0", sampler);
    struct size size = add_source(builder, last, sampler, macro);
    int total = (int)ceil(log2(MAX(size.width, size.height))) + 1;
    for (int i = 0; i < total; i++) {
        struct step_cover step = begin_step(builder, "FLOOD_ALGORITHM", VIEWER_SHADERS "flood.frag");
        set_number(builder, &step, "floodIndex", i);
        set_number(builder, &step, "floodTotal", total);
        set_texture(builder, &step, "floodSrc", (struct texture){.pass = last, .sampling = nearest_repeated});
        last = i + 1 < total ? text_format(builder->arena, "%s_step%d", sampler, i + 1) : sampler;
        viewer_add_cover(builder, last, step.cover, (struct viewer_size){size, 1});
    }
    viewer_share(builder, sampler, linear_repeated);
}

void viewer_add_filters(struct viewer_builder *builder, bool only_buffers)
{
    static void (*const add[])(struct viewer_builder *, const char *sampler, const char *macro) = {
        [VIEWER_BUFFER] = add_buffer,
        [VIEWER_DOUBLE_BUFFER] = add_buffer,
        [VIEWER_PYRAMID] = add_pyramid,
        [VIEWER_FLOOD] = add_flood,
    };
    for (size_t i = 0; i < builder->shader->numbered_count; i++) {
        const struct viewer_numbered *pass = &builder->shader->numbered[i];
        if (pass->kind <= (only_buffers ? VIEWER_DOUBLE_BUFFER : VIEWER_FLOOD))
            add[pass->kind](builder, pass->sampler, pass->macro);
    }
}
