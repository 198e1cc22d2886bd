"""Puts garments on a body."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ..problems import InputError, refuse
from .bones import body_bones
from .caps import Cap
from .colours import parse_colour, to_hex
from .design import Character, Paint, Part
from .part_reading import PartReader, colour_of, paints_of
from .reading import read_joints
from .solids import Field
from .wardrobe import NOTHING, SPOTS, Garment, wardrobe

_NEVER_BARE = ("top", "bottom", "shoes", "hands", "skin")  # these garments are the body itself


def fits(garment: Garment, body: Character) -> bool:
    return garment.frames <= body.frames.keys()


def dressed(body: Character, asked: Mapping[str, str]) -> Character:
    """`asked` has a garment, or `none`, for each spot on which the body's own is not wanted."""
    asked = {k: it for k, it in asked.items() if it != NOTHING or k not in _NEVER_BARE}
    chosen = {**body.wears, **asked}
    matching = {
        spot: name
        for garment in _garments(chosen, body)
        for spot, name in garment.goes_with.items()
        if spot not in asked and (garment.spot in asked or spot not in body.wears)
    }
    garments = _garments(chosen | matching, body)
    worn = {each.spot: each.name for each in garments}
    if "hat" in worn:  # a high ponytail is tied lower
        garments = [wardrobe()[it.pack.text("under a hat") or it.name] for it in garments]
    character = _with_colours(body, garments, asked)
    for garment in garments:
        try:
            character = _wearing(character, garment)
        except InputError as error:
            raise error.within(garment.source) from None
    character = replace(character, wears=worn)
    for hat in (each for each in garments if each.pack.name("covers")):
        inside = PartReader((), (), {}, frame=body.frames["head"]).beyond(hat.pack.child("covers"))
        parts = (_under(part, inside) for part in character.parts if not part.bareheaded)
        character = replace(character, parts=tuple(parts))
    return character


def _garments(chosen: Mapping[str, str], body: Character) -> list[Garment]:
    garments = [wardrobe()[chosen[spot]] for spot in SPOTS if chosen.get(spot, NOTHING) != NOTHING]
    for garment in (each for each in garments if not fits(each, body)):
        says = f"`{garment.name}` does not fit a {body.name}"
        fix = "stand it on two legs" if body.legs == 4 else "choose another body"
        raise refuse("does-not-fit", says, f"leave it out, or {fix}")
    return garments


def _with_colours(body: Character, garments: list[Garment], asked: Mapping[str, str]) -> Character:
    """A garment brings its slots. One that was asked for puts its usual colours first."""
    palettes, follows = [dict(each) for each in body.palettes], dict[str, str]()
    slots = {*body.colours, *(slot for garment in garments for slot in garment.colours)}
    for garment in garments:
        own = garment.pack.child("usual colours")
        for slot, colour in garment.colours.items():
            if colour in slots:
                # A dress gives its colour to its own skirt, but not to jeans that were asked for.
                others = (it for it in garments if it is not garment and slot in it.colours)
                if not any(
                    other.spot in asked and other.spot in garment.goes_with for other in others
                ):
                    follows[slot] = colour
            else:
                for palette in palettes:
                    palette.setdefault(slot, to_hex(parse_colour(colour)))
        if garment.spot in asked:
            palettes[0] |= {slot: colour_of(own, slot) for slot, _ in own.items()}
    for palette in palettes:
        palette |= {slot: palette[leader] for slot, leader in follows.items()}
    skin = _skin_slot(body)
    paints = {slot: Paint(slot) for slot in palettes[0]} | {"skin": Paint(skin)}
    paints |= {"belly": Paint(skin)} if "belly" not in paints else {}
    return replace(
        body, palettes=tuple(palettes), paints=paints | dict(body.paints), follows=follows
    )


def _skin_slot(body: Character) -> str:
    return "skin" if "skin" in body.colours else next(iter(body.colours))


def _wearing(character: Character, garment: Garment) -> Character:
    # To a garment, `skin` is also fur or feathers.
    slots = {slot: slot for slot in character.colours} | {"skin": _skin_slot(character)}
    own = paints_of(garment.pack, slots).items()
    paints = {name: replace(it, slot=slots.get(it.slot, "")) for name, it in own}
    paints |= character.paints
    joints = {**character.joints, **read_joints(garment.pack.child("joints"), character.frames)}
    bones = [bone.name for bone in body_bones(joints)]
    reader = PartReader(paints, bones, character.frames, character.head)
    parts = tuple(map(reader.part, garment.pack.children("parts")))
    hat = parts if garment.spot == "hat" else character.hat
    return replace(character, paints=paints, joints=joints, parts=character.parts + parts, hat=hat)


def _under(part: Part, hat: Field) -> Part:
    return (
        replace(part, shape=replace(part.shape, hat=hat)) if isinstance(part.shape, Cap) else part
    )
