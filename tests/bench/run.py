"""Runs glshot and each peer in turn on the same work, and prints median ratios. Usage: run.py BUILD_DIR [NAME...]

ROUNDS    how many rounds to time, in place of each race's own number
KHRONOS   the Models folder of glTF-Sample-Assets, to race on in place of the models that the benchmark makes
PYRENDER  a Python that has pyrender
PANORAMA  an equirectangular .hdr file to path trace under, in place of the room that the benchmark makes
STEPS     how many steps to watch the memory over, in place of 100,000
ODIFF     odiff's native binary
KEEP      a new folder to work in, and to leave the pictures in
"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from load import files, race_all
from model_step import perforated
from race import ROOT, need, race, run, running_f3d
from real_models import RealModels, words
from samples.grid import cube_grid
from steps import race_steps
from tracing import Tracing

BUILD = Path(sys.argv[1]).resolve()
GLSHOT = BUILD / "glshot"
ENGINE = "/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"
TURNTABLE = f"{GLSHOT} turntable globe -r 1920x1080 -o ours/"


def encode() -> None:
    run(f"{GLSHOT} render globe -r 1920x1080 -a 160 -o globe.png")
    fast, fast_size, slow, slow_size = map(float, subprocess.check_output([BUILD / "tests/bench/encode", "globe.png"]).split())
    print(f"PNG encoding against libpng: {slow / fast:.1f}x  ({fast * 1000:.1f} ms; {slow * 1000:.0f} ms), "
          f"at {fast_size / slow_size:.2f}x the size")


def turntable() -> None:
    race("turntable against moderngl", TURNTABLE, f"{sys.executable} {ROOT}/tests/bench/turntable_peer.py {ROOT} theirs", 5)
    run(f"{GLSHOT} compare theirs ours")
    ours, theirs = (sum(file.stat().st_size for file in Path(folder).iterdir()) for folder in ("ours", "theirs"))
    print(f"  the same pictures, at {ours / theirs:.2f}x the size")


def still() -> None:
    with running_f3d() as f3d:
        ours, theirs = f"{GLSHOT} render {ENGINE} -r 512 -o ours.png", f"{f3d} {ENGINE} --resolution=512,512 --output=theirs.png"
        race("still without textures against f3d", ours, theirs, 15)
        cold = "export MESA_SHADER_CACHE_DIR=$(mktemp -dp .); "
        race("  with both shader caches cold", cold + ours, cold + theirs, 9)


def cad() -> None:
    """CAD names STEP or IGES files, between colons, in place of the made plates."""
    models = [Path(name) for name in os.environ.get("CAD", "").split(":") if name]
    if not models:
        models = [Path(f"plate-{side * side}-holes.step") for side in (3, 20)]
        for side, model in zip((3, 20), models):
            perforated(model, side)
    with running_f3d() as f3d:
        for model in models:
            race(f"{model.name}, a 512x512 still, against f3d", f"{GLSHOT} render {words([model])} -r 512 -o ours.png",
                 f"{f3d} {words([model])} --up=+Z --resolution=512,512 --output=theirs.png", 7)


def compare() -> None:
    odiff = need(os.environ.get("ODIFF", "odiff"), "set ODIFF to the native binary in npm's odiff-bin")
    run(TURNTABLE + " --range 16:17")
    race("compare --diff against odiff", f"{GLSHOT} compare ours/0016.png ours/0017.png --leniency 1 --diff a.png || test $? = 1",
         f"{odiff} ours/0016.png ours/0017.png b.png || test $? = 22", 21)


def surfaces() -> None:
    """A ball of a million triangles against others, and against loading both."""
    sys.path.insert(0, str(ROOT / "tests/cli"))
    from compare_models import ball, write_stl
    old = ball(708)
    write_stl("old.stl", old)
    dented = old * (1 - 0.002 * (((old - [0, 50, 0]) ** 2).sum(2, keepdims=True) < 4))
    for label, new, flags in [("in another order", old[::-1], ""), ("rounded", old.round(4), ""), ("dented, with --diff", dented, "--diff diff.png"),
                              ("meshed anew", ball(700, 0.3), "")]:
        write_stl("new.stl", new)
        race(f"compare a million triangles, {label}", f"{GLSHOT} info old.stl; {GLSHOT} info new.stl",
             f"{GLSHOT} compare old.stl new.stl {flags} || test $? = 1", 3, names=("info", "compare"))


def make_suite(folder: str, scenes: int) -> str:
    """Ten shots of each scene, with five shapes and a shader of its own for every second one."""
    shapes = ["cube", "sphere", "torus", "cylinder", "plane"]
    shots = ", ".join(f"s{shot}: {{angle: {shot * 17}, elevation: 20}}" for shot in range(10))
    Path(folder, "scenes").mkdir(parents=True)
    for i in range(scenes):
        Path(folder, f"scenes/{i}.frag").write_text(
            f"#version 300 es\nin vec3 v_normal; out vec4 c; void main() {{ c = vec4(v_normal * 0.4 + {0.3 + i / 1000}, 1.0); }}\n")
        look = f"shader: {i}.frag" if i % 2 else f"material: {{color: [0.9, {i / scenes}, 0.2]}}"
        Path(folder, f"scenes/{i}.yaml").write_text(f"resolution: 256\nobjects: [{{mesh: {shapes[i % 5]}, {look}}}]\nshots: {{{shots}}}\n")
    run(f"cd {folder}; {GLSHOT} test --update")
    return f"cd {folder}; {GLSHOT} test"


def suite() -> None:
    each = (f"cd suite; for i in $(seq 0 19); do for s in $(seq 0 9); do {GLSHOT} render $i --shot s$s -o one.png; "
            f"{GLSHOT} compare golden/$i/s$s.png one.png; done; done")
    race("test against a process for each shot", make_suite("suite", 20), each, 3)


def scaling() -> None:
    for name, slices in (("few", 316), ("many", 1000)):
        Path(f"{name}.yaml").write_text(f"objects: [{{mesh: {{sphere: {{slices: {slices}}}}}}}]\n")
    frames = f"{GLSHOT} turntable globe -r 640x360 -o turn/ -n"
    for label, usual, tenfold in [
        ("frames, 360 to 3,600", f"{frames} 360", f"{frames} 3600"),
        ("pixels, 1920x1080 to 6072x3415", f"{GLSHOT} render globe -r 1920x1080", f"{GLSHOT} render globe -r 6072x3415"),
        ("triangles, 100,000 to 1,000,000", f"{GLSHOT} render few.yaml", f"{GLSHOT} render many.yaml"),
        ("tests, 200 to 2,000", make_suite("small", 20), make_suite("large", 200)),
    ]:
        race(f"time for ten times the {label}", usual, tenfold, 3, names=("usual", "tenfold"))


def looks() -> None:
    """The flask of the manual, and the same one with its glass made opaque."""
    run(f"{sys.executable} -B {ROOT}/tests/cli/materials.py")
    Path("glass.yaml").write_text("elevation: 20\nobjects: [{mesh: flask.glb}]\n")
    Path("opaque.yaml").write_text("elevation: 20\nobjects: [{mesh: flask.glb, material: {transmission: 0}}]\n")
    turn = f"{GLSHOT} turntable -o turn/"
    race("cost of glass", f"{turn} opaque.yaml", f"{turn} glass.yaml", 3, names=("opaque", "glass"))
    for model in ("opaque.yaml", ENGINE):
        race(f"cost of --occlusion for {Path(model).name}", f"{turn} {model}", f"{turn} {model} --occlusion", 3, names=("plain", "occlusion"))


def edges() -> None:
    """An assembly, and the loading benchmark's million triangles."""
    Path("torus.stl").write_bytes(next(data for name, data in files() if name == "binary.stl"))
    for model in (ENGINE, "torus.stl"):
        for label, draw, rounds in (("a still", f"render {model} -o a.png", 9), ("a turntable", f"turntable {model} -n 24 -r 1920x1080 -o turn/", 3)):
            race(f"cost of --edges for {label} of {Path(model).name}", f"{GLSHOT} {draw}", f"{GLSHOT} {draw} --edges", rounds, names=("plain", "edges"))
    draw = f"{GLSHOT} render torus.stl -o a.png"
    race("cost of --section for torus.stl", draw, f"{draw} --section z", 5, names=("whole", "section"))


