// With LAYERS, keeps to the samples that lie in one layer of translucent surfaces. LAYERS is the most samples that a
// pixel has. src/gpu/peel.c sets the uniforms.
#ifdef LAYERS
#if LAYERS > 1 && defined(GL_ES)
#extension GL_OES_sample_variables : require
#endif

#if LAYERS > 1
#define LAYER_DEPTHS sampler2DMS
#else
#define LAYER_DEPTHS sampler2D
#endif
uniform highp LAYER_DEPTHS glshot_layerBehind, glshot_layerDepth; // the last layer's furthest depths, and this one's
uniform vec4 glshot_layerTest; // for each of those: whether it is a limit, and how many margins to allow
uniform vec2 glshot_layerMargin; // as a polygon offset
uniform vec2 glshot_layerSamples[LAYERS];

// Returns whether any does.
bool select_layer()
{
#ifdef GLSHOT_WINDOW_PIXELS
    ivec2 texel = ivec2((gl_FragCoord.xy - glshot_windowPixels.xy) * glshot_windowPixels.z);
#else
    ivec2 texel = ivec2(gl_FragCoord.xy);
#endif
    // Whole numbers, so that two programs cannot round them apart. A step of a 24-bit depth is 16.
    const float WHOLE = 268435456.0;
    vec2 slope = clamp(vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z)), -1.0, 1.0);
    ivec2 sixteenth = ivec2(slope * (WHOLE / 16.0));
    float margin = 16.0 * (floor(float(max(abs(sixteenth.x), abs(sixteenth.y))) * glshot_layerMargin.x) + glshot_layerMargin.y);
    ivec2 centre = int(gl_FragCoord.z * WHOLE) + ivec2(min(margin * glshot_layerTest.yw, WHOLE));
    int mask = 0;
    for (int i = 0; i < LAYERS; i++) {
#if LAYERS > 1
        ivec2 change = (ivec2(glshot_layerSamples[i] * 16.0) - 8) * sixteenth;
        ivec2 depth = max(centre + change.x + change.y, 0);
        int index = i * (gl_SampleMaskIn[0] >> i & 1); // the target may have fewer
#else
        ivec2 depth = max(centre, 0);
        int index = 0;
#endif
        bool past = glshot_layerTest.x == 0.0 || depth.x < int(texelFetch(glshot_layerBehind, texel, index).r * WHOLE);
        bool within = glshot_layerTest.z == 0.0 || depth.y >= int(texelFetch(glshot_layerDepth, texel, index).r * WHOLE);
        mask |= int(past && within) << i;
    }
#if LAYERS > 1
    gl_SampleMask[0] = mask &= gl_SampleMaskIn[0];
#endif
    return mask != 0;
}
#else
bool select_layer()
{
    return true;
}
#endif
