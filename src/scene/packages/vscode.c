/* The directives of VS Code's Shader Toy extension. A channel that names another shader makes a pass of it. */
#include <string.h>

#include "base/files/path.h"
#include "glsl/parse/expression.h"
#include "glsl/rewrite/directives.h"
#include "scene/packages/package.h"

enum { CHANNELS = 10, SHADERTOY_CHANNELS = 4 };

struct channel {
    const char *address; /* NULL if it has none */
    struct place place;
    struct sampling sampling;
    bool cube, has_wrap;
};

struct project {
    struct package *package;
    struct {
        const char *path, *name;
    } shaders[MAX_PASSES]; /* the first is the picture's */
    size_t count;
    bool reads_picture;
};

static bool recognise(const struct package *package)
{
    for (size_t i = 0; i < package->source.count; i++)
        if (directives_is_hosted(package->source.lines[i].text))
            return true;
    return false;
}

static bool read_quoted(struct package *package, struct tokenizer *tokenizer, struct place place, const char **out)
{
    struct token token = token_next(tokenizer);
    if (token.kind != TOKEN_STRING || token.length < 3 || token.text[token.length - 1] != '"')
        return error_at(package->err, place, "this directive needs a value in \"quotes\"");
    *out = arena_strndup(package->arena, token.text + 1, token.length - 2);
    return true;
}

static bool is_remote(const char *address)
{
    return strstr(address, "://") && !text_starts_with(address, "file://");
}

/* Of a remote file, a copy is looked for beside the shader. */
static const char *path_of(struct package *package, const char *address, struct place place)
{
    char *name = arena_strdup(package->arena, address + (text_starts_with(address, "file://") ? strlen("file://") : 0));
    for (char *c = name; (c = strchr(c, '\\'));)
        *c = '/';
    if (is_remote(address))
        name[strcspn(name, "?#")] = '\0';
    return path_normalise(package->arena,
                          path_beside(package->arena, place.file, is_remote(address) ? path_name(name) : name));
}

static bool read_setting(struct package *package, struct token key, const char *value, struct place place,
                         struct channel *channel)
{
    struct sampling *sampling = &channel->sampling;
    bool filter = text_starts_with(value, "Nearest") || text_starts_with(value, "Linear");
    if (token_is(key, "MinFilter") && filter) {
        sampling->minify = *value == 'N' ? FILTER_NEAREST : FILTER_LINEAR;
        sampling->mipmaps = strcasestr(value, "MipMap");
    } else if (token_is(key, "MagFilter") && filter) {
        sampling->magnify = *value == 'N' ? FILTER_NEAREST : FILTER_LINEAR;
    } else if (token_is(key, "WrapMode") &&
               (text_equal(value, "Repeat") || text_equal(value, "Clamp") || text_equal(value, "Mirror"))) {
        sampling->wrap[0] = sampling->wrap[1] = *value == 'R' ? WRAP_REPEAT : *value == 'C' ? WRAP_CLAMP : WRAP_MIRROR;
        channel->has_wrap = true;
    } else if (token_is(key, "Type") && (text_equal(value, "CubeMap") || text_equal(value, "Texture2D"))) {
        channel->cube = *value == 'C';
    } else {
        error_at(package->err, place, "a channel has no setting %.*s \"%.80s\"", (int)key.length, key.text, value);
        return error_hint(package->err, "MinFilter and MagFilter take Nearest or Linear; WrapMode takes Repeat, Clamp "
                                        "or Mirror; Type takes Texture2D or CubeMap");
    }
    return true;
}

static bool read_channel(struct package *package, struct token name, struct tokenizer *rest, struct place place,
                         struct channel channels[CHANNELS])
{
    char digit = name.text[strlen("iChannel")];
    if (name.length != strlen("iChannel0") || digit < '0' || digit > '9')
        return error_at(package->err, place, "the channels are iChannel0 to iChannel9");
    struct channel *channel = &channels[digit - '0'];
    if (!token_take(rest, ":")) {
        channel->place = place;
        return read_quoted(package, rest, place, &channel->address);
    }
    token_take(rest, ":");
    struct token key = token_next(rest);
    const char *value;
    return read_quoted(package, rest, place, &value) && read_setting(package, key, value, place, channel);
}

