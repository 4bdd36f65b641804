"""Writes the benchmark's own models, unless this version of them is there already."""
import hashlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from samples import Samples, textured, varied
from samples.model import Model


def write(path: Path, build: Callable[[Model], None]) -> None:
    model = Model(path.stem)
    build(model)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(model.encode())


def make(store: Path) -> Samples:
    folder = store / "models"
    large = {folder / f"{build.__name__}.glb": build for build in (textured.helmet, textured.chair, textured.car, textured.bottle)}
    # In steps of 25, so that the heavy ones are not all at the end.
    count = len(varied.RECIPES)
    small = {folder / f"varied/{i:02}.glb": partial(varied.build, number=i * 25 % count) for i in range(count)}
    version = hashlib.sha256(b"".join(source.read_bytes() for source in sorted(Path(__file__).parent.glob("*.py")))).hexdigest()
    stamp = folder / "version"
    if not stamp.exists() or stamp.read_text() != version:
        print(f"making models in {folder}", flush=True)
        with ProcessPoolExecutor() as pool:
            list(pool.map(write, [*large, *small], [*large.values(), *small.values()]))
        stamp.write_text(version)
    return Samples(folder / "helmet.glb", list(large), list(small))
