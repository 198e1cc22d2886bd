"""A spoken line, with the directions that stand in brackets among its words."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ....problems import Where
from ....speech.voices.delivery import Manner, manner_of_look
from ....speech.voices.wishes import Wish, manner_in, marked_wish
from ... import model
from ...model import EVERYONE, NARRATOR, SceneBody
from .. import vocabulary as english
from ..builder import SOUND_SUFFIXES, CartoonBuilder, clean_text, key_of
from ..directions.sentences import read_direction
from ..directions.story import Story
from ..settings import place_named
from .lines import BRACKETED, ScriptLine, shown

_ASIDE = re.compile(rf"\(({BRACKETED})\)|\[([^\[\]]*)\]")
_OPENING = re.compile(r"\s*[(\[](?![^\])]*[\])])")
_RECORDING = re.compile(
    r"(?i)(?:(?:voice|audio|recording|sound|file)\s*[:= ]\s*)?"
    r"(.+\.(?:wav|mp3|og[ga]|flac|m4a|opus|aiff?|aac|wma)[\"'”’]?)"
)
_AGE = re.compile(r"(?i)(?:(?:early|mid|late)[ -])?[2-9]0'?s")  # and no pause of that length
_FROM_ELSEWHERE = re.compile(r"(?i)(?:\w+ing )?from (the \w+(?: \w+)?)")
_UNSEEN, _NARRATORS = english.listed("unseen"), english.listed("narrators")
_EVERYONE = "|".join((*english.EVERYONE_WORDS, "both", "all together", "together"))
_EXCEPT = "|".join(sorted(english.listed("except words"), key=len, reverse=True))
_ALL_BUT = re.compile(rf"(?i)(?:{_EVERYONE})(?:,?\s+(?:{_EXCEPT})\s+(.+))?")
_BETWEEN_NAMES = re.compile(r"(?i)\s*[,،，、]\s*(?:and\s+)?|\s+(?:and|&|\+)\s+|\s*/\s*")


@dataclass(frozen=True)
class Speaker:
    key: str
    but: tuple[str, ...] = ()
    wish: Wish | None = None  # as "Male narrator" says


def is_narrator(name: str) -> bool:
    words = re.sub(r"^(?:fe)?male | \d+$", "", english.plain_words(name))
    return words in _NARRATORS


def names_in(label: str, builder: CartoonBuilder) -> list[str]:
    """Of characters, in what stands before a line: "Ann and Bo", or "All but Ann"."""
    if builder.known(label):
        return [label]
    if is_narrator(label) or english.plain_words(label) in english.THE_OTHERS:
        return []
    if builder.cast_is_given and (keys := builder.group(key_of(label).removeprefix("the "))):
        return keys
    everyone = _ALL_BUT.fullmatch(label.strip())
    names = (everyone[1] or "") if everyone else label
    return [name for name in _BETWEEN_NAMES.split(names) if name.strip()]


def speakers_in(label: str, builder: CartoonBuilder, where: Where) -> list[Speaker]:
    keys = [builder.character(name, where) for name in names_in(label, builder)]
    if not builder.known(label) and is_narrator(label):
        return [Speaker(NARRATOR, wish=marked_wish(f"{label.split()[0]} voice", where))]
    if not builder.known(label) and _ALL_BUT.fullmatch(label.strip()):
        return [Speaker(EVERYONE, tuple(keys))]
    return [Speaker(key) for key in dict.fromkeys(keys)]


def speakers_now(label: str, story: Story, where: Where) -> list[Speaker]:
    """Who "Both" and "The others" are depends on who was named last."""
    words = "" if story.builder.known(label) else english.plain_words(label)
    if words in english.THE_OTHERS:
        return [Speaker(EVERYONE, tuple(key for key in story.subjects if key != EVERYONE))]
    if words == "both" and len(story.builder.cast) > 2 and story.named[1:]:
        return [Speaker(key) for key in story.named[1::-1]]
    return speakers_in(label, story.builder, where)


def hear(speakers: list[Speaker], brackets: str, story: Story) -> None:
    """Notes who speaks, unless the `brackets` by their name say that they are not seen."""
    is_seen = not any(_is_unseen(it.strip(), story) for it in re.split("[(),;]", brackets))
    story.hear([each.key for each in speakers], speakers[0].but if speakers else (), is_seen)


def _is_unseen(words: str, story: Story) -> bool:
    """As "(O.S.)" says, and "(calling from the garden)" in a kitchen."""
    far = _FROM_ELSEWHERE.fullmatch(words)
    is_elsewhere = far is not None and place_named(far[1]) not in (None, story.place)
    return is_elsewhere or english.plain_words(words) in _UNSEEN


def new_line(speaker: Speaker, where: Where, story: Story) -> model.Say:
    but = story.left_out(speaker.but) if speaker.key == EVERYONE else ()
    unseen, wish = speaker.key == NARRATOR, speaker.wish or Wish()
    return model.Say(speaker.key, "", unseen=unseen, wish=wish, but=but, where=where)


def read_speech(
    speaker: Speaker, line: ScriptLine, asides_from: int, words_from: int, story: Story
) -> SceneBody:
    say, spoken, position = new_line(speaker, line.at(), story), "", words_from
    during: list[tuple[int, SceneBody]] = []
    for found in _ASIDE.finditer(line.marked, asides_from):
        spoken += shown(line.text[position : found.start()])
        position = max(position, found.end())
        among_words = bool(spoken.strip()) and found[0][0] == "("
        where, aside = line.at(found.start() + 1), found[1] or found[2] or ""
        say, body, understood = read_aside(say, aside, where, story, among_words)
        if not understood and spoken.strip():
            spoken += shown(line.text[found.start() : found.end()])  # it may be part of the words
        if during and during[-1][0] == len(spoken.strip()):
            body = during.pop()[1] + body
        during.append((len(spoken.strip()), body))
    if not spoken.strip() and (opening := _OPENING.match(line.marked, position)):
        says = "this bracket is never closed, so it is spoken and not acted"
        story.builder.warn("open-bracket", says, "close it", line.at(opening.end() - 1))
    text = clean_text(spoken + shown(line.text[position:]), line.at())
    text = re.sub(r" (?=[,.!?](?: |$))", "", text) if during else text
    if not text and not say.recording:
        return tuple(block for _, body in during for block in body)
    # Whoever speaks "(entering)" has to be on stage first.
    entrance = during.pop(0)[1] if during and not during[0][0] and _enters(during[0][1]) else ()
    timed = tuple((min(at / max(len(text), 1), 1.0), body) for at, body in during if body)
    return (*entrance, replace(say, text=text, during=timed))


def _enters(body: SceneBody) -> bool:
    return any(isinstance(block, model.Enter) for block in body)


def read_aside(
    say: model.Say, text: str, where: Where, story: Story, strict: bool = False
) -> tuple[model.Say, SceneBody, bool]:
    """Reads a line's recording, whom it is for and what is acted, and if any is understood."""
    parts, acted = re.split(r"[,;،](?!\d)", text), []
    for part in (each.strip() for each in parts):
        left_out = _ALL_BUT.fullmatch(f"all {part}") if say.who == EVERYONE else None
        if recording := _RECORDING.fullmatch(part):
            say = replace(say, recording=story.builder.file(recording[1], SOUND_SUFFIXES, where))
        elif _is_unseen(part, story):
            say = replace(say, unseen=True)
        elif wish := marked_wish(part, where):
            say = replace(say, wish=say.wish + wish)
        elif left_out:
            keys = (story.builder.character(it, where) for it in _BETWEEN_NAMES.split(left_out[1]))
            story.but = (*say.but, *keys)
            say = replace(say, but=story.but)
        elif not _AGE.fullmatch(part):
            acted.append(part)
    if not acted:
        return say, (), True
    subjects, actors = story.subjects, story.actors
    direction = read_direction(", ".join(acted), where, story, say.who, strict)
    story.subjects = subjects
    if all(isinstance(it, model.Mood) for it in direction.body):  # a look is not an act
        story.actors = actors
    say = replace(say, wish=say.wish + Wish(manner=_manner(say, acted, direction.body)))
    body = model.without(direction.body, lambda it: NARRATOR in model.keys_in(it))
    understood = direction.understood or len(acted) < len(parts)
    return replace(say, to=direction.to or say.to), body, understood


def _manner(say: model.Say, parts: list[str], acted: SceneBody) -> Manner:
    """In "walks slowly" it is not the words that are slow. A narrator has no face for a mood."""
    moods = [it for it in acted if isinstance(it, model.Mood)]
    about_words = (it for it in parts if len(moods) == len(acted) or " " not in it)
    felt = (manner_of_look(it.look, it.strength) for it in moods if say.who == NARRATOR)
    return sum(felt, manner_in(" ".join(about_words)))
