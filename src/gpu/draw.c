/* Vertex buffers and draw calls. */
#include <stdlib.h>

#include "base/files/embedded.h"
#include "base/text.h"
#include "gpu/internal.h"

struct gpu_buffer *gpu_buffer_create(struct gpu *gpu, const void *data, size_t size)
{
    struct gpu_buffer *buffer = memory_zeroed(1, sizeof *buffer);
    buffer->gpu = gpu;
    gpu->gl.GenBuffers(1, &buffer->name);
    gpu->gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    gpu->gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

void gpu_buffer_destroy(struct gpu_buffer *buffer)
{
    if (buffer)
        buffer->gpu->gl.DeleteBuffers(1, &buffer->name);
    free(buffer);
}

/* GL takes an offset into a buffer as a pointer. */
static const void *offset_of_value(size_t index)
{
    return (const void *)(index * sizeof(GLuint)); // NOLINT(performance-no-int-to-ptr)
}

/* Old desktop GLSL's gl_Vertex, gl_Normal, gl_Color and gl_MultiTexCoord0. */
static void feed_fixed(const struct gl *gl, const char *name, const struct gpu_feed *feed, bool on)
{
    const struct {
        const char *name;
        GLenum array;
        __typeof__(gl->VertexPointer) point;
        __typeof__(gl->Color4fv) set;
    } inputs[] = {
        {"gl_Vertex", GL_VERTEX_ARRAY, gl->VertexPointer, NULL},
        {"gl_Normal", GL_NORMAL_ARRAY, NULL, gl->Normal3fv},
        {"gl_Color", GL_COLOR_ARRAY, gl->ColorPointer, gl->Color4fv},
        {"gl_MultiTexCoord0", GL_TEXTURE_COORD_ARRAY, gl->TexCoordPointer, gl->TexCoord4fv},
    };
    const void *offset = offset_of_value(feed->offset / sizeof(GLfloat));
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (!text_equal(name, inputs[i].name))
            continue;
        (on && feed->buffer ? gl->EnableClientState : gl->DisableClientState)(inputs[i].array);
        if (on && feed->buffer && inputs[i].point)
            inputs[i].point(feed->size, GL_FLOAT, (GLsizei)feed->stride, offset);
        else if (on && feed->buffer)
            gl->NormalPointer(GL_FLOAT, feed->stride ? (GLsizei)feed->stride : feed->size * (GLsizei)sizeof(GLfloat),
                              offset);
        else if (on && inputs[i].set)
            inputs[i].set(feed->constant);
    }
}

/* A matrix takes one location for each column. */
static void feed_column(const struct gl *gl, const struct gpu_variable *attribute, GLuint location, int column,
                        const struct gpu_feed *feed)
{
    bool whole = attribute->scalar == GPU_INT || attribute->scalar == GPU_UINT;
    int size = attribute->columns > 1 ? attribute->rows : feed->buffer && feed->size < 4 ? feed->size : 4;
    size_t first = (size_t)column * (size_t)size;
    const float *constant = feed->constant + first;
    GLsizei stride = feed->stride ? (GLsizei)feed->stride : feed->size * (GLsizei)sizeof(GLfloat);
    const void *offset = offset_of_value(first + feed->offset / sizeof(GLfloat));
    if (!feed->buffer && whole) {
        gl->VertexAttribI4iv(location,
                             (GLint[]){(GLint)constant[0], (GLint)constant[1], (GLint)constant[2], (GLint)constant[3]});
    } else if (!feed->buffer) {
        gl->VertexAttrib4fv(location, constant);
    } else {
        gl->EnableVertexAttribArray(location);
        gl->VertexAttribDivisor(location, feed->per_instance);
        if (whole)
            gl->VertexAttribIPointer(location, size, attribute->scalar == GPU_INT ? GL_INT : GL_UNSIGNED_INT, stride,
                                     offset);
        else
            gl->VertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, stride, offset);
    }
}

static void switch_feeds(const struct gpu_program *program, const struct gpu_feed *feeds, bool on)
{
    const struct gl *gl = &program->gpu->gl;
    for (size_t i = 0; i < program->interface.attribute_count; i++) {
        const struct gpu_variable *attribute = &program->interface.attributes[i];
        GLint location = program->attribute_locations[i];
        if (on && feeds[i].buffer)
            gl->BindBuffer(GL_ARRAY_BUFFER, feeds[i].buffer->name);
        if (location < 0)
            feed_fixed(gl, attribute->name, &feeds[i], on);
        for (int column = 0; location >= 0 && column < attribute->columns; column++) {
            if (on)
                feed_column(gl, attribute, (GLuint)(location + column), column, &feeds[i]);
            else
                gl->DisableVertexAttribArray((GLuint)(location + column));
        }
    }
}

