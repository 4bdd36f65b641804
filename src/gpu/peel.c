/* Depth peeling, from far to near, at each sample. A layer is found by drawing the furthest depth of what is left into
 * a buffer of its own. The fragments between that depth and the last layer's are then blended into the target. Such
 * depths only divide the fragments, so each is drawn once however the driver rounds. layers.glsl makes the test. */
#include <sys/param.h>

#include "gpu/internal.h"

void peel_build(struct gpu_target *target)
{
    const struct gl *gl = &target->gpu->gl;
    gl->GenFramebuffers(2, target->layer_framebuffers);
    for (int i = 0; i < 2; i++) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, target->layer_framebuffers[i]);
        gl->DrawBuffers(1, &(GLenum){GL_NONE});
        gl->ReadBuffer(GL_NONE);
        target->layer_depths[i] = target_attach_depth(target, target->desc.samples);
    }
}

void peel_reflect(struct gpu_program *program)
{
    const struct gl *gl = &program->gpu->gl;
    GLint last = program->gpu->info.max_textures - 1;
    program->layer_test = gl->GetUniformLocation(program->name, LAYERS_PREFIX "Test");
    program->layer_samples = gl->GetUniformLocation(program->name, LAYERS_PREFIX "Samples");
    gl->Uniform2fv(gl->GetUniformLocation(program->name, LAYERS_PREFIX "Margin"), 1,
                   (float[]){program->gpu->margin_slope, DEPTH_MARGIN_STEPS});
    gl->Uniform1iv(gl->GetUniformLocation(program->name, LAYERS_PREFIX "Behind"), 1, &last);
    gl->Uniform1iv(gl->GetUniformLocation(program->name, LAYERS_PREFIX "Depth"), 1, &(GLint){last - 1});
}

void peel_set_state(const struct gpu_program *program)
{
    const struct gl *gl = &program->gpu->gl;
    const struct peel *peel = program->gpu->peel;
    gl->Uniform4fv(program->layer_test, 1, peel->test);
    gl->Uniform2fv(program->layer_samples, peel->sample_count, *peel->samples);
    if (peel->pass == GPU_LAYER_BLEND)
        return;
    gl->Disable(GL_BLEND);
    gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    gl->DepthMask(GL_TRUE);
    gl->DepthFunc(peel->pass == GPU_LAYER_FIND ? GL_GEQUAL : GL_LEQUAL);
    if (peel->pass == GPU_LAYER_SOLID) /* so that its own colours, which have the offset, surely pass */
        gl->Disable(GL_POLYGON_OFFSET_FILL);
}

/* One of a layer's two limits. */
struct limit {
    const struct gpu_texture *depths; /* NULL for none */
    float margin;                     /* in units of DEPTH_MARGIN */
};

static void bind_limit(const struct gpu_target *target, int unit, struct limit limit)
{
    const struct gl *gl = &target->gpu->gl;
    gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    gl->BindTexture(target->desc.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
                    limit.depths ? limit.depths->name : 0);
    gl->ActiveTexture(GL_TEXTURE0);
}

static void bind_limits(const struct gpu_target *target, struct limit behind, struct limit own)
{
    float *test = target->gpu->peel->test;
    bind_limit(target, target->gpu->info.max_textures - 1, behind);
    bind_limit(target, target->gpu->info.max_textures - 2, own);
    test[0] = behind.depths ? 1 : 0;
    test[1] = behind.margin;
    test[2] = own.depths ? 1 : 0;
    test[3] = own.margin;
}

static void run_pass(struct peel *peel, const struct gl *gl, enum gpu_layer_pass pass, GLuint query)
{
    gl->BeginQuery(GL_ANY_SAMPLES_PASSED, query);
    peel->issue(peel->user, peel->pass = pass);
    gl->EndQuery(GL_ANY_SAMPLES_PASSED);
}

static bool drew(const struct gl *gl, GLuint query)
{
    GLuint any = 0;
    gl->GetQueryObjectuiv(query, GL_QUERY_RESULT, &any);
    return any;
}

static void find_samples(const struct gpu_target *target, struct peel *peel)
{
    const struct gl *gl = &target->gpu->gl;
    gl->GetIntegerv(GL_SAMPLES, &peel->sample_count);
    peel->sample_count = MIN(peel->sample_count, GPU_MOST_LAYERED_SAMPLES);
    for (int i = 0; i < peel->sample_count; i++)
        gl->GetMultisamplefv(GL_SAMPLE_POSITION, (GLuint)i, peel->samples[i]);
}

void gpu_target_draw_layers(struct gpu_target *target, unsigned most_layers, gpu_layer_issuer *issue, void *user)
{
    enum { WIDEST_MARGIN = 1 << 24 }; /* the whole range of depths */
    struct gpu *gpu = target->gpu;
    const struct gl *gl = &gpu->gl;
    bool flat = most_layers == 1;
    float samples[GPU_MOST_LAYERED_SAMPLES][2];
    struct peel peel = {issue, user, .samples = samples};
    GLuint queries[2];
    gl->GenQueries(2, queries);
    gpu->peel = &peel;
    find_samples(target, &peel);
    issue(user, peel.pass = flat ? GPU_LAYER_BLEND : GPU_LAYER_SOLID);

    /* The target's own depths spare the search what is hidden. They are no limit in blending, which tests them. */
    const struct limit none = {0};
    struct limit behind = {target->desc.samples > 1 ? target->multisampled_depth : target->depth, -1};
    float margin = 1;
    for (unsigned layer = 0; !flat && margin < WIDEST_MARGIN; layer++) {
        if (layer + 1 == most_layers) {
            bind_limits(target, behind, none);
            issue(user, peel.pass = GPU_LAYER_BLEND);
            break;
        }
        gl->BindFramebuffer(GL_FRAMEBUFFER, target->layer_framebuffers[layer % 2]);
        gl->DepthMask(GL_TRUE);
        gl->StencilMask(~0U);
        gl->ClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0);
        bind_limits(target, behind, none);
        run_pass(&peel, gl, GPU_LAYER_FIND, queries[0]);
        if (!drew(gl, queries[0]))
            break;
        /* Where the shader's depth and the driver's differ by more than the margin, a fragment is found but not drawn.
         */
        margin *= layer > 1 && !drew(gl, queries[1]) ? 4 : 1;
        struct limit own = {target->layer_depths[layer % 2], margin};
        bind_limits(target, layer ? behind : none, own);
        gl->BindFramebuffer(GL_FRAMEBUFFER, target->drawn);
        run_pass(&peel, gl, GPU_LAYER_BLEND, queries[1]);
        behind = own;
    }
    bind_limits(target, none, none);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    gl->DeleteQueries(2, queries);
    gpu->peel = NULL;
}
