"""Joins up a body whose pieces the file leaves loose, such as feet that hang from the root."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from ...arrays import Floats
from .joints import Anatomy, Joint, common_ancestor, distance, distance_to_segment
from .limbs import Limbs
from .symmetry import Mirror, reach, unit

_TOUCHING = 0.02
_WITHIN_REACH = 0.12
_SMALL = 0.06
_OFF_CENTRE = 0.008


def graft_loose_pieces(anatomy: Anatomy, mirror: Mirror) -> None:
    if anatomy.skinned:
        _join_islands(anatomy, mirror)
        _join_feet(anatomy, mirror)
    else:
        _join_ends(anatomy)
    _drop_emptied(anatomy)


def root_at_hips(centre: Sequence[Joint], legs: Limbs, arms: Limbs | None) -> None:
    """Turns round the spine of a skeleton that starts at its chest or its head."""
    hips = legs.base
    line = [it for it in (hips, *hips.ancestors()) if it in centre and it.flesh] if hips else []
    line = [it for it in line if it.role != "root" and (len(it.skin) or it.parent)]
    if arms is None or arms.base not in line or len(line) < 2:
        return
    back = arms.top - legs.top
    places = [float((it.head - legs.top) @ back / (back @ back + 1e-12)) for it in line]
    joined = all(one.parent is above for one, above in pairwise(line))
    chest = line.index(arms.base)
    if (
        not joined
        or (places[chest] < 0.25 if chest else places[1] < 0.9)
        or places[0] > places[1] + 0.01
    ):
        return
    top, above = line[-1], line[-1].parent
    ends = [legs.top, *(joint.head for joint in line)]
    if len(top.skin):
        ends[-1] = top.skin.min(axis=0) + top.skin.max(axis=0) - ends[-2]
    for joint, (head, tip) in zip(line, pairwise(ends), strict=True):
        joint.move_under(above)
        joint.head, joint.tip, above = head, tip, joint


def _graft(anatomy: Anatomy, piece: Joint, parent: Joint) -> None:
    piece.move_under(parent)
    piece.grafted = True
    anatomy.grafts[piece.name] = parent.name


def _join_ends(anatomy: Anatomy) -> None:
    """With no skin to go by, what hangs from the root belongs to a loose end that leads to it."""
    ends = [joint for joint in anatomy.joints if not joint.children]
    pieces = [*anatomy.tops, *(child for top in anatomy.tops for child in top.children)]
    for piece in pieces:
        family = piece.family()
        misses = {end: _miss(end, piece) for end in ends if end not in family}
        host = min(misses, key=misses.__getitem__, default=None)
        if host is not None and misses[host] < 1 and 2 * len(family) < len(anatomy.joints):
            _graft(anatomy, piece, host)
            ends.remove(host)


def _miss(end: Joint, piece: Joint) -> float:
    """Under 1 if the piece starts at the end's tip, or where a shin that long would stop."""
    length = distance(end.head, piece.head) + 1e-9
    miss = distance(end.tip, piece.head) / min(_TOUCHING, 0.3 * length)
    if end.parent is None or len(piece.family()) > 3:
        return miss
    before = end.head - end.parent.head
    bend = distance(unit(before), unit(piece.head - end.head))
    uneven = abs(math.log(length / (float(np.linalg.norm(before)) + 1e-9)))
    return min(miss, max(bend / 0.5, uneven / 0.6))


def _join_islands(anatomy: Anatomy, mirror: Mirror) -> None:
    """Each run of skinned bones with none above it joins the nearest part of the body."""
    islands = [
        joint
        for joint in anatomy.joints
        if joint.flesh and not any(above.flesh for above in joint.ancestors())
    ]
    if len(islands) == 1:
        return
    sides = {joint: _side(joint, mirror) for joint in anatomy.joints}
    main = max(islands, key=lambda island: (not sides[island], _bulk(island)))

    def host_for(island: Joint, hosts: list[Joint], inward: bool = False) -> tuple[float, Joint]:
        fitting = [each for each in hosts if each.flesh and sides[each] in (0, sides[island])]
        fitting = [each for each in fitting if not (sides[each] and _points_away(each, island))]
        start = replace(island, head=island.family()[-1].tip) if inward else island
        gaps = ((_gap(start, host), host) for host in fitting)
        return min(gaps, key=lambda found: found[0], default=(math.inf, main))

    nearest = {each: host_for(each, main.family()) for each in islands if each is not main}
    while nearest:
        island = min(nearest, key=lambda each: nearest[each][0])
        gap, host = nearest.pop(island)
        if gap >= _WITHIN_REACH:  # perhaps it points inward, like a tail built from its tip
            gap, host = host_for(island, main.family(), inward=True)
        if gap < _WITHIN_REACH and (not host.children or not _hangs_close(island, main)):
            _graft(anatomy, island, host)
        # Small pieces of a face or a costume do not carry each other.
        joined = island.family() if reach(island) > _SMALL else []
        for other, best in nearest.items() if joined else ():
            nearest[other] = min(best, host_for(other, joined), key=lambda found: found[0])
    on_trunk = [
        it for it in islands if it.grafted and sides[it] and it.parent and not sides[it.parent]
    ]
    for island, twin in product(on_trunk, islands):  # a close call goes one way on both sides
        mirrored = sides[twin] == -sides[island] and (twin in on_trunk or not twin.grafted)
        if mirrored and island.parent and distance(mirror.reflect(island.head), twin.head) < 0.004:
            _graft(anatomy, twin, island.parent)


