/* The value of `accept --seen`, which page/seen.js writes: CHECK or CHECK.RUNS.
 *
 * CHECK is the report_checksum of the name, golden folder and digest of each chosen result, each with its NUL, in the
 * report's order. RUNS chooses among the results that have a new picture: how many to pass over plus one, how many to
 * take, how many to pass over, and so on. These are Elias gamma codes in base64url, padded with zero bits. */
#pragma once

#include "app/suite/report/report.h"

bool seen_has_choice(const char *seen);

/* Sets `chosen` for each result that the value takes. Fails if the value is malformed. */
bool seen_choose(const char *seen, const struct report *report, bool *chosen, struct error *err);

/* Fails unless the chosen results are those that the value was made from. */
bool seen_check(const char *seen, const struct report *report, const bool *chosen, struct error *err);
