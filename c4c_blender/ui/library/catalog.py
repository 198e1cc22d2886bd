"""The moves that the browser lists, and facts about them, which are found between draws."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from ...engine.packs_folder import PACKS
from ...engine.problems import InputError, Problem
from .. import deferred
from ..lazy import core
from ..preferences import move_folders
from ..typed import Browser, Context
from . import thumbnails

if TYPE_CHECKING:
    from ...engine.language.program import Move


EVERYTHING, IMPORTED, UNSORTED = "all", "imported", "other"
BODIES = 3  # the cast begins with one of each kind
_KEPT = "file:"
_FIRST_PAGE = PACKS / "first_page.json"  # the slugs that a newcomer is shown first


@dataclass(eq=False)
class MoveCard:
    key: str
    move: Move

    @property
    def is_kept(self) -> bool:
        return self.key.startswith(_KEPT)

    @cached_property
    def category(self) -> str:
        return IMPORTED if self.is_kept else core.words_of(self.move.category) or UNSORTED

    @cached_property
    def travels(self) -> bool:
        try:
            return core.traits_of(self.move).travels
        except InputError:  # playing it says why
            return False

    @cached_property
    def picture(self) -> str:
        return thumbnails.key_of(self.move)

    @cached_property
    def phrases(self) -> tuple[str, ...]:
        """Its verbs and its tags."""
        return tuple(map(core.words_of, f"{self.move.verbs},{self.move.tags}".split(",")))

    @cached_property
    def words(self) -> str:
        move = self.move
        about = (move.name, move.slug, move.verbs, move.tags, move.description, move.principle)
        return core.words_of(" ".join(about))

    def rank(self, wanted: str) -> tuple[bool, ...]:
        """A match of its name comes first, then of a verb or a tag, and then of its prose."""
        name = core.words_of(self.move.name)
        return (
            wanted not in (name, self.move.slug),
            f"_{wanted}" not in f"_{name}",
            wanted not in self.phrases,
            not any(wanted in each for each in (name, *self.phrases)),
        )


@dataclass
class _Shelf:
    folders: tuple[str, ...] | None = None
    cards: list[MoveCard] = field(default_factory=list)
    kept: list[MoveCard] = field(default_factory=list)
    problems: tuple[Problem, ...] = ()
    works_on: dict[tuple[Move, str], str] = field(default_factory=dict)


_shelf = _Shelf()


def load() -> None:
    folders = move_folders()
    ranks = {slug: rank for rank, slug in enumerate(json.loads(_FIRST_PAGE.read_bytes()))}
    moves = sorted(core.library(folders), key=lambda move: ranks.get(move.slug, len(ranks)))
    _shelf.cards = [MoveCard(move.slug, move) for move in moves]
    _shelf.folders, _shelf.problems = folders, core.library_problems(folders)


def unload() -> None:
    _shelf.folders, _shelf.cards, _shelf.problems = None, [], ()
    _shelf.works_on.clear()


def is_loaded() -> bool:
    if _shelf.folders != move_folders():
        deferred.ask("library", load)
    return _shelf.folders is not None


def cards() -> tuple[MoveCard, ...]:
    """This file's moves, then the library's as far as it is loaded."""
    kept = core.kept_moves()
    if len(kept) != len(_shelf.kept) or any(
        move is not card.move for move, card in zip(kept, _shelf.kept, strict=False)
    ):
        _shelf.kept = [MoveCard(kept_key(move), move) for move in kept]
    return (*_shelf.kept, *_shelf.cards)


def move_for(key: str) -> Move:
    """A card's move, or one that is named as the command names it."""
    card = next((card for card in cards() if card.key == key), None)
    return card.move if card else core.find_any_move(key, move_folders())


def problems() -> list[Problem]:
    return [*core.kept_problems(), *_shelf.problems]


def shown(browser: Browser) -> list[MoveCard]:
    return _found(cards(), browser.category, browser.search)


@lru_cache(maxsize=2)  # Blender asks again for each button of the grid
def _found(among: tuple[MoveCard, ...], category: str, search: str) -> list[MoveCard]:
    wanted = core.words_of(search)
    found = [
        card
        for card in among
        if category in (EVERYTHING, card.category)
        and all(word in card.words for word in wanted.split("_"))
    ]
    return sorted(found, key=lambda card: card.rank(wanted)) if wanted else found


def picked(browser: Browser) -> MoveCard | None:
    """The card that was clicked, or else the first that is shown."""
    found = shown(browser)
    return next((card for card in found if card.key == browser.key), found[0] if found else None)


def kept_key(move: Move) -> str:
    return _KEPT + move.slug


def pick(context: Context, key: str) -> None:
    browser = context.window_manager.c4c
    browser.search, browser.category, browser.key = "", EVERYTHING, key


def described(move: Move) -> Move:
    """A page does not print its verbs, tags or choices, but the library's copy of it has them."""
    copy = next((each for each in core.library() if each.id == move.id), None) if move.id else None
    known = {each.name: each for each in copy.program.settings} if copy else {}
    settings = []
    for setting in move.program.settings:
        theirs = known.get(setting.name, setting)
        fits = setting.value in dict(theirs.choices).values()
        choices = setting.choices or (theirs.choices if fits else ())
        description = setting.description or theirs.description
        settings.append(replace(setting, choices=choices, description=description))
    if copy:
        move = replace(move, verbs=move.verbs or copy.verbs, tags=move.tags or copy.tags)
    return replace(move, program=replace(move.program, settings=tuple(settings)))


def thumbnail(card: MoveCard) -> int:
    """An icon's number, or 0 for a move that has no picture."""
    icon = thumbnails.shipped(_slug_of_ours(card))
    return thumbnails.drawn(card.picture, card.move) if icon is None else icon


def _slug_of_ours(card: MoveCard) -> str:
    """An imported move may be a copy of one of the library's."""
    if not card.is_kept:
        return card.move.slug
    copies = (each for each in _shelf.cards if each.move.id == (card.move.id or None))
    return next((each.move.slug for each in copies if each.picture == card.picture), "")


def works_on(move: Move) -> dict[str, str | None]:
    """What moves on each kind of body; None until it has been measured."""
    table = {body: _shelf.works_on.get((move, body)) for body in core.character_names()[:BODIES]}
    if missing := next((body for body, parts in table.items() if parts is None), None):
        deferred.ask("works on", lambda: _measure(move, missing))
    return table


def _measure(move: Move, body: str) -> None:
    try:
        parts = ", ".join(core.what_moves(move, core.rig_of(body))) or "nothing moves"
    except InputError as error:
        parts = error.problems[0].says
    _shelf.works_on[move, body] = parts
