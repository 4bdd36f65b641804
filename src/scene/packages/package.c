#include "scene/packages/package.h"

#include <string.h>

#include "glsl/parse/include.h"

const struct sampling package_sampling = {.wrap = {WRAP_CLAMP, WRAP_CLAMP}};

bool package_read_lines(struct package *package, const char *path, struct source *out)
{
    struct include_request request = {
        {path}, .inputs = &package->assets->inputs, .arena = package->arena, .lenient = true};
    struct error found_again_when_compiled;
    return include_expand(&request, out, &found_again_when_compiled);
}

struct pass *package_add_pass(struct package *package, const char *name, const struct object *object,
                              enum pixel_format format)
{
    if (package->pass_count == MAX_PASSES) {
        error_at(package->err, IN_FILE(package->path), "more passes than the limit of %d", MAX_PASSES);
        return NULL;
    }
    struct object *cover = ARENA_CLONE(package->arena, *object);
    cover->blend = BLEND_REPLACE;
    cover->given |= FIELD_BIT(OBJECT_BLEND);
    struct pass *pass = &package->passes[package->pass_count++];
    *pass = (struct pass){name,       IN_FILE(package->path), .objects = {cover, 1}, .covers = true,
                          .scale = 1, .format = format,       .samples = 1};
    return pass;
}

struct object package_own_object(struct package *package, const char *shader)
{
    struct object object = package->base;
    const char *path = text_format(package->arena, GLSL_OWN_SHADERS "hosts/%s", shader);
    object.shader = (struct shader){object.place, .stages[STAGE_FRAGMENT] = path};
    object.bind = (struct entries){0};
    return object;
}

struct object package_copy_object(struct package *package, const char *pass, struct sampling sampling)
{
    struct object object = package_own_object(package, "show.frag");
    package_add_entry(package, &object.inputs, package_pass_input(package, "glshot_shown", pass, sampling));
    return object;
}

void package_show_pass(struct package *package, const char *name)
{
    package->picture = package_copy_object(package, name, package_sampling);
}

void package_add_entry(struct package *package, struct entries *entries, struct entry entry)
{
    *entries = entries_merge(package->arena, (struct entries){&entry, 1}, *entries);
}

void package_add_default(struct package *package, const char *name, struct place place, const double *values,
                         size_t count, size_t size)
{
    if (package->default_count == NODE_MAX_KEYS)
        return;
    double *numbers = arena_zeroed(package->arena, size, sizeof *numbers);
    for (size_t i = 0; i < size; i++)
        numbers[i] = count == 1 ? values[0] : i < count ? values[i] : 0;
    *ARRAY_PUSH(package->defaults, package->default_count) = (struct entry){name, place, .numbers = {numbers, size}};
}

size_t package_type_size(struct token type)
{
    int last = type.length ? (unsigned char)type.text[type.length - 1] : 0;
    size_t size = last >= '2' && last <= '4' ? (size_t)(last - '0') : 1;
    return text_starts_with(type.text, "mat") ? size * size : size;
}

struct entry package_pass_input(struct package *package, const char *name, const char *pass, struct sampling sampling)
{
    struct texture texture = {IN_FILE(package->path), pass, .sampling = sampling};
    return (struct entry){name, texture.place, .texture = ARENA_CLONE(package->arena, texture)};
}

struct entry package_bitmap_input(struct package *package, const char *name, struct place place,
                                  const struct bitmap *bitmaps, size_t count)
{
    struct texture texture = {place, .bitmaps = arena_copy(package->arena, bitmaps, count, sizeof *bitmaps),
                              .bitmap_count = count, .sampling = package_sampling};
    return (struct entry){name, place, .texture = ARENA_CLONE(package->arena, texture)};
}

struct entry package_stand_in(struct package *package, const char *name, struct place place, enum stand_in kind,
                              const char *reason)
{
    /* Shadertoy's sound has the wave above the spectrum. A wave rests at the middle of its range. */
    static const struct {
        struct size size;
        uint8_t top[4], rest[4];
    } kinds[] = {
        [STAND_IN_BLACK] = {{1, 1}, {0, 0, 0, 255}},
        [STAND_IN_CLEAR] = {{1, 1}},
        [STAND_IN_KEYBOARD] = {{KEYBOARD_WIDTH, KEYBOARD_HEIGHT}, {0, 0, 0, 255}, {0, 0, 0, 255}},
        [STAND_IN_SILENCE] = {{512, 2}, {128, 0, 0, 255}, {0, 0, 0, 255}},
        [STAND_IN_FLAT_WAVE] = {{1, 1}, {128, 128, 128, 255}},
    };
    struct image image = {.width = kinds[kind].size.width, .height = kinds[kind].size.height};
    image.pixels = arena_zeroed(package->arena, image_area(&image), 4);
    for (size_t i = 0; i < image_area(&image); i++)
        memcpy(image.pixels + i * 4, i < (size_t)image.width ? kinds[kind].top : kinds[kind].rest, 4);
    struct bitmap bitmap = bitmap_from_pixels(image);
    struct entry entry = package_bitmap_input(package, name, place, &bitmap, 1);
    entry.text = reason;
    return entry;
}

bool package_finds(struct package *package, const char *path)
{
    inputs_note(&package->assets->inputs, path);
    return file_exists(path);
}
