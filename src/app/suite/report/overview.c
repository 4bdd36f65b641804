#include "app/suite/report/overview.h"

#include <string.h>
#include <sys/param.h>

#include "app/export/drawing/lettering.h"
#include "app/suite/groups/groups.h"
#include "app/suite/report/json.h"
#include "app/suite/report/tile.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "image/encode.h"
#include "image/maker.h"

/* In pixels. It is about as wide as a comment, so that its text is shown as it was drawn. */
enum {
    GAP = 12,
    TILE = 204,
    TEXT_WIDTH = 2 * TILE + GAP,
    CARD_WIDTH = TEXT_WIDTH + 2 * GAP,
    LETTERS = 11,
    LINE = 20,
    TITLE_LETTERS = 15,
    TITLE_LINE = 28,
    COLUMNS = 2,
    MOST_CARDS = 12,
    MOST_LINES = 4,
};

static const uint8_t paper[4] = {255, 255, 255, 255}, desk[4] = {228, 230, 234, 255}, failing[4] = {207, 34, 46, 255},
                     passing[4] = {191, 135, 0, 255};

struct card {
    const struct group *group;
    const struct test_result *example;
    struct texts lines;
    struct image tiles[2];
    bool is_detail;
    int height;
};

static void write_line(struct image *image, int x, int y, const char *text, int letters)
{
    int width = lettering_width(text, letters);
    struct rect area = rect_intersect((struct rect){x - 2, y, width + 6, 2 * letters},
                                      (struct rect){0, 0, image->width, image->height});
    if (!*text || area.width <= 0 || area.height <= 0)
        return;
    struct pen pen = pen_start(image, area, lettering_pen_width(letters), paper);
    lettering_write(&pen, text, (struct pen_point){2 + width / 2.0, 3 + letters / 2.0}, letters, false);
    pen_finish(&pen);
}

/* In bytes, and at the end of a character. */
static size_t fitting_length(const char *text, int width, struct arena *arena)
{
    size_t length = 0;
    for (uint32_t character; text[length];) {
        size_t size = MAX(text_character(text + length, &character), 1);
        if ((width -= lettering_advance(arena_strndup(arena, text + length, size), LETTERS)) < 0)
            break;
        length += size;
    }
    return length;
}

static struct texts wrap(const char *text, struct arena *arena)
{
    struct texts lines = {0};
    while (*text && lines.count < MOST_LINES) {
        size_t length = fitting_length(text, TEXT_WIDTH, arena);
        bool is_cut = text[length] && lines.count + 1 == MOST_LINES;
        const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
        if (is_cut)
            length = fitting_length(text, TEXT_WIDTH - lettering_advance("...", LETTERS), arena);
        else if (space && space > text)
            length = (size_t)(space - text);
        *ARENA_PUSH(arena, lines) = text_format(arena, "%.*s%s", (int)length, text, is_cut ? "..." : "");
        text += length + strspn(text + length, " ");
    }
    return lines;
}

/* Names that are cut short differ mostly at their ends. */
static const char *end_of(const char *name, int width, struct arena *arena)
{
    enum { LONGEST = 400 };
    if (!name[fitting_length(name, width, arena)])
        return name;
    name += strlen(name) - MIN(strlen(name), LONGEST);
    while ((*name & 0xc0) == 0x80 || lettering_advance(name, LETTERS) > width - lettering_advance("...", LETTERS))
        name++;
    return text_format(arena, "...%s", name);
}

static void plan_card(struct card *card, const struct group *group, const char *folder, struct arena *arena)
{
    *card = (struct card){group, group_example(group), wrap(group->description, arena)};
    card->is_detail = tile_draw_pair(folder, card->example, TILE, card->tiles);
    int tallest = MAX(card->tiles[0].height, card->tiles[1].height);
    card->height = 2 * GAP + TITLE_LINE + ((int)card->lines.count + 1) * LINE + (tallest ? tallest + LINE + 4 : 0);
}

