// Shades a point by depth alone. Its neighbours' depths give a slope, which is lit from the upper left, and darken it
// where they are in front, as Boucheny's eye-dome lighting does. The far side of the cloud is darker too.
#ifdef RELIEF
uniform sampler2D u_pointDepth;
uniform mat4 u_viewMatrix, u_projectionMatrix, glshot_turnedViewMatrix;
uniform vec4 u_cloud; // see struct cloud
uniform mat3 u_cloudCovariance;
uniform vec3 u_reliefColors[2]; // sRGB: in full shade, and as given

// From clip space's z over its w.
float eye_depth(float z)
{
    float scale = u_projectionMatrix[2][2], offset = u_projectionMatrix[3][2];
    return u_projectionMatrix[3][3] == 1.0 ? (offset - z) / scale : offset / (z + scale);
}

// 0 at the near side of the cloud, and 1 at its far side, unless it is shallow.
float farness(float depth)
{
    vec3 axis = transpose(mat3(glshot_turnedViewMatrix))[2];
    float deviation = sqrt(max(dot(axis, u_cloudCovariance * axis), 0.0));
    float past_mean = (depth + (glshot_turnedViewMatrix * vec4(u_cloud.xyz, 1.0)).z) / u_cloud.w;
    return clamp((past_mean + 1.7 * deviation) / (3.4 * max(deviation, 0.3)), 0.0, 1.0);
}

// Nothing lies where it is 1.
float stored_depth(vec2 at, vec2 size)
{
    return texelFetch(u_pointDepth, ivec2(clamp(at, vec2(0.0), size - 1.0)), 0).r;
}

// A point that shows through a gap in a surface is shaded much as that surface is, which so seems closed.
vec3 relief_colour(vec4 position, float depth)
{
    const int PAIRS = 8;
    vec2 size = vec2(textureSize(u_pointDepth, 0)), at = (position.xy / position.w * 0.5 + 0.5) * size;
    float front = min(eye_depth(min(stored_depth(at, size) * 2.0 - 1.0, position.z / position.w)), depth);
    float texel = 2.0 * (u_projectionMatrix[3][3] == 1.0 ? 1.0 : front) / (u_projectionMatrix[1][1] * size.y);
    vec3 slope = vec3(0.0); // a sum, and its weight
    float hidden = 0.0, closed = 0.0;
    for (int i = 0; i < PAIRS; i++) {
        float angle = float(i) * (3.141593 / float(PAIRS)), radius = i % 2 == 0 ? 2.5 : 4.5;
        vec2 way = vec2(cos(angle), sin(angle));
        vec2 found = vec2(stored_depth(at + way * radius, size), stored_depth(at - way * radius, size));
        vec2 rise = (front - vec2(eye_depth(found.x * 2.0 - 1.0), eye_depth(found.y * 2.0 - 1.0))) / (texel * radius);
        rise = mix(rise, vec2(0.0), equal(found, vec2(1.0)));
        // A step from one surface to another is no slope.
        float weight = 1.0 / (1.0 + (rise.x + rise.y) * (rise.x + rise.y));
        slope += weight * vec3(way * (rise.x - rise.y), 1.0);
        hidden += dot(clamp(rise, 0.0, 6.0), vec2(0.5 / float(PAIRS)));
        closed += max(found.x, found.y) < 1.0 ? weight / float(PAIRS) : 0.0;
    }
    vec3 normal = normalize(vec3(-slope.xy, slope.z + 0.1));
    float lit = 0.35 + 0.65 * max(dot(normal, vec3(-0.5, 0.7, 1.0)), 0.0);
    float far = farness(mix(depth, front, 0.85 * smoothstep(0.2, 0.7, closed)));
    float shade = lit / (1.0 + 0.35 * hidden) * (1.0 - 0.65 * far);
    return from_srgb(clamp(mix(u_reliefColors[0], u_reliefColors[1], shade), 0.0, 1.0));
}
#endif
