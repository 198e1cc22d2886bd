import numpy as np
import pytest
from cartoons import tone

from c4c_blender.engine.playback.voice import loudness
from c4c_blender.engine.speech.timing import speech_from_samples, speech_from_text
from c4c_blender.engine.staging import subtitles
from c4c_blender.engine.staging.right_to_left import display_order
from c4c_blender.engine.staging.srt import srt_between, to_srt
from c4c_blender.engine.timeline.scene import Words


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Hi!", 1),
        ("Have a banana.", 5),
        ("Où est le café?", 5),
        ("Привет, мир", 3),
        ("你好世界", 4),
    ],
)
def test_the_mouth_opens_once_for_each_syllable(text, count):
    speech = speech_from_text(text)
    assert np.count_nonzero(np.diff((speech.voice.levels > 0.25).astype(int)) > 0) == count
    assert speech.seconds >= 1.2 and speech.voice.levels[[0, -1]] == pytest.approx(0)


def test_a_line_is_spoken_at_a_natural_pace():
    assert speech_from_text("...").seconds == 1.2
    assert (
        2 < 30 / speech_from_text("we went over to the shop " * 5).seconds < 4.5
    )  # words a second


@pytest.mark.parametrize("gain", [1.0, 0.02])
def test_a_recording_gives_its_length_and_loudness_at_any_gain(gain):
    speech = speech_from_samples(gain * tone(2, [(0.5, 1.0)])[:, None], 22050)
    assert speech.seconds == 2
    levels = loudness(speech.voice, np.array([0.2, 0.46, 0.54, 0.96, 1.04, 1.8]))
    assert levels == pytest.approx([0, 0, 1, 1, 0, 0], abs=0.05)


@pytest.mark.parametrize("aspect", [16 / 9, 9 / 16])
@pytest.mark.parametrize("text", ["a few short words " * 12, "W" * 150, "今日は、晴れです。" * 12])
def test_a_long_caption_becomes_cards_that_fit_and_lose_nothing(text, aspect):
    cards = subtitles.cards_of([Words(1, 8, text.strip())], aspect)
    lines = [line for card in cards for line in card.text.split("\n")]
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(map(subtitles.text_width, lines)) * subtitles.letter_size(aspect) < 0.9 * aspect
    assert all(card.text.count("\n") <= 1 for card in cards)
    assert (cards[0].start, cards[-1].end) == pytest.approx((1, 9))


def test_captions_at_the_same_time_stack():
    words = [Words(0, 2, "one"), Words(1, 2, "two"), Words(2, 2, "three")]
    assert [card.row for card in subtitles.cards_of(words, 1)] == [0, 1, 0]


def test_srt():
    cards = [subtitles.Card(3599.9996, 3601.25, "a --> b\n<i>é</i>"), subtitles.Card(0, 1, "1")]
    assert to_srt(cards) == (
        "1\n00:00:00,000 --> 00:00:01,000\n1\n\n"
        "2\n01:00:00,000 --> 01:00:01,250\na --\u200b> b\n<i>é</i>\n\n"
    )


@pytest.mark.parametrize(
    ("line", "seen"),
    [
        ("plain (text)", "plain (text)"),
        ("אב גד!", "!דג בא"),
        ("אב 12.5 Rex (גד)", "(דג) Rex 12.5 בא"),
        ("say אב גד now", "say דג בא now"),
        ("سلام", "\ufee1\ufefc\ufeb3"),
    ],
)
def test_right_to_left_lines_are_ordered_and_joined(line, seen):
    assert display_order(line) == seen


def test_the_srt_of_a_later_start_is_shifted_and_renumbered():
    cards = [subtitles.Card(start, start + 2, text, 0) for start, text in ((0, "A"), (3, "B\nC"))]
    later = srt_between(to_srt(cards), 3.5, 60)
    assert later == "1\n00:00:00,000 --> 00:00:01,500\nB\nC\n\n"


def test_the_srt_ends_with_the_video():
    srt = to_srt(subtitles.Card(start, start + 2, text) for start, text in ((0, "A"), (3, "B")))
    assert srt_between(srt, 0, 1.5) == "1\n00:00:00,000 --> 00:00:01,500\nA\n\n"
    assert srt_between(srt, 1, 3) == "1\n00:00:00,000 --> 00:00:01,000\nA\n\n"
    assert srt_between(srt, 2, 3) == ""
    assert srt_between(f"My note\n\n{srt}", 0, 5) == f"My note\n\n{srt}"


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("<sigh> Fine. </rant>", "‹sigh› Fine. ‹/rant›"),
        ("<a long\nsigh> <3>", "‹a long\nsigh› ‹3›"),
        ("<b>Press</b> <b> or <i><gasp></i>", "<b>Press</b> ‹b› or <i>‹gasp›</i>"),
        ("{sigh} {\\an8}", "｛sigh｝ ｛\\an8｝"),
        ("C:\\new &amp; R&D", "C:\\\u200bnew &\u200bamp; R&D"),
        ("1 < 2 > 0, I <3 you -> ok", "1 < 2 > 0, I <\u200b3 you -> ok"),
    ],
)
def test_no_words_of_an_srt_pass_for_markup(said, written):
    assert to_srt([subtitles.Card(0, 1, said)]).split("\n", 2)[2] == f"{written}\n\n"
