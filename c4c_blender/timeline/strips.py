"""Lays bakes out as ordinary NLA strips, on tracks of their own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..scene import compat
from ..scene.actions import shape_actions

MOVES_TRACK, LAYER_TRACK, SPARE_TRACK = "C4C Moves", "C4C Layer", "C4C Spare"
_NEAR = 1e-3  # frames

Ours = Callable[[Any], bool]  # whether an action is one of the timeline's


@dataclass(frozen=True)
class Strip:
    action: Any
    track: str
    start: float
    limit: float  # where the next strip of its track starts
    extrapolation: str
    span: tuple[float, float]  # of the action


def is_our_track(track: Any) -> bool:
    return bool(track.name.startswith((MOVES_TRACK, LAYER_TRACK, SPARE_TRACK)))


def strips_on(owner: Any) -> Iterator[tuple[Any, Any]]:
    """Each track and strip, those of our own tracks first."""
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    for track in sorted(tracks, key=lambda track: not is_our_track(track)):
        yield from ((track, strip) for strip in track.strips)


def first_strips(owner: Any, ours: Ours) -> dict[Any, tuple[Any, Any]]:
    """Each of our actions with its track and strip. Further uses of it are the user's."""
    found: dict[Any, tuple[Any, Any]] = {}
    for track, strip in strips_on(owner):
        if strip.action is not None and ours(strip.action):
            found.setdefault(strip.action, (track, strip))
    return found


def users_spans(owner: Any, ours: Ours) -> list[tuple[float, float]]:
    """The frames in which the user's own strips play."""
    mine = [strip for _, strip in first_strips(owner, ours).values()]
    playing = (strip for track, strip in strips_on(owner) if not (track.mute or strip.mute))
    playing = (strip for strip in playing if strip.action is not None or strip.type != "CLIP")
    return [(strip.frame_start, strip.frame_end) for strip in playing if strip not in mine]


def shape_owners(action: Any) -> list[tuple[Any, Any]]:
    """Each set of shape keys that a bake drives, with the action that does it."""
    pairs: list[tuple[Any, Any]] = shape_actions(action)
    return [(mesh.data.shape_keys, shapes) for mesh, shapes in pairs]


def lay_out(armature: Any, wanted: Sequence[Strip], before: Sequence[Any]) -> None:
    """Replaces the strips of the actions in `before`. One that is already right is left alone."""
    owners: dict[Any, list[Strip]] = defaultdict(list, {armature: list(wanted)})
    for strip in wanted:
        for keys, shapes in shape_owners(strip.action):
            owners[keys].append(replace(strip, action=shapes))
    known = set(before)
    for keys, shapes in (pair for action in before for pair in shape_owners(action)):
        known.add(shapes)
        owners.setdefault(keys, [])
    for owner, strips in owners.items():
        _lay_out(owner, strips, known | {strip.action for strip in strips})


def _lay_out(owner: Any, wanted: list[Strip], known: set[Any]) -> None:
    data = owner.animation_data_create()
    data.use_tweak_mode = False
    for track, strip in list(strips_on(owner)):
        if is_our_track(track) and strip.type == "CLIP" and strip.action is None:
            track.strips.remove(strip)  # its action was deleted
    present = first_strips(owner, known.__contains__)
    kept = _worth_keeping(data, wanted, present)
    for action, (track, strip) in present.items():
        if action not in kept:
            track.strips.remove(strip)
    _remove_empty_tracks(data, but=MOVES_TRACK)
    for goal in sorted(wanted, key=lambda goal: (_rank(goal.track), goal.start)):
        track, strip = present[goal.action] if goal.action in kept else _add(data, goal)
        strip.extrapolation, strip.mute = goal.extrapolation, False
        track.mute = goal.track.startswith(SPARE_TRACK)
    _remove_empty_tracks(data)


def _worth_keeping(data: Any, wanted: list[Strip], present: dict[Any, Any]) -> set[Any]:
    if MOVES_TRACK not in data.nla_tracks and any(goal.track == MOVES_TRACK for goal in wanted):
        return set()  # Blender cannot add a track under the others, so they are made again
    right = {g.action for g in wanted if g.action in present and _is_right(g, *present[g.action])}
    # A strip is made at its action's full length and only then trimmed, so it needs the room.
    for goal in sorted(wanted, key=lambda goal: goal.start):
        if goal.action not in right:
            later = (g for g in wanted if g.track == goal.track and g.start > goal.start)
            right -= {g.action for g in later if g.start < _full_end(goal)}
    return right


def _remove_empty_tracks(data: Any, but: str = "") -> None:
    for track in [each for each in data.nla_tracks if is_our_track(each) and not each.strips]:
        if track.name != but:
            data.nla_tracks.remove(track)


def _is_right(goal: Strip, track: Any, strip: Any) -> bool:
    return bool(
        track.name.partition(".")[0] == goal.track
        and abs(strip.frame_start - goal.start) < _NEAR
        and abs(strip.action_frame_start - goal.span[0]) < _NEAR
        and abs(strip.action_frame_end - _last_shown(goal)) < _NEAR
        and strip.frame_end < goal.limit + _NEAR
    )


def _full_end(goal: Strip) -> float:
    return goal.start + (goal.span[1] - goal.span[0] or 1.0)


def _last_shown(goal: Strip) -> float:
    return goal.span[0] + min(_full_end(goal), goal.limit) - goal.start


def _add(data: Any, goal: Strip) -> tuple[Any, Any]:
    track = _track_with_room(data, goal)
    strip = track.strips.new(goal.action.name, int(goal.start), goal.action)
    compat.set_action(strip, goal.action)
    strip.use_sync_length = False
    strip.action_frame_start, strip.action_frame_end = goal.span[0], _last_shown(goal)
    return track, strip


def _track_with_room(data: Any, goal: Strip) -> Any:
    ours = [track for track in data.nla_tracks if is_our_track(track)]
    for track in ours:
        if track.name.partition(".")[0] == goal.track and not any(
            strip.frame_end > goal.start and strip.frame_start < _full_end(goal)
            for strip in track.strips
        ):
            return track
    below = [track for track in ours if _rank(track.name) <= _rank(goal.track)]
    track = data.nla_tracks.new(prev=below[-1] if below else None)
    track.name = goal.track
    return track


def _rank(name: str) -> tuple[int, int]:
    number = name.partition(".")[0].rpartition(" ")[2]
    kind = 0 if name.startswith(MOVES_TRACK) else 1 if name.startswith(LAYER_TRACK) else 2
    return kind, int(number) if number.isdecimal() else 0
