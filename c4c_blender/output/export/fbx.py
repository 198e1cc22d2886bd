"""Writes an .fbx. Blender's exporter makes snaps into ramps of a frame, so takes are added here."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.body import rotations
from .fbx_file import CLASS_MARK, FbxFile, Record, array, name_of, number, number_of, text, text_of
from .fbx_textures import name_images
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
    file = FbxFile(path.read_bytes())
    writer = _TakeWriter(file.root)
    for take in takes:
        writer.add_take(model, take)
    writer.count_objects()
    name_images(file.root.child(b"Objects"))
    _rename(file.root.child(b"Objects"), model.final_names)
    path.write_bytes(file.to_bytes())


class _TakeWriter:
    def __init__(self, root: Record) -> None:
        self._root = root
        self._objects, self._links = root.child(b"Objects"), root.child(b"Connections")
        self._still = {each.values[0]: each for each in self._objects.children}
        self._models = {name_of(e): key for key, e in self._still.items() if e.name == b"Model"}
        self._children: dict[bytes, list[bytes]] = {}
        for link in self._links.children:
            self._children.setdefault(link.values[2], []).append(link.values[1])
        ids = (number(b"L", each) for each in itertools.count(1_000_000))
        self._ids = (each for each in ids if each not in self._still)

    def add_take(self, model: GameModel, take: Take) -> None:
        # Readers step through an FBX by frames, so the last pose holds until the next one.
        end = math.ceil(take.times[-1] * take.fps - 1e-6) / take.fps
        times = take.times if end - take.times[-1] < 1e-6 else np.append(take.times, end)
        ticks = np.floor(times * _TICKS + 1e-3)
        layer = self._add_stack(take.name, int(ticks[-1]))
        for target, prop, kind, values, size in self._properties(model, take):
            node = self._add_object(b"AnimationCurveNode", kind, "AnimCurveNode")
            self._link(node, layer.values[0])
            self._link(node, target, prop)
            defaults = node.add(b"Properties70")
            keys, values = _keys(ticks, values, size)
            for part, column in zip("XYZ" if kind in "TRS" else [kind], values.T, strict=True):
                labels = map(text, (f"d|{part}", "Number", "", "A"))
                defaults.add(b"P", *labels, number(b"D", column[0]))
                self._link(self._add_curve(keys, column), node.values[0], f"d|{part}")

    def count_objects(self) -> None:
        """Declare the new kinds of object, as Autodesk's reader expects."""
        definitions = self._root.child(b"Definitions")
        added = Counter(each.name for each in self._objects.children[len(self._still) :])
        for kind, count in added.items():
            definitions.add(b"ObjectType", text(kind.decode())).add(b"Count", number(b"I", count))
        total = definitions.child(b"Count").values
        total[0] = number(b"I", number_of(total[0]) + added.total())

    def _properties(
        self, model: GameModel, take: Take
    ) -> Iterator[tuple[bytes, str, str, Floats, float]]:
        size = model.size
        placements = dict(take.bones)
        if model.moves_armature:
            placements[model.armature.name] = take.armature.in_y_up_parent()
        for name, placement in placements.items():
            angles = np.degrees(rotations.to_euler(placement.rotation, "XYZ"))
            yield self._models[name], "Lcl Translation", "T", placement.location, size
            yield self._models[name], "Lcl Rotation", "R", angles, _DEGREES_IN_A_UNIT
            yield self._models[name], "Lcl Scaling", "S", placement.scale, 1.0
        for name, shapes in take.shapes.items():
            for channel in self._shape_channels(self._models[model.meshes[name].name]):
                percents = 100 * shapes[name_of(self._still[channel])][:, None]
                yield channel, "DeformPercent", "DeformPercent", percents, 100.0

    def _shape_channels(self, mesh: bytes) -> list[bytes]:
        found = [mesh]
        for kind in ("Mesh", "BlendShape", "BlendShapeChannel"):
            below = (child for each in found for child in self._children.get(each, ()))
            found = [each for each in below if text_of(self._still[each].values[2]) == kind]
        return found

    def _add_stack(self, name: str, end: int) -> Record:
        stack = self._add_object(b"AnimationStack", name, "AnimStack")
        properties = stack.add(b"Properties70")
        for label in ("LocalStop", "ReferenceStop"):
            properties.add(b"P", *map(text, (label, "KTime", "Time", "")), number(b"L", end))
        layer = self._add_object(b"AnimationLayer", name, "AnimLayer")
        self._link(layer, stack.values[0])
        listed = self._root.child(b"Takes").add(b"Take", text(name))
        listed.add(b"FileName", text(f"{name}.tak"))
        for span in (b"LocalTime", b"ReferenceTime"):
            listed.add(span, number(b"L", 0), number(b"L", end))
        return layer

    def _add_curve(self, ticks: Floats, values: Floats) -> Record:
        curve = self._add_object(b"AnimationCurve", "", "AnimCurve")
        curve.add(b"Default", number(b"D", values[0]))
        curve.add(b"KeyVer", number(b"I", _KEY_VERSION))
        curve.add(b"KeyTime", array(ticks, "int64"))
        curve.add(b"KeyValueFloat", array(values, "float32"))
        curve.add(b"KeyAttrFlags", array([_LINEAR_KEY], "int32"))
        curve.add(b"KeyAttrDataFloat", array(_KEY_DATA, "float32"))
        curve.add(b"KeyAttrRefCount", array([len(ticks)], "int32"))
        return curve

    def _add_object(self, kind: bytes, name: str, label: str) -> Record:
        values = next(self._ids), text(name + CLASS_MARK + label), text("")
        return self._objects.add(kind, *values, is_block=True)

    def _link(self, child: Record, parent: bytes, prop: str = "") -> None:
        link = self._links.add(b"C", text("OP" if prop else "OO"), child.values[0], parent)
        link.values += [text(prop)] if prop else []


def _keys(ticks: Floats, values: Floats, size: float) -> tuple[Floats, Floats]:
    """X, Y and Z share their key times, which some readers take for granted."""
    if len(ticks) > 2 and is_flat(values, values[0], size):
        return ticks[[0, -1]], values[[0, 0]]
    return ticks, np.concatenate([values, values[-1:]])[: len(ticks)]


def _rename(objects: Record, final_names: Mapping[str, str]) -> None:
    for record in objects.children:
        name, _, label = text_of(record.values[1]).partition(CLASS_MARK)
        if name in final_names:
            record.values[1] = text(final_names[name] + CLASS_MARK + label)
