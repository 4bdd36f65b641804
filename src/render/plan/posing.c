#include "render/plan/posing.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "scene/cameras/world.h"

static mat4s turn_of(const struct posing *posing)
{
    return camera_turn(&posing->framing.extent, world_angle(&posing->view));
}

unsigned posing_begin(struct posing *posing, const struct view *view, struct window window)
{
    const struct view *old = &posing->view;
    const struct setup *setup = posing->plan->setup;
    const struct scene_edits edits = scene_count_edits(setup->scene);
    bool edited = memcmp(&posing->edits, &edits, sizeof edits) != 0;
    posing->edits = edits;
    posing->framing.ready &= !edited;
    bool moved =
        old->angle != view->angle || !view_same_camera(old, view) || (setup->model_camera && old->time != view->time);
    unsigned changes = (old->time != view->time || old->fps != view->fps ? AFTER(CHANGE_TIME) : 0) |
                       (edited ? AFTER(CHANGE_EDIT) : 0) |
                       (framing_update(&posing->framing, posing->plan, view) ? AFTER(CHANGE_EXTENT) : 0) |
                       (moved ? AFTER(CHANGE_VIEW) : 0) |
                       (memcmp(&posing->window, &window, sizeof window) != 0 ? AFTER(CHANGE_WINDOW) : 0);
    posing->view = *view;
    posing->window = window;
    lighting_place(setup, &posing->framing.camera, view->time, turn_of(posing), &posing->lighting);
    if (changes & AFTER_ANY_FRAME_CHANGE) {
        depth_planes_finish(&posing->planes);
        const struct instances *instances = posing->plan->instances;
        if (depth_planes_wanted(posing->plan, &posing->framing))
            depth_planes_fit(&posing->planes, instances, posing_objects(posing, instances), &posing->framing,
                             turn_of(posing));
    }
    return changes;
}

static bool has_narrowed_planes(const struct posing *posing, const struct step *step)
{
    return posing->planes.narrowed && step->desc.built_in && !step->desc.camera.place;
}

void posing_end(struct posing *posing)
{
    map_finish(&posing->poses, NULL);
    arena_finish(&posing->arena);
}

struct builtin_state posing_state(const struct posing *posing, const struct step *step, struct size size)
{
    const struct view *view = &posing->view;
    bool windowed = step->desc.target.sizing == SIZE_OF_WINDOW;
    struct builtin_state state = {
        .time = view->time,
        .frame = view_frame(view),
        .fps = view->fps,
        .size = windowed ? view->resolution : size,
        .window = windowed ? step_window(&step->desc.target, posing->window) : window_whole(size),
        .picture = view->resolution,
        .setup = posing->plan->setup,
        .extent = &posing->framing.extent,
        .lighting = &posing->lighting,
        .turn = step->desc.camera.unturned ? camera_turn(&posing->framing.extent, 0) : turn_of(posing),
    };
    state.viewpoint = framing_viewpoint(&posing->framing, step, size, &state, 0);
    if (has_narrowed_planes(posing, step))
        camera_set_depth_terms(&state.viewpoint.projection, posing->planes.terms);
    return state;
}

const struct pose *posing_objects(struct posing *posing, const struct instances *instances)
{
    void **slot = map_slot(&posing->poses, &instances, sizeof(void *));
    if (*slot)
        return *slot;
    struct pose *poses = arena_zeroed(&posing->arena, instances->objects.count, sizeof *poses);
    for (size_t i = 0; i < instances->objects.count; i++) {
        const struct setup_object *given = &instances->objects.items[i];
        struct moment moment = moment_at(given->moment, posing->view.time);
        struct object object = *given->object;
        object.model = instances->models[i];
        poses[i] = moment_pose(&object, &moment, &posing->arena);
    }
    return *slot = poses;
}

struct sorted_instance {
    struct posed_instance instance;
    float depth;
    size_t index; /* it breaks ties */
};

/* A list being made. */
struct order {
    struct posed_instance *items;
    struct sorted_instance *sorted;
    size_t count, sorted_count;
    mat4s to_eye;
    const vec2s *depth_terms; /* optional: for each of the list's instances */
};

