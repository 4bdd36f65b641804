"""Races glshot's path tracer against Cycles, and measures how far each picture is from that tracer's own settled one."""
import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

from race import ROOT, race, run
from real_models import RealModels, words

PEER = ROOT / "tests/bench/cycles_peer.py"
VIEW = "-r 384 -a -30 -e 18 --fit view --light-frame world --tone-map none --background transparent"


def write_panorama(path: Path) -> None:
    """A dim room with three soft lamps, in Radiance's format."""
    across, down = np.meshgrid(np.linspace(0, 1, 1024), np.linspace(0, 1, 512))
    radiance = 0.6 - 0.4 * down
    for x, y, size, peak in ((0.1, 0.3, 0.05, 20), (0.4, 0.4, 0.03, 10), (0.75, 0.35, 0.08, 4)):
        radiance += peak * np.exp(-((2 * (across - x) / size) ** 4 + ((down - y) / size) ** 4))
    fraction, exponent = np.frexp(radiance)
    path.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 512 +X 1024\n" + np.dstack([fraction * 256] * 3 + [exponent + 128]).astype("uint8").tobytes())


def levels(pixels: np.ndarray) -> np.ndarray:
    """As `--tone-map none` gives them, but not rounded."""
    colour = pixels[..., :3].clip(0, 1)
    return 255 * np.where(colour <= 0.0031308, 12.92 * colour, 1.055 * colour ** (1 / 2.4) - 0.055)


def describe_error(picture: Path, settled: Path) -> str:
    """Over red, green and blue, in the pixels that are at least half covered."""
    reference = np.load(settled)
    errors = abs(levels(np.load(picture)) - levels(reference))[reference[..., 3] >= 0.5]
    return f"RMS {np.sqrt((errors ** 2).mean()):.2f} levels, mean {errors.mean():.2f}"


def settle(store: Path, command: str, sources: list[Path]) -> Path:
    """The command writes settled.npy. That is kept in the store until the command or one of its sources changes."""
    digest = hashlib.sha256(b"".join([command.encode(), *(source.read_bytes() for source in sources)]))
    kept = store / f"settled/{digest.hexdigest()[:16]}.npy"
    if not kept.exists():
        print(f"making a settled picture in {kept.parent}, which takes minutes", flush=True)
        run(command)
        kept.parent.mkdir(parents=True, exist_ok=True)
        Path(shutil.move("settled.npy", kept.with_suffix(".part"))).rename(kept)
    return kept


class Tracing:
    def __init__(self, real: RealModels) -> None:
        self.real = real
        self.panorama = Path(os.environ["PANORAMA"]).resolve() if os.environ.get("PANORAMA") else None

    def trace(self) -> None:
        if not shutil.which("blender"):
            print("--trace against Cycles: skipped; apt install blender")
            return
        glshot, store, model, panorama = self.real.glshot, self.real.store, self.real.samples.helmet, self.panorama or Path("room.hdr")
        if not self.panorama:
            write_panorama(panorama)
        draw = f"{glshot} render {words([model])} --environment {words([panorama])} {VIEW}"
        cycles = f"blender --background --factory-startup --python-exit-code 1 --python {PEER} -- {words([model])} camera.json {words([panorama])}"
        run(f"{draw} -o untraced.png --json >camera.json")
        Path("blender-version").write_bytes(subprocess.check_output(["blender", "--version"]))
        ours = settle(store, f"{draw} --trace --trace-samples 4096 --no-denoise -o settled.npy", [model, panorama, glshot])
        theirs = settle(store, f"{cycles} 2048 1 settled.npy", [model, panorama, PEER, Path("camera.json"), Path("blender-version")])
        race(f"{model.stem} at 384x384, --trace against Cycles at 256 samples", f"{draw} --trace -o trace-ours.npy",
             f"{cycles} 256 0 trace-theirs.npy >cycles.log", 3, warm=True)
        print(f"  Cycles' last {re.findall('rendering took .*', Path('cycles.log').read_text())[-1]}")
        print(f"  from its own settled picture, glshot: {describe_error(Path('trace-ours.npy'), ours)}; "
              f"Cycles: {describe_error(Path('trace-theirs.npy'), theirs)}", flush=True)
