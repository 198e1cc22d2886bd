"""A mirrored pair of branches, with the joints that were chosen for its parts."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from .joints import Joint, distance, points_of
from .limb_joints import Chain, Choice, Cost, cheapest
from .symmetry import Mirror

Pair = tuple[Joint, Joint]


@dataclass(frozen=True, eq=False)
class Limbs:
    """A pair of limbs: first the one on the side of the mirror's normal."""

    chains: tuple[Chain, Chain]
    choices: tuple[Choice, Choice]
    cost: float
    folded: bool = False  # its knees are as high as its hips, like a spider's or a frog's

    @property
    def pair(self) -> Pair:
        return self.chains[0].path[0], self.chains[1].path[0]

    @property
    def base(self) -> Joint | None:
        """The bone that they hang from."""
        return self.pair[0].parent

    @property
    def top(self) -> Floats:
        """The point between the two hips or shoulders."""
        one, other = (
            chain.points[at[0]] for chain, at in zip(self.chains, self.choices, strict=True)
        )
        return np.asarray((one + other) / 2)

    @property
    def length(self) -> float:
        return self.chains[0].length - self.chains[0].along[self.choices[0][0]]

    def lowest(self, up: Floats) -> float:
        """Where it meets the floor. A foot's tip is only a guess where it has no skin."""
        path = self.chains[0].path
        if len(path[-1].skin) or self.choices[0][2] >= len(self.chains[0].stops):
            return float((points_of(path) @ up).min())
        return min(float(each.head @ up) for each in path) - 0.1 * self.length * (not self.folded)

    def drop(self, up: Floats) -> float:
        """From its hips, or its knees if they are higher, down to the floor."""
        knee = self.chains[0].points[self.choices[0][1]] if self.folded else self.top
        return max(float(max(self.top @ up, knee @ up)) - self.lowest(up), 1e-9)

    def share_named(self, roles: Collection[str]) -> float:
        unsaid = ("", "digit", "twist", "tip", "collar", "shoulder")
        named = [each.role for each in self.chains[0].path if each.role not in unsaid]
        named = [role for role in named if role != "loose" or "wing" not in named]  # feathers
        return sum(role in roles for role in named) / max(len(named), 1)


def fit(chains: tuple[Chain, Chain], cost: Cost) -> Limbs:
    price, choice = cheapest(chains[0], cost)
    alike = len(chains[0].stops) == len(chains[1].stops)
    return Limbs(chains, (choice, choice if alike else cheapest(chains[1], cost)[1]), price)


def twin_chains(path: list[Joint], twin: Joint, mirror: Mirror) -> tuple[Chain, Chain]:
    """The chain of `path`, and the most alike of those that start at `twin`."""
    chain = Chain(path)
    ends = (it for it in twin.family() if not it.children or path[-1].children)
    others = (Chain(end.path_from(twin.parent)) for end in ends)
    return chain, min(
        others,
        key=lambda other: (
            distance(mirror.reflect(chain.points[-1]), other.points[-1])
            + 2 * abs(chain.length - other.length)
            + 0.05 * abs(len(chain.stops) - len(other.stops))
        ),
    )
