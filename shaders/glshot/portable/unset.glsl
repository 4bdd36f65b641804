// Rubbish is small, so that a loop which counts from it still ends. It is above 1, or else below 0.
float glshot_rubbish(float site) { return !glshot_isOn(site) ? 0.0 : glshot_instrumentation.z == 0.0 ? 5.7 : -1.3; }

void glshot_startUnset();
