#version 300 es
// The environment as the background.
#include "camera.glsl"
#include "environment.glsl"
#include "tone_map.glsl"

uniform samplerCube u_environment;
in vec2 v_texcoord;
out vec4 colour;

void main()
{
    vec2 slopes = 1.0 / vec2(u_projectionMatrix[0][0], u_projectionMatrix[1][1]);
    if (is_orthographic()) // it would see one colour, so lend it 35 degrees
        slopes *= 0.315 / slopes.y;
    vec3 from_camera = vec3((v_texcoord * 2.0 - 1.0 + u_projectionMatrix[2].xy) * slopes, -1.0);
    vec3 direction = glshot_environmentMatrix * normalize(from_camera * mat3(u_viewMatrix));
#ifdef CUBE_MAP
    vec3 light = texture(u_environment, direction).rgb;
#else
    vec3 light = prefiltered_radiance(direction, 0.16); // the studio, out of focus
#endif
    colour = vec4(encode(light * u_exposure, vec3(0.0)), 1.0);
}
