"""Writes a binary glTF file."""
import json
import re
import struct
from typing import Any

import numpy as np

Json = dict[str, Any]
COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    """Each method that adds something returns its index."""

    def __init__(self) -> None:
        self.document: Json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.data = bytearray()

    def add(self, kind: str, entry: Json) -> int:
        self.document.setdefault(kind, []).append(entry)
        return len(self.document[kind]) - 1

    def view(self, data: bytes) -> int:
        start = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(data)})

    def accessor(self, values: np.ndarray) -> int:
        rows = values.reshape(len(values), -1).astype("float32" if values.dtype.kind == "f" else values.dtype)
        return self.add("accessors", {"bufferView": self.view(rows.tobytes()), "componentType": COMPONENTS[rows.dtype.name], "count": len(rows),
                                      "type": TYPES[rows.shape[1]], "min": rows.min(0).tolist(), "max": rows.max(0).tolist()})

    def texture(self, image: bytes, sampler: Json) -> int:
        kind = "image/png" if image.startswith(b"\x89PNG") else "image/jpeg"
        source = self.add("images", {"bufferView": self.view(image), "mimeType": kind})
        return self.add("textures", {"source": source, "sampler": self.add("samplers", sampler)})

    def mesh(self, faces: np.ndarray, material: int | None, **attributes: np.ndarray) -> int:
        primitive = {"attributes": {name: self.accessor(values) for name, values in attributes.items()},
                     "indices": self.accessor(faces.ravel().astype("uint16" if faces.max() < 65535 else "uint32"))}
        return self.add("meshes", {"primitives": [primitive if material is None else {**primitive, "material": material}]})

    def node(self, **node: Any) -> int:
        index = self.add("nodes", node)
        self.document["scenes"][0]["nodes"].append(index)
        return index

    def encode(self) -> bytes:
        used = sorted(set(re.findall(r"KHR_\w+", json.dumps(self.document))))
        text = json.dumps({**self.document, "buffers": [{"byteLength": len(self.data)}], **({"extensionsUsed": used} if used else {})}).encode()
        text += b" " * (-len(text) % 4)
        return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self.data), len(text), b"JSON") + text
                + struct.pack("<I4s", len(self.data), b"BIN") + self.data)
