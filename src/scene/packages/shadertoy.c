/* Shadertoy's JSON, as its API gives it and as the site exports it. */
#include <string.h>

#include "base/files/path.h"
#include "base/json.h"
#include "scene/packages/shadertoy_media.h"

enum tab { TAB_A, TAB_D = TAB_A + 3, TAB_CUBE, TAB_IMAGE, TAB_COMMON, TAB_COUNT };

enum { CHANNELS = 4, CUBE_SIDE = 1024 };

/* In the order of drawing. The export has an output's id as text, and the API as a number. */
static const struct {
    const char *type, *title, *pass, *id, *number, *preview;
} tabs[TAB_COUNT] = {
    {"buffer", "Buffer A", "bufferA", "4dXGR8", "257", "buffer00.png"},
    {"buffer", "Buffer B", "bufferB", "XsXGR8", "258", "buffer01.png"},
    {"buffer", "Buffer C", "bufferC", "4sXGR8", "259", "buffer02.png"},
    {"buffer", "Buffer D", "bufferD", "XdfGR8", "260", "buffer03.png"},
    {"cubemap", "Cube A", "cubeA", "4dX3Rr", "41", "cubemap00.png"},
    {"image", "Image", "image"},
    {"common", "Common"},
};

/* The textures that the site keeps in one channel. */
static const char red_only_ids[] = "Xdf3zn 4sf3Rn 4dXGzn 4sf3Rr";

struct toy {
    struct package *package;
    const json_t *passes[TAB_COUNT];
    const char *paths[TAB_COUNT]; /* by which each tab's code is read, and named in messages */
};

static bool recognise(const struct package *package)
{
    const char *text = package->text;
    if (!strchr("{[", text[strspn(text, " \t\r\n")]) || !strstr(text, "\"renderpass\""))
        return false;
    if (!strstr(text, "\"objects\""))
        return true;
    json_t *root = json_loads(text, JSON_ALLOW_NUL, NULL);
    bool is_package = root && !json_object_get(root, "objects");
    json_decref(root);
    return is_package;
}

static const char *id_of(const struct toy *toy, const json_t *object)
{
    const json_t *id = json_object_get(object, "id");
    return json_is_number(id) ? text_format(toy->package->arena, "%.0f", json_number_value(id))
                              : json_text_at(object, "id");
}

static const char *output_of(const struct toy *toy, const json_t *pass)
{
    return id_of(toy, json_array_get(json_object_get(pass, "outputs"), 0));
}

/* The export's key, or else the API's. */
static const char *either(const json_t *object, const char *key, const char *other)
{
    return *json_text_at(object, key) ? json_text_at(object, key) : json_text_at(object, other);
}

static bool is_true(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key)) || text_equal(json_text_at(object, key), "true");
}

static enum tab buffer_tab(const struct toy *toy, const json_t *pass)
{
    const char *id = output_of(toy, pass), *name = json_text_at(pass, "name");
    for (enum tab tab = TAB_A; tab <= TAB_D; tab++)
        if (text_equal(id, tabs[tab].id) || text_equal(id, tabs[tab].number))
            return tab;
    for (enum tab tab = TAB_A; tab <= TAB_D; tab++)
        if (text_ends_with(name, strchr(tabs[tab].title, ' ')))
            return tab;
    enum tab tab = TAB_A;
    while (tab < TAB_D && toy->passes[tab])
        tab++;
    return tab;
}

static bool add_tab(struct toy *toy, const json_t *pass)
{
    struct package *package = toy->package;
    const char *type = *json_text_at(pass, "type") ? json_text_at(pass, "type") : "image";
    const json_t *code = json_object_get(pass, "code");
    if (text_equal(type, "sound"))
        return true;
    enum tab tab = TAB_A;
    while (tab < TAB_COUNT && !text_equal(type, tabs[tab].type))
        tab++;
    tab = tab == TAB_A ? buffer_tab(toy, pass) : tab;
    if (tab == TAB_COUNT || !json_is_string(code) || toy->passes[tab]) {
        error_at(package->err, IN_FILE(package->path), "a pass of type `%.80s` %s", type,
                 tab == TAB_COUNT   ? "is not one that Shadertoy has"
                 : toy->passes[tab] ? "stands twice"
                                    : "has no `code`");
        return error_hint(package->err, "export the shader again");
    }
    toy->passes[tab] = pass;
    toy->paths[tab] = text_format(package->arena, "%s#%s", package->path, tabs[tab].title);
    inputs_provide(&package->assets->inputs, toy->paths[tab], json_string_value(code), strlen(json_string_value(code)));
    return true;
}

