load helpers

@test "the goldens pass on EGL, on OSMesa and with SSE2 alone" {
    cp -r "$ROOT"/{scenes,shaders,golden} .
    gives 0 '30 passed, 0 failed' glshot test --strict --backend egl
    gives 0 '30 passed, 0 failed' glshot test --strict --backend osmesa
    gives 0 '30 passed, 0 failed' with_sse2 glshot test --strict
}
