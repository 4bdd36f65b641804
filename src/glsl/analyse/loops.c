#include "glsl/analyse/loops.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "glsl/parse/expression.h"
#include "glsl/parse/preprocess.h"

/* A float counter may stop moving past LARGEST_COUNT steps from zero. */
enum { MOST_DEPTH = 64, MOST_STEPS = 1 << 24, LARGEST_COUNT = 1 << 20 };

static const char loop_words[] = "for while do";

struct name {
    double value;  /* of a constant in scope; otherwise NaN */
    double rounds; /* of the functions of this name: the most that any has */
    bool declared; /* by a prototype, so it may be called before it is read */
    bool changes_arguments;
};

/* What a name stood for before a declaration hid that. */
struct hidden {
    struct name *name;
    double value;
};

struct counter {
    struct token *tokens; /* the last is TOKEN_END */
    size_t count, at;
    struct map names;
    struct hidden *hidden;
    size_t hidden_count;
    int depth;
    size_t steps;
    bool lost;      /* the text is past following */
    double initial; /* the rounds that globals take to start */
    double most;
    size_t line_of_most;
    struct arena arena;
};

static struct name *name_of(struct counter *counter, struct token word)
{
    void **slot = map_slot(&counter->names, word.text, word.length);
    struct name unknown = {NAN};
    return *slot = *slot ? *slot : ARENA_CLONE(&counter->arena, unknown);
}

static double value_of(struct expression_scope *scope, struct token word)
{
    return name_of(scope->user, word)->value;
}

/* Reads arithmetic up to one of the symbols in `ends`. A quotient is known only if it is plainly not of whole numbers.
 */
static double read_value(struct counter *counter, struct tokenizer *tokenizer, const char *ends)
{
    enum { LONGEST = 1024 };
    char text[LONGEST] = "";
    const char *start = tokenizer->at;
    for (long open = 0;; token_next(tokenizer)) {
        struct token token = token_peek(tokenizer);
        if (!token.kind || token.text - start >= LONGEST)
            return NAN;
        if (!open && strchr(ends, *token.text))
            break;
        if (strchr("&|<>=!;", *token.text) ||
            (token_is(token, "/") && token.text[1 + strspn(token.text + 1, " 0123456789")] != '.'))
            return NAN;
        open += token_is(token, "(") - token_is(token, ")");
    }
    struct tokenizer alone = {.at = memcpy(text, start, (size_t)(tokenizer->at - start))};
    double value = expression_read(&alone, &(struct expression_scope){value_of, .user = counter});
    return token_next(&alone).kind ? NAN : value;
}

/* 1 for ++, -1 for --, and 0 if neither comes next. */
static int take_step(struct tokenizer *tokenizer)
{
    const char *text = token_peek(tokenizer).text;
    if ((*text != '+' && *text != '-') || text[1] != *text)
        return 0;
    tokenizer->at = text + 2;
    return *text == '+' ? 1 : -1;
}

/* Reads the counter, with any ++ or -- on it. */
static double read_counter(struct tokenizer *tokenizer, struct token variable)
{
    int step = take_step(tokenizer);
    return token_equal(token_next(tokenizer), variable) ? (double)(step + take_step(tokenizer)) : NAN;
}

/* Whether the variable at this index may be written there. */
static bool is_written(struct counter *counter, size_t index)
{
    const struct token *tokens = counter->tokens;
    const char *after = tokens[index + 1].text;
    size_t operator= strspn(after, "+-*/%&|^<>");
    bool compares = operator== 1 && strchr("<>", *after);
    if ((after[operator] == '=' && after[operator+ 1] != '=' && !compares) || take_step(&(struct tokenizer){.at = after}) ||
        (index >= 2 && take_step(&(struct tokenizer){.at = tokens[index - 2].text})) || *after == '.')
        return true;
    if (!strchr(",)", *after) || !strchr(",(", *tokens[index - 1].text))
        return false;
    for (long open = 0; index > 1 && !token_is(tokens[index], ";") && ++counter->steps < MOST_STEPS; index--) {
        open += token_is(tokens[index - 1], ")") - token_is(tokens[index - 1], "(");
        if (open < 0)
            return tokens[index - 2].kind != TOKEN_WORD || name_of(counter, tokens[index - 2])->changes_arguments;
    }
    return false;
}

/* From the `(` after `for`. Only a counter that the header declares is out of other functions' reach. NaN if the header
 * does not say. */
