#include "scene/packages/retroarch/preset.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* As RetroArch has it with its own setting for smoothing off, which is the default. */
static const struct sampling default_sampling = {FILTER_NEAREST, FILTER_NEAREST, .wrap = {WRAP_BORDER, WRAP_BORDER}};

static const struct setting *of_pass(const struct config *config, const char *key, int pass)
{
    return config_find(&config->chain, text_format(config->package->arena, "%s%d", key, pass));
}

static const struct setting *of_texture(const struct config *config, const char *name, const char *key)
{
    return config_find(&config->chain, text_format(config->package->arena, "%s_%s", name, key));
}

static bool read_within(const struct config *config, const struct setting *setting, double least, double most,
                        double *out)
{
    if (!config_number(config, setting, out))
        return false;
    if (!setting || (*out >= least && *out <= most))
        return true;
    error_at(config->package->err, setting->place, "`%s` is %g", setting->key, *out);
    return error_hint(config->package->err, "give a number from %g to %g", least, most);
}

/* -1 if the value is none of the names. */
static int find_choice(const struct setting *setting, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && strcasecmp(setting->value, names[i]) == 0)
            return (int)i;
    return -1;
}

struct sampling_settings {
    const struct setting *linear, *mipmaps, *wrap;
};

static struct sampling read_sampling(const struct config *config, struct sampling_settings given, bool linear)
{
    static const char *const wraps[] = {[WRAP_REPEAT] = "repeat",
                                        [WRAP_CLAMP] = "clamp_to_edge",
                                        [WRAP_MIRROR] = "mirrored_repeat",
                                        [WRAP_BORDER] = "clamp_to_border"};
    int choice = given.wrap ? find_choice(given.wrap, wraps, COUNT_OF(wraps)) : WRAP_BORDER;
    if (choice < 0)
        warnings_note(config->package->warnings, WARNING_DATA_IGNORED, given.wrap->place,
                      "use clamp_to_border, clamp_to_edge, repeat or mirrored_repeat",
                      "`%.80s` is no wrap mode, so clamp_to_border is used, as in RetroArch", given.wrap->value);
    enum wrap wrap = choice < 0 ? WRAP_BORDER : (enum wrap)choice;
    enum filter filter = config_truth(config, given.linear, linear) ? FILTER_LINEAR : FILTER_NEAREST;
    return (struct sampling){filter, filter, config_truth(config, given.mipmaps, false), {wrap, wrap}};
}

/* A key for both axes beats one for either. */
static const struct setting *of_axis(const struct config *config, const char *key, int axis, int pass)
{
    const struct setting *both = of_pass(config, key, pass);
    return both ? both : of_pass(config, text_format(config->package->arena, "%s_%c", key, "xy"[axis]), pass);
}

/* With no type on either axis, a scale means nothing. */
static bool read_scales(const struct config *config, int pass, struct pass_scale out[2])
{
    static const char *const names[] = {
        [SCALE_OF_INPUT] = "source", [SCALE_OF_PICTURE] = "viewport", [SCALE_ABSOLUTE] = "absolute"};
    const struct setting *types[] = {of_axis(config, "scale_type", 0, pass), of_axis(config, "scale_type", 1, pass)};
    for (int axis = 0; (types[0] || types[1]) && axis < 2; axis++) {
        const struct setting *given = types[axis], *scale = of_axis(config, "scale", axis, pass);
        int type = given ? find_choice(given, names, COUNT_OF(names)) : SCALE_OF_INPUT;
        if (type < 0) {
            error_at(config->package->err, given->place, "`%.80s` is no scale type", given->value);
            return error_hint(config->package->err, "use source, viewport or absolute");
        }
        if (type == SCALE_ABSOLUTE && !scale) {
            error_at(config->package->err, given->place, "pass %d has an absolute size, and does not say which", pass);
            return error_hint(config->package->err, "add `scale_%c%d = PIXELS`", "xy"[axis], pass);
        }
        double factor = 1;
        if (!read_within(config, scale, type == SCALE_ABSOLUTE ? 1 : 1.0 / IMAGE_MAX_SIDE, IMAGE_MAX_SIDE, &factor))
            return false;
        out[axis] = (struct pass_scale){(enum scale_type)type, (float)factor};
    }
    return true;
}

static bool check_name(const struct config *config, const char *name, struct place place)
{
    struct token word = token_first(name);
    if (word.kind == TOKEN_WORD && word.length == strlen(name) && word.length <= 200)
        return true;
    error_at(config->package->err, place, "`%.80s` cannot name a pass or a texture", name);
    return error_hint(config->package->err, "use letters, digits and underscores, as for any GLSL name");
}

