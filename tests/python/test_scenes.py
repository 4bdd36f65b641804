import copy
import gc
import pickle
import weakref
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import glshot
from shapes import ALL, FACES, ROOF, SQUARE, front, moved, same


@pytest.mark.parametrize("options", [{}, {"creases": True}, {"flat": True}, {"face_colors": [[9, 0, 0], [0, 99, 0]]}, {"normals": SQUARE}])
def test_a_deformed_mesh_is_as_a_new_one(draw, options):
    mesh = glshot.Mesh(SQUARE, FACES, **options)
    scene = glshot.Scene(mesh)
    draw(scene, channels=ALL)
    mesh.positions = ROOF
    frame = draw(scene, channels=ALL)
    assert same(frame, draw(glshot.Mesh(ROOF, FACES, **{**options, "normals": None}), channels=ALL))
    assert same(frame, draw(pickle.loads(pickle.dumps(mesh)), channels=ALL))


def test_a_failed_update_changes_nothing(draw):
    mesh = glshot.Mesh(ROOF, FACES)
    scene = glshot.Scene(mesh)
    before = draw(scene)
    for arrays in {"positions": ROOF[:3]}, {"positions": ROOF * np.nan}, {"positions": None}, {"colours": ROOF}:
        with pytest.raises(glshot.Error):
            mesh.update(**arrays)
    assert same(draw(scene), before) and np.array_equal(mesh.positions, ROOF)
    mesh.update(positions=ROOF[:3], faces=FACES[:1])
    assert same(draw(scene), draw(glshot.Mesh(ROOF[:3], FACES[:1])))
    mesh.update(faces=None)
    mesh.update(positions=ROOF)
    assert same(draw(scene), draw(glshot.Mesh(ROOF)))


def test_removed_objects(draw):
    scene = glshot.Scene()
    first, second = scene.add("cube", translate=(-1, 0, 0)), scene.add({"sphere": {"radius": 0.4}}, matrix=moved(1))
    assert scene.objects == (first, second) and np.array_equal(first.matrix, moved(-1))
    assert draw(scene, front(), channels="id").id[16, [8, 24]].tolist() == [first.id, second.id]
    scene.remove(scene.objects[0])
    third = scene.add("torus")
    for misuse in "first.matrix", "first.id", "first.matrix = moved()", "scene.remove(first)", "glshot.Scene().remove(second)", "scene.remove(1)":
        with pytest.raises(glshot.Error):
            exec(misuse)
    assert scene.objects == (second, third)


def test_what_cannot_be_edited_stays_whole(draw):
    Path("a.frag").write_text("void main() { gl_FragColor = gl_FragCoord / 32.0; }")
    scene = glshot.Scene("a.frag")
    things = scene.objects
    with pytest.raises(glshot.Error):
        scene.remove(things[0])
    assert scene.objects == things and same(draw(scene), draw(copy.deepcopy(scene)))


def test_a_scene_lasts_as_long_as_its_objects_and_no_longer():
    gc.disable()
    try:
        scene = glshot.Scene()
        thing, alive = scene.add(glshot.Mesh(SQUARE, FACES)), weakref.ref(scene)
        del scene
        thing.matrix = moved(1)
        del thing
        assert alive() is None
    finally:
        gc.enable()


def test_a_pickled_scene_draws_the_same_after_any_edits(draw, models, monkeypatch):
    Path("a.yaml").write_text("objects: [{mesh: cube, scale: 0.5}, {mesh: cube, scale: 0.5, translate: [1, 1, 0]}]")
    scene, random = glshot.Scene("a.yaml", background="white"), np.random.default_rng(3)
    monkeypatch.chdir("/")
    mesh = glshot.Mesh(ROOF / 3, FACES)
    for step in range(30):
        things = scene.objects
        action, thing = random.integers(3), things[random.integers(len(things))]
        if action == 0 or len(things) < 2:
            scene.add([mesh, models / "cone.stl"][step % 2], translate=random.uniform(-1, 1, 3), color=random.random(3))
        elif action == 1:
            scene.remove(thing)
        else:
            thing.matrix = moved(*random.uniform(-1, 1, 3))
        things, twin = pickle.loads(pickle.dumps((scene.objects, scene))) if step % 3 else (None, copy.copy(scene))
        assert things in (None, twin.objects) and [each.id for each in twin.objects] == [each.id for each in scene.objects]
        assert step % 5 or same(draw(twin, channels=["color", "id"]), draw(scene, channels=["color", "id"]))


