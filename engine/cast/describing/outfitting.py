"""Settles what a body wears, and its colours."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ...suggest import listed
from ..alterations import OPTIONAL, wearing
from ..characters import load_character
from ..colours import INK, mix, parse_colour, to_hex
from ..description import Description
from ..dressing import fits
from ..palettes import slot_named
from ..wardrobe import NOTHING, wardrobe
from .colour_words import colour_from, table_for
from .people import is_person
from .terms import Term
from .vocabulary import by_phrase, garments, inverted, phrases, table
from .wishes import Colouring, Thing, Wishes

_MARKINGS = 0.3  # how much darker an animal's are than the coat that it was given


def main_slot(garment: str) -> str | None:
    slot: str | None = table("coloured by").get(garment)
    return slot or next(iter(wardrobe()[garment].colours), None)


def outfitted(who: Description, layers: Sequence[Wishes]) -> Description:
    """All are dressed before any is coloured, since a garment brings its slots."""
    outfitters = [_Outfitter(wishes) for wishes in layers]
    for each in outfitters:
        who = each.dressed(who)
    for each in outfitters:
        who = each.coloured(who)
    return who


class _Outfitter:
    def __init__(self, wishes: Wishes) -> None:
        self.wishes = wishes
        self._to_colour: list[tuple[Thing, str]] = []  # each with the word for its slot
        self._colours: dict[str, str] = {}

    def dressed(self, who: Description) -> Description:
        """A label comes last: "tie: red" may mean a suit's own, and "top: coat" is no T-shirt."""
        labels = [it for it in self.wishes.things if it.labelled and it.term.means.garment]
        others = [each for each in self.wishes.things if each not in labels]
        spots = {wardrobe()[name].spot for name in map(_garment_of, others) if name}
        labels = [each for each in labels if each.colours or each.term.phrase not in spots]
        return self._dressed_in(labels, self._dressed_in(others, who))

    def _dressed_in(self, asked: list[Thing], who: Description) -> Description:
        by_spot: dict[str, list[Thing]] = {}
        for thing in asked:
            if self._is_to_wear(thing, who):
                by_spot.setdefault(wardrobe()[_garment_of(thing)].spot, []).append(thing)
        for spot, things in by_spot.items():
            if all(each.unwanted for each in things):
                who = wearing(who, spot, NOTHING)
                continue
            things = [each for each in things if not each.unwanted]
            name = self._hairstyle(things) if spot == "hair" else self._one_of(things, who)
            who = wearing(who, spot, name)
        return who

    def coloured(self, who: Description) -> Description:
        self._colours, slots = dict(who.colours), load_character(who).colours
        for colouring in self.wishes.colourings:
            self._colour_the_whole(colouring, who)
        for thing, word in self._to_colour:
            slot = slot_named(word, slots)
            usual = inverted("usual colours").get(thing.term.phrase)
            if slot and thing.colours:
                self._colour(slot, thing.colours, who)
            elif slot and usual:
                self._colours[slot] = colour_from([usual], table_for(slot, who)) or usual
            elif thing.colours:
                why = f"this {who.body} has no {self.wishes.quoted(thing.term)} to colour"
                self.wishes.leave_out(thing.colours, why, f"use {listed(slots)}", "unknown-slot")
        return replace(who, colours=tuple(sorted(self._colours.items())))

    def _is_to_wear(self, thing: Thing, who: Description) -> bool:
        """What is not is noted to be coloured, or is left out."""
        term, name, body = thing.term, _garment_of(thing), load_character(who)
        wearable = bool(name) and fits(wardrobe()[name], body)
        own = by_phrase(table("own parts").get(who.body, {})).get(term.phrase)
        own = None if who.own_body or (wearable and who.upright) else own
        if thing.unwanted and not (name and wardrobe()[name].spot in OPTIONAL):
            self.wishes.leave_out([term], "that cannot be taken off", "say what it has instead")
        elif thing.labelled and term.phrase in body.colours:
            self._to_colour.append((thing, term.phrase))
        elif own or not name:
            self._to_colour.append((thing, own or term.means.part))
        elif not wearable:
            self._does_not_fit(thing, who)
        elif body.legs == 4 and _is_length_or_texture(thing) and not thing.labelled:
            why = f"a {who.body}'s coat is of one kind"
            self.wishes.leave_out([term], why, f"write `hair: {name}` to give it a hairstyle")
            self._to_colour.append((thing, "hair"))
        else:
            return True
        return False

    def _does_not_fit(self, thing: Thing, who: Description) -> None:
        body = load_character(who)
        if thing.unwanted:
            return
        fix = "add `on two legs`" if body.legs == 4 else "choose another body"
        why = f"it does not fit a {who.body}"
        self.wishes.leave_out([thing.term], why, f"remove it, or {fix}", "does-not-fit")
        if slot_named(thing.term.phrase, body.colours):  # a dog's red shirt is a red collar
            self._to_colour.append((thing, thing.term.phrase))

    def _hairstyle(self, things: list[Thing]) -> str:
        names = {_garment_of(each) for each in things}
        weak = (*garments("lengths of hair"), *garments("textures of hair"))
        name = max(
            map(_garment_of, reversed(things)),
            key=lambda it: weak.index(it) if it in weak else len(weak),
        )
        shown = {name, *garments("lengths of hair")}
        for mixed, parts in table("mixed hairstyles").items():
            if name in (mixed, *parts.split(", ")) and (
                mixed in names or names >= set(parts.split(", "))
            ):
                name, shown = mixed, {*shown, mixed, *parts.split(", ")}
        for thing in things:
            if _garment_of(thing) not in shown:
                self._crowded_out(thing, name)
            self._to_colour.append((thing, main_slot(_garment_of(thing)) or ""))
        return name

    def _one_of(self, things: list[Thing], who: Description) -> str:
        particular = [it for it in things if it.term.phrase not in phrases("any of its spot")]
        names = [_garment_of(each) for each in reversed(particular)]
        name = next((each for each in names if each in table("over")), next(iter(names), ""))
        worn = dict(who.wears).get(wardrobe()[_garment_of(things[0])].spot, NOTHING)
        name = name or (_garment_of(things[0]) if worn == NOTHING else worn)
        for thing in things:
            if _garment_of(thing) == name or thing not in particular:
                self._to_colour.append((thing, main_slot(name) or ""))
            elif name in table("over") and _garment_of(thing) in garments("under"):
                self._to_colour.append((thing, table("over")[name]))
            else:
                self._crowded_out(thing, name)
        return name

    def _crowded_out(self, thing: Thing, name: str) -> None:
        why = f"`{name.replace('_', ' ')}` takes its place"
        self.wishes.leave_out([thing.term], why, "keep the one that you want", "two-garments")

    def _colour_the_whole(self, colouring: Colouring, who: Description) -> None:
        slots, terms = load_character(who).colours, colouring.colours
        if colouring.place == "in" and (slot := slot_named("clothes", slots)):
            self._colour(slot, terms, who)
        elif is_person(who):
            self._colour_a_person(colouring, who)
        else:
            coat = slot_named("skin", slots) or next(iter(slots))
            first, *others = _lists(terms)
            self._colour(coat, first, who)
            if "fur" in slots and "hair" in slots and coat in self._colours:
                darker = mix(parse_colour(self._colours[coat]), INK, _MARKINGS)
                self._colours["hair"] = to_hex(darker)
            for index, each in enumerate(others):  # "a black and white cat"
                self._colour("belly" if "belly" in slots and not index else "", each, who)

    def _colour_a_person(self, colouring: Colouring, who: Description) -> None:
        meant = dict(inverted("of a person"))
        meant |= inverted("before a person") if colouring.place == "before" else {}
        terms = [each for each in colouring.colours if each.means.colour]
        if all(each.phrase in meant for each in terms):
            for term in terms:
                self._colour(meant[term.phrase], [term], who)
        elif meant.get(terms[-1].phrase) == "hair" and terms[0].phrase in inverted("tints"):
            self._colour("hair", terms, who)
        else:
            word = " ".join(each.phrase for each in terms)
            fix = f"write `{word} hair`, `{word} skin` or `{word} clothes`"
            self.wishes.leave_out(terms, "it is not clear what it is the colour of", fix)

    def _colour(self, slot: str, terms: Sequence[Term], who: Description) -> None:
        first, *others = _lists(terms)
        for each in others if slot else [first]:
            self.wishes.leave_out(each, "a thing has one colour", "keep the one that you want")
        if slot and (code := colour_from([it.phrase for it in first], table_for(slot, who))):
            self._colours[slot] = code
        elif slot:
            fix = "name a colour, as in `dark blue`"
            self.wishes.leave_out(first, f"it is not a colour of {slot}", fix, "bad-colour")


def _garment_of(thing: Thing) -> str:
    return thing.term.means.garment or thing.term.means.hair


def _is_length_or_texture(thing: Thing) -> bool:
    return bool(thing.term.means.hair) or _garment_of(thing) in garments("lengths of hair")


def _lists(terms: Sequence[Term]) -> list[list[Term]]:
    """The colours on each side of "and"."""
    return [list(run) for is_colour, run in groupby(terms, lambda it: it.means.colour) if is_colour]
