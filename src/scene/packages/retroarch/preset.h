/* A RetroArch preset as plain data. */
#pragma once

#include "scene/packages/retroarch/config.h"

enum {
    PRESET_EARLIER_FRAMES = 7,
    /* The source, its earlier frames and the feedback each take a pass too. */
    PRESET_MAX_PASSES = MAX_PASSES - PRESET_EARLIER_FRAMES - 2,
    PRESET_MAX_TEXTURES = 64,
};

struct preset_pass {
    const char *path;
    struct place place;       /* where that is named */
    const char *alias;        /* optional */
    struct sampling sampling; /* of its input, wherever that is read */
    struct pass_scale scales[2];
    enum pixel_format format;
    double frame_period; /* 0 for none */
};

struct preset_texture {
    const char *name, *path;
    struct place place;
    struct sampling sampling;
};

struct retroarch_preset {
    struct preset_pass passes[PRESET_MAX_PASSES];
    int pass_count;
    struct preset_texture textures[PRESET_MAX_TEXTURES];
    int texture_count;
    int feedback_pass; /* -1 for none */
};

/* Each fills a zeroed preset. */
bool preset_read(struct retroarch_preset *preset, struct config *config);
void preset_of_shader(struct retroarch_preset *preset, const char *path, struct place place);

/* Whether the pass has a texture of its own. The last one may draw the picture instead. */
bool preset_has_target(const struct retroarch_preset *preset, int pass);

/* How a pass reads its input. One past the last stands for the copy to the picture. */
struct sampling preset_sampling(const struct retroarch_preset *preset, int pass);
