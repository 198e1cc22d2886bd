"""What each kind of direction shares: one character's part in a clause, and its objects."""

from __future__ import annotations

from dataclasses import dataclass

from ....problems import Where
from ....staging.props.model import Prop
from ...model import CAMERA, DOWN, PICTURE, UP, Side, Spot
from .. import vocabulary as english
from ..things import prop_called
from .mentions import SEATS, Mention
from .phrases import Phrase
from .story import Misfit, Story
from .verbs import OBJECTS

SOMEONE = ("character", "pronoun", "each other")
SOMETHING = ("thing", "it")
NEAR = ("beside", "behind", "before")
_OBJECT_KINDS = ((SOMEONE, "character"), (SOMETHING, "thing"))


@dataclass
class Part:
    who: str
    phrase: Phrase
    story: Story
    where: Where
    in_a_line: bool = False

    @property
    def side(self) -> Side | None:
        return english.SIDES.get(self.phrase.side or "")

    @property
    def opens_the_scene(self) -> bool:
        return not self.in_a_line and self.story.is_opening(self.who)

    def says(self, *words: str) -> bool:
        return not self.phrase.fillers.isdisjoint(words)

    def someone(self, *prepositions: str) -> str | None:
        mention = self.phrase.take(SOMEONE, prepositions)
        return self.story.character(mention, self.who) if mention else None

    def prop_of(self, mention: Mention) -> Prop | None:
        """What it would be, without making it one of the cartoon's things."""
        things = self.story.things
        if mention.kind == "it":
            return things.prop(self.story.seen[0]) if self.story.seen else None
        known = things.called(mention.noun)
        return things.prop(known[0].key) if known else prop_called(mention.noun)

    def thing(self, mention: Mention, brought: bool = False) -> str:
        return self.story.thing(mention, self.who, self.where, brought)

    def target(self, prepositions: tuple[str, ...]) -> str | None:
        """The character or thing that follows one of these, or that is the verb's own object."""
        phrase = self.phrase
        takes = [
            kinds for kinds, name in _OBJECT_KINDS if phrase.verb in OBJECTS[name] or phrase.named
        ]
        direct = phrase.take([kind for kinds in takes for kind in kinds], ("",))
        mention = (
            direct or phrase.take(SOMEONE, prepositions) or phrase.take(SOMETHING, prepositions)
        )
        if mention is None:
            return None
        return (
            self.thing(mention)
            if mention.kind in SOMETHING
            else self.story.character(mention, self.who)
        )

    def aim(self, prepositions: tuple[str, ...]) -> str | None:
        """A target, or somewhere else to look or point."""
        phrase, story = self.phrase, self.story
        faced = (*prepositions, "") if phrase.kind == "face" else prepositions
        if phrase.take(("viewer",), (*faced, "in")):
            return CAMERA
        if picture := phrase.take(("picture",), faced):
            if story.shows_a_picture or not prop_called(picture.noun):
                return PICTURE
            return self.thing(picture)
        if phrase.take(("overhead",), faced):
            return UP
        ground = phrase.find(("ground",), ("at", "to"))
        if ground and SEATS[ground.noun] == 0:
            phrase.mentions.remove(ground)
            return DOWN
        if phrase.take(("everyone",), faced):
            return None
        return self.target(prepositions)

    def spot(self, *prepositions: str) -> Spot:
        """By whatever is named after "next to", "behind" or one of these; or at a side."""
        share = english.SHARES.get(self.phrase.side or "")
        for way in ("behind", "before"):
            if self.phrase.find((*SOMEONE, *SOMETHING), (way,)):
                return Spot(self.target((way,)), way=way)
        return Spot(self.target(("beside", *prepositions, *["of"] * bool(share))), share)

    def names_a_spot(self) -> bool:
        phrase = self.phrase
        near = phrase.find((*SOMEONE, *SOMETHING), NEAR) or phrase.find(SOMEONE, ("with",))
        return bool(phrase.side or near or phrase.find(("doorway",), ("in",)))

    def surface(self, *prepositions: str) -> str | None:
        """The furniture that a thing is on. What is on a plate is on the plate's table."""
        story = self.story
        self.phrase.take(("ground",), (*prepositions, "to"))
        for mention in self.phrase.mentions:
            if mention.kind not in SOMETHING or mention.preposition not in prepositions:
                continue
            prop, seen = self.prop_of(mention), story.seen
            is_furniture = prop is not None and bool(prop.top or prop.seats or prop.bed)
            under = (story.laid.get(it.key) for it in story.things.called(mention.noun))
            if key := self.thing(mention) if is_furniture else next(filter(None, under), None):
                self.phrase.mentions.remove(mention)
                story.seen = [*seen, key]  # "it" is still what was put there
                return key
        return None

    def is_a_door(self, mention: Mention) -> bool:
        prop = self.prop_of(mention) if mention.kind in SOMETHING else None
        return mention.kind == "doorway" or (prop is not None and prop.is_door)

    def door(self, *prepositions: str) -> str | None:
        for mention in self.phrase.mentions:
            if mention.preposition in prepositions and self.is_a_door(mention):
                self.phrase.mentions.remove(mention)
                is_named = mention.kind != "doorway"
                return self.thing(mention if is_named else Mention("thing", "door", article="the"))
        return None

    def needs_its_target(self, *prepositions: str) -> None:
        """Refuses "walks to the moon", where acting the rest would be a guess."""
        left = (it for it in self.phrase.mentions if it.preposition in prepositions)
        left = (it for it in left if it.kind != "place" or it.preposition != "on")
        if mention := next(left, None):
            why = (
                "is no character or thing that we know"
                if mention.kind == "unknown"
                else "does not fit there"
            )
            raise Misfit(f'"{mention.written}" {why}')
