"""People with hands of many kinds, and their fingers as Blender plays them."""

from random import Random

import bpy
import numpy as np
from body_plans import SIDES
from made_rigs import build, make, plain_biped, turn
from one_bake import bake
from playing import move_of

from c4c_blender.engine.playback.mix import Cue

FINGER = 0.085


def with_hands(
    fingers=4, joints=3, thumb=3, metacarpals=False, ends=False, curl=0, roll=0, helpers=False
):
    """A plan. `roll` turns the hands from palms down, and `curl` bends each joint, in degrees."""
    plan = plain_biped().plan
    plan.pieces = {key: it for key, it in plan.pieces.items() if not key.startswith("finger")}
    for side, x in SIDES:
        hand = plan.pieces["hand" + side]
        along = (hand.tail - hand.head) / np.linalg.norm(hand.tail - hand.head)
        ahead = turn(along, x * roll) @ (0, -1, 0)
        palm = x * np.cross(along, ahead)
        hand.tail = hand.head + 0.09 * along
        runs = {}
        for number in range(fingers):
            aside = ahead * 0.02 * ((fingers - 1) / 2 - number)
            bends = np.radians(curl) * np.arange(1, joints + 1)[:, None]
            spans = (np.cos(bends) * along + np.sin(bends) * palm) * FINGER / joints
            parent = hand.key
            if metacarpals:
                start = hand.head + 0.025 * along + aside / 2
                parent = plan.add(f"inner {number}{side}", parent, start, hand.tail + aside, 0.008)
            runs["abcdef"[number]] = parent, hand.tail + aside, spans
        if thumb:
            span = (0.7 * along + 0.65 * ahead + 0.3 * palm) * 0.095 / thumb
            runs["t"] = hand.key, hand.head + 0.025 * (along + ahead), np.array([span] * thumb)
        for letter, (parent, start, spans) in runs.items():
            points = np.cumsum([start, *spans], axis=0)
            keys = [f"finger {letter}{joint}{side}" for joint in range(len(spans))]
            last = plan.chain(keys, parent, points, 0.008)
            if ends:
                plan.add(f"end {letter}{side}", last, points[-1], points[-1] + spans[-1])
        if helpers:
            grasp = hand.head + 0.07 * along + 0.03 * palm
            plan.add("socket" + side, hand.key, grasp, grasp + 0.08 * ahead)
            plan.add("ik" + side, hand.key, hand.head, hand.tail)
            plan.add("pad" + side, hand.key, grasp, grasp + 0.05 * along, 0.01)
    return plan


class Handed:
    """The plan as an armature in the scene."""

    def __init__(self, plan, seed=0, naming="random", **how):
        self.plan, self.made = plan, make(plan, Random(seed), naming, **how)
        self.armature = build(self.made)
        bone, piece = self.made.skeleton.bones[-1], list(plan.pieces.values())[-1]
        self.size = np.linalg.norm(bone.head) / np.linalg.norm(piece.head)

    def play(self, blocks, **how):
        baked = bake(self.armature, [Cue(move_of(blocks + "\nwait 0.1 s"))], **how)
        bpy.context.scene.frame_set(1)
        return baked

    def carried(self, key, point):
        """Where a piece has taken a point of the plan, in the plan's own space."""
        bone = self.armature.pose.bones[self.made.names[key]]
        matrix = np.array(bone.matrix @ bone.bone.matrix_local.inverted())
        moved = matrix[:3, :3] @ self.made.axes @ point + matrix[:3, 3] / self.size
        return self.made.axes.T @ moved

    def digit(self, letter, side):
        """Its joints and its tip."""
        pieces = self.plan.pieces.values()
        run = [it for it in pieces if it.key.startswith(f"finger {letter}") and side in it.key]
        points = [*((it.key, it.head) for it in run), (run[-1].key, run[-1].tail)]
        return np.array([self.carried(*point) for point in points])

    def axes(self, side, roll=0):
        """Along the hand, toward the thumb and out of the palm."""
        hand, x = self.plan.pieces["hand" + side], dict(SIDES)[side]
        along = (hand.tail - hand.head) / np.linalg.norm(hand.tail - hand.head)
        ahead = turn(along, x * roll) @ (0, -1, 0)
        ways = (along, ahead, x * np.cross(along, ahead))
        wrist = self.carried(hand.key, hand.head)
        return np.array([self.carried(hand.key, hand.head + way) - wrist for way in ways])
