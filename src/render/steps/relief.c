/* The depths of points that have neither colours nor normals, by which material/relief.glsl shades them. They are of
 * the whole picture, so that tiles agree, and coarse enough for a scanned surface to close up. */
#include "render/material/relief.h"
#include "render/steps/objects.h"
#include "render/steps/steps.h"

static mat4s turned_view(const struct builtin_state *state)
{
    return glms_mat4_mul(state->viewpoint.view, state->turn);
}

static struct size measure(const struct plan *plan, const void *data, struct size picture)
{
    (void)plan;
    double height = fmax(2 * sqrt(((const struct cloud *)data)->count), 100), scale = fmin(height / picture.height, 1);
    return (struct size){(int)ceil(picture.width * scale), (int)ceil(picture.height * scale)};
}

struct moments {
    double weight, origin[3], sums[3], products[3][3]; /* about the first point, so that they keep their precision */
};

/* An even sample stands for them all. */
static void add_points(struct moments *moments, const struct posed_part *part)
{
    enum { MOST_TAKEN = 20000 };
    size_t rows = part->mesh->vertices.rows, step = rows / MOST_TAKEN + 1;
    for (size_t i = 0; i < rows; i += step, moments->weight += (double)step) {
        vec3s point = glms_mat4_mulv3(part->transform, vec3_at(part->mesh->points, i), 1);
        for (int a = 0; !moments->weight && a < 3; a++)
            moments->origin[a] = point.raw[a];
        for (int a = 0; a < 3; a++) {
            double weighted = (point.raw[a] - moments->origin[a]) * (double)step;
            moments->sums[a] += weighted;
            for (int b = 0; b < 3; b++)
                moments->products[a][b] += weighted * (point.raw[b] - moments->origin[b]);
        }
    }
}

/* As they stand at time 0. */
static struct cloud measure_cloud(const struct instances *instances)
{
    struct moments moments = {0};
    struct arena arena = {0};
    struct pose pose = {0};
    uint32_t posed = 0;
    for (const struct instance *each = instances->items; each < instances->items + instances->count; each++) {
        if (!relief_applies(&instances->groups[each->group].use))
            continue;
        const struct setup_object *given = &instances->objects.items[each->object];
        pose = pose.parts && posed == each->object ? pose : moment_pose(given->object, &given->moment, &arena);
        posed = each->object;
        add_points(&moments, &pose.parts[each->part]);
    }
    arena_finish(&arena);

    struct cloud cloud = {.count = moments.weight};
    double covariance[3][3], trace = 0;
    for (int a = 0; a < 3; a++) {
        cloud.mean.raw[a] = (float)(moments.origin[a] + moments.sums[a] / cloud.count);
        for (int b = 0; b < 3; b++)
            covariance[a][b] = (moments.products[a][b] - moments.sums[a] * moments.sums[b] / cloud.count) / cloud.count;
        trace += covariance[a][a];
    }
    cloud.radius = trace > 0 ? (float)sqrt(trace) : 1;
    for (int i = 0; trace > 0 && i < 9; i++)
        cloud.covariance.raw[i / 3][i % 3] = (float)(covariance[i / 3][i % 3] / trace);
    return cloud;
}

bool relief_add_steps(struct plan *plan, struct error *err)
{
    enum { LONGEST_SIDE = 3072 };
    static const struct builtin uniforms[] = {{"glshot_turnedViewMatrix", turned_view, true, true}, {0}};
    struct step *step = NULL;
    for (size_t i = 0; i < plan->instances->group_count; i++) {
        if (!relief_applies(&plan->instances->groups[i].use))
            continue;
        if (!step) {
            struct cloud cloud = measure_cloud(plan->instances);
            plan->holds_poses = true;
            plan_add_builtins(plan, uniforms);
            step = plan_add_step(plan, &(struct step_desc){STEP_POINT_DEPTH, true,
                                                           .target = {SIZE_OF_PICTURE, .scale = 1, .measure = measure,
                                                                      .longest_side = LONGEST_SIDE, .samples = 1},
                                                           .reruns = AFTER_ANY_FRAME_CHANGE,
                                                           .data = ARENA_CLONE(&plan->arena, cloud)});
        }
        if (!objects_add_group(step, plan->instances, i, (struct draw_style){OUTPUT_OPACITY, .solid = true}, err))
            return false;
    }
    return true;
}
