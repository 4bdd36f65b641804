from __future__ import annotations

import ctypes
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._camera import Camera
from ._errors import Error, Warning
from ._frame import Frame
from ._library import Handle, call, decode, library
from ._scene import Scene
from ._settings import Flat, flatten, overlay, to_handle


class Renderer:
    """Draws scenes, one call at a time, from any thread. Its driver starts when it is first needed, and again after a fork.

    backend  "auto", "egl" or "osmesa"
    device   "auto", which prefers a GPU; "gpu", "software", or a number from `glshot info`
    threads  for drawing in software; by default, one for each core
    """

    __module__ = "glshot"
    __slots__ = ("_options", "_handle", "__weakref__")

    def __init__(self, *, backend: str | None = None, device: str | int | None = None, threads: int | None = None) -> None:
        self.__setstate__((flatten({"backend": backend, "device": device, "threads": threads}), True))

    def __getstate__(self) -> tuple[Flat, bool]:
        return self._options, self._handle is not None

    def __setstate__(self, state: tuple[Flat, bool]) -> None:
        self._options, is_open = state
        self._handle = Handle(call(library.glshot_renderer_create, to_handle(self._options)), library.glshot_renderer_destroy) if is_open else None

    def _open_handle(self) -> Handle:
        handle = self._handle
        if handle is None:
            raise Error("this renderer has been closed")
        return handle

    @property
    def driver(self) -> str:
        """The name and version of what draws."""
        return decode(call(library.glshot_renderer_driver, self._open_handle()))

    def render(self, scene: Scene, camera: Camera | Mapping[str, object] | None = None, *, resolution: ArrayLike | None = None,
               channels: Iterable[str] | None = None, allow_incomplete: bool | None = None, **settings: object) -> Frame:
        """Draws one frame, while other threads run.

        camera            a Camera, or a scene file's keys for one; by default the scene's own, or one that is fitted
        resolution        (width, height), or one number for a square
        channels          some of "color" (the default), "depth", "normal", "albedo", "mask" and "id"
        allow_incomplete  gives a picture that lacks something, or in which nothing shows, in place of an Error
        settings          any view setting, such as `angle`; `lights`; `shot`; and `color_type`: "uint8", "uint16" or "float"
        """
        if not isinstance(scene, Scene):
            raise Error(f"`scene` must be a glshot.Scene, not {type(scene).__name__}; Scene() takes a path, a Mesh or a trimesh")
        if not (camera is None or isinstance(camera, (Camera, Mapping))):
            raise Error(f"`camera` must be a glshot.Camera or a dict, not {type(camera).__name__}")
        if isinstance(kind := settings.get("color_type"), (type, np.dtype)) or isinstance(kind, str) and kind == "float32":
            settings["color_type"] = np.dtype(kind).name.replace("float32", "float")
        exact = ctypes.byref(camera._struct()) if isinstance(camera, Camera) else None
        flat = overlay(scene._defaults, flatten({
            "camera": None if exact else camera, "resolution": resolution, "allow_incomplete": allow_incomplete,
            "channels": list(channels) if isinstance(channels, Iterable) and not isinstance(channels, str) else channels, **settings}))
        if exact:
            flat = {key: value for key, value in flat.items() if not key.startswith("camera/")}
        with scene._lock:
            made = call(library.glshot_render, self._open_handle(), scene._handle, exact, scene._settings.update(flat))
            frame = Frame(Handle(made, library.glshot_frame_destroy))
            if scene._merged_ids and "id" in frame.channels:
                table = np.arange(max(2 ** 16, max(scene._merged_ids) + 1), dtype=np.uint16)
                table[list(scene._merged_ids)] = list(scene._merged_ids.values())
                frame.id[...] = table[frame.id]
        for text in frame.warnings:
            warnings.warn(text, Warning, stacklevel=2)
        return frame

    def close(self) -> None:
        """Frees the driver's memory without waiting for the renderer to be collected. Frames and scenes stay good."""
        self._handle = None

    def __enter__(self) -> Renderer:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()
