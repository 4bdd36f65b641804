/* A caller's settings, as the nodes that scene files and flags become too. */
#pragma once

#include "api/call.h"
#include "config/field.h"

/* A map, which is empty for NULL settings. It belongs to the arena; with `borrows`, but for its images' pixels, which
 * stay the settings' own. NULL on failure. */
const struct node *settings_to_node(const struct glshot_settings *settings, bool borrows, struct arena *arena,
                                    struct error *err);

/* Reads them into the sets, as fields_read does. What is read lasts for the call. */
bool settings_read(const struct glshot_settings *settings, struct reader *reader, const char *what,
                   const struct field_set *sets);
