"""Writes pairs of floats, 16 bits and animations into golden/ and out/, for test_evidence.bats and viewer.bats."""
import os
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

for folder in "golden", "out":
    os.makedirs(folder, exist_ok=True)
rows, columns = np.mgrid[:48, :64]


def grey_16(path, values):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    data = b"".join(b"\0" + row.astype(">u2").tobytes() for row in values)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 64, 48, 16, 0, 0, 0, 0)) +
                           chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b""))


def animation(path, frames):
    first, *rest = [Image.fromarray(frame) for frame in frames]
    first.save(path, save_all=True, append_images=rest, lossless=True)


def moving(count):
    """Frame i is of (40 + 10 i, 120, 200), with a white square that moves."""
    frames = [np.full((48, 64, 3), (40 + 10 * i, 120, 200), np.uint8) for i in range(count)]
    for i, frame in enumerate(frames):
        frame[8:16, 6 * i:6 * i + 8] = 255
    return frames


for folder, patch in ("golden", 4), ("out", 9):
    light = np.dstack([columns / 64, rows / 48, np.full((48, 64), 0.1)]).astype(np.float32)
    light[10:20, 10:20] = patch
    if folder == "out":
        light[30:34, 10:14], light[30:34, 20:24], light[30:34, 30:34] = np.nan, np.inf, -np.inf
    np.save(f"{folder}/light.npy", light)
    # A ball before a far background, of which the new one has a dent.
    reach = np.hypot(columns - 32, rows - 24) / 20
    depth = 3 - np.sqrt(np.maximum(1 - reach ** 2, 0)) / 2
    depth[22:26, 30:34] += 0.25 * (folder == "out")
    np.save(f"{folder}/depth.npy", np.where(reach < 1, depth, 1e10).astype(np.float32))
    grey_16(f"{folder}/millimetres.png", np.where(reach < 1, depth * 1000, 0))
    sun = np.dstack([columns / 64, rows / 48, np.full((48, 64), 0.1)]).astype(np.float32)
    sun[2, 2] = 50000
    sun[40:44, 40:44] *= patch / 9
    np.save(f"{folder}/sun.npy", sun)

Image.fromarray((columns * 4).astype(np.uint8)).save("golden/bits.png")
grey_16("out/bits.png", np.where(rows < 40, columns * 4 * 257, 1000))

spoilt = moving(8)
spoilt[2][30:34, 40:44] = (255, 0, 0)
for i in range(3, 7):
    spoilt[i][:] = (6 - i, 0, 0)  # Pillow would join equal frames
for kind in "png", "gif", "webp", "tif":
    animation(f"golden/black-{kind}.{kind}", moving(8))
    animation(f"out/black-{kind}.{kind}", spoilt)
for name, before, after in ("longer", 3, 5), ("shorter", 5, 3):
    animation(f"golden/{name}.png", moving(before))
    animation(f"out/{name}.png", moving(after))
animation("out/fresh.png", moving(4))
