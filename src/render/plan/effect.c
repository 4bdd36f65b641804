#include "render/plan/effect.h"

#include <string.h>

static struct entry *add_entry(struct effect *effect, struct entries *list, const char *name)
{
    /* The room is a multiple of this, so it need not be stored. */
    enum { GROWTH = 16 };
    if (list->count % GROWTH == 0) {
        struct entry *larger = arena_zeroed(effect->arena, list->count + GROWTH, sizeof *larger);
        list->items = list->count ? memcpy(larger, list->items, list->count * sizeof *larger) : larger;
    }
    struct entry *entry = (struct entry *)&list->items[list->count++];
    entry->name = name;
    return entry;
}

void effect_define(struct effect *effect, const char *name, const char *text)
{
    add_entry(effect, &effect->defines, name)->text = text;
}

void effect_define_if(struct effect *effect, const char *name, bool wanted)
{
    if (wanted)
        effect_define(effect, name, "1");
}

void effect_set_floats(struct effect *effect, const char *name, const float *values, size_t count)
{
    double *numbers = arena_zeroed(effect->arena, count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = values[i];
    add_entry(effect, &effect->uniforms, name)->numbers = (struct numbers){numbers, count, false};
}

void effect_set_number(struct effect *effect, const char *name, double value)
{
    effect_set_floats(effect, name, &(float){(float)value}, 1);
}

void effect_set_texture(struct effect *effect, const char *name, struct texture texture)
{
    add_entry(effect, &effect->textures, name)->texture = ARENA_CLONE(effect->arena, texture);
}

struct texture effect_step_texture(const char *step, bool depth)
{
    return (struct texture){.pass = step, .built_in = true, .depth = depth, .sampling.wrap = {WRAP_CLAMP, WRAP_CLAMP}};
}
