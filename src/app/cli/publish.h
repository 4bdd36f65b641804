/* The end of a run that has a report. */
#pragma once

#include "app/cli/command.h"
#include "app/suite/report/folder.h"

/* Writes the report, and after failures says where it is and how to accept them. */
enum status publish(const struct report_claim *claim, const json_t *results);
