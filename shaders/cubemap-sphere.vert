#version 300 es
in vec4 a_position;
in vec3 a_normal;
uniform mat4 u_modelViewProjectionMatrix;
out vec3 v_normal;

void main()
{
    v_normal = a_normal; // in the sphere's own space, so that the colours turn with it
    gl_Position = u_modelViewProjectionMatrix * a_position;
}
