"""Spines, limbs and wings for `creature_plans`, and the habits of the people who rig them."""

# ruff: noqa: RUF005 (these sums are of arrays)
import functools
import itertools
from dataclasses import dataclass, field

import numpy as np
from body_plans import SIDES, Plan


@dataclass
class Creature(Plan):
    travel: str = "hover"
    spine: list[str] = field(default_factory=list)  # from the tip of the tail to the head
    # Other bones at which an animator might start a part. None is for leaving the part out.
    also: dict[str, set[str | None]] = field(default_factory=dict)

    def curve(self, stem, parent, points, count, girths, side=""):
        """`count` bones along a Bézier curve, tapering between two girths. Returns their keys."""
        share = np.linspace(0, 1, count + 1)[:, None]
        points = [np.array(point, float) for point in points]
        while len(points) > 1:
            points = [a + (b - a) * share for a, b in itertools.pairwise(points)]
        keys = [f"{stem}{f' {number}' if number else ''}{side}" for number in range(count)]
        ends = itertools.pairwise(points[0])
        for key, (head, tail), girth in zip(keys, ends, np.linspace(*girths, count), strict=False):
            parent = self.add(key, parent, head, tail, girth)
        return keys

    def trunk(self, rump, withers, count, girth):
        """The hips and `count` more bones. Returns the chest."""
        waist = np.add(rump, np.subtract(withers, rump) / (count + 1))
        self.spine = [self.add("hips", None, rump, waist, girth)]
        self.spine += self.curve("torso", "hips", (waist, withers), count, (girth, girth))
        return self.spine[-1]

    def neck(self, reach, count, girth, snout, skull):
        start = self.pieces[self.spine[-1]].tail
        nape = start + reach if count else start
        bow = start + np.multiply(reach, (0, 0.6, 0.4))
        self.spine += self.curve("neck", self.spine[-1], (start, bow, nape), count, (girth, girth))
        self.spine.append(self.add("head", self.spine[-1], nape, nape + snout, skull))

    def jaw(self):
        head = self.pieces["head"]
        drop = np.array([0, 0, -0.7 * head.girth])
        start = head.head + 0.25 * (head.tail - head.head)
        self.add("jaw", "head", start + drop, head.tail + drop, 0.3 * head.girth)

    def tail(self, reach, count, girth, gap=0.04):
        start = self.pieces["hips"].head + (0, gap, 0)
        points = (start, start + np.multiply(reach, (0, 0.6, 0.3)), start + reach)
        self.spine[:0] = self.curve("tail", "hips", points, count, (girth, 0.3 * girth))[::-1]

    def pair(self, stems, parent, points, girth):
        """A limb on each side, from the joints of the left one."""
        for side, x in SIDES:
            above = parent + side if parent + side in self.pieces else parent
            self.chain([it + side for it in stems], above, np.multiply(points, (x, 1, 1)), girth)

    def allow(self, stem, *others):
        for side, _ in SIDES:
            self.also[stem + side] = {other and other + side for other in others}

    def toes(self, foot, count, length):
        ball, girth = self.pieces[foot + ".L"].tail, self.pieces[foot + ".L"].girth
        for number, fan in enumerate(np.linspace(-0.5, 0.5, count) * (count > 1)):
            tip = ball + np.array([np.sin(fan), -np.cos(fan), 0]) * length
            self.pair([f"toe {foot} {number}"], foot, (ball, tip), 0.8 * girth)

    def wings(self, random, parent, start, span, rise, ribs, feathers=False):
        """Spread, with ribs that fan from the wrist or feathers that trail from each bone."""
        count = random.randint(3, 4)
        out = np.array([0, 0.28, 0.6, 1] if count == 3 else [0, 0.25, 0.55, 0.78, 1])
        sweep = np.array([0, 0.05, -0.04, 0.03, 0.12])[: count + 1]
        points = start + span * np.stack([out * np.cos(rise), sweep, out * np.sin(rise)], axis=1)
        stems = ["wing", *(f"wing {number}" for number in range(1, count))]
        self.pair(stems, parent, points, 0.025 * span)
        for number in range(ribs):
            if feathers:
                host = min(number, count - 1)
                root = (points[host] + points[host + 1]) / 2
                tip = root + span * np.array([0.04 * number, 0.27, 0])
            else:
                host, root, fan = 1, points[2], 0.6 + 0.35 * number
                way = [np.cos(fan) * np.cos(rise), np.sin(fan), np.cos(fan) * np.sin(rise)]
                tip = root + 0.36 * span * np.array(way)
            keys = [f"rib {number}", f"rib {number} tip"]
            self.pair(keys, stems[host], np.linspace(root, tip, 3), 0.012 * span)


