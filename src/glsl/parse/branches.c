#include "glsl/parse/branches.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/map.h"
#include "base/text.h"
#include "glsl/parse/expression.h"
#include "glsl/parse/version.h"

/* In this order, `and` is the lesser and `or` the greater. */
enum truth { NO, PERHAPS, YES };

struct macro {
    enum truth defined;
    const char *body;
};

struct group {
    enum truth outer, taken; /* whether the group is reached; whether one of its branches so far holds */
    bool undecided;
};

struct follower {
    struct map macros;
    struct group *groups;
    size_t open;
    enum truth live;
    struct arena arena;
};

static struct macro find_macro(const struct follower *follower, struct token name)
{
    /* The driver's, and those that a dialect may yet add. */
    static const char *const prefixes[] = {"GL_", "__", "HW_PERFORMANCE"};
    const struct macro *macro = map_get(&follower->macros, name.text, name.length);
    for (size_t i = 0; !macro && i < COUNT_OF(prefixes); i++)
        if (text_starts_with(name.text, prefixes[i]))
            return (struct macro){PERHAPS};
    return macro ? *macro : (struct macro){NO};
}

static double is_defined(struct expression_scope *scope, struct token name)
{
    enum truth defined = find_macro(scope->user, name).defined;
    return defined == PERHAPS ? NAN : (double)(defined == YES);
}

static double value_of(struct expression_scope *scope, struct token name)
{
    struct macro macro = find_macro(scope->user, name);
    if (macro.defined != YES)
        return macro.defined == NO ? 0 : NAN;
    struct tokenizer tokenizer = {.at = macro.body};
    double value = expression_read_operand(&tokenizer, scope);
    return token_next(&tokenizer).kind ? NAN : value;
}

static enum truth judge(struct follower *follower, struct token directive, struct tokenizer *rest)
{
    if (token_is(directive, "else"))
        return YES;
    if (token_is_any(directive, "ifdef ifndef")) {
        enum truth defined = find_macro(follower, token_next(rest)).defined;
        return token_is(directive, "ifdef") ? defined : YES - defined;
    }
    double value = expression_read(rest, &(struct expression_scope){value_of, is_defined, follower});
    return isnan(value) || token_next(rest).kind ? PERHAPS : value != 0 ? YES : NO;
}

static void note_macro(struct follower *follower, struct tokenizer *rest, bool defined)
{
    struct token name = token_next(rest);
    struct macro macro = {follower->live == PERHAPS ? PERHAPS : defined ? YES : NO, rest->at};
    *map_slot(&follower->macros, name.text, name.length) = ARENA_CLONE(&follower->arena, macro);
}

static void note_version(struct follower *follower, const char *line)
{
    struct version version = version_parse(line);
    const char *const macros[] = {text_format(&follower->arena, "__VERSION__ %ld", version.number), "GL_ES 1"};
    note_macro(follower, &(struct tokenizer){.at = macros[0]}, true);
    note_macro(follower, &(struct tokenizer){.at = macros[1]}, !version.desktop);
}

/* Returns how far the directive's own line counts. */
static enum truth follow(struct follower *follower, const char *line)
{
    struct tokenizer rest = {.at = line + 1, .mid_line = true};
    struct token directive = token_next(&rest);
    bool opens = token_opens_branch(line);
    if (token_is(directive, "version"))
        note_version(follower, line);
    if (opens)
        *ARRAY_PUSH(follower->groups, follower->open) = (struct group){follower->live, NO};
    if (!follower->open || !(opens || token_is_any(directive, "elif else endif"))) {
        if (follower->live != NO && token_is_any(directive, "define undef"))
            note_macro(follower, &rest, token_is(directive, "define"));
        return follower->live;
    }
    struct group *group = &follower->groups[follower->open - 1];
    if (token_is(directive, "endif")) {
        follower->live = group->outer;
        follower->open--;
    } else {
        enum truth holds = judge(follower, directive, &rest), chosen = MIN(holds, YES - group->taken);
        follower->live = MIN(group->outer, chosen);
        group->undecided |= chosen == PERHAPS;
        group->taken = MAX(holds, group->taken);
    }
    return group->undecided ? MIN(group->outer, PERHAPS) : NO;
}

char *branches_keep(const char *text, enum branches kept, struct arena *arena)
{
    char *copy = arena_strdup(arena, text);
    enum truth least = kept == BRANCHES_CERTAIN ? YES : PERHAPS;
    struct follower follower = {.live = YES};
    struct tokenizer tokenizer = {.at = text};
    for (struct token token; (token = token_next(&tokenizer)).kind;) {
        enum truth counts = follower.live;
        if (token.kind == TOKEN_DIRECTIVE) {
            token_skip_directive(&tokenizer);
            counts = follow(&follower, arena_strndup(&follower.arena, token.text, (size_t)(tokenizer.at - token.text)));
        }
        for (const char *c = token.text; counts < least && c < tokenizer.at; c++)
            copy[c - text] = *c == '\n' ? '\n' : ' ';
    }
    map_finish(&follower.macros, NULL);
    free(follower.groups);
    arena_finish(&follower.arena);
    return copy;
}
