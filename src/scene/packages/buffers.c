/* Passes of one shader that its samplers' names ask for: glslViewer's u_buffer0 and u_doubleBuffer0, and glslsandbox's
 * backbuffer. */
#include <stdlib.h>

#include "scene/packages/package.h"

enum { MOST_OF_A_KIND = MAX_PASSES / 2 };

struct buffer_names {
    const char *sampler, *macro;
};

static const struct buffer_names kinds[] = {{"u_buffer", "BUFFER_"}, {"u_doubleBuffer", "DOUBLE_BUFFER_"}};

/* In the order of drawing. */
static size_t find_buffers(const struct package *package, struct buffer_names out[MAX_PASSES], struct arena *arena)
{
    size_t count = 0;
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        for (int i = 0; i < MOST_OF_A_KIND; i++) {
            out[count] = (struct buffer_names){text_format(arena, "%s%d", kinds[k].sampler, i),
                                               text_format(arena, "%s%d", kinds[k].macro, i)};
            count += outline_has(&package->outline, out[count].sampler, WORD_IN_UNIFORM) &&
                     outline_has(&package->outline, out[count].macro, WORD_ANYWHERE);
        }
    }
    return count;
}

static bool recognise(const struct package *package)
{
    struct arena arena = {0};
    struct buffer_names names[MAX_PASSES];
    bool found = find_buffers(package, names, &arena) || outline_has(&package->outline, "backbuffer", WORD_IN_UNIFORM);
    arena_finish(&arena);
    return found;
}

/* A comment after the sampler's declaration may give a size, as in 256x256, or a scale. */
static void read_size(struct package *package, const char *sampler, struct pass *pass)
{
    const char *name = token_find(package->text, sampler);
    struct tokenizer tokenizer = {.at = name ? name : ""};
    token_next(&tokenizer);
    struct token comment = token_take(&tokenizer, ";") ? token_next_or_comment(&tokenizer) : (struct token){0};
    if (comment.kind != TOKEN_COMMENT || comment.line > 0)
        return;
    char *end;
    const char *text = arena_strndup(package->arena, comment.text + 2, comment.length - 2);
    long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, NULL, 10) : 0;
    double scale = strtod(text, NULL);
    if (width > 0 && height > 0 && width <= IMAGE_MAX_SIDE && height <= IMAGE_MAX_SIDE) {
        pass->resolution = (struct size){(int)width, (int)height};
        pass->given |= FIELD_BIT(PASS_RESOLUTION);
    } else if (scale >= 0.001 && scale <= 16) {
        pass->scale = scale;
    }
}

static bool read_backbuffer(struct package *package)
{
    static const struct sampling nearest = {FILTER_NEAREST, FILTER_NEAREST, .wrap = {WRAP_CLAMP, WRAP_CLAMP}};
    struct object object = package->base;
    package_add_entry(package, &object.inputs, package_pass_input(package, "backbuffer", "backbuffer", nearest));
    package_show_pass(package, "backbuffer");
    return package_add_pass(package, "backbuffer", &object, FORMAT_RGBA8);
}

static bool read_package(struct package *package)
{
    struct buffer_names names[MAX_PASSES];
    size_t count = find_buffers(package, names, package->arena);
    if (!count)
        return read_backbuffer(package);
    for (size_t i = 0; i < count; i++)
        package_add_entry(package, &package->picture.inputs,
                          package_pass_input(package, names[i].sampler, names[i].sampler, package_sampling));
    for (size_t i = 0; i < count; i++) {
        struct object object = package->picture;
        package_add_entry(package, &object.view.defines, (struct entry){names[i].macro, .text = "1"});
        read_size(package, names[i].sampler, package_add_pass(package, names[i].sampler, &object, FORMAT_RGBA32F));
    }
    return true;
}

const struct package_kind package_buffers = {recognise, read_package};
