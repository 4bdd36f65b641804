#include "drawing.h"

#include <stdio.h>

#include "unit.h"

const char *write_file(struct arena *arena, const char *folder, const char *name, const char *text)
{
    const char *path = text_format(arena, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
    return path;
}

void draw_window(struct render_worker *worker, const char *scene, const char *shot, const struct view *flags,
                 struct window window, struct frame *frame)
{
    struct request request;
    struct job_result result = {0};
    bool ok = render_worker_open(worker, scene, shot, flags, &request, &result.error);
    request.window = window;
    ok = ok && renderer_draw(worker->renderer, &request, frame, &result.warnings, &result.error);
    if (!ok)
        fail_msg("%s: %s", scene, result.error.message);
    warnings_finish(&result.warnings);
}
