/* Gives other answers where the GLSL ES specification gives none, and finds where NaN and infinity begin. */
#include "glsl/portable/editor.h"

/* undefined.glsl has each, with the prefix glshot_. */
static const struct {
    const char *name;
    size_t arguments;
    const char *message, *hint;
} functions[] = {
    {"pow", 2, "`pow` of a negative number, or of zero to a power that is not positive, is undefined",
     "keep the base above zero with max or abs, or multiply for a square"},
    {"smoothstep", 3, "`smoothstep` is undefined unless its first edge is below its second",
     "to go downwards, write 1.0 - smoothstep(low, high, x); for a hard edge, use step"},
    {"clamp", 3, "`clamp` is undefined if its minimum is above its maximum",
     "put the two in order, or use min and max"},
    {"sqrt", 1, "`sqrt` of a negative number is undefined", "write sqrt(max(x, 0.0))"},
    {"inversesqrt", 1, "`inversesqrt` of a number that is not positive is undefined", "keep it above zero with max"},
    {"log", 1, "`log` of a number that is not positive is undefined", "keep it above zero with max"},
    {"log2", 1, "`log2` of a number that is not positive is undefined", "keep it above zero with max"},
    {"asin", 1, "`asin` outside -1 to 1 is undefined", "write asin(clamp(x, -1.0, 1.0))"},
    {"acos", 1, "`acos` outside -1 to 1 is undefined", "write acos(clamp(x, -1.0, 1.0))"},
    {"acosh", 1, "`acosh` below 1 is undefined", "write acosh(max(x, 1.0))"},
    {"atanh", 1, "`atanh` is undefined unless it is given a number between -1 and 1", "clamp it to just inside those"},
    {"atan", 2, "`atan` of two zeros is undefined", "choose an angle for that case"},
    {"mod", 2, "`mod` by zero is undefined", "keep the divisor away from zero"},
    {"normalize", 1, "`normalize` of a vector with no length is undefined", "choose a direction for that case"},
    {"round", 1, "`round` of a half may go either way", "write floor(x + 0.5), or use roundEven"},
};

static bool takes_floats(const struct expression *call)
{
    for (const struct expression *operand = call->operands; operand; operand = operand->next)
        if (operand->type.base == BASE_DOUBLE)
            return false;
    return type_is_float(call->type);
}

static bool takes_derivatives(const struct tree *tree)
{
    for (size_t i = 0; i < tree->expressions.count; i++)
        if (token_is_any(*tree->expressions.items[i]->token, "dFdx dFdy fwidth"))
            return true;
    return false;
}

/* Edges that are a derivative apart, as for anti-aliasing, meet wherever the value is flat, and no picture suffers. */
static void try_function(struct editor *editor, const struct expression *call, bool antialiases)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (!token_is(*call->token, functions[i].name) || call->operand_count != functions[i].arguments ||
            !takes_floats(call))
            continue;
        const char *site = editor_site(editor, call->token, functions[i].message, functions[i].hint);
        if (antialiases && token_is(*call->token, "smoothstep") &&
            !(call->operands->constant && call->operands->next->constant))
            site = EDITOR_FORMAT(editor, "%s + 0.5", site);
        editor_redirect(editor, call, EDITOR_FORMAT(editor, "glshot_%s", functions[i].name), site);
    }
}

/* WebGL gives zeros there. */
static void try_fetch(struct editor *editor, const struct expression *call)
{
    const struct expression *sampler = call->operands, *at = sampler->next, *level = at->next;
    if (editor->desc->dialect->webgl || sampler->side_effects || level->side_effects || !sampler->type.name ||
        text_ends_with(EDITOR_FORMAT(editor, "%.*s", SPELT(sampler->type.name)), "MS") ||
        text_ends_with(EDITOR_FORMAT(editor, "%.*s", SPELT(sampler->type.name)), "MSArray"))
        return;
    const char *site = editor_site(editor, call->token, "`texelFetch` outside the texture is undefined",
                                   "clamp the coordinates, or test them; only WebGL promises zeros");
    editor_wrap(editor, at, "glshot_index",
                EDITOR_FORMAT(editor, "textureSize(%s, %s), %s", editor_spell(editor, sampler->span),
                              editor_spell(editor, level->span), site));
}

