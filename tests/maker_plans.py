"""Creatures as the makers of game packs rig them: few bones, fat bodies and flat fins."""

# ruff: noqa: RUF005 (these sums are of arrays)
from dataclasses import dataclass, field

import numpy as np
from creature_parts import Creature
from made_rigs import seeded


@dataclass
class LowPoly(Creature):
    # For each stem, how its skin is scaled about its bone along X, Y and Z.
    shapes: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    sunk: float = 0.0

    def start(self):
        self.add("root", None, (0, 0, 0), (0, 0.3, 0))

    def hub(self, random, rump, withers, girth):
        """One bone with no skin carries the back, the spine and every collar bone."""
        self.start()
        rump, withers = np.array(rump), np.array(withers)
        middle = rump + random.uniform(0, 0.4) * (withers - rump) + (0, 0, random.uniform(0, girth))
        self.add("hips", "root", middle, middle + (0, 0, 0.2))
        waist = rump + 0.15 * (withers - rump)
        self.add("rump", "hips", waist, rump + (0, 0.1, 0), girth)
        self.spine = ["hips", *self.curve("torso", "hips", (waist, withers), 3, (girth, girth))]
        self.also["torso"] = {"torso 1"}

    def hub_leg(self, random, stems, points, girth):
        """A collar bone runs out to it, and its foot hangs from the root."""
        collar, inner = f"collar {stems[0]}", np.multiply(points[0], (0.22, 1, 1))
        self.pair([collar], "hips", (inner, points[0]), random.choice((0, 1, 1)) * 1.5 * girth)
        self.pair(stems[:2], collar, points[:3], girth)
        self.pair(stems[2:], "root", points[2:], 0.7 * girth)

    def hub_tail(self, reach, count, girth):
        start = self.pieces["rump"].tail
        self.spine[:0] = self.curve("tail", "rump", (start, start + reach), count, (girth, 0.02))[
            ::-1
        ]


def low_poly(body, seed, **fixed):
    made = seeded(body, seed, **{"skinned": True, **fixed})
    for bone, piece in zip(made.skeleton.bones, made.plan.pieces.values(), strict=True):
        size = np.linalg.norm(made.skeleton.bones[-1].head) / np.linalg.norm(
            [*made.plan.pieces.values()][-1].head
        )
        skin = bone.skin @ made.axes / size
        scale = made.plan.shapes.get(piece.key.replace(".", " ").split()[0], (1, 1, 1))
        spine = np.repeat([piece.head, piece.tail], 4, axis=0)[: len(skin)]
        drop = np.array([0, 0, made.plan.sunk])
        bone.skin[:] = (spine + (skin - spine) * scale - drop) @ made.axes.T * size
        bone.rest[:3, 3] -= made.axes @ drop * size
    return made


def farm_animal(random, plain=False):
    """From a pig to a horse and a long-necked dinosaur."""
    plan, vary = LowPoly(4), random.uniform
    tall, long, girth = vary(0.3, 1.1), vary(0.4, 0.7), vary(0.2, 0.33)
    front = tall * vary(0.7, 1.1)
    plan.hub(random, (0, long, tall + 0.15), (0, -long - 0.05, front + 0.2), girth)
    neck = vary(0.2, 1.2) * np.array([0, -np.cos(lift := vary(0, 1.2)), np.sin(lift)])
    plan.neck(neck, 1, 0.55 * girth, (0, -vary(0.35, 0.5), -vary(0, 0.2)), 0.6 * girth)
    plan.hub_tail((0, vary(0.2, 2), -vary(0, 0.7) * tall), random.randint(1, 5), 0.08)
    for stems, y, top in (
        (["leg", "shin", "foot"], long, tall),
        (["arm", "forearm", "hand"], -long, front),
    ):
        bend, x = vary(-0.15, 0.2) * top, 0.8 * girth
        ankle = (x, y, vary(0.05, 0.1) * top + 0.02)
        points = [(x, y, top), (x, y + bend, vary(0.4, 0.55) * top), ankle, (x, y - 0.12, 0.03)]
        plan.hub_leg(random, stems, points, 0.06)
    return plan


