"""The nodes that a material really uses, and the pictures among them that cannot be read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import cast

import bpy
from bpy.types import Image, Material, Node, NodeTree, Object

from ..engine.problems import Problem, warning
from ..engine.suggest import quote
from . import compat

# How a whole file of each kind starts, and what it has near its end.
_ENDINGS = {b"\x89PNG": b"IEND", b"\xff\xd8\xff": b"\xff\xd9"}


def materials_of(things: Iterable[Object]) -> dict[Material, Object]:
    """Each with one of the objects that wear it."""
    return {slot.material: it for it in things for slot in it.material_slots if slot.material}


def nodes_in_use(material: Material) -> list[Node]:
    """Those that feed its output, also inside groups."""
    tree = material.node_tree if compat.uses_nodes(material) else None
    found = _outputs(tree) if tree else []
    for node in found:
        links = (link for socket in node.inputs for link in socket.links if not link.is_muted)
        inner = _outputs(group) if (group := getattr(node, "node_tree", None)) else []
        found += {it: None for it in (*(e.from_node for e in links), *inner) if it not in found}
    return [node for node in found if not node.mute]


def _outputs(tree: NodeTree) -> list[Node]:
    ends = (node for node in tree.nodes if node.type in ("OUTPUT_MATERIAL", "GROUP_OUTPUT"))
    return [node for node in ends if getattr(node, "is_active_output", True)]


def unreadable_textures(things: Iterable[Object]) -> Iterator[Problem]:
    images = {
        image: thing
        for material, thing in materials_of(things).items()
        for node in nodes_in_use(material)
        if isinstance(image := getattr(node, "image", None), Image)
    }
    for image, thing in images.items():
        if fault := _fault_of(image):
            name = "/".join(PureWindowsPath(image.filepath.lstrip("/")).parts[-2:]) or image.name
            says = f"the texture `{name}` of {quote(thing.name)} {fault}"
            fix = "put a whole copy there, or use File > External Data > Find Missing Files"
            yield warning("texture", says, fix)


def _fault_of(image: Image) -> str:
    if image.source != "FILE" or image.is_dirty:
        return ""
    if image.packed_file is not None:
        data = cast(bytes, image.packed_file.data)
    else:
        try:
            data = Path(bpy.path.abspath(image.filepath, library=image.library)).read_bytes()
        except OSError:
            return "is missing"
    # Blender shows what there is of some files that were cut short, and an engine may not.
    cut = any(data.startswith(start) and end not in data[-4096:] for start, end in _ENDINGS.items())
    return "is damaged or cut short" if cut or not image.size[0] else ""