static void draw_card(struct image *image, const struct card *card, struct rect area, struct arena *arena)
{
    size_t count = card->group->tests.count;
    bool failed = result_is_failure(card->example);
    int x = area.x + GAP, y = area.y + GAP;
    image_fill(image, area, paper);
    image_fill(image, (struct rect){area.x, area.y, area.width, 4}, failed ? failing : passing);
    write_line(image, x, y,
               text_format(arena, "Group %zu: %zu %s%s", card->group->number, count,
                           failed ? "failure" : "changed test", text_plural(count)),
               TITLE_LETTERS);
    y += TITLE_LINE;
    for (size_t i = 0; i < card->lines.count; i++, y += LINE)
        write_line(image, x, y, card->lines.items[i], LETTERS);
    const char *label = count > 1 ? "Such as: " : "Test: ";
    write_line(image, x, y,
               text_format(arena, "%s%s", label,
                           end_of(result_label(card->example), TEXT_WIDTH - lettering_advance(label, LETTERS), arena)),
               LETTERS);
    y += LINE + 4;
    for (int side = 0; side < 2 && (card->tiles[0].data || card->tiles[1].data); side++, x += TILE + GAP) {
        const struct image *tile = &card->tiles[side];
        write_line(image, x, y,
                   text_format(arena, "%s%s", side ? "After" : "Before",
                               !tile->data       ? ": no picture"
                               : card->is_detail ? " (detail)"
                                                 : ""),
                   LETTERS);
        if (!tile->data)
            continue;
        image_fill(image, (struct rect){x - 1, y + LINE - 1, tile->width + 2, tile->height + 2}, desk);
        image_paste(image, tile, x, y + LINE);
    }
}

static int row_height(const struct card *cards, size_t first)
{
    int height = 0;
    for (size_t i = first; i < first + COLUMNS; i++)
        height = MAX(height, cards[i].height);
    return height;
}

void report_overview(const struct report_content *content, struct buffer *out)
{
    const struct report *report = content->report;
    struct groups groups = groups_list(report);
    struct arena arena = {0};
    struct card cards[MOST_CARDS] = {0};
    size_t count = 0, hidden = 0, failed = report_count(report, result_is_failure);
    for (size_t i = 0; i < groups.count; i++) {
        if (groups_show(&groups, i, MOST_CARDS))
            plan_card(&cards[count++], &groups.items[i], content->folder, &arena);
        else
            hidden += groups.items[i].tests.count;
    }
    int top = GAP + TITLE_LINE, height = top + (hidden ? TITLE_LINE : 0);
    for (size_t i = 0; i < count; i += COLUMNS)
        height += row_height(cards, i) + GAP;
    struct image image = {0};
    struct error ignored;
    if (count && image_resize(&image, GAP + (int)MIN(count, COLUMNS) * (CARD_WIDTH + GAP), height, &ignored)) {
        image_fill(&image, (struct rect){0, 0, image.width, height}, desk);
        write_line(&image, GAP, GAP - 2,
                   text_format(&arena, "glshot: %zu passed, %zu failed", report->tests.count - failed, failed),
                   TITLE_LETTERS);
        for (size_t i = 0; i < count; i++) {
            struct rect area = {GAP + (int)(i % COLUMNS) * (CARD_WIDTH + GAP), top, CARD_WIDTH,
                                row_height(cards, i - i % COLUMNS)};
            draw_card(&image, &cards[i], area, &arena);
            top += i % COLUMNS == COLUMNS - 1 || i + 1 == count ? area.height + GAP : 0;
        }
        if (hidden)
            write_line(&image, GAP, top,
                       text_format(&arena, "The report has %zu more group%s, with %zu test%s.", groups.count - count,
                                   text_plural(groups.count - count), hidden, text_plural(hidden)),
                       LETTERS);
        image.opaque = true;
        if (!image_encode(&image, &(struct encode_options){.notes = {{REPORT_OVERVIEW_MARK, "1"}}}, out, &ignored))
            buffer_truncate(out, 0);
    }
    for (size_t i = 0; i < 2 * count; i++)
        image_finish(&cards[i / 2].tiles[i % 2]);
    image_finish(&image);
    arena_finish(&arena);
}

bool report_is_overview(const char *path, struct arena *arena)
{
    return text_equal(path_name(path), REPORT_OVERVIEW) && file_exists(path_beside(arena, path, REPORT_RESULTS)) &&
           maker_note(arena, path, REPORT_OVERVIEW_MARK);
}
