#version 300 es
precision highp float;

in vec3 v_position, v_normal;
uniform samplerCube u_around;
uniform vec3 u_camera;
out vec4 colour;

void main()
{
    vec3 normal = normalize(v_normal), sight = normalize(v_position - u_camera);
    float grazing = pow(clamp(1.0 + dot(normal, sight), 0.001, 1.0), 3.0);
    colour = vec4(texture(u_around, reflect(sight, normal)).rgb * mix(vec3(0.84, 0.86, 0.9), vec3(1.0), grazing), 1.0);
}