def leg_stems(pair, pairs):
    """The parts of a pair of legs, counted from 1 at the back."""
    if pair == pairs > 1:
        return ["arm", "forearm", "hand"]
    return [f"{stem}{pair if pair > 1 else ''}" for stem in ("leg", "shin", "foot")]


def rigged(anatomy):
    """Adds a maker's habits to a body. `plain` has none but a root."""

    @functools.wraps(anatomy)
    def body(random, plain=False):
        plan = anatomy(random)
        root = "root" if plain or random.random() < 0.65 else None
        top = "hips" if plain else _reroot(plan, random.choice(("hips",) * 4 + ("chest", "head")))
        plan.pieces[top].parent = root
        size = max(piece.head[2] for piece in plan.pieces.values())
        if root:
            plan.add(root, None, (0, 0, 0), (0, 0.3 * size, 0))
        if not plain:
            _leave_controls(plan, random, root, size)
        if not plain and random.random() < 0.3:
            _add_ends(plan)
        plan.pieces = {piece.key: piece for piece in _parents_first(plan, None)}
        return plan

    return body


def _reroot(plan, at):
    """Turns the spine's bones round, so that they run back from the chest or the head."""
    ahead = plan.spine[plan.spine.index("hips") :]
    chest = max(n for n, key in enumerate(ahead) if key.startswith(("hips", "torso")))
    turned = ahead[: {"hips": 0, "chest": chest, "head": len(ahead)}[at] + 1]
    for key, parent in itertools.pairwise(turned):
        piece = plan.pieces[key]
        piece.parent, piece.head, piece.tail = parent, piece.tail, piece.head
    return turned[-1]


def _leave_controls(plan, random, root, size):
    feet = random.choice(("joined",) * 3 + ("on the root", "on ik bones", "beside ik bones"))
    poles = feet != "joined" and random.random() < 0.6
    pairs = plan.legs // 2
    for pair, (side, _) in itertools.product(range(1, pairs + 1), SIDES):
        stems = leg_stems(pair, pairs)
        upper, lower, foot = (plan.pieces.get(stem + side) for stem in stems)
        if foot is None or stems[2] + side in plan.also:
            continue
        if feet.endswith("ik bones"):
            plan.add(f"ik {stems[2]}{side}", root, foot.head, foot.head + (0, 0.1 * size, 0))
        if feet == "on ik bones":
            foot.parent = f"ik {stems[2]}{side}"
        if feet == "on the root":
            foot.parent = root
        if poles:
            line = (foot.head - upper.head) / np.linalg.norm(foot.head - upper.head)
            out = lower.head - upper.head - line * np.dot(lower.head - upper.head, line)
            pole = lower.head + 0.4 * size * out / np.linalg.norm(out)
            plan.add(f"pole {stems[0]}{side}", root, pole, pole + (0, 0, 0.08 * size))


def _add_ends(plan):
    parents = {piece.parent for piece in plan.pieces.values()}
    for piece in [it for it in plan.pieces.values() if it.key not in parents]:
        plan.add(f"end {piece.key}", piece.key, piece.tail, 2 * piece.tail - piece.head)


def _parents_first(plan, parent):
    for piece in plan.pieces.values():
        if piece.parent == parent:
            yield piece
            yield from _parents_first(plan, piece.key)
