version: 1
description: The Earth, with its trigonometry done in the vertex shader
resolution: 600x600
background: "#000000"
camera: {position: [2, 0, 0], up: [0, 0, 1], ortho: 2, near: -50, far: 50}
objects:
  - mesh: {latlong: {radius: 1, step: 10}}
    shader: {vertex: ../shaders/globe.vert, fragment: ../shaders/globe.frag}
    textures:
      # Image credit: NASA Visible Earth, record 11612. It is not copyrighted.
      u_earth: {file: assets/earth.jpg, filter: {min: nearest, mag: linear}}
shots:
  pacific: {}
  africa: {angle: 160}
  north: {angle: 250, elevation: 55, resolution: 300}
