"""Lays actions out as ordinary NLA strips, on tracks of their own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bpy.types import Action, AnimData, Key, NlaStrip, NlaTrack, Object

from ..scene import compat
from ..scene.actions import shape_actions
from ..scene.typed import animation_for, shape_keys_of

# From the lowest up. Several of one name may be numbered.
TRACKS = tuple(
    f"C4C {name}"
    for name in (
        "Keys",
        "Path",
        "Rest",
        "Lines",
        "Moves",
        "Layer",
        "Lips",
        "Marks",
        "Moods",
        "Gazes",
        "Spare",
    )
)
SPARE_TRACK = TRACKS[-1]
_UNNAMED_TRACK = "NlaTrack"  # where Blender puts a duplicate
_NEAR = 1e-3  # frames

Ours = Callable[[Action], bool]  # whether an action is one of the timeline's
Hold = Literal["NOTHING", "HOLD", "HOLD_FORWARD"]
_Placed = tuple[NlaTrack, NlaStrip]


@dataclass(frozen=True)
class Strip:
    action: Action
    track: str
    start: float
    limit: float  # where the next strip of its track starts
    extrapolation: Hold
    span: tuple[float, float]  # of the action
    may_stretch: bool = True  # not once its scale and repeats have gone into its keys

    @property
    def end(self) -> float:
        return self.start + (self.span[1] - self.span[0] or 1.0)


def is_our_track(track: NlaTrack) -> bool:
    return track.name.startswith(TRACKS)


def is_stretched(strip: NlaStrip) -> bool:
    return abs(strip.scale - 1) > _NEAR or abs(strip.repeat - 1) > _NEAR


def our_strips(owner: Object | Key, ours: Ours) -> Iterator[tuple[Action, NlaTrack, NlaStrip]]:
    """A further use of an action is the user's if they named its track, or blend or reverse it."""
    seen: set[Action] = set()
    for track, strip in _strips_on(owner):
        if (action := strip.action) is not None and ours(action):
            if action not in seen or _is_a_plain_copy(track, strip):
                yield action, track, strip
            seen.add(action)


def users_spans(owner: Object, ours: Ours) -> list[tuple[float, float]]:
    """The frames in which the user's own strips play."""
    mine = {strip for _, _, strip in our_strips(owner, ours)}
    playing = (strip for track, strip in _strips_on(owner) if not (track.mute or strip.mute))
    playing = (strip for strip in playing if strip.action is not None or strip.type != "CLIP")
    return [(strip.frame_start, strip.frame_end) for strip in playing if strip not in mine]


def lay_out(armature: Object, wanted: Sequence[Strip], before: Collection[Action]) -> None:
    """Replaces the strips of the actions in `before`. One that is already right is left alone."""
    owners: dict[Object | Key, list[Strip]] = defaultdict(list, {armature: list(wanted)})
    for strip in wanted:
        for keys, shapes in shape_owners(strip.action):
            owners[keys].append(replace(strip, action=shapes))
    known = set(before)
    for keys, shapes in (pair for action in before for pair in shape_owners(action)):
        known.add(shapes)
        owners.setdefault(keys, [])
    for owner, strips in owners.items():
        _lay_out(owner, strips, known | {strip.action for strip in strips})


def name_strips(armature: Object, actions: Collection[Action]) -> None:
    for action, _, strip in our_strips(armature, actions.__contains__) if actions else ():
        if strip.name != action.name:
            strip.name = action.name


def shape_owners(action: Action) -> list[tuple[Key, Action]]:
    """Each set of shape keys that a bake drives, with the action that does it."""
    pairs = ((shape_keys_of(mesh), shapes) for mesh, shapes in shape_actions(action))
    return [(keys, shapes) for keys, shapes in pairs if keys]


def _strips_on(owner: Object | Key) -> Iterator[_Placed]:
    """Those of our own tracks come first."""
    tracks = list(owner.animation_data.nla_tracks) if owner.animation_data else []
    for track in sorted(tracks, key=lambda track: not is_our_track(track)):
        yield from ((track, strip) for strip in track.strips)


def _is_a_plain_copy(track: NlaTrack, strip: NlaStrip) -> bool:
    blends = strip.blend_type != "REPLACE" or strip.use_animated_influence
    plain = not (blends or strip.blend_in or strip.blend_out or strip.use_reverse)
    return plain and track.name.startswith((*TRACKS, _UNNAMED_TRACK))


