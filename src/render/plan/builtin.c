#include "render/plan/builtin.h"

#include <string.h>
#include <time.h>

#include "base/text.h"
#include "glsl/dialect.h"

mat4s builtin_vector(double x, double y, double z, double w)
{
    return (mat4s){.col = {{{(float)x, (float)y, (float)z, (float)w}}}};
}

static mat4s model(const struct builtin_state *state)
{
    return state->model;
}
static mat4s view(const struct builtin_state *state)
{
    return state->viewpoint.view;
}
static mat4s projection(const struct builtin_state *state)
{
    return state->viewpoint.projection;
}
static mat4s model_view(const struct builtin_state *state)
{
    return glms_mat4_mul(view(state), state->model);
}
static mat4s view_projection(const struct builtin_state *state)
{
    return glms_mat4_mul(projection(state), view(state));
}
static mat4s model_view_projection(const struct builtin_state *state)
{
    return glms_mat4_mul(projection(state), model_view(state));
}
static mat4s normal(const struct builtin_state *state)
{
    return matrix_for_normals(model_view(state));
}
static mat4s model_normal(const struct builtin_state *state)
{
    return matrix_for_normals(state->model);
}

static mat4s id(const struct builtin_state *state)
{
    return builtin_vector(state->id, 0, 0, 0);
}

static mat4s window_clip(const struct builtin_state *state)
{
    const struct rect *area = &state->window.area;
    double width = state->size.width, height = state->size.height;
    return builtin_vector(width / area->width, height / area->height, (width - 2 * area->x - area->width) / area->width,
                          (2 * area->y + area->height - height) / area->height);
}

static mat4s window_pixels(const struct builtin_state *state)
{
    const struct rect *area = &state->window.area;
    return builtin_vector(area->x, state->size.height - area->y - area->height, state->window.scale, 0);
}

static mat4s window_top(const struct builtin_state *state)
{
    return builtin_vector(state->window.area.y, 0, 0, 0);
}

static mat4s camera(const struct builtin_state *state)
{
    return (mat4s){.col = {glms_vec4(state->viewpoint.eye, 1)}};
}

static mat4s seconds(const struct builtin_state *state)
{
    return builtin_vector(state->time, 0, 0, 0);
}
static mat4s delta(const struct builtin_state *state)
{
    return builtin_vector(1 / state->fps, 0, 0, 0);
}
static mat4s frame(const struct builtin_state *state)
{
    return builtin_vector(state->frame, 0, 0, 0);
}
static mat4s frame_rate(const struct builtin_state *state)
{
    return builtin_vector(state->fps, 0, 0, 0);
}
static mat4s resolution(const struct builtin_state *state)
{
    return builtin_vector(state->size.width, state->size.height, 1, 0);
}

static mat4s picture_size(const struct builtin_state *state)
{
    return builtin_vector(state->picture.width, state->picture.height, 1, 0);
}

static mat4s source_aspect(const struct builtin_state *state)
{
    return builtin_vector((double)state->setup->source_size.width / state->setup->source_size.height, 0, 0, 0);
}

static mat4s delta_microseconds(const struct builtin_state *state)
{
    return builtin_vector(round(1e6 / state->fps), 0, 0, 0);
}

static mat4s zero(const struct builtin_state *state)
{
    (void)state;
    return builtin_vector(0, 0, 0, 0);
}

static mat4s white(const struct builtin_state *state)
{
    (void)state;
    return builtin_vector(1, 1, 1, 1);
}

static mat4s unit_z(const struct builtin_state *state)
{
    (void)state;
    return builtin_vector(0, 0, 1, 0);
}

static mat4s height(const struct builtin_state *state)
{
    return builtin_vector(state->size.height, 0, 0, 0);
}

static mat4s pixel_size(const struct builtin_state *state)
{
    return builtin_vector(1.0 / state->size.width, 1.0 / state->size.height, 0, 0);
}

static mat4s is_orthographic(const struct builtin_state *state)
{
    return builtin_vector(projection(state).m23 == 0, 0, 0, 0);
}

static mat4s identity(const struct builtin_state *state)
{
    (void)state;
    return glms_mat4_identity();
}

