// One level of a mipmap from the level before. The #version line comes from src/gpu.
precision highp float;
uniform highp sampler2D u_larger;
in vec2 v_at;
out vec4 colour;

void main()
{
    colour = texture(u_larger, v_at);
}
