/* The files that one shot is drawn from. They are found with no GL, and whatever other shots were drawn before. */
#pragma once

#include "scene/setup.h"

/* Adds each that is named, read or looked for, perhaps more than once. `setup` is the shot's. Returns false if a shader
 * or one of its includes is missing. */
bool shot_list_files(struct scene *scene, const struct shot *shot, const struct setup *setup, struct strings *files);
