#pragma once

vec3 from_srgb(vec3 c)
{
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 to_srgb(vec3 c)
{
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

// Khronos PBR Neutral: takes off the 4% that any surface reflects, leaves colours up to 0.8 alone, and bends the rest
// towards white.
vec3 tone_map(vec3 c)
{
    const float knee = 0.76, room = 1.0 - knee;
    float least = min(min(min(c.r, c.g), c.b), 0.08);
    c -= least - 6.25 * least * least;
    float peak = max(max(c.r, c.g), max(c.b, knee));
    float bent = 1.0 - room * room / (peak + room - knee);
    return mix(vec3(bent), c * (bent / peak), 1.0 / (0.15 * (peak - bent) + 1.0));
}