static mat4s aspect(const struct builtin_state *state)
{
    return builtin_vector((double)state->size.width / state->size.height, 1, 0, 0);
}

static mat4s progress(const struct builtin_state *state)
{
    return builtin_vector(fmin(fmax(state->time, 0), 1), 0, 0, 0);
}

static mat4s sample_rate(const struct builtin_state *state)
{
    (void)state;
    return builtin_vector(44100, 0, 0, 0);
}

/* Year, month from 0, day and seconds, on a calendar that starts at midnight on 1 January 2000. */
static mat4s date(const struct builtin_state *state)
{
    enum { DAY = 86400, DAYS_TO_2000 = 10957 };
    double days = floor(state->time / DAY);
    time_t midnight = ((time_t)days + DAYS_TO_2000) * DAY;
    struct tm calendar;
    gmtime_r(&midnight, &calendar);
    return builtin_vector(calendar.tm_year + 1900, calendar.tm_mon, calendar.tm_mday, state->time - days * DAY);
}

static mat4s date_from_one(const struct builtin_state *state)
{
    mat4s value = date(state);
    value.col[0].y++;
    return value;
}

const struct builtin builtins[] = {
    {"u_modelMatrix", model, true, true, true},
    {"u_viewMatrix", view, true, true},
    {"u_projectionMatrix", projection, true, true},
    {"u_modelViewMatrix", model_view, true, true, true},
    {"u_viewProjectionMatrix", view_projection, true, true},
    {"u_modelViewProjectionMatrix", model_view_projection, true, true, true},
    {"u_normalMatrix", normal, true, true, true},
    {"u_modelNormalMatrix", model_normal, true, true, true},
    {"u_camera", camera, false, true},
    {"u_time", seconds},
    {"u_delta", delta},
    {"u_frame", frame},
    {"u_date", date},
    {"u_resolution", resolution},
    {"u_mouse", zero},
    /* For glshot's own shaders, and for other hosts' names. */
    {"glshot_modelMatrix", model, true, true, true},
    {"glshot_modelNormalMatrix", model_normal, true, true, true},
    {"glshot_modelViewProjectionMatrix", model_view_projection, true, true, true},
    {"glshot_viewMatrix", view, true, true},
    {"glshot_id", id, .per_instance = true},
    {"glshot_identity", identity, true},
    {"glshot_zero", zero},
    {"glshot_white", white},
    {"glshot_unitZ", unit_z},
    {"glshot_isOrthographic", is_orthographic, false, true},
    {"glshot_resolution", resolution},
    {"glshot_height", height},
    {"glshot_pixelSize", pixel_size},
    {"glshot_pictureSize", picture_size},
    {"glshot_sourceAspect", source_aspect},
    {"glshot_deltaMicroseconds", delta_microseconds},
    {"glshot_aspect", aspect},
    {"glshot_surfaceSize", aspect},
    {"glshot_progress", progress},
    {"glshot_dateFromOne", date_from_one},
    {"glshot_frameRate", frame_rate},
    {"glshot_sampleRate", sample_rate},
    {"glshot_windowOrigin", window_pixels},
    {GLSL_WINDOW_CLIP, window_clip},
    {GLSL_WINDOW_PIXELS, window_pixels},
    {GLSL_WINDOW_TOP, window_top},
    {0},
};

const struct builtin *builtin_find(const char *name)
{
    const struct dialect_uniform *hosted = dialect_find_uniform(NULL, name);
    name = hosted && hosted->builtin ? hosted->builtin : name;
    for (const struct builtin *builtin = builtins; builtin->name; builtin++)
        if (text_equal(builtin->name, name))
            return builtin;
    return NULL;
}

bool builtin_is_clock(const struct builtin *builtin)
{
    return builtin->get == seconds || builtin->get == frame || builtin->get == progress || builtin->get == date ||
           builtin->get == date_from_one;
}

void builtin_fit(mat4s value, const struct gpu_variable *uniform, int element, double *out)
{
    out += (ptrdiff_t)element * uniform->columns * uniform->rows;
    for (int column = 0; column < uniform->columns; column++)
        for (int row = 0; row < uniform->rows; row++)
            *out++ = value.raw[column][row];
}