def hub_frog(random, plain=False):
    plan, vary = LowPoly(4), random.uniform
    withers = np.array([0, -0.25, vary(0.35, 0.65)])
    plan.hub(random, (0, 0.25, 0.25), withers, 0.2)
    plan.neck((0, -0.1, 0.04), 1, 0.18, (0, -0.3, 0.03), 0.2)
    knee = (vary(0.3, 0.55), vary(-0.15, 0.05), vary(0.14, 0.4))
    heel = np.array([vary(0.25, 0.4), vary(0.25, 0.42), 0.04])
    points = [(0.2, 0.28, 0.22), knee, heel, heel + (vary(0, 0.2), -vary(0.2, 0.4), -0.02)]
    plan.hub_leg(random, ["leg", "shin", "foot"], points, 0.05)
    top, out = withers[2] - 0.08, vary(0.2, 0.36)
    points = [(0.2, -0.2, top), (out, -0.12, 0.55 * top), (0.24, -0.26, 0.04), (0.2, -0.4, 0.02)]
    plan.hub_leg(random, ["arm", "forearm", "hand"], points, 0.035)
    return plan


def tyrant(random, plain=False):
    """A two-legged dinosaur, level or upright, whose arms may be tiny."""
    plan, vary = LowPoly(2), random.uniform
    lean, tall = vary(0.1, 1.1), vary(0.6, 1.1)
    withers = np.array([0, -np.cos(lean), np.sin(lean)]) * vary(0.7, 1) + (0, 0, tall + 0.1)
    plan.hub(random, (0, 0, tall + 0.1), withers, 0.3)
    plan.neck((0, -0.2, 0.22), 1, 0.18, (0, -0.6, 0), 0.24)
    plan.hub_tail((0, vary(1.5, 2.4), -vary(0, 0.9) * tall), 5, 0.2)
    knee = (0.3, vary(-0.25, 0.25) * tall, 0.45 * tall)
    points = [(0.3, 0, tall), knee, (0.3, 0.05, 0.06), (0.3, -0.3, 0.04)]
    plan.hub_leg(random, ["leg", "shin", "foot"], points, 0.09)
    shoulder = withers + (0.24, 0.1, -0.2)
    arm = np.array([(0, 0, 0), (0.03, -0.03, -0.2), (0, -0.2, -0.28), (0, -0.27, -0.36)])
    plan.pair(["collar"], "hips", (shoulder * (0.2, 1, 1), shoulder), 0.05)
    plan.pair(["arm", "forearm", "hand"], "collar", shoulder + arm * vary(0.45, 1.3), 0.035)
    return plan


def flying_monster(random, plain=False):
    """Upright and big-headed, on wings of membrane. Its legs, if it has any, are tiny."""
    vary, legs = random.uniform, random.choice((0, 2))
    plan, low = LowPoly(legs, shapes={"wing": (1, 0.15, 1)}), 0.3 if legs else vary(0.5, 1)
    plan.start()
    chest = plan.trunk((0, 0.03, low), (0, 0, low + 0.45), 1, 0.22)
    plan.pieces["hips"].parent = "root"
    plan.neck((0, 0, 0.08), 1, 0.15, (0, -0.05, vary(0.4, 0.6)), 0.32)
    plan.add("jaw", "head", (0, -0.15, low + 0.62), (0, -0.45, low + 0.6), 0.08)
    plan.tail((0, vary(0.4, 0.8), -vary(0, 0.25)), random.randint(2, 4), 0.1, gap=0.12)
    start, count = np.array([0.15, vary(0, 0.15), low + 0.38]), random.randint(2, 4)
    points = np.linspace(start, start + (vary(0.5, 1.2), 0.05, vary(-0.1, 0.4)), count + 1)
    plan.pair(["wing", "wing 1", "wing 2", "wing 3"][:count], chest, points, 0.16)
    if legs:
        points = [(0.13, 0, 0.28), (0.14, -0.03, 0.17), (0.14, 0, 0.05), (0.14, -0.12, 0.02)]
        plan.pair(["leg", "shin", "foot"], "hips", points, 0.04)
    if random.random() < 0.4:
        points = np.array(
            [(0.2, -0.08, 0), (0.34, -0.07, -0.03), (0.48, -0.1, -0.06), (0.55, -0.1, -0.07)]
        )
        plan.pair(["arm", "forearm", "hand"], chest, points + (0, 0, low + 0.3), 0.035)
    return plan


