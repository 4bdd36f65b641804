// KHR_materials_volume: how far light travels inside, and what that absorbs.
#pragma once
#include "brdf.glsl"

#ifdef VOLUME
uniform vec4 u_volume; // absorption for each unit of the scene; thickness in the mesh's units
uniform mat4 u_modelMatrix;

float thickness()
{
#ifdef THICKNESS_MAP
    return u_volume.a * THICKNESS_MAP.g;
#else
    return u_volume.a;
#endif
}

// In the scene's units, along a unit direction.
float path_length(vec3 direction)
{
    return thickness() / max(length(inverse(mat3(u_modelMatrix)) * direction), 1e-30);
}

vec3 attenuation(float travelled)
{
    return exp(-u_volume.rgb * travelled);
}
#else
#define thickness() 0.0
#define path_length(direction) 0.0
#define attenuation(travelled) vec3(1.0)
#endif
