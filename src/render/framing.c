#include "render/framing.h"

#include "scene/cameras/world.h"

static void add_points(struct framing_points *points, const struct step *step, const struct view *view)
{
    for (size_t i = 0; i < step->draw_count; i++) {
        const struct setup_object *given = step->draws[i].instance->given;
        struct moment moment = moment_at(given->moment, view->time);
        if (step->draws[i].part == 0)
            framing_points_add(points, given->object, &moment, view->fit == FIT_TURN);
    }
}

static bool same_extent(const struct extent *a, const struct extent *b)
{
    return glms_vec3_eqv(a->pivot, b->pivot) && glms_vec3_eqv(a->axis, b->axis) && glms_vec3_eqv(a->front, b->front);
}

bool framing_update(struct framing *framing, const struct setup *setup, struct step *const *steps, size_t step_count,
                    const struct view *view)
{
    const struct view *old = &framing->view;
    bool same_points = framing->ready && old->fit == view->fit && (view->fit == FIT_TURN || old->time == view->time);
    bool same_camera = same_points && view_same_camera(old, view);
    struct extent before = framing->extent;
    if (!same_points) {
        framing_points_finish(&framing->points);
        for (size_t i = 0; i < step_count; i++)
            if (steps[i]->desc.framed)
                add_points(&framing->points, steps[i], view);
    }
    framing->camera = world_camera(setup, view);
    if (!same_camera)
        framing->extent = camera_measure(&framing->camera, &framing->points);
    if (!same_camera || view->fit != FIT_TURN || framing->camera.exact)
        framing->viewpoint = camera_viewpoint(&framing->camera, &framing->extent, &framing->points, view);
    framing->view = *view;
    framing->ready = true;
    return !same_points || !same_extent(&before, &framing->extent);
}

struct viewpoint framing_viewpoint(const struct framing *framing, const struct step *step,
                                   const struct builtin_state *state, int face)
{
    const struct step_camera *camera = &step->desc.camera;
    if (!camera->place)
        return framing->viewpoint;
    struct builtin_state own = *state;
    if (step->fitted.width)
        own.size = (struct size){step->fitted.width, step->fitted.height};
    return camera->place(step->desc.data, &own, face);
}

void framing_finish(struct framing *framing)
{
    framing_points_finish(&framing->points);
}