static void add_instance(struct order *order, const struct draw *draw, const struct posed_part *part, uint32_t id,
                         const vec2s *depth_terms)
{
    struct posed_instance instance = {draw, part, id, draw->cull, depth_terms};
    if (draw->phase != PHASE_FIRST) {
        size_t index = order->sorted_count;
        float depth = draw->phase == PHASE_WIREFRAME_FACES ? FLT_MAX : INFINITY;
        *ARRAY_PUSH(order->sorted, order->sorted_count) = (struct sorted_instance){instance, depth, index};
        return;
    }
    if (!draw->sorted) {
        *ARRAY_PUSH(order->items, order->count) = instance;
        return;
    }
    float depth = glms_mat4_mulv3(glms_mat4_mul(order->to_eye, part->transform), draw->centre, 1).z;
    if (draw->layered) {
        size_t index = order->sorted_count;
        *ARRAY_PUSH(order->sorted, order->sorted_count) = (struct sorted_instance){instance, depth, index};
        return;
    }
    /* The far side of a two-sided surface goes first. */
    for (int far = draw->cull == CULL_NONE && mesh_has_surface(draw->mesh); far >= 0; far--) {
        size_t index = order->sorted_count;
        instance.cull = far ? CULL_FRONT : draw->cull == CULL_NONE ? CULL_BACK : draw->cull;
        *ARRAY_PUSH(order->sorted, order->sorted_count) = (struct sorted_instance){instance, depth, index};
    }
}

static int in_list_order(const void *a, const void *b)
{
    return ((const struct sorted_instance *)a)->index < ((const struct sorted_instance *)b)->index ? -1 : 1;
}

static int further_first(const void *a, const void *b)
{
    const struct sorted_instance *first = a, *second = b;
    if (first->depth != second->depth)
        return first->depth < second->depth ? -1 : 1;
    return in_list_order(a, b);
}

static void add_groups(struct order *order, const struct draw *draws, const struct draw *end,
                       const struct instances *instances, const struct pose *poses)
{
    const struct draw **firsts = memory_zeroed(instances->group_count, sizeof(void *));
    for (const struct draw *draw = end; draw-- > draws;)
        firsts[draw->group - instances->groups] = draw;
    for (const struct instance *each = instances->items; each < instances->items + instances->count; each++)
        for (const struct draw *draw = firsts[each->group];
             draw && draw < end && draw->group == &instances->groups[each->group]; draw++)
            add_instance(order, draw, &poses[each->object].parts[each->part], each->id,
                         order->depth_terms ? &order->depth_terms[each - instances->items] : NULL);
    free(firsts);
}

struct posed_instance *posing_list(struct posing *posing, const struct step *step, const struct builtin_state *state,
                                   size_t *count)
{
    const struct draw_list *list = &step->list;
    struct order order = {.to_eye = glms_mat4_mul(state->viewpoint.view, state->turn)};
    order.depth_terms = has_narrowed_planes(posing, step) ? posing->planes.by_instance : NULL;
    size_t quads = 0;
    for (; quads < list->count && !list->draws[quads].group; quads++) {
        const struct surface *surface = list->draws[quads].given->object->model->parts->surface;
        struct posed_part part = {surface, &surface->mesh, glms_mat4_identity()};
        add_instance(&order, &list->draws[quads], ARENA_CLONE(&posing->arena, part), 0, NULL);
    }
    if (quads < list->count)
        add_groups(&order, list->draws + quads, list->draws + list->count, list->instances,
                   posing_objects(posing, list->instances));
    if (order.sorted_count)
        qsort(order.sorted, order.sorted_count, sizeof *order.sorted, further_first);
    /* The back end orders each run of layered ones, and needs the list's order for those at one depth. */
    for (size_t first = 0, end = 0; first < order.sorted_count; first = ++end) {
        while (end < order.sorted_count && order.sorted[end].instance.draw->layered)
            end++;
        qsort(order.sorted + first, end - first, sizeof *order.sorted, in_list_order);
    }
    for (size_t i = 0; i < order.sorted_count; i++)
        *ARRAY_PUSH(order.items, order.count) = order.sorted[i].instance;
    free(order.sorted);
    *count = order.count;
    return order.items;
}

void posing_select(struct builtin_state *state, const struct posed_instance *instance)
{
    state->model = glms_mat4_mul(state->turn, instance->part->transform);
    state->id = instance->id;
    if (instance->depth_terms)
        camera_set_depth_terms(&state->viewpoint.projection, *instance->depth_terms);
}

struct pinhole posing_camera(const struct posing *posing)
{
    return world_pinhole(posing->plan->setup, &posing->framing.viewpoint, turn_of(posing), posing->view.resolution);
}

void posing_finish(struct posing *posing)
{
    posing_end(posing);
    depth_planes_finish(&posing->planes);
    framing_finish(&posing->framing);
}
