/* A scene's `lights` key. */
#pragma once

#include "config/field.h"
#include "model/light.h"

enum { MAX_LIGHTS = 8 };

struct lights {
    struct light items[MAX_LIGHTS];
    size_t count;
};

field_reader field_lights; /* struct lights */
