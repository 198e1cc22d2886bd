"""Writes an .fbx. Blender's exporter makes snaps into ramps of a frame, so takes are added here."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.body import rotations
from .fbx_file import CLASS_MARK, Record, editing, name_of
from .fbx_textures import name_images
from .fewest import Rows, by_angles, by_arc, by_chord, kept_rows
from .model import GameModel
from .scratch import acting_on
from .tracks import Take, is_flat

_TICKS = 46_186_158_000  # a second
_LINEAR_KEY = 1 << 2 | 1 << 8 | 1 << 13 | 1 << 14
_KEY_DATA = (0.0, 0.0, 9.419963346924634e-30, 0.0)  # default tangent weights, as packed bits
_KEY_VERSION = 4008
_DEGREES_IN_A_UNIT = 120.0  # how far a quaternion's rounding is magnified as an angle


def write_fbx(path: Path, model: GameModel, takes: Sequence[Take]) -> None:
    with acting_on(model.scene, model.armature):
        bpy.ops.export_scene.fbx(
            filepath=str(path),
            apply_scale_options="FBX_SCALE_ALL",  # or the armature arrives scaled by 100
            use_mesh_modifiers=False,
            mesh_smooth_type="FACE",
            add_leaf_bones=False,
            bake_anim=False,
            path_mode="COPY",
            embed_textures=True,
        )
    takes = [replace(take, armature=take.armature.in_y_up_parent()) for take in takes]
    # Blender and three.js turn the keys' angles into quaternions, and blend those.
    kept = kept_rows(model, takes, (by_angles, by_arc, by_chord))
    with editing(path) as root:
        writer = _TakeWriter(root)
        for take, rows in zip(takes, kept, strict=True):
            writer.add_take(model, take, rows)
        writer.count_objects()
        name_images(root.child(b"Objects"))
        # Unreal takes a top node of any other name for one more root bone.
        _rename(root.child(b"Objects"), {**model.final_names, model.armature.name: "Armature"})


class _TakeWriter:
    def __init__(self, root: Record) -> None:
        self._root = root
        self._objects, self._links = root.child(b"Objects"), root.child(b"Connections")
        self._still = {each.values[0]: each for each in self._objects.children}
        self._models = {name_of(e): key for key, e in self._still.items() if e.name == b"Model"}
        self._children: dict[int, list[int]] = {}
        for link in self._links.children:
            self._children.setdefault(link.values[2], []).append(link.values[1])
        self._ids = (each for each in itertools.count(1_000_000) if each not in self._still)

    def add_take(self, model: GameModel, take: Take, kept: Rows) -> None:
        # Readers step through an FBX by frames, so the last pose holds until the next one.
        end = math.ceil(take.times[-1] * take.fps - 1e-6) / take.fps
        times = take.times if end - take.times[-1] < 1e-6 else np.append(take.times, end)
        ticks = np.floor(times * _TICKS + 1e-3).astype(np.int64)
        layer = self._add_stack(take.name, int(ticks[-1]))
        for target, prop, kind, (rows, values) in self._properties(model, take, kept):
            node = self._add_object(b"AnimationCurveNode", kind, "AnimCurveNode")
            self._link(node, layer.values[0])
            self._link(node, target, prop)
            defaults = node.add(b"Properties70")
            # X, Y and Z share their key times, which some readers take for granted.
            rows = np.union1d(rows, [len(ticks) - 1])
            values = values[np.minimum(rows, len(values) - 1)].astype(np.float32)
            for part, column in zip("XYZ" if kind in "TRS" else [kind], values.T, strict=True):
                defaults.add(b"P", "SSSSD", f"d|{part}", "Number", "", "A", float(column[0]))
                self._link(self._add_curve(ticks[rows], column), node.values[0], f"d|{part}")

    def count_objects(self) -> None:
        """Declare the new kinds of object, as Autodesk's reader expects."""
        definitions = self._root.child(b"Definitions")
        added = Counter(each.name for each in self._objects.children[len(self._still) :])
        for kind, count in added.items():
            definitions.add(b"ObjectType", "S", kind.decode()).add(b"Count", "I", count)
        definitions.child(b"Count").values[0] += added.total()

    def _properties(
        self, model: GameModel, take: Take, kept: Rows
    ) -> Iterator[tuple[int, str, str, tuple[Ints, Floats]]]:
        placements, size = {model.armature.name: take.armature, **take.bones}, model.size
        for (name, prop), rows in kept.items():
            if prop == "location":
                keys = _keys(rows, placements[name].location, size)
                yield self._models[name], "Lcl Translation", "T", keys
            elif prop == "rotation":
                angles = np.degrees(rotations.to_euler(placements[name].rotation, "XYZ"))
                keys = _keys(rows, angles, _DEGREES_IN_A_UNIT)
                yield self._models[name], "Lcl Rotation", "R", keys
            elif prop == "scale":
                yield self._models[name], "Lcl Scaling", "S", _keys(rows, placements[name].scale, 1)
            else:
                for channel in self._shape_channels(self._models[model.meshes[name].name]):
                    percents = 100 * take.shapes[name][name_of(self._still[channel])][:, None]
                    yield channel, "DeformPercent", "DeformPercent", _keys(rows, percents, 100)

    def _shape_channels(self, mesh: int) -> list[int]:
        found = [mesh]
        for kind in ("Mesh", "BlendShape", "BlendShapeChannel"):
            below = (child for each in found for child in self._children.get(each, ()))
            found = [each for each in below if self._still[each].values[2] == kind]
        return found

    def _add_stack(self, name: str, end: int) -> Record:
        stack = self._add_object(b"AnimationStack", name, "AnimStack")
        properties = stack.add(b"Properties70")
        for kind in ("Local", "Reference"):  # ufbx takes a clip with no start to be 0 s long
            for label, ticks in (("Start", 0), ("Stop", end)):
                properties.add(b"P", "SSSSL", kind + label, "KTime", "Time", "", ticks)
        layer = self._add_object(b"AnimationLayer", name, "AnimLayer")
        self._link(layer, stack.values[0])
        listed = self._root.child(b"Takes").add(b"Take", "S", name)
        listed.add(b"FileName", "S", f"{name}.tak")
        for span in (b"LocalTime", b"ReferenceTime"):
            listed.add(span, "LL", 0, end)
        return layer

    def _add_curve(self, ticks: Ints, values: Floats) -> Record:
        curve = self._add_object(b"AnimationCurve", "", "AnimCurve")
        curve.add(b"Default", "D", float(values[0]))
        curve.add(b"KeyVer", "I", _KEY_VERSION)
        curve.add(b"KeyTime", "l", ticks)
        curve.add(b"KeyValueFloat", "f", values)
        curve.add(b"KeyAttrFlags", "i", [_LINEAR_KEY])
        curve.add(b"KeyAttrDataFloat", "f", _KEY_DATA)
        curve.add(b"KeyAttrRefCount", "i", [len(ticks)])
        return curve

    def _add_object(self, kind: bytes, name: str, label: str) -> Record:
        return self._objects.add(kind, "LSS", next(self._ids), name + CLASS_MARK + label, "")

    def _link(self, child: Record, parent: int, prop: str = "") -> None:
        if prop:
            self._links.add(b"C", "SLLS", "OP", child.values[0], parent, prop)
        else:
            self._links.add(b"C", "SLL", "OO", child.values[0], parent)


def _keys(rows: Ints, values: Floats, size: float) -> tuple[Ints, Floats]:
    return (rows[:1], values[:1]) if is_flat(values, values[0], size) else (rows, values)


def _rename(objects: Record, final_names: Mapping[str, str]) -> None:
    for record in objects.children:
        name, _, label = record.values[1].partition(CLASS_MARK)
        if name in final_names:
            record.values[1] = final_names[name] + CLASS_MARK + label
