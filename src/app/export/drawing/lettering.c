#include "app/export/drawing/lettering.h"

#include <limits.h>
#include <math.h>

#include "base/text.h"

enum { GRID = 8, SPACING = 2, SPACE = 2, TIMES = 0xd7 };

/* A point is two digits: from the left, and up from the baseline, where a capital is 8 high. `/` and `.` are 1 and 2
 * below it. A line goes on to each point, but for one after `|`. A point after `~` is the control point of a quadratic
 * curve to the next. */
static const char *const glyphs[UCHAR_MAX + 1] = {
    ['!'] = "08 03 |00 01",
    ['"'] = "08 06 |28 26",
    ['#'] = "10 28 |30 48 |03 53 |05 55",
    ['$'] = "47 27 ~07 06 ~04 24 ~44 42 ~41 21 01 |29 2/",
    ['%'] = "00 68 |08 06 26 28 08 |42 40 60 62 42",
    ['&'] = "50 15 ~08 28 ~48 36 03 ~00 20 ~40 53",
    ['\''] = "08 06",
    ['('] = "29 ~07 04 03 ~00 2.",
    [')'] = "09 ~27 24 23 ~20 0.",
    ['*'] = "28 24 |07 45 |05 47",
    ['+'] = "04 44 |22 26",
    [','] = "11 10 0.",
    ['-'] = "04 34",
    ['.'] = "00 01",
    ['/'] = "0/ 38",
    ['0'] = "03 05 ~08 28 ~48 45 43 ~40 20 ~00 03",
    ['1'] = "06 28 20",
    ['2'] = "06 ~08 28 ~48 46 ~45 34 00 40",
    ['3'] = "07 ~18 28 ~48 46 ~44 24 ~44 42 ~40 20 ~10 01",
    ['4'] = "30 38 02 42",
    ['5'] = "48 08 05 25 ~45 43 42 ~40 20 ~10 01",
    ['6'] = "38 ~08 04 02 ~00 20 ~40 42 43 ~45 25 05",
    ['7'] = "08 48 10",
    ['8'] = "24 ~04 06 ~08 28 ~48 46 ~44 24 ~04 02 ~00 20 ~40 42 ~44 24",
    ['9'] = "10 ~40 44 46 ~48 28 ~08 06 05 ~03 23 43",
    [':'] = "00 01 |04 05",
    [';'] = "11 10 0. |14 15",
    ['<'] = "46 04 42",
    ['='] = "05 45 |03 43",
    ['>'] = "06 44 02",
    ['?'] = "07 ~18 28 ~48 46 ~45 24 23 |20 21",
    ['@'] = "52 55 35 ~25 23 ~22 32 62 ~72 74 ~78 48 ~08 04 ~00 40 50",
    ['A'] = "00 38 60 |12 52",
    ['B'] = "34 ~54 52 ~50 30 00 08 38 ~58 56 ~54 34 04",
    ['C'] = "57 ~48 38 ~08 05 03 ~00 30 ~40 51",
    ['D'] = "00 08 28 ~58 55 53 ~50 20 00",
    ['E'] = "48 08 00 40 |04 34",
    ['F'] = "48 08 00 |04 34",
    ['G'] = "57 ~48 38 ~08 05 03 ~00 30 50 54 34",
    ['H'] = "00 08 |50 58 |04 54",
    ['I'] = "00 08",
    ['J'] = "38 32 ~30 10 00",
    ['K'] = "00 08 |58 03 |25 50",
    ['L'] = "08 00 40",
    ['M'] = "00 08 33 68 60",
    ['N'] = "00 08 50 58",
    ['O'] = "03 05 ~08 38 ~68 65 63 ~60 30 ~00 03",
    ['P'] = "00 08 38 ~58 56 ~54 34 04",
    ['Q'] = "03 05 ~08 38 ~68 65 63 ~60 30 ~00 03 |32 6/",
    ['R'] = "00 08 38 ~58 56 ~54 34 04 |34 50",
    ['S'] = "57 ~48 28 ~08 06 ~05 24 ~54 52 ~50 20 ~10 01",
    ['T'] = "08 68 |38 30",
    ['U'] = "08 03 ~00 20 30 ~50 53 58",
    ['V'] = "08 30 68",
    ['W'] = "08 20 46 60 88",
    ['X'] = "00 58 |08 50",
    ['Y'] = "08 34 68 |34 30",
    ['Z'] = "08 58 00 50",
    ['['] = "29 09 0. 2.",
    ['\\'] = "08 3/",
    [']'] = "09 29 2. 0.",
    ['^'] = "05 28 45",
    ['_'] = "0/ 5/",
    ['`'] = "08 16",
    ['a'] = "15 25 ~45 43 40 |43 23 ~03 01 ~00 20 ~30 41",
    ['b'] = "08 00 20 ~40 42 43 ~45 25 05",
    ['c'] = "35 25 ~05 03 02 ~00 20 30",
    ['d'] = "48 40 20 ~00 02 03 ~05 25 45",
    ['e'] = "30 20 ~00 02 03 ~05 25 ~45 43 03",
    ['f'] = "10 16 ~18 38 |05 35",
    ['g'] = "40 20 ~00 02 03 ~05 25 45 40 ~4. 2. 1.",
    ['h'] = "08 00 |05 25 ~45 43 40",
    ['i'] = "00 05 |07 08",
    ['j'] = "15 1/ ~1. 0. |17 18",
    ['k'] = "00 08 |45 02 |23 40",
    ['l'] = "08 01 ~00 10",
    ['m'] = "00 05 45 ~65 63 60 |35 30",
    ['n'] = "00 05 25 ~45 43 40",
    ['o'] = "02 03 ~05 25 ~45 43 42 ~40 20 ~00 02",
    ['p'] = "0. 05 25 ~45 43 42 ~40 20 00",
    ['q'] = "4. 45 25 ~05 03 02 ~00 20 40",
    ['r'] = "00 05 |03 ~15 35",
    ['s'] = "35 15 ~05 04 ~03 13 ~33 31 ~30 20 00",
    ['t'] = "18 12 ~10 30 |05 35",
    ['u'] = "05 02 ~00 20 40 45",
    ['v'] = "05 20 45",
    ['w'] = "05 10 34 50 65",
    ['x'] = "00 45 |05 40",
    ['y'] = "05 20 |45 20 ~1. 0.",
    ['z'] = "05 45 00 40",
    ['{'] = "39 ~19 17 ~14 04 ~14 11 ~1. 3.",
    ['|'] = "09 0.",
    ['}'] = "09 ~29 27 ~24 34 ~24 21 ~2. 0.",
    ['~'] = "04 ~16 24 ~33 55",
    [TIMES] = "01 45 |05 41",
};

