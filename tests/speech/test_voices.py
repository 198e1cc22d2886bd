"""Lines that Piper speaks, measured in the sound itself."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from cartoons import tone, write_wav
from speaking import (
    MAN,
    OTHER_WOMAN,
    WOMAN,
    decibels,
    folder_of,
    lines_of,
    pitch_of,
    planned_aloud,
    samples_in,
    semitones,
)

from c4c_blender.engine.problems import InputError
from c4c_blender.engine.speech.voices.shelf import Shelf
from c4c_blender.engine.timeline.scene import Playing, Words

WORDS = "Many more people were waiting by the old mill on Monday morning."


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """The two quick voices, on a machine that has no others and no network."""
    home = tmp_path_factory.mktemp("home")
    folder = folder_of(home / "voices", MAN, WOMAN)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        yield Shelf(folder, "go online")


def said(script, shelf):
    return [line for lines in lines_of(planned_aloud(script, shelf)).values() for line in lines]


def test_each_character_has_a_fitting_voice_of_its_own_and_all_are_level(shelf):
    cast = {"Al": "man", "Ben": "man", "Cat": "woman", "Di": "grandma", "Ed": "boy", "Flo": "girl"}
    script = "Cast: " + ", ".join(f"{name} ({body})" for name, body in cast.items())
    lines = said(script + "".join(f"\n{name}: {WORDS}" for name in cast), shelf)
    pitches = [pitch_of(line.recording) for line in lines]
    assert max(pitches[:2]) < 140 < 160 < min(pitches[2:4])
    assert max(pitches[2:4]) < 230 < 250 < min(pitches[4:])
    assert min(abs(semitones(*pair)) for pair in combinations(pitches, 2)) > 1
    assert np.ptp([decibels(line.recording) for line in lines]) < 2
    assert max(abs(samples_in(line.recording)[0]).max() for line in lines) < 0.81


def test_with_only_a_mans_voice_the_order_still_holds(shelf, tmp_path):
    only = replace(shelf, folder=folder_of(tmp_path, MAN))
    script = f"Cast: Al (man), Bea (woman), Cy (kid)\nAl: {WORDS}\nBea: {WORDS}\nCy: {WORDS}"
    man, woman, child = (pitch_of(line.recording) for line in said(script, only))
    assert semitones(woman, man) > 6
    assert semitones(child, woman) > 3


def test_a_name_gives_a_plain_person_a_mans_or_a_womans_voice(shelf):
    voices = [it.delivery.voice for it in said("Tom: Hi.\nMr Pike: Hi.\nAnna: Hi.", shelf)]
    assert voices == [MAN, MAN, WOMAN]


def test_pitch_pace_and_mood_are_heard(shelf):
    asides = ("", "(pitch +4)", "(pace 1.5)", "(sad)", "", "(surprised)", "(calm, whispers)")
    script = "Cast: Ann (woman)" + "".join(f"\nAnn: {it} {WORDS}" for it in asides)
    plain, higher, faster, sad, still_sad, surprised, whispered = said(script, shelf)
    assert semitones(pitch_of(higher.recording), pitch_of(plain.recording)) == pytest.approx(
        4, abs=1.5
    )
    assert 1.25 < plain.recorded / faster.recorded < 1.75
    assert semitones(pitch_of(surprised.recording), pitch_of(sad.recording)) > 1.5
    assert sad.recorded > surprised.recorded
    assert still_sad == sad
    assert decibels(whispered.recording) < decibels(plain.recording) - 4


def test_the_sound_times_the_line_and_an_edit_speaks_only_what_changed(shelf, tmp_path):
    write_wav(tmp_path / "own.wav", tone(1.0, [(0, 1)]))
    script = f"Cast: Al (man)\nAl: One thing.\nNarrator: So. {WORDS}\nAl: (own.wav) Mine.\nAl: Two."
    steps = []
    counting = replace(shelf, report=lambda *step: steps.append(step))
    plan = planned_aloud(script, counting, tmp_path)
    (narration,), (caption,) = plan.scene_timeline.all(Playing), plan.scene_timeline.all(Words)
    first, own, last = (Path(it.recording) for it in lines_of(plan)["al"])
    assert (list(plan.roles), own.name, steps[-1]) == (["al"], "own.wav", ("Speaking", 3, 3))
    events = [it for it in plan.events if it.op == "say"]
    for event, file in zip(events, (first, narration.file, own, last), strict=True):
        samples, rate = samples_in(file)
        assert event.end - event.start == pytest.approx(len(samples) / rate)
    assert len(caption.timing) == 1 + len(WORDS.split())
    edited = planned_aloud(script.replace("Two", "Three"), counting, tmp_path)
    assert steps[-1] == ("Speaking", 1, 1)
    assert Path(lines_of(edited)["al"][0].recording) == first
    first.unlink()
    assert Path(lines_of(planned_aloud(script, shelf, tmp_path))["al"][0].recording).is_file()


def test_a_chorus_keeps_time(shelf):
    lines = said(
        "Cast: Al (grandpa), Bo (girl), Cy (bird)\nEveryone: Happy birthday to you!", shelf
    )
    assert len({line.recording for line in lines}) == 3
    assert np.ptp([line.recorded for line in lines]) < 0.05


@pytest.mark.parametrize(
    ("text", "code"), [("...", "no-words"), ("😀", "no-words"), ("Привет!", "other-language")]
)
def test_a_line_that_cannot_be_spoken_is_a_caption_and_says_so(shelf, text, code):
    plan = planned_aloud(f"Al: Yes.\nAl: {text}", shelf)
    assert [(it.code, it.where.line) for it in plan.warnings] == [(code, 2)]
    assert [bool(it.recording) for it in lines_of(plan)["al"]] == [True, False]


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("Language: de\nCast: Al (man)", "test:3:1: the voice de_DE-thorsten-medium is not on"),
        ("Language: de\nCast: Al (girl)", "the voice de_DE-kerstin-medium is not on .*go online"),
        ("Language: es\nCast: Al (woman)", "the voice es_ES-sharvard-medium is not on"),
        ("Language: Klingon", "test:1:11: there is no voice for the language .*`c4c voices`"),
        ("Cast: Al (man, voice: jhon)", "test:1:16: there is no voice called .*; write john"),
        ("Cast: Al (man, voice: john#4)", "has no speaker"),
        (f"Cast: Al (woman, voice: {OTHER_WOMAN})", f"{OTHER_WOMAN} is not on this machine"),
    ],
)
def test_a_voice_that_cannot_be_had_is_refused_at_its_place(shelf, top, message):
    with pytest.raises(InputError, match=message):
        planned_aloud(f"{top}\nAl: Guten Tag.", shelf)


def test_offline_a_downloaded_voice_stands_in(shelf, tmp_path, monkeypatch):
    (tmp_path / "c4c/voices").mkdir(parents=True)
    for file in shelf.folder.glob(f"{WOMAN}*"):
        (tmp_path / "c4c/voices" / file.name).symlink_to(file)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    plan = planned_aloud(f"Cast: Al (man)\nAl: {WORDS}", replace(shelf, folder=None))
    assert [it.code for it in plan.warnings] == ["stand-in-voice"]
    assert pitch_of(lines_of(plan)["al"][0].recording) < 130


def test_a_voice_of_the_users_own_speaks_its_language_and_a_broken_one_is_named(shelf, tmp_path):
    config = (shelf.folder / f"{MAN}.onnx.json").read_text()
    config = config.replace('"en_US"', '"de_DE"').replace('"voice": "en"', '"voice": "de"')
    (tmp_path / "opa.onnx.json").write_text(config)
    (tmp_path / "opa.onnx").symlink_to(shelf.folder / f"{MAN}.onnx")
    script, own = "Language: Deutsch\nOpa: Möchtest du 5 Äpfel?", replace(shelf, folder=tmp_path)
    (line,) = said(script, own)
    assert (line.delivery.voice, len(line.diction.words)) == ("opa", 4)
    (tmp_path / "opa.onnx").unlink()
    (tmp_path / "opa.onnx").write_bytes(b"not a model")
    with pytest.raises(InputError, match=r"opa\.onnx` is not a Piper voice that works; delete"):
        said(script, own)
