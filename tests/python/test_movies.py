"""Textures that play."""
import pytest
from PIL import Image

import glshot


def test_animations_and_numbered_frames_play_and_a_video_says_why_not(tmp_path):
    frames = [Image.new("RGB", (2, 2), (level, 0, 0)) for level in (10, 20, 30)]
    frames[0].save(tmp_path / "a.gif", save_all=True, append_images=frames[1:], duration=100)
    for number, frame in enumerate(frames):
        frame.save(tmp_path / f"{number}.png")
    (tmp_path / "a.mp4").write_bytes(b"\0\0\0\x10ftypisom\0\0\0\0")
    (tmp_path / "a.frag").write_text("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }")
    renderer, scene = glshot.Renderer(), glshot.Scene(tmp_path / "a.frag")

    def red(name, time):
        return renderer.render(scene, resolution=(1, 1), time=time, fps=10, textures={"iChannel0": str(tmp_path / name)}).color[0, 0, 0]
    for name in "a.gif", "%d.png":
        assert [red(name, time) for time in (0.2, 0.1, 0.3)] == [30, 20, 10]
    with pytest.raises(glshot.Error, match="the library starts no other program"):
        red("a.mp4", 0)
