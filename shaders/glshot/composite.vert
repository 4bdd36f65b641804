// Covers one tile of the visibility buffer for each instance. The #version line comes from composite.c, which has the layout.
precision highp float;
uniform highp sampler2D u_tiles;
flat out int v_tile;

void main()
{
    vec4 corners = texelFetch(u_tiles, ivec2(0, gl_InstanceID), 0);
    gl_Position = vec4(gl_VertexID % 2 == 0 ? corners.x : corners.z, gl_VertexID < 2 ? corners.y : corners.w, 0.0, 1.0);
    v_tile = gl_InstanceID;
}
