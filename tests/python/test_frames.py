import copy
import gc
import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import glshot
from shapes import ALL, FACES, K, ROOF, SQUARE, command, front, moved, same


@pytest.mark.parametrize("name", ["maps.glb", "cone.stl", "toon-torus"])
def test_pixels_are_the_command_lines(draw, models, name):
    source = models / name if "." in name else name
    command("render", "-q", source, "-r", "48x32", "-a", 25, "--device", "software", "-o", "theirs.png")
    frame = draw(source, resolution=(48, 32), angle=25)
    assert np.array_equal(frame.color, Image.open("theirs.png").convert("RGBA"))
    assert glshot.compare(frame.color, "theirs.png").mode == "rounding"


def test_a_traced_frame_is_the_command_lines(draw, models):
    command("render", "-q", models / "maps.glb", "-r", 24, "--trace", "--trace-samples", 8, "--no-denoise", "-o", "theirs.png")
    frame = draw(models / "maps.glb", resolution=24, trace=True, trace_samples=8, denoise=False)
    assert np.array_equal(frame.color, Image.open("theirs.png").convert("RGBA"))
    assert glshot.compare(frame.color, "theirs.png").mode == "rounding"


def test_a_traced_scene_follows_its_edits(draw):
    def made(points):
        scene, mesh = glshot.Scene(), glshot.Mesh(points, FACES)
        return scene, mesh, scene.add(mesh)

    scene, mesh, thing = made(SQUARE)
    view = {"camera": {"position": [0, 0, 6]}, "trace": True, "trace_samples": 2}
    before = draw(scene, **view)
    mesh.positions = ROOF
    deformed = draw(scene, **view)
    assert same(deformed, draw(made(ROOF)[0], **view)) and not same(deformed, before)
    thing.matrix = moved(0.5)
    assert not same(draw(scene, **view), deformed)


def test_a_mesh_is_as_an_inline_one(draw, tmp_path):
    (tmp_path / "a.yaml").write_text(f"objects: [{{mesh: {{positions: {ROOF.tolist()}, indices: {FACES.ravel().tolist()}}}}}]")
    assert same(draw("a.yaml", channels=ALL), draw(glshot.Mesh(ROOF, FACES), channels=ALL))


def test_arrays_are_not_copies_and_outlive_everything():
    with glshot.Renderer(threads=1) as renderer:
        frame = renderer.render(glshot.Scene(glshot.Mesh(SQUARE, FACES)), resolution=(40, 30), channels=ALL)
    arrays = [getattr(frame, name) for name in ALL]
    copies = copy.deepcopy(arrays)
    assert [(array.dtype.name, array.shape[2:]) for array in arrays] == [
        ("uint8", (4,)), ("float32", ()), ("float32", (3,)), ("float32", (3,)), ("uint8", ()), ("uint16", ())]
    assert all(array.shape[:2] == (30, 40) and array.flags.writeable and array.flags.c_contiguous and not array.flags.owndata for array in arrays)
    with pytest.raises(glshot.Error, match="closed"):
        renderer.render(glshot.Scene("globe"))
    del frame, renderer
    gc.collect()
    litter = [np.full_like(array, 77) for array in arrays * 4]
    assert litter and all(map(np.array_equal, arrays, copies))


def test_a_missing_channel_says_how_to_ask(draw):
    with pytest.raises(glshot.Error, match=r"channels=\['color', 'depth'\]"):
        draw("toon-torus").depth


