"""Finds the shape keys that can show speech, and lift the brows with it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ..face import Face, ShapeKey
from ..lips import BROWS, LIPS, OPENINGS, UNSHAPED
from .names import name_table

Spellings = Mapping[tuple[str, str], set[str]]  # for each mesh and key


def with_speech(shapes: Sequence[ShapeKey], spellings: Spellings) -> Face:
    """One convention serves every mesh, so that teeth with few keys keep up with the lips."""
    table, known = name_table("lips"), {way for ways in spellings.values() for way in ways}

    def keyed(signal: str, amounts: Mapping[str, float]) -> Iterator[ShapeKey]:
        for names, amount in amounts.items():
            wanted = names.split()
            for (mesh, key), ways in spellings.items():
                yield from [ShapeKey(mesh, key, signal, amount)] * (not ways.isdisjoint(wanted))

    def fits(needs: Sequence[str]) -> bool:
        return all(not known.isdisjoint(names.split()) for names in needs)

    opening = [it for it in shapes if it.signal == "mouth"]
    style = next((it for it in table["styles"] if fits(it["needs"])), None)
    lips: list[ShapeKey] = []
    if style:
        for name in LIPS:
            lips += keyed(name, style["shapes"].get(name[-1], {}))
        lips += () if opening else keyed(UNSHAPED, style["shapes"]["D"])
    shaped = {it.mesh for it in lips}
    for it in (it for it in opening if it.mesh not in shaped):
        amounts = zip(LIPS, OPENINGS.tolist(), strict=True)
        lips += (ShapeKey(it.mesh, it.key, name, amount) for name, amount in amounts)
    brows = next(filter(None, (list(keyed(BROWS, group)) for group in table["brows"])), [])
    return Face(shapes=(*shapes, *lips, *brows), style=style["name"] if style else "")


def needs_a_jaw(face: Face) -> bool:
    """Whether its keys leave the opening of the mouth to a bone."""
    if face.style:
        styles = name_table("lips")["styles"]
        return any(it["name"] == face.style and it.get("with_jaw") for it in styles)
    return not any(it.signal == "mouth" for it in face.shapes)
