#version 300 es
precision highp float;

in vec2 v_texcoord;
uniform sampler2D u_ink;
out vec4 colour;

void main()
{
    // How much red, green and blue each ink soaks up: teal, crimson and gold.
    const mat3 absorbed = mat3(2.6, 0.8, 0.55, 0.2, 2.2, 1.3, 0.03, 0.55, 2.4);
    colour = vec4(vec3(0.97, 0.95, 0.9) * exp(-(absorbed * texture(u_ink, v_texcoord).rgb)), 1.0);
}
