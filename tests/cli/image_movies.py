"""Textures that play. Usage: image_movies.py write | timing | compositing | videos | seeking | colours

Each frame shows its own number, as ten bars. A scene puts one texture in each row of its picture, so one command tries many."""
import bisect
import itertools
import json
import os
import struct
import subprocess
import sys
from fractions import Fraction

import numpy as np
from PIL import Image, ImageSequence

chance = np.random.default_rng(33)
BITS = 10


def bars(number):
    return Image.fromarray(np.repeat(np.array([[255 * (number >> bit & 1) for bit in range(BITS)]] * 16, "u1"), 8, 1)).convert("RGB")


def save(name, delays, **options):
    frames = [bars(k) for k in range(len(delays))]
    frames[0].save(name, save_all=True, append_images=frames[1:], duration=list(delays), lossless=True, **options)


def ffmpeg(*outputs, count=12, rate=30):
    subprocess.run(f"ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 80x16 -r {rate} -i - {' '.join(outputs)}".split(),
                   input=b"".join(bars(k).tobytes() for k in range(count)), check=True)


def scene(textures, width=BITS, value="texture(t#, vec2(p.x / iResolution.x, .5))"):
    rows = range(len(textures))
    with open("rows.frag", "w") as file:
        file.write("".join(f"uniform sampler2D t{row};\n" for row in rows) + "void mainImage(out vec4 c, vec2 p) {\n")
        file.write("".join(f"if (int(iResolution.y - p.y) == {row}) c = {value.replace('#', str(row))};\n" for row in rows) + "}")
    with open("rows.json", "w") as file:
        json.dump({"objects": [{"mesh": "fullscreen", "shader": "rows.frag"}], "resolution": [width, len(rows)],
                   "textures": {f"t{row}": textures[row] for row in rows}, "sampler": {f"t{row}": "nearest" for row in rows}}, file)


def animate(fps, count, start=0, flags="-j 1", source="rows.json"):
    subprocess.run(f"glshot animate {source} -q --strict --fps {float(fps)!r} --duration {float(count / fps)!r} --time={float(start)!r} "
                   f"--sheet 1 -o sheet.png {flags}".split(), check=True)
    pixels = np.array(Image.open("sheet.png").convert("RGBA")).astype(int)
    return pixels.reshape(count, -1, *pixels.shape[1:])


def check(movies, fps, count, start=0, **options):
    """`movies` has each texture with the seconds that its frames last, as fractions."""
    scene([texture for texture, _ in movies])
    got = (animate(fps, count, start, **options)[..., 1] > 127) @ (1 << np.arange(BITS))
    for row, (texture, delays) in enumerate(movies):
        ends = list(itertools.accumulate(delays))
        wanted = [bisect.bisect(ends, (start + Fraction(k) / fps) % ends[-1]) for k in range(count)]
        assert list(got[:, row]) == wanted, (texture, list(got[:, row]), wanted)


def even(count, rate):
    return [1 / Fraction(rate)] * count


def write():
    for folder, first in ("f", 1), ("50%done", 98):
        os.makedirs(folder)
        for k in range(12):
            bars(k).save(f"{folder}/{first + k:04d}.png" if first == 1 else f"{folder}/[a]{first + k}.bmp")
    for kind in "gif", "apng", "webp":
        save("a." + kind, [100] * 12)
    ffmpeg("-pix_fmt yuv420p -movflags faststart a.mp4 a.mkv -c:v mjpeg a.avi -g 1 a.ogv a.flv a.wmv a.mts", rate=10)


