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

static bool has_same_rules(const struct verdict_desc *verdict, struct arena *arena)
{
    json_t *before = record_from_note(image_read_note(arena, verdict->golden, NOTE_RECORD)),
           *now = record_from_note(note_get(&verdict->notes, NOTE_RECORD));
    bool same = before && now && text_equal(json_text_at(before, "rules"), json_text_at(now, "rules"));
    json_decref(before);
    json_decref(now);
    return same;
}

bool models_check_revision(const struct suite *suite, struct render_worker *worker, const struct test *test,
                           struct verdict_desc *verdict, struct buffer *objections, struct test_result *result,
                           struct error *err)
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
               verdict->tolerance.mode == tolerance_default.mode && has_same_rules(verdict, result->arena)) {
        verdict->tolerance.mode = TOLERANCE_LIMITS;
        verdict->tolerance.max_pixels = (struct pixel_budget){100, true};
    }
    buffer_finish(&message);
    warnings_finish(&of_revision);
    model_pair_finish(&pair);
    return ok;
}
