#include "render/visibility/workspace.h"

#include <math.h>
#include <stdlib.h>

#include "render/visibility/prepare.h"

static void destroy_workspace(void *user)
{
    struct workspace *workspace = user;
    gpu_target_destroy(workspace->varyings);
    gpu_target_destroy(workspace->shaded);
    quad_packer_destroy(workspace->packer);
    framebuffer_finish(&workspace->framebuffer);
    framebuffer_finish(&workspace->front);
    quad_packer_destroy(workspace->channels_packer);
    framebuffer_finish(&workspace->channels);
    image_finish(&workspace->scratch);
    gpu_target_destroy(workspace->depths_target);
    image_finish(&workspace->depths);
    composite_finish(&workspace->compositor);
    free(workspace);
}

/* A short batch stays in the CPU's cache on its way through the driver. A tall one has a tile for each of several
 * threads, but a small picture has too few of those to be packed while others are shaded. Coarse shading merges only
 * within a batch, so its batches must not depend on the threads. */
static int batch_rows(const struct graph *graph)
{
    enum { LLVMPIPE_TILE = 64 };
    if (graph->plan->setup->view.coarse || (graph->threads && !graph->small))
        return BAND_HEIGHT;
    return (int)fmin(LLVMPIPE_TILE * fmax(graph->threads - 1, 1), BAND_HEIGHT);
}

bool workspace_fit(struct graph *graph, struct error *err)
{
    struct device *device = graph_device(graph);
    struct visibility_graph *prepared = graph->prepared;
    if (!device->workspace) {
        device->workspace = memory_zeroed(1, sizeof(struct workspace));
        device->destroy_workspace = destroy_workspace;
    }
    struct workspace *workspace = device->workspace;
    workspace->packer = workspace->packer ? workspace->packer : quad_packer_create();
    struct gpu_target_desc band = {BAND_WIDTH, batch_rows(graph), 1, FORMAT_RGBA32F}, bands = band;
    bands.height = (int)fmax(prepared->bands * BAND_HEIGHT,
                             workspace->varyings ? gpu_target_desc(workspace->varyings)->height : 0);
    bool made;
    if (!device_fit_target(device, &workspace->varyings, &bands, &made, err))
        return false;
    prepared->varyings.uploaded = gpu_target_texture(workspace->varyings, 0);
    return device_fit_target(device, &workspace->shaded, &band, &made, err);
}
