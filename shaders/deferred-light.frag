#version 300 es
// Lights the G-buffer. The cost follows the pixels and the lamps, however many triangles there were.
precision highp float;
#ifndef LAMPS
#define LAMPS 24
#endif
uniform sampler2D u_albedo, u_normal, u_position;
uniform mat4 u_modelMatrix; // turns the lamps with the scene
uniform vec3 u_camera;
uniform vec2 u_resolution;
uniform float u_time;
out vec4 colour;

const float PI = 3.14159265;

// Two rings that turn against each other.
vec3 lampPosition(int i)
{
    bool inner = i % 3 == 0;
    float angle = 2.0 * PI * float(i) / float(LAMPS) + u_time * (inner ? 0.5 : -0.2);
    float height = inner ? 0.9 + 0.55 * sin(2.0 * angle) : 0.45 + 0.2 * sin(5.0 * angle);
    return vec3(u_modelMatrix * vec4((inner ? 1.5 : 3.2) * vec3(cos(angle), 0.0, sin(angle)) + vec3(0.0, height, 0.0), 1.0));
}

vec3 lampColour(int i)
{
    vec3 hue = 0.5 + 0.5 * cos(2.0 * PI * (float(i) / float(LAMPS) + vec3(0.0, 0.3, 0.6)));
    return 0.02 + 0.5 * hue * hue;
}

vec3 shade(vec2 at)
{
    vec3 albedo = texture(u_albedo, at).rgb, light = vec3(0.0006, 0.0009, 0.002);
    vec4 surface = texture(u_normal, at), position = texture(u_position, at);
    if (position.w == 0.0) // nothing was drawn here
        return light;
    vec3 n = normalize(surface.xyz), v = normalize(u_camera - position.xyz);
    float depth = distance(u_camera, position.xyz), a2 = pow(surface.w, 4.0);
    for (int i = 0; i < LAMPS; i++) {
        vec3 lamp = lampPosition(i), toLamp = lamp - position.xyz, l = normalize(toLamp);
        float NoH = max(dot(n, normalize(l + v)), 0.0), d = NoH * NoH * (a2 - 1.0) + 1.0;
        float squared = dot(toLamp, toLamp), falloff = exp(-0.25 * squared) / (squared + 0.02);
        light += lampColour(i) * falloff * max(dot(n, l), 0.0) * (0.6 * albedo + 0.05 * a2 / (d * d));

        // The lamp itself, if it is nearer than the surface.
        float along = dot(u_camera - lamp, v), miss = distance(lamp, u_camera - v * along);
        if (along < depth)
            light += lampColour(i) * (60.0 * exp(-1600.0 * miss * miss) + 0.5 * exp(-14.0 * miss));
    }
    return light / (1.0 + light);
}

void main()
{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++)
        sum += shade((gl_FragCoord.xy + vec2(i % 2, i / 2) / 2.0 - 0.25) / u_resolution);
    colour = vec4(pow(sum / 4.0, vec3(1.0 / 2.2)), 1.0);
}
