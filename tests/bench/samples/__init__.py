"""The models that are raced on: Khronos's samples, or models of their kind that are made here."""
from pathlib import Path
from typing import NamedTuple


class Samples(NamedTuple):
    helmet: Path
    textured: list[Path]  # four, for views
    varied: list[Path]  # for thumbnails
