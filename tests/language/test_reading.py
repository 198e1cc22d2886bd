"""However a move was copied, saved or typed, it reads as the same program."""

import json
import re
import textwrap

import pytest

from c4c_blender.engine.language import program as blocks
from c4c_blender.engine.language.reading import examine, read_move, read_move_file, read_move_json
from c4c_blender.engine.language.text.formula_parsing import parse_formula
from c4c_blender.engine.language.text.printing import to_listing


def margins(change):
    return lambda text: re.sub(r"(?m)^ +", lambda found: change(len(found[0])), text)


def fenced(text):
    return f"Here is the move:\n\n```text\n{text}```\n\nwait 5 s is what I would add\n"


SAVED = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 with no bom": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "utf-16-be with no bom": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs": margins(lambda width: "\t" * (width // 2)),
    "tabs for eight spaces": margins(lambda width: "\t" * (width // 4) + "  " * (width % 4)),
    "four spaces": margins(lambda width: "  " * width),
    "one space": margins(lambda width: " " * (width // 2)),
    "no-break margins": margins(lambda width: "\xa0 " * (width // 2)),
    "indented": lambda text: textwrap.indent(text, "    "),
    "indented by a tab": lambda text: textwrap.indent(text, "\t"),
    "indented but for the first line": lambda text: textwrap.indent(text, "   ").lstrip(),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "no blank lines": lambda text: re.sub(r"\n+", "\n", text).rstrip(),
    "trailing spaces": lambda text: text.replace("\n", " \t\xa0\n"),
    "minus signs": lambda text: re.sub(r"-(?=[0-9]|h/)", "−", text),
    "terminal colours": lambda text: f"\x1b[1;32m{text}\x1b[0m",
    "fenced": lambda text: f"```\n{text}```",
    "fenced in a message": fenced,
    "comments": lambda text: "# mine\n" + text.replace(":\n", ":  # note\n# wait 9 s\n"),
}
TYPED = {
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "upper case": str.upper,
    "title case": str.title,
    "ascii": lambda text: text.replace("—", "-").replace(" ·", ",").replace("→", "->"),
    "two hyphens": lambda text: text.replace("—", "--").replace("·", "-"),
    "en dashes and bullets": lambda text: text.replace("—", "–").replace("·", "•"),
    "tight units": lambda text: re.sub(r"(?<=[0-9)]) s\b", "s", text),
    "long units": lambda text: re.sub(r"(?<=[0-9)]) s\b", " seconds", text),
    "zero-width spaces": lambda text: text.replace("\n", "\n\u200b"),
    "soft line breaks": lambda text: text.replace("\n", "\v"),
    "quoted in a mail": lambda text: textwrap.indent(text, "> "),
    "no colons": lambda text: text.replace(":\n", "\n"),
}


@pytest.mark.parametrize("form", ["page", "listing"])
@pytest.mark.parametrize("change", {**SAVED, **TYPED}.items(), ids=lambda each: each[0])
def test_text_variants(request, listing, form, change):
    move = read_move(change[1](request.getfixturevalue(form)))
    assert to_listing(move.program) == listing
    assert not move.warnings
    if form == "page":
        assert (move.slug, move.id) == ("shiver", "demo:beh:cold_shiver")


@pytest.mark.parametrize("change", SAVED.values(), ids=SAVED)
def test_json_variants(pack, change):
    move = read_move(change(pack))
    assert move == read_move(pack)
    assert not move.warnings


@pytest.mark.parametrize("form", ["page", "listing", "pack"])
def test_windows_1252_is_read_with_a_warning(request, listing, form):
    move = read_move(request.getfixturevalue(form).encode("cp1252", errors="replace"))
    assert to_listing(move.program) == listing
    assert [each.code for each in move.warnings] == ["not-unicode"]


def test_utf_8_that_was_opened_as_windows_1252_is_named(listing):
    first = examine(listing.encode().decode("cp1252")).problems[0]
    assert first.code == "garbled" and "open the original as UTF-8" in first.fix


def test_json_as_people_type_it(pack):
    program = read_move(pack).program
    loose = re.sub(r'(?m)("start"\}),$', r"\1, // the only hat", pack).replace("]\n", "],\n")
    assert loose != pack
    assert read_move("My move\n" + loose).program == program
    assert to_listing(read_move(pack.upper()).program) == to_listing(program)


def test_a_page_gives_its_credits(page):
    move = read_move(page)
    assert (move.name, move.version, move.author) == ("Shiver (cold)", "2.1.0-beta", "Équipe Démo")
    assert (move.license, move.principle) == ("CC-BY 4.0 (with credit)", "secondary action")
    assert move.description.startswith("Hugs itself")


def test_a_page_as_markdown(page, listing):
    text = page.replace(listing, f"```\n{listing}```\n")
    text = re.sub(r"(?m)^(Shiver \(cold\)$|What it is|The pr|Try this)", r"## \1", text)
    assert read_move(text) == read_move(page)


def test_each_block_has_its_values(listing):
    first, second = read_move(listing).program.scripts
    view, look, together, choice, _ = first
    assert (view, look) == (blocks.View("side"), blocks.Look("worried"))
    targets = (("part:arm:-1", 25), ("part:arm:1", -25), ("part:torso", -6.5))
    wave = blocks.Wave(
        "abssin", ("part:shin:-1", "part:shin:1"), 0.15, parse_formula("2*cold"), 0.25
    )
    follow = blocks.Follow("dx", parse_formula("-h/540*min(local/0.3, 1)*sin(40*t)"))
    glide = blocks.Ramp(targets, 0.3, "out")
    assert together.branches == ((glide,), (blocks.For(0.45, (wave, follow)),))
    rub = (blocks.Set((("part:forearm:-1", 90), ("dy", -0.5))), blocks.Wait(0.125))
    assert choice.body == (blocks.Repeat(parse_formula("rubs"), rub),)
    assert choice.otherwise == (blocks.Wait(0.5),)
    assert second[0].body[0] == blocks.Ramp((("blink", 1),), 0.05)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("set dx 6,rot 1.5", "set dx 6, rot 1.5"),
        ("set  left   arm = +.5°, and dx: 1e1 px", "set left arm 0.5, dx 10"),
        ("set part:arm:-1 5, left_arm_pitch 2", "set left arm 5, left arm pitch 2"),
        ("glide head to 5 over 1 sec (In Reversed)", "glide head 5 over 1 s (in-reversed)"),
        ("wait for 2 s", "wait 2 s"),
        ("show back view", "show the back view"),
        ("dy follows 2 × (t) ÷ (3)", "dy follows (2 * (t) / (3))"),
        ("dy follows (1) + (t)", "dy follows ((1) + (t))"),
        ("sin wave on dx, dy, amp 2, every 1s", "sin wave on dx + dy · every 1 s · amp 2"),
        ("repeat 3 times:\n    wait 1 s", "repeat 3:\n    wait 1 s"),
        ("repeat forever\n    wait 1 s", "forever:\n    wait 1 s"),
        ("if legs == 4 :\n    do nothing", "if (legs == 4):\n    do nothing"),
        ("ｗａｉｔ　１．５ ｓ", "wait 1.5 s"),
    ],
)
def test_other_ways_to_type_a_block(typed, meant):
    move = read_move(f"when it starts:\n  {typed}")
    assert to_listing(move.program) == f"when it starts\n  {meant}\n"


@pytest.mark.parametrize(
    ("above", "name", "slug"),
    [
        ("", "mon pas à deux", "mon_pas_a_deux"),
        ("Look around\n===\n\n", "Look around", "look_around"),
        ("**Wave (big)**\n", "Wave (big)", "wave"),
        ("Name: ../Tip #1 # for now\nLicence: MIT\n", "../Tip #1", "tip_1"),
        ("name: Привет\nslug: hello-there\n", "Привет", "hello_there"),
    ],
)
def test_the_name_comes_from_the_title_or_the_file(tmp_path, listing, above, name, slug):
    path = tmp_path / "mon pas à deux.json"  # the extension is wrong on purpose
    path.write_text(above + listing, encoding="utf-8")
    move = read_move_file(path)
    assert (move.name, move.slug, to_listing(move.program)) == (name, slug, listing)


def test_json_is_read_bare_or_wrapped(pack, listing):
    program = json.loads(pack)["program"]
    for data in (program, {"program": program}, {"kind": "pack", "content": {"program": program}}):
        assert to_listing(read_move(json.dumps(data)).program) == listing
    assert read_move_json({"id": "a:beh:b_c", "content": program}).slug == "b_c"


def test_a_version_1_pack_keeps_what_describes_its_settings(pack):
    _, cold, rubs = read_move(pack).program.settings
    assert cold == blocks.Setting("cold", 1.5, "How hard it shakes", 0, 3)
    assert rubs.choices == (("none", 0), ("a few", 2), ("many", 3))


def test_a_setting_may_hold_its_details_beside_its_default():
    data = {
        "params": {"n": {"default": "2", "max": 5}},
        "scripts": [{"hat": {"on": "start"}, "body": []}],
    }
    assert read_move_json(data).program.settings == (blocks.Setting("n", 2, high=5),)
