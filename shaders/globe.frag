#version 300 es
precision highp float;

in vec2 v_texcoord;
uniform sampler2D u_earth;
out vec4 colour;

void main()
{
    colour = texture(u_earth, v_texcoord);
}
