"""A recording wherever a move is taken."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from bvh_writing import Bvh, misses

import c4c_blender
from c4c_blender.cli.main import main
from c4c_blender.engine import limits
from c4c_blender.engine.cartoon.model import Does, walk
from c4c_blender.engine.cartoon.reading.files import read_cartoon_file
from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.language.packs import pack_text
from c4c_blender.scene.compat import fcurves
from c4c_blender.timeline.stored import entries_of

FIRST_VERSION = Path(__file__).parents[1] / "fixtures" / "moves" / "recording-v1.json"


@pytest.fixture
def run(blender, tmp_path, monkeypatch, capfd):
    """The command, in this process, beside `take.bvh`."""
    monkeypatch.chdir(tmp_path)
    Bvh(seconds=5.5).save(tmp_path / "take.bvh")

    def command(*arguments, status=0):
        capfd.readouterr()
        found, printed = main(arguments), capfd.readouterr()
        assert found == status, printed.err
        return printed

    return command


def recorded_entries(bpy):
    armatures = (it for it in bpy.data.objects if it.type == "ARMATURE")
    entries = (it for each in armatures for it in entries_of(each))
    return [it for it in entries if any(cue.move.program.recording for cue in it.recipe.cues)]


def test_a_fresh_process_prints_none_of_blenders_lines(c4c, tmp_path):
    shown = c4c("show", Bvh().save(tmp_path / "take.bvh"))
    assert (shown.stderr, len(shown.stdout.splitlines())) == ("", 4)
    assert "61 frames at 30 a second" in shown.stdout


def test_the_commands_that_read_a_move(run):
    assert run("check", "take.bvh").err == ""
    assert (
        "arms"
        in json.loads(run("works-on", "take.bvh", "--json", "--body", "person").out)["person"]
    )
    rows = run("sample", "take.bvh", "--cut", "1-2.5").out.splitlines()
    assert float(rows[-1].split(",")[0]) == 1.5
    assert c4c_blender.sample("take.bvh", settings="start=1, end=2.5")["t"][-1] == 1.5
    flags = run("show", "take.bvh", "--cut", "1-", "--in-place", "--loop", "--exaggerate", "0.5")
    assert "start = 1, end = 5.5, loop = 1, travel = 0, exaggerate = 0.5" in flags.out
    assert (
        flags.out
        == run("show", "take.bvh", "--set", "start=1 loop=best travel=no exaggerate=.5").out
    )


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (("show", "take.bvh", "--tweak", "ramp, over 0.1 -> 0.3"), "no blocks to tweak"),
        (("show", "nod", "--loop"), "`--loop` is for a recording"),
        (("show", "take.bvh", "--cut", "soon"), "not a stretch of seconds"),
        (("sample", "take.bvh", "--cut", "3-2"), "`start` before the `end`"),
        (("sample", "take.bvh", "--cut", "1-9"), "5.5"),
        (("check", "gone.glb#Walk"), "gone.glb: no such file"),
        (("check", "take.bvh#Walk"), "no clip called `Walk`"),
        (("bake", "gone.bvh", "-o", "out.blend"), "gone.bvh: no such file"),
    ],
)
def test_mistakes_are_refused(run, arguments, says):
    assert says in run(*arguments, status=2).err
    assert [it.name for it in Path().iterdir()] == ["take.bvh"]


def test_sets_layers_and_a_blend_with_one_clip(run, blender):
    clips = [{"name": "short", "move": "take.bvh", "settings": {"end": 1}}]
    Path("set.json").write_text(json.dumps({"kind": "move_set", "clips": clips}))
    assert run("bake", "set.json", "-o", "one.blend").err == ""
    (entry,) = recorded_entries(blender)
    assert (entry.start, entry.end) == (1, 25)
    run("bake", "walk", "--layer", "one.blend=arms", "-o", "two.blend")
    (entry,) = recorded_entries(blender)
    assert entry.recipe.cues[-1].move.program.recording.seconds == 1
    assert "saved scene" in run("render", "one.blend", "--loop", "-o", "a.png", status=2).err
    assert "no clip called" in run("render", "one.blend#x", "-o", "a.png", status=2).err


def test_its_json_holds_the_motion_under_a_limit_of_its_own(run):
    move, text = find_move("take.bvh"), run("show", "take.bvh", "--json").out
    Path("large.json").write_text(text + " " * limits.MAX_FILE_BYTES, encoding="utf-16")
    Path("sorted.json").write_text(json.dumps(json.loads(text), sort_keys=True))
    assert find_move("large.json") == find_move("sorted.json") == move
    assert run("check", "large.json").err == ""
    Path("cut.json").write_text(text[: len(text) // 2])
    assert "cut short" in run("check", "cut.json", status=2).err
    os.truncate("large.json", limits.MAX_RECORDED_MOVE_BYTES + 1)
    assert "limit of 30 MB" in run("check", "large.json", status=2).err


def test_the_first_version_of_its_json_still_plays():
    assert np.median(misses(find_move(FIRST_VERSION)), axis=1).max() < 2


@pytest.mark.parametrize(
    ("direction", "file"),
    [
        ("Ann does take.bvh twice", "take.bvh"),
        ("Ann does moves/take_01.bvh#take_01, then bows", "moves/take_01.bvh"),
        ("Ann does Hip Hop and Jazz (1).bvh and then waves", "Hip Hop and Jazz (1).bvh"),
        ('Ann does "My Take.bvh#My Take"', "My Take.bvh"),
    ],
)
def test_a_script_names_a_recording(run, direction, file):
    Path(file).parent.mkdir(exist_ok=True)
    move = find_move(Bvh().save(Path(file)))
    Path("script.txt").write_text(f"Cast: Ann\n[{direction}]\n")
    cartoon = read_cartoon_file("script.txt")
    assert not cartoon.warnings
    assert next(it for it in walk(cartoon.scenes[0].body) if isinstance(it, Does)).move == move


def test_a_json_cartoon_names_a_recording_or_holds_one(run):
    inline = json.loads(pack_text(find_move("take.bvh")))
    body = [{"op": "does", "who": "ann", "move": it} for it in ("take.bvh", inline)]
    scripts = [{"hat": {"on": "scene"}, "body": body}]
    cartoon = {
        "cast": {"ann": {"name": "Ann"}},
        "program": {"v": 2, "kind": "cartoon", "scripts": scripts},
    }
    Path("film.json").write_text(json.dumps(cartoon))
    events = json.loads(run("plan", "film.json", "--json").out)["events"]
    assert [it["move"] for it in events if it["op"] == "does"] == ["take", "take"]


def test_a_cartoon_is_updated_after_its_recording_is_gone(run, blender):
    def keys():
        (entry,) = recorded_entries(blender)
        return entry.end - entry.start, len(fcurves(entry.action))

    Path("script.txt").write_text("Cast: Ann\n[Ann does take.bvh end=1]\n")
    run("bake", "script.txt", "-o", "film.blend")
    before = keys()
    Path("take.bvh").unlink()
    Path("script.txt").write_text("Cast: Ann\n[Ann does take.bvh end=2]\n")
    run("bake", "script.txt", "-o", "film.blend", "--update")
    assert keys() == (before[0] + 24, before[1])
    assert "script.txt:2:2: there is no file `take.bvh`" in run("plan", "script.txt", status=2).err