static double read_trips(struct counter *counter, struct token *variable)
{
    struct tokenizer tokenizer = {.at = counter->tokens[counter->at].text + 1};
    bool whole = false, declared = false;
    for (*variable = token_next(&tokenizer); token_peek(&tokenizer).kind == TOKEN_WORD; declared = true) {
        whole = token_is(*variable, "uint");
        *variable = token_next(&tokenizer);
    }
    double from = declared && token_take(&tokenizer, "=") ? read_value(counter, &tokenizer, ";") : NAN;
    token_take(&tokenizer, ";");
    double step = read_counter(&tokenizer, *variable);
    struct token relation = token_next(&tokenizer);
    token_take(&tokenizer, "=");
    double to = read_value(counter, &tokenizer, ";&");
    /* More conditions after && can only end it sooner. */
    bool more = token_take(&tokenizer, "&");
    to = more && !token_take(&tokenizer, "&") ? NAN : to;
    for (struct token token; (token = token_next(&tokenizer)).kind && !token_is(token, ";");)
        if (token_equal(token, *variable) || strchr("|^?,", *token.text) || ++counter->steps >= MOST_STEPS)
            return NAN;
    if (step == 0)
        step = read_counter(&tokenizer, *variable);
    if (step == 0) {
        struct token sign = token_next(&tokenizer);
        double size = token_take(&tokenizer, "=") ? read_value(counter, &tokenizer, ")") : NAN;
        step = token_is(sign, "+") ? size : token_is(sign, "-") ? -size : NAN;
    }
    bool nears = token_is(relation, "<") ? step > 0 : token_is(relation, ">") && step < 0 && !whole;
    if (!nears || !token_take(&tokenizer, ")") || !(fabs(from / step) + fabs(to / step) < LARGEST_COUNT))
        return NAN;
    return fmax(floor((to - from) / step) + 1, 0);
}

static void declare(struct counter *counter, struct token word, double value)
{
    struct name *name = name_of(counter, word);
    *ARRAY_PUSH(counter->hidden, counter->hidden_count) = (struct hidden){name, name->value};
    name->value = value;
}

static void leave_scope(struct counter *counter, size_t hidden_before)
{
    for (; counter->hidden_count > hidden_before; counter->hidden_count--)
        counter->hidden[counter->hidden_count - 1].name->value = counter->hidden[counter->hidden_count - 1].value;
}

/* Reads through `closer`, where it stands outside all parentheses, or up to a brace. */
static double read_simple(struct counter *counter, const char *closer)
{
    double rounds = 0;
    bool constant = token_is(counter->tokens[counter->at], "const"), lists = false, calls = counter->depth > 0;
    for (long open = 0; counter->tokens[counter->at].kind && !strchr("{}", *counter->tokens[counter->at].text);) {
        struct token before = counter->tokens[counter->at - (counter->at > 0)], token = counter->tokens[counter->at++];
        struct token next = counter->tokens[counter->at];
        open += token_is(token, "(") - token_is(token, ")");
        counter->lost |= token_is_any(token, loop_words) || token_is(token, "subroutine");
        rounds += token_is(token, "switch");
        calls |= token_is(token, "=");
        bool typed =
            before.kind == TOKEN_WORD && before.text != token.text && !token_is_any(before, "return else case");
        if (token.kind == TOKEN_WORD && token_is(next, "(")) {
            rounds += calls ? name_of(counter, token)->rounds : 0;
        } else if (token.kind == TOKEN_WORD &&
                   (typed || (lists && open <= (*closer == ')') && token_is(before, ",")))) {
            struct tokenizer value = {.at = next.text};
            declare(counter, token, constant && token_take(&value, "=") ? read_value(counter, &value, ",;") : NAN);
            lists = true;
        }
        if (open <= 0 && token_is(token, closer))
            break;
    }
    return rounds;
}

static double read_statement(struct counter *counter);

/* llvmpipe runs a loop once more than it has rounds, to find that it is over. */
static double read_loop(struct counter *counter)
{
    struct token keyword = counter->tokens[counter->at++], variable = {0};
    bool counted = token_is(keyword, "for") && token_is(counter->tokens[counter->at], "(");
    double trips = counted ? read_trips(counter, &variable) : NAN;
    size_t hidden = counter->hidden_count;
    double body = token_is(keyword, "do") ? 0 : read_simple(counter, ")");
    size_t first = counter->at;
    body += read_statement(counter);
    leave_scope(counter, hidden);
    for (size_t i = first; !isnan(trips) && i < counter->at; i++)
        if (token_equal(counter->tokens[i], variable) && is_written(counter, i))
            trips = NAN;
    double rounds = isnan(trips) ? INFINITY : (trips + 1) * (body + 1);
    if (rounds >= counter->most) {
        counter->most = rounds;
        counter->line_of_most = keyword.line;
    }
    return rounds;
}

