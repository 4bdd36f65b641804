#include "render/graph/link/sources.h"

#include <string.h>

const char *link_first_word(struct arena *arena, const char *name)
{
    return arena_strndup(arena, name, strcspn(name, ".["));
}

struct place link_place(const struct graph_draw *draw, const char *name, struct arena *arena)
{
    struct place place = glsl_find(&draw->shader->glsl, link_first_word(arena, name));
    return place.file ? place : IN_FILE(draw->shader->glsl.path);
}

enum gpu_texel link_texel(enum pixel_format format)
{
    enum number_kind kind = format_facts[format].kind;
    return kind == NUMBER_INT ? GPU_TEXEL_INT : kind == NUMBER_UINT ? GPU_TEXEL_UINT : GPU_TEXEL_FLOAT;
}

const char *link_texel_prefix(enum gpu_texel texel)
{
    return texel == GPU_TEXEL_INT ? "i" : texel == GPU_TEXEL_UINT ? "u" : "";
}
