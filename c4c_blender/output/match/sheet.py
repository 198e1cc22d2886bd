"""One PNG of a match: the views, beside a legend and the warnings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from bpy.types import Object

from ...engine.body.chains import chains_of
from ...engine.body.diagram import GREY, INK, colour_of
from ...engine.body.matching.corrections import nearest_axis
from ...engine.body.rig import Rig
from ...engine.cast.colours import Colour
from ...engine.problems import Problem
from ...engine.staging.subtitles import wrap
from ...engine.suggest import quote
from ..files import replacing
from ..pictures import Picture, png_bytes
from ..render.lettering import letterer
from .views import SIDE, views_of

_GAP, _LEGEND, _LETTERS, _LINE, _SWATCH = 8, 540, 15, 23, 15  # pixels
_INDENT = 22
_MOST_WARNINGS = 8
_PAPER, _FAINT, _ALERT = (0.98, 0.97, 0.94), (0.42, 0.4, 0.44), (0.68, 0.14, 0.08)
_ROOM = (_LEGEND - _INDENT) / _LETTERS - 1  # for a line, in letter sizes


@dataclass(frozen=True)
class _Line:
    text: str = ""
    ink: Colour = INK
    swatch: Colour | None = None
    indented: bool = False


def write_match(armature: Object, rig: Rig, warnings: Sequence[Problem], path: str | Path) -> None:
    views, lines = views_of(armature, rig), [*_legend(armature.name, rig), *_notes(warnings)]
    step = SIDE + _GAP
    height = max(2 * step + _GAP, len(lines) * _LINE + 2 * _GAP)
    sheet = np.full((height, 2 * step + _GAP + _LEGEND, 4), _pixel(_PAPER))
    with letterer() as letters:

        def write(line: _Line, x: int, y: int) -> None:
            if line.swatch:
                top, left = y + (_LINE - _SWATCH) // 2 + 1, x + _GAP
                _paste(sheet, np.full((_SWATCH, _SWATCH, 4), _pixel(INK)), left, top)
                _paste(
                    sheet,
                    np.full((_SWATCH - 2, _SWATCH - 2, 4), _pixel(line.swatch)),
                    left + 1,
                    top + 1,
                )
            if line.text:
                plate = letters.plate(line.text, _LETTERS, line.ink, line.ink, 0.0)
                _paste(sheet, plate, x + _INDENT * line.indented, y)

        for number, (name, view) in enumerate(views.items()):
            x, y = _GAP + number % 2 * step, _GAP + number // 2 * step
            _paste(sheet, view, x, y)
            write(_Line(name, _FAINT), x, y)
        for row, line in enumerate(lines):
            write(line, 2 * step + _GAP, _GAP + row * _LINE)
    with replacing(path) as partial:
        partial.write_bytes(png_bytes(sheet))


def _legend(name: str, rig: Rig) -> Iterator[_Line]:
    bone_map, legs = rig.bone_map, rig.bone_map.legs
    yield _Line(_wrapped(_plain(name))[0])
    body = f"{legs} leg{'s' * (legs > 1)}" if legs else f"No legs: it {bone_map.travel}s"
    yield _Line(f"{body}. Faces {nearest_axis(bone_map)}, along the arrow.", _FAINT)
    if bone_map.stance:
        yield _Line("Shown as it stands, which is not how it rests.", _FAINT)
    yield _Line()
    chains = chains_of(bone_map)
    for chain in chains:
        parts = (", ".join(map(_plain, bone_map.parts.get(part, ()))) for part in chain.parts)
        first, *more = _wrapped(f"{chain.label}: {' / '.join(filter(None, parts))}")
        yield _Line(first, swatch=colour_of(chain), indented=True)
        yield from (_Line(text, indented=True) for text in more)
    if spare := len(rig.skeleton.bones) - sum(len(chain.bones) for chain in chains):
        yield _Line(
            f"in no chain, and riding along: {spare} bone{'s' * (spare > 1)}", _FAINT, GREY, True
        )


def _notes(warnings: Iterable[Problem]) -> Iterator[_Line]:
    distinct = list(dict.fromkeys(warnings))
    for problem in distinct[:_MOST_WARNINGS]:
        fix = " ".join(problem.fix.split())  # it may hold bones' names as they are
        yield _Line()
        yield from (_Line(text, _ALERT) for text in wrap(problem.says, _ROOM))
        yield from (_Line(text, _FAINT) for text in wrap(f"Fix: {fix}", _ROOM))
    if len(distinct) > _MOST_WARNINGS:
        yield _Line(f"and {len(distinct) - _MOST_WARNINGS} more", _ALERT)


def _plain(name: str) -> str:
    return quote(name)[1:-1]


def _wrapped(text: str) -> list[str]:
    """A long chain loses its middle, since it is known by its two ends."""
    lines = wrap(text, _ROOM)
    return lines if len(lines) < 3 else [lines[0], f"… {lines[-1]}"]


def _pixel(colour: Colour) -> Picture:
    return np.asarray(np.rint(255 * np.array([*colour, 1])), np.uint8)


def _paste(sheet: Picture, picture: Picture, x: int, y: int) -> None:
    """With its top left corner that far from the sheet's."""
    under = sheet[::-1][y : y + picture.shape[0], x : x + picture.shape[1], :3]
    over = picture[::-1][: under.shape[0], : under.shape[1]]
    cover = over[..., 3:] / 255
    under[:] = np.rint(over[..., :3] * cover + under * (1 - cover))
