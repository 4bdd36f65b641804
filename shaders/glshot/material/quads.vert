#version 300 es
// Covers the packed quads of the visibility buffer, and feeds flat_uniforms.glsl.
#include "uniforms.glsl"

uniform float u_exposure;
uniform mat3 glshot_environmentMatrix;

// The linker drops those that the fragment shader does not read, and their uniforms.
flat out vec4 v_colorFactor, v_viewAxis;
flat out vec3 v_emissive;
flat out float v_alphaCutoff, v_metallic, v_roughness, v_occlusionStrength, v_normalScale, v_exposure;
flat out mat3 v_environmentMatrix;

void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
    v_colorFactor = u_color;
    v_viewAxis = VIEW_AXIS;
    v_emissive = u_emissive;
    v_alphaCutoff = u_alphaCutoff;
    v_metallic = u_metallic;
    v_roughness = u_roughness;
    v_occlusionStrength = u_occlusionStrength;
    v_normalScale = u_normalScale;
    v_exposure = u_exposure;
    v_environmentMatrix = glshot_environmentMatrix;
}
