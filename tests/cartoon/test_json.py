import json

import pytest
from cartoons import EXAMPLES, play
from hypothesis import given, settings
from hypothesis import strategies as st
from readings import refusal, story

from c4c_blender.engine.cartoon import model
from c4c_blender.engine.cartoon.planning.casting import check_cartoon_file
from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.language.library import library_move
from c4c_blender.engine.language.packs import to_pack
from c4c_blender.engine.language.text.printing import to_listing
from c4c_blender.engine.problems import InputError

AT = "program.scripts[0].body[0]"


def cartoon(*body, **top):
    scene = {"hat": {"on": "scene", "name": "One"}, "body": body}
    cast = {"pup": {"name": "Rex", "look": {"template": "dog"}}, "ada": {"name": "Ada"}}
    program = {"v": 1, "kind": "cartoon", "scripts": [scene]}
    return json.dumps({"cast": cast, "program": program, **top})


def inline(*body):
    return {"v": 1, "kind": "behaviour", "scripts": [{"hat": {"on": "start"}, "body": body}]}


def problems_of(text, tmp_path):
    (tmp_path / "c.json").write_text(text)
    return check_cartoon_file(tmp_path / "c.json")


def test_a_character_answers_to_its_key_and_its_name_in_any_case():
    says = [{"op": "say", "who": who, "text": "Hi"} for who in ("pup", "REX", "Newcomer")]
    read = read_cartoon(cartoon(*says))
    assert [block.who for block in read.scenes[0].body] == ["pup", "pup", "newcomer"]
    assert [each.template for each in read.cast.values()] == ["dog", "person", "person"]


@pytest.mark.parametrize(
    ("block", "documented"),
    [
        ({"op": "cut", "to": "Beach"}, {"op": "place", "place": "beach"}),
        ({"op": "cut", "place": "beach"}, {"op": "place", "place": "beach"}),
        ({"op": "exit", "who": "ada", "x": 0.1}, {"op": "exit", "who": "ada", "to": "left"}),
        ({"op": "exit", "who": "ada", "to": {"x": 1}}, {"op": "exit", "who": "ada", "to": "right"}),
        ({"op": "wait", "time": 2}, {"op": "wait", "seconds": 2}),
    ],
)
def test_other_spellings_mean_the_documented_block(block, documented):
    read = read_cartoon(cartoon(block))
    assert read == read_cartoon(cartoon(documented)) and not read.warnings


def test_a_cartoon_may_be_wrapped_as_a_pack():
    plain = cartoon({"op": "say", "who": "ada", "text": "Hi"}, title="Hi")
    read = read_cartoon(json.dumps({"id": "x:hi", "name": "Hi", "content": json.loads(plain)}))
    assert read == read_cartoon(plain) and not read.warnings


@pytest.mark.parametrize("as_json", [True, False])
def test_an_unnamed_copy_of_sit_down_leaves_its_player_seated(as_json):
    move = library_move("sit_down")
    copy = to_pack(move)["program"] if as_json else to_listing(move.program)
    sits = {"op": "does", "who": "ada", "behaviour": copy}
    _, hips = play(cartoon(sits, {"op": "wait", "seconds": 1})).joints("ada", "hips")
    assert hips[-1, 2] < 0.5 * hips[0, 2]


def test_blocks_take_the_time_that_they_say():
    groove = {"op": "does", "who": "ada", "behaviour": "c4c:beh:rap"}
    nod = inline({"op": "ramp", "to": {"part:head": 9}, "over": 0.75})
    both = [[{**groove, "seconds": 4}], [{"op": "does", "who": "pup", "behaviour": nod}]]
    body = [
        groove,
        {"op": "repeat", "times": 3, "body": [{"op": "wait", "seconds": 0.5}]},
        {"op": "together", "branches": both},
        {"op": "caption", "text": "End", "seconds": 2},
    ]
    plan = play(cartoon(*body))
    first, second = plan.roles["ada"].acts
    assert first.cue.seconds == pytest.approx(1.25)
    assert (second.cue.start - first.end, second.cue.seconds) == pytest.approx((1.5, 4))
    assert plan.roles["pup"].acts[0].end == pytest.approx(second.cue.start + 0.75)
    assert plan.captions[0].start == pytest.approx(second.end)


