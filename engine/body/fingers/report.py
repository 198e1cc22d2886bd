"""What was found of a rig's fingers, in words."""

from __future__ import annotations

from collections.abc import Iterator

from ..matching.parts import PART_LABELS
from ..rig import Rig


def finger_report(rig: Rig) -> Iterator[str]:
    """A line for each hand that has any."""
    for hand in (hand for hand in rig.hands if hand.digits):
        count = len(hand.fingers)
        found = f"{count} finger{'s' * (count != 1)}" + " and a thumb" * bool(hand.thumb)
        if not rig.poses_fingers(hand):
            found += ", left alone as they are posed, driven or constrained"
        elif hand.holds:
            found += ", kept closed on what they hold"
        yield f"{PART_LABELS[hand.part]}: {found}"
