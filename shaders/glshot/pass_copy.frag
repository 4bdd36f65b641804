#version 300 es
// Copies a pass. STRAIGHT divides its premultiplied colour by its alpha, and TOP_DOWN turns it over.
uniform sampler2D u_pass;
out vec4 colour;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
#ifdef TOP_DOWN
    at.y = textureSize(u_pass, 0).y - 1 - at.y;
#endif
    colour = texelFetch(u_pass, at, 0);
#ifdef STRAIGHT
    colour = colour.a > 0.0 ? vec4(colour.rgb / colour.a, colour.a) : vec4(0.0);
#endif
}
