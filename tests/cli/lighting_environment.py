"""Holds the built-in material under an environment to sums over every texel of it. Usage: GLSHOT CHECK"""
import json
import subprocess
import sys

import numpy as np

ROWS, SIDE = 96, 64
THETA, PHI = np.meshgrid((np.arange(ROWS) + 0.5) * np.pi / ROWS, (np.arange(2 * ROWS) + 0.5 - ROWS) * np.pi / ROWS, indexing="ij")
TEXELS = np.stack([np.sin(THETA) * np.sin(PHI), np.cos(THETA), -np.sin(THETA) * np.cos(PHI)], -1).reshape(-1, 3)
SOLID_ANGLES = np.sin(THETA).ravel() * (np.pi / ROWS) ** 2


def write_sky(radiance):
    """Returns the values as the file holds them."""
    mantissa, exponent = np.frexp(radiance)
    levels = np.floor(mantissa * 256)
    with open("sky.hdr", "wb") as file:
        file.write(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {ROWS} +X {2 * ROWS}\n".encode())
        file.write(np.stack([levels, levels, levels, exponent + 128], -1).astype("uint8").tobytes())
    return np.ldexp(levels / 256, exponent)


def draw(materials, mesh="sphere", camera=None):
    """A picture of each material, as light."""
    view = {"environment": "sky.hdr", "resolution": SIDE, "camera": camera or {"position": [0, 0, 5], "ortho": 1}}
    for i, material in enumerate(materials):
        with open(f"{i}.json", "w") as file:
            json.dump({**view, "objects": [{"mesh": mesh, "material": material}]}, file)
    subprocess.run([sys.argv[1], "render", "-q", "--strict", "-j", "1", *(f"{i}.json" for i in range(len(materials))), "-o", "{name}.npy"], check=True)
    return [np.load(f"{i}.npy")[..., 0] for i in range(len(materials))]


def ggx(roughness, f0, n_l, n_v, n_h, v_h):
    alpha2 = roughness ** 4
    visibility = 0.5 / (n_l * np.sqrt(n_v ** 2 * (1 - alpha2) + alpha2) + n_v * np.sqrt(n_l ** 2 * (1 - alpha2) + alpha2))
    return alpha2 / (np.pi * (n_h ** 2 * (alpha2 - 1) + 1) ** 2) * visibility * (f0 + (1 - f0) * (1 - v_h) ** 5) * n_l


def charlie(roughness, n_l, n_v, n_h):
    alpha = roughness ** 2
    t = (1 - alpha) ** 2
    k = np.array([21.5473, 3.82987, 0.19823, -1.9776, -4.32054]) * (1 - t) + np.array([25.3245, 3.32435, 0.16801, -1.27393, -4.85967]) * t

    def fit(x):
        return k[0] / (1 + k[1] * np.maximum(x, 1e-6) ** k[2]) + k[3] * x + k[4]

    shadowing = 1 + sum(np.exp(np.where(c < 0.5, fit(c), 2 * fit(0.5) - fit(1 - c))) for c in (n_v, n_l))
    return (2 + 1 / alpha) * np.maximum(1 - n_h ** 2, 0) ** (0.5 / alpha) / (2 * np.pi) * np.minimum(1 / (shadowing * 4 * n_v), n_l)


def lobes():
    random = np.random.default_rng(1)
    lamps = random.normal(size=(6, 3))
    lamps /= np.linalg.norm(lamps, axis=1, keepdims=True)
    power = write_sky(0.2 + (TEXELS @ lamps.T > 0.96) @ random.uniform(2, 8, 6)) * SOLID_ANGLES
    rows, columns = random.integers(0, SIDE, (2, 200))
    x, y = (2 * columns + 1) / SIDE - 1, 1 - (2 * rows + 1) / SIDE
    rows, columns, x, y = (values[x * x + y * y < 0.85] for values in (rows, columns, x, y))
    normals = np.stack([x, y, np.sqrt(1 - x * x - y * y)], 1)
    halves = (TEXELS + [0, 0, 1]) / np.linalg.norm(TEXELS + [0, 0, 1], axis=1, keepdims=True)
    n_l, n_v, n_h, v_h = np.maximum(normals @ TEXELS.T, 0), normals[:, 2:], normals @ halves.T, halves[:, 2]

    # A dark metal scatters little light twice. A prefiltered lobe is round where the true one is not, hence the limits.
    cases = [({"color": "white", "roughness": 1, "specular": 0}, n_l / np.pi, 0.01)]
    for roughness in 0.15, 0.3, 0.5, 0.9:
        cases.append(({"color": [0.3492] * 3, "metallic": 1, "roughness": roughness}, ggx(roughness, 0.1, n_l, n_v, n_h, v_h), 0.11))
        cases.append(({"color": "black", "roughness": roughness}, ggx(roughness, 0.04, n_l, n_v, n_h, v_h), 0.11))
    for roughness in 0.5, 0.9:
        cases.append(({"color": "black", "specular": 0, "sheen_color": "white", "sheen_roughness": roughness},
                      charlie(roughness, n_l, n_v, n_h), 0.14 / roughness))
    for picture, (material, brdf, limit) in zip(draw([case[0] for case in cases]), cases):
        truth = brdf @ power
        error, bias = abs(picture[rows, columns] - truth).mean() / truth.mean(), picture[rows, columns].mean() / truth.mean() - 1
        print(material, f"error {error:.3f}, bias {bias:.3f}")
        assert error < limit and abs(bias) < min(limit, 0.09)


def streak():
    """A small lamp behind the camera is one smooth streak in brushed metal: it falls all the way from its middle."""
    write_sky(1e-4 + 100.0 * (TEXELS[:, 2] > 0.999))
    materials = [{"color": "white", "metallic": 1, "roughness": roughness, "anisotropy": strength} for roughness in (0.05, 0.2) for strength in (0.4, 1)]
    for picture in draw(materials, {"plane": {"size": 9}}, {"position": [0, 0, 1], "fov": 70}):
        along, across = picture[SIDE // 2, SIDE // 2:], picture[SIDE // 2:, SIDE // 2]
        print(along.round(3))
        assert np.diff(along).max() < 0.02 * along[0] and along[SIDE // 4] > 3 * across[SIDE // 4]


globals()[sys.argv[2]]()
