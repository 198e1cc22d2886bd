"""The sound of lines in Blender: recordings that are listened to, and voices that speak."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import bpy

from ..engine.cartoon.model import Cartoon, Say, sounds_of
from ..engine.cartoon.planning.dubbing import language_of
from ..engine.cartoon.planning.soundtrack import Soundtrack
from ..engine.problems import InputError, Problem, refuse, warning
from ..engine.speech.damage import damage_of
from ..engine.speech.hearing import hear
from ..engine.speech.mixing import levelling, measure
from ..engine.speech.timing import levels_text
from ..engine.speech.voices.delivery import Delivery
from ..engine.speech.voices.shelf import Report, Shelf, quietly
from ..engine.speech.voices.utterances import (
    Utterance,
    kept_utterance,
    new_utterance,
    require_piper,
)
from ..engine.speech.voices.wording import sayable
from ..engine.suggest import quote
from ..engine.timeline.recipes import LineRecipe
from ..scene.sound_files import has_sound, read_samples


def blenders_shelf(folder: Path | None = None, report: Report = quietly) -> Shelf:
    """It downloads only where Blender is allowed online."""
    fix = "turn on Allow Online Access, under System in Blender's Preferences"
    return Shelf(folder, "" if bpy.app.online_access else fix, report)


def spoken_line(line: LineRecipe, delivery: Delivery, shelf: Shelf) -> LineRecipe:
    """The line with its words in that voice, which may be given by its short name."""
    require_piper()
    delivery = replace(delivery, voice=shelf.find(delivery.voice))
    voice = shelf.fetch(delivery.voice)
    if not sayable(line.text, voice.language):
        raise refuse("no-words", f"{quote(line.text)} has no word to speak", "add one")
    utterance = kept_utterance(line.text, delivery, voice) or new_utterance(
        line.text, delivery, voice
    )
    return line.with_utterance(utterance)


def recorded_sound(cartoon: Cartoon, levelled: bool) -> tuple[Soundtrack, list[Problem]]:
    """It refuses any sound of the cartoon's that cannot be read."""
    utterances: dict[tuple[Path, str], Utterance] = {}
    problems: list[Problem] = []
    named = {
        (file, it.text if isinstance(it, Say) else None): it
        for file, it in [*sounds_of(cartoon)][::-1]
    }
    for (file, words), block in reversed(named.items()):
        try:
            found, notes = read_samples(file, whole=words is not None), damage_of(file)
            if found and words is not None:
                heard = hear(*found, words, language_of(cartoon) or cartoon.language)
                speech, notes = heard.speech, [*notes, *heard.problems]
                volume = levelling(measure(*found)) if levelled else 1.0
                utterance = Utterance(
                    str(file), speech.seconds, levels_text(speech), speech.diction, volume
                )
                utterances[file, words] = utterance
        except InputError as error:
            notes = list(error.problems)
        problems += [replace(it, where=block.where, source=cartoon.source) for it in notes]
    if any(each.severity == "error" for each in problems):
        raise InputError(each for each in problems if each.severity == "error")
    if (named or levelled) and not has_sound():
        says = "this build of Blender has no sound, so the scene is silent"
        if len(utterances) < sum(words is not None for _, words in named):
            says += ", and lines whose recordings are not plain WAV are timed from their text"
        fix = "use Blender itself, or the bpy package from 4.3 on"
        problems.append(warning("no-sound", says, fix, source=cartoon.source))
    return Soundtrack(utterances), problems