@pytest.mark.parametrize("convention, flip", [("opencv", [1, 1, 1, 1]), ("opengl", [1, -1, -1, 1])])
def test_depth_unprojects_onto_the_surface(draw, convention, flip):
    random = np.random.default_rng(1)
    for _ in range(5):
        turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
        to_world = moved(*random.normal(size=3))
        to_world[:3, :3] = turn * np.linalg.det(turn)
        fx, fy, cx, cy = random.uniform([30, 30, 15, 10], [50, 50, 25, 20])
        scene = glshot.Scene()
        scene.add(glshot.Mesh((SQUARE + 1) / 2 @ [[1, 0, 0.5], [0, 1, 0.25], [0, 0, 0]] + [0, 0, 4], FACES), matrix=to_world)
        camera = glshot.Camera([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], to_world * flip, convention)
        frame = draw(scene, camera, resolution=(40, 30), channels=["depth"])
        v, u = np.nonzero(frame.depth)
        z = frame.depth[v, u]
        x, y = (u + 0.5 - cx) / fx * z, (v + 0.5 - cy) / fy * z
        assert len(z) > 30 and min(x.min(), y.min()) > -1e-3 and np.allclose(z, 4 + x / 2 + y / 4, atol=2e-3)
        assert frame.camera.convention == convention and np.allclose(frame.camera.camera_to_world, camera.camera_to_world)


def test_a_frames_camera_can_be_given_back(renderer, models):
    for source, settings in (models / "cone.glb", {}), (models / "cone.glb", {"ortho": True}), ("globe", {}):
        scene = glshot.Scene(source)
        first = renderer.render(scene, resolution=(40, 30), angle=30, channels=["depth"], **settings)
        again = renderer.render(scene, pickle.loads(pickle.dumps(first.camera)), channels=["depth"])
        assert np.allclose(first.depth, again.depth, atol=1e-3)


def test_a_frames_camera_keeps_its_planes(draw):
    Path("a.yaml").write_text("{objects: [{mesh: sphere, scale: 2}], camera: {position: [0, 0, 4], near: 3.25, far: 3.75}}")
    for scene, camera in (glshot.Mesh(ROOF, FACES), glshot.Camera(K, moved(z=4), "opengl", near=3.25, far=3.75)), ("a.yaml", None):
        first = draw(scene, camera, channels=["mask"])
        assert (first.camera.near, first.camera.far) == (3.25, 3.75)
        assert same(first, draw(scene, first.camera, channels=["mask"])) and not same(first, draw(scene, front(), channels=["mask"]))


@pytest.mark.parametrize("arguments, said", [
    ((K.T, np.eye(4)), "transposed"), ((K + np.eye(3, k=1), np.eye(4)), "skew"), ((K * [1, -1, 1], np.eye(4)), "above 0"),
    ((K * 2, np.eye(4)), "last row"), ((np.eye(4), K), "shape"), ((K, np.eye(4), "blender"), "convention"),
    ((K, moved(z=4).T), "row"), ((K, np.diag([1, -1, 1, 1])), "mirrors")])
def test_cameras_that_are_refused(draw, arguments, said):
    with pytest.raises(glshot.Error, match=said):
        draw("toon-torus", glshot.Camera(*arguments))