def timing():
    movies = []
    for kind, unit in ("gif", 10), ("apng", 1), ("webp", 1):
        for copy in range(3):
            delays = [int(delay) * unit for delay in chance.integers(0, 120 // unit, 7 + copy)] + [0, 10, 20]
            save(f"{copy}.{kind}", delays)
            least = 0 if kind == "apng" else 10
            movies.append((f"{copy}.{kind}", [Fraction(delay if delay > least else 100, 1000) for delay in delays]))
    save("rounded.webp", [33, 34, 33, 33])
    movies += [("rounded.webp", even(4, 30)), ({"file": "f/%04d.png", "fps": 7}, even(12, 7)), ({"file": "a.gif", "fps": 60}, even(12, 60))]
    for fps, count, start, flags in (100, 250, Fraction(-13, 10), "-j 2"), (30, 20, 86400, "-j 1"), (Fraction(3, 7), 9, 0, "-j 1"):
        check(movies + [("f/%04d.png", even(12, fps)), ("50%done/[a]%d.bmp", even(12, fps))], fps, count, start, flags=flags)


def compositing():
    """GIFs of random frames, against a plain model of what browsers do. Pillow only packs each frame's indices."""
    size, count, movies, wanted = 24, 12, [], []
    for copy in range(6):
        data, canvas, shown = b"GIF89a" + struct.pack("<HHBBB", size, size, 0, 0, 0), np.zeros((size, size, 4), int), []
        for _ in range(count):
            width, height = chance.integers(1, size + 1, 2)
            left, top, disposal = chance.integers(size - width + 1), chance.integers(size - height + 1), chance.integers(4)
            part = Image.fromarray(chance.integers(0, chance.choice([2, 5, 256]), (height, width), "u1"), "P")
            palette = chance.integers(0, 256, (256, 3), "u1")
            part.putpalette(palette.tobytes())
            part.save("part.gif", optimize=False, interlace=bool(copy % 2))
            packed = open("part.gif", "rb").read()[13 + 768:-1]
            data += struct.pack("<3BBHBB", 0x21, 0xf9, 4, disposal << 2 | 1, 10, 1, 0)
            data += struct.pack("<BHHHHB", 0x2c, left, top, width, height, packed[9] & 0x40 | 0x87) + palette.tobytes() + packed[10:]
            before, area, indices = canvas.copy(), canvas[top:top + height, left:left + width], np.array(part)
            area[indices != 1] = np.c_[palette, [255] * 256][indices[indices != 1]]
            shown.append(canvas.reshape(-1, 4).copy())
            area[:] = 0 if disposal == 2 else area
            canvas = before if disposal == 3 else canvas
        open(f"{copy}.gif", "wb").write(data + b";")
        movies.append(f"{copy}.gif")
        wanted.append(shown)
    scene(movies, size * size, f"texelFetch(t#, ivec2(int(p.x) % {size}, {size - 1} - int(p.x) / {size}), 0)")
    assert (animate(10, count)[..., :3] == np.array(wanted).swapaxes(0, 1)[..., :3]).all()
    # Enough noise to fill LZW's table many times.
    noise = [Image.fromarray(chance.integers(0, colours, (150, 200), "u1")) for colours in (256, 3)]
    noise[0].save("noise.gif", save_all=True, append_images=noise[1:])
    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open("noise.gif"))]
    frames[0].save("noise.apng", save_all=True, append_images=frames[1:])
    subprocess.run("glshot compare --exact noise.apng noise.gif".split(), check=True)


def videos():
    gaps = "-vf setpts=(N+3*gte(N\\,4)+2*gte(N\\,9))/30/TB -fps_mode passthrough"
    ffmpeg("-pix_fmt yuv420p b.mp4", "-frames:v 11 -c:v libvpx b.webm", "-c:v libx264 b.avi", "b.ogv", "-output_ts_offset 7 b.mts",
           gaps, "-c:v ffv1 gaps.mkv")
    uneven = [Fraction(frames, 30) for frames in (1, 1, 1, 4, 1, 1, 1, 1, 3, 1, 1, 1)]
    check([("b." + kind, even(11 if kind == "webm" else 12, 30)) for kind in ("mp4", "webm", "avi", "ogv", "mts")] + [("gaps.mkv", uneven)],
          30, 40, 3600 * 11)


def seeking():
    """Far enough in that it seeks, among B-frames of open groups; then round the loop."""
    ffmpeg("-pix_fmt yuv420p -preset veryfast -x264-params keyint=40:min-keyint=40:open-gop=1:b-adapt=0 long.mp4", count=1020, rate="30000/1001")
    rate = Fraction(30000, 1001)
    check([("long.mp4", even(1020, rate))], rate, 30, 998 / rate)


def colours():
    """One colour at the top left, through each matrix and range; turned; with alpha; and with wide pixels."""
    picture = np.zeros((32, 64, 4), "u1")
    picture[:16, :32] = 200, 60, 40, 255
    Image.fromarray(picture).save("corner.png")
    outputs = [f"-vf scale=out_color_matrix={matrix}:out_range={span},format=yuv420p -colorspace {tag} -color_range {span} -qp 0 {span}.mp4"
               for matrix, tag, span in (("bt709", "bt709", "tv"), ("bt601", "smpte170m", "pc"))]
    outputs += ["-vf scale=32:32,setsar=2 -pix_fmt yuva420p -lossless 1 wide.webm", "-vf scale=1440:720:out_color_matrix=bt709,format=yuv420p,"
                "setparams=colorspace=unknown -preset ultrafast untagged.mp4"]
    subprocess.run(f"ffmpeg -v error -i corner.png {' '.join(outputs)}".split(), check=True)
    data = open("tv.mp4", "rb").read()
    matrix = data.index(b"tkhd") + 44
    open("turned.mp4", "wb").write(data[:matrix] + struct.pack(">5i", 0, 65536, 0, -65536, 0) + data[matrix + 20:])
    scene(["tv.mp4", "pc.mp4", "untagged.mp4", "wide.webm", "turned.mp4"], 4,
          "p.x < 2. ? texture(t#, vec2(p.x / 2., .75)) : p.x < 3. ? vec4(textureSize(t#, 0), 0, 0) / 255. : texture(t#, vec2(.75, .25)).aaaa")
    got, red, black, white = animate(1, 1)[0, ..., :3], (200, 60, 40), (0, 0, 0), (255, 255, 255)
    wanted = [[red, black, (64, 32, 0), white]] * 2 + [[red, black, (255, 255, 0), white], [red, black, (64, 32, 0), black],
                                                       [black, red, (32, 64, 0), white]]
    assert abs(got - wanted).max() <= 2, got


globals()[sys.argv[1]]()
