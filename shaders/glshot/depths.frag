// The depths of each pixel's four samples, turned over so that they read back top row first. The #version line comes
// from src/gpu.
precision highp float;
precision highp int;
uniform highp sampler2DMS u_several;
uniform highp sampler2D u_one;
uniform int u_samples, u_height;
out vec4 depths;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.x, float(u_height) - gl_FragCoord.y);
    depths = vec4(texelFetch(u_several, at, 0).r, texelFetch(u_several, at, 1).r, texelFetch(u_several, at, 2).r, texelFetch(u_several, at, 3).r);
    depths = u_samples > 1 ? depths : texelFetch(u_one, at, 0).rrrr;
}
