"""Shapes, word times and stress from a voice's own phonemes, and from spelling."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lip_scores import (
    PHONES,
    RATE,
    SAMPLES,
    SPOKEN,
    TEXT,
    VOICE,
    assert_well_formed,
    said,
    shown,
    spans,
)

from c4c_blender.engine.playback.voice import Voice, loudness
from c4c_blender.engine.speech.diction import Diction
from c4c_blender.engine.speech.phones import Phone, table
from c4c_blender.engine.speech.shapes import shapes_of
from c4c_blender.engine.speech.timing import speech_from_text
from c4c_blender.engine.speech.visemes import diction_of_phones, timed_phones
from c4c_blender.engine.speech.words import word_spans


def spoken(ipa, text, language="en"):
    phones = [(symbol, at * 0.06, (at + 1) * 0.06) for at, symbol in enumerate(f"^{ipa}$")]
    levels = Voice(np.ones(int(phones[-1][2] * 120) + 1), 120)
    return diction_of_phones(phones, text, levels, language)


def test_the_lips_shut_for_every_p_b_and_m_of_a_spoken_line():
    assert SPOKEN.method == "spoken"
    assert_well_formed(SPOKEN, len(SAMPLES) / RATE)
    assert SPOKEN.shapes.count("A") == sum(symbol in "pbm" for symbol, _, _ in PHONES)


def test_a_spoken_p_is_timed_on_the_dip_in_the_sound():
    def level(times):
        return loudness(VOICE, np.array(times)).mean()

    timed = [(p.start + p.end) / 2 for p in timed_phones(PHONES)[0] if p.name == "P"]
    reported = [(start + end) / 2 for symbol, start, end in PHONES if symbol == "p"]
    assert level(timed) < min(0.25, level(reported))


def test_the_mouth_rests_in_a_spoken_lines_silences_and_only_there():
    rests = np.concatenate([np.arange(*each, 0.01) for each in spans(SPOKEN, "X")])
    assert len(rests) > 50 and loudness(VOICE, rests).mean() < 0.03


def test_each_written_word_of_a_spoken_line_has_its_time():
    assert said(SPOKEN) == [each.strip(",.!?") for each in TEXT.split()]
    lengths = {TEXT[w.first : w.last]: w.end - w.start for w in SPOKEN.words}
    assert lengths["25"] > 0.45 and lengths["Dr"] > 0.25 and 0.04 < lengths["of"] < 0.25


@pytest.mark.parametrize(
    ("ipa", "text", "language", "starts"),
    [
        ("tˈɑːp ʌvðə mˈæp.", "Top of the map.", "en", {"of": 7, "the": 9, "map": 12}),
        ("wˈʌn hˈʌndɹɪd fˈaɪv kˈæts", "105 cats", "en", {"105": 1, "cats": 21}),
        ("ɡˈuːtən mˈɔɾɡən", "Guten Morgen", "de", {"Morgen": 9}),
        ("ni2χˈɑu2 mˈɑ5", "你好吗", "zh", {"你": 1, "好": 4, "吗": 10}),
        ("prʲivʲˈet mʲˈir", "«Привет», мир!", "ru", {"Привет": 1, "мир": 11}),
    ],
)
def test_espeaks_words_are_matched_to_the_written_ones(ipa, text, language, starts):
    words = {text[w.first : w.last]: w.start for w in spoken(ipa, text, language).words}
    for word, symbol in starts.items():
        assert words[word] == pytest.approx((symbol - 0.85) * 0.06, abs=0.035), word


def test_the_beat_is_on_the_stressed_vowel():
    (word,) = spoken("bɐnˈænə", "banana").words
    assert word.beat == pytest.approx(4 * 0.06, abs=0.03) and word.stress == 1


@pytest.mark.parametrize("ipa", ["", "...", "hˈaɪ"])
@pytest.mark.parametrize("text", ["", "?!", "Hi there you"])
def test_sounds_and_words_need_not_match(ipa, text):
    assert_well_formed(spoken(ipa, text), 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("“Don’t,” she said—well-known $1,250.50…", "Don’t she said well known $1,250.50"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("こんにちはAnn。", "こ ん に ち は Ann"),
        ("🙂 ...", ""),
    ],
)
def test_words_are_found_in_any_script(text, words):
    assert [text[first:last] for first, last in word_spans(text)] == words.split()


def test_a_line_with_no_sound_is_mouthed_from_its_letters():
    text = "Mama, move off!"
    speech = speech_from_text(text)
    diction = speech.diction
    assert diction.method == "spelling" and said(diction, text) == ["Mama", "move", "off"]
    assert diction.shapes.startswith("XADAD") and diction.shapes.endswith("GX")
    closed, wide = (np.mean(spans(diction, shape), axis=1) for shape in "AD")
    assert loudness(speech.voice, closed).max() < 0.4 < loudness(speech.voice, wide).min()


@pytest.mark.parametrize("text", ["мама", "ままま", "마마", "μαμά", "ماما", "मामा"])
def test_other_scripts_shut_the_lips_for_their_m(text):
    assert speech_from_text(text).diction.shapes.count("A") >= 2


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("It is in the box", "box"),
        ("That is MY cake", "MY"),
        ("That is *my* cake", "my"),
        ("Tall cats stop!", "stop"),
    ],
)
def test_the_writer_can_tell_where_the_stress_goes(text, word):
    words = speech_from_text(text).diction.words
    strongest = max(words, key=lambda each: each.stress)
    assert strongest.stress == 1
    assert text[strongest.first : strongest.last] == word


@settings(max_examples=150)
@given(
    st.text(st.sampled_from("mbaeiouwstf ,.!'1-ж猫é") | st.characters(), max_size=50),
    st.none() | st.floats(0.05, 9),
)
def test_any_text_gives_shapes_that_can_be_animated(text, seconds):
    speech = speech_from_text(text, seconds)
    assert_well_formed(speech.diction, speech.seconds)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(["", "M", "P", *table("ipa")]), st.integers(3, 30))))
def test_no_closure_falls_between_two_frames(lengths):
    edges = np.cumsum([20, *(length for _, length in lengths)]) / 100
    phones = [Phone(name, *edges[at : at + 2]) for at, (name, _) in enumerate(lengths) if name]
    diction = Diction("aligned", *shapes_of(phones, edges[-1] + 0.2))
    assert_well_formed(diction, edges[-1] + 0.2)
    frames = np.arange(0, edges[-1] + 0.2, 1 / 24)
    shut = frames[shown(diction, frames) == "A"]
    for phone in (each for each in phones if each.name in ("M", "P", "B")):
        assert ((shut > phone.start - 0.05) & (shut < phone.end + 0.05)).any()
