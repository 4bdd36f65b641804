/* XML through expat, within bounds on what a file may ask of it. */
#pragma once

#include "base/error.h"

/* Set the first part, and zero the rest. A handler that returns false has filled the caller's error. */
struct markup {
    void *context;
    const char *encoding; /* optional: in place of the one that is declared */
    bool (*start)(void *context, const char *name, const char **attributes); /* names and values in turn, then NULL */
    bool (*end)(void *context);
    void (*text)(void *context, const char *text, size_t size);

    char problem[160]; /* what is wrong with the XML itself, if anything */
    struct XML_ParserStruct *parser;
    size_t depth, lines_passed;
    size_t given, tag_end; /* bytes that expat has had, and where the last start tag ends in them */
    bool failed, finished;
};

/* Finish it only if this succeeds. */
bool markup_start(struct markup *markup, struct error *err);

/* Takes the next piece, of a few MiB at most. The last is empty. */
bool markup_feed(struct markup *markup, const char *data, size_t size);

/* In place of that, takes all of a UTF-8 text. Long lists of numbers are much quicker so, and are not checked. */
bool markup_read(struct markup *markup, const char *text, size_t size);
int markup_line(const struct markup *markup);
void markup_finish(struct markup *markup);

/* Without its prefix. Expat's own handling of namespaces is not used, since it refuses a prefix that is not declared.
 * Slicers write those, and so do the 3MF Consortium's samples. */
const char *markup_local_name(const char *name);
