#include "render/visibility/channels.h"

#include <stdlib.h>

#include "render/visibility/geometry.h"
#include "render/visibility/workspace.h"

static void *draw(void *user)
{
    struct shade_request *request = user;
    geometry_clear(request->frame, request->graph->plan->outputs.channels);
    shade_instances(request);
    return NULL;
}

bool channels_start(struct channels_run *run, struct graph *graph, const struct graph_step *step, struct frame *frame,
                    bool threaded, struct error *err)
{
    struct workspace *workspace = graph_device(graph)->workspace;
    struct rect whole = {0, 0, step->fitted.width, step->fitted.height};
    for (enum channel c = CHANNEL_DEPTH; c < CHANNEL_COUNT; c++) {
        if (!(graph->plan->outputs.channels & CHANNEL_BIT(c)))
            continue;
        if (!image_allocate(&frame->images[c], whole.width, whole.height, channel_format(c), err))
            return false;
        framebuffer_begin(&workspace->channels, &frame->images[c], 1); /* any will do */
    }
    workspace->channels.colourless = true;
    workspace->channels_packer = workspace->channels_packer ? workspace->channels_packer : quad_packer_create();
    struct shade_request *request = &run->request;
    *request = (struct shade_request){
        graph, step, graph_step_state(graph, step), .framebuffer = &workspace->channels, .area = whole, .frame = frame};
    request->instances = posing_list(&graph->posing, step->planned, &request->state, &request->count);
    run->threaded = threaded && pthread_create(&run->thread, NULL, draw, request) == 0;
    return true;
}

void channels_finish(struct channels_run *run)
{
    if (run->threaded)
        pthread_join(run->thread, NULL);
    else
        draw(&run->request);
    free((void *)run->request.instances);
}
