#include "image/origin.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

char *origin_to_note(const struct origin *origin, struct arena *arena)
{
    return text_format(arena, "%s %s %016" PRIx64, origin->glshot, origin->back_end, origin->driver);
}

const char *origin_add_channel(const char *note, const char *channel, struct arena *arena)
{
    bool named = text_equal(channel, ORIGIN_DEPTH) || text_equal(channel, ORIGIN_ID);
    return named ? text_format(arena, "%s %s", note, channel) : note;
}

bool origin_has_channel(const char *note, const char *channel)
{
    char last[8];
    return note && sscanf(note, "%*s %*s %*s %7s", last) == 1 && text_equal(last, channel);
}

bool origin_from_note(const char *note, struct origin *out)
{
    char digits[17];
    if (!note || sscanf(note, "%31s %31s %16[0-9a-f]", out->glshot, out->back_end, digits) != 3)
        return false;
    out->driver = strtoull(digits, NULL, 16);
    return true;
}

/* With one driver and one version, a back end that nobody chose follows from the inputs. An edit that sends a scene to
 * the other must not loosen its own verdict. */
static bool is_unchosen(const char *back_end)
{
    return text_equal(back_end, ORIGIN_FORWARD) || text_equal(back_end, ORIGIN_SOFTPIPE);
}

unsigned origin_compare(const char *first, const char *second)
{
    struct origin a, b;
    if (!origin_from_note(first, &a) || !origin_from_note(second, &b))
        return ORIGIN_UNKNOWN;
    /* Only a setting sends a picture to the tracer or from it, and that must not loosen its own verdict either. */
    if (text_equal(a.back_end, ORIGIN_TRACE) != text_equal(b.back_end, ORIGIN_TRACE))
        return text_equal(a.glshot, b.glshot) ? 0U : ORIGIN_GLSHOT;
    bool other_back_end = !text_equal(a.back_end, b.back_end) && !is_unchosen(a.back_end) && !is_unchosen(b.back_end);
    bool other_glshot = !text_equal(a.glshot, b.glshot) || other_back_end;
    return (a.driver != b.driver ? ORIGIN_DRIVER : 0U) | (other_glshot ? ORIGIN_GLSHOT : 0U);
}
