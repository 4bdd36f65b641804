#version 300 es
in vec4 a_position;
in vec3 a_normal;
in vec2 a_texcoord;
uniform mat4 u_modelMatrix, u_modelViewProjectionMatrix;
uniform mat3 u_modelNormalMatrix;
out vec3 v_position, v_normal; // in world space
out vec2 v_texcoord;

void main()
{
    v_position = (u_modelMatrix * a_position).xyz;
    v_normal = u_modelNormalMatrix * a_normal;
    v_texcoord = a_texcoord;
    gl_Position = u_modelViewProjectionMatrix * a_position;
}
