#version 300 es
// Says what the surface is like, and leaves the lighting for later. The outputs are in the order of the pass's.
precision highp float;
in vec3 v_position, v_normal, v_local;
uniform vec3 u_colour;
uniform float u_roughness;
uniform bool u_tiled;
layout(location = 0) out vec3 albedo;
layout(location = 1) out vec4 normal; // and the roughness
layout(location = 2) out vec4 position;

void main()
{
    vec2 tile = v_local.xz * 40.0, width = fwidth(tile);
    vec2 joints = clamp((abs(fract(tile) - 0.5) - 0.485) / width + 0.5, 0.0, 1.0);
    float joint = u_tiled ? max(joints.x, joints.y) : 0.0;
    albedo = u_colour * (1.0 - 0.7 * joint);
    normal = vec4(normalize(v_normal), mix(u_roughness, 1.0, joint));
    position = vec4(v_position, 1.0);
}
