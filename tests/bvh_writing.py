"""One made-up performer, written as BVH in the ways that real converters write it."""

from dataclasses import dataclass

import numpy as np

from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.cast.characters import rig_of
from c4c_blender.engine.playback.mix import Cue, perform

# A joint's parent, and its offset in a T-pose that faces +Z with Y up, in metres.
_MIDDLE = {
    "hips": (None, (0, 0.95, 0)),
    "spine": ("hips", (0, 0.12, 0)),
    "chest": ("spine", (0, 0.18, 0)),
    "neck": ("chest", (0, 0.22, 0)),
    "head": ("neck", (0, 0.1, 0)),
}
_LEFT = {
    "collar": ("chest", (0.04, 0.16, 0)),
    "arm": ("collar", (0.14, 0, 0)),
    "forearm": ("arm", (0.28, 0, 0)),
    "hand": ("forearm", (0.25, 0, 0)),
    "thigh": ("hips", (0.09, -0.04, 0)),
    "shin": ("thigh", (0, -0.42, 0)),
    "foot": ("shin", (0, -0.41, 0)),
    "toe": ("foot", (0, -0.06, 0.14)),
}
_ENDS = {"head": (0, 0.18, 0), "hand": (0.15, 0, 0), "toe": (0, 0, 0.06)}
JOINTS = {name: (parent, np.array(at, float)) for name, (parent, at) in _MIDDLE.items()} | {
    name + side: (parent + side * (parent in _LEFT), np.multiply(at, (sign, 1, 1.0)))
    for side, sign in ((".L", 1), (".R", -1))
    for name, (parent, at) in _LEFT.items()
}
# In the order of the joints above. `*` is Left or Right, `+` is L or R, and `%` is l or r.
NAMES = {
    "plain": "Hips Spine Chest Neck Head *Collar *Shoulder *Elbow *Wrist *Hip *Knee *Ankle *Toe",
    "mixamo": "@Hips @Spine @Spine2 @Neck @Head @*Shoulder @*Arm @*ForeArm @*Hand @*UpLeg @*Leg"
    " @*Foot @*ToeBase".replace("@", "mixamorig:"),
    "unreal": "pelvis spine_01 spine_03 neck_01 head clavicle_% upperarm_% lowerarm_% hand_%"
    " thigh_% calf_% foot_% ball_%",
    "daz": "hip abdomen chest neck head %Collar %Shldr %ForeArm %Hand %Thigh %Shin %Foot %Toe",
    "rokoko": "Hips Spine1 Spine4 Neck Head *Shoulder *Arm *ForeArm *Hand *Thigh *Shin *Foot *Toe",
    "smpl": "Pelvis Spine1 Spine3 Neck Head +_Collar +_Shoulder +_Elbow +_Wrist +_Hip +_Knee"
    " +_Ankle +_Foot",
    "bandai": "Hips Spine Chest Neck Head Shoulder_+ UpperArm_+ LowerArm_+ Hand_+ UpperLeg_+"
    " LowerLeg_+ Foot_+ Toes_+",
    "lafan": "Hips Spine Spine2 Neck Head *Shoulder *Arm *ForeArm *Hand *UpLeg *Leg *Foot *Toe",
    "japanese": "腰 上半身 上半身2 首 頭 肩.+ 腕.+ ひじ.+ 手首.+ 足.+ ひざ.+ 足首.+ つま先.+",
}
_SEGMENTS = {  # a link of our person, the next, and the performer's joints that they stand for
    (a + side, b + side): (c + side, d + side)
    for side in (".L", ".R")
    for a, b, c, d in (
        ("arm", "forearm", "arm", "forearm"),
        ("forearm", "hand", "forearm", "hand"),
        ("leg", "shin", "thigh", "shin"),
        ("shin", "foot", "shin", "foot"),
    )
}
_Z_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def turn(axis, degrees):
    """As matrices, one for each angle."""
    angles, (a, b) = np.radians(np.atleast_1d(degrees)), [(1, 2), (2, 0), (0, 1)]["XYZ".index(axis)]
    matrices = np.tile(np.eye(3), (len(angles), 1, 1))
    matrices[:, a, a] = matrices[:, b, b] = np.cos(angles)
    matrices[:, b, a], matrices[:, a, b] = np.sin(angles), -np.sin(angles)
    return matrices


