#include "app/suite/judge/verdict.h"

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/files/pipes.h"
#include "app/process/oom.h"
#include "app/suite/judge/cause.h"
#include "app/suite/judge/figures.h"
#include "app/suite/name.h"
#include "app/suite/record.h"
#include "base/files/path.h"
#include "image/encode.h"
#include "image/origin.h"
#include "image/png/apng_recode.h"

struct verdict {
    const struct verdict_desc *desc;
    struct test_result *result;
    struct warnings *warnings;
    struct error *err;
    struct pair pair;
    struct strings alternates;
    struct buffer message;
};

static struct buffer *new_line(struct verdict *verdict)
{
    buffer_puts(&verdict->message, verdict->message.size ? "\n" : "");
    return &verdict->message;
}

static void use_picture(const struct verdict_desc *desc, struct side *side)
{
    if (desc->frames) {
        side_lend(side, desc->golden, desc->frames);
        return;
    }
    side_use(side, desc->file, pipes_read);
    side->drawn = desc->drawn;
    side->notes = &desc->notes;
}

static const struct error *compare_with(struct verdict *verdict, struct pair *pair, const char *golden)
{
    side_use(&pair->sides[SIDE_EXPECTED], golden, pipes_read);
    use_picture(verdict->desc, &pair->sides[SIDE_ACTUAL]);
    oom_note(OOM_COMPARING, golden);
    pair->allows_no_drift = verdict->pair.allows_no_drift;
    return side_is_unread(&pair->sides[SIDE_ACTUAL]) ? pair_compare_bytes(pair)
                                                     : pair_compare(pair, &verdict->desc->tolerance, verdict->warnings);
}

/* Where one of a test's goldens has this picture's origin, drift from the others excuses nothing. */
static bool find_alternates(struct verdict *verdict)
{
    const struct verdict_desc *desc = verdict->desc;
    struct strings *paths = &verdict->alternates;
    if (!desc->against && !golden_list_alternates(desc->golden, paths, verdict->err))
        return false;
    const char *origin = !paths->count ? NULL
                         : desc->drawn ? note_get(&desc->notes, NOTE_ORIGIN)
                                       : image_read_note(verdict->result->arena, desc->file, NOTE_ORIGIN);
    for (size_t i = 0; origin && i <= paths->count; i++) {
        const char *path = i ? paths->items[i - 1] : desc->golden;
        verdict->pair.allows_no_drift |=
            !origin_compare(origin, image_read_note(verdict->result->arena, path, NOTE_ORIGIN));
    }
    return true;
}

