"""One test's checks, each of which is a run of `glshot test --images`."""
from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shlex
import subprocess
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from _glshot_command import locate

from ._compare import Picture, read_picture, read_tolerance
from ._errors import Error, Warning
from ._images import Pixels
from ._settings import Flat

_FLAGS = ("exact", "leniency", "max_delta", "max_pixels", "ignore", "mask")


class Suite(NamedTuple):
    root: Path  # the other folders count from it
    golden: str
    report: str
    images: str
    update: bool


def _safe(text: str) -> str:
    """A part of a file's name. Text that has to change gets a digest, so that no two become one."""
    plain = re.sub(r"[^A-Za-z0-9_.,+=-]+|^[.-]|\.$|\.(?=alternates$)", "_", text)[:90]
    return plain if text and plain == text else f"{plain}~{hashlib.sha256(text.encode(errors='surrogatepass')).hexdigest()[:12]}"


def _flags(tolerance: Flat) -> list[str]:
    values: dict[str, list[str]] = {}
    for key, value in tolerance.items():
        name = key.partition("/")[0]
        if name not in _FLAGS:
            raise Error(f"a tolerance has no `{name}`; use some of: {', '.join(_FLAGS)}")
        items = value if isinstance(value, tuple) else [value]
        values.setdefault(name, []).extend(os.fsdecode(item) if isinstance(item, bytes) else repr(item) for item in items)
    exact, numbers = values.pop("exact", ["false"]), values.pop("ignore", [])
    if exact not in (["true"], ["false"]):
        raise Error("`exact` must be True or False")
    if "mask" in values:
        values["mask"] = [os.path.abspath(path) for path in values["mask"]]
    return [*["--exact"] * (exact == ["true"]), *(f"--ignore={','.join(numbers[i:i + 4])}" for i in range(0, len(numbers), 4)),
            *(f"--{name.replace('_', '-')}={','.join(words)}" for name, words in values.items())]


def _as_file(actual: Picture) -> tuple[str, bytes]:
    """Its suffix and contents. Floats go to EXR, which has room for their origin."""
    picture = read_picture(actual, "actual")
    if isinstance(picture, Pixels):
        suffix = ".exr" if picture.array.dtype.kind == "f" else ".png"
        return suffix, picture.encode("actual" + suffix)
    path = Path(os.fsdecode(picture))
    try:
        return path.suffix.lower(), path.read_bytes()
    except OSError as cause:
        raise Error(f"{path}: cannot read it: {cause.strerror}", file=str(path)) from cause


class Golden:
    """What the pytest fixture `golden` gives: call it with a picture."""

    __module__ = "glshot"

    def __init__(self, suite: Suite, file: Path, names: Sequence[str]) -> None:
        """`names` are those of the test's classes, and then its own."""
        folders = os.path.relpath(file, suite.root).removesuffix(".py").split("/")
        function, bracket, parameters = names[-1].partition("[")
        test = ".".join([*names[:-1], function]) + ("-" + parameters[:-1] if bracket else "")
        self._suite = suite
        self._stem = "/".join(map(_safe, [*folders, test]))
        self._used: set[str] = set()
        self._unnamed = 0

    def __call__(self, actual: Picture, name: str | None = None, **tolerance: object) -> None:
        """Fails the test unless a frame, an array, a PIL image or a file matches its golden.

        `name` tells several checks in one test apart, which are otherwise numbered. The tolerance is as for glshot.compare.
        """
        __tracebackhide__ = True
        stem = self._claim(name)
        suffix, contents = _as_file(actual)
        file = stem + suffix
        with read_tolerance(tolerance, actual) as flat, self._written(file, contents):
            result = self._run(stem, file, _flags(flat))
        for warning in result.get("warnings", ()):
            warnings.warn(warning if isinstance(warning, str) else warning["message"], Warning, stacklevel=2)
        if result["status"] not in ("passed", "updated"):
            suite = self._suite
            accept = shlex.join(["glshot", "accept", suite.report, "--only", result["name"]])
            raise AssertionError(f"{os.path.join(suite.golden, file)}: {result['message']}\nSee {suite.root / suite.report / 'index.html'}\n"
                                 f"If the new picture is right, run pytest with --glshot-update, or in {suite.root}: {accept}")

    def _claim(self, name: str | None) -> str:
        if name is None:
            self._unnamed += 1
            name = str(self._unnamed) if self._unnamed > 1 else None
        stem = self._stem if name is None else f"{self._stem}@{_safe(str(name))}"
        if stem in self._used:
            raise Error(f"this test already has a check named {name!r}, and two cannot share a golden")
        self._used.add(stem)
        return stem

    @contextlib.contextmanager
    def _written(self, file: str, contents: bytes) -> Iterator[None]:
        """A run drops the results of images that it did not see at its start, so none is added while another process has one."""
        images = self._suite.root / self._suite.images
        (images / file).parent.mkdir(parents=True, exist_ok=True)
        lock = os.open(images, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            (images / file).write_bytes(contents)
            fcntl.flock(lock, fcntl.LOCK_SH)
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # a fork may have a copy of it
            os.close(lock)

    def _run(self, stem: str, file: str, flags: list[str]) -> dict[str, Any]:
        """A test keeps its suffix in its name where a golden of another kind would share that."""
        suite, failures = self._suite, []
        for name in stem, file:
            done = subprocess.run([locate("glshot"), "test", "--json", f"--images={suite.images}", f"--golden={suite.golden}", f"--report={suite.report}",
                                   f"--only={name}", *flags, *["--update"] * suite.update],
                                  cwd=suite.root, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
            for result in json.loads(done.stdout).get("tests", ()) if done.returncode in (0, 1) else ():
                if result.get("file") == file:
                    return dict(result)
            failures.append(done.stderr.strip() or done.stdout.strip() or f"glshot ended with status {done.returncode}")
        raise Error(failures[0])
