#version 300 es
// A frame of the picture that a RetroArch shader filters: opaque, and with its top row first.
uniform sampler2D Texture;
// What was one frame newer than this in the last frame. It is clear where there was none, as before frame 0.
uniform sampler2D glshot_later;
out vec4 colour;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 present = texelFetch(Texture, ivec2(at.x, textureSize(Texture, 0).y - 1 - at.y), 0);
    vec4 earlier = texelFetch(glshot_later, min(at, textureSize(glshot_later, 0) - 1), 0);
    colour = earlier.a > 0.0 ? earlier : vec4(present.rgb * present.a, 1.0);
}
