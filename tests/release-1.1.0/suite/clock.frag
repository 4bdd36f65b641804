// Since its golden was made, two corners have turned white: one under the mask, and one in the ignored area.
void mainImage(out vec4 c, vec2 p) { c = p.x < 8. && p.y > 24. || p.x > 24. && p.y < 8. ? vec4(1) : vec4(p / 32., 0, 1); }
