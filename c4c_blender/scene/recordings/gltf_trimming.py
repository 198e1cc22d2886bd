"""Cuts a glTF down to what one clip needs, and gives a skin to joints that have none."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from ...engine.body.matching.names import kind_of_clip
from ...engine.files.inputs import note_input
from ..rigs.gltf_mending import NO_CLIP, Tree

_LOOKS = ("materials", "textures", "images", "samplers", "cameras")
_GEOMETRY = ("POSITION", "JOINTS", "WEIGHTS")
_FEWEST_JOINTS = 4


def clip_names(tree: Tree) -> list[str]:
    """In the file's order, and no two the same."""
    names: dict[str, None] = {}
    for number, clip in enumerate(tree.get("animations", ()), 1):
        name = str(clip.get("name") or f"Animation {number}")
        names[f"{name} {number}" if name in names else name] = None
    return list(names)


def trim(tree: Tree, wanted: Sequence[str], folder: Path) -> dict[str, str]:
    """Returns, for the NLA track that each wanted clip will be on, that clip's name."""
    clips = dict(zip(clip_names(tree), tree.get("animations", ()), strict=True))
    if not tree.get("skins"):
        _add_skins(tree)
    # The matcher learns from these how the body stands and which way it goes.
    telling = {kind_of_clip(it): it for it in sorted(clips, key=len, reverse=True)}
    kept = dict.fromkeys(
        [*wanted, *(it for kind, it in telling.items() if kind not in ("", "other"))]
    )
    tracks = {name: f"{kind_of_clip(name) or 'clip'} {at}" for at, name in enumerate(kept)}
    for name, track in tracks.items():
        moving = [it for it in clips[name]["channels"] if it["target"]["path"] != "weights"]
        clips[name] |= {"name": track.replace("other", "pose"), "channels": moving}
    # The importer plays the first clip, over the pose that the others count on and do not key.
    empty = {"name": NO_CLIP, "channels": [], "samplers": []}
    tree["animations"] = [empty, *(clips[it] for it in kept)]
    _strip_looks(tree)
    for buffer in tree.get("buffers", ()):
        if not buffer.get("uri", "data:").startswith("data:"):
            note_input(file := folder / unquote(buffer["uri"]))
            buffer["uri"] = quote(file.as_posix())
    return {clips[name]["name"]: name for name in wanted}


def _strip_looks(tree: Tree) -> None:
    for name in _LOOKS:
        tree.pop(name, None)
    for node in tree.get("nodes", ()):
        for name in ("camera", "weights"):
            node.pop(name, None)
    for mesh in tree.get("meshes", ()):
        mesh.pop("weights", None)
        for piece in mesh["primitives"]:
            piece.pop("material", None)
            piece.pop("targets", None)
            piece.get("extensions", {}).pop("KHR_materials_variants", None)
            if not piece.get("extensions"):  # a packed mesh is unpacked whole
                given = piece["attributes"].items()
                piece["attributes"] = {it: at for it, at in given if it.startswith(_GEOMETRY)}


def _add_skins(tree: Tree) -> None:
    """The importer makes bones only of a skin's joints. Any tree of keyed nodes is a skeleton."""
    nodes, clips = tree.get("nodes", ()), tree.get("animations", ())
    keyed = {it["target"].get("node") for clip in clips for it in clip["channels"]}
    keyed -= {at for at, it in enumerate(nodes) if "mesh" in it}  # loose pieces are no joints
    below = {it for node in nodes for it in node.get("children", ())}
    for top in sorted(set(range(len(nodes))) - below):
        family = [top]
        for node in family:
            family += nodes[node].get("children", ())
            if len(family) > len(nodes):
                raise ValueError("its nodes form a loop")
        if len(keyed.intersection(family)) >= _FEWEST_JOINTS:
            tree.setdefault("skins", []).append({"joints": family})
