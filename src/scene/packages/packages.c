#include "scene/packages/packages.h"

#include "base/files/path.h"
#include "scene/packages/package.h"

/* The first that recognises a file reads it. */
static const struct package_kind *const kinds[] = {&package_retroarch, &package_shadertoy,  &package_isf,
                                                   &package_vscode,    &package_transition, &package_glslsandbox};

bool packages_has_json(const char *text)
{
    return package_shadertoy.recognise(&(struct package){.text = text});
}

bool packages_unpack(const struct import_context *context, struct package_scene *scene, struct error *err)
{
    struct arena *arena = context->arena;
    const char *path = scene->object.shader.stages[STAGE_FRAGMENT];
    bool is_preset = path_has_extension(path, PRESET_EXTENSION);
    struct error found_again_when_compiled;
    const struct buffer *text = is_preset ? NULL
                                          : inputs_read_text(&context->assets->inputs, path, PACKAGE_MAX_FILE_SIZE,
                                                             NOWHERE, &found_again_when_compiled);
    if (!text && !is_preset)
        return true;
    struct package package = {arena,
                              context->assets,
                              context->warnings,
                              err,
                              path,
                              text ? buffer_text(text) : "",
                              .base = scene->object,
                              .picture = scene->object};
    if (text && !packages_has_json(package.text) && package_read_lines(&package, path, &package.source))
        outline_init(&package.outline, source_join(&package.source, arena));
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !kinds[kind]->recognise(&package))
        kind++;
    bool ok = kind == COUNT_OF(kinds) || kinds[kind]->read(&package);
    *scene = (struct package_scene){
        package.picture,
        {arena_copy(arena, package.passes, package.pass_count, sizeof *package.passes), package.pass_count},
        {arena_adopt(arena, package.defaults), package.default_count},
        package.duration,
        package.chain,
    };
    outline_finish(&package.outline);
    source_finish(&package.source);
    return ok;
}
