"""Times shell commands against each other, as whole processes."""
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def run(command: str) -> Cost:
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-qf%M", "-o", "peak", "sh", "-ec", command], capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"failed: {command}\n{done.stderr.decode()}")
    return Cost(seconds, int(Path("peak").read_text()) * 1024 / 1e6)


def race(label: str, ours: str, theirs: str, rounds: int, names: tuple[str, str] = ("glshot", "peer"), warm: bool = False) -> None:
    """The two take turns, after one round to warm the caches unless they are `warm`. The ratio is their time over ours."""
    rounds = int(os.environ.get("ROUNDS") or rounds)
    results = [(run(ours), run(theirs)) for _ in range(rounds + (not warm))][-rounds:]
    ratio = statistics.median(b.seconds / a.seconds for a, b in results)
    sides = [f"{name} {statistics.median(cost.seconds for cost in costs):.3f} s, {max(cost.megabytes for cost in costs):.0f} MB"
             for name, costs in zip(names, zip(*results))]
    print(f"{label}: {ratio:.2f}x  ({'; '.join(sides)})", flush=True)


def need(program: str, advice: str) -> str:
    return shutil.which(program) or sys.exit(f"{program} is missing: {advice}")


@contextmanager
def running_f3d() -> Iterator[str]:
    """Gives the start of a command that runs F3D on an X server which is already up."""
    need("f3d", "apt install f3d")
    with subprocess.Popen([need("Xvfb", "apt install xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-noreset"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f"env DISPLAY=:{server.stdout.readline().strip()} f3d"
        finally:
            server.terminate()
