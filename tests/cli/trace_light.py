"""Holds traced pictures to what optics gives, and to the rasteriser's. Usage: GLSHOT CHECK"""
import json
import subprocess
import sys

import numpy as np
from PIL import Image

MATTE = {"color": "white", "roughness": 1, "specular": 0}
GLASS = {"color": "white", "roughness": 0, "transmission": 1, "thickness": 1}
GLOWING = {"color": "black", "specular": 0, "emissive": "white"}
LOBES = [{"roughness": 0.15}, {"roughness": 1}, {"metallic": 1, "roughness": 0.2}, {"metallic": 1, "roughness": 0.9}, {"metallic": 0.5},
         {"ior": 2.4}, {"specular": 0.4}, {"glossiness": 0.6}, {"clearcoat": 1, "clearcoat_roughness": 0.3},
         {"sheen_color": "white", "sheen_roughness": 0.5}, {"metallic": 1, "anisotropy": 0.8}, {"iridescence": 1}]


def from_above(height, side=32, **settings):
    return {"resolution": side, "camera": {"position": [0, 0, 9], "ortho": height}, "environment": "none", "background": "black", **settings}


def draw(scenes, *flags, kind="npy"):
    """A picture of each scene: as light, or for a PNG in levels."""
    for i, scene in enumerate(scenes):
        with open(f"{i}.json", "w") as file:
            json.dump({"trace": True, **scene}, file)
    names = [f"{i}.json" for i in range(len(scenes))]
    subprocess.run([sys.argv[1], "render", "-q", "--allow-incomplete", *names, "-o", f"{{name}}.{kind}", *flags], check=True)
    return [np.load(f"{i}.npy") if kind == "npy" else np.array(Image.open(f"{i}.png").convert("RGBA"), float) for i in range(len(scenes))]


def near(got, wanted, within):
    error = np.abs(np.asarray(got) - wanted).max()
    assert error <= within, (error, np.mean(got), np.mean(wanted))


def disc(side, share):
    y, x = (np.mgrid[:side, :side] + 0.5) * 2 / side - 1
    return x * x + y * y < share * share


def levels(light):
    return 255 * light[..., :3].clip(0.004, 1) ** (1 / 2.4) * 1.055


def furnace():
    """On black, so that a ball which is not there cannot pass. Glass would show that, so it is on the environment."""
    clear = [{"transmission": 1, "roughness": 0.4}, GLASS, {**GLASS, "roughness": 0.5}, {**GLASS, "ior": 2.4, "dispersion": 2}, {"color": "#ffffff80"}]
    materials = LOBES + [{"diffuse_transmission": 0.5}] + clear
    scenes = [from_above(1, 16, environment="#fff", background="environment" if material in clear else "black",
                         objects=[{"mesh": "sphere", "material": {"color": "white", **material}}]) for material in materials]
    scenes.append(from_above(0.5, 16, environment="#fff", objects=[
        {"mesh": "torus", "material": MATTE}, {"mesh": {"sphere": {"radius": 0.3, "slices": 5}}, "material": MATTE}]))
    for picture in draw(scenes, "--trace-samples", "256"):
        inside = picture[disc(16, 0.85)][:, :3]
        near(inside.mean(0), 1, 0.01)
        near(inside, 1, 0.05)


def fresnel(angle, ior):
    inner = np.arcsin(np.sin(angle) / ior)
    s, p = ((a - b) / (a + b) for a, b in ((np.cos(angle), ior * np.cos(inner)), (ior * np.cos(angle), np.cos(inner))))
    return (s * s + p * p) / 2, inner


def half_screen(edge, depth):
    """It shines to the right of its edge."""
    return {"mesh": {"plane": {"size": 20}}, "translate": [edge + 10, 0, -depth], "material": GLOWING}


