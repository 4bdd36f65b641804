"""Puts meshes, maps and materials together into a model."""
import zlib
from typing import Any

import numpy as np

from samples.glb import Glb, Json
from samples.maps import Maps, encode
from samples.shapes import Mesh

TRILINEAR = {"magFilter": 9729, "minFilter": 9987}
MAPS = {"c": Maps.colour, "a": Maps.cutout, "m": Maps.metal_roughness, "n": Maps.normal, "o": Maps.occlusion, "e": Maps.emissive}
# The keys of each KHR_materials_ extension
EXTENSIONS = {
    "anisotropy": {"anisotropyStrength": 0.7, "anisotropyRotation": 0.5},
    "clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.05},
    "emissive_strength": {"emissiveStrength": 4},
    "ior": {"ior": 1.7},
    "iridescence": {"iridescenceFactor": 1, "iridescenceIor": 1.6},
    "sheen": {"sheenColorFactor": [0.9, 0.3, 0.1], "sheenRoughnessFactor": 0.6},
    "specular": {"specularFactor": 0.7, "specularColorFactor": [1, 0.7, 0.4]},
    "transmission": {"transmissionFactor": 1},
    "unlit": {},
    "volume": {"thicknessFactor": 0.3, "attenuationColor": [0.5, 0.8, 0.6], "attenuationDistance": 1},
}


class Model(Glb):
    """Its name seeds all that is random in it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.random = np.random.default_rng(zlib.crc32(name.encode()))

    def maps(self, letters: str, size: int, kind: str, grain: float = 1, sampler: Json = TRILINEAR) -> dict[str, int]:
        """A texture for each letter of MAPS."""
        maps = Maps(self.random, size, grain)
        return {letter: self.texture(encode(MAPS[letter](maps), "PNG" if letter == "a" else kind, quality=90), sampler) for letter in letters}

    def material(self, maps: dict[str, int], extensions: str = "", repeat: int = 1, occlusion_set: int = 0, **keys: Any) -> int:
        """The maps but occlusion are tiled `repeat` times."""
        def slots(**letters: str) -> Json:
            tiled = {"extensions": {"KHR_texture_transform": {"scale": [repeat, repeat]}}} if repeat > 1 else {}
            return {slot: {"index": maps[letter], **({"texCoord": occlusion_set} if letter == "o" else tiled)}
                    for slot, choice in letters.items() for letter in choice if letter in maps}

        names = extensions.split()
        core = slots(baseColorTexture="ca", metallicRoughnessTexture="m")
        if "baseColorTexture" not in core:
            core["baseColorFactor"] = [*(0.2 + 0.7 * self.random.random(3)), 0.5 if keys.get("alphaMode") == "BLEND" else 1]
        if "m" not in maps:
            glass = "transmission" in names
            core.update(metallicFactor=int(not glass and self.random.random() < 0.3), roughnessFactor=self.random.random() * (0.2 if glass else 1))
        if "e" in maps or "emissive_strength" in names:
            keys["emissiveFactor"] = [1, 1, 1] if "e" in maps else [0.02, 0.1, 0.2]
        if names:
            keys["extensions"] = {f"KHR_materials_{name}": EXTENSIONS[name] for name in names}
        return self.add("materials", {"pbrMetallicRoughness": core, **slots(normalTexture="n", occlusionTexture="o", emissiveTexture="e"), **keys})

    def part(self, mesh: Mesh, material: int | None, attributes: str = "NORMAL TEXCOORD_0") -> int:
        """Returns the node. Joints 0 and 1 hold the bottom and the top."""
        height = np.clip(mesh.points[:, 1:2] / 2 + 0.5, 0, 1)
        known = {"NORMAL": mesh.normals, "TANGENT": mesh.tangents, "TEXCOORD_0": mesh.uvs, "TEXCOORD_1": mesh.uvs[:, ::-1],
                 "COLOR_0": np.abs(mesh.normals), "JOINTS_0": np.tile(np.array([0, 1, 0, 0], "uint16"), (len(height), 1)),
                 "WEIGHTS_0": np.hstack([1 - height, height, 0 * height, 0 * height])}
        return self.node(mesh=self.mesh(mesh.faces, material, POSITION=mesh.points, **{name: known[name] for name in attributes.split()}))
