/* The library as a guest in another program. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "helpers.h"

static struct glshot_frame *draw_torus(struct glshot_renderer *renderer)
{
    struct glshot_scene *scene = glshot_scene_create(NULL, NULL);
    glshot_scene_add(scene, NULL, with("mesh", "torus", "material/roughness", "0.25", NULL), NULL);
    struct glshot_settings *settings = with("resolution", "48", "channels", "color,depth", NULL);
    glshot_settings_set_number(settings, "angle", 30.5);
    struct glshot_frame *frame = glshot_render(renderer, scene, NULL, settings, NULL);
    glshot_scene_destroy(scene);
    with(NULL, NULL);
    return frame;
}

static struct glshot_frame *draw_alone(void)
{
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_frame *frame = draw_torus(renderer);
    glshot_renderer_destroy(renderer);
    return frame;
}

static bool draws(struct glshot_renderer *renderer, const struct glshot_frame *wanted)
{
    struct glshot_frame *frame = renderer ? draw_torus(renderer) : draw_alone();
    bool same = same_frames(frame, wanted);
    glshot_frame_destroy(frame);
    return same;
}

TEST(the_callers_context_locale_rounding_and_environment_are_left_alone_and_change_nothing)
{
    struct glshot_frame *wanted = draw_alone();
    begin_own_context();
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    glViewport(1, 2, 3, 4);
    assert_non_null(setlocale(LC_ALL, "de_DE.UTF-8"));
    fesetround(FE_UPWARD);
    char **variables = environ;

    bool same = draws(NULL, wanted), kept = fegetround() == FE_UPWARD && *localeconv()->decimal_point == ',';
    fesetround(FE_TONEAREST);
    setlocale(LC_ALL, "C");
    assert_true(same && kept && environ == variables);
    GLint viewport[4] = {0};
    glGetIntegerv(GL_VIEWPORT, viewport);
    assert_true(eglGetCurrentContext() == context && viewport[3] == 4 && eglQueryString(display, EGL_VERSION));

    struct glshot_renderer *renderer = software_renderer();
    assert_true(draws(renderer, wanted));
    end_own_context();
    assert_true(draws(renderer, wanted));
    glshot_renderer_destroy(renderer);
    glshot_frame_destroy(wanted);
}

struct crowd {
    struct glshot_frame *wanted;
    struct glshot_renderer *shared;
    atomic_int faults;
};

static void *draw_often(void *user)
{
    struct crowd *crowd = user;
    for (int i = 0; i < 6; i++)
        crowd->faults += !draws(i % 3 ? crowd->shared : NULL, crowd->wanted);
    return NULL;
}

static void *import_often(void *user)
{
#define X3D(corners)                                                                                      \
    "<X3D><Scene><Shape><IndexedFaceSet coordIndex='" corners "'><Coordinate point='0 0 0 1 0 0 0 1 0'/>" \
    "</IndexedFaceSet></Shape></Scene></X3D>"
    static const char *const files[] = {X3D("0 1 2"), X3D("")};
    struct crowd *crowd = user;
    for (int i = 0; i < 200; i++) {
        struct glshot_scene *scene = glshot_scene_load_memory("a.x3d", files[i % 2], strlen(files[i % 2]), NULL, NULL);
        crowd->faults += (scene == NULL) != i % 2;
        glshot_scene_destroy(scene);
    }
    return NULL;
}

/* A hang ends in a signal. */
static void in_child(bool (*check)(struct crowd *crowd), struct crowd *crowd, bool prepared)
{
    if (prepared)
        glshot_before_fork();
    pid_t child = fork();
    if (prepared)
        glshot_after_fork();
    if (!child) {
        alarm(60);
        _exit(!check(crowd));
    }
    int status = -1;
    waitpid(child, &status, 0);
    crowd->faults += status != 0;
}

static bool goes_on(struct crowd *crowd)
{
    return draws(crowd->shared, crowd->wanted) && draws(NULL, crowd->wanted);
}

static bool is_refused(struct crowd *crowd)
{
    struct glshot_error *error = NULL;
    bool refused =
        !glshot_renderer_driver(crowd->shared, &error) && strstr(error->message, "glshot_before_fork") && !draw_alone();
    glshot_renderer_destroy(crowd->shared);
    return refused;
}

TEST(threads_load_and_draw_alike_with_their_own_renderers_or_one)
{
    struct crowd crowd = {draw_alone(), software_renderer()};
    pthread_t threads[6];
    for (int i = 0; i < 6; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, i < 3 ? draw_often : import_often, &crowd), 0);
    for (int i = 0; i < 6; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(crowd.faults, 0);
    glshot_renderer_destroy(crowd.shared);
    glshot_frame_destroy(crowd.wanted);
}

TEST(a_forked_child_draws_if_the_fork_was_announced_and_otherwise_says_why_not)
{
    struct crowd crowd = {draw_alone(), software_renderer()};
    assert_true(goes_on(&crowd));
    in_child(is_refused, &crowd, false);
    assert_int_equal(crowd.faults, 0);
    for (int i = 0; i < 2; i++) {
        in_child(goes_on, &crowd, true);
        assert_true(goes_on(&crowd));
    }
    assert_int_equal(crowd.faults, 0);
    glshot_renderer_destroy(crowd.shared);
    glshot_frame_destroy(crowd.wanted);
}
