"""Random creatures, each with its right answer. Each faces -Y and stands on z = 0.

A piece whose key is a part of the bone map ("shin2.L") is the first bone of that part.
"""

# ruff: noqa: RUF005 (these sums are of arrays)
import numpy as np
from creature_frames import (
    FRONT,
    HIND,
    crawler,
    level_biped,
    pillars,
    sprawl,
    stand_on,
    swimmer,
    upright,
    z_legs,
)
from creature_parts import Creature, leg_stems, rigged


@rigged
def horse(random):
    plan, vary = Creature(4), random.uniform
    tall, long = vary(1.0, 1.25), vary(0.5, 0.62)
    chest = plan.trunk((0, long, tall + 0.1), (0, -long, tall + 0.1), random.randint(2, 4), 0.24)
    plan.neck(
        (0, -vary(0.4, 0.55), vary(0.45, 0.7)), random.randint(2, 5), 0.12, (0, -0.4, -0.3), 0.1
    )
    plan.tail((0, vary(0.3, 0.5), -vary(0.4, 0.7)), random.randint(2, 5), 0.06, gap=0.15)
    nape = plan.pieces["head"].head
    plan.pair(["ear"], "head", nape + [(0.06, 0, 0.08), (0.08, 0, 0.22)], 0.02)
    shoulder, parent = (0.17, -long - 0.05, 0.88 * tall), chest
    if random.random() < 0.6:
        plan.pair([parent := "collar"], chest, ((0.08, 0.15 - long, tall + 0.2), shoulder), 0.06)
    pastern = random.random() < 0.5
    for stems, above, hip, joints in (
        (HIND, "hips", (0.17, long, tall), [(-0.14, 0.7), (0.1, 0.42), (0.07, 0.12)]),
        (FRONT, parent, shoulder, [(0.13, 0.76), (0.11, 0.42), (0.12, 0.13)]),
    ):
        if pastern:
            plan.allow(stems[3], f"pastern {stems[3]}")
            stems = [*stems[:3], f"pastern {stems[3]}", stems[3]]
            joints = [*joints, (joints[-1][0] - 0.04, 0.06)]
        stand_on(plan, stems, above, hip, joints, 0.07, 0.045)
    return plan


@rigged
def frog(random):
    plan, vary = Creature(4), random.uniform
    chest = plan.trunk((0, 0.25, 0.2), (0, -0.2, vary(0.32, 0.42)), random.randint(1, 2), 0.14)
    plan.neck((0, -0.06, 0.02), random.randint(0, 1), 0.12, (0, -0.25, 0.03), 0.14)
    knee = (vary(0.3, 0.4), -vary(0, 0.1), vary(0.2, 0.28))
    points = [
        (0.1, 0.27, 0.18),
        knee,
        (0.22, 0.34, 0.08),
        (0.34, 0.14, 0.035),
        (0.42, -0.02, 0.015),
    ]
    plan.pair(HIND, "hips", points, 0.035)
    plan.allow("foot", "hock")
    points = [(0.13, -0.18, 0.29), (0.22, -0.13, 0.16), (0.18, -0.24, 0.035), (0.17, -0.32, 0.012)]
    plan.pair(["arm", "forearm", "hand"], chest, points, 0.025)
    for foot in ("foot", "hand") * (random.random() < 0.5):
        plan.toes(foot, 3, 0.07)
    return plan


@rigged
def theropod(random):
    plan, chest, withers = level_biped(random, random.uniform(0.3, 0.55))
    arm = np.array([(0, 0, 0), (0.03, 0.05, -0.2), (0.03, -0.13, -0.28), (0.03, -0.2, -0.33)])
    points = withers + (0.17, 0.08, -0.12) + arm * random.uniform(0.6, 1.2)
    plan.pair(["arm", "forearm", "hand"], chest, points, 0.03)
    return plan


@rigged
def sauropod(random):
    plan, vary, tall = Creature(4), random.uniform, random.uniform(0.8, 1.1)
    chest = plan.trunk((0, 0.7, tall + 0.2), (0, -0.7, tall + 0.2), random.randint(2, 4), 0.38)
    plan.neck((0, -vary(1, 1.8), vary(0.6, 1.8)), random.randint(5, 9), 0.13, (0, -0.35, 0), 0.13)
    plan.tail((0, vary(2, 3), -vary(0.1, 0.6)), random.randint(6, 10), 0.22)
    pillars(plan, chest, 0.3, 0.7, tall, 0.1, vary(0.03, 0.08))
    return plan


