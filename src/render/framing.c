#include "render/framing.h"

struct moment framing_moment(const struct actor *actor, double time)
{
    struct view view = actor->view;
    view.time = time;
    struct moment moment;
    struct error checked_when_planned;
    pose_moment(actor->object, &view, &moment, &checked_when_planned);
    return moment;
}

static bool shares_camera(const struct step *step)
{
    return step->role == STEP_PICTURE ||
           (step->role == STEP_PASS && !pass_gives(step->pass, PASS_CAMERA) && !pass_gives(step->pass, PASS_CUBE));
}

static void gather(struct plan *plan, const struct view *view)
{
    cloud_finish(&plan->cloud);
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        for (size_t i = 0; shares_camera(step) && i < step->call_count; i++) {
            const struct actor *actor = step->calls[i].actor;
            if (step->calls[i].part > 0)
                continue;
            struct moment moment = framing_moment(actor, view->time);
            cloud_add(&plan->cloud, actor->object, &moment, view->fit == FIT_TURN);
        }
    }
    plan->extent = camera_measure(&plan->store->scene->camera, &plan->cloud);
}

void framing_update(struct plan *plan, const struct view *view)
{
    const struct view *old = &plan->framed;
    bool same_cloud = old->given && old->fit == view->fit && (view->fit == FIT_TURN || old->time == view->time);
    bool same_camera = same_cloud && view->fit == FIT_TURN && old->elevation == view->elevation &&
                       old->zoom == view->zoom && old->resolution.width == view->resolution.width &&
                       old->resolution.height == view->resolution.height;
    if (!same_cloud) {
        gather(plan, view);
        plan->shadow_time = NAN;
    }
    if (!same_camera)
        plan->viewpoint = camera_viewpoint(&plan->store->scene->camera, &plan->extent, &plan->cloud, view);
    plan->framed = *view;
    plan->framed.given = ~UINT32_C(0);
}

/* Its X and Y lie in the ground, and its Z is up. */
static mat4s ground_frame(const struct extent *extent)
{
    vec3s centre = glms_vec3_muladds(extent->axis, (float)extent->floor, extent->pivot);
    return (mat4s){.col = {glms_vec4(glms_vec3_cross(extent->axis, extent->front), 0),
                           glms_vec4(glms_vec3_negate(extent->front), 0), glms_vec4(extent->axis, 0),
                           glms_vec4(centre, 1)}};
}

static float ground_half_width(const struct extent *extent)
{
    return (float)(extent->reach * (1 + SHADOW_SPREAD));
}

/* The depth maps run from just under the ground to over the top of everything. */
static float ground_height(const struct extent *extent)
{
    return (float)(extent->radius - extent->floor) * 1.01F + (float)extent->radius * 0.01F;
}

void framing_ground(const struct plan *plan, mat4s turn, struct builtin_state *state)
{
    float half = ground_half_width(&plan->extent);
    state->ground = glms_mat4_mul(turn, glms_scale_uni(ground_frame(&plan->extent), half));
    state->ground_height = ground_height(&plan->extent) / half;
}

static struct viewpoint ground_viewpoint(const struct extent *extent, bool from_below)
{
    mat4s frame = ground_frame(extent);
    float half = ground_half_width(extent), top = ground_height(extent), bottom = top * -1e-3F;
    return (struct viewpoint){
        .view = glms_mat4_inv(frame),
        .projection = glms_ortho(-half, half, -half, half, from_below ? -bottom : -top, from_below ? -top : -bottom),
        .eye = glms_vec3(frame.col[3]),
    };
}

struct viewpoint framing_viewpoint(const struct plan *plan, const struct step *step, int face)
{
    if (step->role == STEP_UNDERSIDE || step->role == STEP_TOPSIDE)
        return ground_viewpoint(&plan->extent, step->role == STEP_UNDERSIDE);
    if (step->role != STEP_PASS || shares_camera(step))
        return plan->viewpoint;
    /* These cameras may see objects that the picture's does not, so their planes leave room. */
    struct extent extent = plan->extent;
    extent.uncertain = true;
    if (pass_gives(step->pass, PASS_CUBE))
        return camera_cube_face(&extent, step->pass->cube, face);
    const struct gpu_target_desc *target = gpu_target_desc(step->target);
    struct view view = view_defaults;
    view.resolution = (struct size){target->width, target->height};
    return camera_viewpoint(&step->pass->camera, &extent, &plan->cloud, &view);
}
