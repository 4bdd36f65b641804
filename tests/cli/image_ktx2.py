"""KTX2 files, and what each should give."""
import pathlib
import struct

import numpy as np
from PIL import Image

import ktx2
from ktx2 import RG8, RGBA8, RGBA8_SRGB, RGBA16F

RANDOM = np.random.default_rng(1)
COLOURS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (0, 255, 255), (255, 0, 255)]


def save(name, *arguments, **options):
    pathlib.Path(f"{name}.ktx2").write_bytes(ktx2.file(*arguments, **options))


def pair(name, vk_format, stored, wanted, **options):
    save(f"texels/{name}", vk_format, wanted.shape[1::-1], [stored.tobytes()], **options)
    np.save(f"wanted/{name}.npy", wanted)


def spread(values, order, full):
    """RGBA, from channels in that order."""
    out = np.zeros(values.shape[:2] + (4,), values.dtype)
    out[..., 3] = full
    out[..., ["rgba".index(letter) for letter in order]] = values
    return out


def plain_formats():
    levels = RANDOM.integers(1, 256, (3, 5, 4), np.uint8)
    for vk_format, order in {9: "r", 16: "rg", 23: "rgb", 36: "bgr", 41: "rgba", 50: "bgra", 1000470001: "a"}.items():
        pair(vk_format, vk_format, levels[..., :len(order)], spread(levels[..., :len(order)], order, 255))
    numbers = RANDOM.uniform(0.1, 9, (3, 5, 4))
    for count in range(1, 5):
        shorts, halves, floats = (numbers[..., :count] * 7000).astype("<u2"), numbers[..., :count].astype("<f2"), numbers[..., :count].astype("<f4")
        pair(f"unorm16x{count}", 63 + 7 * count, shorts, spread(shorts, "rgba"[:count], 65535))
        pair(f"half{count}", 69 + 7 * count, halves, spread(halves.astype("<f4"), "rgba"[:count], 1))
        pair(f"float{count}", 97 + 3 * count, floats, spread(floats, "rgba"[:count], 1))
    for name, vk_format, stored, wanted in [
        ("565", 4, np.uint16(0xf800), np.uint8([255, 0, 0, 255])),
        ("4444", 2, np.uint16(0x123f), np.uint8([17, 34, 51, 255])),
        ("1010102", 64, np.uint32(3 << 30 | 1023 << 10), np.uint16([0, 65535, 0, 65535])),
        ("snorm", 17, np.int8([-128, 127]), np.float32([-1, 1, 0, 1])),
        ("111110", 122, np.uint32(15 << 6 | 32 | 16 << 17 | 13 << 27), np.float32([1.5, 2, 0.25, 1])),
        ("9995", 123, np.uint32(17 << 27 | 384 | 128 << 9 | 32 << 18), np.float32([3, 1, 0.25, 1])),
    ]:
        pair(name, vk_format, stored, wanted[None, None])


def meanings():
    levels = RANDOM.integers(1, 256, (3, 5, 4), np.uint8)
    pair("zstd", RGBA8, levels, levels, scheme=ktx2.ZSTD)
    pair("zlib", RGBA8, levels, levels, scheme=ktx2.ZLIB)
    pair("ru", RGBA8, levels[::-1], levels, KTXorientation="ru")
    pair("ld", RGBA8, levels[:, ::-1], levels, KTXorientation="ld")
    pair("lu", RGBA8, levels[::-1, ::-1], levels, KTXorientation="lu")
    pair("rrrg", RG8, levels[..., :2], levels[..., [0, 0, 0, 1]], KTXswizzle="rrrg")
    pair("ab01", RGBA8, levels, spread(levels[..., [3, 2]], "rg", 255), KTXswizzle="ab01")
    pair("float-swizzle", 100, np.float32(7), np.float32([[[7, 7, 7, 1]]]), KTXswizzle="rrr1")
    pair("premultiplied", RGBA8, np.uint8([51, 17, 0, 51]), np.uint8([[[255, 85, 0, 51]]]), flags=1)
    pair("premultiplied-light", RGBA8_SRGB, np.uint8([124, 0, 0, 51]), np.uint8([[[255, 0, 0, 51]]]), flags=1)
    solid = np.frombuffer((0x17 | 0x28_1e_14_0a << 5).to_bytes(16, "little"), np.uint8)
    for name, channel, keys, wanted in [("rgb", 0, {}, [10, 20, 30, 255]), ("rgba", 3, {}, [10, 20, 30, 40]), ("rg", 6, {}, [10, 20, 0, 255]),
                                        ("rrrg", 5, {"KTXswizzle": "rg01"}, [10, 40, 0, 255])]:
        pair(f"uastc-{name}", 0, solid, np.uint8([[wanted] * 3] * 2), model=166, channel=channel, **keys)


