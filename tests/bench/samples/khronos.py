"""Picks files from the Models folder of a checkout of glTF-Sample-Assets, which may be partial."""
import json
import sys
from pathlib import Path
from urllib.parse import unquote

from samples import Samples

TEXTURED = ["DamagedHelmet", "SheenChair", "ToyCar", "WaterBottle"]


def is_whole(gltf: Path) -> bool:
    document = json.loads(gltf.read_bytes())
    uris = [entry["uri"] for entry in document.get("buffers", []) + document.get("images", []) if "uri" in entry]
    return all(uri.startswith("data:") or (gltf.parent / unquote(uri)).exists() for uri in uris)


def find(models: Path) -> Samples:
    files = {}
    for folder in sorted(models.glob("*/")):
        if whole := [*sorted(folder.glob("glTF-Binary/*.glb")), *filter(is_whole, sorted(folder.glob("glTF/*.gltf")))]:
            files[folder.name] = whole[0]
    if missing := [name for name in TEXTURED if name not in files]:
        sys.exit(f"{models} has no whole {missing[0]}: set KHRONOS to the Models folder of glTF-Sample-Assets")
    return Samples(files[TEXTURED[0]], [files[name] for name in TEXTURED], list(files.values()))
