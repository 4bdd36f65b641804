"""Holds the manual and the schema to the product. Usage: manual.py examples PAGE | links PAGE... | options | keys | workflows"""
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(os.environ["ROOT"])
SCHEMA = json.loads(Path(shutil.which("glshot")).with_name("scene.schema.json").read_text())
PROJECT_SCHEMA = json.loads(Path(shutil.which("glshot")).with_name("project.schema.json").read_text())
MANUAL = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
SCHEDULERS = {"SLURM_CPUS_PER_TASK": "1", "SLURM_ARRAY_TASK_ID": "2", "SLURM_ARRAY_TASK_COUNT": "4", "CI_NODE_INDEX": "1", "CI_NODE_TOTAL": "2",
              "CI_MERGE_REQUEST_DIFF_BASE_SHA": "HEAD"}


def shell(script):
    script = re.sub(r"(?m)^(.*?) +# exits (\d)$", r"code=0; \1 || code=$?; test $code = \2", script)
    subprocess.run(["bash", "--posix", "-o", "pipefail", "-exc", script], check=True, env={**os.environ, **SCHEDULERS})


def examples(page):
    blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```", Path(page).read_text())
    assert blocks
    program = ""
    for language, text in blocks:
        named = re.match(r"(?:#|//) (\S+\.\w+)\n", text)
        if language == "sh":
            shell(text)
        elif named:
            Path(named[1]).parent.mkdir(exist_ok=True)
            Path(named[1]).write_text(text)
            if named[1] == "glshot.yaml":
                jsonschema.Draft7Validator(PROJECT_SCHEMA).validate(yaml.safe_load(text))
            elif language == "yaml":
                jsonschema.Draft7Validator(SCHEMA).validate(yaml.safe_load(text))
                shell(f"glshot render --strict -r 200x150 {named[1]}")
        elif language == "python":  # each goes on from the last
            program += text
        elif language == "yaml":  # a recipe for a CI service
            recipe = yaml.safe_load(text)
            for job in recipe.get("jobs", recipe).values():
                assert re.fullmatch(r"debian:\d+", job.get("container") or job["image"]), "a package fits one release"
            if Path(".git").exists():  # a pull request that changes nothing
                shell("git commit -q --allow-empty -m Nothing")
            shell(re.search(r"(?:run:|-) (glshot .*)", text)[1].replace("${{ matrix.shard }}", "2"))
        else:
            assert language == "console" and all(line.startswith(("make", "sudo make")) for line in text.splitlines()), text
    if program:
        subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", program], check=True)


def links(*pages):
    def prose(page):
        return re.sub(r"(?ms)^```.*?^```", "", page.read_text())
    found = [(page, link) for page in map(Path, pages) for link in re.findall(r'(?:\]\(|src=")([^)"]+)', prose(page))]
    assert len(found) > 100
    broken = []
    for page, link in found:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        headings = re.findall(r"(?m)^#+ (.*)", prose(target)) if anchor and target.exists() else []
        if not target.exists() or anchor not in ["", *(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)]:
            broken.append(f"{page.name}: {link}")
    assert not broken, broken


def workflows():
    found = re.findall(r"(?ms)^```yaml\n(on:.*?)^```", MANUAL)
    assert found
    for text in found:
        subprocess.run(["actionlint", "-"], input=text, text=True, check=True)


def options():
    def help_of(*command):
        return subprocess.check_output(["glshot", *command, "--help"], text=True)
    commands = re.findall(r"(?m)^  ([a-z]+) ", help_of())
    real = {flag for command in commands for flag in re.findall(r"(?m)^  (?:-., |    )(--[a-z-]+)", help_of(command))}
    other_programs = {"--array", "--cpus-per-task", "--no-install-recommends", "--sshlogin", "--add", "--global", "--depth",
                      "--cflags", "--libs", "--static", "--glshot-update", "--glshot-golden", "--glshot-report", "--formats", "--normal-mode",
                      "--no-filters", "--no-verify", "--paginate"}
    written = set(re.findall(r"--[a-z][a-z-]+", re.sub(r"`--[a-z-]+` is gone", "", MANUAL))) - other_programs
    assert all(len(line) <= 100 for text in [help_of(), *map(help_of, commands)] for line in text.splitlines())
    assert len(real) > 40 and real == written, real ^ written


# For each table of keys, a scene in which @ is a map of that kind.
OBJECT = "objects: [{mesh: cube, %s}]"
PLACES = {
    "": "@", "object": "objects: [@]", "inline_mesh": "objects: [{mesh: @}]",
    "shader": OBJECT % "shader: @", "rotation": OBJECT % "rotate: @", "material": OBJECT % "material: @",
    "blend": OBJECT % "blend: @", "stencil": OBJECT % "stencil: @", "buffer_feed": OBJECT % "vertex_buffers: {a: @}",
    "texture_keys": OBJECT % "textures: {t: @}", "filter": OBJECT % "textures: {t: {filter: @}}",
    **{name: "objects: [{mesh: {%s: @}}]" % name for name in ("cube", "sphere", "torus", "cylinder", "plane", "latlong")},
    **{name: "objects: [{mesh: cube}]\n" + line for name, line in {
        "camera": "camera: @", "light": "lights: [@]", "pass": "passes: {p: @}", "shot": "shots: {s: @}",
        "buffer": "buffers: {b: @}", "probe": "shots: {s: {probes: [@]}}", "tolerance_keys": "tolerance: @"}.items()},
}


def keys():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    for name, scene in PLACES.items():
        Path("a.yaml").write_text(scene.replace("@", "{qqqqqqqqqqqqqqqq: 1}"))
        said = subprocess.run(["glshot", "info", "a.yaml"], capture_output=True, text=True).stderr
        real = set(re.search(r"use one of: (.*)", said)[1].split(", "))
        described = set((SCHEMA["definitions"][name] if name else SCHEMA)["properties"])
        assert real == described, (name, real ^ described)
        assert all(re.search(rf"[`{{ ]{re.escape(key)}[`:,}}]", MANUAL) for key in real), name
    jsonschema.Draft7Validator.check_schema(PROJECT_SCHEMA)
    for table, text in (PROJECT_SCHEMA, "@"), (PROJECT_SCHEMA["definitions"]["rule"], "rules: [@]"):
        Path("glshot.yaml").write_text(text.replace("@", "{qqqqqqqqqqqqqqqq: 1}"))
        said = subprocess.run(["glshot", "test"], capture_output=True, text=True).stderr
        assert set(re.search(r"use one of: (.*)", said)[1].split(", ")) == set(table["properties"]), text
    for scene in [*ROOT.glob("scenes/*.yaml"), ROOT / "tests/fuzz/scene.yaml"]:
        jsonschema.Draft7Validator(SCHEMA).validate(json.loads(json.dumps(yaml.safe_load(scene.read_text()))))


globals()[sys.argv[1]](*sys.argv[2:])
