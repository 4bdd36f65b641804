/* What a stage's text names and declares, found in time linear in its size. Every branch of an #if counts. */
#pragma once

#include "base/map.h"
#include "glsl/parse/token.h"

/* The ways in which a word is used, as bits. */
enum word_use {
    WORD_ANYWHERE = 1,
    WORD_IN_UNIFORM = 2,    /* between `uniform` and the next semicolon, but not as an array's size */
    WORD_MACRO = 4,         /* after #define */
    WORD_VOID_FUNCTION = 8, /* between `void` and a parenthesis */
    WORD_DECLARED = 16,     /* in code, straight after another word that may be its type */
    WORD_IN_OUTPUT = 32,    /* between `out` or `varying` and the end of that declaration */
};

/* One variable of a declaration that has a storage qualifier and ends in a semicolon, which parameters do not. */
struct declaration {
    const char *start;    /* of its qualifiers, which run up to `type` */
    struct token storage; /* in, out, uniform, varying, attribute or const */
    struct token type, name;
    struct token end; /* the semicolon */
    bool array, initialised;
    bool inner; /* within braces, as a block's member is */
};

/* Its tokens point into the text, which must outlive it. A zeroed outline is that of no text. */
struct outline {
    struct map words;
    struct declaration *declarations; /* in the text's order */
    size_t declaration_count;
    bool pastes; /* ## makes words that the text does not show */
};

void outline_init(struct outline *outline, const char *text);
void outline_finish(struct outline *outline);

/* Whether the word is used in any of these ways. */
bool outline_has(const struct outline *outline, const char *word, unsigned uses);

/* Whether the word is named, and neither declared nor a macro. */
bool outline_lacks(const struct outline *outline, const char *word);

/* Whether any of the words, which have spaces between them, stands anywhere. */
bool outline_has_any(const struct outline *outline, const char *words);
