#include "import/fbx/records.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

/* Times the file's size. Meshes deflate about threefold, and flat ones by more. */
enum { ALLOWANCE_RATIO = 100 };
#define LEAST_ALLOWANCE (256 * MEBIBYTE)

bool fbx_file_read(struct fbx_file *file)
{
    const struct buffer *bytes = &file->importer->file;
    file->allowance = MIN(MAX(bytes->size * ALLOWANCE_RATIO, LEAST_ALLOWANCE), 4 * IMPORT_MAX_FILE_SIZE);
    file->binary = text_starts_with(bytes->data, "Kaydara FBX Binary");
    (void)ARRAY_PUSH(file->records, file->record_count);
    bool ok = file->binary ? fbx_binary_read(file) : importer_decode_text(file->importer) && fbx_text_read(file);
    file->records->descendants = file->record_count - 1;
    if (ok && !file->binary)
        file->version =
            (int)fmin(fabs(fbx_number(file, fbx_child(file->records, "FBXHeaderExtension"), "FBXVersion", 0)), 1e6);
    return ok && !file->failed;
}

void fbx_file_finish(struct fbx_file *file)
{
    free(file->records);
}

bool fbx_damaged(struct fbx_file *file, const char *at, const char *format, ...)
{
    if (file->failed)
        return false;
    file->failed = true;
    char what[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    const char *start = file->importer->file.data;
    return file->binary ? importer_damaged(file->importer, 0, "at byte %td, %s", at - start, what)
                        : importer_damaged(file->importer, scanner_line(&(struct scanner){start, at}), "%s", what);
}

bool fbx_afford(struct fbx_file *file, const char *at, size_t bytes)
{
    if (bytes > file->allowance)
        return fbx_damaged(file, at, "its compressed and shared parts pass the limit of %d times its size",
                           ALLOWANCE_RATIO);
    file->allowance -= bytes;
    return !file->failed;
}

bool fbx_afford_record(struct fbx_file *file, const struct fbx_record *record)
{
    enum { OVERHEAD = 256 };
    return !record || fbx_afford(file, record->name.text,
                                 OVERHEAD + (size_t)(record[record->descendants].values_end - record->name.text));
}

const struct fbx_record *fbx_child(const struct fbx_record *parent, const char *name)
{
    FBX_EACH_CHILD (child, parent)
        if (word_is(child->name, name))
            return child;
    return NULL;
}

struct fbx_values fbx_values(struct fbx_file *file, const struct fbx_record *record)
{
    return record ? (struct fbx_values){file, record->values, record->values_end} : (struct fbx_values){file};
}

struct fbx_value fbx_next(struct fbx_values *values)
{
    struct fbx_value value = {0};
    if (values->at != values->end && !values->file->failed)
        value = values->file->binary ? fbx_binary_next(values) : fbx_text_next(values);
    value.text.text = value.text.text ? value.text.text : "";
    return value;
}

struct fbx_value fbx_first(struct fbx_file *file, const struct fbx_record *record)
{
    struct fbx_values values = fbx_values(file, record);
    return fbx_next(&values);
}

double fbx_number(struct fbx_file *file, const struct fbx_record *parent, const char *name, double otherwise)
{
    struct fbx_value value = fbx_first(file, fbx_child(parent, name));
    return (value.type == FBX_NUMBER || value.type == FBX_LETTER) && isfinite(value.number) ? value.number : otherwise;
}

struct word fbx_string(struct fbx_file *file, const struct fbx_record *parent, const char *name)
{
    return fbx_first(file, fbx_child(parent, name)).text;
}

char *fbx_copy_string(const struct fbx_file *file, struct word string, struct arena *arena)
{
    static const char quote[] = "&quot;";
    char *copy = arena_strndup(arena, string.text, string.length), *out = copy;
    for (const char *in = copy; *in; out++) {
        bool escape = !file->binary && text_starts_with(in, quote);
        *out = (char)(escape ? '"' : *in);
        in += escape ? strlen(quote) : 1;
    }
    *out = '\0';
    return copy;
}
