"""`c4c lips`, and its shapes against Rhubarb Lip Sync's. `pytest -s` prints the figures."""

import json
import resource
import struct

import numpy as np
import pytest
from lip_scores import RATE, SAMPLES, SOUND, SPOKEN, TEXT, cues_of, scores, write_pcm

from c4c_blender.engine.speech.damage import damage_of
from c4c_blender.engine.speech.recordings import read_wav


def without(tmp_path, *modules):
    """The environment of a command that cannot import these."""
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys\nsys.modules |= {dict.fromkeys(modules)}"
    )
    return {"PYTHONPATH": f"{tmp_path}:{SOUND.parents[3]}"}


@pytest.fixture
def aud():
    import bpy

    if not bpy.app.build_options.audaspace:
        pytest.skip("this build of Blender has no sound")
    return pytest.importorskip("aud")


@pytest.fixture
def reading(shared, aud):
    folder = shared / "speech"
    rhubarb = cues_of((folder / "kittens.rhubarb.tsv").read_text())
    return folder / "kittens.ogg", folder / "kittens.txt", rhubarb


def test_a_real_reading_agrees_with_rhubarb_at_four_times_real_time(c4c, reading):
    sound, text, rhubarb = reading
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = c4c("lips", sound, "--text", text)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(found := scores(cues_of(done.stdout), rhubarb), f"in {seconds:.1f} CPU s")
    assert done.stderr == f"{sound}: note: the lips follow the words, aligned to the sound\n"
    assert found.closed >= 0.9 and found.rounded >= 0.7 and found.shut >= 0.85
    assert found.closed_time <= 1 and found.rounded_time <= 1
    assert seconds < rhubarb.starts[-1] / 4


@pytest.mark.parametrize(
    ("has_text", "missing", "method", "closed"),
    [
        (False, (), "recognised", 0.7),
        (True, ("pocketsphinx", "piper"), "spelling", 0.7),
        (False, ("pocketsphinx", "piper"), "follow the sound's loudness", 0.2),
    ],
)
def test_each_fallback_is_named_and_measured(
    c4c, reading, tmp_path, has_text, missing, method, closed
):
    sound, text, rhubarb = reading
    done = c4c("lips", sound, *["--text", text] * has_text, env=without(tmp_path, *missing))
    print(method, found := scores(cues_of(done.stdout), rhubarb))
    assert method in done.stderr and ("zip with speech" in done.stderr) == bool(missing)
    assert found.closed >= closed and found.shut >= 0.85
    assert found.closed_time < 1.3 and found.rounded_time < 1.3


def test_plain_wav_needs_no_blender_and_both_layouts_agree(c4c, tmp_path):
    (text := tmp_path / "words.txt").write_text(TEXT, encoding="utf-16")
    command, env = ("lips", SOUND, "--text", text), without(tmp_path, "bpy")
    tsv = c4c(*command, env=env).stdout
    data = json.loads(c4c(*command, "--json", "--language", "English", env=env).stdout)
    assert scores(cues_of(tsv), SPOKEN).closed >= 0.9
    assert data["metadata"] == {"soundFile": str(SOUND), "duration": 9.95}
    cues = data["mouthCues"]
    assert [cue["end"] for cue in cues] == [*(cue["start"] for cue in cues[1:]), 9.95]
    assert tsv == "".join(f"{cue['start']:.2f}\t{cue['value']}\n" for cue in cues) + "9.95\tX\n"


def test_silence_gives_a_shut_mouth_and_a_warning(c4c, tmp_path):
    done = c4c("lips", write_pcm(tmp_path / "a.wav", np.zeros((RATE, 1))))
    assert done.stdout == "0.00\tX\n1.00\tX\n" and "warning: no speech" in done.stderr


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_bytes(b""), "save it"),
        (lambda path: path.write_bytes(b"RIFF" + bytes(range(200))), "save it"),
        (lambda path: write_pcm(path, SAMPLES[:0]), "holds no sound"),
        (lambda path: write_pcm(path, SAMPLES, 2_000_000_000), "save it"),
        (lambda path: write_pcm(path, np.zeros((3_601_000, 1)), 1000), "longer than 60 minutes"),
    ],
)
def test_a_bad_sound_is_refused_in_one_line(c4c, tmp_path, make, says):
    make(sound := tmp_path / "a.wav")
    done = c4c("lips", sound, status=2)
    assert says in done.stderr and "a.wav" in done.stderr
    assert done.stderr.count("\n") == 1 and not done.stdout