@rigged
def dragon(random):
    plan, vary, tall = Creature(4), random.uniform, random.uniform(0.6, 0.9)
    chest = plan.trunk((0, 0.6, tall + 0.1), (0, -0.6, tall + 0.15), random.randint(2, 4), 0.24)
    plan.neck((0, -vary(0.4, 0.8), vary(0.4, 0.8)), random.randint(3, 6), 0.1, (0, -0.45, 0), 0.14)
    plan.jaw()
    plan.tail((0, vary(1.4, 2.2), -vary(0, 0.45)), random.randint(5, 9), 0.14)
    z_legs(plan, random, (0.24, 0.6, tall), 0.06)
    joints = [(0.14, 0.55), (0, 0.1)]
    stand_on(plan, ["arm", "forearm", "hand"], chest, (0.24, -0.55, tall), joints, 0.14, 0.06)
    for foot in ("foot", "hand") * (random.random() < 0.5):
        plan.toes(foot, 3, 0.1)
    start = np.array([0.14, -0.42, tall + 0.32])
    plan.wings(random, chest, start, vary(1.6, 2.4), vary(0.05, 0.6), random.randint(2, 3))
    return plan


@rigged
def wyvern(random):
    plan, chest, withers = level_biped(random, random.uniform(0.5, 0.9))
    span, rise = random.uniform(1.7, 2.4), random.uniform(0, 0.5)
    plan.wings(random, chest, withers + (0.16, 0.1, 0.08), span, rise, random.randint(2, 3))
    return plan


@rigged
def bird(random):
    plan, vary, tall = Creature(2), random.uniform, random.uniform(0.3, 0.55)
    withers = np.array([0, -0.3, tall + vary(0.1, 0.3)])
    chest = plan.trunk((0, 0.05, tall + 0.04), withers, random.randint(1, 2), 0.13)
    plan.neck((0, -0.1, vary(0.1, 0.3)), random.randint(1, 4), 0.05, (0, -0.14, 0.02), 0.07)
    face = plan.pieces["head"].tail
    plan.add("beak", "head", face, face - (0, 0.1, 0.02), 0.02)
    plan.tail((0, vary(0.25, 0.45), -0.08), random.randint(1, 3), 0.06)
    if random.random() < 0.5:
        z_legs(plan, random, (0.08, 0, tall), 0.018)
    else:  # the thigh is left out, so the leg's one joint points back
        joints = [(vary(0.12, 0.22), 0.52), (0, 0.06)]
        stand_on(plan, ["leg", "shin", "foot"], "hips", (0.08, 0, tall), joints, 0.07, 0.018)
    plan.toes("foot", random.choice((0, 3)), 0.06)
    start, ribs = withers + (0.1, 0.05, 0.03), random.choice((0, 3, 4))
    plan.wings(random, chest, start, vary(0.8, 1.3), vary(0, 0.25), ribs, feathers=True)
    return plan


@rigged
def fish(random):
    plan, high, tip = swimmer(random, 0.17, random.uniform(0.18, 0.35))
    plan.add("dorsal", "torso", (0, -0.15, high + 0.15), (0, 0, high + 0.42), 0.035)
    for key, up in (("lobe top", 0.28), ("lobe bottom", -0.2)) * (random.random() < 0.6):
        plan.add(key, plan.spine[0], tip, tip + (0, 0.2, up), 0.03)
    return plan


@rigged
def whale(random):
    plan, _, tip = swimmer(random, 0.27, random.uniform(0.3, 0.5))
    plan.pair(["fluke"], plan.spine[0], (tip, tip + (0.35, 0.18, 0)), 0.04)
    plan.allow("fin2", "fluke")
    return plan


@rigged
def snake(random):
    plan, long = Creature(0, travel="slither"), random.uniform(0.8, 1.3)
    count = random.randint(4, 12)
    plan.trunk((0, 0, 0.04), (0, -long, 0.04), count, 0.05)
    plan.neck((0, -0.15, random.choice((0.01, 0.12))), 2, 0.045, (0, -0.16, 0), 0.06)
    plan.tail((0, long, -0.025), count, 0.05, gap=0)
    plan.jaw()
    return plan


@rigged
def insect(random):
    high = random.uniform(0.22, 0.32)
    profile = [(0.45, high + random.uniform(0.04, 0.14)), (0.85, 0.04), (1, 0.008)]
    plan = crawler(random, 3, high, random.uniform(0.45, 0.65), profile)
    feeler = np.linspace((0.04, -0.34, high + 0.06), (0.18, -0.6, high + 0.25), 3)
    plan.pair(["antenna", "antenna 1"], "head", feeler, 0.008)
    return plan


@rigged
def spider(random):
    high, arch = random.uniform(0.2, 0.3), random.uniform(0.15, 0.3)
    profile = [(0.33, high + arch), (0.68, high + 0.4 * arch), (0.93, 0.07), (1, 0.004)]
    if random.random() < 0.5:
        profile.insert(2, (0.84, 0.75 * high))
    plan = crawler(random, 4, high, random.uniform(0.7, 1), profile)
    palp = [(0.04, -0.36, high - 0.02), (0.07, -0.46, high), (0.06, -0.52, high - 0.07)]
    plan.pair(["palp", "palp 1"], "head", palp, 0.012)
    return plan


