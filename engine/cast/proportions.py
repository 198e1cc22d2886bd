"""A model made slimmer or stouter, shorter or taller. Its head, hands and feet keep their shape."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..body.face import Face
from ..body.skeleton import Bone, Skeleton
from .mesh import Piece
from .model import Model, with_skin
from .solids import unit

_STOUTEST, _SLIMMEST, _TALLEST = 1.32, 0.82, 1.17
_LIMB_GIRTH, _BELLY = 0.75, 1.35  # as powers of the trunk's width
_LIMBS = ("arm", "forearm", "leg", "shin")
_TRUNK = ("hips", "torso", "drape.front", "drape.back")


def proportioned(model: Model, build: float, stature: float, height: float | None) -> Model:
    """A body with no legs is all head, and takes only a height."""
    if model.bone_map.legs and (build or stature):
        wide = (_STOUTEST if build > 0 else 1 / _SLIMMEST) ** min(build, 1.5)
        scales = {
            bone.name: _scale(bone, wide, _TALLEST**stature, model.bone_map.legs)
            for bone in model.skeleton.bones
        }
        model = _warped(model, scales)
    if height:
        size = height / model.height
        model = _warped(model, {bone.name: size * np.eye(3) for bone in model.skeleton.bones})
        controls = (
            replace(it, poses=it.poses * size) if it.prop == "location" else it
            for it in model.face.controls
        )
        model = replace(model, face=Face(tuple(controls)), outline=model.outline * size)
    return model


def _scale(bone: Bone, wide: float, tall: float, legs: int) -> Floats:
    stem, axes = bone.name.removesuffix(".L").removesuffix(".R"), bone.rest[:3, :3]
    if stem in _LIMBS:
        girth = wide**_LIMB_GIRTH
        return np.asarray(axes @ np.diag([girth, tall, girth]) @ axes.T)
    if stem in _TRUNK:
        return np.diag([wide, wide**_BELLY, tall] if legs < 4 else [wide, 1.0, wide**_LIMB_GIRTH])
    return np.eye(3)


def _warped(model: Model, scales: Mapping[str, Floats]) -> Model:
    """Each bone scales its skin about its joint, and carries the joints that hang from it."""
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
        rest[:3, 3] = new[bone.name]
        bones.append(replace(bone, rest=rest, length=bone.length * float(np.linalg.norm(along))))
    body = moved(model.body)
    return replace(
        model,
        skeleton=Skeleton(tuple(with_skin(bones, body))),
        body=body,
        details=moved(model.details),
        height=new["head"][2] + scales["head"][2, 2] * (model.height - old["head"][2]),
    )
