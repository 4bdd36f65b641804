/* The `key = value` lines of a preset, and of the files that it has by #include and #reference. */
#pragma once

#include "scene/packages/package.h"

struct setting {
    const char *key, *value;
    struct place place;
};

/* Set `package`, and zero the rest. Settings belong to the package's arena. */
struct config {
    struct package *package;
    struct map chain;  /* the settings of the preset at the end of the first #references, which alone lists passes */
    struct map values; /* those of all the presets, each over the ones that it refers to */
    const char *chain_path;
    struct reach reach; /* of the package's own file */
    const char *top;    /* optional: the highest folder that a path climbs to */
    size_t file_count;
};

/* Reads the package's file. Whether or not it succeeds, config_finish is due. */
bool config_read(struct config *config);
void config_finish(struct config *config);

/* Ends the first line of the text in place, and moves on past it. NULL at the end. */
char *config_cut_line(char **rest);

/* NULL if the key is not there, or has an empty value. */
const struct setting *config_find(const struct map *settings, const char *key);

/* The file that a setting names, which may then be read. NULL if it may not. */
const char *config_path(struct config *config, const struct setting *setting);

/* Leaves `out` as it is for a NULL setting. */
bool config_number(const struct config *config, const struct setting *setting, double *out);

/* `otherwise` for a NULL setting, and for one that is neither true nor false. */
bool config_truth(const struct config *config, const struct setting *setting, bool otherwise);
