"""Photos with EXIF tags and ICC profiles, and what each should look like."""
import random
import shutil
import struct

import numpy as np
from PIL import Image, ImageOps

SRGB = [(0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.71410)]
P3 = [(0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407)]
ADOBE = [(0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457)]
D50 = (0.9642, 1, 0.8249)


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(n * 65536)) for n in numbers)


def curve(gamma):
    if gamma:
        return b"para" + bytes(8) + fixed(gamma)
    return b"para" + bytes(4) + b"\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)


def profile(space, tags, kind=b"mntr", connection=b"XYZ "):
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data
    header = struct.pack(">I4xI", start + len(body), 0x02400000) + kind + space + connection + bytes(12) + b"acsp" + bytes(28) + fixed(*D50)
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def rgb_profile(primaries, gamma=None):
    tags = {name + b"XYZ": b"XYZ " + bytes(4) + fixed(*xyz) for name, xyz in zip([b"r", b"g", b"b"], primaries)}
    return profile(b"RGB ", {**tags, **{name + b"TRC": curve(gamma) for name in [b"r", b"g", b"b"]}})


def ink_profile():
    """Full cyan alone is a grey of L* 50, and any other full ink is black."""
    corners = b"".join(bytes([255 if i == 0 else 128 if i == 8 else 0, 128, 128]) for i in range(16))
    lut = b"mft1" + bytes(4) + bytes([4, 3, 2, 0]) + fixed(1, 0, 0, 0, 1, 0, 0, 0, 1) + bytes(range(256)) * 4 + corners + bytes(range(256)) * 3
    return profile(b"CMYK", {b"A2B0": lut}, b"prtr", b"Lab ")


def to_srgb(levels, primaries, gamma):
    v = levels / 255
    linear = v ** gamma if gamma else np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4)
    light = np.clip(linear @ np.array(primaries) @ np.linalg.inv(SRGB), 0, 1)
    return np.round(255 * np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)).astype(np.uint8)


def save(image, name, **options):
    """Gives the pixels as they are stored."""
    image.save(name, lossless=True, quality=95, **options)
    return Image.open(name)


noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (19, 34, 3), np.uint8))
for kind in ["jpg", "png", "webp"]:
    for number in range(1, 9):
        tags = Image.Exif()
        tags.endian = "<>"[number % 2]
        tags[0x10F], tags[0x112] = "maker", number
        ImageOps.exif_transpose(save(noise, f"exact/{kind}{number}.{kind}", exif=tags.tobytes())).save(f"wanted/{kind}{number}.png")
    Image.fromarray(np.array(save(noise, f"exact/{kind}-srgb.{kind}", icc_profile=rgb_profile(SRGB)))).save(f"wanted/{kind}-srgb.png")
    Image.fromarray(np.array(save(noise, f"exact/{kind}-inks.{kind}", icc_profile=ink_profile()))).save(f"wanted/{kind}-inks.png")
    # The padding makes a JPEG's profile take several segments.
    for name, primaries, gamma in [("p3", P3, None), ("adobe", ADOBE, 2.2), ("linear", SRGB, 1)]:
        stored = save(noise, f"near/{kind}-{name}.{kind}", icc_profile=rgb_profile(primaries, gamma) + bytes(70000))
        Image.fromarray(to_srgb(np.array(stored), primaries, gamma)).save(f"wanted/{kind}-{name}.png")
    stored = save(noise.convert("L"), f"near/{kind}-grey.{kind}", icc_profile=profile(b"GRAY", {b"kTRC": curve(1.8)}))
    Image.fromarray(to_srgb(np.array(stored.convert("RGB")), SRGB, 1.8)).save(f"wanted/{kind}-grey.png")

save(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), "near/cyan.jpg", icc_profile=ink_profile())
Image.new("CMYK", (8, 8), (255, 0, 0, 0)).save("near/cyan-page.tif", icc_profile=ink_profile())
for name in "cyan", "cyan-page":
    Image.new("RGB", (8, 8), (119, 119, 119)).save(f"wanted/{name}.png")
for number in range(1, 9):
    noise.save(f"exact/tif{number}.tif", tiffinfo={0x112: number})
    shutil.copy(f"wanted/png{number}.png", f"wanted/tif{number}.png")
noise.save("near/tif-p3.tif", icc_profile=rgb_profile(P3))
shutil.copy("wanted/png-p3.png", "wanted/tif-p3.png")
save(Image.new("RGBA", (4, 4), (128, 128, 128, 77)), "clear.png", icc_profile=rgb_profile(SRGB, 1))
save(Image.fromarray(np.full((4, 4), 0x8080, np.uint16)), "wide-grey.png", icc_profile=profile(b"GRAY", {b"kTRC": curve(1)}))
save(Image.fromarray(np.full((4, 4), 0x8080, np.uint16)), "wide.png", icc_profile=rgb_profile(SRGB, 1))
save(noise, "both.png", exif=tags.tobytes(), icc_profile=rgb_profile(P3))
noise.save("plain.png")

chance = random.Random(1)


def damaged(data, keep):
    data = bytearray(data)
    for _ in range(3):
        data[chance.randrange(keep, min(len(data), 300))] = chance.choice([0, 255, chance.randrange(256)])
    return bytes(data[:chance.choice([len(data), chance.randrange(keep + 1, len(data))])])


for i in range(60):
    mode, icc = chance.choice([("RGB", rgb_profile(P3)), ("L", profile(b"GRAY", {b"kTRC": curve(1.8)})), ("CMYK", ink_profile())])
    kind = "jpg" if mode == "CMYK" else chance.choice(["jpg", "png", "webp"])
    noise.convert(mode).save(f"damaged/{i}.{kind}", exif=damaged(tags.tobytes(), 6), icc_profile=damaged(icc, 0))
