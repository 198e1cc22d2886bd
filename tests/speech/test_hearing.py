"""Listening to a recording, against the times that its voice gave."""

import numpy as np
import pytest
from lip_scores import (
    RATE,
    SAMPLES,
    SECOND_LINE,
    SPOKEN,
    TEXT,
    assert_well_formed,
    said,
    scores,
    shown,
)

from c4c_blender.engine.speech import hearing, pronouncing, sphinx
from c4c_blender.engine.speech.hearing import hear
from c4c_blender.engine.speech.libraries import HOW_TO_GET_SPEECH

FIRST = SAMPLES[: int(SECOND_LINE * RATE)]
FIRST_TEXT = TEXT[: TEXT.index(" We")]
STARTS = {each.first: each.start for each in SPOKEN.words}


def codes(heard):
    return [each.code for each in heard.problems]


def lateness(diction, lead=0.0):
    return np.array([each.start - lead - STARTS[each.first] for each in diction.words])


@pytest.fixture
def no_libraries(monkeypatch):
    monkeypatch.setattr(hearing, "has", lambda name: False)
    monkeypatch.setattr(pronouncing, "_ipa", lambda word, language: [])
    pronouncing.pronounce.cache_clear()
    yield
    pronouncing.pronounce.cache_clear()


def test_words_are_aligned_with_numbers_and_abbreviations(capfd):
    heard = hear(SAMPLES, RATE, TEXT)
    assert (heard.diction.method, heard.problems) == ("aligned", ())
    assert heard.speech.diction is heard.diction and capfd.readouterr() == ("", "")
    assert_well_formed(heard.diction, heard.speech.seconds)
    assert said(heard.diction) == said(SPOKEN)
    assert np.median(abs(lateness(heard.diction))) < 0.025
    print(found := scores(heard.diction, SPOKEN))
    assert found.closed >= 0.9 and found.rounded >= 0.7 and found.shut >= 0.85
    assert found.closed_time < 1.15 and found.rounded_time < 1.15
    stressed = said(heard.diction, stressed=True)
    assert 4 <= len(stressed) <= 10 and "mittens" in stressed
    assert not {"the", "a", "and", "of", "on", "for"} & set(stressed)


def resampled(rate):
    times = np.arange(len(FIRST) * rate // RATE) * RATE / rate
    return np.interp(times, np.arange(len(FIRST)), FIRST[:, 0])[:, None], rate, 0


def under(background, decibels):
    gain = FIRST.std() / background.std() * 10 ** (-decibels / 20)
    return FIRST + gain * background[:, None], RATE, 0


def chords():
    times = np.arange(len(FIRST)) / RATE
    turn = 2 * np.pi * times * 2 ** (np.floor(times * 2) % 4 / 6)
    notes = sum(np.sin(turn * f * n) / n**1.5 for f in (110, 220, 277, 330) for n in (1, 2, 3, 4))
    return notes * np.exp(-3 * (times % 0.5))


RECORDINGS = {
    "8 kHz": lambda: resampled(8000),
    "96 kHz": lambda: resampled(96000),
    "quiet": lambda: (FIRST / 200, RATE, 0),
    "one side": lambda: (FIRST * [0, 1], RATE, 0),
    "opposite sides": lambda: (FIRST * [-1, 1], RATE, 0),
    "late": lambda: (np.pad(FIRST, ((3 * RATE, RATE), (0, 0))), RATE, 3),
    "noise": lambda: under(np.random.default_rng(1).normal(size=len(FIRST)), 15),
    "music": lambda: under(chords(), 12),
}


@pytest.mark.parametrize("kind", RECORDINGS)
def test_words_are_found_in_any_kind_of_recording(kind):
    samples, rate, lead = RECORDINGS[kind]()
    heard = hear(samples, rate, FIRST_TEXT)
    assert (heard.diction.method, heard.problems) == ("aligned", ())
    assert np.median(abs(lateness(heard.diction, lead))) < 0.04


def test_a_long_recording_is_aligned_a_piece_at_a_time(monkeypatch):
    sizes, align = [], sphinx.align

    def noted(sound, piece, *others):
        sizes.append(piece[1] - piece[0])
        return align(sound, piece, *others)

    monkeypatch.setattr(sphinx, "align", noted)
    text = "\n".join([TEXT] * 5)
    heard = hear(np.tile(SAMPLES, (5, 1)), RATE, text)
    assert len(sizes) > 1 and max(sizes) <= 4000 and not heard.problems
    assert said(heard.diction, text) == said(SPOKEN) * 5
    starts = np.reshape([each.start for each in heard.diction.words], (5, -1))
    assert abs(np.diff(starts, axis=0) - len(SAMPLES) / RATE).max() < 0.15


def test_a_word_that_no_dictionary_has_is_still_aligned():
    text = "“Mumm,” the puppie ate my bloo-mittenz! Who would b’leeve a thing like that?"
    heard = hear(FIRST, RATE, text)
    assert len(said(heard.diction, text)) == 14 and not heard.problems


def test_another_language_is_aligned_by_its_own_spelling():
    text = "Mamm, de pappi eht mai blu mittens! Hu wudd biliev e sing laik dätt?"
    heard = hear(FIRST, RATE, text, "de_DE")
    assert (heard.diction.method, heard.problems) == ("aligned", ())
    assert abs(heard.diction.words[6].start - SPOKEN.words[6].start) < 0.06
    assert codes(hear(FIRST[:RATE], RATE, "Mam", "xx"))[0] == "unknown-language"


def test_with_no_words_the_sounds_are_recognised():
    heard = hear(SAMPLES, RATE)
    assert (heard.diction.method, heard.problems) == ("recognised", ())
    assert_well_formed(heard.diction, heard.speech.seconds)
    print(found := scores(heard.diction, SPOKEN))
    assert found.closed >= 0.45 and found.shut >= 0.85 and found.closed_time < 1.3
    assert not said(heard.diction) and 5 <= sum(w.stress > 0 for w in heard.diction.words) <= 11


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Follow the river, and keep going until you find the old bridge.", "words-not-heard"),
        ("?!", "no-words"),
    ],
)
def test_a_text_that_does_not_fit_is_set_aside(text, code):
    heard = hear(FIRST, RATE, text)
    assert codes(heard) == [code] and heard.diction == hear(FIRST, RATE).diction