/* The tab that an input reads; TAB_COUNT if it reads none. */
static enum tab source_of(const struct toy *toy, const json_t *input, const char *type)
{
    const char *id = id_of(toy, input), *file = path_name(either(input, "filepath", "src"));
    for (enum tab tab = TAB_A; tab <= TAB_CUBE; tab++)
        if (text_equal(type, tabs[tab].type) && *id && text_equal(id, output_of(toy, toy->passes[tab])))
            return tab;
    for (enum tab tab = TAB_A; tab <= TAB_CUBE; tab++)
        if (text_equal(type, tabs[tab].type) &&
            (text_equal(file, tabs[tab].preview) || text_equal(id, tabs[tab].id) || text_equal(id, tabs[tab].number)))
            return tab;
    return TAB_COUNT;
}

static struct sampling sampling_of(const json_t *sampler, bool drawn)
{
    const char *filter = json_text_at(sampler, "filter"), *wrap = json_text_at(sampler, "wrap");
    enum filter chosen = text_equal(filter, "nearest") ? FILTER_NEAREST : FILTER_LINEAR;
    enum wrap wrapped = (*wrap ? text_equal(wrap, "clamp") : drawn) ? WRAP_CLAMP : WRAP_REPEAT;
    return (struct sampling){chosen, chosen, *filter ? text_equal(filter, "mipmap") : !drawn, {wrapped, wrapped}};
}

static void apply_sampler(const json_t *sampler, const char *type, struct texture *texture)
{
    bool is_flat = text_equal(type, "texture") || text_equal(type, "video");
    bool flipped = !json_object_get(sampler, "vflip") ? is_flat : is_true(sampler, "vflip");
    texture->sampling = sampling_of(sampler, false);
    texture->srgb = is_true(sampler, "srgb");
    texture->top_down = text_equal(type, "volume") || (!flipped && is_flat);
    texture->faces_flipped = texture->cube && flipped;
    if (texture->faces_flipped) {
        struct bitmap *faces = (struct bitmap *)texture->bitmaps, up = faces[2];
        faces[2] = faces[3];
        faces[3] = up;
    }
}

static bool read_input(struct toy *toy, const json_t *input, const struct media *media, struct entry *out)
{
    static const struct {
        const char *type;
        media_reader *read;
        enum stand_in stand_in;
        const char *reason;
    } kinds[] = {
        {"texture", shadertoy_read_image},
        {"video", shadertoy_read_image},
        {"cubemap", shadertoy_read_cube},
        {"volume", shadertoy_read_volume},
        {"keyboard", NULL, STAND_IN_KEYBOARD},
        {"buffer", NULL, STAND_IN_CLEAR, "is a buffer that the file lacks, and reads as zeros"},
        {"music", NULL, STAND_IN_SILENCE, "is sound, and reads as silence"},
        {"musicstream", NULL, STAND_IN_SILENCE, "is sound, and reads as silence"},
        {"mic", NULL, STAND_IN_SILENCE, "is sound, and reads as silence"},
        {"", NULL, STAND_IN_BLACK, "is a camera or another live input, and reads as black"},
    };
    struct package *package = toy->package;
    const char *type = either(input, "type", "ctype");
    const json_t *sampler = json_object_get(input, "sampler");
    enum tab source = source_of(toy, input, type);
    if (source < TAB_COUNT && toy->passes[source]) {
        *out = package_pass_input(package, media->channel, tabs[source].pass, sampling_of(sampler, true));
        return true;
    }
    size_t i = 0;
    while (*kinds[i].type && !text_equal(type, kinds[i].type))
        i++;
    if (!kinds[i].read)
        *out = package_stand_in(package, media->channel, media->place, kinds[i].stand_in, kinds[i].reason);
    else if (!kinds[i].read(package, media, out))
        return false;
    apply_sampler(sampler, type, (struct texture *)out->texture);
    return true;
}

