// llvmpipe loads a uniform once for each pixel, and a flat input once for all. So with the visibility buffer,
// quads.vert hands the commonest on, and from here their names stand for those inputs.
#pragma once
#include "../environment.glsl"
#include "../tone_map.glsl"
#include "uniforms.glsl"

#ifdef VARYING_ROWS
flat in vec4 v_colorFactor, v_viewAxis;
flat in vec3 v_emissive;
flat in float v_alphaCutoff, v_metallic, v_roughness, v_occlusionStrength, v_normalScale, v_exposure;
flat in mat3 v_environmentMatrix;

#undef VIEW_AXIS
#define VIEW_AXIS v_viewAxis
#define u_color v_colorFactor
#define u_emissive v_emissive
#define u_alphaCutoff v_alphaCutoff
#define u_metallic v_metallic
#define u_roughness v_roughness
#define u_occlusionStrength v_occlusionStrength
#define u_normalScale v_normalScale
#define u_exposure v_exposure
#define glshot_environmentMatrix v_environmentMatrix
#endif
