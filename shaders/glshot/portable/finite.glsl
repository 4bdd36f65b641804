// Puts a number in place of NaN and infinity.
float glshot_finite(float x, float site) { return abs(x) < 3.0e38 ? x : glshot_isOn(site) ? 0.5 : x; }
GLSHOT_OF_FLOATS(glshot_finite)
