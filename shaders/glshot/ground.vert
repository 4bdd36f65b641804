#version 300 es
in vec4 a_position;
uniform mat4 glshot_groundMatrix;
out vec2 v_texcoord;

void main()
{
    v_texcoord = a_position.xy * 0.5 + 0.5;
    gl_Position = glshot_groundMatrix * a_position;
}
