/* The step that draws the picture itself. */
#include "render/steps/objects.h"
#include "render/steps/steps.h"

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
    return environment_add_backdrop(plan, step, linear, err) && ground_shadow_add_ground(plan, step, linear, err) &&
           objects_add_all(step, plan->instances, (struct draw_style){linear ? OUTPUT_LINEAR : OUTPUT_DISPLAY}, err);
}
