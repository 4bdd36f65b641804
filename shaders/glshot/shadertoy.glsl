// Goes after a shader that has mainImage.
#if __VERSION__ >= 130
out vec4 glshot_colour;
#else
#define glshot_colour gl_FragColor
#endif

void main()
{
    vec4 glshot_result = vec4(0.0, 0.0, 0.0, 1.0);
    mainImage(glshot_result, gl_FragCoord.xy);
    glshot_colour = glshot_result;
}
