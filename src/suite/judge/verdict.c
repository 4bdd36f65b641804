#include "suite/judge/verdict.h"

#include "base/access.h"
#include "base/output.h"
#include "base/path.h"
#include "image/encode.h"
#include "suite/judge/evidence.h"
#include "suite/name.h"
#include "suite/report/report.h"

struct verdict {
    const struct trial *trial;
    const struct image *drawn; /* the picture being tried */
    json_t *entry;
    struct warnings *warnings;
    struct error *err;
    struct pair pair;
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
    pair->sides[SIDE_ACTUAL].drawn = verdict->drawn;
    return side_is_unread(&pair->sides[SIDE_ACTUAL])
               ? pair_compare_bytes(pair)
               : pair_compare(pair, &verdict->trial->tolerance, verdict->warnings);
}

/* If one matches, its pair replaces the golden's. Otherwise `tried` names them. */
static bool try_alternates(struct verdict *verdict, struct buffer *tried)
{
    struct strings paths = {0};
    bool ok = golden_list_alternates(verdict->trial->golden, &paths, verdict->err);
    for (size_t i = 0; ok && !verdict->pair.match && i < paths.count; i++) {
        struct pair *other = arena_zeroed(&verdict->arena, 1, sizeof *other);
        const char *path = arena_strdup(&verdict->arena, paths.items[i]);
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
    strings_finish(&paths);
    return ok;
}

static bool try_forward(struct verdict *verdict, bool has_alternates)
{
    const struct trial *trial = verdict->trial;
    if (verdict->pair.match || !trial->draw_forward ||
        (!has_alternates && image_find_note(&verdict->arena, &verdict->pair.sides[SIDE_EXPECTED].file, NOTE_SHADING)))
        return true;
    verdict->drawn = trial->draw_forward(trial->user);
    struct pair other = {0};
    if (verdict->drawn && !compare_with(verdict, &other, trial->golden) && other.match) {
        pair_finish(&verdict->pair);
        verdict->pair = other;
        return true;
    }
    pair_finish(&other);
    struct buffer named_already = {0};
    bool ok = !verdict->drawn || try_alternates(verdict, &named_already);
    buffer_finish(&named_already);
    return ok;
}

static void describe(struct verdict *verdict, const struct buffer *alternates)
{
    const struct pair *pair = &verdict->pair;
    const struct side *sides = pair->sides;
    const char *theirs = image_find_note(&verdict->arena, &sides[SIDE_EXPECTED].file, NOTE_RENDERER);
    const char *ours = verdict->trial->drawn
                           ? json_text_at(verdict->entry, "renderer")
                           : image_find_note(&verdict->arena, &sides[SIDE_ACTUAL].file, NOTE_RENDERER);
    json_object_set_new(verdict->entry, "comparison", pair_to_json(pair));
    json_object_set_new(verdict->entry, "golden_renderer", json_text(theirs));
    if (pair->match && verdict->message.size)
        return;
    struct buffer *message = new_line(verdict);
    if (json_object_get(verdict->entry, "alternate"))
        buffer_printf(message, "against the alternate %s: ", json_text_at(verdict->entry, "alternate"));
    pair_describe(pair, message);
    if (!pair->match && alternates->size)
        buffer_printf(message, "\nno alternate matches either: %s", buffer_text(alternates));
    if (!pair->match && theirs && ours && !text_equal(theirs, ours))
        buffer_printf(message, "\nthe golden was drawn by %s\nthis picture was drawn by %s", theirs, ours);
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
    golden_warn_of_alternates(trial->golden, verdict->warnings);
    bool ok = check_strict(verdict) && access_check(trial->golden, verdict->err) &&
              (verdict->pair.compared ? keep_evidence(verdict, false) : keep_thumbnail(verdict)) &&
              (!trial->drawn || image_encode(trial->drawn, &options, &png, verdict->err)) &&
              output_save(trial->golden, OUTPUT_DERIVED, bytes->data, bytes->size, verdict->err);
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
    buffer_printf(new_line(verdict), "there is no image at %s\nif it is gone for good, --prune deletes its golden",
                  trial->file);
    return keep_evidence(verdict, false) ? STATUS_FAILED : NULL;
}

/* Returns the status; NULL for an error. */
static const char *judge(struct verdict *verdict)
{
    const struct trial *trial = verdict->trial;
    struct pair *pair = &verdict->pair;
    struct side *actual = &pair->sides[SIDE_ACTUAL];
    bool exists = file_exists(trial->golden), objected = verdict->message.size > 0;
    if (trial->file && !file_exists(trial->file))
        return judge_golden_alone(verdict);
    *actual = (struct side){.path = trial->file, .drawn = trial->drawn};
    if (trial->probes_only)
        return !side_read(actual) || !keep_thumbnail(verdict) ? NULL : objected ? STATUS_FAILED : STATUS_PASSED;
    const struct error *failure = exists ? compare_with(verdict, pair, trial->golden) : NULL;
    if (exists ? actual->err.kind != ERROR_NONE : !side_read(actual)) {
        *verdict->err = actual->err;
        return NULL;
    }
    struct buffer alternates = {0};
    bool ok = !exists || failure || pair->match ||
              (try_alternates(verdict, &alternates) && try_forward(verdict, alternates.size > 0));
    if (exists && !failure)
        describe(verdict, &alternates);
    buffer_finish(&alternates);
    if (!ok || !check_strict(verdict) || (!pair->match && !check_whole(verdict)))
        return NULL;
    if (pair->match && !objected)
        return keep_thumbnail(verdict) ? STATUS_PASSED : NULL;
    if (trial->update && !objected && (!failure || is_damaged(verdict, failure)))
        return update(verdict) ? STATUS_UPDATED : NULL;
    if (!keep_evidence(verdict, true))
        return NULL;
    if (failure) {
        *verdict->err = *failure;
        return NULL;
    }
    if (!exists)
        buffer_printf(new_line(verdict), "there is no golden at %s", trial->golden);
    return exists || objected ? STATUS_FAILED : STATUS_MISSING;
}

void verdict_give(const struct trial *trial, json_t *entry, struct pool_result *result)
{
    struct verdict verdict = {
        .trial = trial, .drawn = trial->drawn, .entry = entry, .warnings = &result->warnings, .err = &result->error};
    buffer_puts(&verdict.message, trial->objections ? trial->objections : "");
    const char *status = judge(&verdict);
    if (status)
        json_object_update_new(
            entry, json_pack("{s:s, s:o}", "status", status, "message", json_text(buffer_text(&verdict.message))));
    pair_finish(&verdict.pair);
    buffer_finish(&verdict.message);
    arena_finish(&verdict.arena);
}
