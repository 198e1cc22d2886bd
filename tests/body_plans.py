"""Random bodies, as other people might rig them. Each faces -Y and stands on z = 0."""

import math
from dataclasses import dataclass, field

import numpy as np

SIDES = ((".L", 1), (".R", -1))


@dataclass
class Piece:
    """A bone. Its key is the part that it plays ("shin.L"), or says what else it is."""

    key: str
    parent: str | None
    head: np.ndarray
    tail: np.ndarray
    girth: float  # of its skin; 0 for none


@dataclass
class Plan:
    legs: int
    pieces: dict[str, Piece] = field(default_factory=dict)

    def add(self, key, parent, head, tail, girth=0.0):
        self.pieces[key] = Piece(key, parent, np.array(head, float), np.array(tail, float), girth)
        return key

    def chain(self, keys, parent, points, girth):
        for key, head, tail in zip(keys, points, points[1:], strict=False):
            parent = self.add(key, parent, head, tail, girth)
        return parent

    def run(self, stem, parent, start, end, count, girth, side=""):
        keys = [f"{stem}{number or ''}{side}" for number in range(count)]
        return self.chain(keys, parent, np.linspace(start, end, count + 1), girth)

    def segment(self, stem, side, parent, start, end, girth, twist):
        """One part of a limb, which twist bones may divide or run beside."""
        start, end = np.array(start), np.array(end)
        middle = (start + end) / 2
        key = self.add(stem + side, parent, start, middle if twist == "in line" else end, girth)
        if twist != "none":
            helper = self.add(f"{stem} twist{side}", key, middle, end, girth)
            return helper if twist == "in line" else key
        return key


def biped(random, plain=False):
    """`plain` leaves out hair, skirts, wings, tails and left-over controls."""
    plan, vary = Plan(2), random.uniform

    def extra(chance):
        return random.random() < chance and not plain

    leg, back, skull = vary(0.3, 1.0), vary(0.35, 0.6), vary(0.2, 0.55)
    ankle = leg * vary(0.07, 0.2)
    hip, width = leg + ankle, vary(0.07, 0.14)
    top = hip + 0.08 + back
    root = plan.add("root", None, (0, 0, 0), (0, 0.3, 0)) if random.random() < 0.6 else None
    plan.add("hips", root, (0, 0, hip + vary(-0.03, 0.04)), (0, 0, hip + 0.08), width + 0.04)
    chest = plan.run("torso", "hips", (0, 0, hip + 0.08), (0, 0, top), random.randint(1, 4), 0.13)
    necks = random.choice((0, 1, 1, 2))
    chin = top + 0.05 * necks
    neck = plan.run("neck", chest, (0, 0, top), (0, 0, chin), necks, 0.04)
    plan.add("head", neck, (0, 0, chin), (0, 0, chin + skull), skull * 0.4)
    if random.random() < 0.4:
        plan.add("head end", "head", (0, 0, chin + skull), (0, 0, chin + 2 * skull))

    twist = random.choice(("none", "none", "in line", "beside"))
    arm = _Arm(random, vary(0.4, 0.7), (vary(0.15, 0.24), 0, top - 0.06))
    knee, splay, toes = vary(0.45, 0.58), vary(0, 0.08) * leg, random.random() < 0.6
    bend, foot = vary(0.005, 0.04) * leg, max(0.12, vary(0.15, 0.3) * leg)
    loose_feet, girdle = root is not None and random.random() < 0.2, random.random() < 0.2
    for side, x in SIDES:
        arm.add(plan, chest, side, x, twist)
        joints = [(x * width, 0, hip), (x * (width + splay * knee), -bend, hip - leg * knee)]
        joints.append((x * (width + splay), 0, ankle))
        last = plan.add("pelvis" + side, "hips", (0, 0, hip), joints[0], 0.05) if girdle else "hips"
        last = plan.segment("leg", side, last, *joints[:2], 0.06, twist)
        last = plan.segment("shin", side, last, *joints[1:], 0.04, twist)
        ball, toe = (np.array([joints[2][0], -foot * far, 0.02]) for far in (0.7, 1))
        plan.add(
            "foot" + side, root if loose_feet else last, joints[2], ball if toes else toe, 0.02
        )
        if toes:
            plan.add("toe" + side, "foot" + side, ball, toe, 0.02)

    hair, wings, eyes = extra(0.25), extra(0.15), extra(0.4)
    skirt, controls = extra(0.2), extra(0.3) and not loose_feet
    for side, x in SIDES:
        if hair:
            start = (x * skull * 0.4, 0.05, chin + 0.8 * skull)
            plan.run("hair", "head", start, (x * 0.3, 0.2, hip), 5, 0.03, side)
        if wings:
            start = (x * 0.05, 0.12, top - 0.15)
            plan.run("wing", chest, start, (x * 0.5, 0.45, top + 0.35), 3, 0.04, side)
        if eyes:
            eye = np.array([x * 0.04, -skull * 0.3, chin + skull / 2])
            plan.add("eye" + side, "head", eye, eye - (0, 0.03, 0), 0.015)
        for stem, y in (("skirt front", -1), ("skirt back", 1)) if skirt else ():
            end = (x * 0.2, y * 0.2, hip - 0.5 * leg)
            plan.run(stem, "hips", (x * 0.1, y * 0.1, hip + 0.04), end, 2, 0.03, side)
        for part in ("foot", "hand") if controls else ():
            piece = plan.pieces[part + side]
            plan.add(f"{part} ik{side}", root, piece.head, piece.tail)
    if extra(0.2):
        plan.run("tail", "hips", (0, 0.1, hip), (0, 0.7, hip * vary(0.6, 1.2)), 4, 0.03)
    return plan


