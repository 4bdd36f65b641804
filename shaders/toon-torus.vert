#version 300 es
in vec4 a_position;
in vec3 a_normal;
uniform mat4 u_modelViewMatrix, u_projectionMatrix;
uniform mat3 u_normalMatrix;
uniform vec3 u_light; // a point, in eye space
out float v_brightness;

void main()
{
    vec4 position = u_modelViewMatrix * a_position;
    v_brightness = max(0.0, dot(normalize(u_normalMatrix * a_normal), normalize(u_light - position.xyz)));
    gl_Position = u_projectionMatrix * position;
}
