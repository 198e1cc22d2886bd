import pytest

from c4c_blender.engine.language.library import (
    MOVES,
    find_move,
    library,
    library_move,
    library_problems,
)
from c4c_blender.engine.language.tweaks import with_settings
from c4c_blender.engine.problems import InputError


@pytest.mark.parametrize(
    ("slug", "names"),
    [
        ("groove", ["c4c:beh:rap", "rap", "Groove", " GROOVE "]),
        ("flinch", ["c4c:beh:cycle_hurt", "cycle-hurt", "Flinch", "Flinch (hurt)"]),
        ("sit_down", ["c4c:beh:sit_down", "sit-down", "Sit down"]),
    ],
)
def test_a_move_has_many_names(slug, names):
    for name in names:
        move = find_move(name)
        assert (move.slug, move.author, move.warnings) == (slug, "Jabbertoon", ())


def test_every_pack_is_sound_and_named_for_its_slug():
    assert library_problems() == ()
    assert [move.slug for move in library()] == sorted(path.stem for path in MOVES.glob("*.json"))
    assert len({move.id for move in library()}) == len(library())


def test_sit_down_names_its_seats():
    seats = [
        with_settings(find_move("sit_down"), {"on": on}) for on in ("ground", "chair", "ledge")
    ]
    assert [move.program.values["on"] for move in seats] == [0, 1, 2]


def test_a_published_id_that_we_lack_falls_back_with_a_warning(tmp_path, listing):
    (tmp_path / "a.txt").write_text(f"name: Shudder\nid: c4cb:beh:brr\n{listing}", encoding="utf-8")
    for name in ("c4c:beh:brr", "c4c:beh:cycle_shudder"):
        move = find_move(name, [tmp_path])
        assert move.name == "Shudder"
        assert name in str(*move.warnings)
    assert find_move("c4cb:beh:brr", [tmp_path]).warnings == ()


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean `groove`"):
        find_move("grove")
    for name in ("", "x" * 5000, "c4c:beh:", "a\0b"):
        with pytest.raises(InputError, match="no move or file"):
            find_move(name)


def test_a_file_comes_before_a_library_name(tmp_path, monkeypatch, pack):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "groove").write_text(pack, encoding="utf-8")
    (tmp_path / "flinch").mkdir()
    assert find_move("groove").slug == "shiver"
    assert library_move("groove").slug == "groove"
    assert find_move("flinch").slug == "flinch"


def test_a_broken_pack_hides_no_other(tmp_path, pack):
    (tmp_path / "broken.json").write_text(pack[:200], encoding="utf-8")
    (tmp_path / "good.json").write_text(pack, encoding="utf-8")
    (tmp_path / "twin.json").write_text(pack, encoding="utf-8")
    folders = [tmp_path, tmp_path / "gone"]
    assert [move.slug for move in library(folders) if move not in library()] == ["shiver"]
    sources = {each.source for each in library_problems(folders)}
    assert sources == {str(tmp_path / name) for name in ("broken.json", "twin.json", "gone")}
    with pytest.raises(InputError, match="cut off"):
        find_move("broken", folders)


def test_a_users_move_is_not_hidden_by_ours_of_the_same_slug(tmp_path, pack):
    (tmp_path / "mine.json").write_text(pack, encoding="utf-8")
    assert library_move("shiver").author == "c4c-blender"
    assert library_move("shiver", [tmp_path]).id == "demo:beh:cold_shiver"
    assert len(library([tmp_path])) == len(library())


def test_a_file_is_read_again_only_when_it_changes(tmp_path, pack):
    path = tmp_path / "mine.json"
    path.write_text(pack, encoding="utf-8")
    assert library([tmp_path])[-1] is library([tmp_path])[-1]
    path.write_text(pack.replace("Shiver (cold)", "Brr"), encoding="utf-8")
    assert library([tmp_path])[-1].name == "Brr"
