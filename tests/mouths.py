"""Puts a character's mouth into shapes of speech, and measures it as Blender evaluates it."""

import base64

import numpy as np

from c4c_blender.engine.body.face import face_curves
from c4c_blender.engine.body.lips import LIPS, OPENINGS, SPEAKING
from c4c_blender.engine.playback.motion import Motion
from c4c_blender.engine.speech.diction import SHAPES, Diction
from c4c_blender.engine.speech.timing import LEVELS_PER_SECOND
from c4c_blender.engine.timeline.recipes import LineRecipe, MoodRecipe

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


def _has_lips(mesh):
    lip = mesh.vertex_groups.find("face.lip.lower")
    return any(it.group == lip for vertex in mesh.data.vertices for it in vertex.groups)


class Mouth:
    def __init__(self, bpy, armature):
        self.bpy, self.armature = bpy, armature
        for child in armature.children:
            for modifier in child.modifiers:
                modifier.show_viewport = modifier.type == "ARMATURE"
        self.drawn = next(filter(_has_lips, armature.children))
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


def line_of(diction, text="Words", seconds=None):
    """A recorded line that is loud all through."""
    seconds = seconds or diction.starts[-1] + 0.2
    levels = base64.b64encode(b"\xff" * (int(seconds * LEVELS_PER_SECOND) + 1)).decode()
    return LineRecipe(text=text, recorded=seconds, levels=levels, diction=diction)


def each_shape_in_turn(armature, look="normal"):
    """Has it hold each shape for a quarter of a second, and gives the frame that shows each."""
    from c4c_blender.timeline import edits

    if look != "normal":
        edits.add(armature, MoodRecipe(look=look), 1)
    edits.add(armature, line_of(diction_of(*((shape, 0.25) for shape in SHAPES))), 13)
    return {shape: 15 + 6 * number for number, shape in enumerate(SHAPES)}
