/* A bare model under `test --against`, whose surface is held to the revision's. */
#pragma once

#include "app/suite/find/tests.h"
#include "app/suite/judge/verdict.h"
#include "app/suite/settings.h"

/* Does nothing for other tests. If the surfaces differ, it adds that to the objections, and fills the verdict's
 * evidence. If they match and the picture can show nothing else, the verdict lets any picture pass. `view` has the
 * test's settings. */
bool models_check_revision(const struct suite *suite, struct render_worker *worker, const struct test *test,
                           const struct view *view, struct verdict_desc *verdict, struct buffer *objections,
                           struct test_result *result, struct error *err);
