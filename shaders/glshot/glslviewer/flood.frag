#version 300 es
// One round of jump flooding (Rong and Tan, 2006). A texel's xy is the texture coordinate of the nearest seed that it
// knows of, or zero for none. Each round looks half as far as the last.
uniform sampler2D glshot_floodSrc;
uniform int glshot_floodIndex, glshot_floodTotal;
uniform vec2 glshot_resolution;
out vec4 colour;

void main()
{
    float jump = float(1 << (glshot_floodTotal - glshot_floodIndex - 1)), least = 1e30;
    colour = vec4(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 at = gl_FragCoord.xy + jump * vec2(i / 3 - 1, i % 3 - 1);
        vec4 seed = textureLod(glshot_floodSrc, at / glshot_resolution, 0.0);
        float gap = distance(seed.xy, gl_FragCoord.xy / glshot_resolution);
        if (seed.xy != vec2(0.0) && gap <= least) {
            least = gap;
            colour = seed;
        }
    }
}