def test_words_that_are_not_said_are_named_and_the_rest_are_kept():
    text = FIRST_TEXT.replace("Who", "Seven green dragons are outside. Who")
    heard = hear(FIRST, RATE, text)
    assert said(heard.diction, text) == said(SPOKEN)[:14]
    assert "5 of the 19 words" in heard.problems[0].says and "Seven green" in heard.problems[0].says


def test_speech_that_is_not_written_still_moves_the_lips():
    text = TEXT[TEXT.index("We") :]
    heard = hear(SAMPLES, RATE, text)
    assert codes(heard) == ["words-not-written"] and said(heard.diction, text) == said(SPOKEN)[14:]
    assert (shown(heard.diction, np.arange(1, 4, 0.01)) != "X").mean() > 0.8


@pytest.mark.parametrize("length", [1, 100, RATE])
def test_silence_keeps_the_mouth_shut_and_says_so(length):
    heard = hear(np.zeros((length, 2)), RATE, "Hello")
    assert (heard.diction.shapes, heard.diction.words, codes(heard)) == ("X", (), ["silent"])


@pytest.mark.parametrize("length", [1, 200, 1000, 3000])
def test_a_scrap_of_sound_is_no_error(length):
    heard = hear(SAMPLES[2000 : 2000 + length], RATE, TEXT)
    assert_well_formed(heard.diction, heard.speech.seconds)
    assert heard.problems


@pytest.mark.parametrize(("text", "is_plain"), [("", False), ("Hm.", False), ("", True)])
def test_a_sound_that_is_not_speech_opens_the_mouth(text, is_plain, request):
    if is_plain:
        request.getfixturevalue("no_libraries")
    times = np.arange(3 * RATE) / RATE
    heard = hear((np.sin(1400 * times) * (abs(times - 1.5) < 0.5))[:, None], RATE, text)
    assert codes(heard) == ["no-recogniser"] * is_plain
    assert set(shown(heard.diction, [0.5, 2.5])) == {"X"}
    assert np.isin(shown(heard.diction, np.arange(1.1, 1.9, 0.01)), list("CDE")).mean() > 0.9


def test_with_no_libraries_the_spelling_is_fitted_to_the_loudness(no_libraries):
    heard = hear(SAMPLES, RATE, TEXT)
    assert heard.diction.method == "loudness" and "spelling" in heard.how
    assert [each.fix for each in heard.problems] == [HOW_TO_GET_SPEECH]
    assert_well_formed(heard.diction, heard.speech.seconds)
    assert said(heard.diction) == said(SPOKEN) and np.median(abs(lateness(heard.diction))) < 0.08
    print(found := scores(heard.diction, SPOKEN))
    assert found.closed >= 0.6 and found.shut >= 0.85


def test_with_no_libraries_and_no_words_the_loudness_is_followed(no_libraries):
    heard = hear(SAMPLES, RATE)
    assert heard.diction.method == "loudness" and len(set(heard.diction.shapes)) >= 6
    assert_well_formed(heard.diction, heard.speech.seconds)
    print(found := scores(heard.diction, SPOKEN))
    assert found.shut >= 0.85 and found.closed_time < 1


def test_a_failure_of_the_library_is_only_a_warning(monkeypatch):
    def fail(*_):
        raise RuntimeError("no model")

    monkeypatch.setattr(sphinx, "align", fail)
    heard = hear(FIRST, RATE, FIRST_TEXT)
    assert heard.diction.method == "loudness" and "no model" in heard.problems[0].says
