"""Writes DDS, TIFF, TGA and BMP files into got/, and under the same names in wanted/, their pixels as NPY. Those in
damaged/ must be refused. The rest are for drawing."""
import io
import itertools
import os
import struct
import zlib

import numpy as np
from PIL import Image

chance = np.random.default_rng(1)
HEIGHT, WIDTH = 6, 7


def write(name, data):
    os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
    with open(name, "wb") as file:
        file.write(data)


def case(name, data, pixels, cut=1):
    """Without its last `cut` bytes, it must be refused."""
    stored = io.BytesIO()
    np.save(stored, np.ascontiguousarray(pixels))
    write("got/" + name, data)
    write("wanted/" + name, stored.getvalue())
    if cut:
        write("damaged/" + name, data[:-cut])


def noise(channels, kind="u1", top=None, shape=(HEIGHT, WIDTH)):
    if "f" in kind:
        return (chance.integers(-999, 999, (*shape, channels)) / 64).astype(kind)
    return chance.integers(0, top or np.iinfo(kind).max + 1, (*shape, channels)).astype(kind)


def with_alpha(rgb, alpha):
    return np.dstack([rgb, np.broadcast_to(alpha, rgb.shape[:2])]).astype(rgb.dtype)


def unmasked(words, masks):
    kind = "u2" if max(bin(mask).count("1") for mask in masks) > 8 else "u1"
    return np.dstack([np.rint((words & mask) / (mask or 1) * np.iinfo(kind).max) for mask in masks]).astype(kind)


def padded(rows):
    return b"".join(bytes(row) + bytes(-len(bytes(row)) % 4) for row in rows)


rgb, rgba, grey, palette = noise(3), noise(4), noise(1), noise(3, shape=(16,))
indices = noise(1, top=16)[..., 0]
indices[1:3] = 5  # a run that is longer than a row
words, longs = noise(1, "u2")[..., 0], noise(1, "u4")[..., 0]
BGRA = [2, 1, 0, 3]
MASKS_555, MASKS_565, MASKS_4444 = (0x7c00, 0x3e0, 0x1f), (0xf800, 0x7e0, 0x1f), (0xf00, 0xf0, 0xf, 0xf000)


