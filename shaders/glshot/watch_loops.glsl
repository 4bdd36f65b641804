// Goes before a stage whose loops may pass llvmpipe's cap. Past that, every loop stops after one round, so a loop of two
// tells. It runs at the end of the shader's own main, and before each discard.
#ifdef GL_ES
precision highp int;
#endif
layout(binding = 0, offset = 0) uniform atomic_uint glshot_watchCuts;
uniform int glshot_watchZero; // or the compiler would unroll the loop

bool glshot_noteLoops()
{
    int glshot_rounds = 0;
    while (glshot_rounds < glshot_watchZero + 2)
        glshot_rounds++;
    if (glshot_rounds < 2)
        atomicCounterIncrement(glshot_watchCuts);
    return glshot_rounds < 2;
}

// In place of ES 1.00's outputs. gl_FragColor goes to all of llvmpipe's eight.
#ifdef GLSHOT_FRAG_COLOR
out highp vec4 glshot_fragData[8];
highp vec4 glshot_fragColor;
#endif

#ifndef GLSHOT_KEEPS_MAIN
void glshot_own_main();

void main()
{
    glshot_own_main();
    glshot_noteLoops();
#ifdef GLSHOT_FRAG_COLOR
    if (bool(GLSHOT_FRAG_COLOR)) {
        glshot_fragData[0] = glshot_fragData[1] = glshot_fragData[2] = glshot_fragData[3] = glshot_fragColor;
        glshot_fragData[4] = glshot_fragData[5] = glshot_fragData[6] = glshot_fragData[7] = glshot_fragColor;
    }
#endif
}
#endif
