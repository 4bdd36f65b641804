// Averages each pixel's samples, and turns the picture over so that it reads back top row first. The #version line comes
// from src/gpu.
uniform highp sampler2DMS u_drawn;
out highp vec4 colour;

const int SAMPLES = 4;

void main()
{
    highp ivec2 at = ivec2(gl_FragCoord.x, float(textureSize(u_drawn).y) - gl_FragCoord.y);
    highp vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++)
        sum += texelFetch(u_drawn, at, i);
    colour = sum / float(SAMPLES);
}
