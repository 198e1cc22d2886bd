"""Where inserts and on-screen text go in the picture."""

from __future__ import annotations

from typing import Literal

_SIDE_BY_SIDE = 1.2  # the least aspect that has room for an insert beside the cast


def insert_side(aspect: float) -> Literal["above", "right"]:
    """Where an insert is, seen from the cast."""
    return "right" if aspect >= _SIDE_BY_SIDE else "above"
