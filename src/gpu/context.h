/* A GL context from one of the back ends. */
#pragma once

#include "gpu/gpu.h"

typedef void (*context_function)(void);

struct context {
    void *display, *handle;
    int device; /* -1 if the back end does not number it */
    bool software, desktop;
    bool own_driver, gpus_hidden;
    char passed_over[256]; /* as in struct gpu_info */
    uint8_t window[4];     /* OSMesa insists on one, which is never drawn to */
    context_function (*lookup)(const char *name);
    /* Makes the context current on the calling thread, or lets go of it. */
    bool (*bind)(struct context *context, bool current);
    void (*destroy)(struct context *context);
};

/* On failure, each adds its reasons to the error's detail. */
bool egl_open(struct context *context, struct gpu_choice choice, bool desktop, struct error *err);
bool osmesa_open(struct context *context, struct error *err);

/* By its GL_RENDERER. */
bool context_is_software(const char *renderer);
