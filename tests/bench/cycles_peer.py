"""Path traces a glTF model with Blender's Cycles on the CPU, through glshot's camera, and prints the seconds that rendering took.

Usage: blender --background --factory-startup --python-exit-code 1 --python cycles_peer.py -- MODEL CAMERA PANORAMA SAMPLES SEED OUT

CAMERA    a file with what `glshot render --json` printed, which also gives the size
PANORAMA  an equirectangular image, which is placed as under `--light-frame world`
OUT       an NPY file like glshot's: linear RGBA with straight alpha, top row first
"""
import json
import math
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

Y_UP_TO_Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")


def import_model(path: str) -> None:
    """Leaves out its lights, as glshot does."""
    vars(np).setdefault("bool", bool)  # Blender 3.4's importer uses this alias, which NumPy 1.24 lacks
    bpy.ops.import_scene.gltf(filepath=path)
    for light in list(bpy.data.lights):
        bpy.data.lights.remove(light)


def add_camera(scene: bpy.types.Scene, given: dict[str, Any]) -> None:
    width, height = given["w"], given["h"]
    lens = bpy.data.cameras.new("glshot")
    lens.sensor_fit = "HORIZONTAL"
    lens.lens = lens.sensor_width * given["fl_x"] / width
    lens.shift_x, lens.shift_y = (width / 2 - given["cx"]) / width, (given["cy"] - height / 2) / width
    scene.camera = bpy.data.objects.new("glshot", lens)
    scene.camera.matrix_world = Y_UP_TO_Z_UP @ Matrix(given["transform_matrix"])
    reach = max((item.matrix_world.translation - scene.camera.location).length + item.dimensions.length for item in scene.objects)
    lens.clip_start, lens.clip_end = reach / 1000, reach * 10
    scene.collection.objects.link(scene.camera)
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = width, height, 100


def add_panorama(scene: bpy.types.Scene, path: str) -> None:
    scene.world = bpy.data.worlds.new("glshot")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    direction, turn, panorama = (tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "Mapping", "TexEnvironment"))
    # Blender has the centre towards +X, and glshot towards -Z, which is +Y here.
    turn.inputs["Rotation"].default_value = 0, 0, -math.pi / 2
    panorama.image = bpy.data.images.load(str(Path(path).resolve()))
    tree.links.new(direction.outputs["Generated"], turn.inputs["Vector"])
    tree.links.new(turn.outputs["Vector"], panorama.inputs["Vector"])
    tree.links.new(panorama.outputs["Color"], tree.nodes["Background"].inputs["Color"])


def render(scene: bpy.types.Scene, samples: int, seed: int) -> None:
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    cycles = scene.cycles
    cycles.device, cycles.samples, cycles.seed = "CPU", samples, seed
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    start = time.perf_counter()
    bpy.ops.render.render()
    print(f"rendering took {time.perf_counter() - start:.3f} s")


def save(scene: bpy.types.Scene, path: str) -> None:
    """A script can read the result's pixels only from a file."""
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_mode, scene.render.image_settings.color_depth = "RGBA", "32"
    pixels = np.empty((scene.render.resolution_y, scene.render.resolution_x, 4), "float32")
    with tempfile.TemporaryDirectory() as folder:
        bpy.data.images["Render Result"].save_render(f"{folder}/result.exr")
        bpy.data.images.load(f"{folder}/result.exr").pixels.foreach_get(pixels.ravel())
    colour, alpha = pixels[..., :3], pixels[..., 3:]
    np.divide(colour, alpha, out=colour, where=alpha > 0)
    np.save(path, pixels[::-1])


def main() -> None:
    model, camera, panorama, samples, seed, out = sys.argv[sys.argv.index("--") + 1:]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    import_model(model)
    add_camera(scene, json.loads(Path(camera).read_text())["results"][0]["camera"])
    add_panorama(scene, panorama)
    render(scene, int(samples), int(seed))
    save(scene, out)


main()
