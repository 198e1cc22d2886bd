"""The trunks and legs that several of `creature_plans` share."""

import numpy as np
from creature_parts import Creature, leg_stems

HIND, FRONT = ["leg", "shin", "hock", "foot"], ["arm", "forearm", "cannon", "hand"]


def stand_on(plan, stems, parent, hip, joints, toe, girth):
    """`joints` are (back, up) from the floor under the hip, as shares of the hip's height."""
    x, y, tall = hip
    points = [hip, *((x, y + back * tall, up * tall) for back, up in joints)]
    plan.pair(stems, parent, [*points, (x, points[-1][1] - toe, 0.5 * girth)], girth)


def z_legs(plan, random, hip, girth):
    """A thigh forward, a shin back and a long instep, on toes."""
    vary = random.uniform
    joints = [(-vary(0.14, 0.24), 0.66), (vary(0.1, 0.2), vary(0.28, 0.36)), (0, 0.06)]
    stand_on(plan, HIND, "hips", hip, joints, 0.14 * hip[2], girth)


def upright(random, leg):
    plan, top = Creature(2), leg + random.uniform(0.5, 0.65)
    chest = plan.trunk((0, 0, leg + 0.02), (0, 0, top), random.randint(2, 3), 0.14)
    plan.neck((0, 0, 0.08), 1, 0.05, (0, 0, random.uniform(0.24, 0.36)), 0.12)
    droop, shoulder = np.radians(random.choice((0, 40))), np.array([0.21, 0, top - 0.06])
    way = np.array([np.cos(droop), 0, -np.sin(droop)])
    plan.pair(["collar"], chest, ((0.03, -0.02, top - 0.06), shoulder), 0.04)
    points = [shoulder + way * far + (0, 0.015 * (far == 0.28), 0) for far in (0, 0.28, 0.54, 0.64)]
    plan.pair(["arm", "forearm", "hand"], "collar", points, 0.04)
    return plan, chest, top


def level_biped(random, neck):
    plan, vary, tall = Creature(2), random.uniform, random.uniform(0.8, 1.1)
    withers = np.array([0, -vary(0.6, 0.9), tall + vary(0.05, 0.2)])
    chest = plan.trunk((0, 0, tall + 0.08), withers, random.randint(1, 3), 0.2)
    plan.neck((0, -0.7 * neck, 0.7 * neck), random.randint(2, 4), 0.09, (0, -0.45, -0.05), 0.14)
    plan.jaw()
    plan.tail((0, vary(1.3, 2), vary(-0.3, 0.1)), random.randint(4, 8), 0.14)
    z_legs(plan, random, (0.2, 0, tall), 0.05)
    plan.toes("foot", random.choice((0, 1, 3)), 0.12)
    return plan, chest, withers


def pillars(plan, chest, width, long, tall, girth, bend):
    for stems, parent, y, way in ((HIND, "hips", long, -1), (FRONT, chest, -long + 0.05, 1)):
        joints = [(way * bend, 0.55), (0, 0.1)]
        stand_on(plan, [*stems[:2], stems[3]], parent, (width, y, tall), joints, 0.18 * tall, girth)


def sprawl(plan, stems, parent, hip, fan, reach, profile, girth):
    """A leg out to the side. `profile` is each further joint's share of the reach, and height."""
    way = np.array([np.cos(fan), np.sin(fan), 0]) * reach
    points = [np.multiply(hip, (1, 1, 0)) + way * out + (0, 0, up) for out, up in profile]
    plan.pair(stems, parent, [hip, *points], girth)


def swimmer(random, girth, fins):
    plan, high = Creature(0, travel="swim"), girth + random.uniform(0.3, 0.5)
    chest = plan.trunk((0, 0.1, high), (0, -0.5, high), random.randint(1, 3), girth)
    plan.neck((0, 0, 0), 0, girth, (0, -0.4, 0), 0.85 * girth)
    plan.tail((0, random.uniform(0.7, 1.1), 0), random.randint(3, 6), 0.85 * girth, gap=0)
    if random.random() < 0.5:
        plan.jaw()
    start, count = np.array([0.8 * girth, -0.42, high - 0.4 * girth]), random.randint(1, 3)
    points = np.linspace(start, start + np.multiply((1, 0.55, -0.35), fins), count + 1)
    plan.pair(["fin", "fin 1", "fin 2"][:count], chest, points, 0.035)
    return plan, high, plan.pieces[plan.spine[0]].tail


def crawler(random, pairs, high, reach, profile):
    plan = Creature(2 * pairs)
    chest = plan.trunk((0, 0.15, high), (0, -0.2, high), random.randint(1, 2), 0.1)
    plan.neck((0, 0, 0), 0, 0.1, (0, -0.18, 0), 0.08)
    plan.tail((0, random.uniform(0.35, 0.6), 0.03), random.randint(1, 3), 0.14)
    spread = random.uniform(0.6, 0.95)
    for pair, along in enumerate(np.linspace(1, -1, pairs), 1):
        upper, lower, end = leg_stems(pair, pairs)
        stems = [upper, lower, *(f"joint {n} {upper}" for n in range(len(profile) - 3)), end]
        parent, hip = "hips" if along > 0 else chest, (0.09, 0.13 * along - 0.02, high - 0.02)
        sprawl(plan, stems, parent, hip, spread * along, reach, profile, 0.018)
    return plan
