#include "api/files.h"

#include <string.h>

#include "base/files/numbered.h"
#include "base/files/path.h"
#include "image/decode.h"

void files_permit(struct inputs *inputs, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (!inputs_know(inputs, path) && file_is_folder(path))
            reach_add(&inputs->reach, path);
        else if (!inputs_know(inputs, path) &&
                 path_has_extension(path, SHADER_EXTENSIONS " .vert .vs .geom .tesc .tese"))
            reach_add_scene(&inputs->reach, path);
        inputs_permit(inputs, path);
    }
}

struct embedding {
    struct assets *assets;
    struct arena *arena;
    struct error *err;
    struct map done; /* bitmaps, by their paths */
};

static bool embed_bitmap(struct embedding *embedding, struct bitmap *bitmap, struct place place)
{
    void **earlier = map_slot(&embedding->done, bitmap->path, strlen(bitmap->path));
    struct bitmap read = *earlier ? *(struct bitmap *)*earlier : (struct bitmap){0};
    if (!*earlier) {
        struct buffer file = {0};
        bool ok =
            inputs_load(&embedding->assets->inputs, bitmap->path, IMAGE_MAX_FILE_SIZE, place, &file, embedding->err);
        size_t size = file.size;
        read = bitmap_from_bytes(arena_adopt(embedding->arena, buffer_take(&file)), size, bitmap->path);
        if (!ok)
            return false;
    }
    bitmap->data = read.data;
    bitmap->size = read.size;
    bitmap->digest = read.digest;
    *earlier = bitmap;
    return true;
}

static bool embed_texture(struct embedding *embedding, const struct texture *texture)
{
    bool ok = true;
    for (size_t i = 0; ok && texture && i < texture->bitmap_count; i++) {
        struct bitmap *bitmap = (struct bitmap *)&texture->bitmaps[i];
        ok = bitmap->data || bitmap->pixels.data || !bitmap->path || numbered_is_pattern(bitmap->path) ||
             embed_bitmap(embedding, bitmap, texture->place);
    }
    return ok;
}

static bool embed_material(struct embedding *embedding, const struct material *material)
{
    bool ok = true;
    for (size_t i = 0; ok && material && i < MAP_COUNT; i++)
        ok = embed_texture(embedding, material->maps[i].texture);
    return ok;
}

bool files_embed_model(const struct model *model, struct assets *assets, struct arena *arena, struct error *err)
{
    struct embedding embedding = {assets, arena, err};
    bool ok = true;
    for (const struct part *part = model->parts; ok && part < model->parts + model->part_count; part++) {
        ok = embed_material(&embedding, part->surface->material);
        for (size_t i = 0; ok && part->surface->variant_materials && i < model->variant_count; i++)
            ok = embed_material(&embedding, part->surface->variant_materials[i]);
    }
    map_finish(&embedding.done, NULL);
    return ok;
}

bool files_embed_object(const struct object *object, struct assets *assets, struct arena *arena, struct error *err)
{
    struct embedding embedding = {assets, arena, err};
    bool ok = embed_material(&embedding, &object->material.values);
    for (size_t i = 0; ok && i < object->view.textures.count; i++)
        ok = embed_texture(&embedding, object->view.textures.items[i].texture);
    map_finish(&embedding.done, NULL);
    return ok;
}

void files_forget(struct inputs *inputs, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        inputs_forget(inputs, paths->items[i]);
    strings_finish(&inputs->paths); /* only goldens' records need that list, which would grow with each file */
    cache_finish(&inputs->own_listings);
}
