#version 300 es
// The environment's brightness in each bin of directions, four to a pixel.
#include "environment.glsl"
#include "occlusion_bins.glsl"

out vec4 brightness;

void main()
{
    const float alpha = 0.2; // of the lobe that is about as wide as a bin
    mat4x3 directions = bin_directions(int(gl_FragCoord.x));
    vec4 bins; // glslang refuses a variable index into an output
    for (int i = 0; i < 4; i++)
        bins[i] = dot(prefiltered_radiance(glshot_environmentMatrix * (directions[i] * to_bins()), alpha), vec3(1.0 / 3.0));
    brightness = bins;
}
