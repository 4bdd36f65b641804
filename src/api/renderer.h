/* A caller's renderer: the engine's, on a thread of its own. */
#pragma once

#include "api/call.h"
#include "render/renderer.h"

typedef bool renderer_job(struct renderer *renderer, void *user, struct error *err);

/* Starts the renderer if it has to, and waits for it to do the job. Other jobs wait their turn. */
bool renderer_run(struct glshot_renderer *renderer, renderer_job *job, void *user, struct error *err);