def _lay_out(owner: Object | Key, wanted: list[Strip], known: set[Action]) -> None:
    data = animation_for(owner)
    data.use_tweak_mode = False
    for track, strip in list(_strips_on(owner)):
        if is_our_track(track) and strip.type == "CLIP" and strip.action is None:
            track.strips.remove(strip)  # its action was deleted
    wanted = sorted(wanted, key=lambda goal: (_rank(goal.track), goal.start))
    present = list(our_strips(owner, known.__contains__))
    kept = _worth_keeping(data, wanted, present)
    for action, track, strip in present:
        if kept.get(action) != (track, strip):
            track.strips.remove(strip)
            if not track.strips and track.name.startswith(_UNNAMED_TRACK):
                data.nla_tracks.remove(track)
    ours = [track for track in data.nla_tracks if is_our_track(track)]
    if wanted and ours and not kept and not ours[0].strips:
        ours[0].name = wanted[0].track  # this keeps our place among the user's tracks
    for goal in wanted:
        track, strip = kept.get(goal.action) or _add(data, goal)
        if (strip.extrapolation, strip.mute) != (goal.extrapolation, False):
            strip.extrapolation, strip.mute = goal.extrapolation, False
        if track.mute != goal.track.startswith(SPARE_TRACK):
            track.mute = not track.mute
    for track in [each for each in data.nla_tracks if is_our_track(each) and not each.strips]:
        data.nla_tracks.remove(track)


def _worth_keeping(
    data: AnimData, wanted: list[Strip], present: list[tuple[Action, NlaTrack, NlaStrip]]
) -> dict[Action, _Placed]:
    lowest = next((track for track in data.nla_tracks if is_our_track(track)), None)
    if not wanted or lowest is None or _rank(wanted[0].track) < _rank(lowest.name):
        return {}  # Blender cannot add a track under the others, so they are laid again
    goals = {goal.action: goal for goal in wanted}
    right = {a: (t, s) for a, t, s in present if a in goals and _is_right(goals[a], t, s)}
    # A strip is made at its action's full length and only then trimmed, so it needs the room.
    track, needed_until = "", 0.0
    for goal in wanted:
        if goal.track == track and goal.start < needed_until:
            right.pop(goal.action, None)
        if goal.action not in right:
            needed_until = max(goal.end, needed_until) if goal.track == track else goal.end
            track = goal.track
    return right


def _is_right(goal: Strip, track: NlaTrack, strip: NlaStrip) -> bool:
    return (
        track.name.partition(".")[0] == goal.track
        and abs(strip.frame_start - goal.start) < _NEAR
        and abs(strip.action_frame_start - goal.span[0]) < _NEAR
        and abs(strip.action_frame_end - _last_shown(goal)) < _NEAR
        and strip.frame_end < goal.limit + _NEAR
        and (goal.may_stretch or not is_stretched(strip))
    )


def _last_shown(goal: Strip) -> float:
    return goal.span[0] + min(goal.end, goal.limit) - goal.start


def _add(data: AnimData, goal: Strip) -> _Placed:
    track = _track_with_room(data, goal)
    strip = track.strips.new(goal.action.name, int(goal.start), goal.action)
    compat.set_action(strip, goal.action)
    strip.use_sync_length = False
    strip.select = False  # or dragging one would drag them all
    strip.action_frame_start, strip.action_frame_end = goal.span[0], _last_shown(goal)
    return track, strip


def _track_with_room(data: AnimData, goal: Strip) -> NlaTrack:
    ours = [track for track in data.nla_tracks if is_our_track(track)]
    for track in ours:
        if track.name.partition(".")[0] == goal.track and not any(
            strip.frame_end > goal.start and strip.frame_start < goal.end for strip in track.strips
        ):
            return track
    below = [track for track in ours if _rank(track.name) <= _rank(goal.track)]
    track = data.nla_tracks.new(prev=below[-1] if below else None)
    track.name = goal.track
    return track


def _rank(name: str) -> tuple[int, int]:
    number = name.partition(".")[0].rpartition(" ")[2]
    kind = next(index for index, each in enumerate(TRACKS) if name.startswith(each))
    return kind, int(number) if number.isdecimal() else 0
