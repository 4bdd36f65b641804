"""Writes KTX2 files of plain texels or ready-made blocks."""
import struct
import zlib

RG8, RGBA8, RGBA8_SRGB, RGBA16F = 16, 37, 43, 97
ZSTD, ZLIB = 2, 3
LINEAR, SRGB = 1, 2


def zstd(data):
    """A frame of one raw block."""
    return b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(data)) + (len(data) << 3 | 1).to_bytes(3, "little") + data


def file(vk_format, size, levels, depth=0, layers=0, faces=1, scheme=0, model=1, channel=0, primaries=1, transfer=None, flags=0, **keys):
    transfer = transfer or (SRGB if vk_format == RGBA8_SRGB else LINEAR)
    descriptor = struct.pack("<IIHH4B12x3xB12x", 44, 0, 2, 40, model, primaries, transfer, flags, channel)
    pairs = [f"{key}\0{value}\0".encode() for key, value in sorted(keys.items())]
    pairs = b"".join(struct.pack("<I", len(pair)) + pair + bytes(-len(pair) % 4) for pair in pairs)
    start = 80 + 24 * len(levels)
    body, index = descriptor + pairs, b""
    for level in reversed(levels):
        stored = {ZSTD: zstd, ZLIB: zlib.compress}.get(scheme, bytes)(level)
        body += bytes(-(start + len(body)) % 48)
        index = struct.pack("<3Q", start + len(body), len(stored), len(level)) + index
        body += stored
    header = struct.pack("<13I16x", vk_format, 1, *size, depth, layers, faces, len(levels), scheme, start, 44, start + 44, len(pairs))
    return b"\xabKTX 20\xbb\r\n\x1a\n" + header + index + body
