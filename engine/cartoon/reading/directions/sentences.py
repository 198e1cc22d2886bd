"""Turns a direction such as "Mia and Leo run to Sam, then bow" into blocks."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ....problems import Where
from ...model import SceneBody
from ..builder import quoted
from .camera_words import read_camera
from .clauses import ClauseReader
from .ordering import Steps
from .story import Misfit, Story
from .subjects import Subject, SubjectReader
from .words import clauses_of, split_words

_EXAMPLES = 'write it like "Mia waves", "Mia gives Leo the cup", "Mia is sad" or "close on Mia"'
_SENTENCE_ENDS = frozenset((".", ";", "!", "then"))


@dataclass(frozen=True)
class Direction:
    body: SceneBody = ()
    to: str | None = None  # whom the speaker talks to
    understood: bool = False
    meanwhile: bool = False  # plays along with whatever came before it


def read_direction(
    text: str, where: Where, story: Story, speaker: str | None = None, strict: bool = False
) -> Direction:
    """`strict` is for brackets that may be part of the `speaker`'s words."""
    reader = _DirectionReader(ClauseReader(story, where, speaker, strict))
    if not any(c.isalnum() for c in text):
        reader.doubt([text], "")
    for sentence in _sentences(split_words(text, story.builder)):
        reader.read(sentence)
    # Prose is full of words that nothing can act, so a sentence has one warning at most.
    for code, says, fix in reader.doubts[: 1 if story.is_prose else None]:
        story.builder.warn(code, says, fix, where)
    return Direction(reader.steps.body, reader.clauses.to, reader.understood, reader.meanwhile)


def _sentences(words: list[str]) -> list[list[str]]:
    sentences: list[list[str]] = [[]]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        goes_on = word == "then" and following in ("at", "to")  # "looks at Bo, then at Cy"
        if word.lower() in _SENTENCE_ENDS and not goes_on:
            sentences.append([])
        else:
            sentences[-1].append(word)
    return [sentence for sentence in sentences if sentence]


class _DirectionReader:
    def __init__(self, clauses: ClauseReader) -> None:
        self.clauses, self.story = clauses, clauses.story
        self.steps = Steps()
        self.doubts: list[tuple[str, str, str]] = []
        self.understood = self.meanwhile = False

    def read(self, sentence: list[str]) -> None:
        if block := read_camera(sentence, self.story, self.clauses.where):
            self.steps.add((block,), set(), False)
            self.understood = True
            return
        subjects = SubjectReader(self.story, self.clauses.speaker)
        clauses = clauses_of(sentence, self.story.builder)
        if clauses and "while" in clauses[0].joiners and not self.understood:
            # "While Ann waves, Bo sits" is whole in itself.
            self.meanwhile = sentence[0].lower() == "meanwhile" or "," not in sentence
        self.clauses.last, at = None, 0
        while at < len(clauses):
            joiners = clauses[at].joiners
            if at and (filmed := self._camera(clauses[at].words)):
                self.steps.add(filmed, joiners & {"while"}, True)
                at += 1
                continue
            subject, used = subjects.read(clauses, at, self.clauses.last is not None)
            at += used
            self._read_clause(subject, joiners, at < len(clauses) and "to" in clauses[at].joiners)

    def _camera(self, words: list[str]) -> SceneBody:
        """As in "Mia waves as the camera pulls back"."""
        is_named = "camera" in (word.lower() for word in words[:2]) or words[0].lower() == "we"
        block = read_camera(words, self.story, self.clauses.where) if is_named else None
        return (block,) if block else ()

    def _read_clause(self, subject: Subject, joiners: set[str], only_leads: bool) -> None:
        story, before = self.story, self.story.subjects
        try:
            with story.attempt():
                body, left_out = self.clauses.read(subject, joiners, only_leads)
        except Misfit as misfit:
            self.clauses.pass_over(subject)
            self.doubt(subject.written, str(misfit))
            return
        if left_out:
            says = f"{quoted(' '.join(left_out))} in {quoted(' '.join(subject.written))} is not "
            says += "understood, and only the rest is acted"
            fix = "take those words out, or name a character, a thing, a side or a time instead"
            self.doubts.append(("unknown-words", says, fix))
        body = tuple(replace(block, where=self.clauses.where) for block in body)
        self.understood = True
        story.note(body)
        self.steps.add(body, joiners, set(before).isdisjoint(story.subjects))

    def doubt(self, words: list[str], why: str) -> None:
        says = f"the direction {quoted(' '.join(words))} is not understood, and is not acted"
        self.doubts.append(("unknown-direction", f"{says}: {why}" if why else says, _EXAMPLES))
