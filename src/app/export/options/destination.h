/* What -o means: the kind of output, and the names of each item's files. */
#pragma once

#include "app/export/options/options.h"
#include "app/export/options/pattern.h"
#include "app/export/options/sources.h"
#include "app/export/write/sink.h"

struct destination {
    const struct export_options *options;
    const struct sink_kind *sink; /* NULL where each frame has files of its own */
    const char *text;
    struct numbered pattern; /* of the text */
    bool is_folder, many;
    bool is_stream; /* a pipe, a device, or standard output */
    enum output_name naming;
    struct encoding encoding; /* settled */
};

/* Checks the options against each other, and that no two sources share an output. */
bool destination_plan(struct destination *destination, const struct export_options *options,
                      const struct sources *sources, struct arena *arena, struct warnings *warnings, struct error *err);

/* Where one item goes. */
struct target {
    const char *path; /* a file, a pattern or a folder */
    struct numbered frames;
};

/* `shot` and `variant` may be NULL. No name leads out of the folder that -o starts with. */
struct target destination_target(const struct destination *destination, const struct source *source, const char *shot,
                                 const char *variant, struct arena *arena);

/* Refuses a target that is among those `claimed`, and otherwise adds it for `owner`, which must outlive the map. */
bool destination_claim(struct map *claimed, const struct target *target, const char *owner, struct error *err);
