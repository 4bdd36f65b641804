/* The forms that a set of views can take, and the kinds of file that their loaders read. */
#pragma once

#include "app/export/options/channels.h"

enum camera_format { CAMERAS_NERF, CAMERAS_COLMAP, CAMERAS_NERFSTUDIO, CAMERAS_BLENDER, CAMERAS_COUNT };

#define CAMERA_FORMAT_NAMES "nerf|colmap|nerfstudio|blender"

/* In a dataset's units. nerfstudio takes every depth file to hold these, whatever the camera file says. */
#define MILLIMETRE 0.001

/* A project has a folder for each channel, and points to start training from. */
static inline bool dataset_is_project(enum camera_format format)
{
    return format != CAMERAS_NERF;
}

/* In a project. */
const char *dataset_channel_folder(enum channel channel);

/* As channels_settle, with the format's own usual kinds. Refuses what its loaders cannot read. */
bool dataset_settle_channels(enum camera_format format, struct encoding *encoding, struct arena *arena,
                             struct error *err);

/* Whether depth files hold millimetres. */
bool dataset_has_millimetres(enum camera_format format, const struct encoding *encoding);

enum split { SPLIT_TRAIN, SPLIT_VAL, SPLIT_TEST, SPLIT_COUNT };

/* Which part of a set a view is in. Only CAMERAS_BLENDER holds any back, and it needs SPLIT_COUNT views. */
enum split dataset_split(enum camera_format format, size_t frame, size_t count);
