"""Puts the built-in shaders through glslang, as the tests had them compiled. Usage: glslang.py FOLDER [--complete]

FOLDER holds every text that Mesa was given, in a folder for each test. Each one that is made only of lines from shaders/ must pass. With
--complete, each line of code in shaders/ must also be live in some text that passes, so a new macro needs a test.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STAGES = {"VS": "vert", "TC": "tesc", "TE": "tese", "GS": "geom", "FS": "frag", "CS": "comp"}
NOT_CODE = re.compile(r"//.*|/\*(?s:.*?)\*/|^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
# What glshot adds to any shader.
ADDED = re.compile(r"uniform .*|GLSHOT_WINDOW_DECLARATIONS")
# Arm's Mali compiler is reported to refuse these for want of a precision. glslang takes them.
ARRAY_CONSTRUCTOR = re.compile(r"\b(float|u?int|[iu]?vec\d|mat[\dx]+)\s*\[[^]]*]\s*\(")


def code_of(path):
    """By line number, without comments and directives. A line ends at its first semicolon, since glshot may add to it."""
    text = path.read_text(errors="replace").replace("glshot_Coord", "gl_FragCoord")
    text = NOT_CODE.sub(lambda found: "\n" * found[0].count("\n"), text)
    return {number: line.split(";")[0].strip() for number, line in enumerate(text.split("\n"), 1) if line.strip()}


def glslang(*arguments):
    """Give it many files at once, since most of its time goes on starting."""
    return subprocess.run(["glslangValidator", *arguments], capture_output=True, text=True, errors="replace")


def live_lines(texts, paths):
    """glslang's preprocessor leaves each line where it was."""
    outputs = re.split(r"(?m)^(?=#version)", glslang("-E", *paths).stdout)[1:]
    return {texts[path].get(number) for path, output in zip(paths, outputs, strict=True)
            for number, line in enumerate(output.split("\n"), 1) if line.strip()}


def unreached(wanted, texts, own):
    wanted -= live_lines(texts, own) if own else set()
    # The rest are lines that go around a user's shader, which the test may have broken on purpose.
    for path in sorted(texts.keys() - own):
        if wanted.intersection(texts[path].values()) and glslang(path).returncode == 0:
            wanted -= live_lines(texts, [path])
    return wanted


def faults(folder, complete, scratch):
    places = {}
    for path in sorted(path for path in ROOT.glob("shaders/**/*") if path.is_file()):
        name = path.relative_to(ROOT)
        for number, line in code_of(path).items():
            places.setdefault(line, f"{name}:{number}")
        for found in ARRAY_CONSTRUCTOR.finditer(path.read_text()):
            yield f"{name}: {found[0]} is an array constructor; use a matrix, or assign the elements"
    texts = {}
    dumps = {dump.name: dump for dump in sorted(folder.rglob("*.glsl"), key=lambda dump: dump.stat().st_size)}  # the longest is whole
    for _, dump in sorted(dumps.items()):
        path = scratch / f"{dump.name}.{STAGES[dump.name[:2]]}"
        path.symlink_to(dump.resolve())
        texts[path] = code_of(path)
    own = [path for path, code in texts.items()
           if code and all(line in places or ADDED.fullmatch(line) for line in code.values())]
    if own and (said := glslang(*own)).returncode:
        refused = re.findall(r"(?m)^.*/(.*)\.\w+\n((?:(?:ERROR|WARNING).*\n)+)", said.stdout)
        yield "".join(f"{dumps[name]}:\n{errors}" for name, errors in refused[:10]) or said.stdout + said.stderr
    elif complete:
        for line in sorted(unreached(set(places), texts, own), key=places.get):
            yield f"{places[line]}: no test compiles this in a shader that glslang accepts: {line}"


with tempfile.TemporaryDirectory() as scratch:
    found = list(faults(Path(sys.argv[1]), "--complete" in sys.argv, Path(scratch)))
print("not ok" if found else "ok", "- glslang accepts the built-in shaders")
for line in "\n".join(found).splitlines():
    print("#", line)
sys.exit(bool(found))
