"""Settles the body that wishes ask for, and its size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..alterations import on_body
from ..characters import load_character, model_of
from ..description import HEIGHTS, Description
from .people import height_at, is_old, is_person, person_from, sex_of
from .terms import Term
from .wishes import Wishes, wishes_in

_YOUNG_ANIMAL = 0.6  # of its grown height
_TALL_WITH_NO_LEGS = 1.4


def with_body(base: Description, layers: Sequence[Wishes]) -> Description:
    """Later layers overrule earlier ones, and all of them overrule `base`."""
    named = next((each for each in reversed(layers) if each.bodies), None)
    bodies = _bodies_in(named) if named else []
    who = Description(bodies[0]) if bodies else base
    if is_person(who) and not who.own_body:
        years = _years(layers)
        bodies = [person_from(bodies or [base.body], years)] if bodies or years is not None else []
    if bodies and (base.own_body or bodies[0] != base.body):
        base = on_body(base, bodies[0], is_person(base) and is_person(Description(bodies[0])))
    for wishes in layers:
        if (term := wishes.settings.get("upright")) and term.means.setting:
            base = _on_legs(base, wishes, term, bool(term.means.setting[1]))
    return base


def looks_of_age(who: Description, layers: Sequence[Wishes]) -> list[Wishes]:
    """What shows the age of an old person whose body does not."""
    years = _years(layers)
    shows = years is None or not is_old(years) or not is_person(who) or sex_of(who.body)
    return [] if shows else [wishes_in("grey hair")]


def with_size(who: Description, layers: Sequence[Wishes]) -> Description:
    scale, years = 1.0, _years(layers)
    for wishes in layers:
        for term in wishes.sizes:
            who, scale = _resized(who, scale, wishes, term)
        if not is_person(who):
            babies = (it for each in wishes.bodies[:1] for it in each if _is_baby(it.means.body))
            scale *= _YOUNG_ANIMAL if any(babies) else 1.0
    if years is not None and is_person(who) and (height := height_at(years)):
        who = replace(who, height=round(height * (1 + who.stature / 10), 2))
    if scale != 1.0:
        who = replace(who, height=round(_within(model_of(who).height * scale, *HEIGHTS), 2))
    for wishes in layers:
        for term in wishes.settings.values():
            who = _with_setting(who, wishes, term)
    return who


def _bodies_in(wishes: Wishes) -> list[str]:
    """One that is not a person, as in "mother bear"; or else those that make one person."""
    first, *others = wishes.bodies
    creatures = [each for each in first if not _is_person(each)]
    kept = creatures[-1:] or first[:1]
    for term in (*first, *(each for clause in others for each in clause)):
        sexes = {sex_of(each.means.body) for each in (*kept, term)} - {None}
        if not creatures and _is_person(term) and len(sexes) < 2:
            kept.append(term)
        elif term.means.body != kept[0].means.body and not (creatures and _qualifies(term, first)):
            why = f"this character is already a {kept[0].means.body}"
            wishes.leave_out([term], why, "describe one character at a time", "two-bodies")
    return [each.means.body for each in kept]


def _qualifies(term: Term, clause: list[Term]) -> bool:
    return _is_person(term) and (term in clause or term.phrase in ("female", "male", "adult"))


def _is_person(term: Term) -> bool:
    return is_person(Description(term.means.body))


def _is_baby(body: str) -> bool:
    return body == person_from([], 0.0)


def _years(layers: Sequence[Wishes]) -> float | None:
    for wishes in reversed(layers):
        if (term := wishes.settings.get("years")) and term.means.setting:
            return term.means.setting[1]
        if wishes.age:
            return wishes.age.means.age
        if wishes.bodies:  # "Old Man (boy)" is a boy
            break
    return None


def _on_legs(who: Description, wishes: Wishes, term: Term, upright: bool) -> Description:
    legs = load_character(Description(who.body, own_body=who.own_body)).legs
    if legs == 4:
        return replace(who, upright=upright)
    if legs != 2 or not upright:
        why = f"a {who.body} has {legs or 'no'} legs"
        wishes.leave_out([term], why, "choose a four-legged body, which can stand on two")
    return who


def _resized(
    who: Description, scale: float, wishes: Wishes, term: Term
) -> tuple[Description, float]:
    size = term.means.size
    assert size is not None
    if size.scale != 1.0 and not is_person(who):
        return who, scale * size.scale
    if load_character(who).legs:
        build, stature = who.build + size.build, who.stature + size.stature
        return replace(who, build=_within(build), stature=_within(stature)), scale
    if size.build:
        wishes.leave_out([term], "a body with no legs has one build", "give it a height")
        return who, scale
    return who, scale * _TALL_WITH_NO_LEGS**size.stature


def _with_setting(who: Description, wishes: Wishes, term: Term) -> Description:
    assert term.means.setting is not None
    name, value = term.means.setting
    if name == "height":
        return replace(who, height=round(value, 3))
    if name == "palette":
        return replace(who, palette=int(value))
    if name in ("build", "stature") and abs(value) > 1:
        wishes.leave_out([term], "it is out of range", "give a number from -1 to 1")
    elif name in ("build", "stature"):
        return replace(who, build=value) if name == "build" else replace(who, stature=value)
    return who


def _within(value: float, low: float = -1.0, high: float = 1.0) -> float:
    return round(min(max(value, low), high), 2)
