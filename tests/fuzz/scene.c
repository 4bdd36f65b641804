#include "scene/scene.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct scene scene = {0};
    struct error err = {0};
    if (!scene_load(&scene, fuzz_file(&scene.arena, data, size), &err) && !*err.message)
        abort();
    scene_finish(&scene);
    return 0;
}
