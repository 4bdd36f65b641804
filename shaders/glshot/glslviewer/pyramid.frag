#version 300 es
// One level of a convolution pyramid (Farbman, Fattal and Lischinski, 2011), with that paper's kernels for boundary
// interpolation. Alpha is the weight of a value. Where glslViewer departs from the paper, so does this: each level is
// divided by its weight, and the coarser level is read at every texel, with no zeros between.
uniform sampler2D glshot_pyramidTex0; // going down, the finer level; going up, this level as it was then
uniform sampler2D glshot_pyramidTex1; // going up, the coarser result
uniform bool glshot_pyramidUpscaling;
uniform vec2 glshot_resolution;
out vec4 colour;

// Each is half of a symmetric kernel, from its middle. The paper's h2 is a multiple of h1.
const vec3 H1 = vec3(1.0334, 0.6836, 0.1507), G = vec3(0.7753, 0.0312, 0.0);
const float H2 = 0.0270;

// `stride` is in this level's pixels. Outside the level there are zeros.
vec4 convolve(sampler2D source, vec3 kernel, int radius, float stride)
{
    vec4 sum = vec4(0.0);
    for (int y = -radius; y <= radius; y++) {
        for (int x = -radius; x <= radius; x++) {
            vec2 at = gl_FragCoord.xy + vec2(x, y) * stride;
            // Going down, taps fall between two texels, and rounding must not choose.
            vec2 uv = (at + (stride < 1.0 ? 0.002 : 0.0)) / glshot_resolution;
            if (all(greaterThan(at, vec2(0.0))) && all(lessThan(at, glshot_resolution)))
                sum += kernel[abs(x)] * kernel[abs(y)] * textureLod(source, uv, 0.0);
        }
    }
    return sum;
}

void main()
{
    if (glshot_pyramidUpscaling)
        colour = convolve(glshot_pyramidTex0, G, 1, 1.0) + H2 * convolve(glshot_pyramidTex1, H1, 2, 2.0);
    else
        colour = convolve(glshot_pyramidTex0, H1, 2, 0.5);
    colour /= colour.a == 0.0 ? 1.0 : colour.a;
}
