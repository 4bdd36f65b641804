#pragma once

vec3 from_srgb(vec3 c)
{
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

// The polynomial is within 0.00004 of the power, and far quicker on llvmpipe.
vec3 to_srgb(vec3 c)
{
    vec3 root = sqrt(sqrt(max(c, 0.0)));
    vec3 curve = (((0.0784540 * root - 0.3289811) * root + 1.1174977) * root + 0.1978331) * root - 0.0648036;
    return mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308)));
}

float max3(vec3 v)
{
    return max(v.r, max(v.g, v.b));
}

float min3(vec3 v)
{
    return min(v.r, min(v.g, v.b));
}
