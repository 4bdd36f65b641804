#include "app/jobs/scan.h"

#include "app/files/access.h"
#include "app/jobs/runner.h"
#include "base/system/machine.h"
#include "import/import.h"
#include "scene/scene.h"

struct scan {
    const struct strings *scenes;
    const struct reach_options *reach;
};

static void list_inputs(const char *path, const struct reach_options *reach, struct buffer *out)
{
    struct scene scene = {.assets.inputs.reach.options = reach};
    struct strings meshes = {0};
    struct error found_again_when_drawn;
    bool loaded = scene_load(&scene, path, &found_again_when_drawn);
    strings_pack(&scene.assets.inputs.paths, out);
    /* The setting `mesh` is loaded only with a setup. */
    for (size_t i = 0; loaded && i <= scene.shot_count; i++) {
        const char *mesh = i ? scene.shots[i - 1].view.mesh : scene.view.mesh;
        if (mesh && import_reads(mesh) && !strings_contain(&meshes, mesh))
            strings_add(&meshes, mesh);
    }
    scene_finish(&scene);
    for (size_t i = 0; i < meshes.count; i++)
        list_inputs(meshes.items[i], reach, out);
    strings_finish(&meshes);
}

static void run(void *user, size_t job, struct job_result *result)
{
    const struct scan *scan = user;
    list_inputs(scan->scenes->items[job], scan->reach, &result->data);
}

static void deliver(void *user, size_t job, struct job_result *result)
{
    (void)user, (void)job;
    struct strings paths = {0};
    strings_unpack(&paths, buffer_text(&result->data), result->data.size);
    access_note_inputs(&paths);
    strings_finish(&paths);
}

bool scan_inputs(const struct strings *scenes, const struct reach_options *reach, struct pool_options options)
{
    if (!scenes->count)
        return true;
    access_note_inputs(scenes);
    options = (struct pool_options){options.jobs ? options.jobs : machine_cores(), options.timeout};
    return runner_run(&(struct runner_desc){options, 0, scenes->count, &(struct scan){scenes, reach}, run, deliver});
}

bool scan_is_costly(const char *scene)
{
    return import_reads(scene);
}
