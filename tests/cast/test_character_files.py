"""A user's character files: saved descriptions, and whole bodies."""

import json
import shutil
import time
from pathlib import Path

import pytest

from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.cast.characters import character_names, load_character
from c4c_blender.engine.cast.describing.files import character_text, read_character_file
from c4c_blender.engine.cast.describing.reading import asked_for, reworded
from c4c_blender.engine.cast.describing.wording import in_words
from c4c_blender.engine.cast.description import Description
from c4c_blender.engine.packs_folder import PACKS
from c4c_blender.engine.problems import InputError

FIXTURES = Path(__file__).parents[1] / "fixtures" / "characters"
SAVED, GHOST = FIXTURES / "saved-v1.json", FIXTURES / "ghost-v1.json"
MIA = Description(
    "woman",
    wears=(("hair", "ponytail"), ("glasses", "glasses"), ("hat", "none"), ("top", "coat")),
    palette=1,
    colours=(("clothes", "#fbfaf7"), ("skin", "#875433")),
    height=1.65,
    build=0.3,
    stature=-0.2,
)


def written(tmp_path, data, name="me.json"):
    (tmp_path / name).write_text(data if isinstance(data, str) else json.dumps(data))
    return tmp_path / name


def test_version_1_reads_and_is_what_is_written():
    assert read_character_file(SAVED) == (MIA, True)
    assert json.loads(character_text(MIA)) == json.loads(SAVED.read_text())


@pytest.mark.parametrize("name", character_names())
def test_a_copy_of_one_of_our_bodies_is_within_the_limits(name):
    who, _ = read_character_file(PACKS / "characters" / f"{name}.json")
    assert who.own_body and load_character(who).colours == load_character(name).colours


def test_a_whole_body_takes_words_and_is_saved_with_them(tmp_path):
    who = asked_for(f"{GHOST} with a red top hat, 2 m").description
    assert (who.body, who.wears, who.height) == ("ghost-v1", (("hat", "top_hat"),), 2)
    assert read_character_file(written(tmp_path, character_text(who)))[0] == who
    assert reworded(in_words(who), who).description == who


def test_a_cartoon_finds_a_file_beside_it_and_keeps_its_colours(tmp_path):
    shutil.copy(SAVED, tmp_path / "mia (1).json")
    text = "Cast: Mum, Ann, Mia (mia (1).json), Bo (mia (1).json, no glasses)\nMia: Hi"
    *_, mia, bo = read_cartoon(text, folder=tmp_path).cast.values()
    assert mia.description == MIA and dict(bo.description.wears)["glasses"] == "none"
    body = [{"op": "say", "who": "a", "text": "Hi"}]
    text = json.dumps({"cast": {"a": {"look": "mia (1).json"}}, "scripts": [{"body": body}]})
    assert read_cartoon(text, folder=tmp_path).cast["a"].description == MIA
    with pytest.raises(InputError, match=r"1:12: there is no file `gone\.json`"):
        read_cartoon("Cast: Mia (gone.json)\nMia: Hi", folder=tmp_path)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"v": 2}, "v: this character file has version 2"),
        ({"kind": "cartoon"}, "1:1: this is not a character file"),
        ({"body": "womn"}, "body: `womn` is not known here; did you mean `woman`?"),
        ({"wears": {"hair": "pony_tail"}}, "wears.hair: .*did you mean `ponytail`?"),
        ({"colours": {"skin": "#12"}}, "colours.skin: `#12` is not a colour"),
        ({"height": 90}, "height: `90` cannot be used here"),
        ({"body": {"kind": "character", "body": "six legs"}}, "body.body: `six legs`"),
    ],
)
def test_a_mistake_is_located(tmp_path, change, said):
    with pytest.raises(InputError, match=rf"me\.json:{said}"):
        read_character_file(written(tmp_path, json.loads(SAVED.read_text()) | change))


def test_what_does_not_fit_is_a_warning(tmp_path):
    data = {"kind": "character", "body": "dog", "wears": {"top": "suit", "hat": "cap"}, "hieght": 1}
    warnings = []
    who, _ = read_character_file(written(tmp_path, data), warnings.append)
    assert who == Description("dog", wears=(("hat", "cap"),))
    assert [str(each.where) for each in warnings] == ["wears.top", "hieght"]


BALL = {"at": [0, 0, 5], "size": 5}
PART = {"name": "more", "paint": "ink", "bones": ["torso"], "detail": 4}
ZIGZAG = [[10 * (-1) ** n, 0, n / 20, 5] for n in range(200)]
SCRIBBLE = {"through": [[360 * (-1) ** n, n / 3] for n in range(200)]}


@pytest.mark.parametrize(
    "parts",
    [
        [PART | {"blob": [BALL]}] * 150,
        [PART | {"blob": [BALL] * 500}],
        [PART | {"blob": [BALL] * 20_000}],
        [PART | {"tube": ZIGZAG}],
        [PART | {"blob": [{"at": [0, 0, 1], "size": 1}], "detail": 1, "lines": [SCRIBBLE] * 20}],
        [PART | {"blob": [BALL], "detail": 1, "patches": [{"paint": "ink", "in": [BALL]}] * 400}],
    ],
)
def test_a_body_that_would_take_minutes_is_refused_at_once(tmp_path, parts):
    pack = json.loads(GHOST.read_text())
    path, start = written(tmp_path, pack | {"parts": pack["parts"] + parts}), time.process_time()
    with pytest.raises(InputError, match="the limit of"):
        read_character_file(path)
    assert time.process_time() - start < 2


def test_the_command_lists_saves_checks_and_never_writes_over_a_file_it_read(c4c, tmp_path):
    lists = json.loads(c4c("cast", "--json").stdout)
    assert [each["name"] for each in lists["bodies"]] == list(character_names())
    assert "ponytail" in c4c("cast").stdout and "very dark" in lists["skin_tones"]
    path = tmp_path / "me.json"
    done = c4c("cast", "a tall girl, glases, red hat", "-o", path)
    assert done.stdout == "girl, tall, red fedora\n" and ":1:14: warning: `glases`" in done.stderr
    assert c4c("check", path, GHOST).stderr == ""
    before = path.read_text()
    c4c("cast", f"{path}, scarf", "-o", path, status=2)
    assert path.read_text() == before
    assert "`--body`" in c4c("sample", path, status=2).stderr
    path.write_text(before.replace("fedora", "fedroa"))
    assert "wears.hat" in c4c("check", path, status=2).stderr


def test_every_body_option_takes_words(c4c):
    assert "did you mean `monster`?" in c4c("sample", "nod", "--body", "monstr", status=2).stderr
    upright = c4c("sample", "walk", "--body", "dog on two legs").stdout
    assert upright == c4c("sample", "walk").stdout != c4c("sample", "walk", "--body", "dog").stdout
    table = json.loads(c4c("works-on", "walk", "--body", GHOST, "--body", "fox2", "--json").stdout)
    assert ["legs" in groups for groups in table.values()] == [False, True]


@pytest.mark.parametrize("before", ["", "Here is Mia:\n\n"])
def test_a_file_may_be_fenced_as_in_a_chat(tmp_path, before):
    file = written(tmp_path, f"{before}```json\n{SAVED.read_text()}```\n")
    assert read_character_file(file) == (MIA, True)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"kind": "Character"}, "its `kind` is `Character`"),
        ({"kind": None}, "it has no `kind`"),
        ({"height": "1.65"}, "with no quotes"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, change, says):
    with pytest.raises(InputError, match=says):
        read_character_file(written(tmp_path, json.loads(SAVED.read_text()) | change))