static bool read_tab(struct toy *toy, enum tab tab, struct object *object)
{
    struct package *package = toy->package;
    const json_t *inputs = json_object_get(toy->passes[tab], "inputs");
    struct shader *shader = &object->shader;
    *shader =
        (struct shader){shader->place, .stages[STAGE_FRAGMENT] = toy->paths[tab], .common = toy->paths[TAB_COMMON]};
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i), *channel = json_object_get(input, "channel");
        double number = json_is_number(channel) ? json_number_value(channel) : -1;
        const char *name = text_format(package->arena, "iChannel%.0f", number), *type = either(input, "type", "ctype");
        if (number < 0 || number > CHANNELS - 1 || entries_find(&object->inputs, name))
            return error_at(package->err, IN_FILE(toy->paths[tab]),
                            "each input needs a `channel` of its own, from 0 to 3");
        struct media media = {name, arena_strdup(package->arena, either(input, "filepath", "src")),
                              IN_FILE(toy->paths[tab]),
                              .red_only = token_is_any(token_first(id_of(toy, input)), red_only_ids)};
        struct entry entry;
        if (!read_input(toy, input, &media, &entry))
            return false;
        package_add_entry(package, &object->inputs, entry);
        if (text_equal(type, "cubemap") || text_equal(type, "volume"))
            shader->declarations =
                text_format(package->arena, "%suniform sampler%s %s;\n",
                            shader->declarations ? shader->declarations : "", *type == 'c' ? "Cube" : "3D", name);
    }
    return true;
}

static bool read_shader(struct toy *toy, const json_t *shader)
{
    struct package *package = toy->package;
    const json_t *passes = json_object_get(shader, "renderpass");
    for (size_t i = 0; i < json_array_size(passes); i++)
        if (!add_tab(toy, json_array_get(passes, i)))
            return false;
    if (!toy->passes[TAB_IMAGE]) {
        error_at(package->err, IN_FILE(package->path), "the shader's `renderpass` has no pass of type `image`");
        return error_hint(package->err, "glshot draws pictures, and plays no sound");
    }
    for (enum tab tab = TAB_A; tab <= TAB_CUBE; tab++) {
        struct object object = package->base;
        object.part = tabs[tab].pass;
        if (!toy->passes[tab])
            continue;
        if (!read_tab(toy, tab, &object))
            return false;
        struct pass *pass =
            package_add_pass(package, tabs[tab].pass, &object, tab == TAB_CUBE ? FORMAT_RGBA16F : FORMAT_RGBA32F);
        pass->resolution = (struct size){CUBE_SIDE, CUBE_SIDE};
        pass->given = tab == TAB_CUBE ? FIELD_BIT(PASS_CUBE) | FIELD_BIT(PASS_RESOLUTION) : 0;
    }
    package->picture.part = package->pass_count ? tabs[TAB_IMAGE].pass : NULL;
    return read_tab(toy, TAB_IMAGE, &package->picture);
}

static bool read_package(struct package *package)
{
    json_error_t failure;
    json_t *root = json_loads(package->text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &failure);
    if (!root) {
        error_at(package->err, ((struct place){package->path, failure.line, failure.column}), "this is not JSON: %s",
                 failure.text);
        return error_hint(package->err, "export the shader again, and save it as UTF-8");
    }
    const json_t *list = json_is_array(root) ? root : json_object_get(root, "shaders");
    const json_t *shader = list ? json_array_get(list, 0) : root;
    shader = json_object_get(shader, "Shader") ? json_object_get(shader, "Shader") : shader;
    if (json_array_size(list) > 1)
        warnings_note(package->warnings, WARNING_DATA_IGNORED, IN_FILE(package->path),
                      json_is_array(root) ? "give each a file, as with jq '.[1]'"
                                          : "give each a file, as with jq '.shaders[1]'",
                      "the file has %zu shaders, and only the first is drawn", json_array_size(list));
    bool ok = read_shader(&(struct toy){package}, shader);
    json_decref(root);
    return ok;
}

const struct package_kind package_shadertoy = {recognise, read_package};
