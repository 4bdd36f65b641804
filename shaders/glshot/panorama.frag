#version 300 es
// A cube map as a panorama, whose centre is at -Z.
uniform samplerCube u_environment;
in vec2 v_texcoord;
out vec4 colour;

void main()
{
    vec2 angles = (v_texcoord - 0.5) * radians(vec2(360.0, 180.0));
    colour = texture(u_environment, vec3(sin(angles.x), tan(angles.y), -cos(angles.x)));
}