def slab():
    cases = [(0, 1.5, 1), (60, 1.5, 1), (30, 2.4, 1), (45, 1.5, 0.2158605)]
    scenes = [from_above(0.8, objects=[half_screen(0, 4), {
        "mesh": {"cube": {"size": [6, 6, 0.4]}}, "rotate": {"axis": [0, 1, 0], "degrees": -degrees},
        "material": {**GLASS, "ior": ior, "attenuation_color": "#808080" if left < 1 else "white", "attenuation_distance": 1}}])
        for degrees, ior, left in cases]
    for (degrees, ior, left), picture in zip(cases, draw(scenes, "--trace-samples", "64", "--no-denoise")):
        reflected, inner = fresnel(np.radians(degrees), ior)
        kept = left ** (0.4 / np.cos(inner))
        once = (1 - reflected) ** 2 * kept
        row = picture[..., 1].mean(0)
        near(row[-4:].mean(), once / (1 - (reflected * kept) ** 2), 0.004)
        shift = 0.4 * np.sin(np.radians(degrees) - inner) / np.cos(inner)
        near((row / row[-4:].mean()).round(1).sum() * 0.8 / 32 - 0.4, shift, 0.006)


def lens():
    """Past its focus, a ball turns the screen round. A ray at some height is bent by twice the difference of its angles."""
    scenes = [from_above(2, objects=[half_screen(0.5, 3), {"mesh": {"sphere": {"radius": 1, "slices": 128}}, "material": {**GLASS, "dispersion": spread}}],
                         resolution="200x2", camera={"position": [0, 0, 9], "ortho": 0.02}) for spread in (0, 8)]
    for spread, picture in zip((0, 8), draw(scenes, "--trace-samples", "64", "--no-denoise")):
        for channel in range(3):
            heights = np.linspace(0.2, 0.8, 1000)
            bend = 2 * (np.arcsin(heights) - np.arcsin(heights / (1.5 + 0.5 * 0.025 * spread * (channel - 1))))
            edge = np.interp(0.5, 3 * np.tan(bend) - heights / np.cos(bend), heights)
            row = picture[:, 35:100, channel].mean(0)
            near(1 - (35 + (row / row[0]).sum()) / 100, edge, 0.008)


def emitter():
    """A square lamp of side 1, at a height of 1, has a form factor of 0.2395 under its middle. The camera is below it."""
    objects = [{"mesh": {"plane": {"size": 4}}, "material": MATTE}, {"mesh": {"plane": {"size": 1}}, "translate": [0, 0, 1], "material": GLOWING}]
    picture, = draw([from_above(0, 8, camera={"position": [0, 0, 0.5], "fov": 2}, objects=objects)])
    near(picture[..., :3], 0.2395, 0.004)


def lamps():
    floor, pane = {"mesh": {"plane": {"size": 9}}, "material": MATTE}, {"mesh": {"plane": {"size": 1}}, "translate": [0, 0, 2]}
    lamp = {"position": [0, 0, 4], "intensity": 16}
    cases = [(lamp, {}, 0), ({**lamp, "shadows": False}, {}, 1), (lamp, {"color": "#00000040"}, 1 - 64 / 255),
             (lamp, {"color": "white", "roughness": 0, "transmission": 1}, 0.96)]
    scenes = [from_above(0, 4, camera={"position": [0, 0, 1], "fov": 2}, lights=[light], objects=[floor, {**pane, "material": {"color": "black", **material}}])
              for light, material, _ in cases]
    scenes.append({**scenes[0], "objects": [floor], "lights": [{**lamp, "intensity": i} for i in range(1, 8)]})
    for wanted, picture in zip([case[2] for case in cases] + [28 / 16], draw(scenes)):
        near(picture[..., :3].mean(), wanted, 0.01)


def ground():
    """Under even light, a ball of radius 1 on the ground takes (1 + x^2)^-1.5 of the light at x."""
    camera = {"position": [0, 9, 0.001], "target": [0, 0, 0], "up": [0, 1, 0], "ortho": 6}
    picture, = draw([from_above(0, 48, camera=camera, environment="#fff", background="white", shadow=True, objects=[{"mesh": {"sphere": {"radius": 1}}}])],
                    "--trace-samples", "128")
    y, x = (np.mgrid[:48, :48] + 0.5) / 8 - 3
    outside = x * x + y * y > 1.3
    near(picture[outside][:, 0], 1 - 0.96 * (1 + x * x + y * y)[outside] ** -1.5, 0.02)


