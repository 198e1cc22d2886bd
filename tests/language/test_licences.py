"""Which moves get a notice, and what the packages say of their licences."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from c4c_blender.engine.language.library import find_move, library
from c4c_blender.engine.language.licences import is_free_to_ship, licence_notice
from c4c_blender.engine.language.reading import read_move

ROOT = Path(__file__).parents[2]
OWN = read_move("when it starts\n  wait 1 s\n")


@pytest.mark.parametrize(
    "licence",
    ["CC0-1.0", "cc0", "CC0 (public domain)", "CC0 1.0 Universal", "Creative Commons Zero v1.0"],
)
def test_cc0_in_any_spelling_is_free_whatever_the_moves_name(licence):
    assert licence_notice([replace(find_move("flinch"), license=licence)]) == []


@pytest.mark.parametrize(
    "licence", ["c4c-free", "CC-BY 4.0", "not CC0", "CC0, non-commercial", "?"]
)
def test_any_other_licence_is_named(licence):
    (notice,) = licence_notice([replace(find_move("nod"), license=licence)])
    assert f"`Nod` (licence `{licence}`" in notice.says and notice.severity == "warning"


def test_a_move_with_no_licence_is_the_users_own_unless_it_credits_someone():
    assert licence_notice([OWN, replace(OWN, id="mine:beh:hop")]) == []
    for credited in (replace(OWN, author="Ann"), replace(OWN, id="c4c:beh:hop")):
        assert "no licence given" in licence_notice([credited])[0].says


def test_one_short_line_names_each_move_once():
    moves = map(find_move, ("flinch", "groove", "sit_down", "flinch"))
    (notice,) = licence_notice(moves)
    assert [notice.says.count(name) for name in ("Flinch", "Groove", "Sit down")] == [1, 0, 1]
    (notice,) = licence_notice(replace(OWN, name=f"{n}\n", license="x" * 999) for n in range(500))
    assert "and 489 more" in notice.says and notice.says.isprintable() and len(notice.says) < 1200


def test_the_packages_state_every_licence():
    wanted = {"GPL-3.0-or-later"}
    wanted.add("OFL-1.1")  # the captions' font
    wanted |= {"CC0-1.0" if is_free_to_ship(m) else f"LicenseRef-{m.license}" for m in library()}
    project, manifest = (
        tomllib.loads((ROOT / name).read_text(encoding="utf-8"))
        for name in ("pyproject.toml", "blender_manifest.toml")
    )
    assert set(project["project"]["license"].split(" AND ")) == wanted
    bundled = [Path(each).name.split("-")[0] for each in manifest["wheels"]]
    assert bundled == ["hjson", "platformdirs"]  # both under MIT
    assert set(manifest["license"]) == {f"SPDX:{each}" for each in wanted | {"MIT"}}