def test_a_text_that_is_not_text_is_refused(c4c):
    assert "binary" in c4c("lips", SOUND, "--text", SOUND, status=2).stderr


def test_a_long_sound_is_refused_only_where_all_of_it_is_needed(aud, tmp_path):
    from c4c_blender.engine.problems import InputError
    from c4c_blender.scene.sound_files import read_samples

    sound = write_pcm(tmp_path / "a.wav", np.zeros((3_700_000, 1)), 1000)
    with pytest.raises(InputError, match="longer than 60 minutes"):
        read_samples(sound, whole=True)
    assert len(read_samples(sound)[0]) == 3_601_000


def test_a_wav_that_is_cut_off_gets_a_warning(c4c, tmp_path):
    whole = SOUND.read_bytes()
    (sound := tmp_path / "a.wav").write_bytes(whole[:40_001])
    assert "warning: a.wav is cut off" in c4c("lips", sound).stderr and not damage_of(SOUND)
    sound.write_bytes(whole[:40] + struct.pack("<I", 0xFFFF_FFFF) + whole[44:])  # from a pipe
    assert not damage_of(sound) and len(read_wav(sound)[0]) == len(SAMPLES)


def test_an_ogg_that_is_cut_off_gets_a_warning(aud, tmp_path):
    sound = tmp_path / "a.ogg"
    options = {"container": aud.CONTAINER_OGG, "codec": aud.CODEC_VORBIS, "bitrate": 64000}
    aud.Sound(str(SOUND)).write(str(sound), 44100, 1, aud.FORMAT_FLOAT32, **options)
    whole = sound.read_bytes()
    assert not damage_of(sound)
    for size in (len(whole) // 2, len(whole) - 1, whole.rindex(b"OggS")):
        sound.write_bytes(whole[:size])
        assert [each.code for each in damage_of(sound)] == ["sound-cut-off"]


@pytest.mark.parametrize(
    ("kind", "rate", "frame"),
    [("MP3", 44100, b"\xff\xfb"), ("MP3", 22050, b"\xff\xf3"), ("FLAC", 44100, b"\xff\xf8")],
)
def test_an_mp3_or_a_flac_that_is_cut_off_gets_a_warning(aud, tmp_path, kind, rate, frame):
    sound = tmp_path / f"a.{kind.lower()}"
    container, codec = getattr(aud, f"CONTAINER_{kind}"), getattr(aud, f"CODEC_{kind}")
    source = aud.Sound(str(SOUND)).resample(rate)
    source.write(str(sound), rate, 1, aud.FORMAT_S16, container, codec, bitrate=64000)
    whole = sound.read_bytes()
    for tag in (b"", b"TAG".ljust(128, b"x")):
        sound.write_bytes(whole + tag)
        assert not damage_of(sound)
    for size in (len(whole) // 2, len(whole) - 1, whole.index(frame, len(whole) // 2)):
        sound.write_bytes(whole[:size])
        assert [each.code for each in damage_of(sound)] == ["sound-cut-off"]


def test_an_m4a_that_is_cut_off_gets_a_warning(tmp_path):
    boxes = {b"ftyp": b"M4A \0\0\0\0", b"moov": bytes(100), b"mdat": SOUND.read_bytes()}
    whole = b"".join((8 + len(it)).to_bytes(4, "big") + kind + it for kind, it in boxes.items())
    (sound := tmp_path / "a.m4a").write_bytes(whole)
    assert not damage_of(sound)
    sound.write_bytes(whole[: len(whole) // 2])
    assert [each.code for each in damage_of(sound)] == ["sound-cut-off"]
