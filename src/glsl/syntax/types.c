/* The type and the precision of an expression, by section 4.5 of the GLSL ES 3.00 specification. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "glsl/syntax/parser.h"
#include "glsl/webgl/zero.h"

static const struct type unknown = {BASE_UNKNOWN, PRECISION_HIGH};

static bool starts_opaque(const char *text)
{
    static const char *const shapes[] = {"1D", "2D", "3D", "Cube", "Buffer", "External"};
    size_t stem = text_starts_with(text, "sampler") ? strlen("sampler") : text_starts_with(text, "image") ? 5 : 0;
    for (size_t i = 0; stem && i < COUNT_OF(shapes); i++)
        if (text_starts_with(text + stem, shapes[i]))
            return true;
    return false;
}

enum base_type type_texel_of(struct token name)
{
    if (name.kind != TOKEN_WORD)
        return BASE_UNKNOWN;
    if (starts_opaque(name.text))
        return BASE_FLOAT;
    return !strchr("iu", *name.text) || !starts_opaque(name.text + 1) ? BASE_UNKNOWN
           : *name.text == 'i'                                        ? BASE_INT
                                                                      : BASE_UINT;
}

enum base_type type_base_of(struct token name)
{
    if (!zero_is_basic(name))
        return type_texel_of(name) || token_is(name, "atomic_uint") ? BASE_OPAQUE : BASE_UNKNOWN;
    return *name.text == 'b'   ? BASE_BOOL
           : *name.text == 'i' ? BASE_INT
           : *name.text == 'u' ? BASE_UINT
           : *name.text == 'd' ? BASE_DOUBLE
                               : BASE_FLOAT;
}

bool parser_is_type(const struct parser *parser, struct token name)
{
    struct meaning meaning = parser_find(parser, name);
    return meaning.structure ||
           (!meaning.variable && !meaning.function && (type_base_of(name) || token_is(name, "void")));
}

bool function_reads_texels(struct token name)
{
    return (text_starts_with(name.text, "texture") || text_starts_with(name.text, "texelFetch") ||
            text_starts_with(name.text, "shadow") || token_is(name, "imageLoad")) &&
           !token_is_any(name, "textureSize textureQueryLevels textureQueryLod textureSamples");
}

static struct type type_of_literal(struct token token)
{
    if (token.kind == TOKEN_WORD)
        return (struct type){BASE_BOOL};
    bool hexadecimal = token.length > 1 && strchr("xX", token.text[1]);
    for (size_t i = 0; !hexadecimal && i < token.length; i++)
        if (strchr(".eEfF", token.text[i]))
            return (struct type){strchr("lL", token.text[token.length - 2]) ? BASE_DOUBLE : BASE_FLOAT};
    return (struct type){strchr("uU", token.text[token.length - 1]) ? BASE_UINT : BASE_INT};
}

/* ES 1.00 makes gl_FragCoord and the outputs mediump, but drivers give them more if the shader's floats have more. */
static void infer_built_in_variable(struct parser *parser, struct expression *name)
{
    static const char floats[] = "gl_Position gl_PointSize gl_FragCoord gl_PointCoord gl_FragColor gl_FragDepth";
    static const char ints[] = "gl_VertexID gl_InstanceID gl_PrimitiveID gl_InvocationID";
    name->type = unknown;
    name->constant = text_starts_with(name->token->text, "gl_Max") || text_starts_with(name->token->text, "gl_Min") ||
                     token_is_any(*name->token, "__VERSION__ __LINE__ __FILE__ GL_ES");
    if (name->constant || token_is_any(*name->token, ints))
        name->type.base = BASE_INT;
    if (!token_is_any(*name->token, floats))
        return;
    name->type.base = BASE_FLOAT;
    const enum precision *usual = map_get(&parser->precisions, "float", strlen("float"));
    if (usual && parser->tree->fragment &&
        (parser->tree->version.number == 100 || token_is(*name->token, "gl_PointCoord")))
        name->type.precision = *usual;
}

