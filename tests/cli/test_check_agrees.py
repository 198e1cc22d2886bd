"""`check` refuses what `sample` and `bake` will, in the same words, and nothing else."""

import json

import numpy as np
import pytest
from cartoons import write_wav

from benchmarks.scaling import crowd_script
from c4c_blender.cli.main import main
from c4c_blender.engine.cartoon.planning import feasibility

pytestmark = pytest.mark.usefixtures("blender")

HAT = "when it starts\n"
PARTS = [
    f"{side} {part}" for side in ("left", "right") for part in ("arm", "forearm", "leg", "hand")
]
BUSY = "".join(
    f" sin wave on {part} {way} · every 3 s · amp 9\n"
    for part in (*PARTS, "head", "torso", "hips")
    for way in ("roll", "pitch")
)


def dividing_at(seconds):
    return f"{HAT} dx follows (1/(t - {seconds}))\n wait 1 s\n"


def answer(capfd, *arguments):
    status = main([*map(str, arguments)])
    out, err = capfd.readouterr()
    return status, (out + err if arguments[0] == "check" else err).strip()


def written(folder, text, name="input.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def refused_alike(capfd, file, *commands):
    status, said = answer(capfd, "check", file)
    assert status == 2
    for command in commands:
        output = ("-o", file.with_suffix(".blend")) * (command == "bake")
        status, also = answer(capfd, command, file, *output)
        assert status == 2 and also.partition(": ")[2] in said
    assert not file.with_suffix(".blend").exists()
    return said


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (HAT + " wait 13000 s\n", "300,000 frames"),
        (HAT + " sin wave on dx · every 1 s · amp 1\n" * 300 + " wait 9000 s\n", "50,000,000"),
        (dividing_at(0.5), "finite"),
        (dividing_at(0.5).replace("wait 1 s", "wait 700 s"), "finite"),
    ],
    ids=["frames", "waves", "formula", "formula in a long move"],
)
def test_a_move_that_cannot_be_played(capfd, tmp_path, text, says):
    assert says in refused_alike(capfd, written(tmp_path, text), "sample", "bake")


def test_a_mistake_between_the_usual_frames_is_only_a_warning(capfd, tmp_path):
    file = written(tmp_path, dividing_at(0.1))
    status, said = answer(capfd, "check", file)
    assert status == 0 and "at a higher frame rate" in said
    assert answer(capfd, "sample", file)[0] == 0
    assert answer(capfd, "sample", file, "--fps", 30)[0] == 2


def test_moves_whose_keys_would_not_fit_in_memory(capfd, tmp_path):
    move = written(tmp_path, f"{HAT}{BUSY} wait 1000 s\n", "busy.txt")
    assert answer(capfd, "check", move)[0] == 0
    clips = [{"name": f"busy{number}", "move": move.name} for number in range(30)]
    file = written(tmp_path, json.dumps({"v": 1, "kind": "move_set", "clips": clips}), "set.json")
    assert "GB of memory" in refused_alike(capfd, file, "bake")


def test_a_cartoon_that_would_not_fit_in_memory(capfd, tmp_path):
    cast = ", ".join(f"Actor {name}" for name in "ABCDEFGHIJKLMN")
    script = f"Cast: {cast}\n" + "Actor A: Hm.\n[wait 500 seconds]\n" * 7
    assert answer(capfd, "check", written(tmp_path, script))[0] == 0
    file = written(tmp_path, script + "[dissolve]\nActor B: Hm.")
    said = refused_alike(capfd, file, "plan", "bake")
    assert "with a cast of 14" in said and "split it" in said


def test_the_benchmarks_crowd_is_well_inside_the_limit(capfd, tmp_path, monkeypatch):
    needs = []
    monkeypatch.setattr(feasibility, "require_memory", lambda needed, *_: needs.append(needed))
    assert answer(capfd, "check", written(tmp_path, crowd_script(40)))[0] == 0
    assert 1.5e9 < needs[0] < 2.8e9


def test_a_sound_with_nothing_in_it(capfd, tmp_path):
    write_wav(tmp_path / "empty.wav", np.zeros(0))
    file = written(tmp_path, "Cast: Ann\nMusic: empty.wav\nAnn: Hello.\n")
    assert "holds no sound" in refused_alike(capfd, file, "bake")
