#include <stdlib.h>

#include "api/image.h"
#include "api/settings.h"
#include "compare/diff.h"
#include "compare/pair.h"

struct owned_comparison {
    struct glshot_comparison comparison;
    struct arena arena;
};

/* What a side may point to. */
struct pixels {
    struct image image;
    struct encode_options notes;
};

static bool read_side(const struct glshot_image *given, const char *name, struct side *side, struct pixels *pixels,
                      struct error *err)
{
    struct glshot_image own;
    if (!call_read_struct(given, &own, sizeof own, name, err))
        return false;
    side_use(side, own.path, file_read);
    if (own.path)
        return !own.data || error_at(err, NOWHERE, "`%s` has both pixels and a path", name);
    note_set(&pixels->notes, NOTE_ORIGIN, own.origin);
    side->drawn = &pixels->image;
    side->notes = &pixels->notes;
    return image_from_caller(&own, &pixels->image, err);
}

static bool read_tolerance(const struct glshot_settings *settings, struct tolerance *out, struct call *call)
{
    struct tolerance_settings given = {0};
    if (!settings_read(settings, &(struct reader){&call->arena, &call->err}, "a tolerance",
                       (struct field_set[]){{tolerance_fields, &given, &given.given}, {0}}) ||
        !tolerance_check(&given, IN_FILE(""), &call->err))
        return false;
    *out = tolerance_default;
    tolerance_overlay(out, &given, &call->arena);
    return true;
}

static bool publish(const struct pair *pair, const struct warnings *warnings, struct owned_comparison *made,
                    struct error *err)
{
    const struct comparison *found = &pair->comparison;
    struct buffer message = {0};
    pair_describe(pair, &message);
    for (size_t i = 0; i < warnings->count; i++)
        buffer_printf(&message, "\n%s", call_describe(&warnings->items[i], &made->arena));
    made->comparison = (struct glshot_comparison){pair->match,
                                                  arena_adopt(&made->arena, buffer_take(&message)),
                                                  tolerance_mode_names[found->tolerance.mode],
                                                  found->score,
                                                  found->differing,
                                                  found->max_delta,
                                                  found->same_size ? found->psnr : 0};
    struct image diff = {0};
    if ((found->differing || !found->same_size) &&
        !diff_draw(side_image(&pair->sides[SIDE_EXPECTED]), found, &diff, err))
        return false;
    made->comparison.diff = diff.data ? image_to_caller(&diff, 4, &made->arena) : NULL;
    return true;
}

static bool compare(struct pair *pair, const struct tolerance *tolerance, struct owned_comparison *made,
                    struct error *err)
{
    struct warnings warnings = {0};
    const struct error *failure = pair_compare(pair, tolerance, &warnings);
    if (failure)
        *err = *failure;
    bool ok = !failure && publish(pair, &warnings, made, err);
    warnings_finish(&warnings);
    return ok;
}

struct glshot_comparison *glshot_compare(const struct glshot_image *actual, const struct glshot_image *expected,
                                         const struct glshot_settings *settings, struct glshot_error **error)
{
    struct call call;
    struct pair pair = {0};
    struct pixels pixels[2] = {0};
    struct tolerance tolerance;
    struct owned_comparison *made = memory_zeroed(1, sizeof *made);
    call_begin(&call);
    bool ok = read_side(actual, "actual", &pair.sides[SIDE_ACTUAL], &pixels[SIDE_ACTUAL], &call.err) &&
              read_side(expected, "expected", &pair.sides[SIDE_EXPECTED], &pixels[SIDE_EXPECTED], &call.err) &&
              read_tolerance(settings, &tolerance, &call) && compare(&pair, &tolerance, made, &call.err);
    pair_finish(&pair);
    image_finish(&pixels[0].image);
    image_finish(&pixels[1].image);
    if (call_end(&call, ok, error))
        return &made->comparison;
    glshot_comparison_destroy(&made->comparison);
    return NULL;
}

void glshot_comparison_destroy(struct glshot_comparison *comparison)
{
    if (comparison)
        arena_finish(&((struct owned_comparison *)comparison)->arena);
    free(comparison);
}
