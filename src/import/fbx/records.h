/* An FBX file as a tree of named records, each with a list of values. The binary and the text form give the same tree.
 * Values stay in the file until they are asked for. */
#pragma once

#include "import/importer.h"
#include "import/scanner.h"

/* Its children follow it in the file's list. */
struct fbx_record {
    struct word name;
    const char *values, *values_end;
    size_t descendants;
};

struct fbx_file {
    struct importer *importer;
    bool binary, big_endian;
    int version;                /* 7400 for 7.4 */
    struct fbx_record *records; /* the first has no name, and holds the rest */
    size_t record_count;
    size_t allowance; /* how many more bytes may be inflated, or read again */
    bool failed;      /* the importer's error is filled. Reading may go on, and gets empty values. */
};

enum { FBX_MAX_DEPTH = 64 };

bool fbx_file_read(struct fbx_file *file);
void fbx_file_finish(struct fbx_file *file);

/* Fills the error unless that has been done, with the line or the offset of a byte of the file. Gives false. */
__attribute__((format(printf, 3, 4))) bool fbx_damaged(struct fbx_file *file, const char *at, const char *format, ...);

/* Takes so many bytes from the allowance, or fails. */
bool fbx_afford(struct fbx_file *file, const char *at, size_t bytes);

/* The same for a record that is read again for each object that shares it. */
bool fbx_afford_record(struct fbx_file *file, const struct fbx_record *record);

#define FBX_EACH_CHILD(child, parent)                                                                              \
    for (const struct fbx_record *child = (parent) ? (parent) + 1 : NULL; /* NOLINT(bugprone-macro-parentheses) */ \
         (child) && (child) <= (parent) + (parent)->descendants; (child) += 1 + (child)->descendants)

/* The first of that name. All functions here take NULL for a record, as one that is empty. */
const struct fbx_record *fbx_child(const struct fbx_record *parent, const char *name);

enum fbx_type { FBX_NONE, FBX_NUMBER, FBX_LETTER, FBX_STRING, FBX_BYTES, FBX_ARRAY };

struct fbx_value {
    enum fbx_type type;
    double number;    /* of a letter, its code */
    int64_t integer;  /* the same, but exact for ids and times */
    struct word text; /* of a string or bytes; of an array, its header and data */
};

struct fbx_values {
    struct fbx_file *file;
    const char *at, *end;
};

struct fbx_values fbx_values(struct fbx_file *file, const struct fbx_record *record);

/* After the last, the type is FBX_NONE. */
struct fbx_value fbx_next(struct fbx_values *values);

struct fbx_value fbx_first(struct fbx_file *file, const struct fbx_record *record);

/* The first value of a child. */
double fbx_number(struct fbx_file *file, const struct fbx_record *parent, const char *name, double otherwise);
struct word fbx_string(struct fbx_file *file, const struct fbx_record *parent, const char *name);

/* A copy of a string, with the text form's escapes undone. */
char *fbx_copy_string(const struct fbx_file *file, struct word string, struct arena *arena);

enum fbx_element { FBX_INT32, FBX_INT64, FBX_FLOAT, FBX_DOUBLE };

struct fbx_array {
    size_t count;
    union {
        void *data;
        int32_t *int32s;
        int64_t *int64s;
        float *floats;
        double *doubles;
    };
};

/* A child's numbers, however the file lists them. */
struct fbx_array fbx_array(struct fbx_file *file, const struct fbx_record *parent, const char *name,
                           enum fbx_element element, struct arena *arena);

/* For records.c and arrays.c: each form's own. */
bool fbx_binary_read(struct fbx_file *file);
struct fbx_value fbx_binary_next(struct fbx_values *values);
uint64_t fbx_binary_unsigned(const struct fbx_file *file, const char *at, size_t size);

/* The number of a type that the binary form names by this letter, in either case; and that type's size, or 0. */
struct fbx_value fbx_binary_number(const struct fbx_file *file, char letter, const char *at);
size_t fbx_binary_size(char letter);

bool fbx_text_read(struct fbx_file *file);
struct fbx_value fbx_text_next(struct fbx_values *values);

static inline struct fbx_value fbx_real(double number)
{
    return (struct fbx_value){FBX_NUMBER, number, fabs(number) < 9e18 ? (int64_t)number : 0};
}
