#version 300 es
out highp vec4 colour;

void main()
{
    colour = vec4(1.0);
}
