"""glshot.h, for ctypes, which releases the interpreter's lock during each call."""
from __future__ import annotations

import atexit
import ctypes
import os
import sys
import threading
import weakref
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_ssize_t, c_void_p
from typing import Any

from _glshot_command import locate

from ._errors import Error


class ErrorStruct(ctypes.Structure):
    _fields_ = [("kind", c_int), ("message", c_char_p), ("file", c_char_p), ("line", c_int)]


class ImageStruct(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("data", c_void_p), ("width", c_int), ("height", c_int), ("channels", c_int), ("type", c_int),
                ("stride", c_ssize_t), ("origin", c_char_p), ("path", c_char_p)]


class BytesStruct(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("size", c_size_t)]


class MeshDescStruct(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("vertex_count", c_size_t), ("positions", c_void_p), ("normals", c_void_p), ("colors", c_void_p),
                ("texcoords", c_void_p), ("faces", c_void_p), ("face_count", c_size_t), ("corners", c_int), ("creases", c_bool),
                ("origin", c_double * 3)]


class CameraStruct(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("camera_to_world", c_double * 16), ("fx", c_double), ("fy", c_double), ("cx", c_double),
                ("cy", c_double), ("convention", c_int), ("width", c_int), ("height", c_int), ("orthographic", c_bool),
                ("z_near", c_double), ("z_far", c_double)]


CHANNELS = ("color", "depth", "normal", "albedo", "mask", "id")


class FrameStruct(ctypes.Structure):
    _fields_ = [*((name, POINTER(ImageStruct)) for name in CHANNELS), ("camera", POINTER(CameraStruct)), ("id_names", POINTER(c_char_p)),
                ("id_count", c_size_t), ("warnings", POINTER(c_char_p)), ("warning_count", c_size_t), ("incomplete", c_bool)]


class ComparisonStruct(ctypes.Structure):
    _fields_ = [("match", c_bool), ("message", c_char_p), ("mode", c_char_p), ("score", c_double), ("differing_pixels", c_size_t),
                ("max_delta", c_int), ("psnr", c_double), ("diff", POINTER(ImageStruct))]


def _load() -> ctypes.CDLL:
    path = locate("libglshot.so.1")
    try:
        loaded = ctypes.CDLL(path)
    except OSError as cause:
        advice = ("On Debian, run: sudo apt install libpng16-16 libisal2 libjpeg62-turbo libstb0 libyaml-0-2 libjansson4 libegl1 libegl-mesa0 "
                  "libgl1-mesa-dri\nIf they are there, the wheel is for another system: build it here, with `make setup wheel`."
                  if os.path.exists(path) else "In a checkout, run `make` first.")
        raise ImportError(f"glshot cannot load its library: {cause}\n{advice}", name="glshot", path=path) from None
    pointer = c_void_p
    signatures: dict[str, tuple[Any, ...]] = {  # the result, and then the arguments
        "version": (c_char_p,),
        "encode": (pointer, pointer, c_char_p, pointer),
        "settings_create": (pointer,),
        "settings_set": (None, pointer, c_char_p, c_char_p),
        "settings_set_number": (None, pointer, c_char_p, c_double),
        "settings_set_numbers": (None, pointer, c_char_p, pointer, c_size_t),
        "settings_set_image": (None, pointer, c_char_p, pointer),
        "mesh_create": (pointer, pointer, pointer),
        "mesh_set_positions": (c_bool, pointer, pointer, pointer, c_size_t, pointer),
        "mesh_replace": (c_bool, pointer, pointer, pointer),
        "scene_create": (pointer, pointer, pointer),
        "scene_load": (pointer, c_char_p, pointer, pointer),
        "scene_add": (pointer, pointer, pointer, pointer, pointer),
        "scene_next_object": (pointer, pointer, pointer),
        "object_remove": (c_bool, pointer, pointer),
        "object_id": (c_int, pointer),
        "object_set_matrix": (c_bool, pointer, pointer, pointer),
        "object_get_matrix": (None, pointer, pointer),
        "renderer_create": (pointer, pointer, pointer),
        "renderer_driver": (c_char_p, pointer, pointer),
        "render": (pointer, pointer, pointer, pointer, pointer, pointer),
        "before_fork": (None,),
        "after_fork": (None,),
        "compare": (pointer, pointer, pointer, pointer, pointer),
        **{f"{kind}_destroy": (None, pointer) for kind in ("error", "bytes", "settings", "mesh", "scene", "renderer", "frame", "comparison")},
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(loaded, f"glshot_{name}")
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()


class Handle:
    """Owns one of the library's objects. A call's arguments keep theirs, so no thread can destroy what another is using."""

    __slots__ = ("address", "_as_parameter_", "_destroy")

    def __init__(self, address: int, destroy: Callable[[int], None]) -> None:
        self.address = address
        self._as_parameter_ = c_void_p(address)
        self._destroy = destroy

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing():
            self._destroy(self.address)


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def call(function: Any, *arguments: object) -> Any:
    """For a function whose last argument is the error."""
    if _exiting_thread and _exiting_thread != threading.get_ident():
        raise SystemExit  # which ends a daemon thread quietly
    error = POINTER(ErrorStruct)()
    result = function(*arguments, ctypes.byref(error))
    if error:
        found = error.contents
        details = decode(found.message), ("incomplete", "input", "machine")[found.kind - 1], os.fsdecode(found.file) or None, found.line or None
        library.glshot_error_destroy(error)
        raise Error(*details)
    return result


_locks: weakref.WeakSet[threading.RLock] = weakref.WeakSet()
_listing = threading.RLock()
_held: list[threading.RLock] = []
_exiting_thread = 0


def make_lock() -> threading.RLock:
    """A lock that a fork waits for, so a child never finds an edit half done. Its holder must make and take no other."""
    lock = threading.RLock()
    with _listing:
        _locks.add(lock)
    return lock


def _before_fork() -> None:
    _listing.acquire()
    _held.append(_listing)
    for lock in list(_locks):
        lock.acquire()
        _held.append(lock)
    library.glshot_before_fork()


def _after_fork() -> None:
    library.glshot_after_fork()
    held, _held[:] = _held[::-1], []
    for lock in held:
        lock.release()


def _before_exit() -> None:
    """A driver's exit handlers would free what a daemon thread is still drawing with."""
    global _exiting_thread
    _exiting_thread = threading.get_ident()
    _before_fork()
    _after_fork()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
atexit.register(_before_exit)