def test_errors_and_warnings(draw, tmp_path):
    (tmp_path / "a.yaml").write_text("objects:\n  - {mesh: cube, colour: red}\n")
    with pytest.raises(glshot.Error) as caught:
        glshot.Scene("a.yaml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.file, error.line) == ("input", "a.yaml", 2)
    away = glshot.Scene(glshot.Mesh(SQUARE + [50, 0, 0], FACES))
    with pytest.raises(glshot.Error, match="allow_incomplete") as caught:
        draw(away, front())
    assert caught.value.kind == "incomplete"
    with pytest.warns(glshot.Warning) as said:
        assert draw(away, front(), allow_incomplete=True).incomplete
    assert said[0].filename.endswith("conftest.py")


def test_saving_and_showing(draw):
    scene = glshot.Scene(glshot.Mesh(ROOF, FACES))
    frame = draw(scene, channels=ALL)
    for name, kind in zip(ALL, ["png", "exr", "exr", "npy", "png", "png"]):
        frame.save(f"out/{name}.{kind}", name)
        assert glshot.compare(getattr(frame, name), f"out/{name}.{kind}", exact=True)
        shown = Image.open(io.BytesIO(draw(scene, channels=[name])._repr_png_()))
        assert shown.size == (32, 32) and shown.getpixel((0, 0)) != shown.getpixel((14, 16))
    frame.save("id.npy", "id")
    assert np.array_equal(np.load("id.npy"), frame.id) and np.array_equal(Image.open("out/id.png"), frame.id)
    for path, channel in ("a.png", "depth"), ("a.tiff", "color"), ("a.jpg", "id"), ("id.npy/a.png", "color"), ("a\0.png", "color"):
        with pytest.raises(glshot.Error):
            frame.save(path, channel)


def test_the_origin_follows_views_and_pickles(draw):
    frame = draw("toon-torus")
    frame.save("golden.png")
    frame.color[8:12, 8:12, :3] ^= 2
    for strict in frame, frame.color, frame.color[..., :3], pickle.loads(pickle.dumps(frame)).color:
        result = glshot.compare(strict, "golden.png")
        assert (result.mode, result.match, bool(result), result.differing_pixels, result.diff.shape) == ("rounding", False, False, 16, (32, 32, 4))
    for lenient in frame.color.copy(), Image.fromarray(frame.color):
        assert glshot.compare(lenient, "golden.png").mode == "drift"
    mask = np.zeros((32, 32), bool)
    mask[8:12, 8:12] = True
    for tolerance in {"max_delta": 2}, {"ignore": [(8, 8, 4, 4)]}, {"mask": mask}:
        assert glshot.compare(frame, "golden.png", **tolerance)


def test_another_id_is_no_rounding(draw):
    frame = draw(glshot.Mesh(SQUARE, FACES), channels=["id"])
    frame.save("id.png", "id")
    frame.id[frame.id == 1] = 2
    assert not glshot.compare(frame.id, "id.png")


def test_ids_are_exact_wherever_they_have_been(draw):
    frame = draw("mvp-cube", channels="id")
    frame.save("id.png", "id")
    np.save("none.npy", frame.id * 0)
    assert frame.id.any() and glshot.compare(frame.id.copy(), "id.png")
    assert not glshot.compare("none.npy", "id.png")
    for kind in np.uint16, np.int64:
        assert not glshot.compare(frame.id.astype(kind) * 2, frame.id.astype(kind) * 3)


@pytest.mark.parametrize("scale", [0.01, 1, 100])
def test_a_depth_may_only_round(draw, scale):
    def depth(distance):
        wall = glshot.Mesh(np.array([[-9, -9, distance], [9, -9, distance], [0, 9, distance]]) * scale, [[0, 1, 2]])
        return draw(wall, glshot.Camera([[32, 0, 16], [0, 32, 16], [0, 0, 1]], np.eye(4), resolution=32), channels="depth").depth
    assert glshot.compare(depth(4), depth(4.00001))
    assert not glshot.compare(depth(4), depth(4.002))


@pytest.mark.parametrize("convention, distance", [("opencv", 4), ("opengl", -4)])
def test_normals_take_the_axes_of_the_camera(draw, convention, distance):
    pose = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, -distance], [0, 0, 0, 1]])
    scene, camera = glshot.Scene(), glshot.Camera([[32, 0, 16], [0, 32, 16], [0, 0, 1]], pose, convention)
    scene.add("sphere")
    world, own = (draw(scene, camera, channels="normal", normal_frame=frame).normal for frame in ("world", "camera"))
    assert world.any() and np.allclose(own, world @ pose[:3, :3], atol=1e-5)


def test_only_linear_colour_goes_into_an_exr(draw):
    with pytest.raises(glshot.Error, match="color_type"):
        draw("globe").save("a.exr")
    for kind in "float32", np.float32:
        frame = draw("globe", color_type=kind)
        frame.save("a.exr")
        assert frame.color.dtype == np.float32 and glshot.compare(frame, "a.exr") and not hasattr(frame, "depth")
