"""The pytest fixture `golden`. It stands outside the package, so that a project which does not use it imports nothing more."""
from __future__ import annotations

import fcntl
import json
import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    import glshot

_FOLDERS = {"golden": "where the goldens are", "report": "where the report goes"}
_IMAGES = "pytest-images"  # in the report's folder
_MARK = ".glshot"  # shows that those are ours to delete


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("glshot")
    group.addoption("--glshot-update", action="store_true", help="write the goldens that are missing or failing")
    for (name, text), default in zip(_FOLDERS.items(), ("golden", "glshot-report")):
        group.addoption(f"--glshot-{name}", metavar="DIR", help=f"{text} ({default}, in the rootdir)")
        parser.addini(f"glshot_{name}", f"{text}, from the rootdir", default=default)


def _folder(config: pytest.Config, name: str) -> str:
    """From the rootdir."""
    option = config.getoption(f"glshot_{name}")
    return os.path.relpath(config.invocation_params.dir / option if option else config.rootpath / config.getini(f"glshot_{name}"), config.rootpath)


def _forget_results(report: Path, images: str) -> None:
    """Those of `glshot test` stay. The next check writes the page again, from what is left."""
    try:
        results = json.loads((report / "results.json").read_bytes())
    except (OSError, ValueError):
        return
    ours = [test for test in results["tests"] if test["scene"].startswith(images + "/")]
    if not ours:
        return
    pictures = [path for test in ours for path in test.get("images", {}).values() if path.startswith("images/") and ".." not in path.split("/")]
    for name in "index.html", "junit.xml", "summary.md", "overview.png", *pictures:
        (report / name).unlink(missing_ok=True)
    results["tests"] = kept = [test for test in results["tests"] if not test["scene"].startswith(images + "/")]
    passed = sum(test["status"] in ("passed", "updated") for test in kept)
    results.update(passed=passed, failed=len(kept) - passed, updated=sum(test["status"] == "updated" for test in kept),
                   changed=sum(bool(test.get("changed")) for test in kept))
    if kept:
        (report / "results.json").write_text(json.dumps(results, indent=1))
    else:
        (report / "results.json").unlink()


def pytest_sessionstart(session: pytest.Session) -> None:
    """Clears away an earlier session, before xdist starts its workers."""
    config = session.config
    images = os.path.normpath(os.path.join(_folder(config, "report"), _IMAGES))
    if hasattr(config, "workerinput") or config.getoption("collectonly") or not os.path.exists(config.rootpath / images / _MARK):
        return
    report = (config.rootpath / images).parent
    lock = os.open(report, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)  # as the binary does, while it writes the report
        _forget_results(report, images)
        shutil.rmtree(config.rootpath / images)
    finally:
        os.close(lock)


@pytest.fixture
def golden(request: pytest.FixtureRequest) -> glshot.Golden:
    """golden(picture, name=None, **tolerance) fails unless a frame, an array, a PIL image or a file matches its golden."""
    from glshot._golden import Golden, Suite

    config, item = request.config, request.node
    report = _folder(config, "report")
    images = os.path.normpath(os.path.join(report, _IMAGES))
    (config.rootpath / images).mkdir(parents=True, exist_ok=True)
    (config.rootpath / images / _MARK).touch()
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return Golden(Suite(config.rootpath, _folder(config, "golden"), report, images, config.getoption("glshot_update")), item.path, [*classes, item.name])
