"""Plays cartoons with no Blender, and makes up scripts to play."""

import random
import wave
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from c4c_blender.engine.body.grasps import grasps_of
from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.cartoon.planning.casting import stand_in
from c4c_blender.engine.cartoon.planning.planner import plan_cartoon
from c4c_blender.engine.cartoon.planning.soundtrack import Soundtrack
from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.cast.characters import character_names, rig_of
from c4c_blender.engine.timeline.acted import ActedArrangement
from c4c_blender.engine.timeline.entries import frame_at
from c4c_blender.engine.timeline.figure import turned_by
from c4c_blender.engine.timeline.path import Mount
from c4c_blender.engine.timeline.role import role_of
from c4c_blender.engine.timeline.scene import CameraCut, PlaceChange, SceneStart, Words

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.*"))
FPS = Fraction(24)
NAMES = ("Ada", "Bo", "Cyril", "Dot", "Eli", "Fenn", "Gus", "Hana", "Ivo", "Jojo")
_DIRECTIONS = (
    *("{a} walks to {b}", "{a} runs to {b}", "{a} walks left", "{a} walks right", "{a} exits"),
    *("{a} enters", "{a} enters from the left", "{a} runs off to the right", "{a} sits down"),
    *("{a} sits on a chair", "{a} stands up", "{a} hops", "{a} waves at {b}", "{a} turns around"),
    *("{a} walks to {b} while {b} waves", "{a} walks left while {b} walks right", "{a} is sad"),
    *("{a} sneaks away from {b}", "everyone cheers", "close on {a}", "{a} and {b} leave", "wide"),
)
_ASIDES = ("", "", "", "(happy) ", "(surprised, hops) ", "(nods) ", "(walks to {b}) ", "(to {b}) ")
_rig = cache(rig_of)


def made_up_script(seed, cast=4, lines=14):
    chance = random.Random(seed)
    names = NAMES[:cast]
    script = ["Cast: " + ", ".join(f"{n} ({chance.choice(character_names())})" for n in names)]
    for _ in range(lines):
        a, b = chance.sample(names, 2)
        if chance.random() < 0.04:
            script.append("Place: " + chance.choice(("beach", "room", "street")))
        elif chance.random() < 0.5:
            script.append("[" + chance.choice(_DIRECTIONS).format(a=a, b=b) + "]")
        else:
            words = " ".join(
                chance.choices(("well", "banana", "tomorrow", "no"), k=chance.randint(1, 9))
            )
            script.append(f"{a}: {chance.choice(_ASIDES).format(b=b)}{words}.")
    return "\n".join(script)


class Played:
    """A cartoon as its timelines play it, which is what a .blend of it holds."""

    def __init__(self, cartoon, plan):
        self.cartoon, self.plan, self.seconds = cartoon, plan, plan.seconds
        self.roles = {
            key: role_of(plan.timeline_of(key, FPS), role.build, FPS)
            for key, role in plan.roles.items()
        }
        staged = plan.scene_timeline
        self.scenes, self.cuts, self.places = map(staged.all, (SceneStart, CameraCut, PlaceChange))
        said = (event for event in plan.events if event.op in ("say", "caption"))
        self.captions = [Words(e.start, e.end - e.start, dict(e.details)["text"]) for e in said]

    def rig(self, key):
        return _rig(self.cartoon.cast[key].template)

    def arrangement(self, key):
        return ActedArrangement(self.roles[key], key, self.roles.get, self.rig(key), Mount(), FPS)

    def motion(self, key):
        return self.arrangement(key).motion(1, frame_at(self.seconds, FPS))

    def joints(self, key, *parts):
        """The times, then each part's place on the stage at those times."""
        motion = self.motion(key)
        pose = pose_body(motion, self.rig(key), PoseOptions(facing="keep"))
        stances, places = self.roles[key].course.at(motion.times), []
        for joint in map(pose.joint, parts):
            turned = np.exp(1j * np.radians(stances[:, 2])) * (joint[:, 0] + 1j * joint[:, 1])
            x, y = stances[:, 0] + turned.real, stances[:, 1] + turned.imag
            places.append(np.stack([x, y, joint[:, 2]], axis=1))
        return motion.times, *places

    def present(self, key, times):
        stays = self.roles[key].stays
        return np.any([(times >= s.start) & (times < s.end) for s in stays] + [times < -1], axis=0)

    def stance(self, key, time):
        return self.roles[key].course.at(np.array([time]))[0]


