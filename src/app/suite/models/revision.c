#include "app/suite/models/revision.h"

#include <string.h>

#include "app/suite/against/baseline.h"
#include "app/suite/models/judge.h"
#include "app/suite/models/pictures.h"
#include "app/suite/record.h"
#include "base/files/path.h"
#include "import/import.h"

/* NULL unless the test is of a bare model on both sides. */
static const char *old_path(const struct suite *suite, const struct render_worker *worker, const struct test *test,
                            struct arena *arena)
{
    if (!suite->against || !worker->scene.is_model || test->history != TEST_EXISTED || test->undrawn)
        return NULL;
    const char *source = map_get(&suite->baseline->tests.names, test->name, strlen(test->name));
    return source && import_reads(source) ? path_join(arena, suite->baseline->checkout.here, source) : NULL;
}

/* Its settings are as they were, and so are the files that they name, such as a panorama. */
static bool only_model_changed(const struct test *test, const struct verdict_desc *verdict, struct arena *arena)
{
    json_t *before = record_from_note(image_read_note(arena, verdict->golden, NOTE_RECORD)),
           *now = record_from_note(note_get(&verdict->notes, NOTE_RECORD));
    struct strings changed = {0};
    bool only = before && now;
    if (only)
        record_compare(before, now, test->source, &changed, arena);
    for (size_t i = 0; only && i < changed.count; i++)
        only = import_reads(changed.items[i]);
    strings_finish(&changed);
    json_decref(before);
    json_decref(now);
    return only;
}

/* These show what comparing surfaces ignores: the nodes' names, and how faces are divided, joined, wound or repeated.
 */
static bool shows_structure(const struct view *view)
{
    return view->hide.count || view->isolate.count || view->shading == SHADING_WIREFRAME || view->edges ||
           view->section.side || (VIEW_GIVES(view, color) && view->color.a < 1);
}

/* Other triangles on the same surface move samples along edges, as another driver would. */
static void relax(struct tolerance *tolerance, const struct view *view)
{
    if (shows_structure(view)) {
        tolerance->mode = TOLERANCE_DRIFT;
    } else {
        tolerance->mode = TOLERANCE_LIMITS;
        tolerance->max_pixels = (struct pixel_budget){100, true};
    }
}

bool models_check_revision(const struct suite *suite, struct render_worker *worker, const struct test *test,
                           const struct view *view, struct verdict_desc *verdict, struct buffer *objections,
                           struct test_result *result, struct error *err)
{
    const char *path = old_path(suite, worker, test, result->arena);
    if (!path)
        return true;
    struct model_pair pair = {0};
    struct warnings of_revision = {0};
    struct buffer message = {0};
    const struct image *drawn = verdict->drawn;
    bool ok = model_pair_read(&pair, SHAPE_OLD, (struct model_file){path, NULL, &suite->baseline->reach}, &of_revision,
                              err) &&
              model_pair_take(&pair, SHAPE_NEW, &worker->scene, err) &&
              model_pair_judge(&pair, worker, suite->distance, result, &message, err);
    if (ok && !result->surfaces->match) {
        buffer_printf(objections, "%s%s", objections->size ? "\n" : "", buffer_text(&message));
        ok = model_pictures_draw(worker, &pair.difference, (struct size){drawn->width, drawn->height},
                                 &verdict->evidence, err);
    } else if (ok && pair.only_surface[SHAPE_OLD] && pair.only_surface[SHAPE_NEW] &&
               verdict->tolerance.mode == tolerance_default.mode && only_model_changed(test, verdict, result->arena)) {
        relax(&verdict->tolerance, view);
    }
    buffer_finish(&message);
    warnings_finish(&of_revision);
    model_pair_finish(&pair);
    return ok;
}