static void infer_name(struct parser *parser, struct expression *name)
{
    struct variable *variable = name->variable = parser_find(parser, *name->token).variable;
    if (variable) {
        variable->used = true;
        name->type = variable->type;
        name->constant = variable->constant;
    } else {
        infer_built_in_variable(parser, name);
    }
    name->loop_constant = name->constant || (variable && variable->loop_index);
}

static struct type type_of_member(const struct type *whole, struct token name)
{
    if (whole->base != BASE_STRUCT)
        return (struct type){whole->base, whole->precision};
    for (const struct variable *member = whole->members; member; member = member->next)
        if (token_equal(*member->name, name))
            return member->type;
    return unknown;
}

static struct type type_of_element(struct type whole)
{
    whole.name = whole.dimensions ? whole.name : NULL;
    whole.dimensions -= whole.dimensions > 0;
    whole.size = (struct span){0};
    whole.length = NAN;
    return whole;
}

/* Of an operation on these operands. */
static struct type widest(const struct expression *operand)
{
    struct type type = {BASE_BOOL};
    for (; operand; operand = operand->next) {
        if (!operand->type.base || operand->type.base >= BASE_OPAQUE || operand->type.dimensions)
            return unknown;
        type.base = MAX(type.base, operand->type.base);
        type.precision = MAX(type.precision, operand->type.precision);
    }
    return type;
}

static void mark_written(struct expression *target)
{
    if (target->variable)
        target->variable->writes++;
    for (; target;
         target = target->kind >= EXPRESSION_MEMBER && target->kind <= EXPRESSION_GROUP ? target->operands : NULL)
        target->written = true;
}

static void infer_built_in(struct expression *call)
{
    static const char of_floats[] =
        "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt "
        "inversesqrt floor trunc round roundEven ceil fract mod modf step smoothstep length distance dot cross "
        "normalize faceforward reflect refract matrixCompMult outerProduct transpose determinant inverse fma dFdx dFdy "
        "fwidth";
    static const char tests[] =
        "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not isnan isinf";
    static const char with_outputs[] = "modf frexp uaddCarry usubBorrow umulExtended imulExtended";
    struct token name = *call->token;
    const struct expression *first = call->operands;
    call->type = unknown;
    if (token_is_any(name, of_floats) || token_is_any(name, "abs sign min max clamp mix")) {
        call->type = widest(first);
        call->type.base = token_is_any(name, of_floats) ? MAX(call->type.base, BASE_FLOAT) : call->type.base;
    } else if (token_is_any(name, tests)) {
        call->type = (struct type){BASE_BOOL};
    } else if (function_reads_texels(name) && first && first->type.base == BASE_OPAQUE && first->type.name) {
        call->type = (struct type){type_texel_of(*first->type.name), first->type.precision};
    } else if (token_is_any(name, "textureSize imageSize floatBitsToInt")) {
        call->type.base = BASE_INT;
    } else if (token_is(name, "floatBitsToUint") || text_starts_with(name.text, "pack")) {
        call->type.base = BASE_UINT;
    } else if (token_is_any(name, "intBitsToFloat uintBitsToFloat") || text_starts_with(name.text, "unpack")) {
        call->type.base = BASE_FLOAT;
    }
    /* These take only variables. */
    bool takes_variable = text_starts_with(name.text, "atomic") || text_starts_with(name.text, "interpolateAt");
    call->side_effects |=
        takes_variable || token_is_any(name, with_outputs) || text_starts_with(name.text, "imageAtomic");
    for (struct expression *operand = call->operands; operand; operand = operand->next)
        if (operand == first ? takes_variable : token_is_any(name, with_outputs))
            mark_written(operand);
}

static bool may_take(const struct function *function, const struct expression *argument, bool converts)
{
    const struct variable *parameter = function->parameters;
    for (; parameter && argument; parameter = parameter->next, argument = argument->next)
        if (!converts && argument->type.base && argument->type.base != parameter->type.base)
            return false;
    return !parameter && !argument;
}

