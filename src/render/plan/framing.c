#include "render/plan/framing.h"

#include "scene/cameras/world.h"

static void add_points(struct framing_points *points, struct setup_objects objects, const struct view *view)
{
    for (const struct setup_object *given = objects.items; given < objects.items + objects.count; given++) {
        struct moment moment = moment_at(given->moment, view->time);
        framing_points_add(points, given->object, &moment, view->fit == FIT_TURN);
    }
}

static bool same_extent(const struct extent *a, const struct extent *b)
{
    return glms_vec3_eqv(a->pivot, b->pivot) && glms_vec3_eqv(a->axis, b->axis) && glms_vec3_eqv(a->front, b->front);
}

bool framing_update(struct framing *framing, const struct plan *plan, const struct view *view)
{
    const struct view *old = &framing->view;
    bool same_points = framing->ready && old->fit == view->fit && (view->fit == FIT_TURN || old->time == view->time);
    bool same_camera = same_points && view_same_camera(old, view);
    struct extent before = framing->extent;
    if (!same_points) {
        framing_points_finish(&framing->points);
        for (struct step **step = plan->steps; step < plan->steps + plan->step_count; step++)
            if ((*step)->desc.framed && (*step)->list.instances)
                add_points(&framing->points, (*step)->list.instances->objects, view);
    }
    framing->camera = world_camera(plan->setup, view);
    if (!same_camera)
        framing->extent = camera_measure(&framing->camera, &framing->points);
    if (!same_camera || view->fit != FIT_TURN || framing->camera.exact)
        framing->viewpoint = camera_viewpoint(&framing->camera, &framing->extent, &framing->points, view);
    framing->view = *view;
    framing->ready = true;
    return !same_points || !same_extent(&before, &framing->extent);
}

struct viewpoint framing_viewpoint(const struct framing *framing, const struct step *step, struct size size,
                                   const struct builtin_state *state, int face)
{
    const struct step_camera *camera = &step->desc.camera;
    if (!camera->place)
        return framing->viewpoint;
    struct builtin_state own = *state;
    own.size = size.width ? size : own.size;
    return camera->place(step->desc.data, &own, face);
}

void framing_finish(struct framing *framing)
{
    framing_points_finish(&framing->points);
}
