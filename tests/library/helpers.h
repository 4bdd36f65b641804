/* The library, through its public header, in a process of its own. */
#pragma once

#include <glshot.h>

#include "../unit/unit.h"

/* Pairs of keys and texts, and then NULL. They last until the next call on this thread; with only NULL, that is all it
 * does. */
__attribute__((sentinel)) struct glshot_settings *with(const char *key, ...);

struct glshot_renderer *software_renderer(void);

/* Each of these fails the test with the error's message. */
struct glshot_scene *scene_of(const char *mesh);
struct glshot_frame *draw(struct glshot_renderer *renderer, struct glshot_scene *scene,
                          const struct glshot_camera *camera, const struct glshot_settings *settings);
void assert_no_error(const struct glshot_error *error);

/* It destroys the error, and leaves NULL. */
void assert_error(struct glshot_error **error, enum glshot_error_kind kind, const char *part);

/* In every channel, to the bit. */
bool same_frames(const struct glshot_frame *a, const struct glshot_frame *b);

/* A context on the software driver that is current on this thread, as a host program would have. */
void begin_own_context(void);
void end_own_context(void);
