#include "scene/packages/packages.h"

#include "fuzz.h"
#include "glsl/glsl.h"
#include "scene/setup.h"

static void prepare(struct scene *scene, const struct object *object)
{
    struct glsl_program program = {0};
    glsl_prepare(&program, &(struct glsl_request){object->shader}, &scene->assets.inputs, &(struct error){0});
    glsl_finish(&program);
}

/* The input is a bare shader, of whatever kind of package it seems to be. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct scene scene = {0};
    struct setup setup = {0};
    struct error err = {0};
    struct package_scene package = {object_blank(NOWHERE)};
    object_make_fullscreen(&package.object, &scene.arena);
    scene.path = package.object.shader.stages[STAGE_FRAGMENT] = fuzz_file(&scene.arena, data, size);
    bool ok = packages_unpack(&(struct import_context){&scene.arena, &scene.assets, &scene.warnings}, &package, &err);
    scene.objects = (struct objects){&package.object, 1};
    scene.passes = package.passes;
    ok = ok && setup_make(&setup, &scene, &(struct view){VIEW_BIT(mesh), .mesh = size % 2 ? "cube" : NULL}, &err);
    if (!ok && !*err.message)
        abort();
    for (size_t i = 0; ok && i < scene.passes.count; i++)
        if (pass_size(&scene.passes.items[i], view_defaults.resolution, &package.uniforms).width < 1)
            abort();
    if (ok)
        prepare(&scene, scene.passes.count ? scene.passes.items->objects.items : scene.objects.items);
    setup_finish(&setup);
    scene_finish(&scene);
    return 0;
}
