"""Changes to one line. Its sound and its mouth shapes always go with the words that it has."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Object, Scene

from ..engine.arrays import Floats
from ..engine.cartoon.planning.dubbing import language_of
from ..engine.cartoon.reading.files import read_cartoon
from ..engine.problems import InputError, Problem, refuse
from ..engine.speech.damage import damage_of
from ..engine.speech.hearing import hear
from ..engine.speech.timing import levels_text
from ..engine.speech.voices.casting import Speaker, cast_voices
from ..engine.speech.voices.catalogue import ENGLISH, family_of, language_in
from ..engine.speech.voices.delivery import Delivery, Manner
from ..engine.speech.voices.shelf import Shelf
from ..engine.speech.voices.utterances import Utterance
from ..engine.timeline.recipes import LineRecipe
from ..scene.cast.record import character_of
from ..scene.sound_files import required_samples
from ..scene.sound_strips import heard_of, packed_copy, samples_of, sound_strips
from ..timeline.cartoon import record_of, recordings_of, script_of
from ..timeline.stored import entries_of
from .voices import spoken_line

Changed = tuple[LineRecipe, tuple[Problem, ...]]  # with its warnings
_NO_SOUND = Utterance("", 0.0, "")


def listened(
    scene: Scene, line: LineRecipe, samples: Floats, rate: float
) -> tuple[LineRecipe, str, tuple[Problem, ...]]:
    """The line with the lips of this sound, how they were found, and the warnings."""
    language = language_in(line.language) or line.language or language_of_scene(scene)
    heard = hear(samples, rate, line.text, family_of(language))
    line = replace(line, recorded=heard.speech.seconds, levels=levels_text(heard.speech))
    return replace(line, diction=heard.diction), heard.how, heard.problems


def with_recording(scene: Scene, line: LineRecipe, file: Path | None) -> Changed:
    """In place of any sound that it had."""
    line = replace(line.with_utterance(_NO_SOUND), strip="", recording=str(file or ""))
    _require_something(line)
    if file is None:
        return line, ()
    line, _, doubts = listened(scene, line, *required_samples(file))
    return line, (*damage_of(file), *doubts)


def with_words(scene: Scene, line: LineRecipe, text: str, shelf: Shelf) -> Changed:
    """A voice speaks them again, and a recording is listened to again."""
    line = replace(line, text=text.strip())
    _require_something(line)
    if line.delivery:
        return spoken_line(line, line.delivery, shelf), ()
    if sound := _sound_of(scene, line):
        return listened(scene, line, *sound)[::2]
    # The shapes are those of the sound, which is gone, but the times were those of the old words.
    return replace(line, diction=line.diction and replace(line.diction, words=())), ()


def with_voice(
    line: LineRecipe, usual: Delivery, shelf: Shelf, voice: str = "", **manner: float
) -> LineRecipe:
    """Spoken as `usual`, but for what is given. Another voice keeps its own pitch."""
    if voice and (key := shelf.find(voice, usual.voice.partition("-")[0])) != usual.voice:
        usual = replace(usual, voice=key, hertz=0.0)
    delivery = replace(usual, own=replace(usual.own, **manner))
    return spoken_line(replace(line, strip=""), delivery, shelf)


def usual_delivery(scene: Scene, armature: Object, shelf: Shelf) -> Delivery:
    """As the character's first spoken line, with no mood, or else one that fits its body."""
    for entry in entries_of(armature):
        if isinstance(entry.recipe, LineRecipe) and entry.recipe.delivery:
            return replace(entry.recipe.delivery, mood=Manner())
    own, usual = shelf.own().values(), [each for each in shelf.listing().values() if each.usual]
    families = family_of(language_of_scene(scene)), ENGLISH
    pools = ([it for it in pool if it.family == each] for each in families for pool in (own, usual))
    return cast_voices({"": Speaker(character_of(armature) or "")}, next(filter(None, pools)))[""]


def language_of_scene(scene: Scene) -> str:
    """That of its script, or English."""
    record, script = record_of(scene), script_of(scene)
    if record is None or script is None:
        return ENGLISH
    try:
        folder = Path(record.source or bpy.data.filepath).parent
        cartoon = read_cartoon(script.as_string(), script.name, folder, recordings_of(scene))
    except InputError:  # that is for Update to report
        return ENGLISH
    return language_of(cartoon) or cartoon.language


def _sound_of(scene: Scene, line: LineRecipe) -> tuple[Floats, float] | None:
    if strip := sound_strips(scene).get(line.strip):
        return heard_of(scene, strip)
    if line.recording and Path(line.recording).is_file():
        return required_samples(Path(line.recording))
    packed = packed_copy(scene, line.recording) if line.recording else None
    return samples_of(packed) if packed else None


def _require_something(line: LineRecipe) -> None:
    if not (line.text or line.recording or line.strip):
        raise refuse("empty", "the line has no words", "type some, or give it a recording")