@rigged
def centipede(random):
    pairs, high = random.randint(5, 8), random.uniform(0.14, 0.2)
    plan = Creature(2 * pairs)
    plan.trunk((0, 0.11 * pairs, high), (0, -0.11 * pairs, high), pairs - 1, 0.07)
    profile = [(0.5, high + 0.05), (0.88, 0.035), (1, 0.006)]
    for pair, key in enumerate(plan.spine, 1):
        hip = plan.pieces[key].head + (0.06, -0.11, -0.01)
        sprawl(
            plan, leg_stems(pair, pairs), key, hip, 0.3 - 0.6 * pair / pairs, 0.3, profile, 0.014
        )
    plan.neck((0, 0, 0), 0, 0.07, (0, -0.2, 0.02), 0.09)
    plan.tail((0, 0.3, 0), 2, 0.05, gap=0)
    return plan


@rigged
def lizard(random):
    plan, vary, high = Creature(4), random.uniform, random.uniform(0.17, 0.25)
    chest = plan.trunk((0, 0.35, high), (0, -0.35, high), random.randint(2, 5), 0.1)
    plan.neck((0, -0.15, 0.04), random.randint(1, 2), 0.07, (0, -0.26, 0), 0.08)
    plan.tail((0, vary(0.9, 1.4), 0.06 - high), random.randint(5, 9), 0.08)
    out, toes = vary(0.26, 0.34), random.choice((0, 3))
    for pair, parent, y, bend in ((1, "hips", 0.33, -0.08), (2, chest, -0.3, 0.07)):
        points = [(0.08, y, high - 0.02), (out, y + bend, high - 0.01), (out + 0.03, y, 0.035)]
        plan.pair(leg_stems(pair, 2), parent, [*points, (out + 0.07, y - 0.09, 0.012)], 0.028)
        plan.toes(leg_stems(pair, 2)[2], toes, 0.06)
    return plan


@rigged
def toy(random):
    """Each limb is one bone."""
    plan, leg, back = Creature(2), random.uniform(0.25, 0.5), random.uniform(0.35, 0.5)
    chest = plan.trunk((0, 0, leg), (0, 0, leg + back), random.randint(0, 1), 0.16)
    plan.neck((0, 0, 0), 0, 0.1, (0, 0, random.uniform(0.3, 0.45)), 0.2)
    plan.add("nose", "head", (0, -0.15, leg + back + 0.15), (0, -0.27, leg + back + 0.15), 0.04)
    plan.pair(["leg"], "hips", ((0.1, 0, leg), (0.1, 0, 0)), 0.08)
    shoulder, droop = np.array([0.2, 0, leg + back - 0.07]), random.choice((0, 0.8))
    hand = shoulder + 0.38 * np.array([np.cos(droop), 0, -np.sin(droop)])
    plan.pair(["arm"], chest, (shoulder, hand), 0.06)
    return plan


@rigged
def mech(random):
    leg = random.uniform(0.9, 1.3)
    plan, _, _ = upright(random, leg)
    z_legs(plan, random, (random.uniform(0.16, 0.26), 0, leg), 0.06)
    plan.toes("foot", random.choice((0, 2)), 0.15)
    return plan


@rigged
def knight(random):
    """A person with a cape, a skirt and a sword."""
    leg = random.uniform(0.55, 0.9)
    plan, chest, top = upright(random, leg)
    stand_on(
        plan, ["leg", "shin", "foot"], "hips", (0.1, 0, leg), [(-0.03, 0.53), (0, 0.1)], 0.16, 0.05
    )
    cape = ((0, 0.15, top - 0.03), (0, 0.3, random.uniform(0.15, 0.4) * leg))
    plan.curve("cape", chest, cape, random.randint(2, 5), (0.06, 0.1))
    for stem, y in (("skirt front", -1), ("skirt back", 1)):
        points = np.linspace((0.1, 0.1 * y, leg + 0.04), (0.19, 0.18 * y, 0.5 * leg), 3)
        plan.pair([stem, f"{stem} 1"], "hips", points, 0.03)
    grip = (plan.pieces["hand.R"].head + plan.pieces["hand.R"].tail) / 2
    plan.add("sword", "hand.R", grip, grip - (0, random.uniform(0.5, 0.8), 0), 0.025)
    return plan


@rigged
def demon(random):
    vary, leg = random.uniform, random.uniform(0.8, 1.0)
    plan, chest, top = upright(random, leg)
    z_legs(plan, random, (0.12, 0, leg), 0.05)
    plan.tail((0, vary(0.7, 1), -vary(0.1, 0.5)), random.randint(3, 6), 0.04, gap=0.1)
    start = np.array([0.07, 0.15, top - 0.1])
    plan.wings(random, chest, start, vary(1.1, 1.6), vary(0.3, 0.7), random.randint(2, 3))
    return plan


CREATURES = {
    body.__name__: body
    for body in (
        *(horse, frog, theropod, sauropod, dragon, wyvern, bird, fish, whale, snake),
        *(insect, spider, centipede, lizard, toy, mech, knight, demon),
    )
}
