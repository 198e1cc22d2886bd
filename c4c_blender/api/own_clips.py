"""The actions that a rig came with, as clips for a game file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from bpy.types import Action, Object

from ..engine.problems import Problem, warning
from ..engine.suggest import quote
from ..output.export.clips import GameClip, clip_names
from ..scene.rigs.own_clips import every_own_action
from ..scene.rigs.own_state import state_of
from ..scene.timing import scene_of, scene_rate

_MOST_NAMED = 3


def own_clips(armature: Object) -> list[GameClip]:
    fps, state, clips = scene_rate(scene_of(armature)), state_of(armature), []
    for action in every_own_action(armature):
        first, last = action.frame_range[:]
        name, seconds = _name_of(action, armature), (last - first) / float(fps)
        markers = [(it.name, (it.frame - first) / float(fps)) for it in action.pose_markers]
        timing = seconds, action.use_cyclic, first, fps
        clips.append(GameClip(action, name, *timing, markers=markers, named=True, own_state=state))
    return sorted(clips, key=lambda clip: clip.name)  # each Blender names the actions its own way


def _name_of(action: Action, armature: Object) -> str:
    """As in the file that it came from. Importers add the object's name, and a number."""
    tracks = armature.animation_data.nla_tracks if armature.animation_data else ()
    for track in (it for it in tracks if len(it.strips) == 1 and it.strips[0].action == action):
        if re.fullmatch(rf"{re.escape(track.name)}(_.+|\.\d+)?", action.name):
            return str(track.name)
    return action.name.removeprefix(f"{armature.name}|").removesuffix("|Base Layer") or action.name


def left_out(own: Sequence[GameClip]) -> Iterator[Problem]:
    if own:
        names = ", ".join(quote(clip.name) for clip in own[:_MOST_NAMED])
        names += f" and {len(own) - _MOST_NAMED} more" * (len(own) > _MOST_NAMED)
        says = f"the file leaves out the rig's own {len(own)} clip{'s' * (len(own) > 1)}: {names}"
        yield warning("own-clips", says, "add `--keep-clips`, or tick Keep Own Clips, to have them")


def renamed(ours: Sequence[GameClip], own: Sequence[GameClip]) -> Iterator[Problem]:
    together = clip_names([*ours, *own])
    for before, after in zip([*clip_names(ours), *clip_names(own)], together, strict=True):
        if before != after:
            says = f"the rig has a clip named {quote(before)} too, so one is now {quote(after)}"
            yield warning("clip-name", says, "give ours another name in a move set or the panel")