/* Pixels that are shaded together share the count, and may take both branches. */
static double read_choice(struct counter *counter)
{
    double rounds = 0;
    for (bool more = true; more;) {
        if (!token_is(counter->tokens[counter->at], "if"))
            return rounds + read_statement(counter);
        counter->at++;
        rounds += read_simple(counter, ")");
        rounds += read_statement(counter);
        more = token_is(counter->tokens[counter->at], "else");
        counter->at += more;
    }
    return rounds;
}

static double read_statement(struct counter *counter)
{
    struct token token = counter->tokens[counter->at];
    double rounds = 0;
    if (++counter->depth > MOST_DEPTH) {
        counter->lost = true;
        counter->at = counter->count - 1;
    } else if (token_is_any(token, loop_words)) {
        rounds = read_loop(counter);
    } else if (token_is(token, "if")) {
        rounds = read_choice(counter);
    } else if (token_is(token, "{")) {
        size_t hidden = counter->hidden_count;
        for (counter->at++; counter->tokens[counter->at].kind && !token_is(counter->tokens[counter->at], "}");)
            rounds += read_statement(counter);
        counter->lost |= !counter->tokens[counter->at].kind;
        counter->at += counter->tokens[counter->at].kind != TOKEN_END;
        leave_scope(counter, hidden);
    } else {
        rounds = read_simple(counter, token_is_any(token, "case default") ? ":" : ";");
        /* A switch's body, or a list of values, belongs to the same statement. */
        rounds += token_is(counter->tokens[counter->at], "{") && !token_is(counter->tokens[counter->at - 1], ";")
                      ? read_statement(counter)
                      : 0;
    }
    counter->depth--;
    return rounds;
}

/* Gives the function that the tokens from `first` up to here declare, or NULL. */
static struct name *read_signature(struct counter *counter, size_t first)
{
    struct name *function = NULL;
    const struct token *tokens = counter->tokens;
    for (size_t i = first + 1; i < counter->at && !token_is(tokens[i], "="); i++) {
        if (!function && token_is(tokens[i], "(") && tokens[i - 1].kind == TOKEN_WORD &&
            !token_is(tokens[i - 1], "layout"))
            function = name_of(counter, tokens[i - 1]);
        if (function)
            function->changes_arguments |= token_is_any(tokens[i], "out inout");
    }
    return function;
}

/* Returns whether to read again, since a function had more rounds than an earlier call of it was given. */
static bool read_globals(struct counter *counter)
{
    bool again = false;
    leave_scope(counter, 0);
    counter->initial = 0;
    for (counter->at = 0; counter->tokens[counter->at].kind;) {
        size_t first = counter->at, hidden = counter->hidden_count;
        counter->initial += read_simple(counter, ";");
        struct name *function = read_signature(counter, first);
        bool ended = counter->at > first && token_is(counter->tokens[counter->at - 1], ";");
        if (!ended && token_is(counter->tokens[counter->at], "{")) {
            double rounds = read_statement(counter);
            leave_scope(counter, hidden);
            counter->lost |= !function && rounds > 0;
            again |= function && function->declared && rounds > function->rounds;
            if (function)
                function->rounds = fmax(function->rounds, rounds);
        } else if (counter->at == first) {
            counter->lost = true;
            counter->at++;
        } else if (function) {
            function->declared = true;
            leave_scope(counter, hidden);
        }
    }
    return again;
}

struct loops loops_count(const struct source *source)
{
    enum { MOST_READINGS = 8 };
    struct counter counter = {0};
    const char *text = source_join(source, &counter.arena);
    struct loops loops = {0};
    if (token_find(text, "for") || token_find(text, "while") || token_find(text, "##")) {
        struct preprocessed code = preprocess(text, &counter.arena);
        struct tokenizer tokenizer = {.at = code.text};
        while ((*ARRAY_PUSH(counter.tokens, counter.count) = token_next(&tokenizer)).kind)
            continue;
        struct tokenizer with_outputs = {.at = "modf frexp uaddCarry usubBorrow umulExtended imulExtended"};
        for (struct token word; (word = token_next(&with_outputs)).kind;)
            name_of(&counter, word)->changes_arguments = true;
        for (int readings = 1; read_globals(&counter) && !counter.lost; readings++)
            counter.lost = readings == MOST_READINGS;
        bool known = code.exact && !counter.lost && counter.steps < MOST_STEPS;
        loops.rounds = known ? counter.initial + name_of(&counter, token_first("main"))->rounds : INFINITY;
        loops.place = source->lines[counter.line_of_most].place;
    }
    free(counter.tokens);
    free(counter.hidden);
    map_finish(&counter.names, NULL);
    arena_finish(&counter.arena);
    return loops;
}
