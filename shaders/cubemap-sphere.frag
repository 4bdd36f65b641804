#version 300 es
precision highp float;

in vec3 v_normal;
uniform samplerCube u_faces;
out vec4 colour;

void main()
{
    colour = texture(u_faces, v_normal);
}
