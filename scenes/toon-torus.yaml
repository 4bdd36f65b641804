version: 1
description: A torus lit in four bands
resolution: 800x600
background: [0.025, 0.25, 0.25]
camera: {position: [0, 0, 4], fov: 35, near: 1, far: 100}
objects:
  - mesh: {torus: {radius: 0.8, tube: 0.25, segments: 52, sides: 26}}
    rotate: {axis: [0, 1, 0], speed: 10}
    shader: {vertex: ../shaders/toon-torus.vert, fragment: ../shaders/toon-torus.frag}
    uniforms: {u_light: [-100, 100, 100]}
    textures:
      u_ramp: {pixels: [["#200000", "#400000", "#800000", "#ff0000"]], filter: nearest, wrap: clamp}
shots:
  front:
    probes: [{at: [10, 10], color: "#064040"}]
  later: {time: 5}
  above: {angle: 20, elevation: 50, resolution: 400x300}
