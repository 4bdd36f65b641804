#include "render/steps/steps.h"

#include "render/steps/translucency.h"

bool steps_build(struct plan *plan, struct error *err)
{
    /* In the order of running. */
    static const struct {
        bool (*add)(struct plan *plan, struct error *err);
        bool for_colour; /* no other channel needs it */
        bool if_traced;  /* paths do not do its work */
    } kinds[] = {
        {environment_add_steps},          {passes_add_steps},
        {environment_add_steps_for_pass}, {ground_shadow_add_steps, true},
        {shadow_maps_add_steps, true},    {occlusion_add_steps, true},
        {relief_add_steps, true},         {glass_add_steps, true},
        {picture_add_steps, true, true},  {channels_add_steps, false, true},
    };
    plan->instances = instances_make(plan->setup, plan->setup->objects, plan->cache, &plan->arena);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if ((!kinds[i].for_colour || plan->outputs.channels & CHANNEL_BIT(CHANNEL_COLOR)) &&
            (kinds[i].if_traced || !plan_is_traced(plan)) && !kinds[i].add(plan, err))
            return false;
    for (size_t i = 0; i < plan->step_count; i++)
        translucency_settle(plan->steps[i]);
    return true;
}
