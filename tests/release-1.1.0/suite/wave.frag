uniform vec3 tint;
void mainImage(out vec4 c, vec2 p) { c = vec4(tint * (0.5 + 0.5 * sin(p.x * 0.3 + iTime)), 1.); }
