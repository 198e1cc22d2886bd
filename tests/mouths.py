"""Puts a character's mouth into shapes of speech, and measures it as Blender evaluates it."""

import numpy as np

from c4c_blender.engine.body.face import face_curves
from c4c_blender.engine.body.lips import LIPS, OPENINGS, SPEAKING
from c4c_blender.engine.playback.motion import Motion
from c4c_blender.engine.speech.diction import SHAPES, Diction

MARKS = ("face.crease.L", "face.crease.R", "face.pout", "face.bite", "face.tip")


def saying(shapes, look="normal"):
    """An even mix of these shapes."""
    weights = np.mean([np.eye(len(SHAPES))[SHAPES.index(it)] for it in shapes], axis=0)[:-1]
    values = {SPEAKING: 1.0, f"look:{look}": 1.0, "mouth": weights @ OPENINGS}
    values |= dict(zip(LIPS, weights, strict=True))
    return Motion(np.zeros(1), np.zeros(1, bool), {k: np.array([v]) for k, v in values.items()})


def diction_of(*held, words=()):
    """From each shape and its seconds."""
    starts = np.cumsum([0.0, *(seconds for _, seconds in held)]).round(6).tolist()
    return Diction("aligned", "".join(shape for shape, _ in held) + "X", tuple(starts), words)


class Mouth:
    def __init__(self, bpy, armature):
        self.bpy, self.armature = bpy, armature
        for child in armature.children:
            for modifier in child.modifiers:
                modifier.show_viewport = modifier.type == "ARMATURE"
        self.drawn = next(it for it in armature.children if "face.lip.lower" in it.vertex_groups)
        self._weights = np.zeros((len(self.drawn.data.vertices), len(self.drawn.vertex_groups)))
        for vertex in self.drawn.data.vertices:
            for group in vertex.groups:
                self._weights[vertex.index, group.group] = group.weight
        self.triangles = np.array([it.vertices[:] for it in self.drawn.data.polygons])

    def on(self, *bones):
        """The vertices that these bones move."""
        columns = [self.drawn.vertex_groups[name].index for name in bones]
        return self._weights[:, columns].sum(axis=1) > 0

    def middle_of(self, bone):
        return self._weights[:, self.drawn.vertex_groups[bone].index] > 0.745

    def show(self, motion):
        from c4c_blender.scene.cast.record import face_of

        for curve in face_curves(face_of(self.armature), motion):
            setattr(self.armature.pose.bones[curve.name], curve.prop, curve.values[0])
        return self.points()

    def points(self):
        mesh = self.drawn.evaluated_get(self.bpy.context.evaluated_depsgraph_get()).data
        points = np.empty(3 * len(mesh.vertices), np.float32)
        mesh.vertices.foreach_get("co", points)
        return points.reshape(-1, 3)

    def gap(self):
        """Between the middles of the lips."""
        points = self.points()
        upper, lower = (points[self.middle_of(f"face.lip.{it}")] for it in ("upper", "lower"))
        return float(np.linalg.norm(upper.mean(axis=0) - lower.mean(axis=0)))
