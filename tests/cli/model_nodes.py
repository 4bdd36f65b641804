"""Models with trees of nodes, for model_nodes.bats. Usage: model_nodes.py random | large | formats"""
import base64
import fnmatch
import json
import random
import struct
import sys
import zipfile
from pathlib import Path

TRIANGLE = base64.b64encode(struct.pack("<9f", 0, 0, 0, 1, 0, 0.3, 0, 1, 0.6)).decode()


def gltf(path, nodes, mesh_name=None):
    Path(path).write_text(json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}], **({"name": mesh_name} if mesh_name else {})}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0.6]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + TRIANGLE}]}))


def random_choices():
    """all.yaml has a shot for each choice of nodes; N.yaml has a model that was written without the others' meshes."""
    dice = random.Random(1)
    parents = [None] + [dice.randrange(i) for i in range(1, 30)]
    nodes = [{"name": f"{dice.choice(['arm', 'leg', 'bolt'])}{i}", "mesh": 0, "translation": [dice.uniform(-1, 1) for _ in "xyz"],
              "children": [c for c, parent in enumerate(parents) if parent == i]} for i in range(30)]
    nodes = [{key: value for key, value in node.items() if value != []} for node in nodes]
    gltf("all.gltf", nodes)

    def under(i, patterns):
        return i is not None and (any(fnmatch.fnmatchcase(nodes[i]["name"], p) for p in patterns) or under(parents[i], patterns))
    patterns = [node["name"] for node in nodes[1:]] + ["*1?", "*[27]", "*2[0-5]"]
    shots = {}
    while len(shots) < 6:
        hide, isolate = dice.sample(patterns, 3), dice.sample(patterns, len(shots) % 3 * 2)
        kept = [(not isolate or under(i, isolate)) and not under(i, hide) for i in range(30)]
        if any(kept):
            name = str(len(shots))
            shots[name] = {"hide": hide, "isolate": isolate}
            gltf(name + ".gltf", [{key: value for key, value in node.items() if keep or key != "mesh"} for node, keep in zip(nodes, kept)])
            Path(name + ".yaml").write_text(json.dumps({"objects": [{"mesh": name + ".gltf"}]}))
    Path("all.yaml").write_text(json.dumps({"objects": [{"mesh": "all.gltf"}], "shots": shots}))


def large(count=5000):
    count = int(count)
    gltf("deep.gltf", [{"name": f"link{i}", "children": [i + 1]} for i in range(count)] + [{"name": "tip", "mesh": 0}])
    gltf("wide.gltf", [{"children": list(range(1, count + 1))}] +
         [{"name": f"part{i}", "mesh": 0, "translation": [i % 100, i // 100, 0]} for i in range(count)])


def formats():
    gltf("mesh.gltf", [{"children": [1]}, {"mesh": 0}], "lid")
    gltf("odd.gltf", [{"children": [1, 2, 3, 4]}] + [{"name": name, "mesh": 0, "translation": [2 * i, 0, 0]}
                                                     for i, name in enumerate(["pin[1]", "pin1", "a\x1b[2J\nb", ""])])
    mesh = ('<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="1"/></vertices>'
            '<triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>')
    with zipfile.ZipFile("slicer.3mf", "w") as package:
        package.writestr("_rels/.rels", '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
                         '<Relationship Id="a" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>'
                         '</Relationships>')
        package.writestr("3D/3dmodel.model", '<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>'
                         f'<object id="1">{mesh}</object><object id="2"><components><component objectid="1"/></components></object>'
                         '</resources><build><item objectid="2"/></build></model>')
        package.writestr("Metadata/model_settings.config", '<config><object id="2"><metadata key="name" value="box"/>'
                         '<part id="1"><metadata key="name" value="lid"/></part></object></config>')
    Path("geometry.dae").write_text(
        '<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><library_geometries><geometry id="g" name="lid"><mesh>'
        '<source id="s"><float_array id="f" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common><accessor source="#f" count="3" stride="3">'
        '<param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>'
        '<vertices id="v"><input semantic="POSITION" source="#s"/></vertices><triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/>'
        '<p>0 1 2</p></triangles></mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="scene"><node>'
        '<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes></COLLADA>')


{"random": random_choices, "large": large, "formats": formats}[sys.argv[1]](*sys.argv[2:])
