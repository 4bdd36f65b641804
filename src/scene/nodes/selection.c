#include "scene/nodes/selection.h"

#include <stdlib.h>

#include "model/subset.h"
#include "scene/nodes/match.h"

const struct object *selection_apply(const struct scene *scene, const struct object *object, const struct view *view,
                                     struct arena *arena)
{
    if (!view->hide.count && !view->isolate.count)
        return object;
    const struct model *model = object->model;
    bool *kept = memory_zeroed(2 * model->node_count, sizeof *kept), *hidden = kept + model->node_count;
    match_patterns(scene, object, &view->isolate, NULL, kept);
    match_patterns(scene, object, &view->hide, NULL, hidden);
    /* A shader that covers the picture is a backdrop or a filter, and what is isolated needs it still. */
    bool all = !view->isolate.count || object_is_fullscreen(object);
    for (size_t i = 0; i < model->node_count; i++)
        kept[i] = (all || kept[i]) && !hidden[i];
    model = subset_of_nodes(model, kept, arena);
    free(kept);
    if (model == object->model)
        return object;
    struct object *changed = ARENA_CLONE(arena, *object);
    changed->model = model;
    return changed;
}
