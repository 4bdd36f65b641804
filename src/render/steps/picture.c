/* The step that draws the picture itself. */
#include "render/steps/objects.h"
#include "render/steps/steps.h"

/* Why its mesh does not say where it shows; or NULL. A backdrop is under everything. */
static const char *find_obstacle(const struct object *object, bool first)
{
    if (object_is_fullscreen(object))
        return first || object_gives(object, OBJECT_DEPTH) ? NULL : "covers the picture";
    if (object_places_vertices(object))
        return "places its own vertices";
    bool invisible = object->state.hidden == ALL_HIDDEN;
    return !invisible && (object->depth != DEPTH_ON || object->state.depth.given || object->state.stencil.on)
               ? "has its own depth or stencil test"
               : NULL;
}

static bool passes_want_edges(const struct setup *setup)
{
    bool wanted = setup->view.pass && setup->view.edges;
    for (size_t pass = 0; !setup->view.edges && pass < setup->passes.count; pass++)
        for (size_t i = 0; i < setup->pass_objects[pass].count; i++)
            wanted |= setup->pass_objects[pass].items[i].view.edges;
    return wanted;
}

static void plan_edges(struct plan *plan, const struct step *step)
{
    const struct instance_group *groups = plan->instances->groups, *end = groups + plan->instances->group_count;
    bool wanted = false;
    for (const struct instance_group *group = groups; group < end; group++) {
        const struct material_use *use = &group->use;
        wanted |= use->view->edges;
        if (use->view->edges && use->view->shading != SHADING_WIREFRAME && !object_is_fullscreen(use->object) &&
            mesh_has_surface(&use->surface->mesh))
            plan->edges_step = step;
    }
    for (const struct instance_group *group = groups; plan->edges_step && group < end; group++) {
        const char *obstacle = find_obstacle(group->use.object, group == groups);
        if (obstacle && mesh_has_surface(&group->use.surface->mesh))
            warnings_note(&plan->warnings, WARNING_PART_LEFT_OUT, group->use.object->place,
                          "leave out `edges`, or that object", "an object %s, so edges are not right where it shows",
                          obstacle);
    }
    if ((wanted && !plan->edges_step) || passes_want_edges(plan->setup))
        warnings_note(
            &plan->warnings, WARNING_SETTING_UNUSED, IN_FILE(plan->setup->scene->path), "leave it out",
            "the setting `edges` is for the picture's own triangles, and not for a pass, points, lines or a wireframe");
}

bool picture_add_steps(struct plan *plan, struct error *err)
{
    enum image_format format = plan->outputs.colour_format;
    bool linear = format == IMAGE_FLOAT;
    /* Floats are painted, or handed over as they are. */
    format = plan->setup->view.show_nan || plan->instrumentation.values ? IMAGE_FLOAT : format;
    struct step_desc desc = {
        "picture",
        true,
        .target = {SIZE_OF_WINDOW, .enlarged = true, .format = format == IMAGE_8_BIT ? FORMAT_RGBA8 : FORMAT_RGBA32F},
        .framed = true,
        .output = true,
        .channel = CHANNEL_COLOR,
        .image_format = format,
        .use = USE_WHOLE};
    desc.target.clear =
        linear ? view_linear_background(&plan->setup->view) : vec4_premultiplied(plan->setup->view.background.colour);
    struct step *step = plan_add_step(plan, &desc);
    plan_edges(plan, step);
    return (plan_is_traced(plan) ||
            (environment_add_backdrop(plan, step, linear, err) && ground_shadow_add_ground(plan, step, linear, err))) &&
           objects_add_all(step, plan->instances, (struct draw_style){linear ? OUTPUT_LINEAR : OUTPUT_DISPLAY}, err);
}
