"""What a bone's name suggests. Names are only hints: `Anatomy` drops them if they make no sense."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from ...packs_folder import PACKS

ARM_ROLES = frozenset({"upper_arm", "arm", "forearm", "hand"})
LEG_ROLES = frozenset({"thigh", "leg", "shin", "foot"})
# "Leg" is a thigh in some rigs and a shin in others, and a "shoulder" may be the upper arm.
UPPER_ROLES = frozenset({"upper_arm", "thigh", "arm", "leg", "shoulder", "hips"})
LOWER_ROLES = frozenset({"forearm", "shin", "arm", "leg"})
END_ROLES = frozenset({"hand", "foot"})
NOT_BODY_ROLES = frozenset({"loose", "face", "ear", "control"})

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")
_LONGEST_RUN = 3
_SHORTEST_GLUED_WORD = 4
_FIRST_UNSPACED_LETTER = "\u2e80"  # Chinese, Japanese and Korean names run their words together


@cache
def name_table(name: str) -> Any:
    return json.loads((PACKS / "bone_names" / f"{name}.json").read_text(encoding="utf-8"))


def words_of(name: str) -> list[str]:
    """ "mixamorig:LeftUpLeg_02" has the words left, up and leg."""
    own = re.split(r"[:|]", unicodedata.normalize("NFKC", name))[-1].replace("ß", "ss")
    return [word.lower() for word in _WORD.findall("".join(map(_unaccented, own)))]


@lru_cache(maxsize=8192)
def role_of(name: str) -> str:
    """One of the roles in the table of bone names, or "" for a name that says nothing."""
    return _meaning(name, "roles")


def says_of_finger(name: str) -> str:
    """ "thumb", "palm" for a metacarpal, or ""."""
    return _meaning(name, "fingers")


def side_of(name: str) -> int:
    """1 for a name that says left, -1 for right, and otherwise 0."""
    return {"left": 1, "right": -1}.get(_meaning(name, "sides"), 0)


def kind_of_clip(name: str) -> str:
    """One of the kinds in the table of clips' names, or "" for a name that says nothing."""
    words = {word.lower() for word in _WORD.findall(name)}
    kinds = name_table("clips")["kinds"].items()
    return next((kind for kind, known in kinds if not words.isdisjoint(known)), "")


def repeats(clip: str) -> bool | None:
    """Whether its name is that of a cycle, of something done once, or of neither."""
    words = {word.lower() for word in _WORD.findall(clip)}
    kinds = name_table("clips")["repeats"].items()
    return next((kind != "never" for kind, known in kinds if not words.isdisjoint(known)), None)


def says_nothing(clip: str) -> bool:
    """Whether it is a name that an exporter gives to any clip, such as "Take 001"."""
    return {word.lower() for word in _WORD.findall(clip)} <= set(name_table("clips")["unnamed"])


def _unaccented(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() else {"ł": "l", "Ł": "L"}.get(letter, letter)


@cache
def _vocabulary(table: str) -> dict[str, tuple[int, str]]:
    entries = name_table("bones")[table].items()
    return {word: (rank, key) for rank, (key, words) in enumerate(entries) for word in words}


def _meaning(name: str, table: str) -> str:
    known = _vocabulary(table)
    words = words_of(name)
    found = list(_whole_words(words, known))
    if not found:
        glued = "".join(words)
        inside = [word for word in known if _can_be_glued(word) and word in glued]
        found = [word for word in inside if not any(word in it and word != it for it in inside)]
    return min((known[word] for word in found), default=(0, ""))[1]


def _whole_words(words: list[str], known: dict[str, tuple[int, str]]) -> Iterator[str]:
    """Known words and runs of words. The longest run wins, so "neck twist" is not a "twist"."""
    start = 0
    while start < len(words):
        counts = range(min(_LONGEST_RUN, len(words) - start), 0, -1)
        count = next((n for n in counts if "".join(words[start : start + n]) in known), 0)
        if count:
            yield "".join(words[start : start + count])
        start += count or 1


def _can_be_glued(word: str) -> bool:
    return len(word) >= _SHORTEST_GLUED_WORD or word[0] >= _FIRST_UNSPACED_LETTER
