"""No value is misread."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import glshot
from shapes import ALL, FACES, ROOF, SQUARE, TEXCOORDS, front, moved, same, unlit


class Tensor:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def layouts(array):
    unaligned = np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    return [np.asfortranarray(array), array[::-1].copy()[::-1], array.repeat(2, axis=1)[:, ::2], array.astype(array.dtype.newbyteorder()),
            unaligned, Tensor(array)]


def test_any_type_and_layout_of_a_mesh(draw):
    def frame(positions, faces, matrix):
        scene = glshot.Scene()
        scene.add(glshot.Mesh(positions, faces)).matrix = matrix
        return draw(scene, front(), channels=["depth"])
    wanted = frame(ROOF.tolist(), FACES.ravel().tolist(), moved(1)[:3].tolist())
    assert wanted.depth[16, 28] and not wanted.depth[16, 10]
    for real, whole in ("f2", "u1"), ("f4", "u4"), ("f8", "i8"), ("i2", "f4"), ("g", "u8"):
        for arrays in zip(layouts(ROOF.astype(real)), layouts(FACES.astype(whole)), layouts(moved(1).astype(real))):
            assert same(frame(*arrays), wanted)


def test_any_type_and_layout_of_an_image(draw):
    levels = np.array([[[255, 0, 0], [0, 128, 0]], [[0, 0, 64], [200, 200, 200]]], np.uint8)
    linear = np.where(levels, ((levels / 255 + 0.055) / 1.055) ** 2.4, 0)
    square, pil = glshot.Mesh(SQUARE, FACES, texcoords=TEXCOORDS), Image.fromarray(levels)
    for image in *layouts(levels), *layouts(levels * np.uint16(257)), *layouts(linear), levels.astype(int), pil, pil.quantize(4), pil.convert("CMYK"):
        frame = draw(unlit(square, color_map={"pixels": image, "filter": "nearest"}), front())
        assert np.abs(frame.color[12:21:8, 12:21:8, :3].astype(int) - levels).max() <= 1
    grey = levels[..., 0]
    for image in grey, grey[..., None], np.dstack([grey, np.full_like(grey, 255)]), Image.fromarray(grey), Image.fromarray(grey * np.uint16(257)):
        assert glshot.compare(image, np.dstack([grey] * 3), max_delta=1)


def test_images_for_the_environment_and_for_shaders(draw):
    red, scene = np.full((4, 8, 3), [255, 0, 0], np.uint8), glshot.Scene(glshot.Mesh(SQUARE, FACES))
    for environment in red, {"cube": np.stack([red[:, :4]] * 6)}:
        r, g, b, _ = draw(scene, environment=environment).color[16, 16]
        assert r > 150 and g == b < 100
    Path("a.frag").write_text("uniform sampler2D t; uniform mat2 m; uniform bool on;\n"
                              "void main() { gl_FragColor = vec4(texture2D(t, vec2(0.5)).r, m[1][1], on, 1); }")
    scene = glshot.Scene("a.frag", uniforms={"m": np.eye(2) * 0.2, "on": False}, textures={"t": red})
    red[:] = 0
    assert draw(scene, uniforms={"on": np.True_}).color[0, 0].tolist() == [255, 51, 255, 255]
    assert draw(scene, textures={"t": red}, uniforms=None).color[0, 0].tolist() == [0, 51, 0, 255]


def test_colours(draw):
    wanted = np.array([204, 102, 51])
    for color in wanted.astype(np.uint8), wanted / 255, tuple(wanted / 255), Tensor(wanted / 255), "#cc6633":
        assert draw(unlit(glshot.Mesh(SQUARE, FACES), color=color)).color[16, 16, :3].tolist() == wanted.tolist()
    for colors in wanted, [wanted.tolist()] * 4, wanted / 255, wanted.astype(">u2") * np.uint16(257), [[*wanted, 255]] * 4:
        assert draw(unlit(glshot.Mesh(SQUARE, FACES, colors=colors))).color[16, 16, :3].tolist() == wanted.tolist()
    frame = draw(unlit(glshot.Mesh(SQUARE, FACES, face_colors=[[255, 0, 0], [0, 0, 255]])), front())
    assert frame.color[18, 18].tolist() == [255, 0, 0, 255] and frame.color[13, 13].tolist() == [0, 0, 255, 255]


def test_points_lines_and_quads(draw):
    def mask(*arguments):
        return draw(glshot.Mesh(*arguments), front(), channels=["mask"], point_size=2).mask > 0
    assert mask(SQUARE).sum() == 16 and 16 <= mask(SQUARE, [[0, 2]]).sum() <= 24
    dart = np.array([[-1, -1, 0], [0, 0.25, 0], [1, -1, 0], [0, 1, 0]])
    for first in range(4):
        assert np.array_equal(mask(dart, [np.roll(range(4), first)]), mask(dart, [[0, 1, 3], [1, 2, 3]]))


def test_doubles_far_from_the_origin(draw):
    far = np.array([4e8 + 0.3, -7e8 + 0.6, 0])
    mesh = glshot.Mesh(ROOF + far, FACES)
    scene = glshot.Scene(mesh)
    for shift in 0, 0.25, 100:
        near = draw(glshot.Mesh(ROOF, FACES), front(0.03, 0.01), channels=["depth"])
        mesh.positions = ROOF + far + [shift, 0, 0]
        assert np.allclose(draw(scene, front(far[0] + shift + 0.03, far[1] + 0.01), channels=["depth"]).depth, near.depth, atol=1e-3)


@pytest.mark.parametrize("arguments, said", [
    ({"faces": [[0, 1, -1]]}, "vertex -1"), ({"faces": [[0, 1, 2 ** 32 + 2]]}, "vertex 4294967298"), ({"faces": [[0, 1, 1.5]]}, "whole"),
    ({"faces": [[0, 1, np.nan]]}, "whole"), ({"faces": np.zeros((0, 3))}, "empty"), ({"faces": [[0, 1, 2], [0, 1]]}, "faces"),
    ({"faces": [[3, 0, 1, 2]] * 9}, "VTK"), ({"faces": [[0, 1, 2, 3, 0]]}, "shape"), ({"positions": SQUARE.T}, "shape"),
    ({"positions": SQUARE * 1j}, "real"), ({"positions": SQUARE * 1e300}, "finite"), ({"positions": SQUARE * np.nan}, "finite"),
    ({"positions": np.ma.masked_less(SQUARE, 0)}, "masked"), ({"positions": None}, "real"), ({"positions": "a.obj"}, "real"),
    ({"colors": [[1, 0, 0]] * 4}, "0 and 1"), ({"colors": [[255.0, 0, 0]] * 4}, "255"), ({"colors": [[256, 0, 0]] * 4}, "256"),
    ({"colors": np.ones((2, 3))}, "2 colors"), ({"normals": SQUARE[:3]}, "3 normals"), ({"face_colors": np.ones((3, 3))}, "each of")])
@pytest.mark.filterwarnings("ignore:Creating an ndarray from ragged")
def test_meshes_that_are_refused(arguments, said):
    with pytest.raises(glshot.Error, match=said):
        glshot.Mesh(**{"positions": SQUARE, "faces": FACES, **arguments})


@pytest.mark.parametrize("settings, said", [
    ({"name": "a\0b"}, "NUL"), ({"material": {"color\0x": "#fff"}}, "NUL"), ({"material/color": "#fff"}, "slash"),
    ({"uniforms": {"a/b": 1}}, "slash"), ({"translate": {"0": 1, "1": 1, "2": 1}}, "not a number"), ({"translate": [1, None, 1]}, "None"),
    ({"translate": {1, 2, 3}}, "set"), ({"scale": np.nan}, "scale"), ({"scale": 10 ** 400}, "scale"), ({"scale": True}, "scale"),
    ({"colour": "#fff"}, "colour"), ({"color": (255, 0, 0)}, "255"), ({"color": Image.new("RGB", (1, 1))}, "not take an image"),
    ({"material": {"color_map": np.zeros((3, 8, 8))}}, "shape"), ({"material": {"color_map": np.full((8, 8), 255.0)}}, "uint8"),
    ({"material": {"normal_map": np.full((8, 8, 3), -0.5)}}, "0 to 1"), ({"matrix": moved(1).T}, "row"), ({"matrix": np.eye(3)}, "shape")])
def test_settings_that_are_refused(settings, said):
    scene = glshot.Scene()
    with pytest.raises(glshot.Error, match=said):
        scene.add("cube", **settings)
    assert not scene.objects


def test_a_map_needs_texcoords():
    for image in "a.png", np.ones((2, 2)), {"pixels": np.ones((2, 2))}:
        with pytest.raises(glshot.Error, match="texcoords"):
            unlit(glshot.Mesh(SQUARE, FACES), color_map=image)
    unlit(glshot.Mesh(SQUARE, FACES), color_map="#fff")


def test_a_path_is_never_a_built_in_name():
    with pytest.raises(glshot.Error):
        glshot.Scene(Path("globe"))


def test_edits_in_place_work_or_raise(draw):
    positions = ROOF.copy()
    mesh, scene, camera = glshot.Mesh(positions, FACES, colors=[0.5, 0, 0]), glshot.Scene(), front()
    thing = scene.add(mesh)
    positions[:] = 0
    for array in mesh.positions, mesh.faces, mesh.colors, thing.matrix, camera.K, camera.camera_to_world:
        for edit in "array[0, 1] = 1", "array[0] += 1", "array[:, 0][0] = 1", "np.add(array, 1, out=array)":
            with pytest.raises(ValueError, match="read-only"):
                exec(edit)
        own = alias = array.copy()
        own[0] = 0
        own += 1
        assert alias[0, 0] == 1 and type(array + 1) is np.ndarray and np.isscalar(array.sum())
    with pytest.raises(AttributeError):
        thing.pose = np.eye(4)
    mesh.positions += Tensor(np.array([0.25, 0, 0]))
    mesh.positions *= 0.5
    thing.matrix @= moved(y=0.5)
    camera.camera_to_world @= moved(0.5)
    wanted = draw(glshot.Mesh((ROOF + [0.25, 0, 0]) / 2 + [0, 0.5, 0], FACES), front(0.5), channels=ALL[1:3])
    frame = draw(scene, camera, channels=ALL[1:3])
    assert np.allclose(frame.depth, wanted.depth) and np.allclose(frame.normal, wanted.normal, atol=1e-5)
