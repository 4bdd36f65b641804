/* The default environment: a photographer's studio, with the camera towards +Z. This program prefilters it as any other
 * is, and prints the file that src/render/ibl/studio.c embeds. */
#include <stdio.h>

#include "model/maths.h"
#include "render/ibl/prefilter.h"

/* A rectangle that faces the subject. Angles are in degrees. */
struct panel {
    float azimuth, elevation; /* from the camera to its right, and up */
    float width, height;
    float edge;        /* over which it fades out */
    float top, bottom; /* radiance */
    float hot_spot;    /* the share of that which is lost towards its sides */
};

/* Later ones cover earlier ones. */
static const struct panel panels[] = {
    /* Black flags, which give edges to glass and to chrome. */
    {-134, 0, 36, 104, 8, 0.03F, 0.06F},
    {134, 0, 40, 104, 8, 0.02F, 0.05F},
    {24, 0, 20, 76, 8, 0.04F, 0.08F},
    /* The key and the overhead softbox. */
    {-20, 43, 33, 37, 4, 9.6F, 4.3F, 0.45F},
    {-175, 68, 54, 28, 4, 2.2F, 3.4F, 0.45F},
    /* Two fills. They reach the floor, since that is what a bottle shows when it is seen from above. */
    {-56, -14, 14, 56, 4, 3.0F, 1.9F, 0.35F},
    {66, -6, 10, 76, 4, 2.3F, 1.7F, 0.35F},
    /* Strips, which part what is dark from the background. */
    {-110, 2, 6, 84, 3.5F, 3.0F, 2.2F, 0.3F},
    {112, 2, 5, 84, 3.5F, 3.0F, 2.2F, 0.3F},
};

static vec3s direction_of(float azimuth, float elevation)
{
    float around = glm_rad(azimuth), up = glm_rad(elevation);
    return (vec3s){{sinf(around) * cosf(up), sinf(up), cosf(around) * cosf(up)}};
}

/* White walls and a grey floor, which the lamps light unevenly. */
static float room(vec3s direction)
{
    float walls = 0.42F - 0.24F * glm_smoothstep(0.05F, 0.9F, direction.y);
    float floor = 0.20F + 0.40F * glm_smoothstep(0.35F, 0.95F, -direction.y);
    float backdrop = 1.15F * glm_smoothstep(0.8F, 1.02F, glms_vec3_dot(direction, direction_of(-168, 0)));
    return glm_lerp(floor, walls, glm_smoothstep(-0.09F, -0.01F, direction.y)) * (1 - 0.35F * direction.x) + backdrop;
}

static float cover(const struct panel *panel, vec3s direction, float behind)
{
    float along = glms_vec3_dot(direction, direction_of(panel->azimuth, panel->elevation));
    if (along <= 0)
        return behind;
    float x = glm_deg(atanf(glms_vec3_dot(direction, direction_of(panel->azimuth + 90, 0)) / along));
    float y = glm_deg(atanf(glms_vec3_dot(direction, direction_of(panel->azimuth, panel->elevation + 90)) / along));
    float inside = glm_smoothstep(-panel->edge, panel->edge, panel->width - 2 * fabsf(x)) *
                   glm_smoothstep(-panel->edge, panel->edge, panel->height - 2 * fabsf(y));
    float across = 2 * x / panel->width, graded = glm_lerpc(panel->bottom, panel->top, y / panel->height + 0.5F);
    return glm_lerp(behind, graded * (1 - panel->hot_spot * glm_min(across * across, 1)), inside);
}

static struct image draw_panorama(struct arena *arena)
{
    enum { HEIGHT = 192 };
    struct image image = {2 * HEIGHT, HEIGHT, .format = IMAGE_FLOAT};
    image.data = arena_zeroed(arena, image_bytes(&image), 1);
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            vec3s direction = direction_of(((float)x + 0.5F) * -180 / HEIGHT, 90 - ((float)y + 0.5F) * 180 / HEIGHT);
            float radiance = room(direction);
            for (size_t i = 0; i < COUNT_OF(panels); i++)
                radiance = cover(&panels[i], direction, radiance);
            image_set(&image, x, y, (float[]){radiance, radiance, radiance, 1});
        }
    }
    return image;
}

int main(void)
{
    struct arena arena = {0};
    struct image drawn = draw_panorama(&arena);
    struct panorama panorama = panorama_from_images(&drawn, 1, &arena);
    struct prefiltered prefiltered = prefilter_convolve(&panorama, &arena);
    for (struct panorama *level = prefiltered.levels + 1; level < prefiltered.levels + prefiltered.count; level++)
        level->planes[1] =
            (level[-1].height < level->height ? panorama_double(level - 1, &arena) : level[-1]).planes[0];
    struct image levels = prefilter_pack(&prefiltered, &arena);
    bool ok = fwrite(&(struct size){levels.width, levels.height}, sizeof(struct size), 1, stdout) == 1 &&
              fwrite(levels.data, image_bytes(&levels), 1, stdout) == 1 && fflush(stdout) == 0;
    arena_finish(&arena);
    return !ok;
}
