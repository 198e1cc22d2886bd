"""Which track each entry's strip goes on, how it holds, and which action is the active one."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Sequence

from bpy.types import Action, Object

from ..engine.problems import Problem, warning
from ..engine.timeline.entries import is_acted
from ..engine.timeline.recipes import KeysRecipe
from ..scene.actions import assign
from ..scene.typed import animation_for
from .stored import KeyedEntry, is_ours
from .strips import (
    SPARE_TRACK,
    Hold,
    Strip,
    is_stretched,
    lay_out,
    our_strips,
    shape_owners,
    users_spans,
)

_MOVES, _LAYER, _LIPS = "C4C Moves", "C4C Layer", "C4C Lips"
_TRACK_OF = {  # the kinds that are not moves, walks or turns
    "keys": "C4C Keys",
    "path": "C4C Path",
    "rest": "C4C Rest",
    "line": "C4C Lines",
    "mark": "C4C Marks",
    "exit": "C4C Marks",
    "mood": "C4C Moods",
    "gaze": "C4C Gazes",
}


def show(
    armature: Object,
    entries: Sequence[KeyedEntry],
    before: Collection[Action],
    baked: Collection[Action],
    focus: Action | None,
    take_over: bool,
) -> list[Problem]:
    """`take_over` lets `focus` replace an active action of the user's."""
    data = animation_for(armature)
    data.use_tweak_mode = False
    free = take_over or data.action is None or is_ours(data.action)
    strips = _strips(entries, users_spans(armature, is_ours), baked)
    reach = next((_reach(entry, strips) for entry in entries if entry.action == focus), None)
    if is_ours(data.action) and data.action != focus:
        _activate(armature, None, "HOLD")  # while it has a strip, or it would get a fake user
    lay_out(armature, list(strips.values()), before)
    if free:
        _activate(armature, focus if reach else None, reach or "HOLD")
    playing, warnings = sum(not entry.muted for entry in entries), []
    if playing > (data.action is not None):
        data.use_nla = True
    if playing and (solo := next((track for track in data.nla_tracks if track.is_solo), None)):
        says = f"only the NLA track `{solo.name}` plays, because it is starred"
        warnings.append(warning("solo", says, "clear its star in the NLA editor"))
    return warnings


def release_moved_action(armature: Object) -> None:
    """Once its strip is moved or muted in the NLA editor, the active action would play as well."""
    data = armature.animation_data
    if data is None or data.use_tweak_mode or not is_ours(data.action):
        return
    for _, track, strip in our_strips(armature, lambda action: action == data.action):
        moved = abs(strip.frame_start - strip.action_frame_start) > 1e-3 or is_stretched(strip)
        if (moved or track.mute or strip.mute) and not track.name.startswith(SPARE_TRACK):
            _activate(armature, None, "HOLD")


def _strips(
    entries: Sequence[KeyedEntry], users: list[tuple[float, float]], baked: Collection[Action]
) -> dict[KeyedEntry, Strip]:
    acted, strips, spares = is_acted(entries), dict[KeyedEntry, Strip](), 0
    bases = [] if acted else [entry for entry in entries if entry.is_base]
    limits = dict(zip(bases, (*(base.start for base in bases[1:]), math.inf), strict=False))
    users = users + [(e.start, e.end) for e in entries if e.recipe.kind == "keys" and not e.muted]
    ends: dict[str, float] = defaultdict(lambda: -math.inf)  # how far each track is taken
    for entry in entries:
        first, last = entry.action.frame_range[:]
        end, limit = entry.start + last - first, limits.get(entry, math.inf)
        track = _TRACK_OF.get(entry.recipe.kind, _MOVES)
        reach: Hold = "NOTHING"
        if entry.muted:
            spares += 1
            track = f"{SPARE_TRACK} {spares}"
        elif entry.is_lip_sync:
            track = _LIPS
        elif entry.is_automatic or isinstance(entry.recipe, KeysRecipe):
            reach = "HOLD_FORWARD" if track in ends else "HOLD"
        elif entry.recipe.is_layer or (acted and track == _MOVES and ends[track] > entry.start):
            under = (name for name, stop in ends.items() if stop >= entry.start)
            levels = [int(name.split()[-1]) for name in under if name.startswith(_LAYER)]
            track = f"{_LAYER} {1 + max(levels, default=0)}"
        elif not acted and not any(stop > end and begin < limit for begin, stop in users):
            # A pose holds until the next move, but never over the user's own strips.
            leads = entry is bases[0] and not any(begin < entry.start for begin, _ in users)
            reach = "HOLD" if leads else "HOLD_FORWARD"
        ends[track] = max(ends[track], end)
        span = (first, last)
        strips[entry] = Strip(
            entry.action, track, entry.start, limit, reach, span, entry.action not in baked
        )
    return strips


def _reach(entry: KeyedEntry, strips: dict[KeyedEntry, Strip]) -> Hold | None:
    """How the entry extrapolates as the active action; None if that would change what plays."""
    own, order = strips[entry], list(strips)
    if entry.muted or own.span[0] != entry.start or own.span[1] > own.limit + 1e-3:
        return None
    if is_acted(order):  # each of its actions holds all that plays in its frames
        return "NOTHING" if entry.recipe.has_keys else None
    if entry.is_lip_sync:  # it would take the place of the user's action on the shape keys
        return None
    playing, end = [each for each in order if not each.muted], own.span[1]
    if len(playing) == 1:
        return own.extrapolation
    later = order[order.index(entry) + 1 :]
    layers = (each for each in playing if each.recipe.is_layer and (entry.is_base or each in later))
    lips = (each for each in playing if each.is_lip_sync)
    above = [(strips[each].start, strips[each].end) for each in (*layers, *lips)]
    if not entry.recipe.cues or any(first <= end and last >= entry.start for first, last in above):
        return None
    is_last = own.limit == math.inf and not any(last > end for _, last in above)
    return "HOLD_FORWARD" if is_last and own.extrapolation != "NOTHING" else "NOTHING"


def _activate(armature: Object, action: Action | None, extrapolation: Hold) -> None:
    leaving = animation_for(armature).action
    if leaving != action or (action and shape_owners(action)):
        assign(armature, action)
    keys = [keys for each in (leaving, action) if each for keys, _ in shape_owners(each)]
    for data in map(animation_for, (armature, *keys)):
        data.action_extrapolation = extrapolation
        if action is not None:
            data.action_blend_type, data.action_influence = "REPLACE", 1.0
