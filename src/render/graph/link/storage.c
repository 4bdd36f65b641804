/* Storage blocks and attributes take the scene's buffers. */
#include "glsl/analyse/qualifiers.h"
#include "render/graph/link/sources.h"

bool link_storage_begin(struct graph *graph, struct error *err)
{
    const struct scene_buffers *buffers = &graph->plan->setup->scene->buffers;
    struct gpu *gpu = graph_device(graph)->gpu;
    graph->storages = arena_zeroed(&graph->arena, buffers->count, sizeof *graph->storages);
    for (size_t i = 0; i < buffers->count; i++) {
        const struct scene_buffer *given = &buffers->items[i];
        if (!gpu_require(gpu, GPU_STORAGE, given->place, err))
            return false;
        if (given->size > gpu_info(gpu)->max_storage) {
            error_at(err, given->place, "buffer `%s`, of %zu bytes, is past the driver's limit of %zu", given->name,
                     given->size, gpu_info(gpu)->max_storage);
            return error_hint(err, "split it into several, or see `glshot info` for other devices");
        }
        graph->storages[graph->storage_count++] =
            (struct storage){given, gpu_buffer_create(gpu, given->data, given->size)};
    }
    return true;
}

static struct storage *use_buffer(struct graph *graph, struct graph_step *step, const struct scene_buffer *given,
                                  bool writes)
{
    struct storage *storage = &graph->storages[given - graph->plan->setup->scene->buffers.items];
    size_t i = 0;
    while (i < step->storage_use_count && step->storage_uses[i].storage != storage)
        i++;
    if (i == step->storage_use_count)
        ARRAY_PUSH(step->storage_uses, step->storage_use_count)->storage = storage;
    step->storage_uses[i].writes |= writes;
    return storage;
}

static bool check_binding(struct graph *graph, const struct graph_draw *draw, size_t index, struct error *err)
{
    const struct gpu_block *blocks = gpu_program_interface(draw->program)->storage_blocks, *block = &blocks[index];
    for (const struct gpu_block *other = blocks; other < block; other++) {
        if (other->binding != block->binding)
            continue;
        error_at(err, link_place(draw, block->name, &graph->arena), "blocks `%s` and `%s` both have binding %d",
                 other->name, block->name, block->binding);
        return error_hint(err, "give each its own, as in layout(std430, binding = %d)", block->binding + 1);
    }
    return true;
}

static void warn_unfed(struct graph *graph, const struct graph_draw *draw, const struct gpu_block *block)
{
    if (!glsl_may_use_block(&draw->shader->glsl, block->name))
        return;
    struct place place = link_place(draw, block->name, &graph->arena);
    const char *hint =
        text_format(&graph->arena, "add `buffers: {%s: {size: %zu}}` to the scene", block->name, block->size);
    if (qualifiers_find(&draw->shader->glsl, "buffer", block->name).writeonly)
        warnings_note(&graph->warnings, WARNING_OUTPUT_UNUSED, place, hint, "nothing takes storage buffer `%s`",
                      block->name);
    else
        warnings_note(&graph->warnings, WARNING_INPUT_UNFED, place, hint,
                      "nothing feeds storage buffer `%s`, so it reads as zeros", block->name);
}

bool link_storage(struct graph *graph, struct graph_step *step, struct graph_draw *draw, struct error *err)
{
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    draw->storages = arena_zeroed(&graph->arena, interface->storage_block_count, sizeof(void *));
    for (size_t i = 0; i < interface->storage_block_count; i++) {
        const struct gpu_block *block = &interface->storage_blocks[i];
        const struct scene_buffer *given = buffers_find(&graph->plan->setup->scene->buffers, block->name);
        if (graph->storage_count && !check_binding(graph, draw, i, err))
            return false;
        if (!given) {
            warn_unfed(graph, draw, block);
            continue;
        }
        if (given->size < block->size) {
            error_at(err, given->place, "buffer `%s` has %zu bytes, but its block needs %zu", given->name, given->size,
                     block->size);
            return error_hint(err, "add `size: %zu`; in an array, a vec3 takes 16 bytes", block->size);
        }
        draw->storages[i] =
            use_buffer(graph, step, given, !qualifiers_find(&draw->shader->glsl, "buffer", block->name).readonly);
    }
    return true;
}

bool link_buffer_feed(struct graph *graph, struct graph_step *step, const struct graph_draw *draw,
                      const struct gpu_variable *attribute, struct gpu_feed *feed, struct error *err)
{
    const struct object *object = draw_object(draw);
    const struct buffer_feed *each = buffer_feeds_find(&object->instance_buffers, attribute->name);
    const struct buffer_feed *wanted = each ? each : buffer_feeds_find(&object->vertex_buffers, attribute->name);
    if (!wanted)
        return true;
    const struct scene_buffer *given =
        buffers_require(&graph->plan->setup->scene->buffers, wanted->buffer, wanted->place, err);
    if (!given)
        return false;
    int size = wanted->size && attribute->columns == 1 ? wanted->size : attribute->rows * attribute->columns;
    size_t rows = !each ? draw->mesh->vertices.rows : object->instances.rows ? object->instances.rows : 1;
    size_t row = (size_t)size * sizeof(union scalar), stride = wanted->stride ? (size_t)wanted->stride : row;
    size_t needed = (size_t)wanted->offset + (rows - 1) * stride + row;
    if (given->size < needed) {
        error_at(err, wanted->place, "buffer `%s` has %zu bytes, but `%s` needs %zu for %zu %s", given->name,
                 given->size, attribute->name, needed, rows, each ? "instances" : "vertices");
        return error_hint(err, "each is %zu bytes after the last; `stride` and `size` change that", stride);
    }
    *feed = (struct gpu_feed){use_buffer(graph, step, given, false)->buffer, size, each != NULL, (size_t)wanted->offset,
                              stride};
    return true;
}

static const struct storage_use *use_by(const struct graph_step *step, const struct storage *storage)
{
    for (size_t i = 0; i < step->storage_use_count; i++)
        if (step->storage_uses[i].storage == storage)
            return &step->storage_uses[i];
    return NULL;
}

/* A driver may drop a block that is declared and never used. */
static bool is_named_by(const struct graph_step *step, const char *name)
{
    for (size_t i = 0; i < step->draw_count; i++)
        if (glsl_find(&step->draws[i].shader->glsl, name).file)
            return true;
    return false;
}

void link_storage_end(struct graph *graph)
{
    for (size_t i = 0; i < graph->storage_count; i++) {
        const struct storage *storage = &graph->storages[i];
        bool known = false;
        for (size_t w = 0; w < graph->step_count; w++) {
            const struct storage_use *use = use_by(&graph->steps[w], storage);
            known |= use || is_named_by(&graph->steps[w], storage->given->name);
            for (size_t r = 0; use && use->writes && graph->steps[w].desc.writes_last && r < graph->step_count; r++)
                if (r != w && use_by(&graph->steps[r], storage))
                    graph_add_input(&graph->steps[r], &graph->steps[w]);
        }
        if (!known && graph->plan->outputs.channels & CHANNEL_BIT(CHANNEL_COLOR))
            warnings_note(&graph->warnings, WARNING_SETTING_UNUSED, storage->given->place,
                          "a buffer has the name that follows `buffer` in the shader", "no shader has a block `%s`",
                          storage->given->name);
    }
}
