/* Fixed-function state. Each draw sets all that it depends on. */
#include "gpu/internal.h"

/* In the order of the names in drawing.h. */
static const GLenum tests[] = {GL_ALWAYS, GL_NEVER, GL_LESS, GL_LEQUAL, GL_EQUAL, GL_NOTEQUAL, GL_GEQUAL, GL_GREATER};
static const GLenum actions[] = {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_INCR_WRAP, GL_DECR, GL_DECR_WRAP, GL_INVERT};
static const GLenum equations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
static const GLenum named_factors[] = {
    GL_ZERO,
    GL_ONE,
    GL_SRC_COLOR,
    GL_ONE_MINUS_SRC_COLOR,
    GL_DST_COLOR,
    GL_ONE_MINUS_DST_COLOR,
    GL_SRC_ALPHA,
    GL_ONE_MINUS_SRC_ALPHA,
    GL_DST_ALPHA,
    GL_ONE_MINUS_DST_ALPHA,
    GL_CONSTANT_COLOR,
    GL_ONE_MINUS_CONSTANT_COLOR,
    GL_CONSTANT_ALPHA,
    GL_ONE_MINUS_CONSTANT_ALPHA,
    GL_SRC_ALPHA_SATURATE,
};

static void switch_to(const struct gl *gl, GLenum feature, bool on)
{
    (on ? gl->Enable : gl->Disable)(feature);
}

/* An output with no alpha counts as opaque. */
static GLenum factor_for(GLenum factor, bool lacks_alpha)
{
    return !lacks_alpha                       ? factor
           : factor == GL_SRC_ALPHA           ? GL_ONE
           : factor == GL_ONE_MINUS_SRC_ALPHA ? GL_ZERO
                                              : factor;
}

static void set_custom_blend(const struct gl *gl, const struct blending *blending, bool lacks_alpha)
{
    const float *constant = blending->constant;
    gl->Enable(GL_BLEND);
    gl->BlendColor(constant[0], constant[1], constant[2], constant[3]);
    gl->BlendEquationSeparate(equations[blending->equation[0]], equations[blending->equation[1]]);
    gl->BlendFuncSeparate(factor_for(named_factors[blending->source[0]], lacks_alpha),
                          factor_for(named_factors[blending->destination[0]], lacks_alpha),
                          named_factors[blending->source[1]], named_factors[blending->destination[1]]);
}

/* Shaders write straight alpha, and the target holds premultiplied colour. */
static void set_blend(const struct gpu *gpu, const struct gpu_draw *draw, bool lacks_alpha)
{
    static const GLenum factors[][4] = {
        [BLEND_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_ADD] = {GL_SRC_ALPHA, GL_ONE, GL_ONE, GL_ONE},
        [BLEND_TINT] = {GL_ZERO, GL_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_GLOW] = {GL_ONE, GL_ONE, GL_ZERO, GL_ONE},
        [BLEND_PREMULTIPLY] = {GL_SRC_ALPHA, GL_ZERO, GL_ONE, GL_ZERO},
        [BLEND_STRAIGHT] = {0},
    };
    const struct gl *gl = &gpu->gl;
    const GLenum *factor = factors[draw->blend];
    bool assume_opaque = gpu->target->assume_opaque && draw->blend == BLEND_ALPHA;
    bool writes = !factor[0] && !factor[1], replaces = draw->blend == BLEND_PREMULTIPLY && gpu->target->desc.opaque;
    if (draw->blend == BLEND_CUSTOM) {
        set_custom_blend(gl, &draw->state.blending, lacks_alpha);
    } else {
        switch_to(gl, GL_BLEND, !writes && !replaces && !assume_opaque);
        gl->BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
        gl->BlendFuncSeparate(factor_for(factor[0], lacks_alpha), factor[1], factor[2], factor[3]);
    }
    unsigned shown = ~draw->state.hidden;
    gl->ColorMask(shown & 1, shown >> 1 & 1, shown >> 2 & 1,
                  shown >> 3 & 1 && (!gpu->target->desc.opaque || assume_opaque));
}

static void set_stencil(const struct gl *gl, const struct stencil *stencil)
{
    switch_to(gl, GL_STENCIL_TEST, stencil->on);
    if (!stencil->on)
        return;
    gl->StencilFunc(tests[stencil->test], stencil->reference, (GLuint)stencil->read_mask & STENCIL_MAX);
    gl->StencilMask((GLuint)stencil->write_mask & STENCIL_MAX);
    gl->StencilOp(actions[stencil->on_fail], actions[stencil->on_depth_fail], actions[stencil->on_pass]);
}

void state_set(const struct gpu *gpu, const struct gpu_draw *draw, bool lacks_alpha)
{
    const struct gl *gl = &gpu->gl;
    const struct draw_state *state = &draw->state;
    switch_to(gl, GL_CULL_FACE, draw->cull != CULL_NONE);
    gl->CullFace(draw->cull == CULL_FRONT ? GL_FRONT : GL_BACK);
    gl->FrontFace(draw->mirrored ? GL_CW : GL_CCW);
    switch_to(gl, GL_DEPTH_TEST, draw->depth != DEPTH_OFF);
    gl->DepthFunc(state->depth.given ? tests[state->depth.test] : draw->depth == DEPTH_WRITE ? GL_ALWAYS : GL_LEQUAL);
    gl->DepthMask(draw->depth != DEPTH_TEST);
    const float *offset = state->decal ? (float[]){-gpu->margin_slope, -DEPTH_MARGIN_STEPS} : state->polygon_offset;
    switch_to(gl, GL_POLYGON_OFFSET_FILL, offset[0] != 0 || offset[1] != 0);
    gl->PolygonOffset(offset[0], offset[1]);
    set_stencil(gl, &state->stencil);
    set_blend(gpu, draw, lacks_alpha);
}

void state_mark(const struct gl *gl, const struct stencil *stencil)
{
    gl->Enable(GL_STENCIL_TEST);
    gl->StencilFunc(tests[stencil->test], stencil->reference | STENCIL_MARK, (GLuint)stencil->read_mask & STENCIL_MAX);
    gl->StencilMask(STENCIL_MARK);
    gl->StencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    if (stencil->on) {
        gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        gl->DepthMask(GL_FALSE);
    }
}
