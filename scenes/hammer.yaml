version: 1
description: Three textured cylinders, each made of two fans and a strip
resolution: 480x640
background: "#20242c"
camera: {position: [3, 2, 6], target: [0, 0.2, 0], fov: 45}
uniforms: {u_light: [1, 5, 6]}
objects:
  - name: head
    mesh: {cylinder: {sides: 4, radius: 0.9, height: 1.2}}
    translate: [0, 2, 0]
    cull: back
    shader: &lit {vertex: ../shaders/hammer.vert, fragment: ../shaders/hammer.frag}
    textures: {u_diffuse: assets/steel.png}
  - name: handle
    mesh: {cylinder: {sides: 16, radius: 0.2, height: 4}}
    cull: back
    shader: *lit
    textures: {u_diffuse: assets/copper.png}
  - name: pommel
    mesh: {cylinder: {sides: 4, radius: 0.41, height: 0.3}}
    translate: [0, -2, 0]
    cull: back
    shader: *lit
    textures: {u_diffuse: assets/brass.jpg}
shots:
  front: {}
  turned: {angle: 50}
  below: {angle: 200, elevation: -45, resolution: 240x320}
