/* The step that draws the picture itself. */
#include "render/steps/objects.h"
#include "render/steps/steps.h"

static void plan_edges(struct plan *plan, const struct step *step)
{
    const struct object *unknown = NULL;
    bool wanted = false;
    for (size_t i = 0; i < plan->instances->group_count; i++) {
        const struct material_use *use = &plan->instances->groups[i].use;
        wanted |= use->view->edges;
        if (object_is_fullscreen(use->object) || !mesh_has_surface(&use->surface->mesh))
            continue;
        unknown = object_places_vertices(use->object) ? use->object : unknown;
        plan->edges_step = use->view->edges ? step : plan->edges_step;
    }
    if (plan->edges_step && unknown)
        warnings_note(
            &plan->warnings, WARNING_PART_LEFT_OUT, unknown->place,
            "leave out `edges`, or the object's vertex shader, instances and buffers",
            "an object places its own vertices, so it gets no edges, and hides others' only where its mesh is");
    else if (wanted && !plan->edges_step)
        warnings_note(&plan->warnings, WARNING_SETTING_UNUSED, IN_FILE(plan->setup->scene->path), "leave it out",
                      "the setting `edges` is for meshes of triangles, and there is none");
}

bool picture_add_steps(struct plan *plan, struct error *err)
{
    enum image_format format = plan->outputs.colour_format;
    bool linear = format == IMAGE_FLOAT;
    format = plan->setup->view.show_nan ? IMAGE_FLOAT : format; /* until they have been painted */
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
    return environment_add_backdrop(plan, step, linear, err) && ground_shadow_add_ground(plan, step, linear, err) &&
           objects_add_all(step, plan->instances, (struct draw_style){linear ? OUTPUT_LINEAR : OUTPUT_DISPLAY}, err);
}