/* If one matches, its pair replaces the golden's. Otherwise `tried` names them. */
static bool try_alternates(struct verdict *verdict, struct buffer *tried)
{
    bool ok = true;
    for (size_t i = 0; ok && !verdict->pair.match && i < verdict->alternates.count; i++) {
        struct pair *other = arena_zeroed(verdict->result->arena, 1, sizeof *other);
        const char *path = verdict->alternates.items[i];
        const char *label = path_without_extension(verdict->result->arena, path_name(path));
        const struct error *failure = compare_with(verdict, other, path);
        if (failure) {
            *verdict->err = *failure;
            ok = false;
        } else if (other->match) {
            pair_finish(&verdict->pair);
            verdict->pair = *other;
            verdict->result->alternate = label;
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
    struct test_result *result = verdict->result;
    unsigned origins = pair_origins(pair);
    const char *renderer = side_note(golden, NOTE_RENDERER, result->arena);
    result->comparison = figures_of(pair, result->arena);
    figures_list_frames(pair, result);
    result->golden_renderer = renderer ? renderer : "";
    if (verdict->desc->drawn)
        result->origin = origins & ORIGIN_UNKNOWN ? RESULT_ORIGIN_UNKNOWN
                         : origins                ? RESULT_ORIGIN_DIFFERENT
                                                  : RESULT_ORIGIN_SAME;
    if (pair->match && verdict->message.size)
        return;
    struct buffer *message = new_line(verdict);
    if (result->alternate)
        buffer_printf(message, "against the alternate %s: ", result->alternate);
    size_t expected = side_frame_count(golden), actual = side_frame_count(&pair->sides[SIDE_ACTUAL]);
    const char *before = verdict->desc->against ? "the revision's picture" : "the golden";
    if (verdict->desc->drawn && expected == 1 && actual > 1)
        buffer_printf(message, "%s is a still, and the test now has `frames`\n", before);
    else if (verdict->desc->drawn && expected > 1 && actual == 1)
        buffer_printf(message, "%s is an animation, and the test is now a still\n", before);
    pair_describe(pair, message);
    if (!pair->match && alternates->size)
        buffer_printf(message, "\nno alternate matches either: %s", buffer_text(alternates));
}

/* Such a picture may be the same, but the shader no longer works in WebGL. */
static bool is_no_longer_es(struct verdict *verdict)
{
    const struct strings *shaders = verdict->desc->desktop_shaders;
    if (!shaders || !shaders->count)
        return false;
    json_t *record =
        record_from_note(side_note(&verdict->pair.sides[SIDE_EXPECTED], NOTE_RECORD, verdict->result->arena));
    json_t *now = record_from_note(note_get(&verdict->desc->notes, NOTE_RECORD));
    struct test_result *result = verdict->result;
    for (size_t i = 0; i < shaders->count; i++) {
        if (!record_had_es(record, now, result->scene, shaders->items[i], result->arena))
            continue;
        *ARENA_PUSH(result->arena, result->no_longer_es) = arena_strdup(result->arena, shaders->items[i]);
        buffer_printf(new_line(verdict),
                      "%s compiled as OpenGL ES before, and now only as desktop GLSL, so WebGL would refuse it\n"
                      "to see why, give `glshot render` --glsl 300es, or --glsl 100",
                      shaders->items[i]);
    }
    json_decref(now);
    json_decref(record);
    return result->no_longer_es.count;
}

static bool keep_evidence(struct verdict *verdict, bool source)
{
    const struct verdict_desc *desc = verdict->desc;
    if (desc->evidence.marks)
        return evidence_keep_drawn(desc->report, &desc->evidence, &desc->notes, verdict->result, verdict->err);
    return evidence_keep(desc->report, &verdict->pair, &desc->notes, source && (desc->file || desc->frames),
                         verdict->result, verdict->err);
}

static bool keep_thumbnail(struct verdict *verdict)
{
    return evidence_keep_thumbnail(verdict->desc->report, side_image(&verdict->pair.sides[SIDE_ACTUAL]),
                                   &verdict->desc->notes, verdict->result, verdict->err);
}

static bool check_strict(struct verdict *verdict)
{
    return !verdict->desc->strict || warnings_refuse(verdict->warnings, ERROR_WARNING, verdict->err);
}

static enum result_status update(struct verdict *verdict)
{
    const struct verdict_desc *desc = verdict->desc;
    const struct side *sides = verdict->pair.sides;
    struct buffer png = {0};
    struct encode_options options = desc->notes;
    options.compression = COMPRESSION_SMALL;
    const struct buffer *bytes = desc->drawn ? &png : &sides[SIDE_ACTUAL].file;
    if (!verdict->pair.match)
        golden_warn_of_alternates(desc->golden, verdict->warnings);
    bool shows_change = !verdict->pair.match || pair_is_changed(&verdict->pair);
    verdict->result->status = RESULT_UPDATED; /* which decides what evidence is kept */
    bool ok = check_strict(verdict) && access_check(desc->golden, verdict->err) &&
              (shows_change ? keep_evidence(verdict, false) : keep_thumbnail(verdict)) &&
              (desc->frames ? apng_recode(desc->golden, desc->frames, &options, &png, verdict->err)
                            : !desc->drawn || image_encode(desc->drawn, &options, &png, verdict->err)) &&
              output_save(desc->golden, OUTPUT_GOLDEN, bytes->data, bytes->size, verdict->err);
    buffer_finish(&png);
    return ok ? RESULT_UPDATED : RESULT_ERROR;
}

/* A damaged golden is a failing one. One that is no image at all, such as a Git LFS pointer, may be right. */
static bool is_damaged(struct verdict *verdict, const struct error *failure)
{
    enum { SIGNATURE = 2 };
    const struct side *golden = &verdict->pair.sides[SIDE_EXPECTED], *actual = &verdict->pair.sides[SIDE_ACTUAL];
    const char *start = actual->drawn ? "\x89PNG" : arena_strndup(verdict->result->arena, actual->file.data, SIGNATURE);
    return failure == &golden->err && failure->kind == ERROR_INPUT && golden->loaded &&
           (!golden->file.size || text_starts_with(buffer_text(&golden->file), start));
}

static enum result_status judge_golden_alone(struct verdict *verdict)
{
    const struct verdict_desc *desc = verdict->desc;
    side_use(&verdict->pair.sides[SIDE_EXPECTED], desc->golden, pipes_read);
    side_read(&verdict->pair.sides[SIDE_EXPECTED]);
    buffer_puts(new_line(verdict), desc->gone);
    return keep_evidence(verdict, false) ? RESULT_FAILED : RESULT_ERROR;
}

/* A golden that passes is left alone, unless that would keep this driver from being held to rounding. Another
 * driver's is that driver's to renew. */
static bool needs_origin(const struct verdict *verdict)
{
    const struct verdict_desc *desc = verdict->desc;
    unsigned origins = pair_origins(&verdict->pair);
    return desc->update && desc->drawn && origins && !verdict->result->alternate &&
           (!(origins & ORIGIN_DRIVER) || desc->takes_over);
}

static enum result_status pass(struct verdict *verdict)
{
    if (needs_origin(verdict))
        return update(verdict);
    if (!pair_is_changed(&verdict->pair))
        return keep_thumbnail(verdict) ? RESULT_PASSED : RESULT_ERROR;
    verdict->result->changed = true;
    return keep_evidence(verdict, false) ? RESULT_PASSED : RESULT_ERROR;
}

static enum result_status judge_picture_alone(struct verdict *verdict, bool objected)
{
    const struct verdict_desc *desc = verdict->desc;
    if (desc->update && !objected)
        return update(verdict);
    if (!keep_evidence(verdict, !desc->against))
        return RESULT_ERROR;
    size_t frames = side_frame_count(&verdict->pair.sides[SIDE_ACTUAL]);
    if (!desc->against)
        buffer_printf(new_line(verdict), "there is no golden at %s", desc->golden);
    if (frames > 1)
        buffer_printf(new_line(verdict), "the new picture has %zu frames", frames);
    return objected ? RESULT_FAILED : desc->is_new ? RESULT_PASSED : RESULT_MISSING;
}

static enum result_status judge_probes_alone(struct verdict *verdict, bool objected)
{
    const struct verdict_desc *desc = verdict->desc;
    if (!objected)
        return keep_thumbnail(verdict) ? RESULT_PASSED : RESULT_ERROR;
    return evidence_keep_probed(desc->report, &verdict->pair, &desc->notes, verdict->result, verdict->err)
               ? RESULT_FAILED
               : RESULT_ERROR;
}

static enum result_status judge_both(struct verdict *verdict, bool objected)
{
    const struct verdict_desc *desc = verdict->desc;
    struct pair *pair = &verdict->pair;
    if (!find_alternates(verdict))
        return RESULT_ERROR;
    const struct error *failure = compare_with(verdict, pair, desc->golden);
    if (pair->sides[SIDE_ACTUAL].err.kind) {
        *verdict->err = pair->sides[SIDE_ACTUAL].err;
        return RESULT_ERROR;
    }
    struct buffer alternates = {0};
    bool ok = failure || try_alternates(verdict, &alternates);
    if (!failure)
        describe(verdict, &alternates);
    buffer_finish(&alternates);
    bool broke_es = !failure && is_no_longer_es(verdict), passes = pair->match && !broke_es && !objected;
    if (!failure && (!passes || pair_is_changed(pair)))
        cause_explain(pair, (const char *[]){desc->against ? "the revision's picture" : "the golden", "this picture"},
                      desc->drawn ? verdict->result->scene : NULL, verdict->result, &verdict->message);
    if (!ok || !check_strict(verdict) ||
        (!pair->compared && !side_check_whole(&pair->sides[SIDE_ACTUAL], verdict->err)))
        return RESULT_ERROR;
    if (passes)
        return pass(verdict);
    if (desc->update && !objected && (!failure || is_damaged(verdict, failure)))
        return update(verdict);
    if (!keep_evidence(verdict, !desc->against))
        return RESULT_ERROR;
    if (failure)
        *verdict->err = *failure;
    return failure ? RESULT_ERROR : RESULT_FAILED;
}

static enum result_status judge(struct verdict *verdict)
{
    const struct verdict_desc *desc = verdict->desc;
    struct side *actual = &verdict->pair.sides[SIDE_ACTUAL];
    bool objected = verdict->message.size > 0;
    if (desc->gone)
        return judge_golden_alone(verdict);
    use_picture(desc, actual);
    if (!desc->probes_only && file_exists(desc->golden))
        return judge_both(verdict, objected);
    if (!side_read(actual)) {
        *verdict->err = actual->err;
        return RESULT_ERROR;
    }
    if (desc->probes_only)
        return judge_probes_alone(verdict, objected);
    return check_strict(verdict) && side_check_whole(actual, verdict->err) ? judge_picture_alone(verdict, objected)
                                                                           : RESULT_ERROR;
}

bool verdict_give(const struct verdict_desc *desc, struct test_result *result, struct warnings *warnings,
                  struct error *err)
{
    struct verdict verdict = {desc, result, warnings, err};
    buffer_puts(&verdict.message, desc->objections ? desc->objections : "");
    result->status = judge(&verdict);
    result->message = arena_adopt(result->arena, buffer_take(&verdict.message));
    pair_finish(&verdict.pair);
    strings_finish(&verdict.alternates);
    return result->status != RESULT_ERROR;
}
