from __future__ import annotations

import ctypes
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_array, as_matrix, snapshot
from ._errors import Error
from ._library import CameraStruct

Convention = Literal["opencv", "opengl"]
_CONVENTIONS: tuple[Convention, ...] = ("opencv", "opengl")


def _distance(value: object, name: str) -> float:
    """0 stands for none."""
    if value is None:
        return 0
    array = as_array(value, name)
    if array.ndim or not 0 < array < np.inf:
        raise Error(f"`{name}` must be None, or a finite distance above 0, not {value!r}")
    return float(array)


class Camera:
    """A pinhole camera.

    K is [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], in pixels from the top left corner, so the first pixel's centre is (0.5, 0.5).
    With the convention "opencv", `camera_to_world` has the camera looking along its +Z with +Y down; with "opengl", along its
    -Z with +Y up. `resolution` is the (width, height) that K is for: a picture of another size scales it. What is nearer than
    `near` or further than `far` is left out. If it is `orthographic`, fx and fy are pixels to a unit.
    """

    __module__ = "glshot"
    __slots__ = ("_K", "_camera_to_world", "_convention", "_resolution", "_near", "_far", "_orthographic")

    def __init__(self, K: ArrayLike, camera_to_world: ArrayLike, convention: Convention = "opencv", *, resolution: int | tuple[int, int] | None = None,
                 near: float | None = None, far: float | None = None, orthographic: bool = False) -> None:
        if not isinstance(convention, str) or convention not in _CONVENTIONS:
            raise Error(f'`convention` must be "opencv" or "opengl", not {convention!r}')
        self._resolution: tuple[int, int] | None = None
        if resolution is not None:
            size = as_array(resolution, "resolution")
            size = size if size.ndim else size.repeat(2)
            if size.shape != (2,) or not all(1 <= side < 2 ** 31 and side % 1 == 0 for side in size.tolist()):
                raise Error(f"`resolution` must be a width and a height in whole pixels, not {resolution!r}")
            self._resolution = int(size[0]), int(size[1])
        self._convention = convention
        self._near, self._far = _distance(near, "near"), _distance(far, "far")
        self._orthographic = bool(orthographic)
        self.K = as_array(K, "K")
        self._camera_to_world = as_matrix(camera_to_world, "camera_to_world")

    @property
    def K(self) -> Array:
        """The intrinsics, 3x3. To change them, assign."""
        return snapshot(self._K)

    @K.setter
    def K(self, value: ArrayLike) -> None:
        K = np.array(as_array(value, "K"), np.float64)
        if K.shape != (3, 3):
            raise Error(f"`K` must have the shape (3, 3), not {K.shape}")
        (fx, skew, cx), (zero, fy, cy), last = K.tolist()
        if not all(abs(each) < 1e-6 for each in (last[0], last[1], last[2] - 1)):
            raise Error(f"the last row of `K` must be [0, 0, 1], not {last}" + ("" if cx or cy else "; it looks transposed"))
        if not (fx > 0 and fy > 0 and np.isfinite(K).all()):
            raise Error("`K` must be finite, with focal lengths above 0; to flip an axis, name the convention")
        if abs(skew) > 1e-6 * fx or abs(zero) > 1e-6 * fy:
            raise Error("`K` has skew, which glshot does not draw: K[0, 1] and K[1, 0] must be 0")
        self._K = K

    @property
    def camera_to_world(self) -> Array:
        """The pose, 4x4. To change it, assign."""
        return snapshot(self._camera_to_world)

    @camera_to_world.setter
    def camera_to_world(self, value: ArrayLike) -> None:
        self._camera_to_world = as_matrix(value, "camera_to_world")

    @property
    def convention(self) -> Convention:
        """Whose axes `camera_to_world` has."""
        return self._convention

    @property
    def resolution(self) -> tuple[int, int] | None:
        """The width and height that K is for."""
        return self._resolution

    @property
    def near(self) -> float | None:
        """What is nearer is left out."""
        return self._near or None

    @property
    def far(self) -> float | None:
        """What is further is left out."""
        return self._far or None

    @property
    def orthographic(self) -> bool:
        """Whether it has no perspective."""
        return self._orthographic

    def __repr__(self) -> str:
        options = "".join(f", {name}={getattr(self, name)}" for name in ("resolution", "near", "far", "orthographic") if getattr(self, name))
        return f"glshot.Camera({self._K.tolist()}, {self._camera_to_world.tolist()}, {self._convention!r}{options})"

    def _struct(self) -> CameraStruct:
        (fx, _, cx), (_, fy, cy), _ = self._K.tolist()
        return CameraStruct(ctypes.sizeof(CameraStruct), tuple(self._camera_to_world.ravel().tolist()), fx, fy, cx, cy,
                            _CONVENTIONS.index(self._convention), *(self._resolution or (0, 0)), self._orthographic, self._near, self._far)


def camera_from_struct(seen: CameraStruct) -> Camera:
    return Camera([[seen.fx, 0, seen.cx], [0, seen.fy, seen.cy], [0, 0, 1]], list(seen.camera_to_world), _CONVENTIONS[seen.convention],
                  resolution=(seen.width, seen.height), near=seen.z_near or None, far=seen.z_far or None, orthographic=seen.orthographic)