def test_place_stands_someone_somewhere_or_changes_the_backdrop():
    body = [
        {"op": "place", "who": "pup", "x": 0.8, "y": 0.92},
        {"op": "place", "who": "ada", "x": 0.2},
        {"op": "wait", "seconds": 1},
        {"op": "place", "place": "home"},
        {"op": "wait", "seconds": 1},
    ]
    played = play(cartoon(*body, places={"out": "street", "home": {"template": "room"}}))
    assert played.stance("pup", 0)[0] == pytest.approx(-played.stance("ada", 0)[0])
    assert played.stance("pup", 0)[0] > 1 and played.stance("pup", 0)[1] == 0
    assert [each.place for each in played.places] == ["street", "room"]


@pytest.mark.parametrize(
    ("block", "code", "path"),
    [
        ({"op": "sya", "who": "ada"}, "unknown-block", AT),
        ({"op": "say", "who": "ada"}, "missing-field", AT),
        ({"op": "say", "who": [], "text": "Hi"}, "bad-field", AT + ".who"),
        ({"op": "say", "who": "ada", "text": "Hi", "txet": 1}, "unknown-field", AT + ".txet"),
        ({"op": "say", "who": "ada", "recording": "no.wav"}, "missing-file", AT + ".recording"),
        ({"op": "does", "who": "ada", "behaviour": "moonwalk"}, "unknown-move", AT + ".behaviour"),
        ({"op": "does", "who": "ada", "behaviour": "c4c:beh:hop"}, "stand-in", AT + ".behaviour"),
        (
            {"op": "does", "who": "ada", "behaviour": inline({"op": "fly"})},
            "unknown-block",
            AT + ".behaviour.scripts[0].body[0]",
        ),
        ({"op": "enter", "who": "ada", "gait": "nod"}, "not-a-gait", AT),
        ({"op": "mood", "who": "ada", "mood": "purple"}, "bad-field", AT + ".mood"),
        ({"op": "mood", "who": "ada", "mood": "sad", "strength": 2}, "bad-field", AT + ".strength"),
        ({"op": "wait", "seconds": -1}, "bad-field", AT + ".seconds"),
        ({"op": "place", "who": "ada", "x": 40}, "bad-field", AT + ".x"),
        (
            {"op": "repeat", "times": 9, "body": [{"op": "wait", "seconds": 3000}]},
            "too-long",
            AT + ".body[0]",
        ),
        (
            {"op": "repeat", "times": 999, "body": [{"op": "repeat", "times": 999, "body": []}]},
            "too-many-blocks",
            "program.scripts[0]",
        ),
    ],
)
def test_a_mistake_is_reported_with_its_path(block, code, path, tmp_path):
    (found,) = problems_of(cartoon(block), tmp_path)
    assert (found.code, found.where.path, found.source) == (code, path, str(tmp_path / "c.json"))


def test_an_inline_move_that_fails_as_it_plays_is_located(tmp_path):
    faulty = inline({"op": "follow", "channel": "dy", "value": "1/t"}, {"op": "wait", "seconds": 1})
    found = problems_of(cartoon({"op": "does", "who": "ada", "behaviour": faulty}), tmp_path)[0]
    assert found.severity == "error" and found.source.endswith("c.json")
    assert found.where.path.startswith(AT + ".behaviour")


def test_a_move_repeated_beyond_reason_is_refused_at_once(tmp_path):
    (found,) = problems_of("[Ada hops 999999999 times]", tmp_path)
    assert (found.code, found.where.line) == ("too-many-blocks", 1)


def test_a_newer_version_is_refused(tmp_path):
    (found,) = problems_of(cartoon().replace('"v": 1', '"v": 3'), tmp_path)
    assert (found.code, found.where.path) == ("newer-version", "program.v")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_the_examples_have_no_problems(example):
    assert check_cartoon_file(example) == []


