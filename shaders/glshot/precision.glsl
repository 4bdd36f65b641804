// Goes before the declarations of every shader. Drivers may or may not lower mediump to 16 bits, and llvmpipe decides
// by CPU, so everything is computed at full precision, as on a desktop GPU.
#ifdef GL_ES
#define lowp highp
#define mediump highp
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;
const float glshot_one = 1.0;
#if __VERSION__ >= 300
precision highp sampler3D;
precision highp sampler2DArray;
precision highp sampler2DShadow;
#endif
#elif __VERSION__ < 130
#define precision
#define lowp
#define mediump
#define highp
#endif
