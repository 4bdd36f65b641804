#include "app/suite/judge/verdict.h"

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/suite/judge/cause.h"
#include "app/suite/judge/evidence.h"
#include "app/suite/name.h"
#include "app/suite/record.h"
#include "app/suite/report/report.h"
#include "base/files/path.h"
#include "image/encode.h"
#include "image/origin.h"

struct verdict {
    const struct trial *trial;
    json_t *entry;
    struct warnings *warnings;
    struct error *err;
    struct pair pair;
    struct strings alternates;
    bool allows_no_drift;
    struct buffer message;
    struct arena arena;
};

static struct buffer *new_line(struct verdict *verdict)
{
    buffer_puts(&verdict->message, verdict->message.size ? "\n" : "");
    return &verdict->message;
}

static const struct error *compare_with(struct verdict *verdict, struct pair *pair, const char *golden)
{
    side_use(&pair->sides[SIDE_EXPECTED], golden);
    side_use(&pair->sides[SIDE_ACTUAL], verdict->trial->file);
    pair->sides[SIDE_ACTUAL].drawn = verdict->trial->drawn;
    pair->sides[SIDE_ACTUAL].notes = &verdict->trial->notes;
    pair->allows_no_drift = verdict->allows_no_drift;
    return side_is_unread(&pair->sides[SIDE_ACTUAL])
               ? pair_compare_bytes(pair)
               : pair_compare(pair, &verdict->trial->tolerance, verdict->warnings);
}

/* Where one of a test's goldens has this picture's origin, drift from the others excuses nothing. */
static bool find_alternates(struct verdict *verdict)
{
    const struct trial *trial = verdict->trial;
    struct strings *paths = &verdict->alternates;
    if (!trial->against && !golden_list_alternates(trial->golden, paths, verdict->err))
        return false;
    const char *origin = !paths->count  ? NULL
                         : trial->drawn ? note_get(&trial->notes, NOTE_ORIGIN)
                                        : image_read_note(&verdict->arena, trial->file, NOTE_ORIGIN);
    for (size_t i = 0; origin && i <= paths->count; i++) {
        const char *path = i ? paths->items[i - 1] : trial->golden;
        verdict->allows_no_drift |= !origin_compare(origin, image_read_note(&verdict->arena, path, NOTE_ORIGIN));
    }
    return true;
}

/* If one matches, its pair replaces the golden's. Otherwise `tried` names them. */
static bool try_alternates(struct verdict *verdict, struct buffer *tried)
{
    bool ok = true;
    for (size_t i = 0; ok && !verdict->pair.match && i < verdict->alternates.count; i++) {
        struct pair *other = arena_zeroed(&verdict->arena, 1, sizeof *other);
        const char *path = verdict->alternates.items[i];
        const char *label = path_without_extension(&verdict->arena, path_name(path));
        const struct error *failure = compare_with(verdict, other, path);
        if (failure) {
            *verdict->err = *failure;
            ok = false;
        } else if (other->match) {
            pair_finish(&verdict->pair);
            verdict->pair = *other;
            json_object_set_new(verdict->entry, "alternate", json_text(label));
            continue;
        }
        buffer_printf(tried, "%s%s", tried->size ? ", " : "", label);
        pair_finish(other);
    }
    return ok;
}

static void describe(struct verdict *verdict, const struct buffer *alternates)
{
    const struct pair *pair = &verdict->pair;
    const struct side *golden = &pair->sides[SIDE_EXPECTED];
    json_t *entry = verdict->entry;
    unsigned origins = pair_origins(pair);
    json_object_set_new(entry, "comparison", pair_to_json(pair));
    json_object_set_new(entry, "golden_renderer", json_text(side_note(golden, NOTE_RENDERER, &verdict->arena)));
    if (verdict->trial->drawn)
        json_object_set_new(entry, "origin",
                            json_string(origins & ORIGIN_UNKNOWN ? "unknown"
                                        : origins                ? "different"
                                                                 : "same"));
    if (pair->match && verdict->message.size)
        return;
    struct buffer *message = new_line(verdict);
    if (json_object_get(entry, "alternate"))
        buffer_printf(message, "against the alternate %s: ", json_text_at(entry, "alternate"));
    pair_describe(pair, message);
    if (!pair->match && alternates->size)
        buffer_printf(message, "\nno alternate matches either: %s", buffer_text(alternates));
}

