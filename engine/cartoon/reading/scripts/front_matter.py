"""Labels that we have no word for, above a script: "Client: Acme" and "Host: Ann (woman)"."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from ....cast.describing.naming import is_mostly_description, suggested_by
from .. import vocabulary as english
from ..builder import key_of
from ..voices import VOICE_LABELS
from .lines import ScriptLine, heading_of, labelled, rewritten
from .speech import is_narrator

_OPENING = ("title", "cast", "props", "format")
_DESCRIBED = re.compile(r"([^:,()]{1,40}?) *\(([^()]*)\)")


def with_front_matter(lines: list[ScriptLine]) -> list[ScriptLine]:
    """With such a line made a cast list, or marked as no speech."""
    labels = Counter(key_of(found[1]) for line in lines if (found := labelled(line)))
    words = Counter(word for line in lines for word in re.findall(r"\w+", line.marked.lower()))
    read, unsure = list(lines), []
    for at, line in enumerate(lines):
        found = labelled(line)
        heading = found and heading_of(found[1])
        if not found or heading or key_of(found[1]) in VOICE_LABELS:
            if line.marked.lstrip()[0] in "[(":
                break
        elif labels[key_of(found[1])] > 1 or found[2] or is_narrator(found[1]):
            break
        elif _introduces_a_speaker(found[3], labels):
            read[at], heading = rewritten(line, found.start(1), found.end(1), "Cast"), "cast"
        elif _may_be_speech(found[1].lower(), found[3], words, is_first=not at):
            break
        else:
            unsure.append(at)
        if heading in _OPENING:  # whatever stands above it is not yet the script
            for above in unsure:
                read[above] = replace(lines[above], is_words=True)
        if heading in (*_OPENING, "place"):
            unsure = []
        if heading == "cast":  # the lines of a list have labels too
            break
    return read


def _may_be_speech(label: str, said: str, words: Counter[str], is_first: bool) -> bool:
    is_a_name = label in english.FIRST_NAMES or words[label] > 1 or suggested_by(label)
    return bool(is_a_name) or said.endswith(("!", "?", *"." * is_first))


def _introduces_a_speaker(words: str, labels: Counter[str]) -> bool:
    found = _DESCRIBED.match(words)
    return bool(found and key_of(found[1]) in labels and is_mostly_description(found[2]))