int lettering_pen_width(int height)
{
    return (height + 6) / 10;
}

/* The strokes' middles span the height, less the pen's width. */
static double grid_step(int height)
{
    return (double)(height + 1 - lettering_pen_width(height)) / GRID;
}

/* Takes a character from the text. Gives NULL for a space. */
static const char *take_glyph(const char **text)
{
    uint32_t character = 0;
    size_t length = text_character(*text, &character);
    *text += length ? length : 1;
    if (length && character == ' ')
        return NULL;
    return length && character <= UCHAR_MAX && glyphs[character] ? glyphs[character] : "00 07 47 40 00";
}

static int advance_of(const char *at, int height)
{
    int widest = at ? 0 : SPACE;
    for (; at && *at; at += 2 + (at[2] == ' ')) {
        at += *at == '|' || *at == '~';
        widest = *at - '0' > widest ? *at - '0' : widest;
    }
    return (int)lround(widest * grid_step(height)) + (int)lround(SPACING * grid_step(height)) +
           lettering_pen_width(height) / 2;
}

int lettering_advance(const char *text, int height)
{
    int width = 0;
    while (*text)
        width += advance_of(take_glyph(&text), height);
    return width;
}

int lettering_width(const char *text, int height)
{
    return lettering_advance(text, height) - (int)lround(SPACING * grid_step(height));
}

static void add_curve(struct pen *pen, struct pen_point from, struct pen_point control, struct pen_point to)
{
    enum { PIECES = 12 };
    struct pen_point last = from;
    for (int i = 1; i <= PIECES; i++) {
        double t = (double)i / PIECES, a = (1 - t) * (1 - t), b = 2 * t * (1 - t), c = t * t;
        struct pen_point next = {a * from.x + b * control.x + c * to.x, a * from.y + b * control.y + c * to.y};
        pen_line(pen, last, next);
        last = next;
    }
}

/* Its points are whole pixels from `origin`, so that stems are sharp. */
static void add_glyph(struct pen *pen, const char *at, struct pen_point origin, int height, bool upright)
{
    struct pen_point last = {0}, control = {0};
    int before = 0;
    for (const char *first = at; at && *at; at += 2 + (at[2] == ' ')) {
        int mark = at == first ? '|' : *at == '|' || *at == '~' ? *at++ : ' ';
        double along = round((at[0] - '0') * grid_step(height)), up = round((at[1] - '0') * grid_step(height));
        struct pen_point point = {origin.x + (upright ? -up : along), origin.y - (upright ? along : up)};
        if (before == '~')
            add_curve(pen, last, control, point);
        else if (mark == ' ')
            pen_line(pen, last, point);
        *(mark == '~' ? &control : &last) = point;
        before = mark;
    }
}

void lettering_write(struct pen *pen, const char *text, struct pen_point centre, int height, bool upright)
{
    double half_width = lettering_width(text, height) / 2.0, half_height = GRID * grid_step(height) / 2;
    struct pen_point origin = {pen_snap(pen, centre.x + (upright ? half_height : -half_width)),
                               pen_snap(pen, centre.y + (upright ? half_width : half_height))};
    while (*text) {
        const char *glyph = take_glyph(&text);
        add_glyph(pen, glyph, origin, height, upright);
        *(upright ? &origin.y : &origin.x) += (upright ? -1 : 1) * advance_of(glyph, height);
    }
}