/* TYPE NAME [= VALUE] [in {LEAST, MOST}] [step SIZE] */
static bool read_uniform(struct package *package, struct tokenizer *rest, struct place place)
{
    struct token type = token_next(rest), name = token_next(rest);
    double values[EXPRESSION_MAX_VALUES] = {0};
    size_t count = 1;
    if (token_take(rest, "=") || (token_take(rest, "in") && token_take(rest, "{")))
        count = expression_read_values(rest, values);
    if (type.kind != TOKEN_WORD || name.kind != TOKEN_WORD || !count) {
        error_at(package->err, place, "cannot read this #iUniform");
        return error_hint(package->err, "write it as in `#iUniform vec2 centre = vec2(0.5, 0.5)`");
    }
    package_add_default(package, arena_strndup(package->arena, name.text, name.length), place, values, count,
                        package_type_size(type));
    return true;
}

static bool find_faces(struct package *package, const char *pattern, struct bitmap faces[CUBE_FACES])
{
    static const char *const sets[][CUBE_FACES] = {{"e", "w", "u", "d", "n", "s"},
                                                   {"east", "west", "up", "down", "north", "south"},
                                                   {"px", "nx", "py", "ny", "pz", "nz"},
                                                   {"posx", "negx", "posy", "negy", "posz", "negz"}};
    const char *hole = strstr(pattern, "{}");
    for (size_t s = 0; hole && s < COUNT_OF(sets); s++) {
        size_t found = 0;
        for (; found < CUBE_FACES; found++) {
            faces[found].path =
                text_format(package->arena, "%.*s%s%s", (int)(hole - pattern), pattern, sets[s][found], hole + 2);
            if (!package_finds(package, faces[found].path))
                break;
        }
        if (found == CUBE_FACES)
            return true;
    }
    return false;
}

static struct entry media_input(struct package *package, const char *name, const struct channel *channel)
{
    const char *path = path_of(package, channel->address, channel->place);
    if (path_has_extension(path, ".mp3 .wav .ogg .flac .m4a .aac"))
        return package_stand_in(package, name, channel->place, STAND_IN_SILENCE, "is sound, and reads as silence");
    struct bitmap bitmaps[CUBE_FACES] = {{.path = path}};
    bool found = channel->cube ? find_faces(package, path, bitmaps) : package_finds(package, path);
    const char *reason = text_format(package->arena, "reads as black, since %sthere is no file %s",
                                     is_remote(channel->address) ? "nothing is downloaded and " : "", path);
    struct entry entry =
        found ? package_bitmap_input(package, name, channel->place, bitmaps, channel->cube ? CUBE_FACES : 1)
              : package_stand_in(package, name, channel->place, STAND_IN_BLACK, reason);
    struct texture *texture = (struct texture *)entry.texture;
    texture->cube = found && channel->cube;
    texture->top_down = path_has_extension(path, ".dds"); /* the host turns only other images over */
    texture->sampling = channel->sampling;
    return entry;
}

static bool read_shader(struct project *project, size_t index, const struct source *source, struct object *object);

static void name_shader(struct project *project, const char *path)
{
    struct arena *arena = project->package->arena;
    const char *name = path_without_extension(arena, path_name(path));
    for (size_t i = 0; i < project->count; i++)
        if (text_equal(project->shaders[i].name, name))
            name = text_format(arena, "%s-%zu", name, project->count);
    project->shaders[project->count].path = path;
    project->shaders[project->count++].name = name;
}

