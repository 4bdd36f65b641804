version: 1
description: A sphere coloured by a cube map, looked up by the normal
resolution: 320x240
background: "#ffffff"
camera: {position: [0, 0, 2], ortho: 2}
objects:
  - mesh: {sphere: {radius: 0.75, slices: 20}}
    cull: back
    shader: {vertex: ../shaders/cubemap-sphere.vert, fragment: ../shaders/cubemap-sphere.frag}
    textures:
      u_faces: # +X, -X, +Y, -Y, +Z, -Z
        cube: ["#ff0000", "#00ff00", "#0000ff", "#ffff00", "#000000", "#ff00ff"]
        filter: nearest
shots:
  front:
    probes: [{at: [160, 120], color: "#000000"}, {at: [240, 120], color: "#ff0000"}]
  turned: {angle: 60}
  behind: {angle: 160, elevation: 30}
