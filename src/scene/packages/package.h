/* What the readers of packages share. */
#pragma once

#include "glsl/parse/outline.h"
#include "glsl/parse/source.h"
#include "model/assets.h"
#include "scene/passes/pass.h"

#define PACKAGE_MAX_FILE_SIZE (64 * MEBIBYTE)

struct package {
    struct arena *arena;
    struct assets *assets;
    struct warnings *warnings;
    struct error *err;
    const char *path, *text;
    struct source source;   /* with its includes; empty for JSON */
    struct outline outline; /* of that */
    struct object base;     /* as the scene has it */
    struct object picture;  /* starts as a copy of `base` */
    struct pass passes[MAX_PASSES];
    size_t pass_count;
    struct entry *defaults;
    size_t default_count;
    double duration;
    enum chain_kind chain;
};

struct package_kind {
    bool (*recognise)(const struct package *package);
    bool (*read)(struct package *package);
};

extern const struct package_kind package_shadertoy, package_isf, package_vscode, package_transition,
    package_glslsandbox, package_retroarch;

/* Linear, clamped, and without mipmaps. */
extern const struct sampling package_sampling;

/* Reads a shader's lines with the includes that can be found. Returns false if it cannot, with no error filled. */
bool package_read_lines(struct package *package, const char *path, struct source *out);

/* Adds a pass that a copy of the object covers. NULL past the limit. */
struct pass *package_add_pass(struct package *package, const char *name, const struct object *object,
                              enum pixel_format format);

/* An object like the scene's, with one of the fragment shaders in shaders/glshot/hosts/. */
struct object package_own_object(struct package *package, const char *shader);

/* One that copies a pass. */
struct object package_copy_object(struct package *package, const char *pass, struct sampling sampling);

/* Makes the picture a copy of a pass. */
void package_show_pass(struct package *package, const char *name);

void package_add_entry(struct package *package, struct entries *entries, struct entry entry);

/* A uniform's value unless the user gives one. A single value is repeated to fill `size`. */
void package_add_default(struct package *package, const char *name, struct place place, const double *values,
                         size_t count, size_t size);

/* How many numbers a GLSL type holds. */
size_t package_type_size(struct token type);

/* These give an input, for package_add_entry to add to an object's. */
struct entry package_pass_input(struct package *package, const char *name, const char *pass, struct sampling sampling);
struct entry package_bitmap_input(struct package *package, const char *name, struct place place,
                                  const struct bitmap *bitmaps, size_t count);

/* What stands in for an input that is not there. */
enum stand_in { STAND_IN_BLACK, STAND_IN_CLEAR, STAND_IN_KEYBOARD, STAND_IN_SILENCE, STAND_IN_FLAT_WAVE };

/* With a `reason`, which follows the input's name, a shader that reads it gets a warning. */
struct entry package_stand_in(struct package *package, const char *name, struct place place, enum stand_in kind,
                              const char *reason);

/* Whether a file is there. If not, it is noted as looked for. */
bool package_finds(struct package *package, const char *path);