/* Such a picture may be the same, but the shader no longer works in WebGL. */
static bool is_no_longer_es(struct verdict *verdict)
{
    const struct strings *shaders = verdict->trial->desktop_shaders;
    if (!shaders || !shaders->count)
        return false;
    json_t *record = record_from_note(side_note(&verdict->pair.sides[SIDE_EXPECTED], NOTE_RECORD, &verdict->arena));
    json_t *now = record_from_note(note_get(&verdict->trial->notes, NOTE_RECORD)), *broken = json_array();
    for (size_t i = 0; i < shaders->count; i++) {
        if (!record_had_es(record, now, json_text_at(verdict->entry, "scene"), shaders->items[i]))
            continue;
        json_array_append_new(broken, json_text(shaders->items[i]));
        buffer_printf(new_line(verdict),
                      "%s compiled as OpenGL ES before, and now only as desktop GLSL, so WebGL would refuse it\n"
                      "to see why, give `glshot render` --glsl 300es, or --glsl 100",
                      shaders->items[i]);
    }
    bool any = json_array_size(broken) > 0;
    if (any)
        json_object_set(verdict->entry, "no_longer_es", broken);
    json_decref(broken);
    json_decref(now);
    json_decref(record);
    return any;
}

static void explain(struct verdict *verdict)
{
    const char *scene = verdict->trial->drawn ? json_text_at(verdict->entry, "scene") : NULL;
    const char *names[] = {verdict->trial->against ? "the revision's picture" : "the golden", "this picture"};
    cause_explain(&verdict->pair, names, scene, verdict->entry, &verdict->message);
}

static bool keep_evidence(struct verdict *verdict, bool source)
{
    const struct trial *trial = verdict->trial;
    return evidence_keep(trial->report, &verdict->pair, &trial->notes, source && trial->file, verdict->entry,
                         verdict->err);
}

static bool keep_thumbnail(struct verdict *verdict)
{
    return evidence_keep_thumbnail(verdict->trial->report, side_image(&verdict->pair.sides[SIDE_ACTUAL]),
                                   &verdict->trial->notes, verdict->entry, verdict->err);
}

static bool check_strict(struct verdict *verdict)
{
    return !verdict->trial->strict || warnings_refuse(verdict->warnings, ERROR_WARNING, verdict->err);
}

/* A file is no golden if any of its frames is damaged. This reads past the frame that is shown. */
static bool check_whole(struct verdict *verdict)
{
    struct side other = {.path = verdict->trial->file};
    bool ok = verdict->pair.sides[SIDE_ACTUAL].frames.count <= 1 || (side_read(&other) && side_read_rest(&other));
    if (!ok)
        *verdict->err = other.err;
    buffer_finish(&other.file);
    animation_finish(&other.frames);
    return ok;
}

static bool update(struct verdict *verdict)
{
    const struct trial *trial = verdict->trial;
    const struct side *sides = verdict->pair.sides;
    struct buffer png = {0};
    struct encode_options options = trial->notes;
    options.compression = COMPRESSION_SMALL;
    const struct buffer *bytes = trial->drawn ? &png : &sides[SIDE_ACTUAL].file;
    if (!verdict->pair.match)
        golden_warn_of_alternates(trial->golden, verdict->warnings);
    bool shows_change = verdict->pair.compared && (!verdict->pair.match || pair_is_changed(&verdict->pair));
    bool ok = check_strict(verdict) && access_check(trial->golden, verdict->err) &&
              (shows_change ? keep_evidence(verdict, false) : keep_thumbnail(verdict)) &&
              (!trial->drawn || image_encode(trial->drawn, &options, &png, verdict->err)) &&
              output_save(trial->golden, OUTPUT_GOLDEN, bytes->data, bytes->size, verdict->err);
    buffer_finish(&png);
    return ok;
}

/* A damaged golden is a failing one. One that is no image at all, such as a Git LFS pointer, may be right. */
static bool is_damaged(struct verdict *verdict, const struct error *failure)
{
    enum { SIGNATURE = 2 };
    const struct side *golden = &verdict->pair.sides[SIDE_EXPECTED], *actual = &verdict->pair.sides[SIDE_ACTUAL];
    const char *start = actual->drawn ? "\x89PNG" : arena_strndup(&verdict->arena, actual->file.data, SIGNATURE);
    return failure == &golden->err && failure->kind == ERROR_INPUT && golden->loaded &&
           (!golden->file.size || text_starts_with(buffer_text(&golden->file), start));
}

