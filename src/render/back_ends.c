#include "render/back_ends.h"

#include "render/gl/forward.h"
#include "render/gl/panes.h"
#include "render/trace/support.h"
#include "render/trace/trace.h"
#include "render/visibility/composite.h"
#include "render/visibility/mixed.h"
#include "render/visibility/visibility.h"

const struct back_end *back_ends_choose(const struct plan *plan, const struct gpu_info *gpu)
{
    static const struct back_end *const quickest_first[] = {&visibility_back_end, &mixed_back_end};
    if (plan_is_traced(plan) && plan->outputs.channels == CHANNEL_BIT(CHANNEL_COLOR))
        return &trace_back_end;
    bool forward = plan->setup->view.forward || panes_are_stacked(plan);
    for (size_t i = 0; !forward && i < COUNT_OF(quickest_first); i++)
        if (quickest_first[i]->suits(plan, gpu))
            return quickest_first[i];
    return &forward_back_end;
}

bool back_ends_check(struct plan *plan, struct error *err)
{
    return !plan_is_traced(plan) || support_check(plan->setup, &plan->warnings, err);
}

bool back_ends_choose_alike(const struct gpu_info *a, const struct gpu_info *b)
{
    return a->llvmpipe == b->llvmpipe && composite_is_possible(a) == composite_is_possible(b);
}

bool back_ends_prepare(struct graph *graph, struct error *err)
{
    graph_add_steps(graph);
    for (struct graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++) {
        bool taken = !graph->back_end->takes || graph->back_end->takes(step->planned);
        bool traced = plan_is_traced(graph->plan) && trace_back_end.takes(step->planned);
        step->back_end = traced ? &trace_back_end : taken ? graph->back_end : &forward_back_end;
        if (!step->desc.bake && !step->back_end->prepare(graph, step, err))
            return false;
    }
    if (graph->back_end->prepared)
        graph->back_end->prepared(graph);
    return true;
}
