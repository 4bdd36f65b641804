"""Writes a model and a scene for each material extension into the current folder, with models for the other tests."""
import json
import math
from functools import cache
from pathlib import Path

from sample_models import GREEN, RED, SQUARE_UV, WHITE, Gltf, unlit


def lathe(g, material, profile, sides=32, power=2, **node):
    """Turns (radius, height) points about Y. A power above 2 squares the circle off."""
    @cache
    def point(i, j):
        radius, y = profile[max(0, min(i, len(profile) - 1))]
        x, z = math.sin(j * math.tau / sides), math.cos(j * math.tau / sides)
        radius /= (abs(x) ** power + abs(z) ** power) ** (1 / power)
        return radius * x, y, radius * z

    @cache
    def normal(i, j):
        a, b = ([q - p for p, q in zip(point(i - di, j - dj), point(i + di, j + dj))] for di, dj in ((0, 1), (1, 0)))
        n = [a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3] for k in range(3)]
        return tuple(v / math.hypot(*n) for v in n) if profile[i][0] > 1e-6 else (0, 1 if i else -1, 0)

    corners = [(i + di, j + dj) for i in range(len(profile) - 1) for j in range(sides)
               for di, dj in ((0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0))]
    g.node(mesh=g.mesh(material, [point(*c) for c in corners], NORMAL=g.values([normal(*c) for c in corners]),
                       TEXCOORD_0=g.values([(j / sides, 1 - i / (len(profile) - 1)) for i, j in corners])), **node)


def arc(radius, height, steps=16, power=2):
    turns = [math.pi * i / steps for i in range(steps + 1)]
    return [(radius * abs(math.sin(t)) ** (2 / power), -height * math.copysign(abs(math.cos(t)) ** (2 / power), math.cos(t))) for t in turns]


def material(colour, roughness, metallic=0, **extensions):
    return {"pbrMetallicRoughness": {"baseColorFactor": [*colour, 1], "roughnessFactor": roughness, "metallicFactor": metallic},
            "extensions": {f"KHR_materials_{name}": keys for name, keys in extensions.items()}}


def square(g, given, **node):
    g.node(mesh=g.mesh(given, NORMAL=g.values([(0, 0, 1)] * 6), TEXCOORD_0=g.values(SQUARE_UV)), **node)


