"""The globe's turntable as one would write it with moderngl and Pillow. Usage: turntable_peer.py ROOT OUT_DIR"""
import math
import sys
from pathlib import Path

import moderngl
import numpy
from PIL import Image

SIZE = (1920, 1080)
root, out = map(Path, sys.argv[1:])
out.mkdir(exist_ok=True)

gl = moderngl.create_standalone_context(backend="egl")
program = gl.program(vertex_shader=(root / "shaders/globe.vert").read_text(),
                     fragment_shader=(root / "shaders/globe.frag").read_text())
corners = [(lon + a, colat + b, 1) for lon in range(0, 360, 10) for colat in range(0, 180, 10)
           for a, b in [(0, 0), (0, 10), (10, 10), (0, 0), (10, 10), (10, 0)]]
globe = gl.vertex_array(program, [(gl.buffer(numpy.array(corners, "f4")), "3f", "a_position")])
earth = Image.open(root / "scenes/assets/earth.jpg").convert("RGB").transpose(Image.FLIP_TOP_BOTTOM)
texture = gl.texture(earth.size, 3, earth.tobytes())
texture.filter = (moderngl.NEAREST, moderngl.LINEAR)
texture.use()
drawn = gl.framebuffer(gl.renderbuffer(SIZE, samples=4), gl.depth_renderbuffer(SIZE, samples=4))
resolved = gl.framebuffer(gl.renderbuffer(SIZE))
gl.enable(moderngl.DEPTH_TEST)

for frame in range(36):
    c, s, narrow = math.cos(math.radians(frame * 10)), math.sin(math.radians(frame * 10)), SIZE[1] / SIZE[0]
    matrix = [[s * narrow, c * narrow, 0, 0], [0, 0, 1, 0], [-c / 50, s / 50, 0, 2 / 50], [0, 0, 0, 1]]
    program["u_modelViewProjectionMatrix"].write(numpy.array(matrix, "f4").T.tobytes())
    drawn.use()
    drawn.clear(0, 0, 0, 1)
    globe.render()
    gl.copy_framebuffer(resolved, drawn)
    Image.frombytes("RGB", SIZE, resolved.read()).transpose(Image.FLIP_TOP_BOTTOM).save(out / f"{frame:04d}.png")
