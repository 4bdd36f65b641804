"""Keyword arguments, as the library's settings."""
from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Mapping, Sequence
from typing import Union

import numpy as np

from ._arrays import as_array, as_matrix
from ._errors import Error
from ._images import Pixels, anchored, as_text, is_pil
from ._library import Handle, library

Value = Union[bytes, float, tuple[float, ...], Pixels, None]
Flat = dict[str, Value]  # by keys with slashes; None is an empty value

# An array's shape cannot tell a small grey image from a matrix, so its key does.
_IMAGE = re.compile(r"(environment|material/\w+_map|textures/[^/]+)(/(cube|layers)/\d+)?(/pixels)?")
_FILE = re.compile(rf"(mesh|shader(/\w+)?|prelude|{_IMAGE.pattern})(/file)?")
_MAP = re.compile(r"material/\w+_map(/file|/pixels)?")
_COLOUR = re.compile(r"background|color|material/(\w*color|emissive)|lights/\d+/color")
_BY_NAME = {"material", "uniforms", "textures", "defines", "sampler", "bind"}
_DEEPEST = 64


def flatten(settings: Mapping[str, object], copy: bool = False) -> Flat:
    """With `copy`, later edits of the arrays and changes of folder do not reach the result."""
    flat: Flat = {}
    for key, value in settings.items():
        if value is not None:
            _add(flat, "pass" if key == "pass_" else _check_name(key, "the settings"), value, copy)
    return flat


def _check_name(name: object, parent: str) -> str:
    if not isinstance(name, str) or not name or name.isdigit() or "/" in name:
        raise Error(f"{name!r} cannot be a key in {parent}: it must be text that is not a number and has no slash")
    as_text(name, "a key")
    return name


def _add(flat: Flat, key: str, value: object, copy: bool) -> None:
    if isinstance(value, (str, bytes, os.PathLike)):
        text = as_text(value, key)
        flat[key] = anchored(text) if copy and b"." in text and _FILE.fullmatch(key) else text
    elif isinstance(value, bool):
        flat[key] = b"true" if value else b"false"
    elif isinstance(value, int):
        flat[key] = b"%d" % value
    elif isinstance(value, float):
        flat[key] = float(value)
    elif isinstance(value, Pixels):
        flat[key] = value
    elif key.count("/") > _DEEPEST:
        raise Error(f"`{key[:60]}...` is nested more than {_DEEPEST} deep")
    elif key == "matrix":
        flat[key] = tuple(as_matrix(value, key).ravel().tolist())
    elif isinstance(value, Mapping):
        given = {name: item for name, item in value.items() if item is not None}
        for name, item in given.items():
            _add(flat, f"{key}/{_check_name(name, f'`{key}`')}", item, copy)
        if not given and key not in _BY_NAME:
            flat[key] = None
    elif isinstance(value, Sequence) and not isinstance(value, memoryview):
        _add_list(flat, key, value, copy)
    elif isinstance(value, (set, frozenset)) and key == "channels":
        _add_list(flat, key, sorted(value, key=str), copy)
    elif is_pil(value):
        if not _IMAGE.fullmatch(key):
            raise Error(f"`{key}` does not take an image")
        flat[key] = Pixels(value, key, copy)
    else:
        _add_array(flat, key, value, copy)


def _add_list(flat: Flat, key: str, items: Sequence[object], copy: bool) -> None:
    if not items:
        flat[key] = ()
    for index, item in enumerate(items):
        if item is None:
            raise Error(f"item {index} of `{key}` is None")
        _add(flat, f"{key}/{index}", item, copy)


def _add_array(flat: Flat, key: str, value: object, copy: bool) -> None:
    if isinstance(value, np.ndarray) and value.dtype.kind in "US":
        return _add(flat, key, value.tolist(), copy)
    array = as_array(value, key)
    if array.ndim == 0:
        _add(flat, key, float(array) if array.dtype.kind == "f" else array.item(), copy)
    elif array.ndim > 1 and _IMAGE.fullmatch(key):
        pixels = flat[key] = Pixels(array, key, copy)
        if array.dtype.kind == "f" and key.startswith("material/") and "emissive" not in key:
            for extreme in pixels.array.min(), pixels.array.max():
                if not -0.001 <= extreme <= 1.001:
                    raise Error(f"`{key}` holds {extreme:g}, but floats there run from 0 to 1; give levels as uint8")
    elif array.ndim > 1 or array.dtype.kind == "b":
        _add_list(flat, key, list(array), copy)
    elif array.dtype == np.uint8 and (_COLOUR.fullmatch(key) or _IMAGE.fullmatch(key)):
        flat[key] = tuple((array / 255).tolist())
    else:
        flat[key] = tuple(array.astype(np.float64).tolist())


def first_map(flat: Flat) -> str | None:
    """The key of a material's map that is more than a plain colour."""
    for key, value in flat.items():
        if _MAP.fullmatch(key) and (isinstance(value, Pixels) or isinstance(value, bytes) and not value.startswith(b"#")):
            return key
    return None


def _unit(key: str) -> tuple[str, ...]:
    parts = key.split("/", 2)
    return tuple(parts[:2 if parts[0] in _BY_NAME else 1])


def overlay(under: Flat, over: Flat) -> Flat:
    """Materials, uniforms and the like merge by name. Any other setting is replaced whole."""
    if not under:
        return over
    replaced = set(map(_unit, over))
    return {**{key: value for key, value in under.items() if _unit(key) not in replaced}, **over}


class Settings:
    """The library's copy of some settings. It is kept from frame to frame, so that a default image is copied only once."""

    def __init__(self) -> None:
        self._last: tuple[Flat, Handle] | None = None

    def update(self, flat: Flat) -> Handle:
        last, self._last = self._last, None
        old, handle = last if last and list(last[0]) == list(flat) else ({}, Handle(library.glshot_settings_create(), library.glshot_settings_destroy))
        for key, value in flat.items():
            if old and old[key] == value:
                continue
            name = os.fsencode(key)
            if isinstance(value, float):
                library.glshot_settings_set_number(handle, name, value)
            elif isinstance(value, tuple):
                library.glshot_settings_set_numbers(handle, name, (ctypes.c_double * len(value))(*value), len(value))
            elif isinstance(value, Pixels):
                library.glshot_settings_set_image(handle, name, ctypes.byref(value.struct()))
            else:
                library.glshot_settings_set(handle, name, value)
        self._last = flat, handle
        return handle


def to_handle(flat: Flat) -> Handle:
    return Settings().update(flat)
