"""What a description asks for, before it is known what body has to wear it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal

from ...suggest import nearest, quote
from .clauses import Clause, clauses_of, is_hair
from .terms import Term, terms_of
from .vocabulary import garments, meanings, phrases

SEE_THE_LIST = "`c4c cast` lists what can be said"
_MOST_SUGGESTED = 20  # each takes a few milliseconds


@dataclass(frozen=True)
class Doubt:
    start: int
    code: str
    says: str
    fix: str


@dataclass(frozen=True)
class Thing:
    """A garment or a part, with what was said about it."""

    term: Term
    colours: tuple[Term, ...] = ()
    unwanted: bool = False
    labelled: bool = False  # as in "hair: long"


@dataclass(frozen=True)
class Colouring:
    """Colours that name no thing: they stand `before` a body, come after "in", or stand alone."""

    colours: tuple[Term, ...]
    place: Literal["before", "in", "alone"]


@dataclass
class Wishes:
    text: str
    bodies: list[list[Term]] = field(default_factory=list)  # by clause
    looks: list[str] = field(default_factory=list)
    sizes: list[Term] = field(default_factory=list)
    age: Term | None = None
    settings: dict[str, Term] = field(default_factory=dict)
    things: list[Thing] = field(default_factory=list)
    colourings: list[Colouring] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return self == Wishes(self.text, doubts=self.doubts)

    def quoted(self, *terms: Term) -> str:
        return quote(self.text[min(it.start for it in terms) : max(it.end for it in terms)])

    def leave_out(self, terms: Sequence[Term], why: str, fix: str, code: str = "left-out") -> None:
        says = f"{self.quoted(*terms)} is left out, because {why}"
        self.doubts.append(Doubt(min(each.start for each in terms), code, says, fix))


def wishes_in(text: str, has_body: bool = False, slots: Collection[str] = ()) -> Wishes:
    wishes, unwanted = Wishes(text), False
    for clause in clauses_of(terms_of(text, slots), has_body):
        unwanted = _ClauseReader(wishes, clause, unwanted and clause.opener == "or").read()
    return wishes


class _ClauseReader:
    """Gathers what qualifies a noun, until it comes to that noun."""

    def __init__(self, wishes: Wishes, clause: Clause, unwanted: bool) -> None:
        self.wishes, self.clause, self.unwanted = wishes, clause, unwanted
        self.bodies: list[Term] = []
        self.waiting: list[Term] = []
        self.labelled: list[Term] = []

    def read(self) -> bool:
        """Gives whether it said "no", which goes on after "or"."""
        terms, said_no = self._nouns_last(), self.unwanted
        for index, term in enumerate(terms):
            later = terms[index + 1 :]
            if term.means.role == "not":
                self.unwanted = said_no = True
            elif term.means.role in ("colon", "is"):
                continue
            elif term.is_unknown:
                self._unknown(term, later)
            elif term.is_thing:
                self._thing(term, later)
            elif self.unwanted and not any(each.is_thing for each in later):
                fix = "say what the character is"
                self.wishes.leave_out([*self.waiting, term], "it comes after a `no`", fix)
            elif term.is_someone:
                self._someone(term)
            elif term.means.setting:
                self.wishes.settings[term.means.setting[0]] = term
            elif (term.means.size or term.means.age) and self._is_of_the_whole(term, later):
                self._of_the_whole(term)
            else:
                self.waiting.append(term)
        self._without_a_noun("in" if self.clause.opener == "in" else "alone")
        self.wishes.bodies += filter(None, [self.bodies])
        return said_no

    def _nouns_last(self) -> list[Term]:
        """Turns "hair: red" and "hair red shirt blue" round."""
        terms = self.clause.terms
        first = next((n for n, each in enumerate(terms) if each.is_thing), len(terms))
        ends_open = terms[-1].means.colour or (terms[-1].means.hair and len(terms) > first + 1)
        follows = ends_open and not any(each.means.colour for each in terms[:first])
        turned: list[Term] = []
        noun: list[Term] = []
        for term, after in zip(terms, [*terms[1:], None], strict=True):
            role = after.means.role if after else ""
            labels_a_garment = noun and noun[0].means.part == "hair" and is_hair(term)
            if (term.is_thing and not labels_a_garment) or term.is_someone:
                turned, noun = turned + noun, []
            if term.is_thing and not noun and (follows or role in ("colon", "is")):
                noun = [term]
                self.labelled += [term] * (role == "colon")
            else:
                turned.append(term)
        return turned + noun

    def _is_of_the_whole(self, term: Term, later: list[Term]) -> bool:
        noun = next((each for each in later if each.is_thing or each.is_someone), None)
        if noun and term.means.hair and is_hair(noun) and _takes_colour(noun):
            return False
        if any(each.is_someone for each in later) or (noun and not _takes_colour(noun)):
            return True
        of_things = term.phrase.split()[-1] in phrases("sizes of things too")
        if noun:
            return not (of_things or noun.means.garment)
        return not (of_things and later and later[-1].is_unknown)

    def _of_the_whole(self, term: Term) -> None:
        if term.means.size:
            self.wishes.sizes.append(term)
        else:
            self.wishes.age = term

    def _someone(self, term: Term) -> None:
        if term.means.look is None:
            self.bodies.append(term)
        else:
            self.wishes.looks.append(term.means.look)
        self._without_a_noun("before")

    def _without_a_noun(self, place: Literal["before", "in", "alone"]) -> None:
        for term in (each for each in self.waiting if not _is_colour(each)):
            if term.phrase in phrases("hair adjectives"):
                self.wishes.things.append(Thing(term))
            else:
                fix = f"write `{term.phrase} hair` if it is that" if term.means.hair else ""
                self.wishes.leave_out(
                    [term], "it is not clear what it is about", fix or "remove it"
                )
        if colours := tuple(filter(_is_colour, self.waiting)):
            self.wishes.colourings.append(Colouring(colours, place))
        self.waiting = []

    def _thing(self, noun: Term, later: list[Term]) -> None:
        wishes, labelled = self.wishes, noun in self.labelled
        if not _takes_colour(noun) and not self.unwanted and any(it.is_someone for it in later):
            wishes.things.append(Thing(noun))  # "a black bald man"
            return
        for term in (each for each in self.waiting if not _is_colour(each)):
            if term.means.hair and is_hair(noun):
                wishes.things.append(Thing(term, (), self.unwanted, labelled))
            else:
                why = f"there is only one kind of {wishes.quoted(noun)}"
                wishes.leave_out([term], why, "put a comma after it if it is about the character")
        colours = tuple(filter(_is_colour, self.waiting))
        wishes.things.append(Thing(noun, colours, self.unwanted, labelled))
        self.waiting, self.unwanted = [], False

    def _unknown(self, term: Term, later: list[Term]) -> None:
        """It takes with it what was said about it: "a red cape" must not make a hat red."""
        wishes, known = self.wishes, next((each for each in later if not each.is_unknown), None)
        is_noun = known is None or not (known.is_thing or known.is_someone)
        hyphened = wishes.text[: term.start].endswith("-")
        about = [
            it for it in self.waiting if hyphened or (is_noun and (not known or _is_colour(it)))
        ]
        if about and not hyphened and any(each.is_someone for each in later):
            about = []
        self.waiting = [each for each in self.waiting if each not in about]
        self.unwanted &= not is_noun
        fix = _suggestion(term.phrase) if len(wishes.doubts) < _MOST_SUGGESTED else SEE_THE_LIST
        before = [each for each in about if each.start < term.start]
        says = f"{wishes.quoted(*before, term)} is not understood, and is left out"
        wishes.doubts.append(Doubt(term.start, "unknown-word", says, fix))


def _is_colour(term: Term) -> bool:
    return term.means.colour or term.means.role == "and"


def _takes_colour(noun: Term) -> bool:
    return noun.means.garment not in garments("take no colour")


def _suggestion(word: str) -> str:
    if word.startswith("#"):
        return "write a colour's code with 3 or 6 digits, such as #3f86e8"
    if word[0].isdigit():
        return "write a height as `1.6 m` or `5 ft 4`, and an age as `aged 7`"
    words = [phrase for phrase, means in meanings().items() if not means.role]
    alike = get_close_matches(word[:40], words, n=8, cutoff=0.66 if len(word) < 5 else 0.74)
    swapped = [each for each in alike if sorted(each) == sorted(word)]
    guess = next(iter(swapped), None) or nearest(word, (it for it in alike if it[0] == word[0]))
    return f"did you mean {quote(guess)}?" if guess else SEE_THE_LIST
