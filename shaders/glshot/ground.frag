#version 300 es
// The shadow alone, as black with alpha, so that it lies on any background or on none.
in vec2 v_texcoord;
in vec3 v_clip;
uniform sampler2D u_shadow;
uniform float u_strength, glshot_groundFade;
out vec4 colour;

void main()
{
    // A box exactly four texels wide, wherever it stands: five texels, with the outer two sharing one weight.
    vec2 size = vec2(textureSize(u_shadow, 0)), at = v_texcoord * size, first = floor(at) - 2.0, part = fract(at);
    mat3x2 places = mat3x2(first + 1.0 / (2.0 - part), first + 2.5, first + 4.0);
    mat3x2 weights = mat3x2(2.0 - part, vec2(2.0), part);
    float occlusion = 0.0;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++)
            occlusion += weights[x].x * weights[y].y * textureLod(u_shadow, vec2(places[x].x, places[y].y) / size + 0.5 / size, 0.0).r;
    colour = vec4(0.0, 0.0, 0.0, min(u_strength * occlusion / 16.0, 1.0));
    if (glshot_groundFade > 0.0) {
        vec2 kept = smoothstep(0.1, 1.0, (1.0 - abs(v_clip.xy / v_clip.z)) / glshot_groundFade);
        colour.a *= kept.x * kept.y;
    }
#ifdef LINEAR_OUTPUT
    colour.a = 1.0 - pow(1.0 - colour.a, 2.2); // as dark as it is over sRGB
#endif
}
