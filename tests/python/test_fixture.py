import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import glshot
from glshot._golden import Suite
from shapes import command

PROJECT = """
import numpy as np, os, pytest
from PIL import Image
def grey(level):
    return np.full((8, 8), level + int(os.environ.get("FAULT", 0)), np.uint8)
@pytest.mark.parametrize("level", [10, 50, 90], ids=["a/b", "a_b", "../" * 200])
def test_each(golden, level):
    golden(grey(level))
class TestSome:
    def test_kinds(self, golden, tmp_path):
        Image.new("L", (8, 8), 130).save(tmp_path / "a.BMP")
        golden(tmp_path / "a.BMP")
        golden(Image.new("RGB", (8, 8), "red"))
        golden(np.ones((8, 8)), "depth")
"""


def session(*arguments, **environment):
    """Returns what it printed, and the report's statuses by name."""
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", "-p", "pytest_glshot", *arguments], capture_output=True, text=True,
                          env={**os.environ, **environment})
    report = Path("glshot-report/results.json")
    return done.stdout, {test["name"]: test["status"] for test in json.loads(report.read_text())["tests"]} if report.exists() else {}


def test_a_projects_life():
    Path("test_a.py").write_text(PROJECT)
    said, results = session()
    assert "4 failed" in said and "--glshot-update" in said and list(results.values()) == ["missing"] * 4 and not Path("golden").exists()
    said, results = session("--glshot-update", "-n2")
    assert "4 passed" in said and list(results.values()) == ["updated"] * 6
    assert {path.name for path in Path("golden/test_a").iterdir() if "~" not in path.name} == {
        "test_each-a_b.png", "TestSome.test_kinds.bmp", "TestSome.test_kinds@2.png", "TestSome.test_kinds@depth.exr"}

    said, results = session("-k", "each", FAULT="20")
    assert "3 failed" in said and list(results.values()) == ["failed"] * 3
    command("accept", "glshot-report")
    assert Image.open("golden/test_a/test_each-a_b.png").convert("L").getpixel((0, 0)) == 70

    Path("a.frag").write_text("void main() { gl_FragColor = gl_FragCoord / 800.0; }")
    command("test", "a.frag", "--update")
    said, results = session("-k", "a_b", FAULT="20")
    assert "1 passed" in said and results == {"a/default": "updated", "test_a/test_each-a_b": "passed"}
    Path("test_a.py").write_text("broken")
    assert session()[1] == {"a/default": "updated"}


@pytest.fixture
def checker(tmp_path):
    def checker(update=False, file="test_a.py", names=("test_it",)):
        return glshot.Golden(Suite(tmp_path, "golden", "report", "report/pytest-images", update), tmp_path / file, names)
    return checker


def test_a_frame_is_held_to_rounding_unless_a_tolerance_is_given(checker, draw):
    frame = draw("toon-torus")
    checker(update=True)(frame)
    frame.color[8:12, 8:12, :3] ^= 2
    mask = np.zeros((32, 32))
    mask[8:12, 8:12] = 1
    for tolerance in {}, {"exact": True}, {"exact": False, "ignore": (0, 0, 4, 4)}:
        with pytest.raises(AssertionError, match="test_it.png"):
            checker()(frame.color, **tolerance)
    for tolerance in {"max_delta": 2}, {"max_pixels": "2%"}, {"leniency": 1.5}, {"mask": mask}, {"ignore": [(8, 8, 4, 2), np.array([8, 10, 4, 2])]}:
        checker()(frame.color, **tolerance)
    for tolerance in {"update": True}, {"max_delta": -1}:
        with pytest.raises(glshot.Error):
            checker()(frame, **tolerance)
    with pytest.raises(AssertionError, match="test_it.exr"):
        checker()(np.ones((4, 4)))


def test_what_cannot_be_checked_is_an_error(checker):
    golden = checker(update=True)
    golden(np.ones((4, 4)), "2")
    golden(np.ones((4, 4)))
    with pytest.raises(glshot.Error, match="share"):
        golden(np.ones((4, 4)))
    Path("a.txt").write_text("text")
    Path("a.png").write_text("text")
    for file in "absent.png", "a.txt", "a.png":
        with pytest.raises((glshot.Error, AssertionError)):
            checker(update=True, names=["test_other"])(file)
    assert not list(Path("golden").rglob("test_other*"))


def test_no_two_checks_share_a_name(checker):
    random, pieces, owners = np.random.default_rng(1), [*"a_.-/@~[] é\\\n", "..", "2", "a" * 100], {}

    def text():
        return "".join(random.choice(pieces, random.integers(3)))
    for _ in range(3000):
        names = (*["TestA"] * random.integers(2), "test_a" + random.choice(["", f"[{text()}]"]))
        check = random.choice(["a.py", "b/a.py", "../a.py", "_/a.py"]), names, random.choice([None, text()])
        stem = checker(False, *check[:2])._claim(check[2])
        assert owners.setdefault(stem, check) == check
        assert all(0 < len(part) < 240 and part[0] != "." and part.isascii() and part.isprintable() for part in stem.split("/"))
