#include "app/suite/report/seen.h"

#include <string.h>

#include "app/suite/report/images.h"

#define DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

enum { CHECK_LENGTH = 16, DIGIT_BITS = 6, MOST_RUN_BITS = 31 };

struct bits {
    const char *digits;
    size_t next, count;
};

static size_t read_bit(struct bits *bits)
{
    size_t at = bits->next++, digit = strcspn(DIGITS, (char[]){bits->digits[at / DIGIT_BITS], 0});
    return digit >> (DIGIT_BITS - 1 - at % DIGIT_BITS) & 1;
}

/* Returns 0 where no whole code is left. */
static size_t read_run(struct bits *bits)
{
    size_t zeros = 0, run = 0;
    while (bits->next < bits->count && !(run = read_bit(bits)))
        zeros++;
    if (zeros > MOST_RUN_BITS || zeros > bits->count - bits->next)
        return 0;
    while (zeros--)
        run = run << 1 | read_bit(bits);
    return run;
}

bool seen_has_choice(const char *seen)
{
    return strchr(seen, '.');
}

bool seen_choose(const char *seen, const struct report *report, bool *chosen, struct error *err)
{
    const char *rest = seen + strspn(seen, "0123456789abcdef"), *runs = rest + (*rest == '.');
    if (rest - seen != CHECK_LENGTH || (*rest && (*rest != '.' || !*runs || runs[strspn(runs, DIGITS)]))) {
        error_at(err, NOWHERE, "`%.60s` is not a value that a report gives for --seen", seen);
        return error_hint(err, "copy the whole command from the report's index.html");
    }
    struct bits bits = {runs, 0, strlen(runs) * DIGIT_BITS};
    size_t run = read_run(&bits);
    bool takes = false;
    for (size_t i = 0; run && i < report->tests.count; i++) {
        if (!result_has_new_picture(report->tests.items[i]))
            continue;
        if (!--run) {
            run = read_run(&bits);
            takes = !takes;
        }
        chosen[i] |= run && takes;
    }
    return true;
}

/* An earlier release's result has no digest. */
static const char *identity_of(const struct test_result *result)
{
    return result->digest ? result->digest : result->checksum ? result->checksum : result->message;
}

bool seen_check(const char *seen, const struct report *report, const bool *chosen, struct error *err)
{
    struct buffer text = {0};
    for (size_t i = 0; i < report->tests.count; i++) {
        const struct test_result *result = report->tests.items[i];
        const char *parts[] = {result->name, result->golden, identity_of(result)};
        for (size_t p = 0; chosen[i] && p < COUNT_OF(parts); p++)
            buffer_append(&text, parts[p], strlen(parts[p]) + 1);
    }
    bool same = text.size && text_starts_with(seen, report_checksum(report->arena, &text));
    buffer_finish(&text);
    if (same)
        return true;
    error_at(err, NOWHERE,
             "these are not the pictures that the command was copied for: the tests have been run again, or the "
             "command is not as it was");
    return error_hint(err, "reload the report's index.html, review it, and copy the command again");
}
