"""A description in words, which read back as the same description."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ..characters import load_character
from ..description import Description
from ..wardrobe import NOTHING, garments_for, wardrobe
from .colour_words import name_of, table_for
from .outfitting import main_slot
from .vocabulary import garments, meanings, phrase_of, split, table


@lru_cache(maxsize=32)
def in_words(who: Description) -> str:
    colours = {slot: name_of(colour, table_for(slot, who)) for slot, colour in who.colours}
    worn = [_worn(spot, name, colours, who) for spot, name in who.wears]
    parts = [_coloured(slot, colour) for slot, colour in colours.items()]
    body = who.body + " on two legs" * who.upright
    palette = [f"palette {who.palette}"] if who.palette else []
    return ", ".join([body, *_sized(who), *parts, *worn, *palette])


def label_of(garment: str) -> str:
    """Its name as people write it."""
    name = phrase_of(garment)
    return next((word for word in wardrobe()[garment].words if phrase_of(word) == name), name)


def _worn(spot: str, name: str, colours: dict[str, str], who: Description) -> str:
    """It takes the colour that it names out of `colours`."""
    if name == NOTHING:
        return f"no {spot if spot in meanings() else label_of(garments_for(spot)[-1].name)}"
    label = label_of(name)
    is_adjective = bool(meanings()[phrase_of(label)].hair)
    if is_adjective and load_character(who).legs == 4:
        return f"hair: {label}"
    colour = "" if name in garments("take no colour") else colours.pop(main_slot(name) or "", "")
    words = (label, colour, "hair") if is_adjective else (colour, label)
    return " ".join(filter(None, words))


def _coloured(slot: str, colour: str) -> str:
    """With a colon, "trousers" is only a slot, and not a garment to put on."""
    means = meanings().get(slot)
    return f"{colour} {slot}" if means and not means.garment else f"{slot}: {colour}"


def _sized(who: Description) -> Iterator[str]:
    if who.height:
        yield f"{who.height:g} m"
    for name, value in (("stature", who.stature), ("build", who.build)):
        if value:
            rows = (row for row in table("sizes") if row.keys() == {"words", name})
            words = (split(row["words"])[0] for row in rows if row[name] == value)
            yield (load_character(who).legs and next(words, "")) or f"{name} {value:g}"
