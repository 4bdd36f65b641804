/* Values by name: uniforms, defines, textures and the like. */
#pragma once

#include "config/field.h"
#include "glsl/request.h"
#include "model/texture.h"

struct entry {
    const char *name;
    struct place place;
    /* Which of these is set follows from the list that the entry is in. */
    const char *text;
    struct numbers numbers;
    const struct texture *texture;
    bool is_parameter; /* it stands in for an input that a package leaves to its user */
    bool shows_source; /* it is a pass's copy of the picture that a chain filters, and is sampled as that is */
    bool is_table;     /* it is a package's input whose values are taken as they are stored */
    bool is_optional;  /* it is a pattern that many models share, so one of them may lack a match */
};

/* Where a name stands twice, the first counts. */
struct entries {
    const struct entry *items;
    size_t count;
};

const struct entry *entries_find(const struct entries *entries, const char *name);

/* All of `over`, then those of `under` that it does not name. The list is `under`'s or the arena's. */
struct entries entries_merge(struct arena *arena, struct entries over, struct entries under);

/* A copy that points only into the arena. */
struct entries entries_copy(const struct entries *entries, struct arena *arena);

/* Adds all that the entries say to a digest and, with `places`, where they were written. */
struct digest entries_digest(struct digest before, const struct entries *entries, bool places);

/* The names and their texts, for a shader's request. */
struct glsl_names entries_as_names(const struct entries *entries, struct arena *arena);

/* Fills in the value of an entry whose name and place are set. */
typedef bool entry_reader(struct reader *reader, const struct node *node, struct entry *entry);

/* Reads a map of names over what `out` already holds. */
bool entries_read(struct reader *reader, const struct node *map, entry_reader *read, struct entries *out);

/* Field readers that write a struct entries. */
field_reader field_uniforms; /* numbers; maps and lists of maps become `light.color` and `lights[0].color` */
field_reader field_defines;  /* text */
field_reader field_names;    /* text */
field_reader field_folders;  /* names alone, from a path or a list of them */
field_reader field_patterns; /* names alone, from a text or a list of them */
