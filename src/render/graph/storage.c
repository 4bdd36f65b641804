#include "render/graph/storage.h"

void storage_rewind(struct graph *graph)
{
    for (size_t i = 0; i < graph->storage_count; i++) {
        struct storage *storage = &graph->storages[i];
        gpu_buffer_write(storage->buffer, storage->given->data, storage->given->size);
        storage->overwritten = false;
    }
}

void storage_prepare(struct graph *graph, const struct graph_step *step)
{
    for (size_t i = 0; i < step->storage_use_count; i++) {
        struct storage *storage = step->storage_uses[i].storage;
        size_t size = storage->given->size;
        bool saved = storage->overwritten;
        if (saved)
            gpu_buffer_copy(storage->buffer, storage->saved, size);
        storage->overwritten = step->storage_uses[i].writes && !step->replayed;
        if (storage->overwritten && !storage->saved)
            storage->saved = gpu_buffer_create(graph_device(graph)->gpu, NULL, size);
        if (storage->overwritten && !saved)
            gpu_buffer_copy(storage->saved, storage->buffer, size);
    }
}
