#include "app/suite/portable/finding.h"

#include "app/export/write/replace.h"
#include "app/files/output.h"
#include "base/files/path.h"

const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[] = {"invalid", "needs", "unset", "undefined", "not-finite", "precision"};
    return names[kind];
}

bool findings_have(const struct job_result *result, const struct finding *finding)
{
    for (size_t i = 0; i < findings_count(result); i++) {
        const struct finding *other = &findings_of(result)[i];
        if (other->kind == finding->kind && other->what.line == finding->what.line &&
            text_equal(other->what.file, finding->what.file) && text_equal(other->what.message, finding->what.message))
            return true;
    }
    return false;
}

json_t *finding_to_json(const struct finding *finding, const char *diff)
{
    json_t *entry = json_pack("{s:s}", "kind", finding_kind_name(finding->kind));
    json_object_update_new(entry, json_from_error(&finding->what));
    if (*finding->shot)
        json_object_set_new(entry, "shot", json_text(finding->shot));
    if (finding->pixels)
        json_object_update_new(entry,
                               json_pack("{s:f, s:I}", "time", finding->time, "pixels", (json_int_t)finding->pixels));
    if (diff)
        json_object_set_new(entry, "diff", json_text(diff));
    return entry;
}

const char *finding_save_diff(struct diff_folder *folder, const char *stem, const struct finding *finding,
                              const void *png, struct arena *arena, struct error *err)
{
    const char *start = text_format(arena, "%s-%s", stem, finding_kind_name(finding->kind)), *name = start;
    for (size_t number = 2; strings_contain(&folder->names, name); number++)
        name = text_format(arena, "%s-%zu", start, number);
    strings_add(&folder->names, name);
    const char *path = path_join(arena, folder->path, text_format(arena, "%s.png", name));
    return replace_check(path, folder->overwrite, err) &&
                   output_save(path, OUTPUT_DERIVED, png, finding->diff_size, err)
               ? path
               : NULL;
}
