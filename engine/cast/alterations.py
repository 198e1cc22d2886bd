"""Changes to a description that leave it one that can be built."""

from __future__ import annotations

from dataclasses import replace

from .characters import load_character
from .description import Description
from .dressing import fits
from .wardrobe import NOTHING, SPOTS, Garment, wardrobe

OPTIONAL = ("beard", "moustache", "glasses", "hat", "neck")  # spots that may have nothing on them


def wearing(who: Description, spot: str, garment: str | None) -> Description:
    """With None, it wears its body's own there."""
    wears = {**dict(who.wears), spot: garment}
    return replace(who, wears=tuple((it, worn) for it in SPOTS if (worn := wears.get(it))))


def on_body(who: Description, body: str, keeps_colours: bool) -> Description:
    """The same clothes on another of the cast, at that body's own height."""
    colours = who.colours if keeps_colours else ()
    return fitted(replace(who, body=body, own_body="", height=None, colours=colours))


def fitted(who: Description) -> Description:
    """Without what its body cannot show, and in one order, so that equal ones compare equal."""
    bare = Description(who.body, own_body=who.own_body)
    upright = who.upright and load_character(bare).legs == 4
    body, asked = load_character(replace(bare, upright=upright)), dict(who.wears)
    wears = tuple(
        (spot, name)
        for spot in SPOTS
        if (name := asked.get(spot, "")) and any(fits(it, body) for it in _stands_for(name, spot))
    )
    who = replace(who, upright=upright, wears=wears)
    slots = load_character(who).colours
    return replace(who, colours=tuple(sorted(it for it in who.colours if it[0] in slots)))


def _stands_for(name: str, spot: str) -> list[Garment]:
    """A body cannot take off what it could never wear."""
    return [it for it in wardrobe().values() if it.spot == spot and name in (it.name, NOTHING)]


def same_shape(one: Description, other: Description) -> bool:
    """Whether they differ in colours only."""
    return replace(one, palette=other.palette, colours=other.colours) == other


def with_changes(current: Description, before: Description, after: Description) -> Description:
    """Makes to `current` the changes that lead from `before` to `after`, and keeps its own."""
    fields = ("body", "own_body", "upright", "height", "build", "stature", "palette")
    changed = {it: getattr(after, it) for it in fields if getattr(after, it) != getattr(before, it)}
    for name in ("wears", "colours"):
        own, was, now = (dict(getattr(each, name)) for each in (current, before, after))
        kept = {key: it for key, it in own.items() if was.get(key) == now.get(key)}
        changed[name] = (*kept.items(), *(now.items() - was.items()))
    return fitted(replace(current, **changed))
