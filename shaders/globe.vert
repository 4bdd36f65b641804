#version 300 es
in vec3 a_position; // longitude and colatitude in degrees, and radius
uniform mat4 u_modelViewProjectionMatrix;
out vec2 v_texcoord;

void main()
{
    float longitude = radians(a_position.x), colatitude = radians(a_position.y);
    vec3 way = vec3(sin(colatitude) * cos(longitude), sin(colatitude) * sin(longitude), cos(colatitude));
    v_texcoord = vec2(a_position.x / 360.0, 1.0 - a_position.y / 180.0);
    gl_Position = u_modelViewProjectionMatrix * vec4(a_position.z * way, 1.0);
}