def marching(times):
    """Each joint's own turn. It marches on the spot, a step a second, and waves its left arm."""
    beat = np.sin(np.pi * times)
    turns = {name: turn("X", 0 * times) for name in JOINTS}
    for side, lift in ((".L", np.maximum(beat, 0) ** 2), (".R", np.maximum(-beat, 0) ** 2)):
        turns |= {"thigh" + side: turn("X", -55 * lift), "shin" + side: turn("X", 80 * lift)}
    turns["arm.L"] = turn("Z", 20 + 25 * np.sin(2 * np.pi * times))
    turns["forearm.L"] = turn("Y", -50 - 20 * beat)
    turns["arm.R"] = turn("X", 25 * beat) @ turn("Z", 70 + 0 * times)
    turns["forearm.R"] = turn("Y", 30 + 15 * beat)
    return turns | {"chest": turn("Y", 8 * beat), "head": turn("X", 6 * beat)}


def performed(times, lying=False):
    """Each joint's place and its turn in the world."""
    places, turns = {}, marching(times)
    for name, (parent, offset) in JOINTS.items():
        if parent:
            places[name] = places[parent] + turns[parent] @ offset
            turns[name] = turns[parent] @ turns[name]
        else:
            places[name] = np.tile((0, 0.12, 0) if lying else offset, (len(times), 1))
            turns[name] = turn("X", -90 * lying) @ turns[name]
    return places, turns


@dataclass(frozen=True)
class Bvh:
    names: str = "plain"  # or "" for names that say nothing
    rate: float = 30
    seconds: float = 2
    unit: float = 100
    up: str = "Y"
    rest_up: str = ""  # where its offsets stand another way up than its motion
    rest: str = "T"  # "A"; "along X" for no pose at all; "twisted" for thighs turned sideways
    facing: float = 0
    start: tuple = (0, 0, 0)
    calibrated: int = 0  # frames
    arms_down: float = 0  # degrees, in those frames
    places: str = ""  # on every joint: "whole", or "added" to the offsets
    wrapped: bool = False  # in a root on the floor
    lying: bool = False

    def save(self, path):
        path.write_text(self.text(), encoding="utf-8")
        return str(path)

    def name_of(self, joint):
        if not self.names:
            return f"joint{list(JOINTS).index(joint)}"
        stem, _, side = joint.partition(".")
        name = NAMES[self.names].split()[[*_MIDDLE, *_LEFT].index(stem)]
        word = {"L": "Left", "R": "Right", "": ""}[side]
        return name.replace("*", word).replace("+", side).replace("%", side.lower())

    def _axes(self, joint):
        """From the joint's axes in the file to the T-pose's."""
        stem, sign = joint.partition(".")[0], -1 if joint.endswith(".R") else 1
        axes = np.eye(3)
        if self.rest == "A" and stem in ("arm", "forearm", "hand"):
            axes = turn("Z", 45 * sign)[0]
        elif self.rest == "twisted" and stem in ("thigh", "shin"):
            axes = turn("Y", 90 * sign)[0]
        elif self.rest == "along X" and stem not in ("collar", "arm", "forearm", "hand"):
            axes = turn("Z", 90 if stem in _MIDDLE else -90 * sign)[0]
            axes = turn("X", -70)[0] @ axes if stem in ("foot", "toe") else axes
        return axes @ (_Z_UP.T if (self.rest_up or self.up) == "Z" else np.eye(3))

    def _offset(self, joint):
        parent, offset = JOINTS[joint]
        return self.unit * (self._axes(parent or "head").T @ offset + (0 if parent else self.start))

    def _lines(self, joint, order):
        order.append(joint)
        placed = self.places or joint == "hips"
        yield f"{'JOINT' if self.wrapped or joint != 'hips' else 'ROOT'} {self.name_of(joint)}\n{{"
        yield f"OFFSET {_numbers(self._offset(joint))}"
        yield _channels(placed)
        for child in (it for it, (parent, _) in JOINTS.items() if parent == joint):
            yield from self._lines(child, order)
        if end := _ENDS.get(joint.partition(".")[0]):
            end = np.multiply(end, (-1 if joint.endswith(".R") else 1, 1, 1))
            yield f"End Site\n{{\nOFFSET {_numbers(self.unit * self._axes(joint).T @ end)}\n}}"
        yield "}"

    def text(self):
        order = []
        lines = list(self._lines("hips", order))
        if self.wrapped:
            lines = ["ROOT joint_Root\n{\nOFFSET 0 0 0", _channels(True), *lines, "}"]
        times = np.arange(round(self.seconds * self.rate) + 1) / self.rate
        places, turns = performed(times, self.lying)
        world = (_Z_UP if self.up == "Z" else np.eye(3)) @ turn("Y", self.facing)[0]
        hips = places["hips"] + self.start
        if self.calibrated:
            hips = np.vstack([*[JOINTS["hips"][1]] * self.calibrated, hips])
            held = {it: turn("Z", np.zeros(self.calibrated)) for it in turns}
            for name, sign in ((it, -1 if ".L" in it else 1) for it in turns):
                if name.partition(".")[0] in ("arm", "forearm", "hand"):
                    held[name] = turn("Z", np.full(self.calibrated, sign * self.arms_down))
            turns = {it: np.concatenate([held[it], at]) for it, at in turns.items()}
        turns = {it: world @ at @ self._axes(it) for it, at in turns.items()}
        columns = [np.zeros((len(hips), 6))] * self.wrapped
        for joint in order:
            parent = JOINTS[joint][0]
            if parent is None:
                columns.append(self.unit * hips @ world.T)
            elif self.places:
                columns.append(
                    np.tile(self._offset(joint), (len(hips), 1)) * (self.places == "whole")
                )
            own = turns[parent].swapaxes(1, 2) @ turns[joint] if parent else turns[joint]
            columns.append(_zxy(own))
        rows = list(map(_numbers, np.hstack(columns)))
        timing = ["MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / self.rate:.6f}"]
        return "\n".join(["HIERARCHY", *lines, *timing, *rows, ""])


