// Averages each pixel's four samples, and turns the picture over so that it reads back top row first. The #version line
// comes from src/gpu.
precision highp float;
precision highp int;
uniform highp sampler2DMS u_drawn;
uniform bool u_leastAlpha; // gives the least alpha of the four, and not their mean
out vec4 colour;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.x, float(textureSize(u_drawn).y) - gl_FragCoord.y);
    vec4 sum = vec4(0.0);
    float least = 1.0;
    for (int i = 0; i < 4; i++) {
        vec4 value = texelFetch(u_drawn, at, i);
        sum += value;
        least = min(least, value.a);
    }
    colour = sum / 4.0;
    colour.a = u_leastAlpha ? least : colour.a;
}