def flat(side, *colours):
    return b"".join(bytes(colour + (255,)) * side * side for colour in colours)


def stacks():
    save("levels", RGBA8, (8, 8), [flat(8 >> level, COLOURS[level]) for level in range(3)], scheme=ktx2.ZLIB)
    save("cube", RGBA8_SRGB, (2, 2), [flat(2, *COLOURS), flat(1, *COLOURS[::-1])], faces=6)
    for name, colours in ("same", COLOURS[:3]), ("other", [*COLOURS[:2], (0, 0, 0)]), ("fewer", COLOURS[:2]):
        save(name + "-levels", RGBA8, (8, 8), [flat(8 >> level, colour) for level, colour in enumerate(colours)])
    save("other-cube", RGBA8_SRGB, (2, 2), [flat(2, *COLOURS[:5], (0, 0, 0)), flat(1, *COLOURS[::-1])], faces=6)
    save("layers", RGBA8, (2, 2), [flat(2, *COLOURS[:3]), flat(1, *COLOURS[3:])], layers=3, scheme=ktx2.ZSTD)
    save("volume", RGBA8, (2, 2), [flat(2, *COLOURS[:4]), flat(1, *COLOURS[4:]), flat(1, (9, 9, 9))], depth=4)


def maps():
    """Each under maps/ should draw as the PNG of its kind does."""
    Image.new("RGB", (1, 1), (188, 137, 0)).save("color.png")
    save("maps/color-srgb", RGBA8_SRGB, (1, 1), [flat(1, (188, 137, 0))])
    save("maps/color-linear", RGBA8, (1, 1), [flat(1, (128, 64, 0))])
    save("maps/color-half", RGBA16F, (1, 1), [np.float16([0.503, 0.25, 0, 1]).tobytes()])
    save("maps/color-p3", RGBA8_SRGB, (1, 1), [flat(1, (180, 139, 46))], primaries=10)
    save("maps/color-levels", RGBA8_SRGB, (128, 128), [flat(128 >> level, COLOURS[2] if level else (188, 137, 0)) for level in range(8)])
    Image.new("RGB", (1, 1), (204, 64, 207)).save("normal.png")
    save("maps/normal-rg", RG8, (1, 1), [bytes([204, 64])])
    save("maps/normal-signed", 17, (1, 1), [struct.pack("2b", 76, -63)])
    save("maps/normal-mode", RGBA8, (1, 1), [bytes([204, 204, 204, 64])], KTXwriterScParams="--normal-mode")
    save("maps/normal-rrrg", 0, (4, 4), [(0x17 | 0x40_cc_cc_cc << 5).to_bytes(16, "little")], model=166, channel=5)
    light = RANDOM.uniform(0, 2, (24, 4, 4)).astype("<f2")
    light[..., 3] = 1
    save("light", RGBA16F, (4, 4), [light.tobytes()], faces=6)
    np.save("light.npy", light.astype("<f4"))


def refused():
    save("bad/pvrtc", 1000054001, (8, 8), [bytes(32)])
    save("bad/xuastc", 0, (4, 4), [bytes(16)], model=169)
    save("bad/scheme", RGBA8, (1, 1), [bytes(4)], scheme=9)
    save("bad/rows", 23, (5, 32), [bytes(16 * 32)])
    save("bad/levels", RGBA8, (1, 1), [bytes(4)] * 2)
    save("bad/layers", RGBA8, (1, 1), [bytes(4)], layers=2 ** 31)
    save("bad/faces", RGBA8, (2, 1), [bytes(48)], faces=6)
    whole = ktx2.file(RGBA8, (2, 2), [flat(2, COLOURS[0])], scheme=ktx2.ZLIB)
    pathlib.Path("bad/checksum.ktx2").write_bytes(whole[:-4] + bytes(4))
    pathlib.Path("bad/old.ktx2").write_bytes(whole.replace(b"KTX 20", b"KTX 11"))


for folder in "texels", "wanted", "maps", "bad":
    pathlib.Path(folder).mkdir()
plain_formats()
meanings()
stacks()
maps()
refused()