def _numbers(values):
    return " ".join(f"{it:.5f}" for it in values)


def _channels(placed):
    turns = "Zrotation Xrotation Yrotation"
    return f"CHANNELS 6 Xposition Yposition Zposition {turns}" if placed else f"CHANNELS 3 {turns}"


def _zxy(m):
    m = m @ turn("Z", 1e-3) @ turn("X", 1e-3)  # off the one pose that has no such angles
    about_x = np.arcsin(np.clip(m[:, 2, 1], -1, 1))
    angles = np.arctan2(-m[:, 0, 1], m[:, 1, 1]), about_x, np.arctan2(-m[:, 2, 0], m[:, 2, 2])
    return np.degrees(np.column_stack(angles))


def limbs_on_the_person(move, seconds, fps=10):
    """The way that each of its limbs points, as (segments, frames, 3), and its pose."""
    pose = pose_body(
        perform([Cue(move)], fps, 2, seconds), rig_of("person"), PoseOptions(facing="keep")
    )
    spans = np.array([pose.joint(end) - pose.joint(start) for start, end in _SEGMENTS])
    return spans / np.linalg.norm(spans, axis=2, keepdims=True), pose


def degrees_between(ways, others):
    cosines = (ways * others).sum(axis=2) / np.linalg.norm(others, axis=2)
    return np.degrees(np.arccos(np.clip(cosines, -1, 1)))


def misses(move, seconds=2, lying=False):
    """In degrees, for each segment and frame, against the performer."""
    ways, pose = limbs_on_the_person(move, seconds)
    places = performed(np.arange(pose.count) / 10, lying)[0]
    wanted = np.array([places[end] - places[start] for start, end in _SEGMENTS.values()])
    return degrees_between(ways, wanted @ _Z_UP.T)
