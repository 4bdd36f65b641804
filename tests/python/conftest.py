import subprocess
import sys
from pathlib import Path

import pytest

import glshot


@pytest.fixture(scope="session")
def renderer():
    return glshot.Renderer(device="software", threads=1)


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    subprocess.run([sys.executable, Path(__file__).parents[1] / "cli/sample_models.py"], cwd=folder, check=True)
    return folder


@pytest.fixture
def draw(renderer):
    """Takes whatever Scene takes, too."""
    def draw(scene, camera=None, **settings):
        return renderer.render(scene if isinstance(scene, glshot.Scene) else glshot.Scene(scene), camera, **{"resolution": 32, **settings})
    return draw


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
