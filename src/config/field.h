/* Tables that read nodes into structs. One row serves a scene key, a flag, or both, with the same checks. */
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "config/node.h"

struct reader {
    struct arena *arena; /* owns what is read */
    struct error *err;
    const char *label;     /* the key or flag being read, for messages */
    void *context;         /* for the readers of one table */
    struct strings *named; /* optional: takes every path that is read, whether or not it will be opened */
};

struct field;
typedef bool field_reader(struct reader *reader, const struct field *field, const struct node *node, void *out);

/* How a field is given on the command line. An argument with "=" in it is read as a pair; none makes a switch. */
struct flag {
    const char *name;
    char letter;
    const char *argument, *help;
    bool negates; /* a switch that gives false */
};

/* A table ends with a row that has no reader. */
struct field {
    const char *key; /* NULL for a flag alone */
    field_reader *read;
    size_t offset, size;
    double min, max;
    const char *choices; /* "a|b|c", in the order of an enum */
    struct flag flag;
};

#define MEMBER(type, member) .offset = offsetof(struct type, member), .size = sizeof(((struct type *)0)->member)

/* The bound on numbers that have no other. Sums of their squares still fit a float. */
#define FIELD_HUGE 1e15

/* Readers, with what each writes. Numbers must lie from min to max. */
field_reader field_number; /* double */
field_reader field_whole;  /* int */
field_reader field_bool;   /* bool */
field_reader field_choice; /* an enum */
field_reader field_text;   /* const char * */
field_reader field_path;   /* const char *, made relative to the file that names it */
field_reader field_floats; /* as many floats as fit the member */
field_reader field_colour; /* float[4] */
field_reader field_node;   /* const struct node *, for reading later */

/* Bit N stands for row N of a table, so one that needs these has at most 64 rows. */
typedef uint64_t field_mask;

/* A table and the struct that it fills. */
struct field_set {
    const struct field *fields;
    void *target;
    field_mask *given; /* optional: bit N is set when row N is read */
    field_mask skip;   /* rows to leave out */
};

#define FIELD_BIT(row) (UINT64_C(1) << (row))

bool field_read(struct reader *reader, const struct field_set *set, size_t row, const struct node *node);

/* Reads a map, or an empty node. The sets end with a zeroed one. `what` is such as "a camera". */
bool fields_read(struct reader *reader, const struct node *map, const char *what, const struct field_set *sets);

/* The same for one table. `given` may be NULL. */
bool fields_read_table(struct reader *reader, const struct node *map, const char *what, const struct field *fields,
                       void *target, field_mask *given);

/* Copies the members whose bits are set. */
void fields_copy(const struct field *fields, field_mask rows, void *to, const void *from);

/* Fills the error with "LABEL must be WANTED, not ...". */
__attribute__((format(printf, 3, 4))) void reader_fill_expected(struct reader *reader, const struct node *node,
                                                                const char *wanted, ...);
#define reader_expected(reader, node, ...) (reader_fill_expected(reader, node, __VA_ARGS__), error_failed())

/* Fills the error for an unknown name, with the nearest of the known ones. Gives false. */
bool reader_unknown(struct reader *reader, const struct node *name, const char *what, const char *choices);

struct numbers {
    const double *items;
    size_t count;
    bool colour; /* written as #rrggbb or the like, and so four numbers, of which a vec3 takes three */
};

/* Flattens a number, a boolean, a #colour, or nested lists of them. Commas separate the numbers in a flag. */
bool reader_numbers(struct reader *reader, const struct node *node, struct numbers *out);

/* From `least` to `most` numbers, in a list or separated by commas. Returns the count, or 0 with no error filled. */
size_t reader_tuple(const struct node *node, size_t least, size_t most, double *out);

/* Reads true, false, yes, no, on or off. */
bool reader_truth(const char *text, bool *out);

/* The items of a list; any other node counts as a list of itself. */
size_t node_item_count(const struct node *node);
const struct node *node_item(const struct node *node, size_t index);

/* Choice number `index` of "a|b|c". */
char *field_choice_name(struct arena *arena, const char *choices, int index);
