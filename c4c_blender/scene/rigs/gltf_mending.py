"""Mends what Blender's glTF importer would lose from a file or get wrong, a VRM above all."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from bpy.types import Object

from ..typed import custom_properties

Tree = dict[str, Any]

NO_CLIP = "c4c no clip"
_USES = "c4c_shape_uses"  # on a mesh: for a shape key, the expression that is made of it


def mend(tree: Tree, folder: Path) -> bool:
    """Whether anything was changed. Files that it names are then named in full, from `folder`."""
    changed = False
    for mesh in tree.get("meshes", ()):
        extras = (each.get("extras", {}) for each in mesh["primitives"])
        names = next((it["targetNames"] for it in extras if "targetNames" in it), None)
        if names and "targetNames" not in mesh.setdefault("extras", {}):
            mesh["extras"]["targetNames"], changed = names, True
    for mesh, number, use in _expressions(tree):
        extras = mesh.setdefault("extras", {})
        count = len(mesh["primitives"][0].get("targets", ()))
        names = extras.setdefault("targetNames", [f"target_{it}" for it in range(count)])
        if number < len(names):
            extras.setdefault(_USES, {}).setdefault(names[number][:63], use)
            changed = True
    if tree.get("animations"):
        # The importer plays the first clip, over the pose that the others count on and do not key.
        tree["animations"].insert(0, {"name": NO_CLIP, "channels": [], "samplers": []})
        changed = True
    for each in (*tree.get("buffers", ()), *tree.get("images", ())) if changed else ():
        if not each.get("uri", "data:").startswith("data:"):
            each["uri"] = quote((folder / unquote(each["uri"])).as_posix())
    return changed


def is_vrm_0(tree: Tree) -> bool:
    """Its character faces -Z, where every other glTF's faces +Z."""
    return "VRM" in tree.get("extensions", {})


def uses_of_shapes(mesh: Object) -> dict[str, str]:
    uses = custom_properties(mesh.data).get(_USES, {}) if mesh.data else {}
    return {name: str(use) for name, use in uses.items()} if hasattr(uses, "items") else {}


def _expressions(tree: Tree) -> Iterator[tuple[Tree, int, str]]:
    """Each preset's meshes and shapes."""
    extensions, meshes = tree.get("extensions", {}), tree.get("meshes", ())
    for group in extensions.get("VRM", {}).get("blendShapeMaster", {}).get("blendShapeGroups", ()):
        use = group.get("presetName", "unknown").replace("unknown", group.get("name", ""))
        yield from ((meshes[it["mesh"]], it["index"], use) for it in group.get("binds", ()))
    presets = extensions.get("VRMC_vrm", {}).get("expressions", {}).get("preset", {})
    for use, preset in presets.items():
        for bind in preset.get("morphTargetBinds", ()):
            yield meshes[tree["nodes"][bind["node"]]["mesh"]], bind["index"], use
