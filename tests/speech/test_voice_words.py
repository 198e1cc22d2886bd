"""What a script asks of its voices, who gets which, and the words that a voice is given."""

import json
from itertools import combinations

import pytest
from speaking import MAN, OTHER_WOMAN, WOMAN, semitones

from c4c_blender.engine.cartoon import model
from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.cast.characters import character_names
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.speech.voices.casting import Speaker, cast_voices
from c4c_blender.engine.speech.voices.catalogue import language_in, published
from c4c_blender.engine.speech.voices.delivery import Manner
from c4c_blender.engine.speech.voices.wishes import Wish
from c4c_blender.engine.speech.voices.wording import sayable
from c4c_blender.engine.speech.voices.words import table

USUAL = [published()[key] for key in (MAN, WOMAN, OTHER_WOMAN)]


def first_line(cartoon):
    return next(it for it in model.walk(cartoon.scenes[0].body) if isinstance(it, model.Say))


@pytest.mark.parametrize(
    ("top", "wish"),
    [
        ("Cast: Ann (woman, voice: cori, pitch +2, pace 1.1)", Wish("cori", "", Manner(2, 1.1))),
        ("Cast: Ann (woman, voice cori, pitch: -1,5)", Wish("cori", "", Manner(-1.5))),
        ("Cast: Ann (woman, voice = en_GB-vctk-medium#p239)", Wish("en_GB-vctk-medium#p239")),
        ("Cast: Ann (woman with a deep voice)", Wish(manner=Manner(-3))),
        ("Cast: Ann (woman, high-pitched voice, pace 120%)", Wish(manner=Manner(3, 1.2))),
        ("Cast: Ann (woman, robot voice)", Wish(kind="robot")),
        ("Cast:\n- Ann, a woman, low pitch, speed -20%", Wish(manner=Manner(-3, 0.8))),
        ("Cast:\nAnn: woman, voice: cori\nBo: man\n", Wish("cori")),
        ("Cast: Ann (woman)\nVoices: Ann (cori, slow)", Wish("cori", "", Manner(pace=0.82))),
        ("Voice: Ann = cori\nCast: Ann (woman)", Wish("cori")),
    ],
)
def test_a_script_chooses_a_voice_a_pitch_and_a_pace(top, wish):
    cartoon = read_cartoon(f"{top}\nAnn: Hello there!", "test")
    assert (cartoon.voices, cartoon.warnings) == ({"ann": wish}, ())
    assert cartoon.cast["ann"].template == "woman"
    assert set(cartoon.cast) <= {"ann", "bo"}


@pytest.mark.parametrize(
    "top", ["Cast: Ann (girl), Narrator (old man)", "Voices: Narrator (old man's voice)"]
)
def test_a_narrator_has_a_voice_and_no_body(top):
    cartoon = read_cartoon(f"{top}\nNarrator: Once.\nAnn: Twice.", "test")
    assert cartoon.voices == {model.NARRATOR: Wish(kind="grandpa")}
    assert list(cartoon.cast) == ["ann"]


def test_a_screenplay_and_json_choose_voices_too():
    play = "Title: T\nLanguage: de\nVoices: Ann (kerstin)\n\nINT. KITCHEN - DAY\n\nANN\nHallo.\n"
    cartoon = read_cartoon(play, "play.fountain")
    assert (cartoon.language, cartoon.voices) == ("de", {"ann": Wish("kerstin")})
    say = {"op": "say", "who": "Ann", "text": "Hi", "pace": 1.5}
    data = {
        "kind": "cartoon", "v": 2, "language": "en", "narrator": "john",
        "cast": {"Ann": {"look": "girl, slow voice", "voice": {"name": "cori", "pitch": 3}}},
        "scripts": [{"hat": {"on": "scene"}, "body": [say]}],
    }  # fmt: skip
    cartoon = read_cartoon(json.dumps(data), "test.json")
    assert cartoon.voices == {"ann": Wish("cori", "", Manner(3, 0.82)), "@narrator": Wish("john")}
    assert (first_line(cartoon).wish.manner.pace, cartoon.warnings) == (1.5, ())


