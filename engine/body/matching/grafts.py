"""Joins up a body whose pieces the file leaves loose, such as feet that hang from the root."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats
from .anatomy import Anatomy, Joint, distance, distance_to_segment

_TOUCHING = 0.02
_WITHIN_REACH = 0.12


def graft_loose_pieces(anatomy: Anatomy) -> None:
    if anatomy.skinned:
        _join_islands(anatomy)
    else:
        _join_ends(anatomy)
    _drop_emptied(anatomy)


def _graft(anatomy: Anatomy, piece: Joint, parent: Joint) -> None:
    piece.move_under(parent)
    anatomy.grafts[piece.name] = parent.name


def _join_ends(anatomy: Anatomy) -> None:
    """With no skin to go by, a bone belongs to the loose end that it touches."""
    ends = [joint for joint in anatomy.joints if not joint.children]
    for piece in anatomy.joints:
        above = piece.parent
        if above is not None and above.parent is not None and len(above.children) == 1:
            continue
        if above is not None and distance(piece.head, above.head) < _WITHIN_REACH:
            continue
        touching = [
            end
            for end in ends
            if distance(end.tip, piece.head) < min(_TOUCHING, 0.3 * distance(end.head, piece.head))
            and piece not in end.ancestors()
            and (above is None or above.parent is None or above in end.ancestors())
            and end.flesh
        ]
        if touching:
            _graft(anatomy, piece, min(touching, key=lambda end: distance(end.tip, piece.head)))


def _join_islands(anatomy: Anatomy) -> None:
    """Each run of skinned bones with no skinned bone above it joins the nearest part of the body."""
    islands = [
        joint
        for joint in anatomy.joints
        if joint.flesh and not any(above.flesh for above in joint.ancestors())
    ]
    middle = np.mean([joint.head for joint in anatomy.joints if joint.flesh], axis=0)
    main = max(islands, key=lambda island: _bulk(island) / (0.15 + _gap_to(middle, island)))
    islands.remove(main)
    trunk = set(main.ancestors())
    nearest = {island: _nearest(island, main.family()) for island in islands}
    while nearest:
        island = min(nearest, key=lambda each: nearest[each][0])
        gap, host = nearest.pop(island)
        if gap < _WITHIN_REACH and not _hangs_close(island, trunk):
            _graft(anatomy, island, host)
        joined = island.family()
        for other, best in nearest.items():
            nearest[other] = min(best, _nearest(other, joined), key=lambda found: found[0])


def _bulk(island: Joint) -> float:
    return sum(
        float(np.ptp(each.skin, axis=0).prod()) for each in island.family() if len(each.skin)
    )


def _gap_to(point: Floats, island: Joint) -> float:
    return min(distance(point, each.head) for each in island.family())


def _nearest(island: Joint, hosts: list[Joint]) -> tuple[float, Joint]:
    def gap(host: Joint) -> float:
        # A piece grows from a bone's far end sooner than from the start of the next one.
        to_bone = distance_to_segment(island.head, host.head, host.tip)
        return 0.8 * to_bone + 0.2 * distance(island.head, host.tip)

    host = min((each for each in hosts if each.flesh), key=gap)
    return gap(host), host


def _hangs_close(island: Joint, trunk: set[Joint]) -> bool:
    """Whether it hangs, like a thigh from a pelvis with no skin, from a bone inside the body."""
    line = [island, *island.ancestors()]
    fork = next((at for at, each in enumerate(line) if each in trunk), None)
    if fork is None or fork > 2:
        return False
    inside = line[fork].parent is not None or line[fork].role == "hips"
    reach = _WITHIN_REACH * (1.5 if inside else 1.0)
    above_floor = all(
        distance(line[fork].head, each.head) < 2 * reach for each in line[fork].children
    )
    return above_floor and distance(line[fork].head, island.head) < reach


def _drop_emptied(anatomy: Anatomy) -> None:
    if anatomy.grafts:
        kept = {
            each for joint in anatomy.joints if joint.flesh for each in (joint, *joint.ancestors())
        }
        for joint in anatomy.joints:
            if joint not in kept:
                joint.move_under(None)
        anatomy.joints = [each for top in anatomy.tops if top in kept for each in top.family()]
