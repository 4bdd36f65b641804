#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/files/output.h"
#include "base/text.h"
#include "import/importer.h"
#include "model/pose.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file in memory that holds the input. It is the same file each time. */
static inline const char *fuzz_file(struct arena *arena, const uint8_t *data, size_t size)
{
    static int fd = -1;
    fd = fd < 0 ? memfd_create("input", 0) : fd;
    if (ftruncate(fd, 0) != 0 || lseek(fd, 0, SEEK_SET) != 0 || !output_write_fd(fd, data, size))
        abort();
    return text_format(arena, "/proc/self/fd/%d", fd);
}

/* Gives the input to one format's reader. What it accepts is posed, and every index in it is followed. */
static inline int fuzz_model(bool (*read)(struct importer *), const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct assets assets = {0};
    struct warnings warnings = {0};
    struct error err = {0};
    struct model model = {.path = "/nonexistent/model"};
    struct importer importer = {model.path,        .model = &model,       .arena = &arena,
                                .assets = &assets, .warnings = &warnings, .err = &err};
    buffer_append(&importer.file, data, size);
    bool ok = size && read(&importer);
    buffer_finish(&importer.file);
    arena_finish(&importer.scratch);
    if (size && !ok && !*err.message)
        abort();
    struct pose pose = ok ? pose_model(&model, model.clip_count ? model.clips : NULL, 0.3, glms_mat4_identity(), &arena)
                          : (struct pose){0};
    for (size_t i = 0; ok && i < model.part_count; i++) {
        const struct mesh *mesh = pose.parts[i].mesh;
        for (size_t k = 0; k < mesh->index_count; k++)
            if (mesh->indices[k] >= mesh->vertices.rows)
                abort();
        if (mesh->ranges[0].first + mesh->ranges[0].count > (mesh->indices ? mesh->index_count : mesh->vertices.rows))
            abort();
    }
    warnings_finish(&warnings);
    assets_finish(&assets);
    arena_finish(&arena);
    return 0;
}
