version: 1
$schema: project.schema.json
tests: ["*.frag", "models/**/*.obj"]
rules:
  - {match: "*", resolution: 32}
  - {match: "models/*", angle: 30, color: "#4080c0", background: white, tolerance: {leniency: 2}}
  - {match: wave, time: 1.5, uniforms: {tint: [1, 0.5, 0]}, tolerance: {max_delta: 2, max_pixels: 1%}}
  - {match: clock.frag, tolerance: {mask: clock-mask.png}}
  - {match: clock, tolerance: {ignore: [[24, 24, 8, 8]]}}
  - {match: ring/close, camera: {position: [0.5, 0.5, 1.2]}, tone_map: agx}
