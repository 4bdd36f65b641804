"""Debian 12 has no trimesh, so most of these use objects with its attributes."""
import pickle
from types import SimpleNamespace as Duck

import numpy as np
import pytest
from PIL import Image

import glshot
from shapes import ALL, FACES, ROOF, SQUARE, TEXCOORDS, front, moved, same, unlit


def shape(vertices=SQUARE, visual=Duck(kind=None), **more):
    return Duck(vertices=vertices, faces=FACES, visual=visual, **more)


def textured(material, **more):
    return shape(visual=Duck(kind="texture", uv=TEXCOORDS, vertex_attributes={}, material=material, **more))


class Graph(dict):
    nodes_geometry = property(list)


def test_normals(draw):
    normals, gentle = np.tile([0.6, 0, 0.8], (4, 1)), ROOF * [1, 1, 0.2]
    for given, wanted in [(shape(ROOF, vertex_normals=normals, _cache={}), glshot.Mesh(ROOF, FACES, flat=True)),
                          (shape(gentle), glshot.Mesh(gentle, FACES, creases=True)),
                          (shape(gentle, source=Duck(file_type="stl")), glshot.Mesh(gentle, FACES, flat=True)),
                          (shape(ROOF, vertex_normals=normals, _cache={"vertex_normals"}), glshot.Mesh(ROOF, FACES, normals=normals)),
                          (glshot.Mesh(shape(ROOF), creases=False), glshot.Mesh(ROOF, FACES))]:
        assert np.allclose(draw(given, channels="normal").normal, draw(wanted, channels="normal").normal, atol=1e-5)


def test_colours_in_their_spaces(draw):
    half = np.array([128, 0, 255, 255], np.uint8)
    vertices = Duck(kind="vertex", vertex_colors=np.tile(half, (4, 1)))
    for given, red in [(shape(visual=vertices), 128), (shape(visual=vertices, source=Duck(file_type="glb")), 188),
                       (shape(visual=Duck(kind="face", face_colors=np.tile(half, (2, 1)))), 128),
                       (textured(Duck(baseColorFactor=half)), 188),
                       (textured(Duck(baseColorFactor=None, baseColorTexture=Image.new("RGB", (2, 2), "#8000ff"))), 128),
                       (textured(Duck(image=Image.new("RGB", (2, 2), "#8000ff"), diffuse=half // 2)), 128),
                       (textured(Duck(image=None, diffuse=half)), 128)]:
        assert draw(unlit(given)).color[16, 16].tolist() == [red, 0, 255, 255]
    cloud = Duck(vertices=SQUARE, visual=vertices)
    assert same(draw(cloud), draw(glshot.Mesh(SQUARE, colors=half)))


@pytest.mark.parametrize("mode, alpha", [(None, 255), ("BLEND", 102), ("MASK", 0)])
def test_alpha_modes(draw, mode, alpha):
    scene = unlit(textured(Duck(baseColorFactor=np.array([255, 0, 0, 102], np.uint8), alphaMode=mode)))
    scene.add("cube", translate=(1.6, 0, 0))
    assert draw(scene, front(), background="transparent").color[14, 12, 3] == alpha


def test_a_scene_is_one_object(draw):
    materials = Duck(materials=[Duck(baseColorFactor=None), Duck(baseColorFactor=np.array([1.0, 0, 0]))])
    group = Duck(geometry={"a": shape(SQUARE / 2), "b": textured(materials, face_materials=[0, 1])},
                 graph=Graph(left=(moved(-1), "a"), top=(moved(y=1), "a"), right=(moved(1, -1), "b")))
    scene = glshot.Scene()
    thing, other = scene.add(group, scale=0.5), scene.add("cube", scale=0.3, translate=(-1.5, -1.5, 0))
    thing.matrix = moved(0.25) @ thing.matrix
    frame = draw(scene, front(), channels=ALL)
    assert set(frame.id.ravel()) == {0, thing.id, other.id} and (frame.id == thing.id).sum() == 16 + 16 + 64
    assert frame.id[16, 14] == frame.id[12, 18] == thing.id and frame.albedo[18, 19].tolist() == [1, 0, 0] != frame.albedo[22, 24].tolist()
    assert same(frame, draw(pickle.loads(pickle.dumps(scene)), front(), channels=ALL))
    scene.remove(thing)
    last = scene.add("cube")
    assert set(draw(scene, front(), channels="id").id.ravel()) == {0, other.id, last.id}
    with pytest.raises(glshot.Error, match="Scene.add"):
        glshot.Mesh(group)


@pytest.mark.parametrize("name", ["cone.stl", "cone.ply", "cone.glb", "cloud.ply"])
def test_the_real_one_looks_as_its_file(draw, models, name):
    trimesh = pytest.importorskip("trimesh")
    scene = glshot.Scene()
    scene.add(models / name, matrix=np.eye(4))
    assert glshot.compare(draw(trimesh.load(models / name), angle=30), draw(scene, angle=30), max_delta=3)


def test_normals_that_trimesh_worked_out_do_not_count(draw):
    corners = np.array(ROOF, float)[np.array(FACES)]
    planes = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    planes /= np.linalg.norm(planes, axis=1, keepdims=True)
    sums = np.zeros((len(ROOF), 3))
    np.add.at(sums, np.array(FACES), planes[:, None])
    made = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    for normals, wanted in [(made, glshot.Mesh(ROOF, FACES, flat=True)), (made + 1e-7, glshot.Mesh(ROOF, FACES, normals=made))]:
        given = shape(ROOF, vertex_normals=normals, _cache={"vertex_normals"}, face_normals=planes, face_angles=np.ones((len(FACES), 3)))
        assert np.allclose(draw(given, channels="normal").normal, draw(wanted, channels="normal").normal, atol=1e-5)
