/* An object at one moment. */
#pragma once

#include "model/pose.h"
#include "scene/objects/object.h"

/* Each of an object's movements has a clock of its own, so that framing can try them in any combination. */
struct moment {
    const struct clip *clip; /* NULL for the rest pose */
    double clip_time;
    double rotation_times[MAX_ROTATIONS];
    enum axis up, scene_up; /* the model is turned from the one to the other */
    const mat4s *turn;      /* optional: the model's own, which comes first */
    double origin[3];       /* the point of the scene file's coordinates that is drawn at zero */
};

/* The clip and the up axis that a view gives an object, at time 0. */
bool moment_start(const struct object *object, const struct view *view, enum axis scene_up, struct moment *moment,
                  struct error *err);

/* The same at another time. The clip loops. */
struct moment moment_at(struct moment moment, double time);

/* The turn that takes the model's up axis to Y, and its front to Z. */
mat4s moment_upright(const struct moment *moment);

/* Gives where the origin of a model that is re-centred, or that a matrix takes far away, lies in the scene file's
 * coordinates. Drawing that point at zero keeps the shape of all that lies about it. False for other models, with `out`
 * left as it is. */
bool moment_far_origin(const struct object *object, const struct moment *moment, double out[3]);

/* The object's `matrix`, or the one that would place it as it stands. */
struct rows moment_matrix(const struct object *object, const struct moment *moment);

/* One of the model's nodes, with no weights. Its matrix leads to the scene's space, before the view's angle. */
struct model_node moment_node(const struct object *object, const struct moment *moment, int node);

/* In the scene's space, before the view's angle. */
struct pose moment_pose(const struct object *object, const struct moment *moment, struct arena *arena);

/* The same, as pose_points gives it. */
struct pose moment_points(const struct object *object, const struct moment *moment, struct arena *arena);
