// client draw SCENE OUT [KEY VALUE]... | client compare ACTUAL EXPECTED
#include <glshot.h>

#include <cstdio>
#include <cstring>
#include <fstream>

static int compare(const char *actual, const char *expected, glshot_error **error)
{
    glshot_image sides[2] = {};
    sides[0].size = sides[1].size = sizeof *sides;
    sides[0].path = actual;
    sides[1].path = expected;
    const glshot_comparison *result = glshot_compare(&sides[0], &sides[1], nullptr, error);
    if (result)
        std::printf("%s: %s\n", result->mode, result->message);
    return !result || !result->match;
}

static int draw(const char *scene, const char *out, char **pairs, glshot_error **error)
{
    glshot_settings *settings = glshot_settings_create();
    for (; *pairs; pairs += 2)
        glshot_settings_set(settings, pairs[0], pairs[1]);
    const glshot_frame *frame = glshot_render(glshot_renderer_create(nullptr, error),
                                              glshot_scene_load(scene, nullptr, error), nullptr, settings, error);
    const glshot_bytes *file = frame ? glshot_encode(frame->color, out, error) : nullptr;
    return !file || !std::ofstream(out, std::ios::binary).write(static_cast<const char *>(file->data), file->size);
}

int main(int, char **argv)
{
    glshot_error *error = nullptr;
    int status =
        std::strcmp(argv[1], "draw") ? compare(argv[2], argv[3], &error) : draw(argv[2], argv[3], argv + 4, &error);
    if (error)
        std::puts(error->message);
    return error ? error->kind : status;
}
