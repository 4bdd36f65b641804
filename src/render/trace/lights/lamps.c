#include "render/trace/lights/lamps.h"

#include "render/trace/sampling.h"

void lamps_place(struct lamps *lamps, const struct lighting *lighting, size_t count, mat4s unturn)
{
    lamps->count = count;
    for (size_t i = 0; i < count; i++) {
        const struct light *light = &lighting->lights[i];
        vec3s position = glms_mat4_mulv3(unturn, light->position, 1),
              direction = glms_mat4_mulv3(unturn, light->direction, 0);
        lamps->items[i] = (struct lamp){load3(position.raw),
                                        load3(direction.raw),
                                        load3(light->color) * (float)(light->intensity * M_PI),
                                        lighting_falloff(light),
                                        light->kind == LIGHT_DIRECTIONAL,
                                        !light->refuses_shadows};
    }
}

struct light_sample lamp_shine(const struct lamp *lamp, float4 point)
{
    if (lamp->directional)
        return (struct light_sample){-lamp->direction, lamp->colour, lamp->shadows ? INFINITY : 0, INFINITY};
    float4 offset = lamp->position - point;
    float square = greater(dot(offset, offset), 1e-30F), distance = sqrtf(square);
    float4 direction = offset / distance;
    float cone = clamp(lamp->falloff.offset - dot(lamp->direction, direction) * lamp->falloff.slope, 0, 1);
    float reach = square * lamp->falloff.per_range * lamp->falloff.per_range;
    return (struct light_sample){direction, lamp->colour * (cone * cone * clamp(1 - reach * reach, 0, 1) / square),
                                 lamp->shadows ? distance * 0.9999F : 0, INFINITY};
}
