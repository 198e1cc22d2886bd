"""A move's lesson: reading it, keeping it, and switching its edits."""

import json
import textwrap
from dataclasses import replace

import pytest

from c4c_blender.cli.main import main
from c4c_blender.engine.language.library import find_move, library
from c4c_blender.engine.language.packs import pack_text
from c4c_blender.engine.language.program import Try
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.language.text.printing import to_listing, to_text
from c4c_blender.engine.language.tries import switches_of, toggled, try_problems
from c4c_blender.engine.language.tweaks import tweak, with_settings
from c4c_blender.engine.problems import InputError

NOD = """\
try: ramp · over 0.2 → 0.3 | Dip slowly.
try: ramp · over 0.2 → 0.9
try: params.size 10 → 25 | Bigger.
try: params.size 10 → 2
try: ramp · to.part:head 0 → 5
settings: size = 10
when it starts
  glide head 4 over 0.3 s
  glide head (-size) over 0.2 s
  glide head 0 over 0.2 s
"""
RUB = Try("params.rubs 2 → 3", "Rub once more.")


def lit(move):
    return [number for number, switch in enumerate(switches_of(move)) if switch.is_on]


def times(move):
    return [block.over for block in move.program.scripts[0]]


def test_a_page_keeps_its_lesson_in_every_form(page):
    move = read_move(page)
    assert move.lesson == "The tremble is small, so the hug carries the idea."
    assert move.tries == (RUB,)
    assert read_move(pack_text(move)) == read_move(to_text(move)) == move


@pytest.mark.parametrize(
    "section",
    [
        "1. Rub once more.\nIn the program: params.rubs 2 → 3",
        "Rub once\nmore. In the program: params.rubs 2 → 3",
        "Rub once more.\nIn the program:\nparams.rubs 2 → 3",
        "Rub once more.\nIn the program: params.rubs 2 →\n3",
        "---\n- **Rub once more.**\n  **In the program:** `params.rubs 2 → 3`",
    ],
)
def test_an_edit_survives_careless_copying(page, section):
    text = page.replace("Rub once more.\nIn the program: params.rubs 2 → 3", section)
    assert read_move(text).tries == (RUB,)


def test_a_pages_text_is_only_text(page):
    says = "name: x | license: CC0 # {0} %s __import__('os') \\n"
    move = read_move(page.replace("Rub once more.", f"Or {says}"))
    assert move.tries[0].says == f"Or {says}"
    assert read_move(to_text(move)) == read_move(pack_text(move)) == move
    assert move.license == read_move(page).license


def test_a_page_with_no_edit_after_its_mark_says_where(page):
    text = page.replace(" params.rubs 2 → 3", "")
    move = read_move(text)
    assert move.tries == ()
    assert text.split("\n")[move.warnings[0].where.line - 1] == "In the program:"


def test_a_pack_from_before_lessons_reads_as_it_did(pack):
    move = read_move(pack)
    assert (move.lesson, move.tags, move.tries, move.warnings) == ("", "", (), ())
    assert json.loads(pack_text(move)) == json.loads(pack)


@pytest.mark.parametrize("given", [5, "x", [None], [{"says": "x"}], [{"edit": 1}], [[]]])
def test_a_faulty_edit_in_a_pack_is_only_a_warning(pack, given):
    move = read_move(json.dumps({**json.loads(pack), "try": given}))
    (problem,) = move.warnings
    assert (move.tries, problem.code, problem.where.path[:3]) == ((), "bad-try", "try")


def test_endless_edits_are_cut_short(pack):
    move = read_move(json.dumps({**json.loads(pack), "try": [{"edit": RUB.edit}] * 15_000}))
    assert (len(move.tries), [each.where.path for each in move.warnings]) == (12, ["try[12].edit"])


def test_taking_an_edit_back_finds_the_block_that_it_changed():
    """An earlier block holds its new value, and a later one its old."""
    move = read_move(NOD)
    made = read_move(to_text(toggled(move, 0)))
    assert (times(made), lit(move), lit(made)) == ([0.3, 0.3, 0.2], [], [0])
    assert made.program == tweak(move, move.tries[0].edit).program
    assert toggled(made, 0) == move


