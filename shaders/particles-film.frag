#version 300 es
// Turns the summed light into colours, so that the core does not burn out.
precision highp float;
uniform sampler2D u_light;
uniform vec2 u_resolution;
out vec4 colour;

void main()
{
    vec3 light = texture(u_light, gl_FragCoord.xy / u_resolution).rgb + vec3(0.0006, 0.0009, 0.003);
    colour = vec4(pow(light / (1.0 + light), vec3(1.0 / 2.2)), 1.0);
}
