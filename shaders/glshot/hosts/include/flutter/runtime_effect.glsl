#ifndef GLSHOT_RUNTIME_EFFECT
#define GLSHOT_RUNTIME_EFFECT
vec2 FlutterFragCoord() { return gl_FragCoord.xy; }
#endif
