// The uniforms that nearly every material has.
#pragma once
#include "../camera.glsl"

uniform vec4 u_color;
uniform vec3 u_emissive;
uniform float u_alphaCutoff, u_metallic, u_roughness, u_occlusionStrength, u_normalScale;

// The direction that the camera looks from, and 1 if it has no perspective.
#define VIEW_AXIS vec4(transpose(mat3(u_viewMatrix))[2], is_orthographic())
