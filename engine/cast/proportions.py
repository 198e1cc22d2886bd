"""A model made slimmer or stouter, shorter or taller. Its head, hands and feet keep their shape."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..body.face import Face
from ..body.links import outward_of
from ..body.skeleton import Bone, Skeleton
from .mesh import Piece
from .model import Model, with_skin
from .solids import rotation, unit

_STOUTEST, _SLIMMEST, _TALLEST = 1.17, 0.84, 1.17
_LIMB_GIRTH = 1.3  # as a power of the trunk's width
_BELLY = np.array([0.26, 0.42, 0.0])  # what the stoutest gains at the waist, across and in depth
_ARMS_OUT = 11.0  # degrees, to clear that
_LIMBS = ("arm", "forearm", "leg", "shin")
_TRUNK = ("hips", "torso", "drape.front", "drape.back", "drape.spine")


def proportioned(model: Model, build: float, stature: float, height: float | None) -> Model:
    """A body with no legs is all head, and takes only a height."""
    if model.bone_map.legs and (build or stature):
        build = min(max(build, -1.0), 1.3)  # a body may have a build of its own, under that
        wide = (_STOUTEST if build > 0 else 1 / _SLIMMEST) ** build
        model = _with_belly(model, build) if build > 0 and model.bone_map.legs == 2 else model
        scales = {
            bone.name: _scale(bone, wide, _TALLEST**stature, model.bone_map.legs)
            for bone in model.skeleton.bones
        }
        model = _warped(model, scales)
    if height:
        size = height / model.height
        model = _warped(model, {bone.name: size * np.eye(3) for bone in model.skeleton.bones})
        controls = (
            it.mapped(lambda table: table * size) if it.prop == "location" else it
            for it in model.face.controls
        )
        model = replace(model, face=Face(tuple(controls)), outline=model.outline * size)
    return model


def _with_belly(model: Model, build: float) -> Model:
    joints = {bone.name: bone.head for bone in model.skeleton.bones}
    waist, reach = joints["torso"], 0.62 * (joints["head"][2] - joints["hips"][2])

    def swollen(piece: Piece) -> Piece:
        offsets = piece.mesh.points - waist
        on_trunk = sum(it for name, it in piece.weights.items() if _stem(name) in _TRUNK)
        heights = offsets[:, 2:] / reach
        gain = build * _BELLY * np.reshape(on_trunk, (-1, 1)) * np.exp(-(heights**2))
        normals = piece.mesh.normals / (1 + gain)
        normals[:, 2:] += 2 * heights / reach * (normals * offsets * gain).sum(1, keepdims=True)
        mesh = replace(piece.mesh, points=waist + offsets * (1 + gain), normals=unit(normals))
        return Piece(mesh, piece.weights)

    turns: dict[str, Floats] = {}
    for bone in model.skeleton.bones:
        out = rotation((0.0, -build * _ARMS_OUT * outward_of(bone.name), 0.0))
        turns[bone.name] = (
            out if _stem(bone.name) == "arm" else turns.get(bone.parent or "", np.eye(3))
        )
    return _warped(replace(model, body=swollen(model.body), details=swollen(model.details)), turns)


def _stem(bone: str) -> str:
    return bone.removesuffix(".L").removesuffix(".R")


def _scale(bone: Bone, wide: float, tall: float, legs: int) -> Floats:
    stem, axes = _stem(bone.name), bone.rest[:3, :3]
    if stem in _LIMBS:
        girth = wide**_LIMB_GIRTH
        return np.asarray(axes @ np.diag([girth, tall, girth]) @ axes.T)
    if stem in _TRUNK:
        return np.diag([wide, wide, tall] if legs < 4 else [wide**1.8, 1.0, wide**1.4])
    return np.eye(3)


def _warped(model: Model, scales: Mapping[str, Floats]) -> Model:
    """Each bone scales or turns its skin about its joint, and carries the joints below it."""
    old = {bone.name: bone.head for bone in model.skeleton.bones}
    new: dict[str, Floats] = {}
    for bone in model.skeleton.bones:
        above = bone.parent
        new[bone.name] = (
            new[above] + scales[above] @ (bone.head - old[above]) if above else bone.head
        )
    if "foot.L" in old:  # back onto the floor
        sunk = (scales["foot.L"] @ old["foot.L"] - new["foot.L"]) * (0.0, 0.0, 1.0)
        new = {name: joint + sunk * (name != "root") for name, joint in new.items()}

    def moved(piece: Piece) -> Piece:
        points, normals = np.zeros_like(piece.mesh.points), np.zeros_like(piece.mesh.points)
        for name, weights in piece.weights.items():
            rows = np.flatnonzero(weights)
            offsets, shares = piece.mesh.points[rows] - old[name], weights[rows, None]
            points[rows] += shares * (new[name] + offsets @ scales[name].T)
            normals[rows] += shares * (piece.mesh.normals[rows] @ np.linalg.inv(scales[name]))
        return Piece(replace(piece.mesh, points=points, normals=unit(normals)), piece.weights)

    bones = []
    for bone in model.skeleton.bones:
        rest, along = bone.rest.copy(), scales[bone.name] @ bone.rest[:3, 1]
        left, _, right = np.linalg.svd(scales[bone.name])
        rest[:3, :3], rest[:3, 3] = left @ right @ rest[:3, :3], new[bone.name]  # its turn alone
        bones.append(replace(bone, rest=rest, length=bone.length * float(np.linalg.norm(along))))
    body = moved(model.body)
    return replace(
        model,
        skeleton=Skeleton(tuple(with_skin(bones, body))),
        body=body,
        details=moved(model.details),
        height=new["head"][2] + scales["head"][2, 2] * (model.height - old["head"][2]),
    )
