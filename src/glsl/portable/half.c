/* Rounds mediump and lowp to 16 bits: each result, and each value that enters or is stored at that precision.
 * llvmpipe would do so only on a CPU with F16C, and has no way to say where. */
#include <math.h>
#include <stdlib.h>

#include "glsl/portable/editor.h"

#define ROUND "glshot_half"

static bool is_low(enum precision precision)
{
    return precision == PRECISION_LOW || precision == PRECISION_MEDIUM;
}

static bool is_low_number(struct type type)
{
    return (type_is_float(type) || type_is_whole(type)) && is_low(type.precision);
}

/* A line's floats are one site, its integers another, and its texels a third. */
static const char *site_of(struct editor *editor, const struct expression *expression)
{
    if (expression->kind == EXPRESSION_BUILT_IN && function_reads_texels(*expression->token))
        return editor_site(editor, expression->token, "a sampler that is not highp may give only 16 bits",
                           "declare the sampler highp; sampler2D and samplerCube are lowp unless the shader says "
                           "otherwise");
    if (type_is_whole(expression->type))
        return editor_site(editor, expression->token, "an integer that is not highp may have only 16 bits",
                           "add `precision highp int;`, since a fragment shader's are mediump without it");
    return editor_site(editor, expression->token, "a float that is not highp may have only 16 bits",
                       "make this line's values highp; 16 bits hold three digits, and nothing above 65504");
}

static bool is_exact_constant(const struct expression *expression)
{
    enum { BITS = 11, MOST = 32767 };
    if (expression->kind == EXPRESSION_LITERAL) {
        int exponent;
        double value = strtod(expression->token->text, NULL), digits = ldexp(frexp(value, &exponent), BITS);
        return value <= MOST && exponent > -BITS && (type_is_whole(expression->type) || digits == floor(digits));
    }
    bool exact = expression->kind == EXPRESSION_CONSTRUCTOR || expression->kind == EXPRESSION_GROUP ||
                 expression->kind == EXPRESSION_UNARY;
    for (const struct expression *operand = expression->operands; exact && operand; operand = operand->next)
        exact = is_exact_constant(operand);
    return exact;
}

/* For a value that is taken at a low precision. One that has such a precision itself is rounded already. */
static void lower(struct editor *editor, const struct expression *value)
{
    if ((type_is_float(value->type) || type_is_whole(value->type)) && !value->written &&
        (value->constant ? !is_exact_constant(value) : !is_low(value->type.precision)))
        editor_wrap(editor, value, ROUND, site_of(editor, value));
}

/* The variables that the shader itself stores to are rounded then. */
static bool enters(const struct expression *expression)
{
    const struct expression *parent = expression->parent;
    if (expression->kind < EXPRESSION_NAME || expression->kind > EXPRESSION_INDEX || expression->written ||
        (parent && parent->operands == expression &&
         (parent->kind == EXPRESSION_MEMBER || parent->kind == EXPRESSION_INDEX || parent->kind == EXPRESSION_OTHER)))
        return false;
    return !expression->variable || expression->variable->constant || expression->variable->storage != STORAGE_LOCAL;
}

static bool is_computed_low(const struct expression *expression)
{
    bool low = false;
    for (const struct expression *operand = expression->operands; operand; operand = operand->next) {
        if (operand->type.precision == PRECISION_HIGH)
            return false;
        low |= is_low(operand->type.precision);
    }
    return low;
}

static void round_operation(struct editor *editor, const struct expression *expression)
{
    static const char exact[] = "abs sign floor ceil trunc round roundEven min max clamp step transpose / % & | ^ >>";
    static const char squaring[] = "length distance normalize"; /* which overflow sooner than their results would */
    const struct token *token = expression->token;
    bool texels = expression->kind == EXPRESSION_BUILT_IN && function_reads_texels(*token);
    if (!texels && is_computed_low(expression) &&
        (is_low_number(expression->type) || expression->kind == EXPRESSION_BINARY))
        for (const struct expression *operand = expression->operands; operand; operand = operand->next)
            lower(editor, operand);
    if (!is_low_number(expression->type) || expression->kind == EXPRESSION_CHOICE ||
        expression->kind == EXPRESSION_CONSTRUCTOR ||
        (token_is_any(*token, exact) && !(token_is(*token, "/") && type_is_float(expression->type))))
        return;
    if (token_is_any(*token, squaring))
        editor_redirect(editor, expression, EDITOR_FORMAT(editor, ROUND "_%.*s", SPELT(token)),
                        site_of(editor, expression));
    else
        editor_wrap(editor, expression, ROUND, site_of(editor, expression));
}

static void round_expression(struct editor *editor, const struct expression *expression)
{
    enum expression_kind kind = expression->kind;
    bool operation = (kind == EXPRESSION_BINARY && !token_is(*expression->token, ",")) || kind == EXPRESSION_CHOICE ||
                     kind == EXPRESSION_CONSTRUCTOR || kind == EXPRESSION_BUILT_IN;
    if (operation)
        round_operation(editor, expression);
    else if (is_low_number(expression->type) && enters(expression))
        editor_wrap(editor, expression, ROUND, site_of(editor, expression));
    else if (is_low_number(expression->type) && editor_is_plain_compound(expression))
        editor_wrap_compound(editor, expression, ROUND, site_of(editor, expression));
}

/* A loop that waits for a float to converge, or to grow, may never end at 16 bits. */
static void bound_loops(struct editor *editor)
{
    for (size_t i = 0; i < editor->tree.loops.count; i++) {
        const struct loop *loop = &editor->tree.loops.items[i];
        if (loop->counted)
            continue;
        editor_before(editor, loop->body.first, "{ if (glshot_isSpent()) break; ");
        editor_after(editor, loop->body.last, " }");
    }
}

void half_add_sites(struct editor *editor)
{
    const struct tree *tree = &editor->tree;
    if (tree->version.desktop) /* where precision qualifiers mean nothing */
        return;
    for (size_t i = 0; i < tree->expressions.count; i++) {
        const struct expression *expression = tree->expressions.items[i];
        if (expression->fixed || !editor_is_written(editor, expression->token))
            continue;
        if (!expression->constant)
            round_expression(editor, expression);
        if (expression->stored && is_low_number(*expression->stored))
            lower(editor, expression);
    }
    bool low_floats = false;
    for (size_t i = 0; i < tree->variables.count; i++)
        low_floats |=
            tree->variables.items[i]->type.base == BASE_FLOAT && is_low(tree->variables.items[i]->type.precision);
    if (low_floats)
        bound_loops(editor);
}
