// Written as for Shadertoy. Try -D STONES=6.
#ifndef STONES
#define STONES 4
#endif

const vec3 SUN = vec3(-0.78, 0.24, -0.578);

float pebble(vec3 p, vec3 radii)
{
    float k = length(p / radii);
    return k * (k - 1.0) / length(p / (radii * radii));
}

// The distance to the nearest stone, and its number.
vec2 stones(vec3 p)
{
    vec2 nearest = vec2(pebble(p - vec3(1.9, -0.03, -1.1), vec3(0.55, 0.22, 0.4)), 7.0);
    vec3 radii = vec3(1.0, 0.34, 0.85);
    float height = -0.16;
    for (int i = 0; i < STONES; i++) {
        float n = float(i);
        height += radii.y * 0.96;
        vec3 q = p - vec3(0.06 * sin(n * 2.4), height, 0.05 * cos(n * 1.7));
        q.y += 0.09 * sin(n * 3.7 + 1.0) * q.x;
        float away = pebble(q, radii);
        nearest = away < nearest.x ? vec2(away, n) : nearest;
        height += radii.y * 0.96;
        radii *= vec3(0.72, 0.8, 0.72);
    }
    return nearest;
}

vec3 sky(vec3 way)
{
    float rise = max(way.y, 0.0), glow = max(dot(way, SUN), 0.0);
    vec3 colour = mix(vec3(0.10, 0.22, 0.48), vec3(0.95, 0.52, 0.32), exp(-rise * 6.0));
    return colour + vec3(1.0, 0.6, 0.25) * pow(glow, 8.0) * 0.7;
}

// What a ray sees before it has gone `limit`, over what lies behind. A near miss covers part of a pixel.
vec3 look(vec3 from, vec3 way, float limit, float pixel, vec3 behind)
{
    float gone = 0.05, miss = 1e9, at = 0.0;
    for (int i = 0; i < 64 && gone < limit && miss > 0.02; i++) {
        float away = stones(from + way * gone).x;
        if (away / pixel < miss) {
            miss = away / pixel;
            at = gone;
        }
        gone += away;
    }
    if (miss > 1.0)
        return behind;
    vec3 p = from + way * at;
    vec2 hit = stones(p), e = vec2(0.004, 0.0);
    vec3 normal = normalize(vec3(stones(p + e.xyy).x, stones(p + e.yxy).x, stones(p + e.yyx).x) - hit.x);
    float open = clamp(0.25 + 4.0 * stones(p + normal * 0.18).x, 0.0, 1.0);
    vec3 stone = vec3(0.34, 0.32, 0.31) + 0.09 * sin(hit.y * 2.1 + vec3(0.0, 0.25, 0.6));
    stone *= 1.0 + 0.05 * sin(p.y * 55.0 + 5.0 * sin(p.x * 3.0 + hit.y));
    vec3 light = vec3(2.6, 1.5, 0.8) * max(dot(normal, SUN) + 0.25, 0.0) + vec3(0.3, 0.4, 0.6) * (0.65 + 0.5 * normal.y);
    float sheen = pow(clamp(1.0 + dot(normal, way), 0.001, 1.0), 4.0);
    return mix((stone * light + 0.4 * sheen * sky(reflect(way, normal))) * open, behind, clamp(miss, 0.0, 1.0));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    float side = min(iResolution.x * 0.8, iResolution.y), turn = 0.35 + 0.1 * iTime, pixel = 3.5 / side;
    vec3 eye = vec3(6.0 * sin(turn), 1.1, 6.0 * cos(turn)), ahead = normalize(vec3(0.0, 0.5, 0.0) - eye);
    vec3 right = normalize(cross(ahead, vec3(0.0, 1.0, 0.0)));
    vec3 way = normalize(mat3(right, cross(right, ahead), ahead) * vec3((fragCoord - 0.5 * iResolution.xy) / side, 1.75));

    vec3 colour = sky(way);
    float to_water = way.y < -0.001 ? -eye.y / way.y : 1e4;
    if (to_water < 1e4) {
        vec3 p = eye + way * to_water;
        float radius = length(p.xz), ripple = 0.035 * sin(radius * 11.0 - iTime * 2.0) * exp(-0.75 * (radius - 1.0));
        vec3 bounced = reflect(way, normalize(vec3(p.x * ripple, radius, p.z * ripple)));
        vec3 mirrored = look(p, bounced, 8.0, pixel, sky(bounced));
        colour = mix(vec3(0.01, 0.04, 0.07), mirrored, 0.25 + 0.7 * pow(1.0 + way.y, 6.0));
    }
    colour = look(eye, way, min(to_water, 10.0), pixel, colour);
    fragColor = vec4(pow(colour / (1.0 + 0.2 * colour), vec3(1.0 / 2.2)), 1.0);
}