def play(text, aspect=16 / 9):
    cartoon = read_cartoon(text, "test")
    builds = {key: stand_in(member) for key, member in cartoon.cast.items()}
    return Played(cartoon, plan_cartoon(cartoon, builds, Soundtrack(), aspect))


def tone(seconds, loud_spans, rate=22050):
    """A hum that sounds only in these stretches of time."""
    times = np.arange(round(seconds * rate)) / rate
    loud = np.any([(times >= start) & (times < end) for start, end in loud_spans], axis=0)
    return 0.5 * np.sin(2 * np.pi * 220 * times) * loud


def write_wav(path, samples, rate=22050):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


class Body:
    """One actor of a played cartoon, on the stage, through some of its frames."""

    def __init__(self, played, key, start, end):
        role = played.roles[key]
        self.figure = role.build.figure
        self.rig, scale = self.figure.rig, self.figure.scale
        acted = ActedArrangement(role, key, played.roles.get, self.rig, Mount(scale), FPS)
        frames = frame_at(start, FPS), frame_at(end, FPS)
        self.pose, motion = acted.pose(*frames, PoseOptions(facing="keep"))
        times = motion.times + (frames[0] - 1) / 24
        on_frames = np.isclose(times * 24, np.round(times * 24), atol=1e-4)
        self._rows, self.times = np.flatnonzero(on_frames), times[on_frames]
        x, y, self._headings = role.course.at(self.times).T
        self._places = np.column_stack([x, y, np.maximum(role.course.heights(self.times), 0)])

    def carried(self, link, points):
        own = self.figure.scale * self.pose.carried(link, points)[self._rows]
        return self._places[:, None] + turned_by(own, self._headings[:, None])

    def skin(self, *stems):
        links = (self.rig.links[name] for name in self.rig.named(*stems))
        return [self.carried(link.name, link.skin) for link in links if len(link.skin)]

    def grasp(self, part):
        grasp = grasps_of(self.rig)[part]
        return self.carried(grasp.link, grasp.point[None])[:, 0]


def overlap(one, other):
    """For each time, how deep two convex clouds (times, points, 3) are in each other."""
    ways = np.array([it for it in product(range(-4, 5), repeat=3) if any(it)], float)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    return ((one @ ways.T).max(axis=1) - (other @ ways.T).min(axis=1)).min(axis=1)


_BUSINESS = (
    *("{a} gives the {thing} to {b}", "{a} takes the {thing}", "{a} puts down the {thing}"),
    *("{a} throws the {thing} to {b}", "{a} throws the {thing}", "{a} points at the {thing}"),
    *("{a} puts the {thing} on the table", "{a} eats the apple", "{a} drinks from the cup"),
    *("{a} hugs {b}", "{a} shakes hands with {b}", "{a} high-fives {b}", "{a} pats {b}"),
    *("{a} holds hands with {b}", "{a} sits on the sofa", "{a} sits at the table", "{a} gets up"),
    *("{a} lies on the bed", "{a} falls asleep", "{a} leaves", "{a} enters", "{a} walks to {b}"),
    *("{a} sits next to {b}", "{a} opens the door", "{a} claps", "{a} backs away from {b}"),
)


def busy_script(seed, lines=16):
    """Props, contact and furniture, in an order that no writer would choose."""
    chance = random.Random(seed)
    names = NAMES[: 2 + seed % 3]
    script = ["Cast: " + ", ".join(f"{n} ({chance.choice(character_names())})" for n in names)]
    script.append("Place: " + chance.choice(("room", "kitchen", "bedroom", "park", "beach")))
    for _ in range(lines):
        (a, b), thing = chance.sample(names, 2), chance.choice(("cup", "ball", "box", "bag"))
        script.append("[" + chance.choice(_BUSINESS).format(a=a, b=b, thing=thing) + "]")
    return "\n".join(script)
