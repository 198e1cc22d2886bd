"""Bakes on other people's rigs, measured on what Blender evaluates."""

from dataclasses import dataclass
from fractions import Fraction

import bpy
import numpy as np
from evaluated import joints, travel
from one_bake import Baked, bake
from performances import to_world
from playing import named, samples_at

from c4c_blender.engine.body.pose import PoseOptions
from c4c_blender.engine.playback.mix import Cue

FPS = 24


@dataclass
class Played:
    """Joints by part, in the world, over a bake."""

    baked: Baked
    frames: np.ndarray
    at: dict[str, np.ndarray]
    height: float
    forward: np.ndarray
    step: int
    armature: object

    def drift(self, *parts):
        """How far the joints stray, as a share of the height."""
        return max(travel(self.at[part]) for part in parts) / self.height

    def stretch(self, start, end):
        lengths = np.linalg.norm(self.at[end] - self.at[start], axis=1)
        return np.ptp(lengths) / self.height

    def stretch_from(self, bone, end):
        start = joints(bpy, self.armature, self.frames, [bone])[bone]
        return np.ptp(np.linalg.norm(self.at[end] - start, axis=1)) / self.height

    def forward_of_down(self, start, end):
        span = self.at[end] - self.at[start]
        return np.degrees(np.arctan2(span @ self.forward, -span[:, 2]))

    def off_the_pose(self):
        """How far Blender's joints are from where the engine put them."""
        pose, rig, matrix = self.baked.pose, self.baked.rig, to_world(self.baked.rig)
        heads = {bone.name: (*bone.head, 1) for bone in rig.skeleton.bones}
        misses = []
        for part, path in self.at.items():
            if part != "root":
                head = np.linalg.solve(rig.to_rest, heads[rig.bone_map.parts[part][0]])[None, :3]
                link = next(it for it in rig.links.values() if it.part == part and it.bones)
                wanted = pose.carried(link.name, head)[:: self.step, 0]
                misses.append(np.abs(wanted @ matrix[:3, :3].T + matrix[:3, 3] - path).max())
        return max(misses) / self.height


def play(bpy, armature, move, watched=None, step=1):
    """`watched` gives the bone to measure for each part; by default, the one that is keyed."""
    move = named(move) if isinstance(move, str) else move
    baked = bake(armature, [Cue(move)], options=PoseOptions("keep"), fps=Fraction(FPS))
    frames = 1 + baked.clip.times[::step] * FPS
    watched = watched or {part: bones[0] for part, bones in baked.rig.bone_map.parts.items()}
    paths = joints(bpy, armature, frames, list(watched.values()))
    size = np.linalg.norm(to_world(baked.rig)[:3, 2])
    at = {part: paths[name] for part, name in watched.items()}
    return Played(
        baked,
        frames,
        at,
        baked.rig.height * size,
        -to_world(baked.rig)[:3, 1] / size,
        step,
        armature,
    )


def assert_sits_on_two_legs(played):
    wanted = samples_at(named("sit_down"), *played.baked.clip.times).channels
    for side, number in ((".L", -1), (".R", 1)):
        thigh = wanted["part:hips"] + wanted[f"part:leg:{number}"]
        raised = played.forward_of_down("leg" + side, "shin" + side) - thigh
        # Below the height of a chair, contact takes over from the angles.
        assert np.abs(raised[wanted["dy"] < 62]).max() < 10
        assert played.drift("foot" + side) < 0.001
        assert played.stretch("shin" + side, "foot" + side) < 1e-4
    pose, rig = played.baked.pose, played.baked.rig
    seat = min(pose.lowest(name)[-1] for name in rig.named("hips", "leg", "tail", "cloth"))
    assert -0.025 < seat / rig.height < 0.025


def assert_sits_on_four_legs(played):
    assert played.drift("foot.L", "foot.R") < 0.005
    assert played.at["leg.L"][0, 2] - played.at["leg.L"][-1, 2] > 0.1 * played.height
    rig = played.baked.rig
    for limb in rig.hind_legs:  # a hock folds, and the foot stays on the piece below it
        shank = rig.links[rig.shapes[limb].chain[-2]].bones[0]
        assert played.stretch_from(shank, limb[2]) < 1e-4
    assert max(played.baked.pose.lowest(it)[-1] for *_, it in rig.all_legs) < 0.02 * rig.height
    for paw in {"hand.L", "hand.R"} & played.at.keys():
        rise = (played.at[paw] - played.at[paw][0])[:, 2] / played.height
        assert rise[-1] < 0.005 and rise.max() < 0.04