def acne():
    """A convex thing shows just its colour in even light, unless its rays meet the faces that they leave."""
    random = np.random.default_rng(1)
    scenes = []
    for _ in range(24):
        size = 10 ** random.uniform(-4, 4)
        place = (random.normal(size=3) * size * 10 ** random.uniform(-1, 3)).tolist()
        turn = {"axis": random.normal(size=3).tolist(), "degrees": random.choice([0, random.uniform(0, 360)])}
        thing = {"mesh": "cube", "scale": (size * 10 ** random.uniform(0, 2.5, 3)).tolist(), "rotate": turn, "translate": place,
                 "material": {**MATTE, "color": "#808080"}}
        scenes.append({"resolution": 8, "environment": "#fff", "background": "transparent", "zoom": 3, "objects": [thing]})
    for picture in draw(scenes, "--trace-samples", "64", "--no-denoise"):
        near(picture[picture[..., 3] > 0][:, :3], 0.2158605, 0.0005)


def coarse_mesh():
    """Where its normals face the lamp, a coarse ball is as bright as the rasteriser has it, which knows no shadows."""
    scene = from_above(1, 48, lights=[{"direction": [-1, -0.3, -0.2]}], objects=[{"mesh": {"sphere": {"slices": 8}}, "material": MATTE}])
    traced, rasterised = draw([scene, {**scene, "trace": False}])
    near((traced - rasterised)[disc(48, 0.8)], 0, 0.03)


def convex():
    """The limits are those of the rasteriser's prefiltered light, in levels."""
    lights = [{"environment": "studio"}, {"lights": [{"direction": [1, -0.5, -0.6]}]}]
    scenes = [from_above(1, **light, objects=[{"mesh": "sphere", "material": {"color": "#c08050", **material}}]) for light in lights for material in LOBES]
    inside = disc(32, 0.9)
    for scene, traced, rasterised in zip(scenes, draw(scenes), draw([{**scene, "trace": False} for scene in scenes])):
        got, wanted = levels(rasterised)[inside], levels(traced)[inside]
        assert np.abs(got - wanted).mean() < (2.5 if "lights" in scene else 5.5) and abs(got.mean() - wanted.mean()) < 2, (scene, np.abs(got - wanted).mean())


def tone_maps():
    squares = [{"mesh": {"plane": {"size": 1}}, "translate": [i - 1.5, 0, 0], "material": {**GLOWING, "emissive": colour}}
               for i, colour in enumerate(["#202020", "#803010", "#30c0ff"])]
    squares.append({"mesh": {"plane": {"size": 1}}, "translate": [1.5, 0, 0], "material": {"unlit": True, "color": "#e08020"}})
    scenes = [from_above(1, "4x1", objects=squares, tone_map=name, exposure=1.5) for name in ("neutral", "aces", "agx", "none")]
    near(draw(scenes, kind="png"), np.array(draw([{**scene, "trace": False} for scene in scenes], kind="png")), 1)


def clear_background():
    objects = [{"mesh": "sphere", "material": {**GLASS, "color": "#ffd0a0"}}]
    clear, white = draw([{"resolution": 24, "shadow": True, "elevation": 20, "background": name, "objects": objects} for name in ("transparent", "white")],
                        "--trace-samples", "16", kind="png")
    assert 20 < clear[12, 12, 3] < 220 and clear[0, 0, 3] == 0
    near(clear[..., :3] * clear[..., 3:] / 255 + 255 - clear[..., 3:], white[..., :3], 1.5)


