"""The sound of each line, which the planner times it by."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...problems import Where
from ...speech.voices.delivery import Manner, manner_of_look
from ...speech.voices.utterances import Utterance
from ...speech.voices.wishes import Wish
from ...timeline.role import Role
from .. import model

_EARLY = 0.5  # a mood that comes before this share of a line colours all of it


@dataclass(frozen=True)
class Request:
    """A line that has no recording, as it is to be spoken."""

    who: str
    text: str
    wish: Wish
    mood: Manner


@dataclass
class Soundtrack:
    """A line that has no utterance is timed by its text."""

    recorded: Mapping[tuple[Path, str], Utterance] = field(
        default_factory=dict
    )  # by file and words
    spoken: dict[Request, Utterance | None] = field(default_factory=dict)
    wanted: dict[Request, Where] = field(default_factory=dict)  # by the planner, and not spoken

    def utterance(self, line: model.Say, role: Role | None) -> Utterance | None:
        if line.recording:
            return self.recorded.get((line.recording, line.text))
        request = Request(line.who, line.text, line.wish, _mood(line, role))
        if request not in self.spoken:
            self.wanted.setdefault(request, line.where)
        return self.spoken.get(request)


def _mood(line: model.Say, role: Role | None) -> Manner:
    early = (block for at, body in line.during if at < _EARLY for block in model.walk(body))
    for block in early:
        if isinstance(block, model.Mood) and block.who == line.who:
            return manner_of_look(block.look, block.strength)
    if role is None or not role.looks:
        return Manner()
    return manner_of_look(role.looks[-1][1], role.strengths[-1][1])
