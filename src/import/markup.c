#include "import/markup.h"

#include <expat.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/files/file.h"
#include "base/system/library.h"

// clang-format off
#define EXPAT_FUNCTIONS(X) \
    X(XML_ErrorString) X(XML_GetCurrentByteCount) X(XML_GetCurrentByteIndex) X(XML_GetCurrentLineNumber) \
    X(XML_GetErrorCode) X(XML_Parse) \
    X(XML_ParserCreate) X(XML_ParserFree) X(XML_SetAttlistDeclHandler) X(XML_SetCharacterDataHandler) \
    X(XML_SetElementHandler) X(XML_SetEntityDeclHandler) X(XML_SetUserData) X(XML_StopParser)
// clang-format on

/* Expat 2.9 deprecates the functions that give the place, for some that earlier releases of its soname lack. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

LIBRARY_DEFINE(expat, EXPAT_FUNCTIONS);

/* Expat keeps each open element, and reads an unfinished tag again with each piece. */
enum { MAX_DEPTH = 1000, MAX_TAG_MEBIBYTES = 32 };

#define complain(markup, ...) (snprintf((markup)->problem, sizeof(markup)->problem, __VA_ARGS__), error_failed())

static void stop_unless(struct markup *markup, bool ok)
{
    if (!ok) {
        markup->failed = true;
        expat.XML_StopParser(markup->parser, XML_FALSE);
    }
}

static void on_start(void *data, const char *name, const char **attributes)
{
    struct markup *markup = data;
    markup->tag_end =
        (size_t)(expat.XML_GetCurrentByteIndex(markup->parser) + expat.XML_GetCurrentByteCount(markup->parser));
    stop_unless(markup, ++markup->depth > MAX_DEPTH ? complain(markup, "elements nest more than %d deep", MAX_DEPTH)
                                                    : markup->start(markup->context, name, attributes));
}

static void on_end(void *data, const char *name)
{
    (void)name;
    struct markup *markup = data;
    if (!markup->failed)
        stop_unless(markup, markup->end(markup->context));
    markup->finished = !--markup->depth;
}

static void on_text(void *data, const char *text, int size)
{
    struct markup *markup = data;
    markup->text(markup->context, text, (size_t)size);
}

/* An entity could expand without bound, and so could an attribute's default. */
static void on_entity(void *data, const char *name, int parameter, const char *value, int size, const char *base,
                      const char *system, const char *public, const char *notation)
{
    (void)parameter, (void)value, (void)size, (void)base, (void)system, (void)public, (void)notation;
    struct markup *markup = data;
    stop_unless(markup, complain(markup, "it declares the entity %.80s, and a model may have none", name));
}

static void on_attribute_list(void *data, const char *element, const char *name, const char *type, const char *fallback,
                              int required)
{
    (void)element, (void)type, (void)required;
    struct markup *markup = data;
    stop_unless(markup, !fallback || complain(markup, "it declares a default for %.80s, and a model may not", name));
}

bool markup_start(struct markup *markup, struct error *err)
{
    if (!library_open(&(struct library){SONAME_expat, "3MF and COLLADA files", "libexpat1", expat_names, &expat}, err))
        return false;
    XML_Parser parser = markup->parser = expat.XML_ParserCreate(markup->encoding);
    if (!parser)
        memory_exhausted();
    expat.XML_SetUserData(parser, markup);
    expat.XML_SetElementHandler(parser, on_start, on_end);
    expat.XML_SetCharacterDataHandler(parser, on_text);
    expat.XML_SetEntityDeclHandler(parser, on_entity);
    expat.XML_SetAttlistDeclHandler(parser, on_attribute_list);
    return true;
}

bool markup_feed(struct markup *markup, const char *data, size_t size)
{
    /* What follows the root, such as padding, does not matter. */
    if (markup->finished)
        return true;
    markup->given += size;
    bool ok = expat.XML_Parse(markup->parser, data, (int)size, !size) == XML_STATUS_OK;
    if (markup->failed || markup->finished)
        return !markup->failed;
    if (!ok)
        return complain(markup, "%s", expat.XML_ErrorString(expat.XML_GetErrorCode(markup->parser)));
    XML_Index reached = expat.XML_GetCurrentByteIndex(markup->parser);
    return reached < 0 || markup->given - (size_t)reached <= MAX_TAG_MEBIBYTES * MEBIBYTE ||
           complain(markup, "a tag is longer than %d MiB", MAX_TAG_MEBIBYTES);
}

static bool feed_pieces(struct markup *markup, const char *text, const char *end)
{
    enum { PIECE = 256 << 10 };
    bool ok = true;
    for (size_t size; ok && text < end; text += size)
        ok = markup_feed(markup, text, size = end - text < PIECE ? (size_t)(end - text) : PIECE);
    return ok;
}

/* Expat would look at each byte twice. */
static void pass_round(struct markup *markup, const char *text, const char *end)
{
    markup->text(markup->context, text, (size_t)(end - text));
    for (; (text = memchr(text, '\n', (size_t)(end - text))); text++)
        markup->lines_passed++;
}

bool markup_read(struct markup *markup, const char *text, size_t size)
{
    enum { LONG_TEXT = 100 };
    const char *end = text + size;
    for (const char *tag = text, *next; tag < end && (next = memchr(tag + 1, '<', (size_t)(end - tag - 1)));
         tag = next) {
        const char *close = next - tag > LONG_TEXT && tag[1] != '/' ? memchr(tag, '>', (size_t)(next - tag)) : NULL;
        if (!close || next - close <= LONG_TEXT || memchr(close, '&', (size_t)(next - close)))
            continue;
        if (!feed_pieces(markup, text, close + 1))
            return false;
        text = close + 1;
        if (markup->tag_end == markup->given && !markup->finished) {
            pass_round(markup, text, next);
            text = next;
        }
    }
    return feed_pieces(markup, text, end) && markup_feed(markup, end, 0);
}

int markup_line(const struct markup *markup)
{
    XML_Size line = expat.XML_GetCurrentLineNumber(markup->parser) + markup->lines_passed;
    return line < INT_MAX ? (int)line : INT_MAX;
}

void markup_finish(struct markup *markup)
{
    expat.XML_ParserFree(markup->parser);
}

const char *markup_local_name(const char *name)
{
    const char *separator = strrchr(name, ':');
    return separator ? separator + 1 : name;
}
