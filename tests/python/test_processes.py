"""Threads, forks and exits. A fault here would be a crash or a hang, so each program runs apart."""
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import glshot

START = """
import glshot, multiprocessing, numpy as np, os, sys, threading
def dataset(**options):
    scene = glshot.Scene(resolution=32)
    return glshot.Renderer(**options), scene, scene.add("torus", material={"color_map": np.full((4, 4, 3), 200, np.uint8)})
def sample(data, x):
    renderer, scene, thing = data
    thing.matrix = np.diag([x, 1, 1, 1])
    return renderer.render(scene)
"""


def run(program, *arguments):
    Path("program.py").write_text(START + textwrap.dedent(program))
    done = subprocess.run([sys.executable, "program.py", *arguments], timeout=120, capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def test_workers_draw_what_their_parent_does():
    run("""
        def work(data, queue):
            queue.put(sample(data, 2))
        if __name__ == "__main__":
            data = dataset(device="software")
            for method in "fork", "spawn", "forkserver":
                wanted = sample(data, 2)
                context = multiprocessing.get_context(method)
                queue = context.Queue()
                worker = context.Process(target=work, args=(data, queue))
                worker.start()
                assert not glshot.compare(sample(data, 3), wanted)
                result = glshot.compare(queue.get(timeout=60), wanted)
                assert result.mode == "rounding" and not result.differing_pixels
                worker.join()
                assert worker.exitcode == 0
        """)


def test_a_fork_that_cannot_draw_says_so():
    try:
        subprocess.run([sys.executable, "-c", "import ctypes; ctypes.CDLL('libOSMesa.so.8')"], check=True, capture_output=True)
    except subprocess.CalledProcessError:
        pytest.skip("there is no OSMesa")
    assert "spawn" in run("""
        data = dataset(backend="osmesa")
        sample(data, 1)
        if not os.fork():
            try:
                sample(data, 1)
            except glshot.Error as error:
                print(error, flush=True)
            del data
            os._exit(0)
        assert os.wait()[1] == 0
        sample(data, 2)
        """)


def test_threads_may_do_anything_through_forks_and_the_exit():
    run("""
        renderer, scene, first = data = dataset(device="software")
        renderers, mesh, frames = [renderer], glshot.Mesh(np.eye(3), [[0, 1, 2]]), threading.Semaphore(0)
        def misuse(random):
            while True:
                try:
                    action, thing = random.integers(6), scene.objects[-1]
                    if action == 0:
                        scene.add(mesh)
                    elif action == 1 and thing != first:
                        scene.remove(thing)
                    elif action == 2:
                        thing.matrix = thing.matrix @ np.diag([-1, 1, 1, 1])
                    elif action == 3:
                        mesh.positions = random.random((random.integers(3, 5), 3))
                    elif action == 4 and random.random() < 0.05:
                        renderers.append(glshot.Renderer(device="software"))
                        renderers.pop(0).close()
                    elif action == 5:
                        renderers[0].render(scene)
                        frames.release()
                except glshot.Error as error:
                    assert "removed" in str(error) or "closed" in str(error), error
        for seed in range(3):
            threading.Thread(target=misuse, args=[np.random.default_rng(seed)], daemon=True).start()
        for _ in range(3):
            for _ in range(10):
                assert frames.acquire(timeout=60)
            if not os.fork():
                mesh.positions += 1
                sample((glshot.Renderer(device="software"), scene, first), 2)
                sys.exit()
            assert os.wait()[1] == 0
        """)


def test_drawing_releases_the_interpreters_lock():
    """Threads never switch by time here, so the second runs only where the first lets it."""
    run("""
        import time
        renderer, scene, _ = dataset()
        sys.setswitchinterval(1000)
        main, seen = threading.get_ident(), threading.Event()
        def watch():
            while True:
                time.sleep(0.001)
                if sys._current_frames()[main].f_locals.get("function") is glshot._library.glshot_render:
                    return seen.set()
        threading.Thread(target=watch, daemon=True).start()
        assert any(renderer.render(scene, resolution=256) and seen.is_set() for _ in range(50))
        """)


def test_a_library_that_is_not_built(monkeypatch, tmp_path):
    if Path(glshot.__file__).with_name("bin").exists():
        pytest.skip("the package is installed")
    monkeypatch.setenv("GLSHOT_BUILD", str(tmp_path))
    assert "run `make`" in subprocess.run([sys.executable, "-c", "import glshot"], capture_output=True, text=True).stderr
