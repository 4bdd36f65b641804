#include "render/plan/framing.h"

#include <stdlib.h>

#include "render/plan/glslviewer.h"
#include "scene/cameras/world.h"

static void add_points(struct framing_points *points, const struct instances *instances, const struct view *view,
                       bool only_seen)
{
    struct seen *seen = memory_resize(NULL, instances->count + 1, sizeof *seen), *next = seen;
    for (size_t i = 0; i < instances->count; i++) {
        const struct instance_group *group = &instances->groups[instances->items[i].group];
        seen[i] = group->seen;
        points->partial |= only_seen && group->use.material.alpha != ALPHA_MASK &&
                           (seen[i].patch || seen[i].mesh != &group->use.surface->mesh);
    }
    for (size_t i = 0; i < instances->objects.count; next += instances->models[i++]->part_count) {
        const struct setup_object *given = &instances->objects.items[i];
        if (given->unframed)
            continue;
        struct moment moment = moment_at(given->moment, view->time);
        struct object object = *given->object;
        object.model = given->uncut ? given->uncut : instances->models[i];
        framing_points_add(points, &object, &moment, view->fit == FIT_TURN, only_seen && !given->uncut ? next : NULL);
    }
    free(seen);
}

static void gather_points(struct framing_points *points, const struct plan *plan, const struct view *view,
                          bool only_seen)
{
    framing_points_finish(points);
    for (struct step **step = plan->steps; step < plan->steps + plan->step_count; step++)
        if ((*step)->desc.framed && (*step)->list.instances)
            add_points(points, (*step)->list.instances, view, only_seen);
    framing_points_drop_specks(points);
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
    if (!same_points)
        gather_points(&framing->points, plan, view, true);
    if (!same_points && !framing->points.any) /* what is faint may be all that there is */
        gather_points(&framing->points, plan, view, false);
    framing->camera = world_camera(plan->setup, view);
    glslviewer_place_camera(plan->setup, view, &framing->camera);
    if (!same_camera)
        framing->extent = camera_measure(&framing->camera, &framing->points);
    if (!same_camera || view->fit != FIT_TURN || framing->camera.exact)
        framing->viewpoint = camera_viewpoint(&framing->camera, &framing->extent, &framing->points, view);
    glslviewer_set_planes(plan->setup, &framing->camera, &framing->extent, &framing->viewpoint);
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
