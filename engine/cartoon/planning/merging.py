"""Brings an actor's timeline up to date with a new plan, and keeps what the user did to it.

The last plan is remembered, so each difference is known to be the script's or the user's.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import count

from ...body.pose import PoseOptions
from ...timeline.arrangement import digest
from ...timeline.entries import Entry
from ...timeline.recipe_text import recipe_text
from ...timeline.recipes import (
    KeysRecipe,
    LineRecipe,
    MarkRecipe,
    Recipe,
    RestRecipe,
    StepRecipe,
    TurnRecipe,
    WalkRecipe,
)
from .plan import Plan


@dataclass(frozen=True)
class Planned:
    """One entry, as the script last had it."""

    origin: str
    kind: str
    what: str  # a digest of that by which a writer would know it again
    cue_line: str  # and of the last words spoken before it, by anyone
    recipe: str  # and of all of it
    start: int
    title: str


@dataclass(frozen=True)
class Merged:
    entries: list[Entry]
    planned: tuple[Planned, ...]
    kept: list[str]  # in words for the user


def merge(
    plan: Plan, key: str, fps: Fraction, last: Sequence[Planned], present: Sequence[Entry]
) -> Merged:
    fresh = plan.timeline_of(key, fps)
    planned = _described(fresh, plan, fps)
    matches = dict(_matches(last, planned))
    there = {entry.origin: entry for entry in present if entry.origin}
    origins = map(str, count(1 + max((int(each.origin) for each in last), default=0)))
    entries: list[Entry] = [e for e in present if not (e.origin or e.is_automatic)]
    kept = [
        f"your entry {e.recipe.title}, on frame {e.start}"
        for e in entries
        if e.recipe.kind != KeysRecipe.kind
    ]
    shifts = []
    for index, (new, entry) in enumerate(zip(planned, fresh, strict=True)):
        old = matches.get(index)
        planned[index] = replace(new, origin=old.origin if old else next(origins))
        if old is None:
            entries.append(replace(entry, origin=planned[index].origin))
        elif (own := there.get(old.origin)) is None:
            kept.append(f"{old.title} deleted")
        else:
            shifts.append((old.start, new.start - old.start))
            adjusted = _digest(own.recipe) != old.recipe == new.recipe
            recipe = own.recipe if adjusted else replace(entry.recipe, keys=own.recipe.keys)
            start = new.start + own.start - old.start
            entries.append(replace(own, recipe=recipe, start=start, delay=entry.delay))
            if adjusted or own.muted or own.start != old.start:
                kept.append(f"your change to {recipe.title}, on frame {start}")
    shifts.sort()
    for entry in (each for each in present if each.is_automatic):
        # A rest whose keys were edited stays after whatever it followed.
        index = bisect_right(shifts, entry.start, key=lambda shift: shift[0])
        follows = index and isinstance(entry.recipe, RestRecipe)
        entries.append(replace(entry, start=entry.start + (shifts[index - 1][1] if follows else 0)))
    return Merged(entries, tuple(planned), kept)


def _described(entries: Sequence[Entry], plan: Plan, fps: Fraction) -> list[Planned]:
    said = [event for event in plan.events if event.op == "say"]
    described = []
    for entry in entries:
        recipe = entry.recipe
        index = bisect_right(said, entry.time(fps) + 1e-6, key=lambda event: event.start)
        words = digest(dict(said[index - 1].details).get("text") if index else "")
        described.append(
            Planned(
                "", recipe.kind, _what(recipe), words, _digest(recipe), entry.start, recipe.title
            )
        )
    return described


def _what(recipe: Recipe) -> str:
    """Spots and headings are the planner's, and shift with the smallest change."""
    if isinstance(recipe, WalkRecipe | TurnRecipe | StepRecipe | MarkRecipe):
        return ""
    return digest(recipe.text if isinstance(recipe, LineRecipe) else recipe.slug)


def _digest(recipe: Recipe) -> str:
    return digest(recipe_text(replace(recipe, options=PoseOptions(), keys="every")))


def _matches(last: Sequence[Planned], now: Sequence[Planned]) -> Iterator[tuple[int, Planned]]:
    """For the index of each entry that was planned before, how it was then."""
    before: dict[str, list[Planned]] = defaultdict(list)
    for each in last:
        before[each.kind].append(each)
    for kind, olds in before.items():
        indices = [index for index, each in enumerate(now) if each.kind == kind]
        # From the surest likeness to the weakest. A line that is reworded is still that line.
        yield from _aligned(olds, indices, now, (2, 1, 0) if kind == LineRecipe.kind else (2, 1))


def _aligned(
    olds: Sequence[Planned], indices: Sequence[int], now: Sequence[Planned], depths: Sequence[int]
) -> Iterator[tuple[int, Planned]]:
    def labels(items: Sequence[Planned]) -> list[tuple[str, ...]]:
        return [(each.what, each.cue_line)[: depths[0]] for each in items]

    matcher = SequenceMatcher(None, labels(olds), labels([now[i] for i in indices]), autojunk=False)
    for tag, first, last, start, stop in matcher.get_opcodes():
        if tag == "equal":
            yield from zip(indices[start:stop], olds[first:last], strict=True)
        elif tag == "replace" and depths[1:]:
            yield from _aligned(olds[first:last], indices[start:stop], now, depths[1:])
