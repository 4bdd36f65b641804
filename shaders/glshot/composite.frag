// Gives each sample the colour and the depth that the visibility buffer has for it. With OVER_DEPTHS, that is
// a premultiplied colour alone, to be blended.
precision highp float;
precision highp int;
uniform highp sampler2D u_tiles;
flat in int v_tile;
out vec4 colour;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy) % (2 * TILE_SIDE);
    int vector = (pixel.y / 2 * TILE_SIDE + pixel.x / 2) * SAMPLES + gl_SampleID, lane = pixel.y % 2 * 2 + pixel.x % 2;
    int colours = 1 + TILE_SIDE * TILE_SIDE * SAMPLES;
#if FLOATS
    colour = texelFetch(u_tiles, ivec2(colours + vector * 4 + lane, v_tile), 0);
#else
    colour = unpackUnorm4x8(floatBitsToUint(texelFetch(u_tiles, ivec2(colours + vector, v_tile), 0)[lane]));
#endif
#if OVER_DEPTHS
    if (colour.a == 0.0)
        discard;
    colour.rgb /= colour.a;
#else
    gl_FragDepth = texelFetch(u_tiles, ivec2(1 + vector, v_tile), 0)[lane];
    if (gl_FragDepth == 1.0)
        discard;
#endif
}
