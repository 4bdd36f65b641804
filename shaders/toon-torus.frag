#version 300 es
precision highp float;

in float v_brightness;
uniform sampler2D u_ramp; // one row, since ES has no 1D textures
out vec4 colour;

void main()
{
    colour = texture(u_ramp, vec2(v_brightness, 0.5));
}
