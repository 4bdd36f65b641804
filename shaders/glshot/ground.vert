#version 300 es
in vec4 a_position;
uniform mat4 glshot_groundMatrix;
out vec2 v_texcoord;
out vec3 v_clip; // x, y and w in the whole picture, whatever the window

void main()
{
    v_texcoord = a_position.xy * 0.5 + 0.5;
    vec4 clip = glshot_groundMatrix * a_position;
    v_clip = clip.xyw;
    gl_Position = clip;
}