def coincident():
    """Each pair of surfaces is in one tilted plane, so that rounding orders them by chance."""
    def tilted(mesh, material, z=0):
        c, s = np.cos(0.4), np.sin(0.4)
        return {"mesh": mesh, "matrix": [[c, 0, s, s * z], [0, 1, 0, 0], [-s, 0, c, c * z], [0, 0, 0, 1]], "material": material}

    def unlit(size, colour):
        return tilted({"plane": {"size": size}}, {"unlit": True, "color": colour})

    def block(size, z, **material):
        return tilted({"cube": {"size": [size, size, 1]}}, {**GLASS, **material}, z)

    tinted = {"attenuation_color": "#808080", "attenuation_distance": 1}
    cases = [[unlit(3, "#00000080"), unlit(7, "white")], [unlit(7, "black"), unlit(3, "white")], [block(3, 0.5, ior=1), unlit(7, "white")],
             [unlit(7, "black"), unlit(3, "white"), block(3, 2, ior=1)],
             [block(3, 1.5, ior=1), block(4, 0.5, ior=1, **tinted), tilted({"plane": {"size": 9}}, GLOWING, -1)]]
    pictures = draw([from_above(0.5, 8, objects=objects) for objects in cases], "--trace-samples", "4", "--no-denoise")
    for picture, wanted in zip(pictures, [1 - 128 / 255, 1, 1, 1, 0.2158605 ** (1 / np.cos(0.4))]):
        near(picture[..., :3], wanted, 0.003)


def box_mesh(*spans):
    """Closed boxes in one mesh, each between two heights."""
    corners = [[x, y, z] for span in spans for z in span for y in (-2, 2) for x in (-2, 2)]
    quads = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    return {"positions": corners, "indices": [8 * box + quad[i] for box in range(len(spans)) for quad in quads for i in (0, 1, 2, 0, 2, 3)]}


def media():
    """Each has one unit of tinted glass between the camera and a screen."""
    tinted = {**GLASS, "ior": 1, "attenuation_color": "#808080", "attenuation_distance": 1}

    def scene(*objects, x=0, z=9):
        return from_above(0, 4, camera={"position": [x, x, z + x], "target": [x, x, x - 9], "fov": 2}, objects=[
            {"material": tinted, **each, "translate": np.add(each.get("translate", 0), [x] * 3).tolist()} for each in (*objects, half_screen(-10, 5))])

    halves = [{"mesh": {**box_mesh((0, 1)), "indices": box_mesh((0, 1))["indices"][part]}} for part in (slice(6), slice(6, None))]
    scenes = [scene({"mesh": box_mesh((0, 0.5), (0.5, 1))}), scene({"mesh": {"plane": {"size": 4}}}), scene(*halves), scene({"mesh": box_mesh((0, 3))}, z=1),
              scene({"mesh": box_mesh((0, 0.1)), "material": {**tinted, "attenuation_distance": 0.1}}, x=3000)]
    for picture in draw(scenes, "--trace-samples", "4", "--no-denoise"):
        near(picture[..., :3], 0.2158605, 0.02)


def frosted():
    """A lamp shows through rough glass as a small sun does."""
    write_sunny_sky(0, 128, 0)
    sun = 30000 * (np.pi / 256) ** 2 / np.pi
    objects = [{"mesh": {"cube": {"size": [9, 9, 0.2]}}, "material": {**GLASS, "roughness": 0.6}}]
    scene = from_above(0.1, 8, camera={"position": [0, 5, 5], "up": [0, 1, 0], "ortho": 0.1}, objects=objects, light_frame="world")
    by_sun, by_lamp = draw([{**scene, "environment": "sky.hdr"}, {**scene, "lights": [{"direction": [0, 0, -1], "intensity": sun}]}], "--trace-samples", "2048")
    near(by_lamp[..., :3].mean() / by_sun[..., :3].mean(), 1, 0.1)


def planes():
    """Neither a vast floor nor an orthographic camera's place cuts anything off."""
    objects = [{"mesh": {"plane": {"size": 20000}}, "translate": [0, 0, -1], "material": {"unlit": True, "color": "black"}},
               {"mesh": "cube", "material": {"unlit": True, "color": "white"}}]
    ball = {"resolution": 32, "ortho": True, "elevation": 15, "zoom": 0.3, "shadow": True, "environment": "none", "background": "white",
            "objects": [{"mesh": "sphere"}]}
    cube, shadow = draw([from_above(0, 4, camera={"position": [0, 0, 1], "fov": 20}, objects=objects), ball], "--trace-samples", "64")
    near(cube[..., :3], 1, 0)
    assert shadow[21, 15:17, 0].max() < 0.95