static const char *judge_golden_alone(struct verdict *verdict)
{
    const struct trial *trial = verdict->trial;
    side_use(&verdict->pair.sides[SIDE_EXPECTED], trial->golden);
    side_read(&verdict->pair.sides[SIDE_EXPECTED]);
    buffer_puts(new_line(verdict), trial->gone);
    return keep_evidence(verdict, false) ? STATUS_FAILED : NULL;
}

/* A golden that passes is left alone, unless that would keep this driver from being held to rounding. Another
 * driver's is that driver's to renew. */
static bool needs_origin(const struct verdict *verdict)
{
    const struct trial *trial = verdict->trial;
    unsigned origins = pair_origins(&verdict->pair);
    return trial->update && trial->drawn && origins && !json_object_get(verdict->entry, "alternate") &&
           (!(origins & ORIGIN_DRIVER) || trial->takes_over);
}

static const char *pass(struct verdict *verdict)
{
    if (needs_origin(verdict))
        return update(verdict) ? STATUS_UPDATED : NULL;
    if (!pair_is_changed(&verdict->pair))
        return keep_thumbnail(verdict) ? STATUS_PASSED : NULL;
    json_object_set_new(verdict->entry, "changed", json_true());
    return keep_evidence(verdict, false) ? STATUS_PASSED : NULL;
}

static const char *judge_picture_alone(struct verdict *verdict, bool objected)
{
    const struct trial *trial = verdict->trial;
    if (trial->update && !objected)
        return update(verdict) ? STATUS_UPDATED : NULL;
    if (!keep_evidence(verdict, !trial->against))
        return NULL;
    if (!trial->against)
        buffer_printf(new_line(verdict), "there is no golden at %s", trial->golden);
    return objected ? STATUS_FAILED : trial->is_new ? STATUS_PASSED : STATUS_MISSING;
}

static const char *judge_both(struct verdict *verdict, bool objected)
{
    const struct trial *trial = verdict->trial;
    struct pair *pair = &verdict->pair;
    if (!find_alternates(verdict))
        return NULL;
    const struct error *failure = compare_with(verdict, pair, trial->golden);
    if (pair->sides[SIDE_ACTUAL].err.kind) {
        *verdict->err = pair->sides[SIDE_ACTUAL].err;
        return NULL;
    }
    struct buffer alternates = {0};
    bool ok = failure || try_alternates(verdict, &alternates);
    if (!failure)
        describe(verdict, &alternates);
    buffer_finish(&alternates);
    bool broke_es = !failure && is_no_longer_es(verdict), passes = pair->match && !broke_es && !objected;
    if (!failure && (!passes || pair_is_changed(pair)))
        explain(verdict);
    if (!ok || !check_strict(verdict) || (!pair->match && !check_whole(verdict)))
        return NULL;
    if (passes)
        return pass(verdict);
    if (trial->update && !objected && (!failure || is_damaged(verdict, failure)))
        return update(verdict) ? STATUS_UPDATED : NULL;
    if (!keep_evidence(verdict, !trial->against))
        return NULL;
    if (failure)
        *verdict->err = *failure;
    return failure ? NULL : STATUS_FAILED;
}

/* Returns the status; NULL for an error. */
static const char *judge(struct verdict *verdict)
{
    const struct trial *trial = verdict->trial;
    struct side *actual = &verdict->pair.sides[SIDE_ACTUAL];
    bool objected = verdict->message.size > 0;
    if (trial->gone)
        return judge_golden_alone(verdict);
    *actual = (struct side){.path = trial->file, .drawn = trial->drawn, .notes = &trial->notes};
    if (trial->probes_only)
        return !side_read(actual) || !keep_thumbnail(verdict) ? NULL : objected ? STATUS_FAILED : STATUS_PASSED;
    if (file_exists(trial->golden))
        return judge_both(verdict, objected);
    if (!side_read(actual)) {
        *verdict->err = actual->err;
        return NULL;
    }
    return check_strict(verdict) && check_whole(verdict) ? judge_picture_alone(verdict, objected) : NULL;
}

void verdict_give(const struct trial *trial, json_t *entry, struct pool_result *result)
{
    struct verdict verdict = {.trial = trial, .entry = entry, .warnings = &result->warnings, .err = &result->error};
    buffer_puts(&verdict.message, trial->objections ? trial->objections : "");
    const char *status = judge(&verdict);
    if (status)
        json_object_update_new(
            entry, json_pack("{s:s, s:o}", "status", status, "message", json_text(buffer_text(&verdict.message))));
    pair_finish(&verdict.pair);
    strings_finish(&verdict.alternates);
    buffer_finish(&verdict.message);
    arena_finish(&verdict.arena);
}