def tga(pixels, kind=2, descriptor=0x20, colours=b"", first=0, attributes=None):
    pixels = pixels[::1 if descriptor & 0x20 else -1, ::-1 if descriptor & 0x10 else 1]
    each = [pixel.tobytes() for row in pixels for pixel in row]
    body = b"".join(each)
    if kind & 8:
        body = b""
        for alone, runs in itertools.groupby((list(run) for _, run in itertools.groupby(each)), lambda run: len(run) == 1):
            runs = list(runs)
            body += (bytes([len(runs) - 1]) + b"".join(run[0] for run in runs) if alone else
                     b"".join(bytes([127 + len(run)]) + run[0] for run in runs))
    data = struct.pack("<3B2HB4H2B", 2, bool(colours), kind, first, len(colours) // 3, 24, 0, 0, WIDTH, HEIGHT, 8 * len(each[0]), descriptor)
    data += b"id" + colours + body
    if attributes is not None:
        data += struct.pack("<H492xB2I", 495, attributes, len(data), 0) + b"TRUEVISION-XFILE.\0"
    return data


for corner, coding in itertools.product([0, 0x10, 0x20, 0x30], [0, 8]):
    case(f"rgb-{corner}-{coding}.tga", tga(palette[indices][..., ::-1], 2 | coding, corner), palette[indices])
    case(f"mapped-{corner}-{coding}.tga", tga(indices + 3, 1 | coding, corner, palette[:, ::-1].tobytes(), 3), palette[indices])
case("grey.tga", tga(grey, 3), grey)
case("grey-alpha.tga", tga(rgba[..., 2:], 3, 8), rgba[..., [2, 2, 2, 3]])
case("spare-map.tga", tga(rgb[..., ::-1], colours=palette.tobytes()), rgb)
case("555.tga", tga(words), unmasked(words, MASKS_555))
case("1555.tga", tga(words, descriptor=1), unmasked(words, (*MASKS_555, 0x8000)))
case("1555-unused.tga", tga(words & 0x7fff, descriptor=1), unmasked(words, MASKS_555))
cutout = np.arange(HEIGHT)[:, None] // 3 * 255
for name, alpha, bits, attributes, kept in [
        ("zero", 0, 0, None, False), ("even", 99, 0, None, False), ("junk", np.arange(WIDTH) % 2 * 255, 0, None, False),
        ("undeclared", cutout, 0, None, True), ("declared", rgba[..., 3], 8, None, True), ("clear", 0, 8, None, True),
        ("denied", 0, 8, 0, False), ("undefined", cutout, 8, 2, False), ("straight", 99, 0, 3, True)]:
    pixels = with_alpha(rgb, alpha)
    case(f"alpha-{name}.tga", tga(pixels[..., BGRA], 2, bits, attributes=attributes), pixels if kept else rgb, attributes is None)
multiplied = with_alpha(noise(3, top=52), 51)
divided = with_alpha(multiplied[..., :3] * 5, 51)
case("premultiplied.tga", tga(multiplied[..., BGRA], 2, 8, attributes=4), divided, 0)
write("damaged/outside.tga", tga(indices, 1, 0, palette[:4].tobytes()))


def bmp(body, depth, compression=0, size=40, masks=(), colours=(), height=-HEIGHT):
    header = struct.pack("<I2i2HI12xI4x", size, WIDTH, height, 1, depth, compression, len(colours))
    if size == 12:
        header = struct.pack("<I4H", size, WIDTH, height, 1, depth)
    header = (header + struct.pack(f"<{len(masks)}I", *masks)).ljust(size, b"\0")
    header += b"".join(bytes(colour[::-1]) + bytes(size > 12) for colour in colours)
    return struct.pack("<2s8xI", b"BM", 14 + len(header)) + header + body


def bit_rows(values, depth):
    bits = values[..., None] >> np.arange(depth)[::-1] & 1
    return np.packbits(bits.reshape(len(values), -1).astype("u1"), axis=1)


for depth in 1, 2, 4, 8:
    some = indices & (2**depth - 1)
    case(f"{depth}.bmp", bmp(padded(bit_rows(some, depth)), depth, colours=palette[:2**depth]), palette[some], 4)
case("os2.bmp", bmp(padded(bit_rows(indices, 4)), 4, size=12, colours=palette, height=HEIGHT), palette[indices[::-1]], 4)
case("24.bmp", bmp(padded(rgb[..., ::-1]), 24, colours=palette, height=HEIGHT), rgb[::-1], 4)
case("555.bmp", bmp(padded(words), 16), unmasked(words, MASKS_555), 4)
case("565.bmp", bmp(padded(words), 16, 3, masks=MASKS_565, colours=palette), unmasked(words, MASKS_565), 4)
case("4444.bmp", bmp(padded(words), 16, 3, 124, MASKS_4444), unmasked(words, MASKS_4444), 4)
case("10.bmp", bmp(padded(longs), 32, 3, masks=(0x3ff, 0xffc00, 0x3ff00000)), unmasked(longs, (0x3ff, 0xffc00, 0x3ff00000)))
case("32-alpha.bmp", bmp(padded(rgba[..., BGRA]), 32), rgba)
case("32-unused.bmp", bmp(padded(with_alpha(rgb, 0)[..., BGRA]), 32), rgb)
runs = np.zeros((HEIGHT, WIDTH), int)
runs[0], runs[3, 2:4] = [9, 9, 9, 9, 1, 2, 3], 7
case("rle8.bmp", bmp(bytes([4, 9, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 2, 2, 2, 7, 0, 1]), 8, 1, colours=palette, height=HEIGHT), palette[runs[::-1]])
runs[0, 1:4:2] = 8
case("rle4.bmp", bmp(bytes([4, 0x98, 0, 3, 0x12, 0x30, 0, 0, 0, 2, 2, 2, 2, 0x77, 0, 1]), 4, 2, colours=palette), palette[runs])
write("damaged/gap.bmp", bmp(padded(words), 16, 3, masks=(0xa000, 0xf0, 0xf)))


def dds(body, code=None, flags=4, depth=0, masks=(), size=(WIDTH, HEIGHT), levels=0, caps=0, slices=0, pitch=0, dx10=(3, 0, 1, 0)):
    """`code` is a FourCC, or a number of DXGI_FORMAT."""
    more = struct.pack("<5I", code, *dx10) if isinstance(code, int) else b""
    return struct.pack("<4s7I44x2I4s5I2I12x", b"DDS ", 124, 0x1007, size[1], size[0], pitch, slices, levels, 32, flags,
                       b"DX10" if more else code or b"", depth, *(*masks, 0, 0, 0, 0)[:4], 0x1000, caps) + more + bytes(body)


def by_pillow(data):
    return np.array(Image.open(io.BytesIO(data)).convert("RGBA"))


blocks = chance.bytes(4 * 16)
for code, number in (b"DXT1", 71), (b"DXT3", 74), (b"DXT5", 77), (b"BC5U", 83), (None, 98):
    body = blocks[:32 if number == 71 else 64]
    wanted = by_pillow(dds(body, code if code and number < 83 else number))
    case(f"dxgi-{number}.dds", dds(body, number), wanted)
    case(f"legacy-{number}.dds", dds(body, code or b"BC7L"), wanted)
case("unflagged.dds", dds(blocks, b"DXT5", flags=0), by_pillow(dds(blocks, b"DXT5")))
case("absent-levels.dds", dds(blocks, b"DXT5", levels=9), by_pillow(dds(blocks, b"DXT5")))
case("rxgb.dds", dds(blocks, b"RXGB"), by_pillow(dds(blocks, b"DXT5"))[..., [3, 1, 2]])
case("ati1.dds", dds(bytes([200, 0, *bytes(6)]) * 4, b"ATI1"), np.full((HEIGHT, WIDTH), 200, "u1"))
case("bc5s.dds", dds(bytes([128, *bytes(7), 127, *bytes(7)]) * 4, b"BC5S"), np.tile(np.float32([-1, 1, 0]), (HEIGHT, WIDTH, 1)))
case("bc6h.dds", dds((3 | 1023 << 5).to_bytes(16, "little") * 4, 95), np.tile(np.float32([65504, 0, 0]), (HEIGHT, WIDTH, 1)))
case("bgr.dds", dds(rgb[..., ::-1], None, 0x40, 24, (0xff0000, 0xff00, 0xff)), rgb)
case("padded.dds", dds(padded(rgb), None, 0x40, 24, (0xff, 0xff00, 0xff0000), pitch=24), rgb, 0)
case("rgbx.dds", dds(rgba, None, 0x40, 32, (0xff, 0xff00, 0xff0000, 0xff000000)), rgba[..., :3])
case("4444.dds", dds(words, None, 0x41, 16, MASKS_4444), unmasked(words, MASKS_4444))
case("565.dds", dds(words, 85), unmasked(words, MASKS_565))
case("l16.dds", dds(words, None, 0x20000, 16, (0xffff,)), words)
case("a8l8.dds", dds(rgba[..., 2:], None, 0x20001, 16, (0xff, 0, 0, 0xff00)), rgba[..., [2, 2, 2, 3]])
case("d3dx-10.dds", dds(longs, None, 0x40, 32, (0x3ff00000, 0xffc00, 0x3ff)), unmasked(longs, (0x3ff, 0xffc00, 0x3ff00000)))
case("bgra.dds", dds(rgba[..., BGRA], 91), rgba)
case("opaque.dds", dds(rgba, 28, dx10=(3, 0, 1, 3)), rgba[..., :3])
case("premultiplied.dds", dds(multiplied, 28, dx10=(3, 0, 1, 2)), divided)
for code, channels, kind in (2, 4, "f4"), (6, 3, "f4"), (10, 4, "f2"), (11, 4, "u2"), (41, 1, "f4"), (b"q", 4, "f2"), (b"o", 1, "f2"):
    values = noise(channels, kind)
    case(f"wide-{code if isinstance(code, int) else code[0]}.dds", dds(values, code), values)
for number, word in (26, 0x3c0 | 0x400 << 11 | 0x1c0 << 22), (67, 128 | 256 << 9 | 64 << 18 | 17 << 27):
    case(f"small-{number}.dds", dds(struct.pack("<I", word), number, size=(1, 1)), np.float32([[[1, 2, 0.5]]]))
write("damaged/video.dds", dds(blocks, b"YUY2"))
write("damaged/many.dds", dds(blocks, 71, dx10=(3, 0, 2**31, 0)))


def flat(layer, level, side=4):
    return bytes([40 * layer, 100 * level, 0, 255]) * (side >> level)**2


layers = b"".join(flat(layer, level) for layer in range(6) for level in range(3))
RGBA8 = {"flags": 0x41, "depth": 32, "masks": (0xff, 0xff00, 0xff0000, 0xff000000), "size": (4, 4), "levels": 3}
write("cube.dds", dds(layers, caps=0xfe00, **RGBA8))
write("cube-dx10.dds", dds(layers, 28, size=(4, 4), levels=3, dx10=(3, 4, 1, 0)))
write("array.dds", dds(layers, 28, size=(4, 4), levels=3, dx10=(3, 0, 6, 0)))
write("other-array.dds", dds(layers.replace(flat(4, 0), flat(1, 0)), 28, size=(4, 4), levels=3, dx10=(3, 0, 6, 0)))
write("volume.dds", dds(b"".join(flat(z, level) for level in range(3) for z in range(4 >> level)), caps=0x200000, slices=4, **RGBA8))
write("rows.dds", dds(flat(0, 0, 1) + flat(6, 0, 1), 28, size=(1, 2)))

# Each is the normal (0.6, 0, 0.8).
SIDE = {"size": (4, 4)}
write("normals/bc5.dds", dds([204, *bytes(7), 128, *bytes(7)], b"ATI2", **SIDE))
write("normals/signed.dds", dds([76, *bytes(15)], 84, **SIDE))
write("normals/dxt5nm.dds", dds(bytes([204, *bytes(7)]) + struct.pack("<2H4x", 0xfc00, 0xfc00), b"DXT5", **SIDE))
write("normals/bc1.dds", dds(struct.pack("<2H4x", 0xcc00, 0xcc00), b"DXT1", **SIDE))
write("normals/whole.dds", dds(struct.pack("<2H4x", 0xcc1c, 0xcc1c), b"DXT1", **SIDE))
write("normals/v8u8.dds", dds([76, 0] * 16, None, 0x80000, 16, (0xff, 0xff00), **SIDE))
write("normals/a8l8.dds", dds([204, 128] * 16, None, 0x20001, 16, (0xff, 0, 0, 0xff00), **SIDE))


def tiff(*pages, order="<"):
    """Each page is its pixels, and options. Its directory comes before its deflated strips or tiles."""
    data = {"<": b"II", ">": b"MM"}[order] + struct.pack(order + "HI", 42, 8)
    for number, (pixels, options) in enumerate(pages):
        height, width, samples = pixels.shape
        bits, tiled = options.get("bits", 8 * pixels.itemsize), options.get("tiled")
        planes = np.dsplit(pixels, samples) if options.get("planar") else [pixels]
        pieces = [plane[y:y + 4] for plane in planes for y in range(0, height, 4)]
        if tiled:
            planes = [np.pad(plane, [(0, 16), (0, 16), (0, 0)]) for plane in planes]
            pieces = [plane[y:y + 16, x:x + 16] for plane in planes for y in range(0, height, 16) for x in range(0, width, 16)]
        pieces = [zlib.compress((bit_rows(piece, bits) if bits % 8 else piece.astype(order + piece.dtype.str[1:])).tobytes()) for piece in pieces]
        where, sizes = (324, 325) if tiled else (273, 279)
        tags = {256: [width], 257: [height], 258: [bits], 259: [8], 262: [1 + (samples > 2)], 277: [samples], 284: [1 + (len(planes) > 1)],
                339: [" uif".index(pixels.dtype.kind)], where: [0] * len(pieces), sizes: list(map(len, pieces)),
                **({322: [16], 323: [16]} if tiled else {278: [4]}), **options.get("tags", {})}
        lists_at = len(data) + 6 + 12 * len(tags)
        pieces_at = lists_at + sum(4 * len(values) for values in tags.values() if len(values) > 1)
        *tags[where], end = itertools.accumulate(tags[sizes], initial=pieces_at)
        data, lists = data + struct.pack(order + "H", len(tags)), b""
        for tag, values in sorted(tags.items()):
            data += struct.pack(order + "2H2I", tag, 4, len(values), values[0] if len(values) == 1 else lists_at + len(lists))
            lists += struct.pack(f"{order}{len(values)}I", *values) if len(values) > 1 else b""
        data += struct.pack(order + "I", end if number + 1 < len(pages) else 0) + lists + b"".join(pieces)
    return data


def page(pixels, tags={}, **options):
    return pixels, {"tags": tags, **options}


for kind, samples, planar, tiled in itertools.product(["u1", "u2", "f2", "f4"], [1, 2, 3, 4], [0, 1], [0, 1]):
    values = noise(samples, kind, shape=(18, 21))
    data = tiff(page(values, {} if samples % 2 else {338: [2]}, planar=planar, tiled=tiled), order=chance.choice(["<", ">"]))
    case(f"{kind}-{samples}-{planar}-{tiled}.tif", data, values[..., [0, 0, 0, 1]] if samples == 2 else values)
some = indices[..., None]
case("bilevel.tif", tiff(page(some % 2, {262: [0]}, bits=1)), 255 - some % 2 * 255)
case("12.tif", tiff(page(some.astype("u2") * 0x111, bits=12)), some.astype("u2") * 0x1111)
for name, scale in ("palette", 257), ("short-palette", 1):
    case(name + ".tif", tiff(page(some, {262: [3], 320: list(palette.T.ravel().astype(int) * scale)}, bits=4)), palette[indices])
case("cmyk.tif", tiff(page(rgba, {262: [5]})), np.rint((255 - rgba[..., :3]) * (1 - rgba[..., 3:] / 255)).astype("u1"))
case("lab.tif", tiff(page(np.uint8([[[255, 0, 0], [128, 0, 0], [139, 82, 71]]]), {262: [8]})), np.uint8([[[255] * 3, [119] * 3, [255, 0, 0]]]))
case("associated.tif", tiff(page(multiplied, {338: [1]})), divided)
case("untagged-alpha.tif", tiff(page(rgba)), rgba)
case("turned.tif", tiff(page(rgb, {274: [6]})), rgb)
case("heights.tif", tiff(page(words[..., None].view("i2"))), words.view("i2").astype("f4"))
write("unspecified.tif", tiff(page(with_alpha(rgb, cutout), {338: [0]})))
write("ids.tif", tiff(page(some.astype("u4"))))
write("other-ids.tif", tiff(page(some.astype("u4") + 1)))
write("rgb.tif", tiff(page(rgb)))
write("rgb-32.tif", tiff(page(rgb.astype("u4") * 0x1010101)))
write("thumbnail.tif", tiff(page(rgb[:2], {254: [1]}), page(rgb)))
last = noise(1, "u2", shape=(18, 21))
write("pages.tif", tiff(page(rgb), page(rgb), page(last)))
write("other-pages.tif", tiff(page(rgb), page(rgb), page(~last)))
write("damaged/lost-page.tif", tiff(page(rgb), page(rgb))[:len(tiff(page(rgb)))])
write("damaged/vast-tiles.tif", tiff(page(rgb, {322: [16384], 323: [16384]}, tiled=True)))
write("damaged/raw.tif", tiff(page(grey, {262: [32803]})))
for coding in "tiff_lzw", "packbits", "jpeg":
    stored = io.BytesIO()
    Image.fromarray(rgb).convert("YCbCr" if coding == "jpeg" else "RGB").save(stored, "TIFF", compression=coding)
    case(coding + ".tif", stored.getvalue(), by_pillow(stored.getvalue()), len(stored.getvalue()) // 2)
