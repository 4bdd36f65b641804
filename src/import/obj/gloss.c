#include "import/obj/gloss.h"

#include <sys/param.h>

enum { MOST_TRIANGLES = 1000, MOST_STEPS = 48 };

/* Of a sample of one material's triangles. */
struct tally {
    const struct map_use *map;
    const struct image *image;
    size_t triangles, lost; /* the second would be cut away whole, though they are painted */
    size_t texels, clear;
    double alpha, alpha_squared;
    vec3s normal; /* each as long as its area */
    double area;
};

static int wrap(float coordinate, int size, bool clamps)
{
    float share = clamps ? coordinate : coordinate - floorf(coordinate);
    return (int)fminf(fmaxf(share * (float)size, 0), (float)size - 1);
}

static vec4s texel_at(const struct tally *tally, vec3s uv)
{
    bool clamps = tally->map->texture->sampling.wrap[0] == WRAP_CLAMP;
    vec4s texel;
    image_get(tally->image, wrap(uv.x, tally->image->width, clamps), wrap(1 - uv.y, tally->image->height, clamps),
              texel.raw);
    return texel;
}

static void add_texels(struct tally *tally, const vec3s uvs[3])
{
    const float painted = 4.0F / 255;
    vec3s first = glms_vec3_sub(uvs[1], uvs[0]), second = glms_vec3_sub(uvs[2], uvs[0]);
    float longest = fmaxf(glms_vec3_norm(first), glms_vec3_norm(second));
    int steps = (int)fminf(fmaxf(longest * (float)MAX(tally->image->width, tally->image->height), 3), MOST_STEPS);
    vec4s least = glms_vec4_one(), most = glms_vec4_zero();
    for (int i = 0; i < steps; i++) {
        for (int j = 0; i + j < steps; j++) {
            vec3s uv = glms_vec3_muladds(first, ((float)i + 0.3F) / (float)steps, uvs[0]);
            vec4s texel = texel_at(tally, glms_vec3_muladds(second, ((float)j + 0.3F) / (float)steps, uv));
            least = glms_vec4_minv(least, texel);
            most = glms_vec4_maxv(most, texel);
            tally->texels++;
            tally->clear += texel.w < 0.02F;
            tally->alpha += texel.w;
            tally->alpha_squared += texel.w * texel.w;
        }
    }
    tally->triangles++;
    tally->lost += most.w < 0.5F && glms_vec3_max(glms_vec3(glms_vec4_sub(most, least))) > painted;
}

/* `seen` counts the material's triangles so far, of which one in `stride` is looked at. */
static void add_mesh(struct tally *tally, const struct mesh *mesh, size_t stride, size_t *seen)
{
    const struct attribute *texcoords = attributes_find(&mesh->vertices, ATTRIBUTE_TEXCOORD);
    struct arena arena = {0};
    const uint32_t *corners;
    size_t count = texcoords ? mesh_triangles(mesh, &arena, &corners) : 0;
    for (size_t t = 0; t < count; t++) {
        vec3s points[3];
        vec3s uvs[3];
        for (size_t k = 0; k < 3; k++) {
            const float *uv = texcoords->values + 2 * (size_t)corners[3 * t + k];
            points[k] = vec3_at(mesh->points, corners[3 * t + k]);
            uvs[k] = glms_mat3_mulv(tally->map->transform, (vec3s){{uv[0], uv[1], 1}});
        }
        vec3s normal = glms_vec3_cross(glms_vec3_sub(points[1], points[0]), glms_vec3_sub(points[2], points[0]));
        tally->normal = glms_vec3_add(tally->normal, normal);
        tally->area += glms_vec3_norm(normal);
        if ((*seen)++ % stride == 0)
            add_texels(tally, uvs);
    }
    arena_finish(&arena);
}

/* A sheet that faces one way may be a fence, a pane or a shadow, however finely it is divided. Of a surface that goes
 * round, nobody would model and paint many triangles only to cut them away. And where it blends, glass is even, and
 * smoke or hair fades to nothing, while gloss does neither. */
static bool is_gloss(const struct tally *tally, enum alpha_mode mode)
{
    if (!tally->texels || !(glms_vec3_norm(tally->normal) < tally->area / 2))
        return false;
    double count = (double)tally->texels, mean = tally->alpha / count;
    if (mode == ALPHA_BLEND)
        return tally->alpha_squared / count - mean * mean > 0.05 * 0.05 && (double)tally->clear < count / 20;
    return tally->lost * 20 > tally->triangles;
}

void gloss_make_opaque(struct importer *importer, struct material *materials, const bool *in_doubt)
{
    const struct model *model = importer->model;
    /* Each material's parts are chained, by numbers from 1. */
    size_t *first = arena_zeroed(&importer->scratch, model->material_count, sizeof *first),
           *triangles = arena_zeroed(&importer->scratch, model->material_count, sizeof *triangles),
           *next = arena_zeroed(&importer->scratch, model->part_count, sizeof *next);
    for (size_t i = 0; i < model->part_count; i++) {
        const struct surface *surface = model->parts[i].surface;
        if (!surface->material)
            continue;
        size_t m = (size_t)(surface->material - materials);
        next[i] = first[m];
        first[m] = i + 1;
        triangles[m] += mesh_triangle_count(&surface->mesh);
    }
    for (size_t m = 0; m < model->material_count; m++) {
        if (!in_doubt[m])
            continue;
        const struct map_use *map = &materials[m].maps[MAP_COLOR];
        struct error told_when_drawn;
        struct tally tally = {map, assets_image(importer->assets, map->texture->bitmaps, NOWHERE, &told_when_drawn)};
        for (size_t part = first[m], seen = 0; tally.image && part; part = next[part - 1])
            add_mesh(&tally, &model->parts[part - 1].surface->mesh, 1 + triangles[m] / MOST_TRIANGLES, &seen);
        if (is_gloss(&tally, materials[m].alpha))
            materials[m].alpha = ALPHA_OPAQUE;
    }
}
