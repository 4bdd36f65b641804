#version 300 es
precision highp float;

// A sky and an endless tiled floor, from whichever camera is looking.
in vec2 v_texcoord;
uniform mat4 u_modelViewMatrix, u_projectionMatrix;

// Where the ball and the toys stand, and how wide their shadows are.
const mat4x3 FOOTPRINTS = mat4x3(vec3(0.0, 0.0, 1.0), vec3(-1.9, 0.9, 0.42), vec3(1.8, 1.1, 0.66), vec3(1.5, -1.9, 0.48));
out vec4 colour;

void main()
{
    mat4 to_scene = inverse(u_modelViewMatrix);
    vec2 slope = (v_texcoord * 2.0 - 1.0) / vec2(u_projectionMatrix[0][0], u_projectionMatrix[1][1]);
    vec3 eye = to_scene[3].xyz, way = normalize(mat3(to_scene) * vec3(slope, -1.0));
    vec3 sky = mix(vec3(0.25, 0.47, 0.85), vec3(0.98, 0.9, 0.8), exp(-4.0 * max(way.y, 0.0)));
    sky += 0.8 * smoothstep(0.9, 0.99, dot(way, vec3(-0.5, 0.66, 0.56)));

    float away = eye.y / max(-way.y, 0.002);
    vec2 p = eye.xz + way.xz * away;
    // Tiles that soften as they shrink, so that the far floor does not flicker.
    vec2 sides = clamp((abs(fract(p * 0.5) - 0.5) - 0.25) * 3.0 / fwidth(p), -1.0, 1.0);
    vec3 ground = mix(vec3(0.3, 0.34, 0.4), vec3(0.9, 0.88, 0.84), 0.5 + 0.5 * sides.x * sides.y);
    for (int i = 0; i < 4; i++)
        ground *= mix(0.35, 1.0, smoothstep(0.2, 1.3, distance(p, FOOTPRINTS[i].xy) / FOOTPRINTS[i].z));
    colour = vec4(mix(sky, ground, exp(-0.003 * away * away)), 1.0);
}
