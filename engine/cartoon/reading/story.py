"""What a reader of the script has in mind: who was named last, and who has or sits on what."""

from __future__ import annotations

from collections.abc import Container, Iterable

from ...cast.describing.people import is_person, sex_of
from ...problems import Where
from .. import model
from ..model import THING
from . import vocabulary as english
from .builder import CartoonBuilder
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


class Story:
    def __init__(self, builder: CartoonBuilder, is_prose: bool = False) -> None:
        self.builder, self.things = builder, builder.things
        self.is_prose = is_prose  # a screenplay's action, which describes as well as directs
        self.subjects: list[str] = []
        self.named: list[str] = []  # characters, the latest first
        self.seen: list[str] = []  # things, the latest first
        self.shows_a_picture = False
        self.open_scene()

    def open_scene(self) -> None:
        self.holders: dict[str, str] = {}
        self.laid: set[str] = set()
        self.postures: dict[str, str] = {}  # "sitting" or "lying"
        self._begun = self._spoken = False
        self._acted: set[str] = set()
        self.things.owners.clear()

    def is_opening(self, who: str) -> bool:
        """Whether words about this character say how the scene starts."""
        return not (self._spoken or who in self._acted) if self.is_prose else not self._begun

    def note(self, blocks: Iterable[model.SceneBlock]) -> None:
        for block in model.walk(tuple(blocks)):
            is_held = isinstance(block, model.Handle) and block.action == "hold"
            is_state = is_held or (isinstance(block, model.Does) and block.already)
            if not is_state and not isinstance(block, _SETTING):
                self._begun = True
                self._acted.add(getattr(block, "who", ""))
            self._spoken |= isinstance(block, model.Say) and not block.unseen
            if isinstance(block, model.Go | model.Exit):
                self.postures.pop(block.who, None)

    def name(self, key: str) -> str:
        if key.startswith(THING):
            self.seen = [key, *(it for it in self.seen[:_RECALLED] if it != key)]
        elif key in self.builder.cast:
            self.named = [key, *(it for it in self.named[:_RECALLED] if it != key)]
        return key

    def could_be(self, key: str, pronoun: str) -> bool:
        member = self.builder.cast.get(key)
        if member is None:
            return False
        if _SEXES.get(pronoun) == "thing":
            return not is_person(member.description) or member.rig is not None
        sex = None if member.rig else sex_of(member.template)
        return sex is None or _SEXES.get(pronoun) in (sex, "several", None)

    def called(self, pronoun: str, but: Container[str] = ()) -> str | None:
        """Whom "she" or "him" means: whoever fits and was named last, or else the only one."""
        for keys in (self.named, self.builder.cast):
            fitting = [key for key in keys if key not in but and self.could_be(key, pronoun)]
            if fitting and (keys is self.named or len(fitting) == 1):
                return fitting[0]
        return None

    def character(self, mention: Mention, who: str) -> str:
        if mention.kind == "character":
            return self.name(mention.noun)
        if mention.kind == "each other" and who in self.subjects and len(self.subjects) > 1:
            return self.subjects[self.subjects.index(who) - 1]
        if mention.kind == "pronoun" and (key := self.called(mention.noun, (who, *self.subjects))):
            return self.name(key)
        raise Misfit(f'it is not clear who "{mention.written}" is')

    def held_by(self, who: str) -> list[str]:
        return [key for key in reversed(self.holders) if self.holders[key] == who]

    def is_furniture(self, key: str) -> bool:
        prop = self.things.prop(key)
        return prop is not None and not prop.carry

    def thing(self, mention: Mention, who: str, where: Where, brought: bool = False) -> str:
        """A thing that is `brought` is the character's to use, so "a cup" is not another's cup."""
        if mention.kind == "it":
            recent = (key for key in self.seen if not (brought and self.is_furniture(key)))
            if key := next(recent, None):
                return self.name(key)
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

    def hand(self, key: str, to: str | None) -> None:
        self.holders.pop(key, None)
        self.laid.discard(key)
        if to is None:
            self.laid.add(key)
        else:
            self.holders[key] = self.things.owners[key] = to