def _points_away(host: Joint, island: Joint) -> bool:
    """Whether the host is a whole limb, such as a floating hand, that does not lead to it."""
    if host.children or host.parent is None or len(host.parent.children) < 2:
        return False
    if _is_inside(island.head, host) or island.girth < 0.5 * host.girth:
        return False
    return bool(unit(island.head - host.head) @ unit(host.tip - host.head) < 0.5)


def _join_feet(anatomy: Anatomy, mirror: Mirror) -> None:
    """A foot may hang from a top bone that has skin of its own, far from the shin that it ends."""
    ends = [it for it in anatomy.joints if not it.children and it.parent and it.parent.parent]
    for top in anatomy.joints:
        if not top.flesh or any(above.flesh for above in top.ancestors()):
            continue
        for piece in [it for it in top.children if len(it.family()) < 4 and _side(it, mirror)]:
            hosts = (it for it in ends if top is not it.parent and piece not in it.path_from(top))
            gaps = {
                host: _gap(piece, host)
                for host in hosts
                if host.flesh and _side(host, mirror) == _side(piece, mirror)
            }
            host = min(gaps, key=gaps.__getitem__, default=None)
            away = min(distance(piece.head, point) for point in top.points())
            if host is not None and gaps[host] < min(0.25 * away, 2 * _TOUCHING):
                beyond = (piece.head - host.head) @ unit(host.tip - host.head)
                if beyond > 0.6 * distance(host.head, host.tip):
                    _graft(anatomy, piece, host)


def _side(joint: Joint, mirror: Mirror) -> int:
    side = float(mirror.side(joint.head))
    if abs(side) < _OFF_CENTRE and len(joint.children) < 2:
        side = float(mirror.side(joint.tip))
    return int(np.sign(side)) * (abs(side) > _OFF_CENTRE)


def _bulk(island: Joint) -> float:
    return sum(each.volume for each in island.family())


def _gap(island: Joint, host: Joint) -> float:
    to_bone = distance_to_segment(island.head, host.head, host.tip)
    if not host.children and not island.children and _miss(host, island) < 1:
        return min(to_bone, _TOUCHING) * (0.4 if host.name in island.neighbours else 1)
    inside = _is_inside(island.head, host)
    # A piece grows from a bone's far end sooner than from the start of the next one.
    gap = 0.8 * to_bone + 0.2 * distance(island.head, host.tip)
    if host.children and reach(island) > _WITHIN_REACH:  # a limb starts inside the skin of many
        return gap * (0.75 if inside and host.role not in ("neck", "head") else 1)
    return gap * (0.5 if inside else 1) * (0.4 if host.name in island.neighbours else 1)


def _is_inside(point: Floats, joint: Joint) -> bool:
    return bool(((joint.skin.min(axis=0) <= point) & (point <= joint.skin.max(axis=0))).all())


def _hangs_close(island: Joint, main: Joint) -> bool:
    """Whether it hangs, like a thigh from a pelvis with no skin, from a bone inside the body."""
    fork = common_ancestor([island, main])
    if fork is None or len(island.path_from(fork)) > 2:
        return False
    return max(distance(fork.head, each.head) for each in (island, main)) < _WITHIN_REACH


def _drop_emptied(anatomy: Anatomy) -> None:
    if anatomy.grafts:
        kept = {
            each for joint in anatomy.joints if joint.flesh for each in (joint, *joint.ancestors())
        }
        for joint in anatomy.joints:
            if joint not in kept:
                joint.move_under(None)
        anatomy.joints = [each for top in anatomy.tops if top in kept for each in top.family()]