/* WebGL keeps it within the array. */
static void try_index(struct editor *editor, const struct expression *element)
{
    const struct expression *array = element->operands, *index = array->next;
    if (editor->desc->dialect->webgl || !(array->type.length >= 1) || !array->type.dimensions || index->fixed ||
        index->constant || !type_is_whole(index->type) ||
        (index->loop_constant && editor->tree.version.number == 100) ||
        (array->variable && array->variable->storage == STORAGE_OUTPUT))
        return;
    const char *site =
        editor_site(editor, element->token, "an index outside its array is undefined", "clamp the index, or test it");
    editor_before(editor, index->span.first, "glshot_index(int((");
    editor_after(editor, index->span.last, EDITOR_FORMAT(editor, ")), %.0f, %s)", array->type.length, site));
}

static void try_operand(struct editor *editor, const struct expression *operand, const char *function,
                        const char *message, const char *hint)
{
    if (!operand->constant && type_is_whole(operand->type))
        editor_wrap(editor, operand, function, editor_site(editor, operand->parent->token, message, hint));
}

static void try_integers(struct editor *editor, const struct expression *operation)
{
    static const char negative[] = "`%` is undefined if either number is negative";
    static const char hint[] = "add a multiple of the divisor first, or use a mask for a power of two";
    const struct expression *left = operation->operands, *right = left->next;
    const struct token *sign = operation->token;
    if (token_is(*sign, "%") && left->type.base == BASE_INT)
        try_operand(editor, left, "glshot_natural", negative, hint);
    if (token_is_any(*sign, "% %=") && right->type.base == BASE_INT)
        try_operand(editor, right, "glshot_natural", negative, hint);
    if (token_is_any(*sign, "/ /= % %="))
        try_operand(editor, right, "glshot_divisor", "dividing an integer by zero is undefined",
                    "test the divisor first");
    if (token_is_any(*sign, "<< >> <<= >>="))
        try_operand(editor, right, "glshot_shift", "a shift by less than 0 or more than 31 is undefined",
                    "mask the count with & 31");
}

static void try_conversion(struct editor *editor, const struct expression *constructor)
{
    for (const struct expression *operand = constructor->operands; operand; operand = operand->next)
        if (type_is_float(operand->type) && !operand->constant)
            editor_wrap(editor, operand, "glshot_unsigned",
                        editor_site(editor, constructor->token, "converting a negative float to uint is undefined",
                                    "convert it to int first"));
}

void undefined_add_sites(struct editor *editor)
{
    bool antialiases = takes_derivatives(&editor->tree);
    for (size_t i = 0; i < editor->tree.expressions.count; i++) {
        const struct expression *expression = editor->tree.expressions.items[i];
        enum expression_kind kind = expression->kind;
        if (expression->fixed || !editor_is_written(editor, expression->token))
            continue;
        if (kind == EXPRESSION_BUILT_IN && token_is(*expression->token, "texelFetch") && expression->operand_count == 3)
            try_fetch(editor, expression);
        else if (kind == EXPRESSION_BUILT_IN)
            try_function(editor, expression, antialiases);
        else if (kind == EXPRESSION_INDEX)
            try_index(editor, expression);
        else if ((kind == EXPRESSION_BINARY || kind == EXPRESSION_ASSIGNMENT) && type_is_whole(expression->type))
            try_integers(editor, expression);
        else if (kind == EXPRESSION_CONSTRUCTOR && type_is_whole(expression->type) &&
                 expression->type.base == BASE_UINT)
            try_conversion(editor, expression);
    }
}

void finite_add_sites(struct editor *editor)
{
    static const char sources[] =
        "/ /= pow sqrt inversesqrt log log2 exp exp2 asin acos atan tan sinh cosh tanh acosh atanh "
        "mod normalize smoothstep intBitsToFloat uintBitsToFloat unpackHalf2x16";
    for (size_t i = 0; i < editor->tree.expressions.count; i++) {
        const struct expression *expression = editor->tree.expressions.items[i];
        const struct token *token = expression->token;
        bool compound = editor_is_plain_compound(expression);
        if (expression->fixed || !editor_is_written(editor, token) || !type_is_float(expression->type) ||
            !(compound || expression->kind == EXPRESSION_BINARY || expression->kind == EXPRESSION_BUILT_IN) ||
            !token_is_any(*token, sources))
            continue;
        const char *site =
            editor_site(editor, token,
                        token->kind == TOKEN_WORD ? EDITOR_FORMAT(editor, "`%.*s`", SPELT(token)) : "a division", NULL);
        if (compound)
            editor_wrap_compound(editor, expression, "glshot_finite", site);
        else
            editor_wrap(editor, expression, "glshot_finite", site);
    }
}
