#include "app/jobs/cores.h"

#include "api/driver_options.h"
#include "base/system/machine.h"

/* A GPU runs one context at a time, and each costs time to start and hundreds of megabytes. */
enum { GPU_CONTEXTS = 4 };

int cores_share(struct pool_options *pool, struct gpu_choice choice, bool slow_encoder, size_t tasks)
{
    int cores = machine_cores(), asked = pool->jobs;
    pool->jobs = asked ? asked : cores;
    pool->jobs = tasks && tasks < (size_t)pool->jobs ? (int)tasks : pool->jobs;
    /* Only a context can tell that there is a driver for the GPU. A worker that gets software asks for the others. */
    if (!asked && pool->jobs > GPU_CONTEXTS && !slow_encoder && driver_options_may_get_gpu(choice))
        pool->first_jobs = GPU_CONTEXTS;
    int sharing = pool->first_jobs ? pool->first_jobs : pool->jobs;
    return (cores + sharing - 1) / sharing;
}

/* Workers beat the driver's threads, which leave vertices to one. Those get only the cores left over. */
struct render_options cores_render_options(const struct pool_options *pool, struct gpu_choice choice)
{
    int threads = machine_cores() / pool->jobs;
    choice.threads = threads > 1 ? threads : 0;
    return (struct render_options){choice, driver_options_may_get_gpu(choice)};
}