static bool read_pass(struct config *config, int index, struct preset_pass *pass)
{
    const struct setting *shader = of_pass(config, "shader", index), *alias = of_pass(config, "alias", index);
    if (!shader) {
        const struct setting *count = config_find(&config->chain, "shaders");
        error_at(config->package->err, count->place, "`shaders` is %s, but there is no `shader%d`", count->value,
                 index);
        return error_hint(config->package->err, "passes count from 0: add `shader%d = FILE`, or lower `shaders`",
                          index);
    }
    pass->place = shader->place;
    pass->path = config_path(config, shader);
    pass->alias = alias ? alias->value : NULL;
    struct sampling_settings sampling = {of_pass(config, "filter_linear", index),
                                         of_pass(config, "mipmap_input", index), of_pass(config, "wrap_mode", index)};
    pass->sampling = read_sampling(config, sampling, false);
    pass->format = config_truth(config, of_pass(config, "float_framebuffer", index), false)  ? FORMAT_RGBA32F
                   : config_truth(config, of_pass(config, "srgb_framebuffer", index), false) ? FORMAT_SRGB8_ALPHA8
                                                                                             : FORMAT_RGBA8;
    bool ok = pass->path && (!alias || check_name(config, alias->value, alias->place)) &&
              read_scales(config, index, pass->scales) &&
              read_within(config, of_pass(config, "frame_count_mod", index), 0, UINT32_MAX, &pass->frame_period);
    pass->frame_period = floor(pass->frame_period);
    return ok;
}

static bool read_texture(struct config *config, const char *name, struct place listed_at, struct preset_texture *out)
{
    if (!check_name(config, name, listed_at))
        return false;
    const struct setting *file = config_find(&config->values, name);
    if (!file) {
        error_at(config->package->err, listed_at, "`textures` lists `%s`, but nothing gives its file", name);
        return error_hint(config->package->err, "add `%s = FILE`, or take it off the list", name);
    }
    struct sampling_settings sampling = {of_texture(config, name, "linear"), of_texture(config, name, "mipmap"),
                                         of_texture(config, name, "wrap_mode")};
    *out = (struct preset_texture){name, config_path(config, file), file->place, read_sampling(config, sampling, true)};
    return out->path != NULL;
}

static bool read_textures(struct config *config, struct retroarch_preset *preset)
{
    const struct setting *list = config_find(&config->chain, "textures");
    char *rest = list ? arena_strdup(config->package->arena, list->value) : NULL;
    for (const char *name; (name = strsep(&rest, "; \t"));) {
        if (*name && preset->texture_count == PRESET_MAX_TEXTURES)
            return error_at(config->package->err, list->place, "more textures than the limit of %d",
                            PRESET_MAX_TEXTURES);
        if (*name && !read_texture(config, name, list->place, &preset->textures[preset->texture_count++]))
            return false;
    }
    return true;
}

bool preset_read(struct retroarch_preset *preset, struct config *config)
{
    const struct setting *shaders = config_find(&config->chain, "shaders");
    if (!shaders) {
        error_at(config->package->err, IN_FILE(config->chain_path), "the preset does not say how many passes it has");
        return error_hint(config->package->err, "the shortest has the two lines `shaders = 1` and `shader0 = FILE`");
    }
    double count = 0, feedback = -1;
    if (!read_within(config, shaders, 1, PRESET_MAX_PASSES, &count) ||
        !config_number(config, config_find(&config->chain, "feedback_pass"), &feedback))
        return false;
    preset->pass_count = (int)count;
    for (int i = 0; i < preset->pass_count; i++)
        if (!read_pass(config, i, &preset->passes[i]))
            return false;
    bool has_feedback = feedback >= 0 && feedback < preset->pass_count && preset_has_target(preset, (int)feedback);
    preset->feedback_pass = has_feedback ? (int)feedback : -1;
    return read_textures(config, preset);
}

void preset_of_shader(struct retroarch_preset *preset, const char *path, struct place place)
{
    preset->passes[0] = (struct preset_pass){path, place, .sampling = default_sampling};
    preset->pass_count = 1;
    preset->feedback_pass = -1;
}

bool preset_has_target(const struct retroarch_preset *preset, int pass)
{
    return pass + 1 < preset->pass_count || preset->passes[pass].scales->type != SCALE_NONE;
}

struct sampling preset_sampling(const struct retroarch_preset *preset, int pass)
{
    return pass < preset->pass_count ? preset->passes[pass].sampling : default_sampling;
}
