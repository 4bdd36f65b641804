// Sets alpha to 1, where the stencil lets it. The #version line comes from src/gpu.
out highp vec4 colour;

void main()
{
    colour = vec4(1.0);
}
