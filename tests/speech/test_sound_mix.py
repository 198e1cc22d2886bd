"""A cartoon's sound as Blender mixes it, and its captions against the words that are heard."""

import json
from pathlib import Path

import numpy as np
import pytest
from cartoons import tone, write_wav
from speaking import MAN, WOMAN, folder_of

from c4c_blender.engine.staging.subtitles import cards_of
from c4c_blender.engine.timeline.recipe_text import read_recipe, recipe_text
from c4c_blender.engine.timeline.scene import Playing, Words

FIXTURES = Path(__file__).parents[1] / "fixtures/timelines"
RATE, HUM = 22050, 5000  # the music is one tone, at this many hertz


@pytest.fixture
def audible(blender):
    if not blender.app.build_options.audaspace:
        pytest.skip("this Blender has no sound")
    return blender


def heard_in(path):
    import aud

    sound = aud.Sound(str(path))
    return sound.data(), int(sound.specs[0])


def mixed(blender, script, folder):
    from c4c_blender.api.cartoons import CartoonSettings, import_cartoon

    (folder / "s.txt").write_text(script)
    scene = import_cartoon(folder / "s.txt", CartoonSettings()).scene
    with blender.context.temp_override(scene=scene):
        file = str(folder / "mix.wav")
        blender.ops.sound.mixdown(filepath=file, container="WAV", codec="PCM", format="F32")
    return heard_in(file)


def strength(samples, rate, hertz, start, end):
    part = samples[round(start * rate) : round(end * rate), 0]
    return 2 * abs(np.mean(part * np.exp(2j * np.pi * hertz * np.arange(len(part)) / rate)))


def write_music(folder, size=0.95):
    write_wav(folder / "music.wav", size * np.sin(2 * np.pi * HUM * np.arange(3 * RATE) / RATE))


@pytest.mark.every_version
@pytest.mark.parametrize("who", ["Al", "Narrator"])
def test_music_ducks_under_speech_and_comes_back(audible, tmp_path, who):
    write_music(tmp_path)
    write_wav(tmp_path / "line.wav", tone(2, [(0, 2)]))
    script = f"Cast: Al\nMusic: music.wav\n[wait 2]\n{who}: (line.wav) Hello.\n[wait 4]"
    sound = mixed(audible, script, tmp_path)
    before, under, after = (strength(*sound, HUM, at, at + 0.2) for at in (1.0, 3.2, 6.2))
    assert before == pytest.approx(0.3 * 0.95, rel=0.35)
    assert after == pytest.approx(before, rel=0.05)
    assert 0.01 < under < before / 2.5
    assert strength(*sound, 220, 3.2, 3.4) > 4 * under


def test_nothing_clips_when_everything_sounds_at_once(audible, tmp_path):
    write_music(tmp_path)
    write_wav(tmp_path / "loud.wav", 1.98 * tone(1.5, [(0, 2)]))
    script = "Cast: Al, Bo, Cy\nMusic: music.wav 100%\n[wait 2]\nSound: loud.wav\n[wait 3]\n"
    samples, rate = mixed(
        audible, f"{script}Sound: loud.wav\nAll: (loud.wav) Hey!\n[wait 3]", tmp_path
    )
    assert 0.6 < abs(samples).max() < 0.99
    assert strength(samples, rate, HUM, 0.5, 0.7) > 0.6  # only where it was too loud


def test_the_command_renders_a_film_that_speaks_and_an_update_keeps_it_so(audible, c4c, tmp_path):
    folder = folder_of(tmp_path / "voices", MAN, WOMAN)
    env = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "C4C_VOICES": str(folder)}
    (script := tmp_path / "s.txt").write_text(
        "Cast: Al (man)\n[wait 1]\nAl: Bob, come here.\n[wait 1]"
    )
    video, blend = tmp_path / "out.mp4", tmp_path / "out.blend"
    small = "--size", "64x36", "--fps", "4"
    c4c("render", script, "--voices", *small, "-o", video, "--blend", blend, env=env)
    plan = c4c("plan", script, "--voices", "--json", env=env)
    (say,) = (it for it in json.loads(plan.stdout)["events"] if it["op"] == "say")
    assert (say["voice"], plan.stderr) == (MAN, "")
    samples, rate = heard_in(video)
    loud = np.flatnonzero(abs(samples[:, 0]) > 0.03) / rate
    assert say["start"] - 0.15 < loud[0] < say["start"] + 0.35
    assert say["end"] - 0.55 < loud[-1] < say["end"] + 0.15
    script.write_text(script.read_text() + "\nAl: Now!")
    c4c("bake", script, "--update", "-o", blend, env=env)
    audible.ops.wm.open_mainfile(filepath=str(blend))
    assert [bool(sound.packed_file) for sound in audible.data.sounds] == [True, True]
    assert "is for a cartoon" in c4c("render", "wave", "--voices", "-o", video, status=2).stderr


def test_captions_break_at_a_sentence_when_its_first_word_is_heard():
    first = "We looked for it all through the long cold night, Mr. Pike."
    text = f"{first} “Nothing at all was found,” they said, and so we went home to bed."
    starts = [at for at in range(len(text)) if text[at - 1] in " “." and text[at].isalpha()]
    timing = tuple((at, 0.2 * n + 4 * (at > len(first))) for n, at in enumerate(starts))
    one, two = cards_of([Words(10, 11, text, timing=timing)], 16 / 9)
    assert (one.text.split(), f"{one.text} {two.text}".split()) == (first.split(), text.split())
    assert one.end == two.start == pytest.approx(10 + 4 + 0.2 * len(first.split()))
    assert two.end == 21


@pytest.mark.parametrize("text", ["word " * 90, "字" * 150, "a" * 400, "One. Two, three! " * 30])
def test_timed_captions_lose_no_letter(text):
    timing = tuple((at, at / 20) for at in range(0, len(text), 5))
    cards = cards_of([Words(0, len(text) / 20, text.strip(), timing=timing)], 9 / 16)
    assert "".join("".join(it.text for it in cards).split()) == text.replace(" ", "")
    assert all(it.start < it.end and it.text.count("\n") < 2 for it in cards)


def test_stored_spoken_lines_still_open(blender):
    from c4c_blender.timeline.scene import timeline_of

    stored = json.loads((FIXTURES / "v4-line.json").read_text())
    line = read_recipe(json.dumps(stored))
    assert (line.delivery.voice, line.speech.diction.method) == (MAN, "spoken")
    assert stored.items() <= json.loads(recipe_text(line)).items()
    blender.context.scene["c4c_timeline"] = (FIXTURES / "v3-scene.json").read_text()
    timeline = timeline_of(blender.context.scene)
    assert timeline.all(Playing)[0].is_speech
    assert [at for at, _ in timeline.all(Words)[0].timing] == [0, 4]
