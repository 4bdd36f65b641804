version: 1
description: A mirror ball that reflects its surroundings through a captured cube map
resolution: 640x480
camera: {position: [0, 2.1, 6.2], target: [0, 0.7, 0], fov: 38}
passes:
  around: {cube: [0, 1, 0], resolution: 384, samples: 4, objects: [world, toy]}
objects:
  - name: world
    mesh: fullscreen
    shader: ../shaders/mirror-ball-world.frag
  - name: toy
    mesh: {torus: {radius: 0.36, tube: 0.15}}
    rotate: {axis: [0, 1, 0], degrees: 35, speed: 30}
    translate: [-1.9, 0.51, 0.9]
    material: {color: "#e8453c", roughness: 0.3}
  - name: toy
    mesh: {cube: {size: 0.75}}
    rotate: {axis: [0, 1, 0], degrees: 25}
    translate: [1.8, 0.375, 1.1]
    material: {color: "#2f7fe0", roughness: 0.4}
  - name: toy
    mesh: {cylinder: {radius: 0.3, height: 1.5}}
    translate: [1.5, 0.75, -1.9]
    material: {color: "#f2b632", roughness: 0.35}
  - mesh: {sphere: {radius: 1, slices: 96}}
    translate: [0, 1, 0]
    cull: back
    shader: ../shaders/mirror-ball.frag
    textures: {u_around: {pass: around, mipmaps: true}}
shots:
  front: {resolution: 320x240}
  side: {resolution: 320x240, angle: 70, time: 2}
  above: {resolution: 320x240, angle: 200, elevation: 35}
