"""Draws models, meshes and shaders into NumPy arrays with no display, and compares pictures.

    frame = glshot.Renderer().render(glshot.Scene("chair.glb"), resolution=(640, 480), channels=["color", "depth"])
    frame.color, frame.depth
"""
from ._camera import Camera
from ._compare import Comparison, compare
from ._errors import Error, Warning
from ._frame import Frame
from ._golden import Golden
from ._library import library as _library
from ._mesh import Mesh
from ._renderer import Renderer
from ._scene import Object, Scene

__all__ = ["Camera", "Comparison", "Error", "Frame", "Golden", "Mesh", "Object", "Renderer", "Scene", "Warning", "compare"]
__version__: str = _library.glshot_version().decode()
