version: 1
description: Ink carried by a current, in a pass that reads its own last frame
resolution: 640x400
time: 6
samples: 1
passes:
  ink:
    shader: ../shaders/ink-flow.frag
    format: rgba16f
    textures: {u_before: {pass: ink}}
objects:
  - mesh: fullscreen
    shader: ../shaders/ink-paper.frag
    textures: {u_ink: {pass: ink}}
shots:
  start: {resolution: 320x200, time: 0}
  early: {resolution: 320x200, time: 1.5}
  swirled: {resolution: 320x200, time: 4}
