"""Packs the wheel for `make wheel`, and is the PEP 517 backend by which pip runs that. Usage: glshot_wheel.py BUILD VERSION BINARY..."""
from __future__ import annotations

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

# The plugin has its module's name, so that `pytest -p pytest_glshot` does not load it a second time.
ENTRY_POINTS = "[console_scripts]\nglshot = _glshot_command:main\n\n[pytest11]\npytest_glshot = pytest_glshot\n"


def stripped(binary: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([os.environ.get("STRIP", "strip"), "-o", f"{folder}/out", binary], check=True)
        return Path(folder, "out").read_bytes()


def pack(build: str, version: str, *binaries: str) -> Path:
    tag, info = "py3-none-" + sysconfig.get_platform().replace("-", "_"), f"glshot-{version}.dist-info"
    sources = sorted([*Path("python").rglob("*.py"), Path("python/glshot/py.typed")])
    files = {str(path.relative_to("python")): path.read_bytes() for path in sources}
    files.update({f"glshot/bin/{Path(binary).name}": stripped(binary) for binary in binaries})
    files[f"{info}/METADATA"] = (Path("packaging/METADATA.in").read_bytes().replace(b"@VERSION@", version.encode()) + b"\n"
                                 + Path("docs/python.md").read_bytes())
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: glshot\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/entry_points.txt"] = ENTRY_POINTS.encode()
    rows = (f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}\n" for name, data in files.items())
    files[f"{info}/RECORD"] = f"{''.join(rows)}{info}/RECORD,,\n".encode()

    for earlier in Path(build).glob("glshot-*.whl"):
        earlier.unlink()
    wheel = Path(build, f"glshot-{version}-{tag}.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name.startswith("glshot/bin/") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def make(goal: str, pattern: str, folder: str) -> str:
    """Returns the name of what the goal made, once that is copied to the folder."""
    if not shutil.which("make"):
        sys.exit("glshot is built with make. On Debian, install that, and then run `make setup` in a checkout of glshot for the rest.")
    if subprocess.run(["make", f"-j{len(os.sched_getaffinity(0))}", goal, f"PYTHON={sys.executable}"]).returncode:
        sys.exit("glshot did not build. If a compiler or a library is missing, run `make setup` in a checkout of glshot, to install Debian's packages.")
    made = max(Path(os.environ.get("BUILD", "build")).glob(pattern), key=os.path.getmtime)
    if not made.parent.samefile(folder):
        shutil.copy(made, folder)
    return made.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return make("wheel", "glshot-*.whl", wheel_directory)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    return make("dist", "glshot-*.tar.gz", sdist_directory)


if __name__ == "__main__":
    print(pack(*sys.argv[1:]))
