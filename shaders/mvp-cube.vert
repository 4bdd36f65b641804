#version 300 es
in vec4 a_position;
in vec4 a_color;
uniform mat4 u_modelViewProjectionMatrix;
out vec4 v_color;

void main()
{
    v_color = a_color;
    gl_Position = u_modelViewProjectionMatrix * a_position;
}
