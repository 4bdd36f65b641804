#version 300 es
precision highp float;

in vec3 v_position, v_normal;
in vec2 v_texcoord;
uniform sampler2D u_diffuse;
uniform vec3 u_light, u_camera;
out vec4 colour;

void main()
{
    vec3 normal = normalize(v_normal), to_light = normalize(u_light - v_position);
    vec3 half_way = normalize(to_light + normalize(u_camera - v_position));
    vec3 metal = texture(u_diffuse, v_texcoord).rgb;
    float diffuse = max(dot(normal, to_light), 0.0), gleam = pow(max(dot(normal, half_way), 0.0), 24.0);
    colour = vec4(metal * (0.35 + 0.7 * diffuse + 0.45 * gleam), 1.0);
}
