"""Directions that name the library's moves, and those that only seem to."""

import json

import pytest
from cartoons import play

from c4c_blender.cli.main import main


@pytest.fixture
def plan(tmp_path, capsys):
    def planned(*lines):
        path = tmp_path / "script.txt"
        path.write_text("\n".join(("Cast: Ann, Bob", "Bob: Hello.", *lines)), encoding="utf-8")
        assert main(["plan", str(path), "--json"]) == 0
        told = json.loads(capsys.readouterr().out)
        events = [it for it in told["events"] if it["line"] > 2]
        return [it.get("move", it["op"]) for it in events if it["op"] != "say"], told

    return planned


@pytest.mark.parametrize(
    ("direction", "move"),
    [
        ("crosses her arms", "cross_arms"),
        ("claps", "clap"),
        ("lies down", "lie_down"),
        ("sits down", "take_seat"),
        ("does a double take", "double_take"),
        ("does turn left", "turn_left"),
    ],
)
def test_a_verb_plays_its_move(plan, direction, move):
    moves, told = plan(f"[Ann {direction}]")
    assert moves == [move] and not told["warnings"]


@pytest.mark.parametrize("direction", ["lands a job", "shakes the tree", "rolls her eyes"])
def test_a_moves_name_with_an_object_is_not_that_move(plan, direction):
    moves, told = plan(f"[Ann {direction}]")
    assert not moves and told["warnings"]


@pytest.mark.parametrize("direction", ["turns left", "walks back to Bob"])
def test_a_direction_comes_before_a_move_of_that_name(plan, direction):
    moves, told = plan(f"[Ann {direction}]")
    assert moves and not {"turn_left", "walk_back"} & set(moves) and not told["warnings"]


def test_a_sleeper_lies_down_first_and_gets_up_to_walk():
    played = play("Cast: Ann, Bob\n[Ann sleeps]\nBob: Wake up, it is late.\n[Ann walks left]")
    down, sleep, up, walk = played.roles["ann"].acts
    slugs = [act.cue.move.slug for act in (down, sleep, up, walk)]
    assert slugs == ["lie_down", "sleep", "get_up", "walk"]
    assert up.cue.move.program.values["from"] == 1
    assert played.motion("ann")["limp"].max() == 1
    asleep = (down.end < played.motion("ann").times) & (played.motion("ann").times < up.cue.start)
    assert played.motion("ann")["limp"][asleep].min() == 1 and up.end <= walk.cue.start
