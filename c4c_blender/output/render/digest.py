"""A digest of what a traced frame shows. Its file carries it, so a later render knows what to keep.

It leaves out what cannot change the picture: whatever is hidden or out of view, the frame's number,
the names of data-blocks, the order in which things were made, and selection.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import ID, Image, Mesh, Node, NodeSocket, NodeTree, Object, Scene, bpy_struct

from ...scene import compat
from ...scene.bulk import read_all
from .inventory import Inventory, inventory_of
from .views import FrameView, Sighting, key_of, view_at

# Settings that change no pixel, or that are read in another way.
_LEFT_OUT = (
    *("rna_type", "filepath", "threads", "fps", "use_persistent_data", "ffmpeg", "bake", "views"),
    *("select", "show_expanded", "is_active", "persistent_uid", "active_", "hide", "materials"),
    *("animation_data", "texture_paint", "paint_", "lineart", "grease_pencil", "stereo_views"),
    *("frame_", "thickness"),  # an outline's changes with the camera, and is in its vertices
)
_OF_AN_OBJECT = ("visible_", "is_holdout", "is_shadow_catcher", "shadow_terminator", "cycles")
_OF_A_LAYER = ("use", "samples", "cycles")
_OUTPUTS = {"OUTPUT_MATERIAL", "OUTPUT_WORLD", "OUTPUT_LIGHT", "GROUP_OUTPUT", "COMPOSITE"}
_TOPOLOGY = (".corner_vert", ".edge_verts")  # the other names with a dot are the editor's
# A mesh attribute's type, and the name, width and type of its values.
_ATTRIBUTES = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, np.bool_),
    "INT32_2D": ("value", 2, np.int32),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
}


def traced_digests(scene: Scene, frames: Iterable[int]) -> Iterator[str]:
    """Equal digests mean equal pictures, in any session. One is empty where that is unsure."""
    inventory = inventory_of(scene)
    digester = _Digester(scene, inventory) if inventory else None
    for frame in frames:
        view = view_at(scene, inventory, frame) if inventory else None
        yield digester.digest(view) if digester and view else ""


class _Digester:
    """Reads each thing once, so it serves for one render, in which the scene is not edited."""

    def __init__(self, scene: Scene, inventory: Inventory) -> None:
        self._layer, self._inventory = scene.view_layers[0], inventory
        self._known: dict[ID | Node, bytes] = {}
        self._camera = b""
        self._still: dict[Object, Sighting] = {}  # through that camera
        owners = (scene.render, scene.view_settings, scene.display_settings, scene.eevee)
        self._scene = _joined(
            bpy.app.version_string,
            *map(self._value, (*owners, getattr(scene, "cycles", None), scene.world)),
            *map(self._value, compat.compositors_of(scene)),
            *self._settings(self._layer, _OF_A_LAYER),
        )

    def digest(self, view: FrameView) -> str:
        if view.unmeasured:
            return ""
        if self._camera != view.to_clip.tobytes():
            self._camera, self._still = view.to_clip.tobytes(), {}
        self._still |= {obj: view.sight(obj) for obj in view.still if obj not in self._still}
        shown = [*view.movers, *(self._still[obj] for obj in view.still)]
        in_view = [each for each in shown if each.in_view]
        if self._inventory.sharp and self._inventory.lit.isdisjoint(e.obj for e in in_view):
            shown = in_view
        things = sorted(self._once(each.obj) + each.shape for each in shown)
        return key_of(self._scene, self._camera, *things)

    def _once(self, owner: ID | Node) -> bytes:
        if owner not in self._known:
            self._known[owner] = _joined(*self._parts(owner))
        return self._known[owner]

    def _parts(self, owner: ID | Node) -> Iterable[object]:
        if isinstance(owner, Object):
            return self._object(owner)
        if isinstance(owner, Node):
            return self._node(owner)
        if isinstance(owner, NodeTree):
            return sorted(self._once(node) for node in owner.nodes if node.type in _OUTPUTS)
        if isinstance(owner, Image):
            return _image(owner)
        return _mesh(owner) if isinstance(owner, Mesh) else self._settings(owner)

    def _object(self, obj: Object) -> Iterator[object]:
        """All but its place and its vertices, which a sighting has."""
        yield obj.holdout_get(view_layer=self._layer), obj.indirect_only_get(view_layer=self._layer)
        yield from self._settings(obj, _OF_AN_OBJECT)
        materials = [slot.material for slot in obj.material_slots]
        yield from map(self._value, (obj.data, obj.modifiers, materials))

    def _node(self, node: Node) -> Iterator[object]:
        yield node.bl_idname, node.mute
        yield from self._settings(node)
        yield from map(self._default, (*node.inputs, *node.outputs))
        for place, socket in enumerate(node.inputs):
            for link in socket.links or ():
                if link.is_valid and not link.is_muted and link.from_node is not None:
                    source = list(link.from_node.outputs).index(link.from_socket)
                    yield place, self._once(link.from_node), source

    def _default(self, socket: NodeSocket) -> object:
        return self._value(getattr(socket, "default_value", None))

    def _settings(self, owner: bpy_struct, only: tuple[str, ...] = ("",)) -> list[object]:
        kind: type = type(owner)
        return [self._value(getattr(owner, name)) for name in _names(kind, only)]

    def _value(self, value: object) -> object:
        if isinstance(value, Object | Scene | bpy.types.VectorFont | bpy.types.Key):
            return True  # what a modifier's target, a font or a shape key does is in the vertices
        if isinstance(value, ID):
            return self._once(value)
        if isinstance(value, bpy_struct):
            return self._settings(value)
        if isinstance(value, set):
            return sorted(value)
        if isinstance(value, str) or not hasattr(value, "__len__"):
            return value
        items: Any = value  # Blender's arrays, vectors and collections share no base class
        return [self._value(each) for each in items]


@cache
def _names(kind: type, only: tuple[str, ...]) -> list[str]:
    """A type's own settings: not those of every data-block or node, nor other add-ons' groups."""
    # The stubs lack `bl_rna`.
    common = cast(Any, Node if issubclass(kind, Node) else ID).bl_rna.properties.keys()
    return [
        name
        for name, each in cast(Any, kind).bl_rna.properties.items()
        if name.startswith(only) and not name.startswith(_LEFT_OUT) and name not in common
        if not compat.is_retired(name)
        if name == "type" or each.type in ("POINTER", "COLLECTION") or not each.is_readonly
        if not (each.is_runtime and issubclass(kind, ID)) or name.startswith("cycles")
    ]


def _mesh(mesh: Mesh) -> Iterator[object]:
    yield key_of(read_all(mesh.polygons, "loop_start", kind=np.int32).tobytes())
    if mesh.has_custom_normals:
        yield key_of(read_all(mesh.corner_normals, "vector", 3).tobytes())
    if not mesh.use_auto_texspace:
        yield mesh.texspace_location[:], mesh.texspace_size[:]
    yield mesh.attributes.default_color_name, [uv.name for uv in mesh.uv_layers if uv.active_render]
    for name, attribute in sorted(mesh.attributes.items()):
        if attribute.data_type in _ATTRIBUTES and (name in _TOPOLOGY or name[0] != "."):
            typed: Any = attribute  # only its subclasses have `data`
            prop, width, kind = _ATTRIBUTES[attribute.data_type]
            values = read_all(typed.data, prop, width, kind=kind)
            yield name, attribute.domain, key_of(values.tobytes())


def _image(image: Image) -> Iterator[object]:
    loose: Any = image  # the stubs have the pixels as one number, and packed bytes as text
    yield loose.colorspace_settings.name, image.alpha_mode
    if image.is_dirty or image.source == "GENERATED":
        pixels = np.empty(len(loose.pixels), np.float32)
        loose.pixels.foreach_get(pixels)
        yield image.size[0], key_of(pixels.tobytes())
    elif image.packed_file:
        yield key_of(loose.packed_file.data)
    elif (file := Path(bpy.path.abspath(image.filepath, library=image.library))).is_file():
        yield key_of(file.read_bytes())


def _joined(*parts: object) -> bytes:
    return key_of(repr(parts).encode(errors="replace")).encode()
