"""Texture maps of worn, painted panels."""
import io
from functools import cached_property

import numpy as np
from PIL import Image, ImageDraw, ImageFilter


def encode(values: np.ndarray, kind: str, **options: int) -> bytes:
    """Takes rows of pixels from 0 to 1."""
    out = io.BytesIO()
    Image.fromarray((np.clip(values, 0, 1) * 255 + 0.5).astype("uint8")).save(out, kind, **options)
    return out.getvalue()


class Maps:
    """One surface's maps. `grain` is the strength of their finest detail, which sets the size of their files."""

    def __init__(self, random: np.random.Generator, size: int, grain: float = 1) -> None:
        self.random, self.size, self.grain = random, size, grain

    def noise(self, *cells: int) -> np.ndarray:
        """About 0, with an octave of each number of cells across."""
        grids = (Image.fromarray(self.random.standard_normal((count, count), "float32")) for count in cells)
        return sum(np.asarray(grid.resize((self.size, self.size), Image.BICUBIC)) for grid in grids) / len(cells) ** 0.5

    @cached_property
    def panels(self) -> Image.Image:
        """Each panel's number, with 0 in the seams and scratches."""
        image = Image.new("L", (self.size, self.size), 1)
        pen = ImageDraw.Draw(image)
        for i in range(self.size // 4):
            corner = self.random.random(2) * self.size - self.size / 20
            far = corner + (0.2 + self.random.random(2)) * self.size / (4 + i / 12)
            (pen.rectangle if i % 4 else pen.ellipse)([*corner, *far], int(self.random.integers(1, 256)), 0, 1 + self.size // 1024)
            pen.line([*far, *(far + self.random.normal(0, 20, 2))], 0)
        return image

    def by_panel(self, table: np.ndarray) -> np.ndarray:
        return table.astype("float32")[np.asarray(self.panels)]

    @cached_property
    def fine(self) -> np.ndarray:
        return self.grain * self.noise(self.size // 2, self.size // 6) * np.clip(self.noise(12) + 0.6, 0, 1.5)

    @cached_property
    def wear(self) -> np.ndarray:
        return np.clip(self.noise(8, 24, 70, self.size // 8) * 2 - 1.5, 0, 1)

    def seams(self, blur: int) -> np.ndarray:
        return np.asarray(self.panels.point(lambda number: 255 * (number == 0)).filter(ImageFilter.BoxBlur(blur)), "float32") / 255

    def colour(self) -> np.ndarray:
        paints = 0.55 * self.random.random((6, 1)) + 0.35 * self.random.random((6, 3)) + 0.1
        paint = self.by_panel(paints[np.arange(256) % 6])
        return paint * (1 - 0.5 * self.wear - 0.7 * self.seams(1) + 0.05 * self.fine)[..., None]

    def cutout(self) -> np.ndarray:
        return np.dstack([self.colour(), np.clip(self.noise(10, 30) * 2 + 1.5, 0, 1)])

    def occlusion(self) -> np.ndarray:
        return np.dstack([1 - 1.5 * self.seams(6) - 0.2 * self.wear + 0.004 * self.fine] * 3)

    def metal_roughness(self) -> np.ndarray:
        roughness = self.by_panel(0.15 + 0.6 * self.random.random(256)) + 0.25 * self.wear + 0.025 * self.fine
        return np.dstack([np.ones_like(roughness), roughness, self.by_panel(self.random.random(256) < 0.5) * (1 - self.wear)])

    def normal(self) -> np.ndarray:
        down, across = np.gradient(0.02 * self.fine - 0.7 * self.seams(1))
        return np.dstack([-across, down, np.sqrt(np.clip(1 - across ** 2 - down ** 2, 0, 1))]) / 2 + 0.5

    def emissive(self) -> np.ndarray:
        return self.by_panel(np.outer(np.arange(256) % 32 == 5, [0.1, 0.8, 0.7]))
