version: 1
description: A red cube under the model-view-projection transform
resolution: 320x240
background: "#ffffff"
camera: {position: [0, 0, 3], fov: 60, near: 1, far: 20}
objects:
  - mesh: cube
    rotate: {axis: [-1, 0, -1], degrees: 45, speed: 40}
    attributes: {a_color: [1, 0, 0, 1]}
    shader: {vertex: ../shaders/mvp-cube.vert, fragment: ../shaders/mvp-cube.frag}
shots:
  front:
    probes: [{at: [160, 120], color: "#ff0000"}, {at: [5, 5], color: "#ffffff"}]
  turned: {angle: 30, time: 1}
  cutout: {time: 2, elevation: 25, background: transparent}