def test_an_edit_replaces_its_rival_and_leaves_the_others():
    move = read_move(NOD)
    for number in (0, 2, 4, 1, 3):
        move = toggled(move, number)
    assert (times(move), move.program.values, lit(move)) == (
        [0.3, 0.9, 0.2],
        {"size": 2},
        [1, 3, 4],
    )
    for number in (1, 3, 4):
        move = toggled(move, number)
    assert move == read_move(NOD)


def test_a_setting_goes_back_to_where_its_slider_was():
    move = with_settings(read_move(NOD), {"size": 17})
    assert toggled(move, 2).program.values == {"size": 25}
    assert toggled(toggled(move, 2), 2) == move
    assert lit(with_settings(toggled(move, 2), {"size": 24})) == []


@pytest.mark.parametrize("number", [2, 4])
def test_an_edit_that_was_made_by_hand_can_be_taken_back(number):
    move = read_move(NOD)
    made = tweak(move, move.tries[number].edit)
    assert (lit(made), toggled(made, number)) == ([number], move)


def test_a_tweak_can_count_its_block():
    move = read_move(NOD)
    assert times(tweak(move, "glide 3, over 0.2 -> 1")) == [0.3, 0.2, 1]
    with pytest.raises(InputError, match=r"write `ramp 2 · over 0\.2 → 1`"):
        tweak(move, "ramp 1 · over 0.2 → 1")


@pytest.mark.parametrize("number", [-1, 5])
def test_there_is_no_such_edit(number):
    with pytest.raises(InputError, match="choose from 0 to 4"):
        toggled(read_move(NOD), number)


def test_buttons_are_labelled_in_the_listings_words():
    labels = [
        each.label for slug in ("flinch", "sit_down") for each in switches_of(find_move(slug))
    ]
    assert labels[1:3] == ["Glide left forearm: 100 → 40", "On: ground → chair"]


def test_check_names_each_edit_that_cannot_be_made(tmp_path, capsys):
    path = tmp_path / "nod.txt"
    path.write_text("try: params.sise 10 -> 1\ntry: dance!\n" + NOD, encoding="utf-8")
    assert main(["check", str(path)]) == 0
    first, second = capsys.readouterr().err.splitlines()
    assert "nod.txt:1:1: warning" in first and "did you mean `size`?" in first
    assert "nod.txt:2:1: warning" in second
    assert [bool(each.why_not) for each in switches_of(find_move(path))[:3]] == [True, True, False]


def test_every_edit_in_the_library_changes_its_move_and_comes_back():
    for move in library():
        assert try_problems(move) == []
        for number in range(len(move.tries)):
            made = toggled(move, number)
            assert to_listing(made.program) != to_listing(move.program), move.slug
            assert (lit(made), toggled(made, number)) == ([number], move), move.slug


@pytest.mark.parametrize("slug", ["flinch", "groove", "sit-down"])
def test_a_published_page_gives_the_librarys_edits_in_its_own_words(shared, slug):
    text = (shared / "pages" / f"{slug}.txt").read_text(encoding="utf-8")
    page, ours = read_move(text), find_move(slug)
    assert [each.edit for each in page.tries] == [each.edit for each in ours.tries]
    assert f"{page.principle}\n\n{page.lesson}\n\nThe program" in text
    for each in page.tries:
        assert f"\n{each.says}\nIn the program: {each.edit}\n" in text
    for prose in (ours.lesson, *(each.says for each in ours.tries)):
        assert not any(sentence in text for sentence in prose.split(". "))
    rows = (
        row if row[:1] == " " else textwrap.fill(row, 44, break_on_hyphens=False)
        for row in text.split("\n")
    )
    wrapped = read_move("\n".join(rows).replace("slow in and\n", "slow in and "))
    assert replace(page, lesson=wrapped.lesson, tries=wrapped.tries) == page