def balls(g):
    """What each extension's golden shows. Most have maps, in bands from pole to pole."""
    def bands(a, b):
        return g.texture([[a], [b]] * 3)
    glass = {"transmissionFactor": 1}
    return {
        "transmission": lambda: material((1, 0.8, 0.5), 0.3, transmission={**glass, "transmissionTexture": bands(WHITE, (140, 0, 0, 255))}),
        "volume": lambda: material((1, 1, 1), 0, transmission=glass, volume={
            "thicknessFactor": 1.5, "thicknessTexture": bands(WHITE, (0, 128, 0, 255)), "attenuationColor": [0.3, 0.8, 0.6], "attenuationDistance": 1}),
        "ior": lambda: material((0.1, 0.1, 0.1), 0.2, ior={"ior": 2.4}),
        "dispersion": lambda: material((1, 1, 1), 0, transmission=glass, volume={"thicknessFactor": 2}, dispersion={"dispersion": 10}),
        "specular": lambda: material((0.05, 0.05, 0.05), 0.3, specular={
            "specularColorFactor": [8, 8, 8], "specularColorTexture": g.texture([[RED, GREEN] * 4]), "specularTexture": bands(WHITE, (0, 0, 0, 60))}),
        "sheen": lambda: material((0, 0, 0.1), 1, sheen={
            "sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.6, "sheenColorTexture": bands(WHITE, (255, 90, 90, 255))}),
        "clearcoat": lambda: material((0.5, 0.02, 0.02), 0.7, 1, clearcoat={
            "clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.1, "clearcoatNormalTexture": bands((128, 90, 250, 255), (128, 166, 250, 255))}),
        "iridescence": lambda: material((0.3, 0.3, 0.3), 0.3, 1, iridescence={
            "iridescenceFactor": 1, "iridescenceIor": 1.8, "iridescenceThicknessTexture": g.texture([[(0, 32 * i, 0, 255)] for i in range(8)])}),
        "anisotropy": lambda: material((0.9, 0.9, 0.9), 0.15, 1, anisotropy={
            "anisotropyStrength": 0.7, "anisotropyTexture": g.texture([[(255, 128, 255, 255)], [(128, 255, 255, 255)]])}),
        "diffuse_transmission": lambda: material((0.8, 0.8, 0.8), 0.8, diffuse_transmission={
            "diffuseTransmissionFactor": 0.8, "diffuseTransmissionColorTexture": bands(GREEN, RED)}),
        "glossiness": lambda: material((1, 1, 1), 1, pbrSpecularGlossiness={
            "diffuseFactor": [0.1, 0.3, 0.1, 1], "specularGlossinessTexture": bands((255, 200, 90, 220), (50, 50, 50, 90))}),
    }


def goldens():
    for name in balls(None):
        g = Gltf()
        lathe(g, balls(g)[name](), arc(1, 1))
        wall = {**unlit(), "pbrMetallicRoughness": {"baseColorTexture": g.texture([[(40, 40, 40, 255), (220, 220, 220, 255)] * 4])}}
        square(g, wall, translation=[0, 0, -1.2], scale=[1.3] * 3)
        g.save(f"scenes/{name}.glb")
        Path(f"scenes/{name}.json").write_text(json.dumps({
            "resolution": 96, "camera": {"position": [0, 0, 5], "fov": 25}, "objects": [{"mesh": f"{name}.glb"}]}))


def probes():
    """A square under one light of intensity 1. Head-on, pi D V is 1 / (4 alpha^2), which is 4 at roughness 0.5."""
    black, ahead, glass = (0, 0, 0), [0, 0, -1], {"transmissionFactor": 1}
    for name, given, light, linear, node in [
        ("ior", material(black, 0.5, ior={"ior": 2}), ahead, [4 / 9] * 3, {}),  # f0 is ((2 - 1) / (2 + 1))^2
        ("specular", material(black, 0.5, specular={"specularFactor": 0.5, "specularColorFactor": [1, 0.5, 0]}), ahead, [0.08, 0.04, 0], {}),
        ("glossiness", material(black, 1, pbrSpecularGlossiness={  # diffuse (1 - 0.1) + 4 specular
            "diffuseFactor": [0.5, 0.5, 0.5, 1], "specularFactor": [0.1, 0.05, 0], "glossinessFactor": 0.5}), ahead, [0.85, 0.65, 0.45], {}),
        ("clearcoat", material((0.5, 0, 0), 1, specular={"specularFactor": 0}, clearcoat={  # 0.96 base + 4 x 0.04
            "clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.5}), ahead, [0.64, 0.16, 0.16], {}),
        ("anisotropy", material(black, 0.5, anisotropy={"anisotropyStrength": 0.5}), ahead, [0.04 / (4 * 0.4375 * 0.25)] * 3, {}),
        # From 60 degrees: D is 3 sin 30 / (2 pi), and the two lambdas are 0 and 0.710.
        ("sheen", material(black, 1, specular={"specularFactor": 0}, sheen={"sheenColorFactor": [1, 0.5, 0], "sheenRoughnessFactor": 1}),
         [-math.sqrt(3), 0, -1], [0.1096, 0.0548, 0], {}),
        # Airy's formula for 300 nm of index 2 on 1.5, summed over the spectrum, gives a reflectance of 0, 0.119, 0.166.
        ("iridescence", material(black, 0.5, iridescence={"iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMaximum": 300}),
         ahead, [0, 0.477, 0.664], {}),
        ("diffuse_transmission", material((1, 1, 1), 1, specular={"specularFactor": 0}, diffuse_transmission={
            "diffuseTransmissionFactor": 0.5, "diffuseTransmissionColorFactor": [1, 0.5, 0]}), [0, 0, 1], [0.5, 0.25, 0], {}),
        # The rest are unlit, before a wall of 0.5 on the left and 0 on the right.
        ("transmission", material((1, 0.5, 0.25), 0, transmission=glass), None, [0.48, 0.24, 0.12], {}),
        ("volume", material((1, 1, 1), 0, transmission=glass, volume={  # the node's scale doubles the thickness
            "thicknessFactor": 1, "attenuationDistance": 1, "attenuationColor": [0.5, 1, 0.25]}), None, [0.12, 0.48, 0.03], {"scale": [2] * 3}),
        # At 45 degrees, indices of 1.375, 1.5 and 1.625 move the view by 0.243, 0.290 and 0.329. The wall ends at 0.31.
        ("dispersion", material((1, 1, 1), 0, transmission=glass, volume={"thicknessFactor": 1}, dispersion={"dispersion": 10}),
         None, [0.479, 0.479, 0], {"rotation": [0, -math.sin(math.pi / 8), 0, math.cos(math.pi / 8)]}),
    ]:
        g = Gltf()
        square(g, given, **node)
        if not light:
            square(g, unlit(0.5, 0.5, 0.5, 1), translation=[-0.69, 0, -2])
        g.save(f"probes/{name}.glb")
        Path(f"probes/{name}.json").write_text(json.dumps({
            "resolution": "255x1", "camera": {"position": [0, 0, 5], "ortho": 0.004}, "tone_map": "none", "environment": "none", "background": "black",
            **({"lights": {"direction": light}} if light else {}), "objects": [{"mesh": f"{name}.glb"}]}))
        levels = [round(255 * (1.055 * v ** (1 / 2.4) - 0.055)) if v else 0 for v in linear]
        Path(f"probes/{name}.txt").write_text("%d,%d,%d,255\n" % tuple(levels))


def flask():
    """The manual's picture: scent in a glass bottle with a brushed brass cap, on a velvet cushion."""
    g = Gltf()
    lathe(g, material((0.01, 0.02, 0.12), 1, sheen={"sheenColorFactor": [0.25, 0.4, 1], "sheenRoughnessFactor": 0.45}),
          arc(1.15, 0.2, 24, 2.6), 96, 5, translation=[0, 0.2, 0])
    lathe(g, material((1, 1, 1), 0.03, transmission={"transmissionFactor": 1}, volume={
        "thicknessFactor": 0.7, "attenuationColor": [0.95, 0.5, 0.1], "attenuationDistance": 0.9}),
          arc(0.62, 0.6, 48, 3.2), 96, 3.2, translation=[0, 0.98, 0], scale=[1, 1, 0.6])
    brass = material((0.95, 0.7, 0.3), 0.22, 1, anisotropy={"anisotropyStrength": 0.5})
    lathe(g, brass, arc(0.14, 0.08, 16, 8), translation=[0, 1.62, 0])
    lathe(g, brass, arc(0.025, 0.55, 16, 8), translation=[0, 1.05, 0])
    lathe(g, material((0.01, 0.01, 0.012), 0.5, clearcoat={"clearcoatFactor": 1}), arc(0.24, 0.19, 32, 5), 64, translation=[0, 1.87, 0])
    g.save("flask.glb")


def own_things():
    """A white square with two variants, two cameras and a spot light, 10 to the right of the origin."""
    g = Gltf()
    square(g, material((1, 1, 1), 1, specular={"specularFactor": 0}), translation=[10, 0, 0])
    g.json["meshes"][0]["primitives"][0]["extensions"] = {"KHR_materials_variants": {"mappings": [
        {"material": g.add("materials", unlit(*colour, 1)), "variants": [i]} for i, colour in enumerate([(1, 0, 0), (0, 0, 1)])]}}
    g.node(camera=g.add("cameras", {"name": "wide", "type": "perspective", "perspective": {"yfov": math.pi / 2, "znear": 0.1}}), translation=[10, 0, 4])
    g.node(camera=g.add("cameras", {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0.1, "zfar": 9}}), translation=[11, 0, 4])
    g.node(extensions={"KHR_lights_punctual": {"light": 0}}, translation=[10, 0, 2])
    g.save("own.glb", extensions={
        "KHR_materials_variants": {"variants": [{"name": "red"}, {"name": "blue"}]},
        "KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 2 * math.pi, "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.25}}]}})


def sun(name, radiance, side):
    """A black panorama of 512x256 with a square sun towards +Z, in Radiance's format."""
    exponent = math.floor(math.log2(radiance)) + 1
    texel = bytes([round(radiance * 256 / 2 ** exponent)] * 3 + [exponent + 128])
    lit = texel * (side // 2) + bytes(4 * (512 - side)) + texel * (side // 2)
    dark = bytes(4 * 512 * (128 - side // 2))
    Path(name).write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 256 +X 512\n" + dark + lit * side + dark)


if __name__ == "__main__":
    Path("scenes").mkdir()
    Path("probes").mkdir()
    goldens()
    probes()
    flask()
    own_things()
    # Each gives an irradiance of pi / 2, the second after 6 stops less exposure.
    sun("sun.hdr", math.pi / 2 / (4 * math.tau / 512) ** 2, 4)
    sun("bright-sun.hdr", 64 * math.pi / 2 / (2 * math.tau / 512) ** 2, 2)
