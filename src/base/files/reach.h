/* Which files a path that is written in a file may lead to. docs/paths.md states the rule, and reach_allows applies it.
 * Every file of a scene is read through base/files/inputs.h, which asks it. */
#pragma once

#include "base/files/file.h"

#define PROJECT_FILE "glshot.yaml"
#define SCENES_FOLDER "scenes"

/* What the user allows. */
struct reach_options {
    struct strings folders;      /* from --allow-read */
    const struct strings *typed; /* optional: files and folders that flags name */
    /* Optional: a folder that holds a copy of another, partly as links. Its files are judged by the other's paths. */
    const char *copy, *original;
    file_reader *read; /* optional: reads what is allowed, in place of file_read */
};

/* A zeroed reach allows nothing. */
struct reach {
    const struct reach_options *options; /* optional */
    struct strings roots;                /* absolute, with links resolved */
    struct strings beside; /* the same, of folders whose textures/ and materials/ are allowed, in any letter case */
};

/* Adds a folder with all that is under it, or one file. */
void reach_add(struct reach *reach, const char *path);

/* Adds what a scene, a shader or a package at this path may name. */
void reach_add_scene(struct reach *reach, const char *path);

/* The same for a model. */
void reach_add_model(struct reach *reach, const char *path);

/* The file need not exist. */
bool reach_allows(const struct reach *reach, const char *path);

/* The same, with an error that names the flag which would allow it. */
bool reach_check(const struct reach *reach, const char *path, struct error *err);

/* For a file that a search of `folder` has found: a link there may not lead out of that folder and its project. */
bool reach_check_found(const struct reach_options *options, const char *folder, const char *path, struct error *err);

void reach_finish(struct reach *reach);