/* Gives the name of a shader's pass, which comes after those that it reads. NULL on failure. */
static const char *pass_of(struct project *project, const char *path, struct place place)
{
    struct package *package = project->package;
    for (size_t i = 0; i < project->count; i++) {
        if (text_equal(project->shaders[i].path, path) || file_same(project->shaders[i].path, path)) {
            project->reads_picture |= i == 0;
            return project->shaders[i].name;
        }
    }
    if (project->count == MAX_PASSES) {
        error_at(package->err, place, "more passes than the limit of %d", MAX_PASSES);
        return NULL;
    }
    size_t index = project->count;
    name_shader(project, path);
    struct object object = package->base;
    object.shader = (struct shader){place, .stages[STAGE_FRAGMENT] = path};
    struct source source = {0};
    package_read_lines(package, path, &source);
    bool ok = read_shader(project, index, &source, &object) &&
              package_add_pass(package, project->shaders[index].name, &object, FORMAT_RGBA32F);
    source_finish(&source);
    return ok ? project->shaders[index].name : NULL;
}

static bool add_channel(struct project *project, size_t index, const char *name, struct channel channel,
                        struct object *object)
{
    struct package *package = project->package;
    bool self = text_equal(channel.address, "self") || text_equal(channel.address, "file://self");
    const char *path = self ? project->shaders[index].path : path_of(package, channel.address, channel.place);
    if (!self && (is_remote(channel.address) || !path_has_extension(path, SHADER_EXTENSIONS))) {
        package_add_entry(package, &object->inputs, media_input(package, name, &channel));
        return true;
    }
    if (self && !channel.has_wrap)
        channel.sampling.wrap[0] = channel.sampling.wrap[1] = WRAP_CLAMP;
    const char *pass = pass_of(project, path, channel.place);
    if (pass)
        package_add_entry(package, &object->inputs, package_pass_input(package, name, pass, channel.sampling));
    return pass != NULL;
}

static bool read_directive(struct package *package, const struct source_line *line, struct channel channels[CHANNELS],
                           struct shader *shader)
{
    struct tokenizer rest = {.at = line->text};
    token_next(&rest);
    struct token name = token_next(&rest);
    const char *address;
    if (text_starts_with(name.text, "iChannel"))
        return read_channel(package, name, &rest, line->place, channels);
    if (token_is(name, "iUniform"))
        return read_uniform(package, &rest, line->place);
    if (token_is(name, "iKeyboard"))
        shader->declarations = embedded_text("shaders/glshot/hosts/keyboard.glsl");
    if (!token_is(name, "iVertex"))
        return true;
    if (!read_quoted(package, &rest, line->place, &address))
        return false;
    shader->stages[STAGE_VERTEX] = path_of(package, address, line->place);
    return true;
}

static bool read_shader(struct project *project, size_t index, const struct source *source, struct object *object)
{
    struct package *package = project->package;
    struct channel channels[CHANNELS] = {0};
    struct shader *shader = &object->shader;
    shader->declarations = "";
    for (const struct source_line *line = source->lines; line && line < source->lines + source->count; line++)
        if (directives_is_hosted(line->text) && !read_directive(package, line, channels, shader))
            return false;
    bool many = false;
    for (int i = 0; i < CHANNELS; i++) {
        const char *name = text_format(package->arena, "iChannel%d", i);
        if (channels[i].address && !add_channel(project, index, name, channels[i], object))
            return false;
        if (channels[i].cube)
            shader->declarations =
                text_format(package->arena, "%suniform samplerCube %s;\n", shader->declarations, name);
        many |= channels[i].address && i >= SHADERTOY_CHANNELS;
    }
    shader->declarations = text_format(package->arena, "%s%s#define SHADER_TOY", shader->declarations,
                                       many ? "uniform vec3 iChannelResolution[10];\n" : "");
    object->part = index > 0 || project->count > 1 ? project->shaders[index].name : NULL;
    return true;
}

static bool read_package(struct package *package)
{
    struct project project = {package};
    name_shader(&project, package->path);
    if (!read_shader(&project, 0, &package->source, &package->picture))
        return false;
    if (project.reads_picture) {
        if (!package_add_pass(package, project.shaders[0].name, &package->picture, FORMAT_RGBA32F))
            return false;
        package_show_pass(package, project.shaders[0].name);
    }
    if (!(package->picture.given & FIELD_BIT(OBJECT_BLEND)))
        package->picture.blend = BLEND_NONE;
    package->picture.given |= FIELD_BIT(OBJECT_BLEND);
    return true;
}

const struct package_kind package_vscode = {recognise, read_package};
