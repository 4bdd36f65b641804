#include "glsl/request.h"

#include "base/text.h"

const struct glsl_name *glsl_names_find(const struct glsl_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (text_equal(names->items[i].name, name))
            return &names->items[i];
    return NULL;
}

struct digest glsl_request_digest(const struct glsl_request *request)
{
    const int settings[] = {(int)request->mesh_kind, request->windowed, request->cube, request->fallbacks};
    const struct shader *shader = &request->shader;
    const char *const texts[] = {shader->common, shader->prelude, shader->version, shader->declarations, shader->host};
    struct digest digest = digest_of(settings, sizeof settings);
    digest = digest_add(digest, &request->way, sizeof request->way);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        digest = digest_add_text(digest, texts[i]);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        digest = digest_add_text(digest, request->shader.stages[stage]);
    const struct glsl_names lists[] = {request->defines, request->folders, request->bind, request->attributes,
                                       request->samplers};
    for (size_t l = 0; l < COUNT_OF(lists); l++) {
        digest = digest_add(digest, &lists[l].count, sizeof lists[l].count);
        for (size_t i = 0; i < lists[l].count; i++)
            digest = digest_add_text(digest_add_text(digest, lists[l].items[i].name), lists[l].items[i].text);
    }
    return digest;
}
