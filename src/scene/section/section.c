#include "scene/section/section.h"

#include "scene/cameras/framing_points.h"
#include "scene/section/cap_colour.h"
#include "scene/section/slice.h"

/* Of the largest coordinate: what floats and a node's matrix may be off by. */
#define ROUNDING 1e-6

static const struct slice_span NO_SPAN = {INFINITY, -INFINITY};

static bool check_object(const struct object *object, struct error *err)
{
    bool can = !object_counts_vertices(object);
    for (const struct part *part = object->model->parts; part < object->model->parts + object->model->part_count;
         part++)
        can &= part->surface->mesh.points && part->surface->mesh.kind == MESH_ORDINARY;
    if (can)
        return true;
    error_at(err, object->place, "a section cannot cut this object, whose shader works out where its vertices are");
    return error_hint(err, "give `section` to the other objects, and not to the whole scene");
}

static struct pose pose_of(const struct section_target *target, double time, struct arena *arena)
{
    const struct moment moment = moment_at(target->moment, time);
    return target->shared
               ? moment_pose(target->object, &moment, arena)
               : pose_model(target->object->model, moment.clip, moment.clip_time, glms_mat4_identity(), arena);
}

/* Where the pose's zero lies on the axis. */
static double origin_of(const struct section_target *target)
{
    return (target->shared ? target->moment.origin : target->object->model->origin)[target->view->section.axis];
}

/* At time 0, so that the plane stands still. */
static struct slice_span widened(struct slice_span span, const struct section_target *target)
{
    struct arena arena = {0};
    const struct pose pose = pose_of(target, 0, &arena);
    struct section_plane plane = {0};
    plane.row[target->view->section.axis] = 1;
    slice_measure(target->object->model, &pose, &plane, &span);
    arena_finish(&arena);
    return span;
}

static struct section_plane plane_of(const struct section_target *target, struct slice_span span)
{
    const struct section *section = &target->view->section;
    span = span.low <= span.high ? span : (struct slice_span){0};
    struct section_plane plane = {.rounding = ROUNDING * fmax(fabs(span.low), fabs(span.high))};
    plane.row[section->axis] = section->side;
    plane.row[3] =
        -section->side * (section->through_middle ? (span.low + span.high) / 2 : section->at - origin_of(target));
    return plane;
}

static void cut(struct section_target *target, const struct section_plane *plane, vec3s colour, double time,
                const char *path, struct warnings *warnings, struct arena *arena)
{
    struct arena scratch = {0};
    const struct pose pose = pose_of(target, time, &scratch);
    struct object object = *target->object;
    const struct slice slice = slice_model(object.model, &pose, plane, colour, arena);
    arena_finish(&scratch);
    const struct place place = IN_FILE(object.model->path ? object.model->path : path);
    if (slice.open)
        warnings_note(warnings, WARNING_APPROXIMATED, place, "for a cap, fill its holes",
                      "the section passes through a mesh that is not closed, which is left open");
    if (slice.intricate)
        warnings_note(warnings, WARNING_PART_LEFT_OUT, place, "cut at another place, or simplify the mesh",
                      "the section has too many contours for its cap to be filled rightly");
    object.model = slice.model;
    target->object = ARENA_CLONE(arena, object);
}

static bool refuse_miss(const struct section_target *target, struct slice_span span, const char *path,
                        struct error *err)
{
    const double origin = origin_of(target);
    const int axis = 'x' + target->view->section.axis;
    if (span.low == span.high) {
        error_at(err, IN_FILE(path), "the section cuts nothing, since all lies flat at %c=%.9g", axis,
                 origin + span.low);
        return error_hint(err, "cut along another axis");
    }
    error_at(err, IN_FILE(path), "the section at %c=%.9g %s", axis, target->view->section.at,
             target->view->section.side * (target->view->section.at - origin - span.low) > 0 &&
                     target->view->section.side * (target->view->section.at - origin - span.high) > 0
                 ? "cuts nothing away"
                 : "leaves nothing");
    return error_hint(err, "give a place between %.7g and %.7g, in the %s's own coordinates", origin + span.low,
                      origin + span.high, target->shared ? "scene" : "model");
}

bool section_apply(struct section_target *targets, size_t count, double time, const char *path,
                   struct warnings *warnings, struct arena *arena, struct error *err)
{
    struct slice_span shared = NO_SPAN;
    bool shared_moves = false;
    struct cap_colours colours = {0};
    for (size_t i = 0; i < count; i++) {
        if (!check_object(targets[i].object, err))
            return false;
        shared = targets[i].shared ? widened(shared, &targets[i]) : shared;
        cap_colours_avoid(&colours, targets[i].object, targets[i].view);
        shared_moves |= targets[i].shared && object_moves(targets[i].object, &targets[i].moment);
    }
    for (struct section_target *target = targets; target < targets + count; target++) {
        const struct slice_span span = target->shared ? shared : widened(NO_SPAN, target);
        const struct section_plane plane = plane_of(target, span);
        if (span.low <= span.high && (section_distance(&plane, glms_vec3_fill((float)span.low)) < 0) ==
                                         (section_distance(&plane, glms_vec3_fill((float)span.high)) < 0)) {
            if (!(target->shared ? shared_moves : object_moves(target->object, &target->moment)))
                return refuse_miss(target, span, path, err);
            warnings_note(warnings, WARNING_SETTING_UNUSED, IN_FILE(path), "`glshot info` gives the bounds",
                          "at time 0 the section misses the objects, so it cuts only what moves into it");
        }
        cut(target, &plane, cap_colours_choose(&colours), time, path, warnings, arena);
    }
    return true;
}