def cutaway():
    """The camera sees into a closed room through its culled walls, and light gets in the same way."""
    picture, = draw([from_above(0.5, 8, environment="#fff", objects=[{"mesh": "cube", "cull": "front", "material": MATTE}])])
    assert picture[..., :3].min() > 0.9


def write_sunny_sky(sky, row, column):
    radiance = np.full((256, 512), sky + 1e-9)
    radiance[row, column] = 30000
    mantissa, exponent = np.frexp(radiance)
    with open("sky.hdr", "wb") as file:
        file.write(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 256 +X 512\n" + np.stack([mantissa * 256] * 3 + [exponent + 128], -1).astype("uint8").tobytes())


def fireflies():
    """The floor is seen alone, and gets a small sun by way of a mirror and of glass."""
    write_sunny_sky(0.3, 70, 300)
    objects = [{"mesh": {"cube": {"size": [9, 0.2, 9]}}, "translate": [0, -0.1, 0], "material": {**MATTE, "color": "#808080"}},
               {"mesh": "sphere", "translate": [1.1, 0.5, 0], "material": {"color": "white", "metallic": 1, "roughness": 0}},
               {"mesh": "sphere", "translate": [-1.1, 0.5, 0], "material": GLASS}]
    camera = {"position": [0, 9, 0.001], "target": [0, 0, 0], "up": [0, 1, 0], "ortho": 1}
    picture = levels(draw([from_above(0, 48, camera=camera, environment="sky.hdr", objects=objects)])[0])[..., 1]
    around = np.median(np.lib.stride_tricks.sliding_window_view(picture, (3, 3)), (2, 3))
    assert picture.mean() > 60 and (picture[1:-1, 1:-1] - around).max() < 3


def denoising():
    """A chequered floor in the soft shadow of a ball. Its squares are two pixels wide."""
    Image.fromarray((np.indices((20, 20)).sum(0) % 2 * 150 + 70).astype("uint8")).resize((320, 320), 0).save("squares.png")
    objects = [{"mesh": {"plane": {"size": 2}}, "material": {**MATTE, "color_map": "squares.png"}},
               {"mesh": "sphere", "translate": [0.4, 0.4, 0.5], "material": MATTE}]
    scene = from_above(2, 40, environment="studio", objects=objects)
    settled, raw, filtered, default = map(levels, draw([{**scene, "trace_samples": 512, "denoise": False}, {**scene, "trace_samples": 16, "denoise": False},
                                                        {**scene, "trace_samples": 16}, scene]))
    errors = [np.sqrt(((picture - settled) ** 2).mean()) for picture in (raw, filtered, default)]
    assert errors[1] < 0.6 * errors[0] and errors[2] < min(errors[1], 2), errors


def steady():
    """A ball looks the same at any angle, so what changes from one frame to the next is noise."""
    scene = {"resolution": 40, "shadow": True, "elevation": 20, "background": "white", "objects": [
        {"mesh": {"sphere": {"slices": 128}}, "rotate": {"axis": [1, 0, 0], "degrees": 90}, "material": {"color": "#c08050"}}]}
    first, second = draw([{**scene, "angle": angle} for angle in (0, 7)], kind="png")
    assert first.std() > 20 and np.abs(first - second)[..., :3].mean() < 0.2, np.abs(first - second).mean()


def instances():
    """So many that they share one mesh. Some are mirrored, and one is squashed flat. They are dark, so as not to light each other."""
    objects = [{"mesh": "sphere", "cull": "back", "scale": [(-1) ** i, 0.8, float(i > 0)], "translate": [i % 20 - 9.5, i // 20 - 9.5, 0],
                "material": {**MATTE, "color": "#202020"}} for i in range(400)]
    scene = from_above(0, 40, camera={"position": [-7.5, -7.5, 9], "target": [-7.5, -7.5, 0], "ortho": 5},
                       lights=[{"direction": [-1, -1, -2], "intensity": 70, "shadows": False}], objects=objects)
    traced, rasterised = draw([scene, {**scene, "trace": False, "supersample": 4}])
    assert traced.mean() > 0.2 and np.abs(traced - rasterised).mean() < 0.03, np.abs(traced - rasterised).mean()


globals()[sys.argv[2]]()