def test_defaults_give_way_to_a_frames_settings(draw):
    lights = [{"direction": [0, 0, -1], "color": "#f00"}, {"direction": [0, 0, -1], "color": "#0f0"}]
    mesh = glshot.Mesh(SQUARE, FACES)
    scene = glshot.Scene(mesh, lights=lights, background=(0, 0, 1, 0.5), camera={"position": [0, 1, 9]})
    assert same(draw(scene, front()), draw(mesh, front(), lights=lights, background=(0, 0, 1, 0.5)))
    assert same(draw(scene, front(), lights=lights[1:], background=(1, 0, 0)), draw(mesh, front(), lights=lights[1:], background="#f00"))


def test_allow_read(draw, tmp_path):
    for name, text in ("a/a.yaml", "objects: [{mesh: ../b/b.obj}]"), ("b/b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"):
        Path(name).parent.mkdir()
        Path(name).write_text(text)
    with pytest.raises(glshot.Error, match="allow.read"):
        glshot.Scene("a/a.yaml")
    assert draw(copy.deepcopy(glshot.Scene("a/a.yaml", allow_read=[tmp_path / "b"])), channels="mask").mask.any()


def test_a_copy_finds_added_files_from_another_folder(draw, monkeypatch):
    Path("other").mkdir()
    for folder, height, colour in [(".", 1, "red"), ("other", 3, "blue")]:
        Path(folder, "a.obj").write_text(f"v 0 0 0\nv 1 0 0\nv 0 {height} 0\nvt 0 0\nf 1/1 2/1 3/1\n")
        Image.new("RGB", (2, 2), colour).save(Path(folder, "a.png"))
    scene = glshot.Scene()
    scene.add("a.obj", material={"color_map": "a.png"})
    monkeypatch.chdir("other")
    assert np.array_equal(draw(pickle.loads(pickle.dumps(scene))).color, draw(scene).color)


def test_a_model_has_no_id_while_its_nodes_have_them(draw):
    Path("a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    scene = glshot.Scene("a.obj")
    thing, = scene.objects
    with pytest.raises(glshot.Error, match="id_names"):
        thing.id
    thing.matrix = thing.matrix
    assert set(draw(scene, channels="id").id.ravel()) == {0, thing.id}


def test_nodes_and_objects_are_chosen_by_name(draw, tmp_path):
    path = tmp_path / "two.obj"
    path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\ng low\nf 1 2 3\ng high\nf 2 4 3\n")
    scene = glshot.Scene(path)
    for settings, ids in ({"hide": "low"}, {0, 3}), ({"isolate": ["l*", "high"], "hide": ["high"]}, {0, 2}), ({"hide": []}, {0, 2, 3}):
        assert set(np.unique(draw(scene, channels=["id"], **settings).id)) == ids
    with pytest.raises(glshot.Error, match="no node `lo`"):
        draw(scene, hide="lo")
    scene = glshot.Scene()
    scene.add(path, hide="high")
    roof = glshot.Mesh(ROOF, FACES)
    scene.add(roof, name="roof")
    draw(scene, isolate="roof")
    roof.positions = SQUARE
    assert same(draw(scene, isolate="roof"), draw(glshot.Mesh(SQUARE, FACES)))
    assert set(np.unique(draw(scene, channels=["id"], hide="roof").id)) == {0, 1}
