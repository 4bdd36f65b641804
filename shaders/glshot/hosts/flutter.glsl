// Goes before a Flutter fragment program. It is drawn as by Impeller on Vulkan or Metal, where y runs down.
#define IMPELLER_GRAPHICS_BACKEND
#ifndef GL_ES
layout(origin_upper_left) in vec4 gl_FragCoord;
#define dFdy(value) (-dFdy(value))
#endif