def instances() -> None:
    """Nodes of one cube, and a scene's equal spheres."""
    for count in (100_000, 1_000_000):
        Path(f"{count}.glb").write_bytes(cube_grid(count))
    race("time for ten times the instances", *(f"{GLSHOT} render {count}.glb" for count in (100_000, 1_000_000)), 1,
         names=("100,000", "1,000,000"))
    for count in (1_000, 10_000):
        rows = (f"- {{mesh: sphere, translate: [{i % 100 * 2}, {i // 100 * 2}, 0]}}\n" for i in range(count))
        Path(f"{count}.yaml").write_text("objects:\n" + "".join(rows))
    race("time for ten times the spheres", *(f"{GLSHOT} render {count}.yaml" for count in (1_000, 10_000)), 1, names=("1,000", "10,000"))


def textures() -> None:
    Path("own.frag").write_text("#version 300 es\nuniform sampler2D map; in vec2 v_texcoord; out vec4 c; void main() { c = texture(map, v_texcoord); }\n")
    for count in (20, 200):
        shots = ", ".join(f"s{i}: {{textures: {{map: maps/{i:04}.png}}}}" for i in range(count))
        Path(f"{count}.yaml").write_text(f"resolution: 64\nobjects: [{{mesh: cube, shader: own.frag}}]\nshots: {{{shots}}}\n")
    run(f"{GLSHOT} turntable globe -r 1024 -n 200 --samples 1 -o maps/")
    race("time for ten times the shots, each with its own texture", *(f"{GLSHOT} test {count}.yaml --update" for count in (20, 200)),
         3, names=("20", "200"))


