"""The three published pages, where they are beside the checkout."""

import textwrap

import pytest

from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.language.text.printing import to_listing
from c4c_blender.engine.language.tweaks import tweak, with_settings

# For each page, the first occurrence that each of its tweaks replaces.
EDITS = {
    "sit-down": [("on = 0", "on = 1"), ("on = 0", "on = 2")],
    "flinch": [("over 0.08", "over 0.3"), ("left forearm 100", "left forearm 40")],
    "groove": [("right arm -22", "right arm -50"), ("amp 7", "amp 20")],
}


@pytest.fixture(params=EDITS)
def published(request, shared):
    text = (shared / "pages" / f"{request.param}.txt").read_text(encoding="utf-8")
    listing = text.split("line by line\n\n")[1].split("\n\n")[0] + "\n"
    return request.param, text, listing


def test_the_page_and_the_library_print_the_listing_back(published):
    slug, text, listing = published
    page, ours = read_move(text), find_move(slug)
    assert to_listing(page.program) == to_listing(ours.program) == listing
    assert not page.warnings
    for field in ("name", "slug", "id", "version", "license", "author"):
        assert getattr(page, field) == getattr(ours, field) != ""
    assert page.description != ours.description


def test_a_page_survives_careless_copying(published):
    _, text, listing = published
    ascii_only = text.replace("—", "-").replace(" ·", ",").replace("→", "->")
    wrapped = [line if line in listing else textwrap.fill(line, 72) for line in text.split("\n")]
    for copy in (ascii_only.upper(), text.encode("cp1252", "replace"), "\n".join(wrapped)):
        assert to_listing(read_move(copy).program) == listing


def test_each_tweak_makes_exactly_its_edit(published):
    slug, text, listing = published
    lines = [line for line in text.split("\n") if line.startswith("In the program:")]
    for line, (old, new) in zip(lines, EDITS[slug], strict=True):
        for pasted in (line, line.removeprefix("In the program: ")):
            edited = tweak(read_move(text), pasted)
            assert to_listing(edited.program) == listing.replace(old, new, 1)


def test_a_page_borrows_the_named_choices_of_the_library_copy(shared):
    page = find_move(shared / "pages" / "sit-down.txt")
    assert with_settings(page, {"on": "ledge"}).program.values["on"] == 2
