"""What a phrase such as "Mia's kitchen, late at night" says of the place and of the light."""

from __future__ import annotations

from functools import lru_cache

from ...problems import InputError
from ...staging.places import find_place
from ...timeline.scene import Light
from . import vocabulary as english

_LIGHTS: dict[str, Light] = english.meanings("lights")
_SAME_TIME, _TIME_WORDS = english.listed("same time"), english.listed("about time")
_MOST_WORDS = 12


@lru_cache(maxsize=1024)
def place_named(name: str) -> str | None:
    try:
        return None if "." in name else find_place(name).name
    except InputError:
        return None


def place_in(phrase: str) -> str | None:
    """The longest name in it, and of those the last: "a sunny beach" is the beach."""
    words = english.plain_words(phrase).split()[:_MOST_WORDS]
    ends = range(len(words), 0, -1)
    runs = (" ".join(words[end - n : end]) for end in ends for n in (3, 2, 1) if end >= n)
    named = [run for run in (" ".join(words), *runs) if place_named(run)]
    return place_named(min(named, key=lambda run: run in _LIGHTS)) if named else None


def light_in(phrase: str) -> Light | None:
    words = english.plain_words(phrase).split()[: 2 * _MOST_WORDS]
    found = (english.match(words[at:], _LIGHTS, inflected=False)[0] for at in range(len(words)))
    lights = [_LIGHTS[each] for each in found if each]
    return next(
        (light for light in reversed(lights) if light != "day"), lights[0] if lights else None
    )


def is_only_a_time(phrase: str) -> bool:
    """As "Later that night" is."""
    words = set(english.plain_words(phrase).split())
    timely = {word for each in (*_LIGHTS, *_SAME_TIME) for word in each.split()}
    return bool(words & timely) and words <= timely | _TIME_WORDS


def is_only_a_setting(phrase: str) -> bool:
    """As "Later that night", "At the park" and "A kitchen. Evening." are."""
    words = english.plain_words(phrase).split()
    if len(words) > _MOST_WORDS or is_only_a_time(phrase):
        return len(words) <= _MOST_WORDS
    ends = range(len(words), 0, -1)
    spans = ((end - n, end) for n in (2, 1) for end in ends if end >= n)
    span = next((it for it in spans if place_named(" ".join(words[slice(*it)]))), None)
    rest = set(words[: span[0]] + words[span[1] :]) if span else set()
    says_more = not rest.isdisjoint(("at", "in", *_LIGHTS))  # "[stage]" and "[shop]" may be else
    return says_more and rest <= {*_LIGHTS, *_SAME_TIME, *_TIME_WORDS, "an", "back"}
