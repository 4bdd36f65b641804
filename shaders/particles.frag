#version 300 es
// A soft dot, which the scene adds to what is there.
precision highp float;
in vec3 v_light;
in vec2 v_centre;
in float v_radius;
out vec4 colour;

void main()
{
    vec2 off = (gl_FragCoord.xy - v_centre) / v_radius;
    colour = vec4(v_light * exp(-dot(off, off)), 0.0);
}