class _Arm:
    def __init__(self, random, length, shoulder):
        self.length, self.shoulder = length, np.array(shoulder)
        self.droop = math.radians(random.choice((0, 0, 45, random.uniform(20, 75))))
        self.elbow = random.uniform(0.47, 0.57)
        self.collar, self.fingers = random.random() < 0.7, random.choice((0, 0, 3, 5))

    def add(self, plan, chest, side, x, twist):
        way = np.array([x * math.cos(self.droop), 0, -math.sin(self.droop)]) * self.length
        shoulder = self.shoulder * (x, 1, 1)
        elbow, wrist = shoulder + way * self.elbow + (0, 0.01, 0), shoulder + way
        last = chest
        if self.collar:
            last = plan.add("collar" + side, chest, (x * 0.03, -0.02, shoulder[2]), shoulder, 0.04)
        last = plan.segment("arm", side, last, shoulder, elbow, 0.04, twist)
        last = plan.segment("forearm", side, last, elbow, wrist, 0.035, twist)
        hand = plan.add("hand" + side, last, wrist, wrist + 0.15 * way, 0.03)
        for number in range(self.fingers):
            start = wrist + 0.15 * way + (0, 0.02 * (number - self.fingers / 2), 0)
            plan.run(f"finger {'abcde'[number]}", hand, start, start + 0.15 * way, 3, 0.008, side)


def quadruped(random, plain=False):
    plan, vary = Plan(4), random.uniform
    tall, long, width = vary(0.35, 1.0), vary(0.6, 1.2), vary(0.1, 0.2)
    spine = tall + 0.08
    root = plan.add("root", None, (0, 0, 0), (0, 0.3, 0)) if random.random() < 0.6 else None
    rump, waist, withers = (0, long / 2, spine), (0, long / 3, spine), (0, -long / 2, spine)
    plan.add("hips", root, rump, waist, width)
    chest = plan.run("torso", "hips", waist, withers, random.randint(1, 4), width)
    nape = np.add(withers, (0, -vary(0.1, 0.3), vary(0.05, 0.4)))
    neck = plan.run("neck", chest, withers, nape, random.randint(1, 3), 0.06)
    plan.add("head", neck, nape, np.add(nape, (0, -0.35, 0)), 0.12)
    if random.random() < 0.85:
        end = np.add(rump, (0, vary(0.3, 0.9), vary(-0.25, 0.3)))
        plan.run("tail", "hips", np.add(rump, (0, 0.1, 0)), end, random.randint(1, 6), 0.03)
    hock, blade, toes = (random.random() < 0.5 for _ in range(3))
    ears, bend = random.randint(0, 2), vary(0.04, 0.14) * tall
    for side, x in SIDES:
        ear = np.add(nape, (x * 0.09, -0.05, 0.11))
        plan.run("ear", "head", ear, np.add(ear, (x * 0.05, 0, 0.2)), ears, 0.02, side)
        for names, y, way in (
            (("leg", "shin", "foot"), long / 2, -1),
            (("arm", "forearm", "hand"), -long / 2 + 0.05, 1),
        ):
            upper, lower, paw = (name + side for name in names)
            top, ankle = np.array([x * width, y, tall]), np.array([x * width, y, 0.09 * tall])
            parent = "hips" if way < 0 else chest
            if blade and way > 0:
                start = (x * width * 0.5, y + 0.12, spine + 0.03)
                parent = plan.add("collar" + side, chest, start, top, 0.04)
            points = [top, (x * width, y + way * bend, 0.6 * tall), ankle]
            keys = [upper, lower]
            if hock and way < 0:
                points.insert(2, (x * width, y + bend, 0.32 * tall))
                keys.append("hock" + side)
            ball = np.array([x * width, y - 0.08, 0.025])
            last = plan.add(paw, plan.chain(keys, parent, points, 0.04), ankle, ball, 0.025)
            if toes:
                plan.add(f"toe {names[2]}{side}", last, ball, ball - (0, 0.05, 0), 0.02)
    return plan


def legless(random, plain=False):
    """A ghost that floats, with arms and eyes."""
    plan, vary = Plan(0), random.uniform
    hover, back = vary(0.1, 0.3), vary(0.5, 0.8)
    top = hover + 0.25 + back
    root = plan.add("root", None, (0, 0, 0), (0, 0.3, 0))
    plan.add("hips", root, (0, 0, hover + 0.1), (0, 0, hover + 0.25), 0.15)
    chest = plan.run("torso", "hips", (0, 0, hover + 0.25), (0, 0, top), random.randint(1, 3), 0.18)
    plan.add("head", chest, (0, 0, top), (0, 0, top + 0.4), 0.2)
    arm = _Arm(random, vary(0.4, 0.55), (0.22, 0, top - 0.08))
    for side, x in SIDES:
        arm.add(plan, chest, side, x, "none")
        eye = np.array([x * 0.07, -0.17, top + 0.22])
        plan.add("eye" + side, "head", eye, eye - (0, 0.04, 0), 0.02)
    return plan