def layers() -> None:
    """A hundred panes in no order, which hide the last ones or do not."""
    for alpha in ("10", "80"):
        rows = (f"- {{mesh: plane, translate: [0, 0, {i * 37 % 100 / 100}], material: {{color: '#{i * 0x28f5c:06x}{alpha}'}}}}\n" for i in range(100))
        Path("layers.yaml").write_text("resolution: 512\nangle: 20\nobjects:\n" + "".join(rows))
        draw = f"{GLSHOT} render layers.yaml"
        race(f"100 layers of alpha 0x{alpha} against --forward", draw, f"{draw} --forward", 3, names=("default", "forward"))


def load() -> None:
    race_all(GLSHOT, need("assimp", "apt install assimp-utils"))


def steps() -> None:
    race_steps(BUILD, REAL.samples.helmet)


REAL = RealModels(GLSHOT, BUILD / "tests/bench")
BENCHMARKS = {work.__name__: work for work in (encode, turntable, still, REAL.model_turntable, REAL.model_views, REAL.model_still,
                                               REAL.thumbnails, cad, compare, surfaces, suite, scaling,
                                               looks, edges, instances, textures, layers, load, steps, Tracing(REAL).trace)}
if unknown := set(sys.argv[2:]) - set(BENCHMARKS):
    sys.exit(f"there is no benchmark {min(unknown)}: choose from {', '.join(BENCHMARKS)}")
with tempfile.TemporaryDirectory() as scratch:
    work = Path(os.environ.get("KEEP") or Path(scratch, "work"))
    work.mkdir()
    os.chdir(work)
    for chosen in sys.argv[2:] or BENCHMARKS:
        BENCHMARKS[chosen]()
