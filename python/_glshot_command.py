"""The `glshot` command. It stands outside the package so that it starts without importing NumPy."""
import os
import signal
import sys


def locate(name: str) -> str:
    """The path of a file that make builds: in the package if that is installed, or else in the checkout's build folder."""
    here = os.path.dirname(os.path.realpath(__file__))
    bundled = os.path.join(here, "glshot", "bin")
    built = os.environ.get("GLSHOT_BUILD") or os.path.join(os.path.dirname(here), "build")
    return os.path.abspath(os.path.join(bundled if os.path.isdir(bundled) else built, name))


def main() -> None:
    """Becomes the binary."""
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    binary = locate("glshot")
    os.execv(binary, [binary, *sys.argv[1:]])
