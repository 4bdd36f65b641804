#include <string.h>

#include "fuzz.h"
#include "scene/setup.h"

/* The input is a RetroArch preset. After each form feed comes another file: `1.glsl`, `2.glsl` and so on. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { MOST_FILES = 8 };
    static const char path[] = "/nonexistent/0.glslp";
    struct scene scene = {0};
    struct setup setup = {0};
    struct error err = {0};
    for (size_t i = 0, at = 0; i < MOST_FILES && at <= size; i++) {
        const uint8_t *end = memchr(data + at, '\f', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        inputs_provide(&scene.assets.inputs, i ? text_format(&scene.arena, "/nonexistent/%zu.glsl", i) : path,
                       data + at, length);
        at += length + 1;
    }
    bool ok = scene_load(&scene, path, &err) && setup_make(&setup, &scene, &(struct view){0}, &err);
    if (!ok && !*err.message)
        abort();
    for (size_t i = 0; ok && i < scene.passes.count; i++) {
        const struct pass *pass = &scene.passes.items[i];
        struct size own = pass_size_in_chain(&scene.passes, pass, setup.source_size, view_defaults.resolution);
        if (pass->input >= (int)i || own.width < 1 || own.height < 1 || own.width > IMAGE_MAX_SIDE ||
            own.height > IMAGE_MAX_SIDE)
            abort();
        /* Each pass that a shader is given must be there. */
        struct entries inputs = pass->objects.items->inputs;
        for (size_t t = 0, index; t < inputs.count; t++)
            if (inputs.items[t].texture->pass && !passes_find(&scene.passes, inputs.items[t].texture, &index, &err))
                abort();
    }
    setup_finish(&setup);
    scene_finish(&scene);
    return 0;
}
