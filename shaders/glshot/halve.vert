// Four corners that cover the target, as a fan. The #version line comes from src/gpu.
out vec2 v_at;

void main()
{
    v_at = vec2(gl_VertexID == 1 || gl_VertexID == 2, gl_VertexID >= 2);
    gl_Position = vec4(v_at * 2.0 - 1.0, 0.0, 1.0);
}