/* Overloads that differ only in the sizes of vectors all count. Returns whether any does. */
static bool infer_call(const struct parser *parser, struct expression *call, bool converts)
{
    enum { MOST_OVERLOADS = 256 };
    const struct function *function = parser_find(parser, *call->token).function;
    bool found = false;
    for (int tried = 0; function && tried < MOST_OVERLOADS; function = function->overload, tried++) {
        if (!may_take(function, call->operands, converts))
            continue;
        struct type type = function->type;
        bool agrees = !found || (call->type.base == type.base && call->type.members == type.members &&
                                 call->type.dimensions == type.dimensions);
        type.precision = found ? MAX(type.precision, call->type.precision) : type.precision;
        call->type = agrees ? type : unknown;
        found = true;
        struct expression *argument = call->operands;
        for (const struct variable *parameter = function->parameters; parameter && argument;
             parameter = parameter->next, argument = argument->next)
            if (parameter->copied_out)
                mark_written(argument);
    }
    return found;
}

static void infer_any_call(const struct parser *parser, struct expression *call)
{
    if (infer_call(parser, call, false) || (parser->tree->version.desktop && infer_call(parser, call, true))) {
        call->side_effects = true;
        call->constant = call->loop_constant = false;
        return;
    }
    call->kind = EXPRESSION_BUILT_IN;
    infer_built_in(call);
    if (!call->operands || token_is_any(*call->token, "dFdx dFdy fwidth"))
        call->constant = call->loop_constant = false;
}

/* A float that is made of integers is left with no precision, so that a loop's counter does not lower a highp
 * shader's arithmetic. */
static void infer_constructor(struct expression *call)
{
    call->type.precision = PRECISION_NONE;
    for (const struct expression *operand = call->operands; operand; operand = operand->next)
        if (call->type.base != BASE_BOOL && (call->type.base != BASE_FLOAT || !type_is_whole(operand->type)))
            call->type.precision = MAX(call->type.precision, operand->type.precision);
}

static struct type type_of_binary(const struct expression *binary)
{
    if (token_is_any(*binary->token, "< > <= >= == != && || ^^"))
        return (struct type){BASE_BOOL};
    return token_is_any(*binary->token, "<< >>") ? binary->operands->type
           : token_is(*binary->token, ",")       ? binary->operands->next->type
                                                 : widest(binary->operands);
}

static void note_assignment(struct expression *assignment)
{
    mark_written(assignment->operands);
    assignment->side_effects = true;
    assignment->constant = assignment->loop_constant = false;
}

void parser_infer(struct parser *parser, struct expression *expression)
{
    struct expression *first = expression->operands;
    expression->constant = expression->loop_constant = true;
    for (const struct expression *operand = first; operand; operand = operand->next) {
        expression->constant &= operand->constant;
        expression->loop_constant &= operand->loop_constant;
        expression->side_effects |= operand->side_effects;
    }
    enum expression_kind kind = expression->kind;
    if (kind == EXPRESSION_LITERAL)
        expression->type = type_of_literal(*expression->token);
    else if (kind == EXPRESSION_NAME)
        infer_name(parser, expression);
    else if (kind == EXPRESSION_CALL)
        infer_any_call(parser, expression);
    else if (kind == EXPRESSION_CONSTRUCTOR)
        infer_constructor(expression);
    else if (!first || kind == EXPRESSION_OTHER ||
             (!first->next && (kind == EXPRESSION_BINARY || kind == EXPRESSION_CHOICE)))
        expression->type = unknown;
    else if (kind == EXPRESSION_MEMBER)
        expression->type = type_of_member(&first->type, *expression->token);
    else if (kind == EXPRESSION_INDEX)
        expression->type = type_of_element(first->type);
    else if (kind == EXPRESSION_BINARY)
        expression->type = type_of_binary(expression);
    else if (kind == EXPRESSION_CHOICE)
        expression->type = first->next->type.base == BASE_STRUCT ? first->next->type : widest(first->next);
    else
        expression->type = first->type;
    if (first && kind >= EXPRESSION_MEMBER && kind <= EXPRESSION_GROUP)
        expression->variable = first->variable;
    if (first &&
        (kind == EXPRESSION_ASSIGNMENT || (kind == EXPRESSION_UNARY && token_is_any(*expression->token, "++ --"))))
        note_assignment(expression);
}
