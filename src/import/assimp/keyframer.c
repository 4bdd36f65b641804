/* A 3DS stores its vertices where they stand in the scene, and its keyframer places them again. Assimp goes by the
 * keyframer. Where the two disagree, as they do from some writers, the parts may lie scattered. */
#include "import/assimp/reader.h"
#include "model/pose.h"

enum { MAIN = 0x4d4d, EDITOR = 0x3d3d, OBJECT = 0x4000, MESH = 0x4100, VERTICES = 0x4110, FACES = 0x4120 };
enum { HEADER = 6, VERTEX = 12, FACE = 8 };

/* Of the corners of faces. */
struct stored {
    size_t count;
    vec3s low, high;
};

static size_t uint16_at(const char *bytes)
{
    return (size_t)(uint8_t)bytes[0] | (size_t)(uint8_t)bytes[1] << 8;
}

/* The items of a chunk that begins with their count, as far as it has room for them. */
static size_t count_of(const char *data, const char *end, size_t size)
{
    return end - data >= 2 && uint16_at(data) * size <= (size_t)(end - data - 2) ? uint16_at(data) : 0;
}

static void add_corners(struct stored *stored, const char *faces, size_t count, const char *vertices, size_t known)
{
    for (size_t i = 0; i < count * 3; i++) {
        size_t index = uint16_at(faces + i / 3 * FACE + i % 3 * 2);
        if (index >= known)
            continue;
        vec3s point;
        memcpy(point.raw, vertices + index * VERTEX, VERTEX);
        stored->low = stored->count ? glms_vec3_minv(stored->low, point) : point;
        stored->high = stored->count++ ? glms_vec3_maxv(stored->high, point) : point;
    }
}

static void read_chunks(struct stored *stored, const char *at, const char *end, size_t depth)
{
    static const size_t path[] = {MAIN, EDITOR, OBJECT, MESH};
    const char *vertices = NULL;
    size_t known = 0;
    for (size_t size; end - at >= HEADER && (size = import_uint32_at(at + 2)) >= HEADER; at += size) {
        size = size < (size_t)(end - at) ? size : (size_t)(end - at);
        const char *data = at + HEADER, *next = at + size;
        size_t kind = uint16_at(at), name = kind == OBJECT ? strnlen(data, size - HEADER) + 1 : 0;
        if (depth < COUNT_OF(path) && kind == path[depth]) {
            read_chunks(stored, data + name, next, depth + 1);
        } else if (kind == VERTICES && (known = count_of(data, next, VERTEX))) {
            vertices = data + 2;
        } else if (kind == FACES && count_of(data, next, FACE)) {
            add_corners(stored, data + 2, count_of(data, next, FACE), vertices, known);
        }
    }
}

void keyframer_check(struct assimp_reader *reader)
{
    struct importer *importer = reader->importer;
    const struct model *model = importer->model;
    /* With animation or instances, the keyframer has more to say. */
    if (model->clip_count || model->part_count != reader->source->mNumMeshes)
        return;
    struct stored stored = {0};
    read_chunks(&stored, importer->file.data, importer->file.data + importer->file.size, 0);
    const struct posed_part *parts = pose_model(model, NULL, 0, glms_mat4_identity(), &importer->scratch).parts;
    vec3s low = glms_vec3_fill(INFINITY), high = glms_vec3_fill(-INFINITY);
    for (const struct posed_part *part = parts; part < parts + model->part_count; part++) {
        for (size_t i = 0; i < part->mesh->vertices.rows; i++) {
            vec3s point = glms_mat4_mulv3(part->transform, vec3_at(part->mesh->points, i), 1);
            low = glms_vec3_minv(low, point);
            high = glms_vec3_maxv(high, point);
        }
    }
    /* A move of the whole changes no picture. */
    vec3s size = glms_vec3_sub(stored.high, stored.low);
    if (stored.count && glms_vec3_distance(glms_vec3_sub(high, low), size) > glms_vec3_norm(size) / 100)
        importer_warn(importer, WARNING_PART_LEFT_OUT, "convert it to glTF",
                      "its keyframer puts parts elsewhere than their vertices say, so they may be out of place");
}
