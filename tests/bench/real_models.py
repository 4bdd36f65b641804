"""Races on textured models, against pyrender and F3D."""
import math
import os
import shlex
import statistics
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from race import ROOT, race, run, running_f3d
from samples import Samples, khronos, made

F3D_FOV = 30
DRAFT = "--preset draft"


def words(paths: Iterable[Path]) -> str:
    return shlex.join(map(str, paths))


def coverage(pictures: Iterable[Path]) -> float:
    """The mean share of a picture that differs from its first pixel, which is background."""
    arrays = (np.asarray(Image.open(path).convert("RGBA")) for path in pictures)
    return statistics.mean(float((pixels != pixels[0, 0]).any(axis=2).mean()) for pixels in arrays)


def print_coverage(ours: Iterable[Path], theirs: Iterable[Path]) -> None:
    print(f"  models cover {coverage(ours):.1%} of glshot's pictures, and {coverage(theirs):.1%} of the peer's", flush=True)


def f3d_view(size: int, enlarged_area: float = 1) -> str:
    """F3D leaves a wider margin than glshot, and has no option for that but a narrower lens."""
    fov = 2 * math.degrees(math.atan(math.tan(math.radians(F3D_FOV / 2)) / math.sqrt(enlarged_area)))
    return f"--resolution={size},{size} --camera-elevation-angle=20 --camera-view-angle={fov:.1f}"


class RealModels:
    """Each public method is a benchmark. The models that are made stay in `store` for the next run."""

    def __init__(self, glshot: Path, store: Path) -> None:
        self.glshot, self.store = glshot, store
        self.public = os.environ.get("KHRONOS") and Path(os.environ["KHRONOS"]).resolve()

    @cached_property
    def samples(self) -> Samples:
        return khronos.find(self.public) if self.public else made.make(self.store)

    def _race_pyrender(self, label: str, kind: str, width: int, height: int, models: list[Path], flags: str) -> None:
        def ours(folder: str) -> str:
            return f"{self.glshot} {kind} {words(models)} -n 24 -r {width}x{height} {flags} -o {kind}/{folder}/"

        if python := os.environ.get("PYRENDER"):
            theirs = f"{python} {ROOT}/tests/bench/pyrender_peer.py {kind} {width} {height} {kind}/theirs {words(models)}"
            race(f"{label} against pyrender", ours("ours"), theirs, 3)
            print_coverage(*(Path(kind, folder).rglob("????.png") for folder in ("ours", "theirs")))
        else:
            print(f"{label} against pyrender: skipped; set PYRENDER to a Python that has it, as from conda-forge")
        if subprocess.run(f"{self.glshot} render globe -r 8 {DRAFT} -o draft.png", shell=True, capture_output=True).returncode == 0:
            race(f"  {DRAFT} against the default", f"{ours('draft')} {DRAFT}", ours("ours"), 3, names=("draft", "default"))
        else:
            print(f"  {DRAFT}: skipped; this glshot refuses it")

    def model_turntable(self) -> None:
        helmet = self.samples.helmet
        self._race_pyrender(f"{helmet.stem}, 24 frames at 1080p,", "turntable", 1920, 1080, [helmet], "")

    def model_views(self) -> None:
        models = self.samples.textured
        self._race_pyrender(f"24 views with depth of {', '.join(model.stem for model in models)},", "views", 512, 512, models,
                            "--channels color,depth:png")

    def model_still(self) -> None:
        helmet = self.samples.helmet
        pictures = [Path("still-ours.png")], [Path("still-theirs.png")]
        with running_f3d() as f3d:
            ours, theirs = f"{self.glshot} render {words([helmet])} -r 512 -o still-ours.png", f"{f3d} {words([helmet])} --output=still-theirs.png"
            run(f"{ours}; {theirs} {f3d_view(512)}")
            view = f3d_view(512, coverage(pictures[0]) / coverage(pictures[1]))
            race(f"{helmet.stem}, a 512x512 still, against f3d", ours, f"{theirs} {view}", 15)
        print_coverage(*pictures)

    def _drawn_by_both(self, f3d: str) -> list[Path]:
        """Leaves each program's pictures in warm-up/, and their shaders in Mesa's cache."""
        def f3d_draws(model: Path) -> bool:
            picture = Path(f"warm-up/theirs/{model.stem}.png")
            done = subprocess.run(f"{f3d} {words([model])} {f3d_view(256)} --output={words([picture])}", shell=True, capture_output=True)
            return done.returncode == 0 and picture.exists() and coverage([picture]) > 0

        Path("warm-up/theirs").mkdir(parents=True)
        models = self.samples.varied
        subprocess.run([self.glshot, "render", *models, "-r", "256", "-o", "warm-up/ours/"], capture_output=True)
        with ThreadPoolExecutor(2) as pool:
            return [model for model, drawn in zip(models, pool.map(f3d_draws, models))
                    if drawn and (picture := Path(f"warm-up/ours/{model.stem}.png")).exists() and coverage([picture]) > 0]

    def thumbnails(self) -> None:
        with running_f3d() as f3d:
            models = self._drawn_by_both(f3d)

            def pictures(folder: str) -> list[Path]:
                return [Path(folder, f"{model.stem}.png") for model in models]

            view = f3d_view(256, coverage(pictures("warm-up/ours")) / coverage(pictures("warm-up/theirs")))
            Path("thumbnails/theirs").mkdir(parents=True)
            Path("f3d-arguments").write_text("".join(f"{model}\n--output={picture}\n" for model, picture in zip(models, pictures("thumbnails/theirs"))))
            ours = f"{self.glshot} render {words(models)} -r 256 -o thumbnails/ours/"
            race(f"{len(models)} thumbnails against f3d, two at a time", ours, f"xargs -a f3d-arguments -d '\\n' -n 2 -P 2 {f3d} {view}", 3, warm=True)
        print_coverage(pictures("thumbnails/ours"), pictures("thumbnails/theirs"))
        if left_out := [model.stem for model in self.samples.varied if model not in models]:
            print(f"  left out, since a program fails or draws nothing: {', '.join(left_out)}")
        race("  time with Mesa's shader cache off", ours, f"MESA_SHADER_CACHE_DISABLE=true {ours}", 3, names=("warm", "off"), warm=True)
