version: 1
description: Balanced stones by still water, ray-marched in a Shadertoy shader
resolution: 640x400
samples: 1
objects:
  - mesh: fullscreen
    shader: ../shaders/cairn.frag
shots:
  dusk: {resolution: 320x200}
  later: {resolution: 320x200, time: 6}
  taller: {resolution: 200x320, defines: {STONES: 6}}
