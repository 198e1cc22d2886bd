"""Groups a description's terms into clauses, each of which is about one or a few things."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..wardrobe import wardrobe
from .terms import Term
from .vocabulary import Meaning

_OPENERS = ("comma", "with", "in", "and", "or")


@dataclass
class Clause:
    opener: str = "comma"  # the role of the word that began it
    terms: list[Term] = field(default_factory=list)

    @property
    def heads(self) -> list[Term]:
        return [each for each in self.terms if each.is_thing or each.is_someone]

    @property
    def has_colour(self) -> bool:
        return any(each.means.colour for each in self.terms)

    @property
    def only_qualifies(self) -> bool:
        return all(each.means.colour or each.means.hair for each in self.terms)


def is_hair(term: Term) -> bool:
    garment = wardrobe().get(term.means.garment)
    return term.means.part == "hair" or (garment is not None and garment.spot == "hair")


def clauses_of(terms: list[Term], has_body: bool) -> list[Clause]:
    """`has_body` is whether there is a body already, so that "bob" is a hairstyle."""
    terms = _with_template(terms, has_body)
    terms = [each for each in terms if each.means.role != "filler" or each.means.colour]
    clauses = [Clause()]
    for index, term in enumerate(terms):
        around = [each.means.colour for each in terms[max(index - 1, 0) : index + 2 : 2]]
        if term.means.role not in _OPENERS or (term.means.role == "and" and around == [True] * 2):
            clauses[-1].terms.append(term)
        elif clauses[-1].terms:
            clauses.append(Clause(term.means.role))
        else:
            clauses[-1].opener = term.means.role
    return _joined([each for each in clauses if each.terms])


def _with_template(terms: list[Term], has_body: bool) -> list[Term]:
    """A template's name counts only where it opens the description, and is about nothing else."""
    index = next((n for n, each in enumerate(terms) if not each.means.size), None)
    if index is None or not (term := terms[index]).means.template:
        return [replace(it, means=replace(it.means, template="")) for it in terms]
    alone = all(each.means.role in _OPENERS for each in terms[index + 1 : index + 2])
    has_body = has_body or any(each.means.body for each in terms)
    terms = [replace(it, means=replace(it.means, template="")) for it in terms]
    if alone and not (term.is_thing and has_body):
        terms[index] = replace(term, means=Meaning(look=term.means.template))
    return terms


def _joined(clauses: list[Clause]) -> list[Clause]:
    joined: list[Clause] = []
    while clauses:
        clause, *clauses = clauses
        count = next((n for n, each in enumerate(clauses) if not each.only_qualifies), None)
        if count is not None and _leads_to_hair(clause, clauses[count]):
            clause.terms += [term for each in clauses[: count + 1] for term in each.terms]
            clauses = clauses[count + 1 :]
        if joined and _goes_on(joined[-1], clause):
            joined[-1].terms += clause.terms
        else:
            joined.append(clause)
    return joined


def _leads_to_hair(clause: Clause, later: Clause) -> bool:
    """As in "long, black hair". In "short, black hair" it is the character that is short."""
    first = clause.terms[0].means
    begins = clause.opener == "with" or (first.hair and not first.size)
    return bool(begins and clause.only_qualifies and any(map(is_hair, later.heads[:1])))


def _goes_on(before: Clause, clause: Clause) -> bool:
    """As in "a hat in red" and "hair: long, black"."""
    if not (clause.only_qualifies and before.heads and before.heads[-1].is_thing):
        return False
    if clause.opener == "in":
        return not before.has_colour and not is_hair(before.heads[-1])
    is_list = before.terms[0].means.part == "hair" and len(before.terms) > 1
    is_new = not (before.has_colour and clause.has_colour)
    return is_list and is_new and not clause.terms[0].means.size
