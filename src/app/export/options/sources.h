/* The scenes and models that a command names. */
#pragma once

#include "scene/objects/entry.h"

struct source {
    const char *given;  /* as the user named it, or as it was found in a folder */
    const char *path;   /* NULL if there is no such scene */
    const char *folder; /* what {dir} stands for */
    const char *root;   /* optional: the folder that was typed or listed, if it was found under one */
    bool found;         /* in a folder */
    const char
        *image; /* optional: one of a folder of them, which the scene is drawn for and its output is named after */
    struct entries textures; /* with an image: it, and the flags' others */
};

/* A zeroed list is empty and ready. */
struct sources {
    struct source *items;
    size_t count;
    bool many;         /* the command names a folder, a list or several scenes, however many that comes to */
    bool with_shaders; /* set first: a folder stands for its bare shaders too */
    struct arena arena;
};

/* `list` is the optional path of a file with more names, one a line, or "-" for standard input. */
bool sources_gather(struct sources *sources, const struct strings *names, const char *list, struct error *err);

/* Puts in place of each source one for each image under the folder, which is fed to the sampler. */
bool sources_multiply(struct sources *sources, const char *sampler, const char *folder, struct entries textures,
                      struct error *err);
void sources_finish(struct sources *sources);
