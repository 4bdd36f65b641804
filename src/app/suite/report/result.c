#include "app/suite/report/result.h"

const char *const result_status_names[] = {"error", "passed", "updated", "failed", "missing", NULL};

struct texts result_copy_texts(struct test_result *result, const struct strings *strings)
{
    struct texts texts = {arena_zeroed(result->arena, 0, 1)};
    for (size_t i = 0; i < strings->count; i++)
        *ARENA_PUSH(result->arena, texts) = arena_strdup(result->arena, strings->items[i]);
    return texts;
}

static const char *copy_if_any(struct arena *arena, const char *text)
{
    return *text ? arena_strdup(arena, text) : NULL;
}

struct diagnostic result_copy_error(struct test_result *result, const struct error *err)
{
    struct arena *arena = result->arena;
    return (struct diagnostic){arena_strdup(arena, err->message),
                               copy_if_any(arena, err->file),
                               copy_if_any(arena, err->detail),
                               copy_if_any(arena, err->hint),
                               err->line,
                               err->column,
                               err->kind == ERROR_OMISSION};
}

bool result_is_failure(const struct test_result *result)
{
    return result->status != RESULT_PASSED && result->status != RESULT_UPDATED;
}

bool result_is_changed(const struct test_result *result)
{
    return result->changed;
}

bool result_is_new(const struct test_result *result)
{
    return result->is_new && !result_is_failure(result);
}

bool result_has_new_picture(const struct test_result *result)
{
    return result_is_failure(result) && !result->against &&
           result->images[result->file ? REPORT_SOURCE : REPORT_ACTUAL] &&
           (!result->comparison || !result->comparison->match || result->no_longer_es.count);
}

enum report_image result_new_picture(const struct test_result *result)
{
    return result->file || result->images[REPORT_SOURCE] ? REPORT_SOURCE : REPORT_ACTUAL;
}

bool result_can_accept(const struct test_result *result)
{
    return result_has_new_picture(result) && result->status != RESULT_ERROR && !result->failed_probes;
}

const char *result_label(const struct test_result *result)
{
    return result->namesake ? text_format(result->arena, "%s (%s)", result->name, result->golden) : result->name;
}
