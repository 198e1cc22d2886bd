"""Writes a .glb. The clips are added here: the exporter rounds lengths and splits off faces."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats, Ints
from ...engine.body import rotations
from ...engine.files.glb import join_glb, split_glb
from ...scene.timing import metres_per_unit
from .fewest import Rows, by_arc, by_chord, kept_rows
from .model import GameModel
from .tracks import NOISE, Y_UP, Placement, Take, is_flat

_FLOAT = 5126
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}


def write_glb(path: Path, model: GameModel, takes: Sequence[Take]) -> None:
    if (metres := metres_per_unit(model.scene)) != 1:  # the exporter takes a unit for a metre
        model.armature.matrix_basis = Matrix.Scale(metres, 4) @ model.armature.matrix_basis
        takes = [replace(take, armature=take.armature.scaled(metres)) for take in takes]
    _write_model(path, model)
    glb = _Glb(path.read_bytes())
    kept = kept_rows(model, takes, (by_arc, by_chord))
    glb.tree["animations"] = [_animation(glb, model, *e) for e in zip(takes, kept, strict=True)]
    for kind in ("scenes", "nodes", "meshes", "skins", "materials"):
        for entry in glb.tree.get(kind, ()):
            if entry.get("name") in model.final_names:
                entry["name"] = model.final_names[entry["name"]]
    path.write_bytes(glb.to_bytes())


def _write_model(path: Path, model: GameModel) -> None:
    # The exporter makes its scene the window's, so the model visits the one that is there.
    context = bpy.context
    window = context.window or bpy.data.window_managers[0].windows[0]
    window.scene.collection.children.link(model.collection)
    try:
        with context.temp_override(
            window=window, scene=window.scene, view_layer=window.view_layer, active_object=None
        ):
            bpy.ops.export_scene.gltf(
                filepath=str(path),
                export_format="GLB",
                collection=model.collection.name,
                use_active_scene=True,
                export_animations=False,
                export_current_frame=True,
            )
    finally:
        window.scene.collection.children.unlink(model.collection)


class _Glb:
    def __init__(self, data: bytes) -> None:
        self.tree, binary = split_glb(data)
        self._binary = bytearray(binary)
        self._keys_start = len(self._binary)  # all keys are in one more buffer view, from here
        self._accessors: dict[tuple[bytes, int, bool], int] = {}

    def accessor(self, values: Floats, is_time: bool = False) -> int:
        """The index of an accessor with these rows. Equal ones are stored once."""
        rows = values.astype("<f4").reshape(len(values), -1)
        key = rows.tobytes(), rows.shape[1], is_time
        if key not in self._accessors:
            view = len(self.tree.setdefault("bufferViews", []))
            place = {"bufferView": view, "byteOffset": len(self._binary) - self._keys_start}
            accessors = self.tree.setdefault("accessors", [])
            limits = {"min": [float(rows.min())], "max": [float(rows.max())]} if is_time else {}
            shape = {"componentType": _FLOAT, "count": len(rows), "type": _TYPES[rows.shape[1]]}
            self._accessors[key] = len(accessors)
            accessors.append({**place, **shape, **limits})
            self._binary += key[0]
        return self._accessors[key]

    def to_bytes(self) -> bytes:
        keys = {"byteOffset": self._keys_start, "byteLength": len(self._binary) - self._keys_start}
        self.tree["bufferViews"].append({"buffer": 0, **keys})
        self.tree["buffers"] = [{"byteLength": len(self._binary)}]
        return join_glb(self.tree, self._binary)


def _animation(glb: _Glb, model: GameModel, take: Take, kept: Rows) -> dict[str, object]:
    channels = []
    samplers: dict[tuple[int, int, bool], int] = {}
    for node, path, rows, values, size in _channels(glb, model, take, kept):
        times, values, steps = _keys(take, rows, values, size)
        output = glb.accessor(values.ravel() if path == "weights" else values)
        sampler = glb.accessor(_rounded_down(times), is_time=True), output, steps
        index = samplers.setdefault(sampler, len(samplers))
        channels.append({"sampler": index, "target": {"node": node, "path": path}})
    listed = [
        {"input": clock, "output": output, "interpolation": "STEP" if steps else "LINEAR"}
        for clock, output, steps in samplers
    ]
    return {"name": take.name, "channels": channels, "samplers": listed, "extras": take.notes}


def _channels(
    glb: _Glb, model: GameModel, take: Take, kept: Rows
) -> Iterator[tuple[int, str, Ints, Floats, float]]:
    """Those that do not move as well, so that nothing is left from another clip."""
    nodes = {node.get("name"): index for index, node in enumerate(glb.tree["nodes"])}
    size = model.size
    placements = {
        name: placement if model.parents[name] else placement.in_y_up_parent()
        for name, placement in take.bones.items()
    }
    placements[model.armature.name] = _with_y_up_axes(take.armature.in_y_up_parent())
    for (name, prop), rows in kept.items():
        if prop == "location":
            yield nodes[name], "translation", rows, placements[name].location, size
        elif prop == "rotation":
            yield nodes[name], prop, rows, placements[name].rotation[:, [1, 2, 3, 0]], 1.0
        elif prop == "scale":
            yield nodes[name], prop, rows, placements[name].scale, 1.0
        elif (index := nodes.get(model.meshes[name].name)) is not None:
            node = glb.tree["nodes"][index]
            extras = glb.tree["meshes"][node["mesh"]].get("extras", {}) if "mesh" in node else {}
            if weights := [take.shapes[name][key] for key in extras.get("targetNames", ())]:
                yield index, "weights", rows, np.stack(weights, 1), 1.0


def _with_y_up_axes(placement: Placement) -> Placement:
    """The exporter turns an object's own axes too, though not a bone's."""
    rotation = rotations.multiply(placement.rotation, rotations.inverse(Y_UP))
    return replace(placement, rotation=rotation, scale=placement.scale[:, [0, 2, 1]])


def _keys(take: Take, rows: Ints, values: Floats, size: float) -> tuple[Floats, Floats, bool]:
    """True steps where a property changes only by snaps; each clip's channels span all of it."""
    ends = np.unique([0, len(take.times) - 1])
    snaps = take.snaps & (np.abs(values - np.roll(values, 1, axis=0)).max(axis=1) > NOISE * size)
    steps = np.append(0, np.flatnonzero(snaps))
    if is_flat(values, values[0], size):
        return take.times[ends], values[np.zeros_like(ends)], False
    stepped = is_flat(values, values[steps[np.cumsum(snaps)]], size)
    rows = np.union1d(steps, ends) if stepped else rows
    return take.times[rows], values[rows], stepped


def _rounded_down(times: Floats) -> Floats:
    """As float32, never later: a player that asks for a snap's own time must get the new pose."""
    near = times.astype(np.float32)
    return np.where(near > times, np.nextafter(near, np.float32(0)), near)
