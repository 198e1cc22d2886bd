"""What a reader of the script has in mind: who was named last, and who has or sits on what."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ....cast.describing.people import is_person, sex_of
from ....problems import Where
from ... import model
from ...model import EVERYONE, NARRATOR, THING
from .. import vocabulary as english
from ..builder import DEFAULT_PLACE, CartoonBuilder
from .mentions import Mention

_SEXES: dict[str, str] = english.meanings("object pronouns") | english.meanings("owners")
_SEXES |= english.meanings("subject pronouns")
_RECALLED = 8
# Blocks after which a scene is still as it opened.
_SETTING = (
    model.Put | model.Lay | model.Mood | model.Transition | model.Caption | model.OnScreen
) | (model.Cut | model.Sound | model.SceneTogether)


class Misfit(Exception):
    """The words of a clause do not go together. Its text, if any, says why."""


@dataclass(frozen=True)
class Posture:
    lies: bool  # or else sits
    on: str | None
    is_a_bed: bool


class Story:
    def __init__(self, builder: CartoonBuilder, is_prose: bool = False) -> None:
        self.builder, self.things = builder, builder.things
        self.is_prose = is_prose  # a screenplay's action, which describes as well as directs
        self.subjects: list[str] = []  # who spoke or acted last
        self.actors: list[str] = []  # who acted last
        self.but: tuple[str, ...] = ()  # those whom the last "everyone" left out
        self.named: list[str] = []  # characters, the latest first
        self.seen: list[str] = []  # things, the latest first
        self.opened: tuple[str, Where | None] | None = None  # a door; and where, if by nobody
        self.shows_a_picture = False
        self.open_scene(DEFAULT_PLACE)

    def open_scene(self, place: str) -> None:
        self.place = place
        self.holders: dict[str, str] = {}
        self.laid: dict[str, str | None] = {}  # and on what
        self.had: dict[str, str] = {}  # whom a thing would go back to
        self.postures: dict[str, Posture] = {}
        self.on_stage: set[str] = set()  # whoever has been seen, and has not left
        self.gone: set[str] = set()
        self.group: list[str] = []  # who last acted together
        self.present: set[str] = set()  # whoever the scene has named
        self.has_begun = self._spoken = False
        self._acted: set[str] = set()
        self.things.owners.clear()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A clause that is not acted moves nothing, and adds nobody to the cast."""
        kept = dict(self.holders), dict(self.laid), dict(self.postures)
        people = self.subjects, self.actors, self.group, self.named, set(self.present)
        cast, problems = len(self.builder.cast), len(self.builder.problems)
        try:
            yield
        except Misfit:
            self.holders, self.laid, self.postures = kept
            self.subjects, self.actors, self.group, self.named, self.present = people
            self.builder.forget(list(self.builder.cast)[cast:])
            del self.builder.problems[problems:]
            raise

    def hear(self, speakers: list[str], but: tuple[str, ...], is_seen: bool) -> None:
        if is_seen and NARRATOR not in speakers:
            self.subjects, self.but = [self.name(key) for key in speakers], but

    def left_out(self, but: tuple[str, ...]) -> tuple[str, ...]:
        """In a screenplay "everyone" is whoever the scene has named, and not the whole cast."""
        is_some = self.is_prose and len(self.present) > 1
        absent = (key for key in self.builder.cast if is_some and key not in self.present)
        return tuple(dict.fromkeys((*but, *absent)))

    def is_opening(self, who: str) -> bool:
        """Whether words about this character say how the scene starts."""
        return who not in self._acted and not (self._spoken if self.is_prose else self.has_begun)

    def note(self, blocks: Iterable[model.SceneBlock]) -> bool:
        """Whether anything happens in them, beyond setting the scene."""
        happens = False
        for block in model.walk(tuple(blocks)):
            is_held = isinstance(block, model.Handle) and block.action == "hold"
            is_state = is_held or (isinstance(block, model.Does) and block.already)
            if not is_state and not isinstance(block, _SETTING):
                happens = True
                self._acted.add(getattr(block, "who", ""))
            self._spoken |= isinstance(block, model.Say) and not block.unseen
            if isinstance(block, model.Go | model.Exit):
                self.postures.pop(block.who, None)
            if isinstance(block, model.Exit):
                stay = set(block.but) if block.who == EVERYONE else self.on_stage - {block.who}
                self.gone |= (self.on_stage - stay) | {block.who}
                self.on_stage &= stay
            elif isinstance(block, model.Acted) and not getattr(block, "unseen", False):
                self.on_stage.add(block.who)
                self.gone.discard(block.who)
        return happens

    def name(self, key: str) -> str:
        if key.startswith(THING):
            self.seen = [key, *(it for it in self.seen[:_RECALLED] if it != key)]
        elif key in self.builder.cast:
            self.named = [key, *(it for it in self.named[:_RECALLED] if it != key)]
            self.present.add(key)
        return key

    def _sex_of(self, key: str) -> str | None:
        """A first name tells who "she" is, though it does not choose a body."""
        member = self.builder.cast[key]
        by_name = english.FIRST_NAMES.get(key.removeprefix("little ").split()[0])
        return (None if member.rig else sex_of(member.template)) or by_name

    def could_be(self, key: str, pronoun: str) -> bool:
        if (member := self.builder.cast.get(key)) is None:
            return False
        if _SEXES.get(pronoun) == "thing":
            return not is_person(member.description) or member.rig is not None
        return self._sex_of(key) is None or _SEXES.get(pronoun) in (
            self._sex_of(key),
            "several",
            None,
        )

    def called(self, pronoun: str, but: Container[str] = ()) -> str | None:
        """Whom "him" means: whoever fits and was named last, or else the only one who fits."""
        here = [key for key in self.named if key in self.present]
        sure = [key for key in self.builder.cast if self._sex_of(key) == _SEXES.get(pronoun)]
        for keys in (here, self.named, list(self.builder.cast), sure):
            fitting = [key for key in keys if key not in but and self.could_be(key, pronoun)]
            if fitting and (keys in (here, self.named) or len(fitting) == 1):
                return fitting[0]
        return None

    def subject_called(self, pronoun: str) -> str | None:
        """Whom "she" means. In a script it is whoever acted last, unless that is in doubt."""
        latest = [key for key in self.subjects[:1] if self.could_be(key, pronoun)]
        if latest and self._sex_of(latest[0]):
            return latest[0]
        here = (key for key in self.named[:2] if key in self.present)
        sure = [key for key in here if self._sex_of(key) == _SEXES[pronoun]]
        if self.is_prose or (latest and self.could_be(latest[0], "it")):
            fitting = [*sure, *latest]
        else:
            acted = (key for key in self.actors[:1] if key in self.present)
            fitting = [*(key for key in acted if self.could_be(key, pronoun)), *latest]
        if fitting or _SEXES[pronoun] == "thing":
            return next(iter(fitting), None)
        return self.called(pronoun)

    def as_meant(self, mention: Mention) -> Mention:
        """The word "them" is a thing after "the flowers", and so is "the rest"."""
        last = self.things.by_key[self.seen[0]].name if self.seen else ""
        is_them = mention.noun == "them" and last.endswith("s") and not last.endswith("ss")
        is_the_rest = mention.noun == "rest" and mention.article == "the"
        return replace(mention, kind="it") if is_them or is_the_rest else mention

    def portable_it(self, who: str, brought: bool) -> str | None:
        """What "it" is for a hand. What is `brought` is not in another's."""
        recent = [key for key in self.seen if not self.is_furniture(key)]
        if not brought:
            return self.name(recent[0]) if recent else None
        if recent and self.holders.get(recent[0], who) == who:
            return self.name(recent[0])
        if held := self.held_by(who):
            return self.name(held[0])
        raise Misfit('it is not clear what "it" is')

    def character(self, mention: Mention, who: str) -> str:
        if mention.kind == "character":
            return self.name(mention.noun)
        if mention.kind == "each other" and who in self.subjects and len(self.subjects) > 1:
            return self.subjects[self.subjects.index(who) - 1]
        if mention.kind == "pronoun" and (key := self.called(mention.noun, (who, *self.subjects))):
            return self.name(key)
        raise Misfit(f'it is not clear who "{mention.written}" is')

    def other_owner(self, mention: Mention, who: str) -> str | None:
        """Whose it is in "Ann takes his pen"."""
        if mention.owner in self.builder.cast:
            return mention.owner
        is_anothers = mention.owner in ("his", "her") and not self.could_be(who, mention.owner)
        return self.called(mention.owner, (who,)) if is_anothers else None

    def held_by(self, who: str) -> list[str]:
        return [key for key in reversed(self.holders) if self.holders[key] == who]

    def is_furniture(self, key: str) -> bool:
        prop = self.things.prop(key)
        return prop is not None and not prop.carry

    def thing(self, mention: Mention, who: str, where: Where, brought: bool = False) -> str:
        """A thing that is `brought` is the character's to use, so "a cup" is not another's cup."""
        if mention.kind == "it":
            if self.seen:
                return self.name(self.seen[0])
            raise Misfit('it is not clear what "it" is')
        things, article = self.things, mention.article
        keys = things.meant(mention.noun, mention.colour, article in ("the", "own"))
        owner = mention.owner if mention.owner in self.builder.cast else who
        is_anothers = article == "own" and owner == who and not self.could_be(who, mention.owner)
        if article == "another":
            keys = []
        elif brought and article != "the" and not is_anothers:
            keys = [key for key in keys if things.owners.get(key, owner) == owner]
        keys.sort(key=lambda key: (self.holders.get(key) != owner, things.owners.get(key) != owner))
        key = things.mention(keys[0]) if keys else things.new(mention.noun, mention.colour, where)
        return self.name(key)

    def hand(self, key: str, to: str | None, on: str | None = None) -> None:
        if (before := self.holders.pop(key, None)) and before != to:
            self.had[key] = before
        self.laid.pop(key, None)
        if to is None:
            self.laid[key] = on
        else:
            self.holders[key] = self.things.owners[key] = to
