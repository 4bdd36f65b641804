#version 300 es
// Each channel is the amount of one ink. It comes from upstream in the last frame, and three pens add to it.
precision highp float;

uniform sampler2D u_before;
uniform vec2 u_resolution;
uniform float u_time, u_delta;
out vec4 inks;

// Each term runs across its own waves, so the ink is stirred but never squeezed.
vec2 current(vec2 p)
{
    vec2 a = vec2(5.0, 2.5), b = vec2(-3.5, 7.0), c = vec2(9.0, -8.0);
    return 0.036 * vec2(-a.y, a.x) * cos(dot(p, a) + 0.5 * u_time) +
           0.022 * vec2(-b.y, b.x) * cos(dot(p, b) - 0.4 * u_time + 1.0) +
           0.007 * vec2(-c.y, c.x) * cos(dot(p, c) + 0.7 * u_time);
}

void main()
{
    vec2 p = (gl_FragCoord.xy - 0.5 * u_resolution) / u_resolution.y;
    vec2 upstream = gl_FragCoord.xy - current(p) * u_delta * u_resolution.y;
    vec3 amounts = texture(u_before, upstream / u_resolution).rgb * exp(-0.12 * u_delta);
    for (int pen = 0; pen < 3; pen++) {
        float phase = float(pen) * 2.094;
        vec2 nib = vec2(0.5 * cos(0.9 * u_time + phase), 0.27 * sin(1.5 * u_time + 2.0 * phase));
        amounts[pen] += 9.0 * u_delta * smoothstep(0.0, 0.055, 0.055 - distance(p, nib));
    }
    inks = vec4(amounts, 1.0);
}