def flat_fish(random, plain=False):
    """Tall and thin, on its belly fins or centred on the origin, with or without paired fins."""
    vary, tall = random.uniform, random.uniform(0.2, 0.45)
    high = tall + 0.3
    thin = (0.15, 1, 1)
    shapes = dict.fromkeys(("hips", "torso", "head", "tail"), (vary(0.3, 0.6), 1, 1))
    shapes |= {"dorsal": thin, "lobe": thin, "fin": (1, 1, 0.2), "fin2": thin}
    plan = LowPoly(0, travel="swim", shapes=shapes, sunk=random.choice((high, high, 0.06)))
    plan.start()
    plan.pieces["root"].head = np.array([0, 0, plan.sunk])
    chest = plan.trunk((0, 0.05, high), (0, -0.3, high), 1, tall)
    plan.pieces["hips"].parent = "root"
    plan.neck((0, 0, 0), 0, tall, (0, -0.3, 0), 0.7 * tall)
    plan.tail((0, vary(0.4, 0.8), 0), random.randint(2, 4), 0.8 * tall, gap=0)
    tip = plan.pieces[plan.spine[0]].tail
    for key, up in (("lobe top", 0.25), ("lobe bottom", -0.25)) * (random.random() < 0.5):
        plan.add(key, plan.spine[0], tip, tip + (0, 0.2, up), 0.08)
    if random.random() < 0.5:
        plan.add("dorsal", "torso", (0, -0.15, high + tall), (0, 0, high + tall + 0.25), 0.1)
    pairs, side = random.randint(0, 2), 0.4 * tall
    if pairs:
        plan.pair(["fin"], chest, [(side, -0.25, high - 0.1), (side + 0.2, -0.1, high - 0.2)], 0.07)
    if pairs > 1:
        plan.pair(["fin2"], "hips", [(0.05, 0, high - 0.9 * tall), (0.1, 0.14, 0.08)], 0.06)
    return plan


def cube_pet(random, plain=False):
    """A box on four pegs, which hang from the root."""
    plan, leg, long = LowPoly(4), random.uniform(0.15, 0.35), random.uniform(0.2, 0.4)
    plan.start()
    plan.spine = [plan.add("hips", "root", (0, long, leg + 0.25), (0, -long, leg + 0.25), 0.3)]
    plan.neck((0, 0, 0), 0, 0.2, (0, -0.35, 0.1), 0.24)
    plan.tail((0, 0.25, 0.1), 1, 0.05, gap=0.06)
    parent = random.choice(("root", "hips"))
    for stem, y in (("leg", 0.8 * long), ("arm", -0.8 * long)):
        plan.pair([stem], parent, [(0.18, y, leg), (0.18, y, 0)], 0.09)
    return plan


def hen(random, plain=False):
    """Its wings rest folded along its sides."""
    plan, vary = LowPoly(2, shapes={"wing": (0.2, 1, 1)}), random.uniform
    plan.start()
    chest = plan.trunk((0, 0.08, 0.42), (0, -0.2, vary(0.45, 0.6)), 1, 0.2)
    plan.pieces["hips"].parent = "root"
    plan.neck((0, -0.08, 0.2), random.randint(1, 2), 0.07, (0, -0.16, 0.03), 0.09)
    plan.tail((0, 0.25, 0.15), random.randint(1, 2), 0.1, gap=0.08)
    points = [(0.09, 0.02, 0.32), (0.09, 0.07, 0.17), (0.09, 0.02, 0.03), (0.09, -0.1, 0.015)]
    plan.pair(["leg", "shin", "foot"], "hips", points, 0.02)
    count = random.randint(1, 3)
    points = np.linspace((0.19, -0.16, 0.52), (vary(0.21, 0.28), 0.22, vary(0.36, 0.5)), count + 1)
    plan.pair(["wing", "wing 1", "wing 2"][:count], chest, points, 0.1)
    return plan


MAKES = {
    body.__name__: body
    for body in (farm_animal, hub_frog, tyrant, flying_monster, flat_fish, cube_pet, hen)
}
