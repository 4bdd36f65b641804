#include "app/suite/repeat.h"

#include "base/files/path.h"

/* A flag gives a file's name and no more. */
static bool is_plain_file(const struct texture *texture, struct arena *arena)
{
    return texture->bitmap_count == 1 && texture->bitmaps->path &&
           digest_equal(
               texture_digest((struct digest){0}, texture),
               texture_digest((struct digest){0}, texture_from_bitmap(arena, *texture->bitmaps, texture->place)));
}

static bool is_in_levels(const float colour[4])
{
    bool is = true;
    for (int c = 0; c < 4; c++)
        is &= fabsf(colour[c] * 255 - roundf(colour[c] * 255)) < 1e-4F;
    return is;
}

/* Whether view_describe gives all of the view. */
static bool has_flags(const struct view *view, struct arena *arena)
{
    bool has = (!view->environment.texture || is_plain_file(view->environment.texture, arena)) &&
               is_in_levels(view->background.colour) && is_in_levels(view->color.raw);
    for (size_t i = 0; i < view->textures.count; i++)
        has &= is_plain_file(view->textures.items[i].texture, arena);
    for (size_t row = 0; row < VIEW_ROW_COUNT; row++) {
        const struct field *field = &view_fields[row];
        bool turns_off = field->read == field_bool && !field->flag.argument && !*((const bool *)view + field->offset);
        has &= !(view->given & FIELD_BIT(row)) || (field->flag.name && !turns_off);
    }
    return has;
}

static void append_option(struct buffer *command, const char *flag, const char *value)
{
    buffer_printf(command, " %s ", flag);
    text_append_shell_word(command, value);
}

static void append_scene(const char *start, const struct test *test, struct buffer *command, struct arena *arena)
{
    const char *scene =
        embedded_find(test->source) ? path_without_extension(arena, path_name(test->source)) : test->source;
    buffer_printf(command, "%s %s", start, *scene == '-' ? "./" : "");
    text_append_shell_word(command, scene);
}

static void append_device(struct gpu_choice choice, struct buffer *command)
{
    if (choice.backend != GPU_BACKEND_AUTO)
        append_option(command, "--backend", choice.backend == GPU_BACKEND_EGL ? "egl" : "osmesa");
    if (choice.device >= 0)
        buffer_printf(command, " --device %d", choice.device);
    else
        append_option(command, "--device",
                      choice.device == GPU_DEVICE_AUTO       ? "auto"
                      : choice.device == GPU_DEVICE_HARDWARE ? "gpu"
                                                             : "software");
}

static void append_choice(const struct suite *suite, const struct test *test, struct buffer *command)
{
    append_option(command, suite->against ? "--against" : "--golden", suite->against ? suite->against : suite->golden);
    append_option(command, "--only", test->name);
}

/* `animate` draws a shot's own frames. Only `turntable` has flags for those that rules give. */
static const char *choose_command(const struct test_shot *open)
{
    if (!shot_motion_has_frames(&open->motion))
        return "glshot render";
    bool is_own = open->motion.given == open->shot->motion.given && !VIEW_GIVES(&open->rules, fps);
    return is_own && open->motion.sweep == 0 ? "glshot animate" : "glshot turntable";
}

static void append_turn(const struct shot_motion *motion, struct buffer *command)
{
    buffer_printf(command, " --frames %d --sweep ", motion->frames);
    text_append_number(command, motion->sweep);
    if (motion->duration > 0) {
        buffer_puts(command, " --duration ");
        text_append_number(command, motion->duration);
    }
}

/* `render` reads no rules, so it needs theirs as flags. Those that no flag can give, such as a camera, need `test`.
 * So does a change of surface. */
const char *repeat_command(const struct suite *suite, const struct test *test, const struct test_shot *open,
                           struct arena *arena)
{
    struct buffer command = {0}, flags = {0};
    if (test->file) {
        buffer_puts(&command, "glshot test");
        append_option(&command, "--images", suite->images);
        append_choice(suite, test, &command);
    } else if (!open || !has_flags(&open->rules, arena)) {
        append_scene("glshot test", test, &command, arena);
        append_choice(suite, test, &command);
    } else {
        const char *start = choose_command(open);
        append_scene(start, test, &command, arena);
        if (test->shot)
            append_option(&command, "--shot", test->shot);
        if (text_ends_with(start, "turntable"))
            append_turn(&open->motion, &command);
        view_describe(&open->rules, &flags);
        buffer_printf(&command, "%s%s", flags.size ? " " : "", buffer_text(&flags));
    }
    if (!test->file)
        append_device(suite->worker.choice, &command);
    for (size_t i = 0; i < suite->worker.reach.folders.count; i++)
        append_option(&command, "--allow-read", suite->worker.reach.folders.items[i]);
    buffer_puts(&command, suite->worker.allow_incomplete ? " --allow-incomplete" : "");
    buffer_finish(&flags);
    return arena_adopt(arena, buffer_take(&command));
}
