"""Which joints of a leg are its hip, its knee and its ankle, whatever its build."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats
from .joints import distance
from .limb_joints import NO_END, Chain, Choice, bend_of, imbalance, skipping, width_ratio
from .limbs import Limbs, fit
from .symmetry import Mirror, unit

_LOW = 0.23  # of the leg's height: a joint above this is a knee or a hock, and no ankle
_CLEAR_BEND = 0.11


def fit_legs(
    chains: tuple[Chain, Chain],
    mirror: Mirror,
    up: Floats,
    bend: Floats | None = None,
    many: bool = False,
) -> Limbs:
    """One pair of four has `bend`, the way that its knees point. Six or more are `many`."""
    loose, first = _loose_foot(chains, up), _after_collar(chains[0], mirror, up)
    if len(chains[0].stops) == len(chains[1].stops):
        if choice := _stub(chains[0], mirror, up):
            return Limbs(chains, (choice, choice), 0.8)
        sprawling = _from_first_long_bone(chains[0], up) if many else None
        if choice := _folded(chains[0], up, first) or sprawling:
            choice = (*choice[:2], loose) if loose > choice[1] else choice
            return Limbs(chains, (choice, choice), 0.5, folded=True)

    def cost(chain: Chain, choice: Choice) -> float:
        own = (
            _leg_cost(up, chain, choice)
            if bend is None
            else _paw_leg_cost(up, bend, mirror, chain, choice)
        )
        return own + 3 * (choice[0] < first) + 3 * (0 < loose != choice[2])

    return fit(chains, cost)


def _loose_foot(chains: tuple[Chain, Chain], up: Floats) -> int:
    """The joint at which the file breaks both legs off, as an IK rig does at the ankle; or 0."""
    one, other = (
        [at for at, it in enumerate(chain.stops) if at and it[0].grafted] for chain in chains
    )
    if one != other or len(one) != 1 or one[0] < 2:
        return 0
    heights = _heights(chains[0], up)
    return one[0] if heights[one[0] - 1] > 0.17 * max(heights) > 0.4 * heights[one[0]] else 0


def _after_collar(chain: Chain, mirror: Mirror, up: Floats) -> int:
    """1 if the first bone runs straight out from the middle, and a whole leg follows it."""
    if len(chain.stops) < 4 or width_ratio(chain, 0, mirror) > 0.45:
        return 0
    heights = _heights(chain, up)
    outward = abs(unit(chain.points[1] - chain.points[0]) @ mirror.normal) > 0.95
    return int(outward and (chain.stops[3][0].grafted or heights[2] > _LOW * max(heights)))


def _stub(chain: Chain, mirror: Mirror, up: Floats) -> Choice | None:
    """A leg of one bone, with a foot after it or a hip bone before it."""
    if len(chain.stops) != 2:
        return None
    heights = _heights(chain, up)
    level = _slant(chain, heights, 0, 1) > 0.6
    bare = not any(joint.flesh for joint in chain.stops[0])
    if level and (bare or width_ratio(chain, 0, mirror) < 0.1):
        return 1, 2, 2
    return (0, 1, 1) if not level and heights[1] < 1.2 * _LOW * heights[0] else None


def _folded(chain: Chain, up: Floats, first: int) -> Choice | None:
    """The thigh is a long bone that rises to the knee, or that lies level and is no collar."""
    steps, lengths = np.diff(chain.points, axis=0), np.diff(chain.along)
    heights = _heights(chain, up)
    for hip in range(first, min(len(chain.stops) - 1, 4)):
        rise, knee = unit(steps[hip]) @ up, heights[hip + 1]
        high = heights[hip] > 0.8 * heights[0] and knee > max(0.45 * max(heights), 2 * heights[-1])
        if not high or rise < -0.45 or lengths[hip] < 0.55 * lengths[hip:].max():
            continue
        turns_back = unit(steps[hip]) @ unit(steps[hip + 1]) < -0.35
        # After a collar come both a thigh and a shin, and they end under it.
        lone_shin = heights[hip + 2] < _LOW * knee and lengths[hip] > 0.8 * lengths[hip + 1]
        far_out = distance(chain.points[hip + 1], chain.points[-1]) > 1.8 * knee
        if rise > 0.2 or turns_back or (hip + 2 < len(chain.stops) and (lone_shin or far_out)):
            return _from_hip(chain, hip, heights)
    return None


def _from_first_long_bone(chain: Chain, up: Floats) -> Choice | None:
    lengths, heights = np.diff(chain.along), _heights(chain, up)
    hip = int(np.argmax(lengths > 0.45 * lengths.max()))
    sprawls = hip + 1 < len(chain.stops) and _slant(chain, heights, hip, hip + 1) > 0.4
    return _from_hip(chain, hip, heights) if sprawls else None


def _from_hip(chain: Chain, hip: int, heights: list[float]) -> Choice:
    low = (at for at in range(hip + 2, len(chain.stops)) if heights[at] < _LOW * max(heights))
    return hip, hip + 1, next(low, len(chain.stops))


def _leg_cost(up: Floats, chain: Chain, choice: Choice) -> float:
    hip, knee, ankle = choice
    heights = _heights(chain, up)
    tall = max(heights[hip], 1e-9)
    if ankle - knee > 1 and _is_hock(chain, heights, hip, knee, knee + 1, ankle):
        cost = 0.15 * (ankle - knee) + 0.5 * imbalance(chain, (hip, knee, knee + 1))
    else:
        cost = 2 * imbalance(chain, choice) + skipping(chain, knee, ankle)
    if ankle + 1 < len(chain.stops):
        cost += 1.2 * _is_hock(chain, heights, hip, knee, ankle, ankle + 1)
    cost += skipping(chain, hip, knee) + NO_END * (ankle == len(chain.stops))
    cost += 1.5 * (_slant(chain, heights, hip, knee) + _slant(chain, heights, knee, ankle))
    cost += 4 * max(0.0, heights[ankle] / tall - 0.28) + _is_toe(chain, heights, ankle)
    return cost + 4 * max(0.0, max(heights) / tall - 1.15)


def _paw_leg_cost(up: Floats, bend: Floats, mirror: Mirror, chain: Chain, choice: Choice) -> float:
    """It may have a bone more than ours, and its paw is the joint by the floor."""
    hip, knee, paw = choice
    heights = _heights(chain, up)
    tall = max(heights[hip], 1e-9)
    cost = 0.5 * imbalance(chain, choice) + skipping(chain, hip, knee)
    cost += 0.12 * (paw - knee - 1)
    if paw == len(chain.stops):  # with no paw bone, the last one must stand on its end
        cost += 0.6 + 2.5 * _slant(chain, heights, paw - 1, paw)
    cost += 1.5 * _slant(chain, heights, hip, hip + 1) + 0.7 * (max(heights) / tall - 1)
    cost += 2 * max(0.0, max(heights) / tall - 1.6)
    cost += 6 * max(0.0, heights[paw] / tall - 0.17) + _is_toe(chain, heights, paw)
    if paw + 1 < len(chain.stops):  # a joint with no bend at all only splits a bone
        cost += 0.3 * bool(np.linalg.norm(bend_of(chain, (paw - 1, paw, paw + 1))) < 0.005)
    cost += 0.8 * max(0.0, 1 - width_ratio(chain, hip, mirror))
    bent = bend_of(chain, choice) @ bend
    # The bone before is the thigh, whatever its name, if only that puts the knee right.
    if bent < 0.04 and hip and _slant(chain, heights, hip - 1, hip) < 0.5:
        cost += 1.2 * bool(bend_of(chain, (hip - 1, hip, knee)) @ bend > 0.1)
    return cost + 0.6 * bool(bent < -0.03)


def _is_hock(chain: Chain, heights: list[float], hip: int, knee: int, hock: int, end: int) -> bool:
    """Whether the leg is a Z, with its second bend well off the floor."""
    first, second = bend_of(chain, (hip, knee, hock)), bend_of(chain, (knee, hock, end))
    clear = min(np.linalg.norm(first), np.linalg.norm(second)) > _CLEAR_BEND
    return bool(clear and first @ second < 0 and heights[hock] > _LOW * heights[hip])


def _is_toe(chain: Chain, heights: list[float], at: int) -> bool:
    """Toes that fan out from a shin are the foot, as there is no other."""
    palm = chain.palm
    return palm is not None and at > palm and heights[palm] < _LOW * max(heights)


def _heights(chain: Chain, up: Floats) -> list[float]:
    heights = chain.points @ up
    skin = chain.path[-1].skin @ up
    # With no skin, the tip is a guess, which is needed only where the joints are too few.
    known = heights[:-1] if len(chain.stops) > 2 and not len(skin) else heights
    lowest = float(np.concatenate([known, skin]).min())
    return [float(height) - lowest for height in heights]


def _slant(chain: Chain, heights: list[float], top: int, bottom: int) -> float:
    return 1 - (heights[top] - heights[bottom]) / chain.span(top, bottom)