def test_a_character_called_voice_still_speaks():
    cartoon = read_cartoon("Ann: Who's there?\nVoice: Ann, it is me (your aunt).", "test")
    assert list(cartoon.cast) == ["ann", "voice"]
    assert not cartoon.voices


@pytest.mark.parametrize(
    ("aside", "manner"),
    [
        ("whispering", Manner(tune=0.55, loudness=-6)),
        ("sadly and slowly", Manner(pace=0.82)),
        ("waves, quickly", Manner(pace=1.2)),
        ("in a deep voice", Manner(-3)),
        ("pitch +4", Manner(4)),
        ("walks slowly to Bo", Manner()),
        ("high fives Bo", Manner()),
        ("in a sad voice", Manner()),
    ],
)
def test_a_bracket_says_how_one_line_is_spoken(aside, manner):
    cartoon = read_cartoon(f"Cast: Ann, Bo\nAnn: ({aside}) Hello", "test")
    assert (first_line(cartoon).wish, cartoon.warnings) == (Wish(manner=manner), ())


@pytest.mark.parametrize("words", ["pitch +40", "pitch 120%", "pace 0", "pace 12"])
def test_a_pitch_or_a_pace_out_of_range_is_refused_at_its_place(words):
    with pytest.raises(InputError, match=r"test:1:19: .* is not a p\w+; give .*, as in `p"):
        read_cartoon(f"Cast: Ann (woman, {words})\nAnn: Hi", "test")


@pytest.mark.parametrize(
    ("written", "code"),
    [
        *(("de", "de"), ("DE", "de"), ("de-de", "de_DE"), ("pt_BR", "pt_BR"), ("Deutsch", "de")),
        *(("German.", "de"), ("simple English (A2)", "en"), ("español", "es"), ("Klingon", None)),
        ("no swearing", None),
    ],
)
def test_a_language_is_a_code_or_a_name(written, code):
    assert language_in(written) == code


def test_men_are_lower_than_women_and_children_higher_in_any_crowd():
    bodies = ["man", "woman", "girl", "grandpa", "boy", "grandma", "kid"] * 5
    cast = cast_voices({f"{n} {body}": Speaker(body) for n, body in enumerate(bodies)}, USUAL)

    def hertz(*kinds):
        return [it.hertz for key, it in cast.items() if key.split()[1] in kinds]

    assert semitones(min(hertz("woman", "grandma")), max(hertz("man", "grandpa"))) > 3
    assert semitones(min(hertz("boy", "girl", "kid")), max(hertz("woman", "grandma"))) > 3
    assert len({(it.voice, it.hertz) for it in cast.values()}) == len(bodies)


@pytest.mark.parametrize("body", character_names())
def test_three_of_one_body_differ_and_a_newcomer_changes_nobody(body):
    speakers = {name: Speaker(body) for name in "abc"}
    cast = cast_voices(speakers, USUAL)
    for one, other in combinations(cast.values(), 2):
        assert abs(semitones(one.hertz, other.hertz)) + (one.voice != other.voice) > 1.4
    assert cast.items() <= cast_voices({**speakers, "d": Speaker("man")}, USUAL).items()
    assert body == "person" or body in table("kinds")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Well… I — no. Wait... WHAT IS IT?", "Well, I, no. Wait, WHAT is it?"),
        ("Mr. Smith, meet Dr. Jones of the BBC.", "mister Smith, meet doctor Jones of the BBC."),
        ("Hmmmm. Shh! Noooooo!", "hum. shush! Noo!"),
        ("It is 5 mm wide, and 20°.", "It is 5 mm wide, and 20°."),
        ("*sigh* [[h@loU]] 😀", "sigh, h@loU,"),
        *(("...", ""), ("?!", ""), ("😀👍🏽", ""), ("Zzz…", ""), ("♪ ♫", "")),
    ],
)
def test_a_voice_is_given_words_and_pauses_and_never_codes(text, said):
    assert sayable(text, "en_US") == said