void draw_prepare_own(struct gpu *gpu, struct gpu_program **program, const char *vertex, const char *fragment)
{
    if (!*program) {
        struct arena arena = {0};
        const char *version = !gpu->fetches_samples ? "300 es" : gpu->info.desktop ? "430" : "310 es";
        const char *texts[STAGE_COUNT] = {
            [STAGE_VERTEX] = text_format(&arena, "#version %s\n%s", version, embedded_text(vertex)),
            [STAGE_FRAGMENT] = text_format(&arena, "#version %s\n%s", version, embedded_text(fragment)),
        };
        struct gpu_log log = {0};
        *program = gpu_program_create(gpu, texts, &log);
        arena_finish(&arena);
        if (!*program && gpu_check(gpu, &(struct error){0}))
            abort();
        buffer_finish(&log.text);
        if (!*program) { /* the context is lost, and the next check says so */
            *program = memory_zeroed(1, sizeof **program);
            (*program)->gpu = gpu;
            gpu->info.lost = true;
        }
    }
    gpu_program_use(*program);
    state_set(gpu, &(struct gpu_draw){.depth = DEPTH_OFF, .blend = BLEND_REPLACE}, false);
    gpu->gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

/* No blend function can write a constant. So a draw marks its samples in the stencil, and this sets them; with NULL,
 * just their alpha, to 1. */
static void fill_marked(struct gpu *gpu, const struct gpu_draw *draw, unsigned outputs)
{
    const struct gl *gl = &gpu->gl;
    struct gpu_program **program = outputs > 1 ? &gpu->fill_outputs : &gpu->fill;
    draw_prepare_own(gpu, program, "shaders/glshot/fill.vert",
                     outputs > 1 ? "shaders/glshot/fill_outputs.frag" : "shaders/glshot/fill.frag");
    gl->Uniform4fv(gl->GetUniformLocation((*program)->name, "u_constant"), 1,
                   draw->constant ? draw->constant : (float[]){1, 1, 1, 1});
    gl->ColorMask(draw->constant != NULL, draw->constant != NULL, draw->constant != NULL, GL_TRUE);
    target_select(gpu->target, outputs);
    gl->Enable(GL_STENCIL_TEST);
    gl->StencilMask(STENCIL_MARK);
    gl->StencilFunc(GL_EQUAL, STENCIL_MARK, STENCIL_MARK);
    gl->StencilOp(GL_KEEP, GL_ZERO, GL_ZERO);
    gl->DrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
    gl->Disable(GL_STENCIL_TEST);
}

/* A bit for each output that fill_marked has to see to. */
static unsigned outputs_to_fill(const struct gpu_program *program, const struct gpu_draw *draw)
{
    const struct gpu *gpu = program->gpu;
    const struct gpu_target_desc *desc = &gpu->target->desc;
    if (gpu->bounds.measuring || gpu->peel || draw->state.hidden >> 3)
        return 0;
    if (draw->constant || desc->opaque)
        return draw->constant != NULL;
    unsigned outputs = 0;
    for (int i = 0; i <= (gpu->info.max_outputs >= MAX_OUTPUTS ? desc->more.count : 0); i++) {
        const struct format_facts *facts = &format_facts[gpu_output_format(desc, i)];
        outputs |= (unsigned)(facts->channels == 4 && !number_is_whole(facts->kind)) << i;
    }
    return outputs & ~program->unwritten & (draw->blend == BLEND_NONE ? ~0U : program->narrow);
}

static void submit(const struct gl *gl, const struct gpu_draw *draw)
{
    static const GLenum modes[] = {GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINES, GL_POINTS};
    GLsizei instances = draw->instances ? (GLsizei)draw->instances : 1;
    if (draw->patch)
        gl->PatchParameteri(GL_PATCH_VERTICES, draw->patch);
    if (draw->indices)
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, draw->indices->name);
    for (size_t i = 0; i < draw->range_count; i++) {
        const struct draw_range *range = &draw->ranges[i];
        GLenum mode = draw->patch ? GL_PATCHES : modes[range->mode];
        if (draw->indices)
            gl->DrawElementsInstanced(mode, (GLsizei)range->count, GL_UNSIGNED_INT, offset_of_value(range->first),
                                      instances);
        else
            gl->DrawArraysInstanced(mode, (GLint)range->first, (GLsizei)range->count, instances);
    }
}

void gpu_draw(struct gpu_program *program, const struct gpu_draw *draw)
{
    struct gpu *gpu = program->gpu;
    const struct gl *gl = &gpu->gl;
    program_flush(program);
    if (program->interface.fixed_matrices) {
        gl->MatrixMode(GL_PROJECTION);
        gl->LoadMatrixf(draw->projection);
        gl->MatrixMode(GL_MODELVIEW);
        gl->LoadMatrixf(draw->model_view);
    }
    bool lacks_alpha = program->interface.lacks_alpha;
    struct gpu_draw state = *draw;
    bool mixes = draw->blend == BLEND_ADD || draw->blend == BLEND_CUSTOM;
    state.blend = lacks_alpha && !mixes ? BLEND_NONE : draw->blend;
    state_set(gpu, &state, lacks_alpha);
    if (gpu->peel)
        peel_set_state(program);
    gpu->target->straight = state.blend == BLEND_STRAIGHT;
    unsigned filled = outputs_to_fill(program, draw);
    target_select(gpu->target, ~program->unwritten);
    switch_feeds(program, draw->feeds, true);
    if (filled)
        state_mark(gl, &draw->state.stencil);
    if (filled && draw->state.stencil.on) { /* one draw cannot both mark the stencil and do what it was told there */
        submit(gl, draw);
        state_set(gpu, &state, lacks_alpha);
    }
    if (draw->scissor.width) {
        gl->Enable(GL_SCISSOR_TEST);
        gl->Scissor(draw->scissor.x, draw->scissor.y, draw->scissor.width, draw->scissor.height);
    }
    if (gpu->bounds.measuring)
        bounds_add(program, draw);
    else
        submit(gl, draw);
    gl->Disable(GL_SCISSOR_TEST);
    switch_feeds(program, draw->feeds, false);
    if (program->stores)
        gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    if (filled)
        fill_marked(gpu, draw, filled);
}

void gpu_flush(struct gpu *gpu)
{
    gpu->gl.Flush();
}