_FIELDS = "who text to x y from behaviour seconds times body branches shot mood params place gait"
_OPS = "say does enter exit walk face place cut caption mood wait repeat together"
_WORDS = st.sampled_from(["ada", "pup", "all", "left", "hop", "walk", "sit", "close", "sad", ""])
_VALUES = st.recursive(
    _WORDS | st.none() | st.booleans() | st.floats(-1, 3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.builds(
            lambda op, fields: {"op": op, "who": "ada", **fields},
            st.sampled_from(_OPS.split()),
            st.dictionaries(st.sampled_from(_FIELDS.split()), inner, max_size=3),
        )
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(_VALUES, st.sampled_from(["body", "cast", "places", "music"]))
def test_any_json_is_planned_or_refused_with_a_path(value, where):
    text = cartoon(value) if where == "body" else cartoon({"op": "wait", "s": 1}, **{where: value})
    try:
        played = play(text)
    except InputError as error:
        assert all(each.where.path for each in error.problems)
    else:
        assert isinstance(played.cartoon, model.Cartoon) and played.plan.seconds > 0


def second_version(*body, **top):
    return cartoon(*body, **top).replace('"v": 1', '"v": 2')


@pytest.mark.parametrize(
    ("block", "meaning"),
    [
        ({"op": "give", "who": "ada", "thing": "cup", "to": "rex"}, "handle ada give #cup pup"),
        ({"op": "take", "who": "ada", "from": "rex"}, "handle ada take pup"),
        ({"op": "put_down", "who": "ada", "on": "table"}, "handle ada put_down #table"),
        ({"op": "throw", "who": "ada", "to": "left"}, "handle ada throw left"),
        (
            {"op": "eat", "who": "ada", "thing": "pie", "seconds": 2},
            "handle ada eat #pie seconds=2",
        ),
        ({"op": "touch", "who": "ada", "gesture": "high five"}, "touch ada high_five"),
        ({"op": "door", "who": "ada"}, "swing ada #door"),
        ({"op": "walk", "who": "ada", "behind": "sofa"}, "go ada #sofa behind walk"),
        ({"op": "walk", "who": "ada", "from": "rex"}, "go ada pup away walk"),
        ({"op": "does", "who": "ada", "move": "point", "to": "up"}, "does ada point @up"),
        ({"op": "cut", "on": "cake"}, "cut close #cake"),
        ({"op": "camera", "move": "pan", "to": "left"}, "cameramove pan left"),
        ({"op": "dissolve", "seconds": 2}, "transition dissolve seconds=2"),
        ({"op": "place", "place": "street at night"}, "backdrop street night"),
    ],
)
def test_blocks_for_things_contact_and_the_camera(block, meaning):
    read = read_cartoon(second_version(block))
    assert (story(read), read.warnings) == (meaning, ())


@pytest.mark.parametrize(
    ("block", "field"),
    [
        ({"op": "hold", "who": "ada"}, ""),
        ({"op": "hold", "who": "ada", "thing": "sofa"}, ".thing"),
        ({"op": "lay", "thing": "cup", "on": "ball"}, ".on"),
        ({"op": "enter", "who": "ada", "through": "cake"}, ".through"),
        ({"op": "touch", "who": "ada", "gesture": "tickle"}, ".gesture"),
        ({"op": "touch", "who": "ada", "gesture": "hug", "with": "ada"}, ""),
        ({"op": "camera", "move": "spin"}, ".move"),
        ({"op": "fade_out", "colour": "loud"}, ".colour"),
        ({"op": "picture", "file": "gone.png"}, ".file"),
        ({"op": "place", "time": "soon"}, ".time"),
    ],
)
def test_a_block_that_cannot_be_played_is_refused_at_its_field(block, field):
    assert [each.where.path for each in refusal(second_version(block))] == [AT + field]


def test_in_the_first_version_a_name_is_never_a_prop():
    walk = {"op": "walk", "who": "ada", "to": "Teddy"}
    assert story(read_cartoon(cartoon(walk))) == "go ada teddy walk"
    assert story(read_cartoon(second_version(walk))) == "go ada #teddy walk"
