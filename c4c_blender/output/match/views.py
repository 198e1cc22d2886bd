"""The body as it stands, from four sides, with its skin tinted and its bones on top."""

from __future__ import annotations

import numpy as np
from bpy.types import Object

from ...engine.arrays import Floats
from ...engine.body.diagram import INK, arrow, carriers, colour_of, sticks_of
from ...engine.body.rig import Rig
from ...engine.body.rotations import norm, unit
from ...scene.measure import transformed
from ..pictures import Picture
from .raster import nearest_triangles
from .surface import rest_surface

SIDE = 480
# Degrees round to the body's left, and up.
_VIEWS = {"Front": (0, 0), "Left side": (90, 0), "Top": (0, 90), "Three-quarter": (40, 22)}
_FINE = 2  # samples along a pixel's side
_FILL = 0.86
_MOST_ZOOM = 1.6  # of one view against another
_STICK = 4.5  # pixels
_BACKDROP, _FLOOR, _BARE = (1.0, 1.0, 1.0), (0.91, 0.9, 0.87), (0.86, 0.86, 0.87)
_OWN_TINT, _RIDING_TINT = 0.62, 0.2
_LIGHT = unit(np.array([-0.35, 0.5, 0.8]))


def views_of(armature: Object, rig: Rig) -> dict[str, Picture]:
    figure = _Figure(armature, rig)
    axes = {name: _axes(*np.radians(angles)) for name, angles in _VIEWS.items()}
    sizes = {name: np.ptp(figure.points @ it[:2].T, axis=0).max() for name, it in axes.items()}
    least = max(sizes.values()) / _MOST_ZOOM
    return {name: figure.seen(axes[name], max(sizes[name], least)) for name in _VIEWS}


class _Figure:
    """All in body space."""

    def __init__(self, armature: Object, rig: Rig) -> None:
        to_body = np.linalg.inv(rig.to_rest)
        numbers = {bone.name: number for number, bone in enumerate(rig.skeleton.bones)}
        corners, owners = rest_surface(armature, numbers)
        self.skin, self.tints = transformed(corners, to_body), _tints(rig)[owners]
        self.sticks = sticks_of(rig.skeleton, rig.bone_map)
        bones = [rig.skeleton.bones[numbers[name]] for name in self.sticks.bones]
        ends = [bone.tail for bone in bones]
        if len(corners):  # skin shows where a last bone ends better than its tail does
            ends = [
                it.head + 1.5 * (it.skin - it.head).sum(axis=0) / max(len(it.skin), 1)
                for it in bones
            ]
        self.joints = transformed(np.array([*(bone.head for bone in bones), *ends]), to_body)
        drawn = np.concatenate([self.joints[: len(bones)], self.joints[self.sticks.ends]])
        # A stray control far from the body must not shrink the picture.
        framed = drawn[np.tile(self.sticks.chains > 0, 2)] if len(corners) else drawn
        body = np.concatenate([self.skin.reshape(-1, 3), framed])
        size = max(float(np.ptp(body, axis=0).max()), 1e-9)
        start = np.array([0, body[:, 1].min() - 0.03 * size, 0])
        self.arrow = arrow(start, np.array([0, -0.16 * size, 0]), np.array([0.0, 0.0, 1.0]))
        self.points = np.concatenate([body, self.arrow.reshape(-1, 3)])

    def seen(self, axes: Floats, size: float) -> Picture:
        side, turned = SIDE * _FINE, self.points @ axes.T
        middle, depth = (turned.min(axis=0) + turned.max(axis=0)) / 2, np.ptp(turned[:, 2])

        def flat(points: Floats) -> Floats:
            return np.asarray((points @ axes.T - middle) * _FILL * side / size + side / 2)

        canvas = np.full((side, side, 3), _bytes(np.array(_BACKDROP)))
        if axes[1, 2] > 0.999:  # a level view
            canvas[: max(round(flat(np.zeros(3))[1]), 0)] = _bytes(np.array(_FLOOR))

        def paint(corners: Floats, colours: Floats, nearness: Floats | None = None) -> None:
            level = np.zeros(corners.shape[:2])  # of equals, the last one wins
            corners = corners[..., :2]
            shown = nearest_triangles(corners, level if nearness is None else nearness, side)
            canvas[shown >= 0] = _bytes(colours)[shown[shown >= 0]]

        skin = self.skin @ axes.T
        normals = np.cross(skin[:, 1] - skin[:, 0], skin[:, 2] - skin[:, 0])
        normals *= (np.sign(normals[:, 2]) / np.maximum(norm(normals), 1e-30))[:, None]
        light = 0.66 + 0.36 * (normals @ _LIGHT).clip(0)
        paint(
            flat(self.skin), self.tints * light[:, None], (skin[..., 2] - middle[2]) / depth + 0.5
        )
        paint(flat(self.arrow), np.tile(INK, (len(self.arrow), 1)))
        paint(*self.sticks.triangles(flat(self.joints), _STICK * _FINE))
        samples = (
            canvas[y::_FINE, x::_FINE].astype(np.uint16) for y, x in np.ndindex(_FINE, _FINE)
        )
        picture = np.full((SIDE, SIDE, 4), 255, np.uint8)
        picture[..., :3] = sum(samples) // _FINE**2
        return picture


def _tints(rig: Rig) -> Floats:
    """A colour for the skin of each bone, and a last one for skin that no bone moves."""
    chains = carriers(rig.skeleton, rig.bone_map)
    mechanisms = {bone.name for bone in rig.skeleton.bones if bone.mechanism}
    tints = np.tile(_BARE, (len(rig.skeleton.bones) + 1, 1))
    for tint, bone in zip(tints, rig.skeleton.bones, strict=False):
        if chain := chains.get(bone.name):
            own = bone.name in chain.bones or {bone.name, bone.parent} & mechanisms
            tint += (_OWN_TINT if own else _RIDING_TINT) * (colour_of(chain) - tint)
    return tints


def _axes(around: float, above: float) -> Floats:
    """The picture's right, its up, and the way to the eye."""
    right = np.array([np.cos(around), np.sin(around), 0])
    eye = np.array([np.sin(around), -np.cos(around), 0]) * np.cos(above) + (0, 0, np.sin(above))
    return np.array([right, np.cross(eye, right), eye])


def _bytes(colours: Floats) -> Picture:
    return np.asarray(np.rint(255 * colours.clip(0, 1)), np.uint8)
