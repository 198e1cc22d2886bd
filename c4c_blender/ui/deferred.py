"""Work that a panel asks for while it draws, done just afterwards."""

from __future__ import annotations

from collections.abc import Callable, Hashable

import bpy

from . import state

_PAUSE = 0.02  # seconds between jobs, in which the interface answers
_jobs: dict[Hashable, Callable[[], object]] = {}


def ask(key: Hashable, job: Callable[[], object]) -> None:
    _jobs.setdefault(key, job)
    if not bpy.app.timers.is_registered(work):
        bpy.app.timers.register(work, first_interval=0.0)


def work() -> float | None:
    """Does the oldest job."""
    if _jobs:
        _jobs.pop(next(iter(_jobs)))()
        state.redraw()
    return _PAUSE if _jobs else None


def cancel() -> None:
    _jobs.clear()
    if bpy.app.timers.is_registered(work):
        bpy.app.timers.unregister(work)
