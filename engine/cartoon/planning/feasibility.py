"""What can be refused once a cartoon is planned, before anything is keyed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from ...limits import MAX_SOUNDS_AT_ONCE
from ...playback.check import problems_in_playing
from ...playback.clock import require_playable
from ...playback.mix import Cue
from ...problems import InputError, refuse
from ...timeline.memory import bytes_of_actor, require_memory
from ...timeline.recipes import Keys
from ...timeline.scene import Dissolve, Playing
from .plan import Plan


def require_bakeable(plan: Plan, fps: Fraction, keys: Keys, source: str) -> None:
    try:
        require_playable(plan.seconds, fps)
        _require_memory(plan, fps, keys)
        _require_moves_to_last(plan, fps)
    except InputError as error:
        raise error.within(source) from None


def require_few_sounds(plan: Plan, lengths: Mapping[str, float], source: str) -> None:
    """`lengths` has the seconds of those files that could be measured."""
    playing: list[float] = []  # their ends
    for sound in sorted(plan.scene_timeline.all(Playing), key=lambda each: each.start):
        end = sound.start + lengths.get(sound.file, 0.0) if sound.end is None else sound.end
        playing = [*(each for each in playing if each >= sound.start), end]
        if len(playing) > MAX_SOUNDS_AT_ONCE:
            raise too_many_sounds(sound).within(source)


def too_many_sounds(latest: Playing) -> InputError:
    says = f"more than {MAX_SOUNDS_AT_ONCE} sounds play at {latest.start:.1f} s"
    return refuse("too-many-sounds", says, "put waits between them")


def _require_memory(plan: Plan, fps: Fraction, keys: Keys) -> None:
    played = bool(plan.scene_timeline.all(Dissolve))  # which is rendered as it is baked
    roles = plan.roles.values()
    needed = sum(bytes_of_actor(role, plan.seconds, fps, keys, played) for role in roles)
    fix = "split it into shorter cartoons, or have fewer characters in each scene"
    fix += ", or bake it with `--keys fewest`" * (keys == "every")
    require_memory(needed, f"{plan.seconds / 60:.1f} minutes with a cast of {len(plan.roles)}", fix)


def _require_moves_to_last(plan: Plan, fps: Fraction) -> None:
    """A move that is sound for its own length may go wrong when it is kept up for longer."""
    longest: dict[tuple[int, int, float], Cue] = {}
    for role in plan.roles.values():
        for act in role.acts:
            key = id(act.cue.move), role.build.legs, act.cue.speed
            if key not in longest or (longest[key].seconds or 0.0) < (act.cue.seconds or 0.0):
                longest[key] = act.cue
    for (_, legs, _), cue in longest.items():
        if problems := problems_in_playing(replace(cue, start=0.0, parts=None), fps, legs):
            raise InputError(problems)
